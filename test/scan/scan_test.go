// Package scan_test drives "gleaner scan" against a real API server that has nothing of Gleaner's installed.
package scan_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testcluster/leaks"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

type result struct {
	testcluster.Output `json:"-"`
	Complete           bool
	Errors             []string
	Findings           []struct{ Context, Policy, Kind, Namespace, Name, Confidence string }
}

func scan(t *testing.T, cluster *testcluster.Cluster, args ...string) result {
	t.Helper()
	got := result{Output: cluster.Gleaner(append([]string{"scan", "-o", "json"}, args...)...)}
	if err := json.Unmarshal([]byte(got.Stdout), &got); err != nil {
		t.Fatalf("scan %q printed no JSON: %v\n%s", args, err, got.Stderr)
	}
	return got
}

func (r result) expect(t *testing.T, code int, want ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s %s/%s %s", f.Context, f.Policy, f.Kind, f.Namespace, f.Name, f.Confidence)))
	}
	slices.Sort(got)
	if !slices.Equal(got, want) || r.Code != code || r.Complete != (code != 2) {
		t.Errorf("exit code %d, complete %t, findings:\n%s\nwant exit code %d and:\n%s\nstderr: %s",
			r.Code, r.Complete, strings.Join(got, "\n"), code, strings.Join(want, "\n"), r.Stderr)
	}
}

func expectOneLine(t *testing.T, text string, words ...string) {
	t.Helper()
	if strings.Count(text, "\n") != 1 || len(text) > 400 {
		t.Errorf("want one short line, got %q", text)
	}
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q lacks %q", text, word)
		}
	}
}

func cleanerFile(t *testing.T, selector, rest string) string {
	return testkit.File(t, "cleaner.yaml", fmt.Sprintf(`apiVersion: apps.projectsveltos.io/v1alpha1
kind: Cleaner
metadata: {name: mine}
spec:
  schedule: "@daily"
  resourcePolicySet:
    resourceSelectors: [%s]
  %s
`, selector, rest))
}

const (
	leakedService = "applyset-leaks Service blog/blog high"
	leakedAccount = "applyset-leaks ServiceAccount blog/blog high"
	leftoverRole  = "prune-leftovers Role shop/debug high"
	unusedMap     = "unused-configmaps ConfigMap shop/old-settings high"
	unusedSecret  = "unused-secrets Secret shop/old-token high"
)

func lowered(finding string) string { return strings.TrimSuffix(finding, "high") + "low" }

