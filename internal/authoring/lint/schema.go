package lint

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// schema is the subset of OpenAPI that the Cleaner CRD uses. The API server's own validator would add a CEL compiler to
// the start-up of every command, so the CRD's few CEL rules are repeated in Go. A test checks that both agree.
type schema struct {
	Properties map[string]*schema `json:"properties"`
	Items      *schema            `json:"items"`
	Required   []string           `json:"required"`
	Enum       []string           `json:"enum"`
	Minimum    *float64           `json:"minimum"`
	Maximum    *float64           `json:"maximum"`
	MinLength  int                `json:"minLength"`
	MaxLength  *int               `json:"maxLength"`
	Pattern    string             `json:"pattern"`
	MaxItems   *int               `json:"maxItems"`
	MapKeys    []string           `json:"x-kubernetes-list-map-keys"`
}

func schemaOf(manifest string) (*schema, error) {
	definition, err := yaml.YAMLToJSON([]byte(manifest))
	if err != nil {
		return nil, err
	}
	root := &schema{}
	return root, yaml.Unmarshal([]byte(gjson.GetBytes(definition, "spec.versions.0.schema.openAPIV3Schema").Raw), root)
}

func fieldPath(field, name string) string { return strings.TrimPrefix(field+"."+name, ".") }

// check validates a value against the schema. It does not check types, because decoding the file has done that.
func (s *schema) check(field string, value gjson.Result) (problems []scan.Problem) {
	switch length := utf8.RuneCountInString(value.Str); {
	case s == nil || value.Type == gjson.Null:
	case value.IsObject():
		return s.checkObject(field, value)
	case value.IsArray():
		return s.checkList(field, value.Array())
	case len(s.Enum) > 0 && !slices.Contains(s.Enum, value.Str):
		return []scan.Problem{invalid(field, "%q is none of %s%s", text.Clip(value.Str, 80), strings.Join(s.Enum, ", "), text.Suggest(value.Str, s.Enum))}
	case s.Minimum != nil && value.Num < *s.Minimum:
		return []scan.Problem{invalid(field, "must be at least %v", *s.Minimum)}
	case s.Maximum != nil && value.Num > *s.Maximum:
		return []scan.Problem{invalid(field, "must be at most %v", *s.Maximum)}
	case length < s.MinLength:
		return []scan.Problem{invalid(field, "must have at least %s", text.Count(s.MinLength, "character"))}
	case s.MaxLength != nil && length > *s.MaxLength:
		return []scan.Problem{invalid(field, "must have at most %s", text.Count(*s.MaxLength, "character"))}
	case s.Pattern != "" && !regexp.MustCompile(s.Pattern).MatchString(value.Str):
		return []scan.Problem{invalid(field, "must match %s", s.Pattern)}
	}
	return nil
}

func (s *schema) checkObject(field string, value gjson.Result) (problems []scan.Problem) {
	for _, name := range s.Required {
		if value.Get(name).Type == gjson.Null {
			problems = append(problems, invalid(fieldPath(field, name), "is required"))
		}
	}
	value.ForEach(func(name, member gjson.Result) bool {
		problems = append(problems, s.Properties[name.Str].check(fieldPath(field, name.Str), member)...)
		return true
	})
	return problems
}

func (s *schema) checkList(field string, items []gjson.Result) (problems []scan.Problem) {
	if s.MaxItems != nil && len(items) > *s.MaxItems {
		problems = append(problems, invalid(field, "must have at most %s", text.Count(*s.MaxItems, "entry")))
	}
	seen := map[string]bool{}
	for i, item := range items {
		entry, identity := fmt.Sprintf("%s[%d]", field, i), ""
		for _, key := range s.MapKeys {
			identity += item.Get(key).Raw
		}
		switch {
		case item.Type == gjson.Null:
			problems = append(problems, invalid(entry, "is empty"))
		case identity != "" && seen[identity]:
			problems = append(problems, invalid(entry, "has the same %s as an earlier entry", strings.Join(s.MapKeys, " and ")))
		}
		seen[identity] = true
		problems = append(problems, s.Items.check(entry, item)...)
	}
	return problems
}

// unknown describes an unknown field, with the one that was probably meant.
func (s *schema) unknown(field string) scan.Problem {
	steps := strings.Split(field, ".")
	name, parent := steps[len(steps)-1], s
	for _, step := range steps[:len(steps)-1] {
		step, _, listed := strings.Cut(step, "[")
		if parent = parent.Properties[step]; parent != nil && listed {
			parent = parent.Items
		}
		if parent == nil {
			return invalid(field, "unknown field")
		}
	}
	hint := text.Suggest(name, slices.Sorted(maps.Keys(parent.Properties)))
	if parents := s.Properties["spec"].find("spec", name); hint == "" && len(parents) > 0 {
		hint = "; it belongs in " + strings.Join(parents[:min(len(parents), 2)], " or ")
	}
	return invalid(field, "unknown field%s", hint)
}

// find returns the paths of the objects that have a field of this name. An unknown field is often a known one that is
// wrongly indented.
func (s *schema) find(field, name string) (parents []string) {
	if s.Items != nil {
		return s.Items.find(field+"[]", name)
	}
	if s.Properties[name] != nil {
		parents = append(parents, field)
	}
	for _, property := range slices.Sorted(maps.Keys(s.Properties)) {
		parents = append(parents, s.Properties[property].find(fieldPath(field, property), name)...)
	}
	return parents
}
