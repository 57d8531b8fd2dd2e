package run

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
)

// IsSystemNamespace reports whether a namespace is Gleaner's own, or has a prefix that Kubernetes or OpenShift reserves.
func IsSystemNamespace(namespace, own string) bool {
	return namespace != "" && (namespace == own || strings.HasPrefix(namespace, "kube-") || strings.HasPrefix(namespace, "openshift-"))
}

// namesNamespace reports whether a selector of candidates spells out the finding's namespace, or the Namespace that it is.
func namesNamespace(spec *v1alpha1.CleanerSpec, finding *scan.Finding) bool {
	if finding.NamespaceNamed {
		return true
	}
	return slices.ContainsFunc(spec.ResourcePolicySet.ResourceSelectors, func(selector v1alpha1.ResourceSelector) bool {
		switch {
		case selector.Evidence || selector.Group != finding.Group || !strings.EqualFold(selector.Kind, finding.Kind):
			return false
		case finding.IsCore("Namespace"):
			return requiresField(selector.FieldSelector, "metadata.name", finding.Name) || requiresName(selector.LabelSelector, finding.Name) ||
				slices.Contains(selector.LabelFilters, v1alpha1.LabelFilter{Key: corev1.LabelMetadataName, Operation: v1alpha1.OperationEqual, Value: finding.Name})
		}
		return requiresField(selector.FieldSelector, "metadata.namespace", finding.Namespace) || requiresName(selector.NamespaceSelector, finding.Namespace)
	})
}

func requiresField(fieldSelector, field, want string) bool {
	parsed, err := fields.ParseSelector(fieldSelector)
	if err != nil {
		return false
	}
	value, exact := parsed.RequiresExactMatch(field)
	return exact && value == want
}

// requiresName reports whether a selector of namespaces asks for this one by the label that holds its name.
func requiresName(labelSelector, name string) bool {
	requirements, err := labels.ParseToRequirements(labelSelector)
	return err == nil && slices.ContainsFunc(requirements, func(requirement labels.Requirement) bool {
		positive := slices.Contains([]selection.Operator{selection.Equals, selection.DoubleEquals, selection.In}, requirement.Operator())
		return positive && requirement.Key() == corev1.LabelMetadataName && requirement.Values().Has(name)
	})
}