func TestScan(t *testing.T) {
	cluster := testcluster.Start(t, testcluster.Options{})
	scan(t, cluster, "--fail-on-findings").expect(t, 0)

	for _, step := range leaks.Steps() {
		for _, command := range step.Commands {
			cluster.Must(t, command)
		}
	}
	shop, err := leaks.WriteShop(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}

	t.Run("finds the demo's leaks and nothing else", func(t *testing.T) {
		scan(t, cluster).expect(t, 0, leakedService, leakedAccount, unusedMap, unusedSecret)
		scan(t, cluster, "--desired", shop, "-l", leaks.Selector, "--fail-on-findings").
			expect(t, 1, leakedService, leakedAccount, leftoverRole, unusedMap, unusedSecret)
		scan(t, cluster, "-n", "blog").expect(t, 0, leakedService, leakedAccount)
	})
	t.Run("the table says why, and ends with a summary", func(t *testing.T) {
		table := cluster.Gleaner("scan", "unused-secrets").Stdout
		lines := strings.Split(strings.TrimSpace(table), "\n")
		if !strings.Contains(table, "old-token") || strings.Contains(table, "not-a-real") || !strings.HasPrefix(lines[len(lines)-1], "1 finding") {
			t.Errorf("got:\n%s", table)
		}
	})
	t.Run("changes nothing, whatever the Cleaner says", func(t *testing.T) {
		scan(t, cluster, cleanerFile(t, "{kind: Secret, fieldSelector: metadata.name=old-token}", "action: Delete")).expect(t, 0, "mine Secret shop/old-token high")
		cluster.Kubectl(t, "get", "secret", "old-token", "-n", "shop")
	})
	t.Run("a baseline fails only on new findings", func(t *testing.T) {
		baseline := testkit.File(t, "known.json", scan(t, cluster, "unused-secrets").Stdout)
		scan(t, cluster, "unused-secrets", "--baseline", baseline).expect(t, 0, unusedSecret)
		scan(t, cluster, "unused-secrets", "unused-configmaps", "--baseline", baseline).expect(t, 1, unusedMap, unusedSecret)
	})
	t.Run("a partial dump gives low findings and one warning", func(t *testing.T) {
		dump := testkit.File(t, "dump.yaml", cluster.Kubectl(t, "get", "deployments,configmaps,secrets", "-A", "-o", "yaml"))
		got := scan(t, cluster, "unused-configmaps", "unused-secrets", "--from", dump)
		got.expect(t, 0, lowered(unusedMap), lowered(unusedSecret))
		if strings.Count(got.Stderr, "warning:") != 1 || !strings.Contains(got.Stderr, "Pod") || !strings.Contains(got.Stderr, "managedFields") {
			t.Errorf("stderr is %q", got.Stderr)
		}
	})
	t.Run("a dump brings its recorded sets", func(t *testing.T) {
		cluster.Kubectl(t, "create", "namespace", "records")
		cluster.Must(t, testcluster.Command{Tool: "gleaner", Args: []string{"record", "shop", "-f", shop, "-l", leaks.Selector, "--gleaner-namespace", "records"}})
		kinds := strings.Join(strings.Fields(cluster.Kubectl(t, "api-resources", "--verbs=list", "-o", "name")), ",")
		dump := testkit.File(t, "dump.json", cluster.Kubectl(t, "get", kinds, "-A", "--show-managed-fields", "-o", "json"))
		scan(t, cluster, "prune-leftovers", "--from", dump, "--gleaner-namespace", "records").expect(t, 0, leftoverRole)
		// A recorded set outside the controller's namespace is ignored, because anyone could have created it.
		scan(t, cluster, "prune-leftovers", "--from", dump).expect(t, 0)
	})
	t.Run("mistakes get one clear line", func(t *testing.T) { testMistakes(t, cluster) })
	t.Run("a flag that does nothing gets a warning", func(t *testing.T) {
		for args, want := range map[string]string{
			"unused-secrets -n shpo":              `there is no namespace "shpo"; did you mean "shop"?`,
			"unused-secrets -l app=shop":          "-l does not filter the findings of unused-secrets",
			"completed-jobs --param olderthan=7d": `did you mean "olderThan"?`,
		} {
			expectOneLine(t, cluster.Gleaner(strings.Fields("scan "+args)...).Stderr, "warning: ", want)
		}
		expectOneLine(t, cluster.Gleaner("explain", "secret/old-token", "-n", "shpo").Stderr, `did you mean "shop"?`)
		if got := cluster.Gleaner("scan", "completed-jobs", "-n", "shop", "--param", "olderThan=7d"); got.Stderr != "" {
			t.Errorf("stderr is %q", got.Stderr)
		}
	})
	t.Run("explain does not take kubectl create for an apply", func(t *testing.T) {
		if got := cluster.Gleaner("explain", "secret/old-token").Stdout; !strings.Contains(got, "kubectl-create") || strings.Contains(got, "kubectl apply") {
			t.Errorf("got:\n%s", got)
		}
	})
	t.Run("a shell completes namespaces and contexts", func(t *testing.T) {
		for flag, want := range map[string]string{"-n": "shop\n", "--context": cluster.Kubectl(t, "config", "current-context")} {
			if got := cluster.Gleaner("__complete", "scan", flag, "").Stdout; !strings.Contains(got, want) {
				t.Errorf("%s offers %q, not %q", flag, got, want)
			}
		}
	})
	t.Run("a dead cluster does not hide the rest of a fleet", func(t *testing.T) { testFleet(t, cluster) })
	t.Run("a slow cluster does not hold up the rest of a fleet", func(t *testing.T) { testSlowCluster(t, cluster) })
	t.Run("a user of one namespace", func(t *testing.T) { testNamespaceUser(t, cluster) })
	t.Run("an APIService that is down", func(t *testing.T) { testAPIServiceDown(t, cluster) })
}

func testMistakes(t *testing.T, cluster *testcluster.Cluster) {
	for _, test := range []struct {
		args []string
		env  []string
		want string
	}{
		{args: []string{"unused-secret"}, want: `"unused-secrets"`},
		{args: []string{cleanerFile(t, "{kind: Pods}", "")}, want: `"Pod"`},
		{args: []string{cleanerFile(t, "{kind: Pod, namespce: shop}", "")}, want: "cleaner.yaml:7"},
		{args: []string{"missing.yaml"}, want: "missing.yaml"},
		{args: []string{"--desired", "app.yaml"}, want: "-l"},
		{args: []string{"--context", strings.TrimSpace(cluster.Kubectl(t, "config", "current-context")) + "x"}, want: "did you mean"},
		{args: []string{"-o", "jsn"}, want: "json"},
		{args: []string{"--server", "https://" + testcluster.FreeAddress(t)}, want: "127.0.0.1"},
		{env: []string{"KUBECONFIG=" + filepath.Join(t.TempDir(), "none"), "KUBERNETES_SERVICE_HOST="}, want: "no kubeconfig"},
	} {
		got := cluster.Exec(testcluster.Command{Tool: "gleaner", Args: append([]string{"scan"}, test.args...), Env: test.env})
		expectOneLine(t, got.Stderr, test.want)
		if got.Code != 2 {
			t.Errorf("scan %q: exit code %d", test.args, got.Code)
		}
	}
}

