package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"gleaner.dev/gleaner/config/crd"
)

type schema = apiextensionsv1.JSONSchemaProps

func crdPage() (string, error) {
	var page strings.Builder
	page.WriteString("# Resource reference\n\n`kubectl explain cleaner.spec` and `kubectl explain report.spec` show the same.\n")
	for _, manifest := range []string{crd.Cleaners, crd.Reports} {
		var definition apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal([]byte(manifest), &definition); err != nil {
			return "", err
		}
		spec := definition.Spec
		for _, version := range spec.Versions {
			root := version.Schema.OpenAPIV3Schema
			fmt.Fprintf(&page, "\n## %s\n\n`%s/%s`, scope %s. %s\n", spec.Names.Kind, spec.Group, version.Name, spec.Scope, cell(root.Description))
			for _, name := range []string{"spec", "status"} {
				if field, ok := root.Properties[name]; ok {
					writeObject(&page, spec.Names.Kind+"."+name, &field)
				}
			}
		}
	}
	for _, pair := range [][2]string{{crd.NamespacedCleaners, crd.Cleaners}, {crd.NamespacedReports, crd.Reports}} {
		if err := writeVariant(&page, pair[0], pair[1]); err != nil {
			return "", err
		}
	}
	return page.String(), nil
}

// writeVariant describes a kind by how its spec differs from another's.
func writeVariant(page io.Writer, manifest, baseManifest string) error {
	var variant, base apiextensionsv1.CustomResourceDefinition
	if err := errors.Join(yaml.Unmarshal([]byte(manifest), &variant), yaml.Unmarshal([]byte(baseManifest), &base)); err != nil {
		return err
	}
	kind, version, baseKind := variant.Spec.Names.Kind, variant.Spec.Versions[0], base.Spec.Names.Kind
	root := version.Schema.OpenAPIV3Schema
	fmt.Fprintf(page, "\n## %s\n\n`%s/%s`, scope %s. %s\n", kind, variant.Spec.Group, version.Name, variant.Spec.Scope, cell(root.Description))
	added := root.Properties["spec"]
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(base.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties)) {
		if _, has := added.Properties[name]; !has {
			missing = append(missing, code("spec."+name))
		}
		delete(added.Properties, name)
	}
	fmt.Fprintf(page, "\nIt has the fields of a [%s](#%s)", baseKind, strings.ToLower(baseKind))
	if len(missing) > 0 {
		fmt.Fprintf(page, ", except %s", strings.Join(missing, " and "))
	}
	if len(added.Properties) == 0 {
		fmt.Fprint(page, ".\n")
		return nil
	}
	fmt.Fprint(page, ". It adds these:\n")
	writeObject(page, kind+".spec", &added)
	return nil
}

// writeObject writes a table of an object's fields, and then one for each object in it.
func writeObject(page io.Writer, path string, object *schema) {
	fmt.Fprintf(page, "\n### %s\n\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n", path)
	names := slices.Sorted(maps.Keys(object.Properties))
	for _, name := range names {
		field := object.Properties[name]
		kind, fallback := typeOf(&field), ""
		if nested(name, &field) != nil {
			kind = fmt.Sprintf("[%s](#%s)", kind, strings.ToLower(strings.ReplaceAll(path+name, ".", "")))
		}
		if field.Default != nil {
			fallback = code(strings.Trim(string(field.Default.Raw), `"`))
		} else if slices.Contains(object.Required, name) {
			fallback = "required"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", name, kind, fallback, cell(field.Description))
	}
	for _, name := range names {
		field := object.Properties[name]
		if inner := nested(name, &field); inner != nil {
			writeObject(page, path+"."+name, inner)
		}
	}
}

// nested returns the schema of the object that a field holds, directly or in a list. It returns nil for Kubernetes's own
// types, which are documented upstream.
func nested(name string, field *schema) *schema {
	if field.Items != nil {
		field = field.Items.Schema
	}
	if len(field.Properties) == 0 || slices.Contains([]string{"conditions", "notificationRef", "secretRef"}, name) {
		return nil
	}
	return field
}

func typeOf(field *schema) string {
	switch {
	case len(field.Enum) > 0:
		var values []string
		for _, value := range field.Enum {
			values = append(values, code(strings.Trim(string(value.Raw), `"`)))
		}
		return strings.Join(values, ", ")
	case field.Items != nil:
		return "list of " + typeOf(field.Items.Schema)
	case field.AdditionalProperties != nil && field.AdditionalProperties.Schema != nil:
		return "map of " + typeOf(field.AdditionalProperties.Schema)
	case field.Format == "date-time":
		return "time"
	case field.Format == "byte":
		return "base64"
	case field.Type == "":
		return "any"
	}
	return field.Type
}
