package reports_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/policies"
	"gleaner.dev/gleaner/reports"
)

func builtIn(t *testing.T) *v1alpha1.Cleaner {
	selected, err := policies.Select("unused-configmaps")
	if err != nil {
		t.Fatal(err)
	}
	return selected[0].Cleaner()
}

// twoTeams returns a Report with an entry of the namespace shop, and others that shop must not hear of.
func twoTeams(own v1alpha1.ResourceInfo) *v1alpha1.Report {
	own.Kind, own.Namespace, own.Name = "ConfigMap", "shop", "settings"
	started := metav1.NewTime(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))
	return &v1alpha1.Report{Spec: v1alpha1.ReportSpec{
		ScanTime: &started, Findings: 3, New: 3, Resolved: 77, Backup: "backup-id", Run: "run-id", Selection: "digest", Parts: []string{"a-part"},
		Errors: []string{"cannot read billing"}, Notes: []string{"billing is large"}, SkippedKinds: []string{"Invoice"}, History: []v1alpha1.RunSummary{{Findings: 77}},
		ResourceInfo: []v1alpha1.ResourceInfo{{Kind: "ClusterRole", Name: "auditor"}, {Kind: "Secret", Namespace: "billing", Name: "ledger"}, own},
	}}
}

func TestAShareHoldsNothingOfTheRestOfTheCluster(t *testing.T) {
	for _, detail := range []string{
		"closure: it would take Secret billing/ledger", "in use: Pod billing/ledger uses it, and stays", "app: the app billing/ledger goes whole",
		"blastRadiusLimit: the run would act on 77 objects", "quarantine: until then. To undo: gleaner restore backup-id", "backup: backup-id is too large",
		"it went with Secret billing/ledger", reports.UnrestoredDetail + ". Run: gleaner restore backup-id", "a future guard: billing",
	} {
		report := twoTeams(v1alpha1.ResourceInfo{
			App: "billing/ledger", FullResource: []byte("{}"), OutcomeDetail: detail, Occurrences: 77,
			Impact: &v1alpha1.Impact{StorageBytes: 5, Risk: "reads Secrets in namespace billing", PartOf: "StatefulSet/billing/ledger,StatefulSet/shop/db"},
		})
		before := report.DeepCopy()
		shares := reports.Shares(builtIn(t), report)
		testkit.Same(t, before, report)
		testkit.Same(t, []string{"billing", "shop"}, slices.Sorted(maps.Keys(shares)))
		encoded, _ := json.Marshal(shares["shop"])
		testkit.Lacks(t, "the share", string(encoded), "billing", "ledger", "auditor", "backup-id", "run-id", "digest", "a-part", "Invoice", "77", "fullResource")
		testkit.Holds(t, "the share", string(encoded), `"complete":false`, `"scanTime"`, `"findings":1`, `"storageBytes":5`, `"partOf":"StatefulSet/shop/db"`)
	}
}

func TestMessagesOfAShare(t *testing.T) {
	perObject, aggregated := cleanerNamed("a"), cleanerNamed("b")
	perObject.Spec.ResourcePolicySet.ResourceSelectors = []v1alpha1.ResourceSelector{{Evaluate: "-- a script"}}
	aggregated.Spec.ResourcePolicySet.AggregatedSelection = `"It is old. Same data as " .. other .. ", billing, for " .. days`
	check := func(cleaner *v1alpha1.Cleaner, message, want string) {
		t.Helper()
		testkit.Same(t, want, reports.Shares(cleaner, twoTeams(v1alpha1.ResourceInfo{Message: message}))["shop"].Spec.ResourceInfo[0].Message)
	}
	for _, cleaner := range []*v1alpha1.Cleaner{builtIn(t), perObject, aggregated} {
		for _, leak := range []string{
			"Pod ops/agent", "(pod/ops/agent)", "Pod 2024/agent", "Pod shop-2/agent", `agent in namespace "ops"`, "agent, namespace: ops", "agent -n ops",
			"system:serviceaccount:ops:agent", "http://agent.ops.svc:80", "ops_agent", "shop/settings,ops/agent",
		} {
			check(cleaner, "It is old. Same data as "+leak+". It is old.", "It is old. It is old. "+reports.Withheld)
		}
	}
	for _, cleaner := range []*v1alpha1.Cleaner{perObject, aggregated} {
		check(cleaner, "Same data as ledger", reports.Withheld)
		check(cleaner, "Same data as settings, billing", reports.Withheld)
		check(cleaner, "Same data as ConfigMap shop/settings, for 30d", "Same data as ConfigMap shop/settings, for 30d")
	}
	// Only an aggregated script can have learnt the name of an object that is no finding.
	check(aggregated, "It is old. Same data as agent", "It is old. "+reports.Withheld)
	for _, harmless := range []string{"Its label says agent", "No Pod in the namespace uses it", "This namespace forbids it"} {
		check(perObject, harmless, harmless)
	}
	for _, harmless := range []string{
		"No reference found. Delete it, or annotate it gleaner.dev/ignore=true if something reads it.", "The app shop/deployment/web has 0/3 Pods in its namespace.",
		"Container web cannot get ghcr.io/acme/web:1 (ErrImagePull).", "Deployment shop/web refers to it (spec.env[DB_HOST]).",
		"It expired 3d ago (janitor/ttl: 7d). Delete it, or extend that.", "It follows the branch refs/heads/main. Pin it.", "The image bitnami/redis has no tag.",
		"Container web cannot get library/nginx:1 (ErrImagePull).", "But it has no list of namespaces at all.",
	} {
		check(builtIn(t), harmless, harmless)
	}
	check(builtIn(t), "Application argocd/web.v2 lists it as requiring pruning. But Application shop/new wants it. Pod ops/agent refers to it.",
		"Application (name withheld) lists it as requiring pruning. But Application shop/new wants it. "+reports.Withheld)
	check(builtIn(t), "Its inventory, ResourceGroup sync/root, no longer lists it.", "Its inventory, ResourceGroup (name withheld), no longer lists it.")
	check(builtIn(t), "Application argocd/web wants Pod ops/agent.", reports.Withheld)
	check(perObject, "The image ops/agent is old.", reports.Withheld)
}
