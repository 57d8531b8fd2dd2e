package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	strictjson "sigs.k8s.io/json"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
)

// Cleaner is a Cleaner or NamespacedCleaner that was read from a file, with its location. A status that was exported with it is dropped.
type Cleaner struct {
	v1alpha1.Cleaner
	Path string
	Line int
	// JSON is what was written, without defaults.
	JSON []byte
	// UnknownFields are paths such as "spec.resourcePolicySet.resourceSelectors[0].namepace".
	UnknownFields []string
	// ScriptPath is the policy.lua that its aggregatedSelection came from, if any.
	ScriptPath string

	node *yaml.Node
}

const namespacedKind = "NamespacedCleaner"

// Namespaced reports whether it is a NamespacedCleaner. Its Namespace is empty if the file leaves that to kubectl.
func (c *Cleaner) Namespaced() bool { return strings.EqualFold(c.Kind, namespacedKind) }

// ErrNoCleaner is the cause of the error for a path that holds no Cleaner.
var ErrNoCleaner = errors.New("there is no Cleaner in it")

// ReadCleaners reads the Cleaners in files, folders and standard input. It skips other kinds, such as a Cleaner's Secret
// or Report, but refuses a path that holds no Cleaner.
func ReadCleaners(paths []string, stdin io.Reader) ([]Cleaner, error) {
	cleaners, faults := SurveyCleaners(paths, stdin, func(Document) {})
	if len(faults) > 0 {
		return nil, faults[0]
	}
	return cleaners, nil
}

// SurveyCleaners is like ReadCleaners, but continues after a Cleaner or a file that it cannot read, and returns all
// errors. It calls other with each object of another kind.
func SurveyCleaners(paths []string, stdin io.Reader, other func(Document)) (cleaners []Cleaner, faults []error) {
	r := &reader{stdin: stdin, keepNodes: true, listed: func(_, _ string) {}, seen: map[string]bool{}}
	r.passOver = func(fault error) { faults = append(faults, fault) }
	r.visit = func(document Document) error {
		if kind := gjson.GetBytes(document.JSON, "kind").Str; !strings.EqualFold(kind, "Cleaner") && !strings.EqualFold(kind, namespacedKind) {
			other(document)
			return nil
		}
		cleaner, err := decodeCleaner(document)
		if err == nil {
			err = cleaner.inlineScript()
		}
		if err != nil {
			r.passOver(err)
		} else {
			cleaners = append(cleaners, cleaner)
		}
		return nil
	}
	for _, path := range paths {
		met, files, fresh := len(cleaners)+len(faults), r.files, r.freshFiles
		if err := r.readPath(path); err != nil {
			r.passOver(err)
		}
		if readBefore := r.files-files > r.freshFiles-fresh; len(cleaners)+len(faults) == met && !readBefore {
			if path == Stdin {
				path = "stdin"
			}
			r.passOver(fileError(path, ErrNoCleaner))
		}
	}
	return cleaners, faults
}

func decodeCleaner(document Document) (Cleaner, error) {
	c := Cleaner{Path: document.Path, Line: document.Line, node: document.node}
	// Decoding into a map first, as kubectl does, turns 2.0 into an integer.
	var fields map[string]any
	twice, err := strictjson.UnmarshalStrict(document.JSON, &fields, strictjson.DisallowDuplicateFields)
	if len(twice) > 0 {
		return c, c.fault(fieldOf(twice[0]), "appears twice")
	}
	if delete(fields, "status"); err == nil {
		c.JSON, err = json.Marshal(fields)
	}
	if err != nil {
		return c, document.Errorf("a number is out of range")
	}
	c.Kind = gjson.GetBytes(c.JSON, "kind").Str
	decoded, wanted := c.blank()
	faults, err := strictjson.UnmarshalStrict(c.JSON, decoded, strictjson.DisallowUnknownFields)
	if err != nil {
		return c, c.wrongType()
	}
	switch typed := decoded.(type) {
	case *tenancy.NamespacedCleaner:
		c.Cleaner = *typed.Cleaner()
		c.TypeMeta = typed.TypeMeta
	case *v1alpha1.Cleaner:
		c.Cleaner = *typed
	}
	for _, fault := range faults {
		c.UnknownFields = append(c.UnknownFields, fieldOf(fault))
	}
	slices.SortStableFunc(c.UnknownFields, func(a, b string) int { return c.LineOf(a) - c.LineOf(b) })
	switch {
	case c.APIVersion != wanted.GroupVersion().String():
		return c, c.fault("apiVersion", "of a "+wanted.Kind+" must be "+wanted.GroupVersion().String())
	case c.Kind != wanted.Kind:
		return c, c.fault("kind", "must be written "+wanted.Kind)
	case c.Name == "" && c.GenerateName == "":
		return c, c.fault("metadata.name", "is missing")
	case c.Namespace != "" && !c.Namespaced():
		// The API server drops the field in silence, and its author would take it for the Cleaner's scope.
		return c, c.fault("metadata.namespace", "does not limit a Cleaner, which covers the whole cluster: remove it, and set namespace in each of spec.resourcePolicySet.resourceSelectors")
	case !gjson.GetBytes(c.JSON, "spec.resourcePolicySet").IsObject():
		return c, c.fault("spec.resourcePolicySet", "is missing")
	}
	c.Name = cmp.Or(c.Name, strings.TrimSuffix(c.GenerateName, "-"))
	c.Spec.Action = cmp.Or(c.Spec.Action, v1alpha1.ActionScan)
	return c, nil
}

// blank returns an empty object of the Cleaner's kind, and that kind as it must be written.
func (c *Cleaner) blank() (runtime.Object, schema.GroupVersionKind) {
	if c.Namespaced() {
		return &tenancy.NamespacedCleaner{}, tenancy.GroupVersion().WithKind(namespacedKind)
	}
	return &v1alpha1.Cleaner{}, v1alpha1.GroupVersion().WithKind("Cleaner")
}

func fieldOf(fault error) string {
	if field := strictjson.FieldError(nil); errors.As(fault, &field) {
		return field.FieldPath()
	}
	return fault.Error()
}

func (c *Cleaner) fault(field, problem string) error {
	return &Error{Path: c.Path, Line: c.LineOf(field), Message: field + " " + problem}
}

// LineOf returns the line of a field such as "spec.notifications[1].type", or of its nearest parent that is written.
func (c *Cleaner) LineOf(field string) int {
	line, _ := c.locate(field)
	return line
}

// LineIn converts a line of a script to a line of the file. That is possible only for a block written with |. For any
// other style it returns the line of the field.
func (c *Cleaner) LineIn(field string, scriptLine int) int {
	line, node := c.locate(field)
	if node != nil && node.Style&yaml.LiteralStyle != 0 && scriptLine > 0 {
		return node.Line + min(scriptLine, strings.Count(strings.TrimSuffix(node.Value, "\n"), "\n")+1)
	}
	return line
}

func (c *Cleaner) locate(field string) (int, *yaml.Node) {
	line, node := c.Line, c.node
	steps := strings.FieldsFunc(field, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
	for node != nil && len(steps) > 0 {
		if i, err := strconv.Atoi(steps[0]); err == nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
			line, node, steps = node.Content[i].Line, resolve(node.Content[i]), steps[1:]
			continue
		}
		parent := node
		node = nil
		// A key may itself hold dots, as an annotation's does.
		for n := 1; n <= len(steps) && node == nil; n++ {
			if key, content := member(parent, strings.Join(steps[:n], ".")); key != nil {
				line, node, steps = key.Line, content, steps[n:]
			}
		}
	}
	return line, node
}
