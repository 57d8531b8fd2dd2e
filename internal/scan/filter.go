package scan

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
)

// filter holds a selector's parsed conditions on a single object. It has no field selector, because only the source can
// apply that.
type filter struct {
	labels, annotations labels.Selector
	// namespaceLabels and name are nil when unset.
	namespaceLabels labels.Selector
	name            *regexp.Regexp
	// anyOf holds the desired sets, if the selector sets desiredSets. An object must match the labels of one of
	// them.
	anyOf wantedSets
}

func parseFilter(spec *v1alpha1.ResourceSelector, field string) (filter, []Problem) {
	var problems []Problem
	report := func(name string, err error) {
		if err != nil {
			problems = append(problems, Problem{Field: field + "." + name, Message: err.Error()})
		}
	}
	var f filter
	var err error
	f.labels, err = labels.Parse(spec.LabelSelector)
	report("labelSelector", err)
	for i, labelFilter := range spec.LabelFilters {
		requirement, err := labelRequirement(labelFilter)
		report(fmt.Sprintf("labelFilters[%d]", i), err)
		if err == nil && f.labels != nil {
			f.labels = f.labels.Add(*requirement)
		}
	}
	f.annotations, err = labels.Parse(spec.AnnotationSelector)
	report("annotationSelector", err)
	_, err = fields.ParseSelector(spec.FieldSelector)
	report("fieldSelector", err)
	if spec.NamespaceSelector != "" {
		f.namespaceLabels, err = labels.Parse(spec.NamespaceSelector)
		report("namespaceSelector", err)
	}
	if spec.NamePattern != "" {
		f.name, err = regexp.Compile(spec.NamePattern)
		report("namePattern", err)
	}
	return f, problems
}

func labelRequirement(f v1alpha1.LabelFilter) (*labels.Requirement, error) {
	switch f.Operation {
	case v1alpha1.OperationEqual:
		return labels.NewRequirement(f.Key, selection.Equals, []string{f.Value})
	case v1alpha1.OperationDifferent:
		return labels.NewRequirement(f.Key, selection.NotEquals, []string{f.Value})
	case v1alpha1.OperationHas:
		return labels.NewRequirement(f.Key, selection.Exists, nil)
	case v1alpha1.OperationDoesNotHave:
		return labels.NewRequirement(f.Key, selection.DoesNotExist, nil)
	default:
		return nil, fmt.Errorf("operation %q is none of Equal, Different, Has and DoesNotHave", f.Operation)
	}
}

// matches checks every condition except those on the namespace.
func (f *filter) matches(obj *object.Object) bool {
	return (f.name == nil || f.name.MatchString(obj.Name)) &&
		(f.labels.Empty() || f.labels.Matches(searched{obj.Labels})) &&
		(f.annotations.Empty() || f.annotations.Matches(searched{obj.Annotations})) &&
		(f.anyOf.all == nil || f.anyOf.selects(obj))
}

// searched are labels that are parsed only if their text can hold the key. A wildcard selector asks every object of the
// cluster for a key that few have.
type searched struct{ object.Pairs }

func (s searched) Lookup(key string) (string, bool) {
	if !strings.Contains(string(s.Pairs), key) && !strings.Contains(string(s.Pairs), `\`) {
		return "", false
	}
	return s.Pairs.Lookup(key)
}

func (s searched) Has(key string) bool {
	_, found := s.Lookup(key)
	return found
}

// outsideDesiredSets reports whether an object has the labels of sets with members, and none of those covers it.
// The finding for such an object gets low confidence whatever the script says, so scripts need not check this
// themselves.
func (f *filter) outsideDesiredSets(obj *object.Object) bool {
	outside := false
	for set := range f.anyOf.selecting(obj) {
		if len(set.Members) > 0 {
			if set.Covers(obj.ID) {
				return false
			}
			outside = true
		}
	}
	return outside
}

// serverSelector returns the part of the filter that an API server can apply.
func (f *filter) serverSelector() string {
	if len(f.anyOf.all) != 1 {
		return f.labels.String()
	}
	requirements, _ := f.anyOf.all[0].Requirements()
	return f.labels.DeepCopySelector().Add(requirements...).String()
}
