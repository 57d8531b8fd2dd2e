package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func reportOf(name string, entries ...v1alpha1.ResourceInfo) *report {
	return newReport(&v1alpha1.Report{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.ReportSpec{Complete: true, ResourceInfo: entries}})
}

func findingsAt(reports []*report, query url.Values) findingsPage {
	configMap, role := object.GroupKind{Kind: "ConfigMap"}, object.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "Role"}
	kinds := &source.Catalog{
		Kinds:      []source.Kind{{GroupKind: configMap, Resource: "configmaps"}, {GroupKind: role, Resource: "roles"}},
		ShortNames: map[string]object.GroupKind{"cm": configMap},
	}
	return newFindingsPage(reports, query, parseSearch(query.Get("q"), kinds))
}

func names(rows []*row) string {
	var names []string
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return strings.Join(names, " ")
}

func TestFindingsHaveATeamAnImpactAndATotal(t *testing.T) {
	small, large := entry("PersistentVolumeClaim", "shop", "cache"), entry("PersistentVolumeClaim", "shop", "data")
	small.Impact, large.Impact, large.Team = &v1alpha1.Impact{StorageBytes: 1 << 30}, &v1alpha1.Impact{StorageBytes: 9 << 30}, "payments"
	reports := []*report{reportOf("a", small, large), reportOf("b", large)}
	page := findingsAt(reports, url.Values{"sort": {"impact"}})
	testkit.Same(t, "data data cache: 10Gi storage", names(page.Rows)+": "+page.Total.Amounts())
	page = findingsAt(reports, url.Values{"team": {"payments"}})
	testkit.Same(t, "data data: 9Gi storage", names(page.Rows)+": "+page.Total.Amounts())
}

func TestFindingsAreFilteredSearchedAndSorted(t *testing.T) {
	lowConfidence := entry("Secret", "shop", "tls")
	lowConfidence.Confidence, lowConfidence.Message = v1alpha1.ConfidenceLow, "Ärger with a Certificate."
	reports := []*report{reportOf("a", entry("Secret", "shop", "db"), lowConfidence), reportOf("b", entry("Node", "", "worker"), entry("ConfigMap", "web", "env"))}
	for query, want := range map[string]string{
		"": "db tls worker env", "policy=b": "worker env", "namespace=(cluster)": "worker", "kind=Secret&confidence=high": "db", "policy=none": "",
		"q=SHOP/db": "db", "q=secret/tls": "tls", "q=certificate+äRGER": "tls", "q=shop+worker": "",
		"sort=name": "db env tls worker", "sort=-name": "worker tls env db", "sort=-policy": "worker env db tls", "sort=bogus&page=-3": "db tls worker env",
	} {
		values, err := url.ParseQuery(query)
		must(t, err)
		if got := names(findingsAt(reports, values).Rows); got != want {
			t.Errorf("%q: want %q, got %q", query, want, got)
		}
	}
}

func TestPagesHoldEachFindingOnce(t *testing.T) {
	reports := []*report{reportOf("a", manyEntries(2*pageSize+1)...)}
	var seen []*row
	for next := "/findings?sort=-reason&kind=ConfigMap"; next != ""; {
		address, err := url.Parse(next)
		must(t, err)
		page := findingsAt(reports, address.Query())
		testkit.Same(t, "-reason", page.Sort)
		seen, next = append(seen, page.Rows...), page.Pager.Next
	}
	testkit.Same(t, 2*pageSize+1, len(seen))
	testkit.Same(t, len(seen), len(slices.Compact(slices.Sorted(strings.FieldsSeq(names(seen))))))
	testkit.Same(t, 1, len(findingsAt(reports, url.Values{"page": {"99999999999999999999"}}).Rows))
}

