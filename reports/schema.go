package reports

import (
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// LeanSchema takes the schema of the findings out of the Report CRD. Reports are stored and read exactly as before, but the
// API server no longer walks every field of every finding, several times, to default, prune and validate it. That is most
// of what a large Report costs. The list must lose its type too: the items of a typed list are still walked.
func LeanSchema(definition *unstructured.Unstructured) error {
	versions, _, err := unstructured.NestedSlice(definition.Object, "spec", "versions")
	if err != nil {
		return err
	}
	lean := map[string]any{
		"description":                          "ResourceInfo lists the findings, sorted. kubectl explain namespacedreport.spec.resourceInfo shows their fields.",
		"x-kubernetes-preserve-unknown-fields": true,
	}
	for _, each := range versions {
		version, isObject := each.(map[string]any)
		if !isObject {
			return errors.New("a version of the Report CRD is not an object")
		}
		if err := unstructured.SetNestedMap(version, lean, "schema", "openAPIV3Schema", "properties", "spec", "properties", "resourceInfo"); err != nil {
			return err
		}
	}
	return unstructured.SetNestedSlice(definition.Object, versions, "spec", "versions")
}
