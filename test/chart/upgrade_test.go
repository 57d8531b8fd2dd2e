package chart_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testchart"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestUpgradeOfAK8sCleanerRelease(t *testing.T) {
	r := release{testchart.Start(t)}
	r.Name, r.Namespace = "cleaner", "projectsveltos"
	r.Must(t, testcluster.Command{Tool: "helm", Args: []string{"install", r.Name, testcluster.Path(t, "test/chart/testdata/old-chart"), "-n", r.Namespace, "--create-namespace"}})
	r.AwaitCRDs(t)
	r.Apply(t, strings.NewReplacer("{name: own}", "{name: unused-configmaps}", "Delete", "Scan").Replace(ownCleaner))

	// The chart refuses before it changes anything, and the command that it prints lets the upgrade go on.
	const values = "{fullnameOverride: cleaner, crds: {keep: false}}"
	for _, problem := range []string{"would delete the CRDs", "selector that cannot be changed"} {
		refusal := r.Helm(t, "upgrade", values).Stderr
		command := regexp.MustCompile(`First run: kubectl (.*)`).FindStringSubmatch(refusal)
		if !strings.Contains(refusal, problem) || command == nil {
			t.Fatalf("want a refusal with %q, got %q", problem, refusal)
		}
		r.Kubectl(t, strings.Fields(command[1])...)
	}
	testkit.Holds(t, "the notes", r.Install(t, values), "run helm upgrade again", "crds.keep=false has no effect")
	if got := r.cleaners(t); !slices.Equal(got, []string{"unused-configmaps"}) {
		t.Fatalf("under the old CRD the Cleaners are %v", got)
	}

	r.Run(t, "cleaner")
	r.AwaitReport(t, "unused-configmaps")
	testkit.Holds(t, "the notes", r.Install(t, values), "unused-configmaps was NOT installed: a Cleaner of that name exists")
	r.AwaitReport(t, "unused-secrets")
	r.wantFields(t, "cleaner/unused-secrets", map[string]string{"spec.resourcePolicySet.references": "true"})
	r.wantFields(t, "cleaner/unused-configmaps", map[string]string{"spec.schedule": `"@every 1000h"`})
}

func TestUpgradeUnderAnOlderCRD(t *testing.T) {
	r := release{testchart.Start(t)}
	r.Install(t, "{policyDefaults: {enabled: false}}")
	r.AwaitCRDs(t)
	for _, field := range []string{
		"actAfter", "maxPerRun", "namespacedReports", "quarantine", "wholeApps",
		"notifications/items/x-kubernetes-validations", "notifications/items/properties/digest", "notifications/items/properties/perTeam",
	} {
		r.Kubectl(t, "patch", "crd", "cleaners.apps.projectsveltos.io", "--type=json",
			"-p", `[{"op": "remove", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/`+field+`"}]`)
	}
	const values = `{policies: {unused-configmaps: {action: Delete}, workloads-at-zero: {action: Delete, quarantine: 3d}},
  policyDefaults: {namespacedReports: true, notifications: [{name: teams, type: Slack, perTeam: true, digest: "@daily", notificationRef: {name: slack}}]}}`
	testkit.Holds(t, "the notes", r.Install(t, values),
		"lack actAfter, maxPerRun, namespacedReports, quarantine, wholeApps, notifications.digest, notifications.perTeam", "run helm upgrade again")
	r.wantFields(t, "cleaner/unused-configmaps", map[string]string{"spec.action": `"Delete"`, "spec.suspend": ""})
	r.wantFields(t, "cleaner/workloads-at-zero", map[string]string{"spec.suspend": "true"})

	r.Run(t, "gleaner")
	r.AwaitReport(t, "unused-secrets")
	testkit.Lacks(t, "the notes", r.Install(t, values), "older than this chart")
	r.wantFields(t, "cleaner/unused-configmaps", map[string]string{
		"spec.actAfter": `"168h"`, "spec.maxPerRun": "25", "spec.namespacedReports": "true", "spec.notifications.0.perTeam": "true", "spec.notifications.0.digest": `"@daily"`,
	})
	r.wantFields(t, "cleaner/workloads-at-zero", map[string]string{"spec.quarantine": `"3d"`, "spec.suspend": ""})
	testkit.Same(t, "yes", strings.TrimSpace(r.Kubectl(t, "auth", "can-i", "patch", "deployments", "-A", "--as=system:serviceaccount:"+r.Namespace+":gleaner")))
}

func TestKustomize(t *testing.T) {
	r := release{testchart.Start(t)}
	if warnings := r.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"apply", "-k", testcluster.Path(t, "config/default")}}); warnings.Stderr != "" {
		t.Fatal(warnings.Stderr)
	}
	r.addMonitoringKinds(t)
	r.Kubectl(t, "apply", "-k", testcluster.Path(t, "config/policies"))
	r.Kubectl(t, "apply", "-k", testcluster.Path(t, "config/monitoring"))

	r.Run(t, "gleaner")
	for _, name := range defaultPolicies(t) {
		if report := r.AwaitReport(t, name).Spec; !report.Complete || report.Findings > 0 {
			t.Errorf("%s: %+v", name, report)
		}
	}
}
