package main

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/config/crd"
	"gleaner.dev/gleaner/policies"
)

// indexEntry holds what the chart's templates need to know about a policy, in addition to its Cleaner.
type indexEntry struct {
	Default bool `json:"default"`
	// Candidates are the resources, by API group, that the policy needs the right to delete.
	Candidates map[string][]string `json:"candidates"`
}

func chartFiles() (map[string]string, error) {
	files := map[string]string{
		chartDir + "/crds/cleaners.yaml":           header + strings.TrimPrefix(crd.Cleaners, "---\n"),
		chartDir + "/crds/reports.yaml":            header + strings.TrimPrefix(crd.Reports, "---\n"),
		chartDir + "/crds/namespacedcleaners.yaml": header + strings.TrimPrefix(crd.NamespacedCleaners, "---\n"),
		chartDir + "/crds/namespacedreports.yaml":  header + strings.TrimPrefix(crd.NamespacedReports, "---\n"),
	}
	index := map[string]indexEntry{}
	for _, policy := range policies.All() {
		files[chartDir+"/policies/"+policy.Name+".yaml"] = header + string(policy.YAML())
		index[policy.Name] = indexEntry{Default: policy.Default, Candidates: candidates(policy.Cleaner())}
	}
	encoded, err := yaml.Marshal(index)
	files[chartDir+"/policies.yaml"] = header + string(encoded)
	return files, err
}

func candidates(cleaner *v1alpha1.Cleaner) map[string][]string {
	groups := map[string][]string{}
	for _, selector := range cleaner.Spec.ResourcePolicySet.ResourceSelectors {
		if resource := resourceOf(selector.Kind); !selector.Evidence && !slices.Contains(groups[selector.Group], resource) {
			groups[selector.Group] = append(groups[selector.Group], resource)
		}
	}
	return groups
}

func resourceOf(kind string) string {
	if kind == v1alpha1.Wildcard {
		return kind
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return plural.Resource
}