func TestTrendMovesOnlyWhenFindingsComeOrGo(t *testing.T) {
	run := func(hour, findings int, complete bool) v1alpha1.RunSummary {
		return v1alpha1.RunSummary{Time: metav1.Date(2026, 1, 1, hour, 0, 0, 0, time.UTC), Findings: findings, Complete: complete}
	}
	history := func(runs ...v1alpha1.RunSummary) *report { return &report{Spec: v1alpha1.ReportSpec{History: runs}} }
	chart := newTrend([]*report{
		history(run(0, 6, true), run(2, 0, false), run(4, 1, true)),
		history(run(2, 4, true), run(3, 4, true)),
	})
	testkit.Same(t, "10 5 0.0,0.0 75.0,0.0 100.0,50.0", fmt.Sprint(chart.First, chart.Last, " "+chart.Line))
	testkit.Same(t, "", newTrend([]*report{history(run(0, 1, true)), history(run(1, 1, true))}).Line)
}

func TestCommandsQuoteNames(t *testing.T) {
	role := object.ID{Group: "rbac.authorization.k8s.io", Kind: "Role", Namespace: "a", Name: "x; $(y)"}
	testkit.Same(t, "gleaner keep 'role.rbac.authorization.k8s.io/x; $(y)' -n a --reason TEXT", commands(role, "", true)[0].Line)
	role.Name = "x\ny"
	testkit.Same(t, 0, len(commands(role, "", true)))
}

func TestTimesAreRoundedToOneUnit(t *testing.T) {
	for distance, want := range map[time.Duration]string{
		0: "just now", -3 * time.Second: "3s ago", -100 * time.Minute: "1h ago",
		6*time.Hour - time.Minute: "in 6h", 14*24*time.Hour - time.Minute: "in 14d", time.Hour - time.Second: "in 1h", 5*time.Minute + time.Second: "in 5m",
	} {
		testkit.Same(t, want, inWords(distance))
	}
}

func TestSearchTakesObjectsAsCommandsNameThem(t *testing.T) {
	role := entry("Role", "billing", "x;y")
	role.APIVersion = "rbac.authorization.k8s.io/v1"
	reports := []*report{reportOf("a", entry("Secret", "billing", "db"), entry("Secret", "billing-test", "db2"), entry("ConfigMap", "web", "x"), role)}
	for typed, want := range map[string]string{
		"secret/db -n billing": "db", "-n=billing-test secret/db": "db2", "secret/db --namespace billing --context prod": "db", "Secret billing/db": "db",
		"cm/x": "x", "configmaps/x": "x", "cm": "x", "cm/db": "", "cm/x -n billing": "", "-n": "", "-n web": "x",
		"'role.rbac.authorization.k8s.io/x;y' -n billing": "x;y", "roles/x": "x;y",
		"gleaner keep secret/db -n billing --context=a/b --reason TEXT": "db",
	} {
		if got := names(findingsAt(reports, url.Values{"q": {typed}}).Rows); got != want {
			t.Errorf("%q: want %q, got %q", typed, want, got)
		}
	}
}

func TestErrorsOfOneLineAreOne(t *testing.T) {
	const script = "resourceSelectors[0].evaluate: "
	testkit.Same(t, []cleanerError{{Script: "resourceSelectors[0].evaluate", Line: 3, Message: "bad: a", Objects: []string{"Role x/system:a", "Node b"}, More: 40}},
		groupErrors([]string{script + "line 3, on Role x/system:a: bad: a", script + "line 3, on Node b: bad: b", "40 more objects failed too"}))
	testkit.Same(t, []cleanerError{{Script: "aggregatedSelection", Line: 2, Message: "syntax error"}, {Script: "transform", Message: "too slow"}, {Message: "cannot list Pods"}},
		groupErrors([]string{"spec.resourcePolicySet.aggregatedSelection, line 2: syntax error", "transform: too slow", "cannot list Pods", "cannot list Pods"}))
}

func TestAppsComeLargestFirst(t *testing.T) {
	claim := func(name, app string, gi int64) v1alpha1.ResourceInfo {
		sized := entry("PersistentVolumeClaim", "shop", name)
		sized.App, sized.Impact = app, &v1alpha1.Impact{StorageBytes: gi << 30}
		return sized
	}
	var order []string
	for _, group := range groupByApp(rowsOf([]*report{reportOf("a", entry("Secret", "shop", "a"), claim("b", "one", 8), claim("c", "two", 4), claim("d", "two", 5))})) {
		order = append(order, group.App+": "+names(group.all))
	}
	testkit.Same(t, []string{"two: d c", "one: b", ": a"}, order)
}
