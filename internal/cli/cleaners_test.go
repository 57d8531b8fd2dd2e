package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testkit"
)

const oneConfigMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: dev, annotations: {test.gleaner.dev/expect: Matched}}}\n"

func TestEveryCommandRefusesACleanerWithANamespace(t *testing.T) {
	inFolder(t, map[string]string{
		"mine/cleaner.yaml":   strings.Replace(everyConfigMap, "{name: mine}", "{name: mine, namespace: dev}", 1),
		"mine/cases/one.yaml": oneConfigMap,
	})
	for _, line := range []string{"lint mine", "scan mine --from mine/cases", "explain cm/c mine --from mine/cases", "clean -y mine", "test mine", "policies mine"} {
		code, stdout, stderr := runWithoutCluster(t, line)
		testkit.Holds(t, line, stdout+stderr, "cleaner.yaml:3: ", "metadata.namespace does not limit a Cleaner")
		if code == 0 {
			t.Errorf("%s succeeded", line)
		}
	}
}

func TestANamespacedCleanerInAFile(t *testing.T) {
	const team = `apiVersion: gleaner.dev/v1alpha1
kind: NamespacedCleaner
metadata: {name: mine, namespace: dev}
spec:
  schedule: "@daily"
  serviceAccountName: gleaner
  resourcePolicySet: {resourceSelectors: [{kind: ConfigMap}]}
`
	files := map[string]string{"team.yaml": team, "dump.yaml": oneConfigMap + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs, namespace: prod}}"}
	mistakes := [][3]string{
		{"  serviceAccountName: gleaner\n", "", "spec.serviceAccountName: is required"},
		{"Name: gleaner", "Name: system:admin", ":6: error: spec.serviceAccountName: must match"},
		{"Name: gleaner", "Name: 7", ":6: error: spec.serviceAccountName must be text"},
		{"name: mine", "name: cluster-mine", ":3: error: metadata.name: must not start with cluster-"},
		{"gleaner.dev/", "apps.projectsveltos.io/", "must be gleaner.dev/v1alpha1"},
		{"spec:\n", "spec:\n  storeResourcePath: /tmp\n", ":5: error: spec.storeResourcePath: is not allowed"},
		{"{kind: ConfigMap}", "{kind: ConfigMap, namespace: prod}", "only its own namespace, dev"},
	}
	for i, mistake := range mistakes {
		files[fmt.Sprint(i, ".yaml")] = strings.Replace(team, mistake[0], mistake[1], 1)
	}
	inFolder(t, files)
	for i, mistake := range mistakes {
		code, stdout, _ := runWithoutCluster(t, fmt.Sprint("lint ", i, ".yaml"))
		testkit.Same(t, 2, code)
		testkit.Holds(t, "lint", stdout, mistake[2])
	}
	_, stdout, _ := runWithoutCluster(t, "lint team.yaml")
	testkit.Same(t, "1 Cleaner checked: 0 errors, 0 warnings\n", stdout)

	const advice = "pass -n dev --namespace-only"
	expectErrors(t, map[string]string{
		"scan team.yaml --from dump.yaml": advice, "clean -y team.yaml -n dev": advice, "explain cm/c team.yaml -n prod --namespace-only --from dump.yaml": advice,
	})
	_, stdout, _ = runWithoutCluster(t, "scan team.yaml --from dump.yaml -n dev --namespace-only -o csv")
	testkit.Holds(t, "the scan", stdout, "dev,c,")
	testkit.Lacks(t, "the scan", stdout, "theirs")
}

func TestAMetricSourceIsCalledOnlyWithTheFlag(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, `{"status":"success","data":{"resultType":"scalar","result":[0,"0"]}}`)
	}))
	defer server.Close()
	selector := fmt.Sprintf("{kind: ConfigMap, metricSource: {url: %q}, metricQueries: [{name: up, query: up}], evaluate: 'function evaluate() return {matching = metrics.up == 0} end'}", server.URL)
	inFolder(t, map[string]string{"mine.yaml": strings.Replace(everyConfigMap, "{kind: ConfigMap}", selector, 1), "dump.yaml": oneConfigMap})
	flag := "--allow-metric-source " + server.Listener.Addr().String()
	for _, line := range []string{"scan mine.yaml --from dump.yaml", "explain cm/c mine.yaml --from dump.yaml"} {
		code, stdout, stderr := runWithoutCluster(t, line)
		testkit.Same(t, 2, code)
		testkit.Holds(t, line, stdout+stderr, flag)
		testkit.Same(t, 0, requests.Load())

		code, _, _ = runWithoutCluster(t, line+" "+flag)
		testkit.Same(t, 0, code)
		testkit.Same(t, 1, requests.Swap(0))
	}
	expectErrors(t, map[string]string{"scan mine.yaml --from dump.yaml --allow-metric-source " + server.URL: "--allow-metric-source: give a host"})
}
