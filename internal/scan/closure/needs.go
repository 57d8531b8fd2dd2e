package closure

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
)

// quarantinedThatNeed returns the quarantined workloads that need an object without naming it. With their Pods gone,
// their claims, Services and revisions look unused to other Cleaners.
func (g *graph) quarantinedThatNeed(index referrers, id object.ID) ([]object.ID, error) {
	if len(g.quarantined) == 0 {
		return nil, nil
	}
	var workloads []object.ID
	switch id.GroupKind().String() {
	case "PersistentVolumeClaim":
		workloads = statefulSetsNamedIn(id)
	case "ReplicaSet.apps", "ControllerRevision.apps":
		for _, relation := range index.Relations(id) {
			// A workload that is on again keeps its own history.
			if mark := g.quarantined[relation.Other]; relation.Type == object.Owner && mark != nil && !mark.Spared {
				workloads = append(workloads, relation.Other)
			}
		}
	case "RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io":
		for _, subject := range index.References(id) {
			if subject.To.IsCore("ServiceAccount") {
				for _, reference := range index.Referrers(subject.To) {
					if isWorkload(reference.From.GroupKind()) || reference.From.Kind == "CronJob" {
						workloads = append(workloads, reference.From)
					}
				}
			}
		}
	case "Service":
		served, err := g.served()
		return served[id], err
	}
	return slices.DeleteFunc(workloads, func(workload object.ID) bool { return g.quarantined[workload] == nil }), nil
}

// statefulSetsNamedIn returns each reading of a claim's name as TEMPLATE-STATEFULSET-ORDINAL.
func statefulSetsNamedIn(claim object.ID) []object.ID {
	words := strings.Split(claim.Name, "-")
	last := len(words) - 1
	if _, err := strconv.Atoi(words[last]); err != nil {
		return nil
	}
	var sets []object.ID
	for first := 1; first < last; first++ {
		sets = append(sets, object.ID{Group: "apps", Kind: "StatefulSet", Namespace: claim.Namespace, Name: strings.Join(words[first:last], "-")})
	}
	return sets
}

// listServed returns, for each Service, the quarantined workloads whose Pods it selects.
func (g *graph) listServed(ctx context.Context) (map[object.ID][]object.ID, error) {
	type template struct {
		workload object.ID
		labels   map[string]gjson.Result
	}
	queries := map[source.Query]bool{}
	for id := range g.quarantined {
		if kind, known := g.catalog.Find(id.GroupKind()); known && isWorkload(id.GroupKind()) && id.Kind != "Pod" {
			queries[source.Query{Kind: kind, Namespace: id.Namespace}] = true
		}
	}
	templates := map[string][]template{}
	for query := range queries {
		if err := g.list(ctx, query, func(obj *object.Object) {
			if g.quarantined[obj.ID] != nil {
				labels := gjson.Parse(strings.Clone(obj.Field("spec").Get("template.metadata.labels").Raw))
				templates[query.Namespace] = append(templates[query.Namespace], template{obj.ID, labels.Map()})
			}
		}); err != nil {
			return nil, err
		}
	}
	served := map[object.ID][]object.ID{}
	services := source.Kind{GroupKind: object.GroupKind{Kind: "Service"}, Version: "v1", Resource: "services", Namespaced: true}
	for namespace, beside := range templates {
		slices.SortFunc(beside, func(a, b template) int { return a.workload.Compare(b.workload) })
		if err := g.list(ctx, source.Query{Kind: services, Namespace: namespace}, func(service *object.Object) {
			selector := service.Field("spec").Get("selector").Map()
			for _, each := range beside {
				if selects(selector, each.labels) {
					served[service.ID] = append(served[service.ID], each.workload)
				}
			}
		}); err != nil {
			return nil, err
		}
	}
	return served, nil
}

func selects(selector, labels map[string]gjson.Result) bool {
	for key, wanted := range selector {
		if value, has := labels[key]; !has || value.Str != wanted.Str {
			return false
		}
	}
	return len(selector) > 0
}
