// Package keep_test checks what a team sees of the findings, and how it keeps an object, with the chart's roles.
package keep_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/internal/testing/testchart"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

type world struct {
	*testing.T
	release testchart.Release
	// controller is the one that runs now.
	controller *testchart.Controller
}

func TestTeams(t *testing.T) {
	release := testchart.Start(t)
	release.ControllerManager(t, "--controllers=clusterrole-aggregation,serviceaccount,root-ca-cert-publisher")
	release.Install(t, "rbac: {allowDelete: true, allowTransform: true}\ncontroller: {args: {kube-api-qps: 500}}")
	controller := release.Run(t, "gleaner")
	run := func(name string, test func(world)) {
		t.Run(name, func(t *testing.T) { test(world{t, release, &controller}) })
	}
	run("keep marks objects, and --show-kept lists them", keepAndShowKept)
	run("keep refuses bad input", keepRefusesBadInput)
	run("keep ends a quarantine", keepEndsAQuarantine)
	run("the wait starts again when the date passes", waitStartsAgain)
	run("a team reads its share with the view role", teamReadsItsShare)
	run("a namespace that refuses its share stops no other", refusedShares)
	run("a large share", largeShare)
	run("a run that changes nothing writes no share", func(w world) {
		quietRuns(w, func() {
			controller.Terminate()
			controller = release.Run(t, "gleaner")
		})
	})
}

func (w world) kubectl(args ...string) string {
	w.Helper()
	return w.release.Kubectl(w, args...)
}

func (w world) get(args ...string) gjson.Result {
	w.Helper()
	return gjson.Parse(w.kubectl(append([]string{"get", "-o", "json", "--show-managed-fields"}, args...)...))
}

// gleaner runs a command, checks its exit code, and returns its output.
func (w world) gleaner(code int, args ...string) testcluster.Output {
	w.Helper()
	output := w.release.Gleaner(args...)
	if output.Code != code {
		w.Fatalf("gleaner %s ended with %d, want %d:\n%s%s", strings.Join(args, " "), output.Code, code, output.Stdout, output.Stderr)
	}
	return output
}

// team creates a namespace with ConfigMaps that have the label set=SET.
func (w world) team(set, namespace string, names ...string) {
	w.Helper()
	manifests := fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}\n", namespace)
	for _, name := range names {
		manifests += fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s, labels: {set: %s, team: shared}}}\n", name, namespace, set)
	}
	w.release.Apply(w, "---\n"+manifests)
}

// member returns the flag with which a user who has a usual role in one namespace connects.
func (w world) member(name, role, namespace string) string {
	w.Helper()
	_, kubeconfig := w.release.User(w, name)
	w.kubectl("create", "rolebinding", name, "-n", namespace, "--clusterrole", role, "--user", name)
	testcluster.Eventually(w, func() error {
		return w.release.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "namespacedreports", "-n", namespace, "--kubeconfig", kubeconfig}}).Err
	})
	return "--kubeconfig=" + kubeconfig
}

// cleaner applies a Cleaner that runs only on demand.
func (w world) cleaner(name, selector, fields string) {
	w.Helper()
	w.release.Apply(w, fmt.Sprintf(`
apiVersion: apps.projectsveltos.io/v1alpha1
kind: Cleaner
metadata: {name: %s}
spec: {schedule: "@every 1000h", resourcePolicySet: {resourceSelectors: [%s]}, %s}`, name, selector, fields))
}

func configMapsOf(set string) string {
	return "{group: '', version: v1, kind: ConfigMap, labelSelector: set=" + set + "}"
}

// run waits for a run on demand, and returns its findings.
func (w world) run(cleaner string) gjson.Result {
	w.Helper()
	return gjson.Get(w.gleaner(0, "run", cleaner, "-o", "json").Stdout, "findings")
}

func (w world) same(want string, got gjson.Result) {
	w.Helper()
	testkit.Same(w, want, strings.Trim(got.Get("@ugly").Raw, `"`))
}
