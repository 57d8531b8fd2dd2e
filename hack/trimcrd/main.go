// Trimcrd removes fields from the spec of a generated CRD. controller-gen cannot leave out a field of an embedded type.
//
//	go run ./hack/trimcrd FILE FIELD...
package main

import (
	"fmt"
	"os"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"sigs.k8s.io/yaml"
)

const specFields = "spec.versions.0.schema.openAPIV3Schema.properties.spec.properties."

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: trimcrd FILE FIELD...")
		os.Exit(2)
	}
	if err := trim(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "trimcrd:", err)
		os.Exit(1)
	}
}

func trim(path string, fields []string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if content, err = yaml.YAMLToJSON(content); err != nil {
		return err
	}
	for _, field := range fields {
		if !gjson.GetBytes(content, specFields+field).Exists() {
			return fmt.Errorf("%s has no field spec.%s", path, field)
		}
		if content, err = sjson.DeleteBytes(content, specFields+field); err != nil {
			return err
		}
	}
	if content, err = yaml.JSONToYAML(content); err != nil {
		return err
	}
	return os.WriteFile(path, append([]byte("---\n"), content...), 0o644)
}