func testFleet(t *testing.T, cluster *testcluster.Cluster) {
	kubeconfig := testkit.File(t, "fleet", cluster.Kubectl(t, "config", "view", "--raw"))
	for _, edit := range [][]string{
		{"rename-context", strings.TrimSpace(cluster.Kubectl(t, "config", "current-context")), "live"},
		{"set-cluster", "dead", "--server", "https://" + testcluster.FreeAddress(t)},
		{"set-credentials", "nobody", "--token", "none"},
		{"set-context", "dead", "--cluster", "dead", "--user", "nobody"},
	} {
		cluster.Kubectl(t, append([]string{"config", "--kubeconfig", kubeconfig}, edit...)...)
	}
	got := scan(t, cluster, "unused-secrets", "--kubeconfig", kubeconfig, "--context", "dead", "--context", "live")
	got.expect(t, 2, "live "+unusedSecret)
	if len(got.Errors) != 1 || !strings.Contains(got.Errors[0], "dead") {
		t.Errorf("the errors are %q", got.Errors)
	}
	// Each context gets the connection flags, so none goes round a proxy that is down.
	scan(t, cluster, "unused-secrets", "--kubeconfig", kubeconfig, "--context", "dead", "--context", "live", "--proxy-url", "http://"+testcluster.FreeAddress(t)).expect(t, 2)
}

func testNamespaceUser(t *testing.T, cluster *testcluster.Cluster) {
	_, kubeconfig := cluster.User(t, "tenant")
	cluster.Apply(t, `
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: tenant, namespace: shop}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, list]}]}`)
	cluster.Kubectl(t, "create", "rolebinding", "tenant", "-n", "shop", "--role=tenant", "--user=tenant")
	defer cluster.Kubectl(t, "delete", "role,rolebinding", "tenant", "-n", "shop")
	testcluster.Eventually(t, func() error {
		return cluster.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "secrets", "-n", "shop", "--kubeconfig", kubeconfig}}).Err
	})

	got := scan(t, cluster, "-n", "shop", "--kubeconfig", kubeconfig)
	got.expect(t, 2, lowered(unusedMap), lowered(unusedSecret))
	if len(got.Errors) != 1 {
		t.Fatalf("the errors are %q", got.Errors)
	}
	expectOneLine(t, got.Errors[0]+"\n", "forbidden", "Pod")

	// A Cleaner that needs nothing from outside the namespace gives a complete scan.
	scan(t, cluster, cleanerFile(t, "{kind: Deployment, group: apps}", ""), "-n", "shop", "--kubeconfig", kubeconfig).expect(t, 0, "mine Deployment shop/storefront high")
}

func testAPIServiceDown(t *testing.T, cluster *testcluster.Cluster) {
	register := func(group string) {
		cluster.Apply(t, fmt.Sprintf(`
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.%s}
spec: {group: %[1]s, version: v1beta1, groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: shop, name: absent}}`, group))
		cluster.Kubectl(t, "wait", "--for=condition=Available=False", "--timeout=2m", "apiservice/v1beta1."+group)
	}
	register("metrics.k8s.io")
	scan(t, cluster, "unused-secrets").expect(t, 0, unusedSecret)

	register("widgets.example.com")
	var got result
	// Discovery learns of the APIService a moment after its condition is set.
	testcluster.Eventually(t, func() error {
		if got = scan(t, cluster, "unused-secrets"); got.Complete {
			return errors.New("the scan is complete")
		}
		return nil
	})
	got.expect(t, 2, lowered(unusedSecret))
	expectOneLine(t, strings.Join(got.Errors, "\n")+"\n", "widgets.example.com")
	scan(t, cluster, "unused-secrets", "--skip-kinds", "widgets.example.com").expect(t, 0, unusedSecret)
	scan(t, cluster, cleanerFile(t, "{kind: Deployment, group: apps}", "")).expect(t, 0, "mine Deployment shop/storefront high")
	scan(t, cluster, cleanerFile(t, "{kind: Widget, group: widgets.example.com, optional: true}", "")).expect(t, 2)
}
