// Package namespaceonly tests what a team can do with rights in its own namespace alone.
package namespaceonly

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func TestNamespaceOnly(t *testing.T) {
	cluster := testcluster.Start(t, testcluster.Options{CRDs: true})
	cluster.ControllerManager(t, "--controllers=clusterrole-aggregation,serviceaccount,root-ca-cert-publisher")
	for name, test := range map[string]func(*testing.T, *testcluster.Cluster){
		"built-in roles":       testBuiltInRoles,
		"what is outside":      testWhatIsOutside,
		"requests":             testRequests,
		"unreadable Namespace": testUnreadableNamespace,
		"records":              testRecords,
		"clean and restore":    testCleanAndRestore,
		"blocked deletions":    testBlockedDeletions,
		"orphan, quarantine":   testOrphanAndQuarantine,
		"forged backup":        testForgedBackup,
		"former controller":    testFormerController,
		"store limits":         testStoreLimits,
	} {
		t.Run(name, func(t *testing.T) { test(t, cluster) })
	}
	// This one installs kinds that would lower the findings of the others.
	t.Run("custom kinds", func(t *testing.T) { testCustomKinds(t, cluster) })
}

// team is a namespace.
type team struct {
	*testcluster.Cluster
	namespace string
}

func newTeam(t *testing.T, cluster *testcluster.Cluster, namespace string) team {
	cluster.Kubectl(t, "create", "namespace", namespace)
	return team{cluster, namespace}
}

func (n team) apply(t *testing.T, manifests string) {
	t.Helper()
	n.Must(t, testcluster.Command{Tool: "kubectl", Args: []string{"apply", "-n", n.namespace, "-f", "-"}, Stdin: manifests})
}

func (n team) has(object string) bool {
	return n.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "-n", n.namespace, object}}).Code == 0
}

// member is a user with rights in one team's namespace. Without a kubeconfig, it is the administrator.
type member struct {
	team
	config     *rest.Config
	kubeconfig string
}

const (
	listsAll   = `{apiGroups: ["*"], resources: ["*"], verbs: [get, list]}`
	deletesAll = `{apiGroups: ["*"], resources: ["*"], verbs: [delete]}`
)

// member returns a user who has a ClusterRole, if one is named, and further rules, in the namespace.
func (n team) member(t *testing.T, name, clusterRole string, rules ...string) member {
	name = n.namespace + "-" + name
	config, kubeconfig := n.User(t, name)
	n.apply(t, fmt.Sprintf("apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: %s}\nrules: [%s]", name, strings.Join(rules, ",")))
	n.Kubectl(t, "create", "rolebinding", name, "-n", n.namespace, "--role", name, "--user", name)
	if clusterRole != "" {
		n.Kubectl(t, "create", "rolebinding", name+"-usual", "-n", n.namespace, "--clusterrole", clusterRole, "--user", name)
	}
	// The usual roles get their rules from the controller manager, and view's reach the others last.
	testcluster.Eventually(t, func() error {
		return n.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"auth", "can-i", "list", "pods", "-n", n.namespace, "--as", name}}).Err
	})
	return member{n, config, kubeconfig}
}

func (n team) administrator() member { return member{team: n} }

// run gives gleaner a line in which NS stands for the namespace, and checks the exit code and patterns in the output.
func (m member) run(t *testing.T, line string, code int, patterns ...string) testcluster.Output {
	t.Helper()
	args := strings.Fields(strings.ReplaceAll(line, " NS", " "+m.namespace))
	if m.kubeconfig != "" {
		args = append(args, "--kubeconfig", m.kubeconfig)
	}
	output := m.Gleaner(args...)
	all := output.Stderr + output.Stdout
	if output.Code != code {
		t.Fatalf("%s: exit %d, want %d:\n%s", line, output.Code, code, all)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(all) {
			t.Errorf("%s: no match of %q in:\n%s", line, pattern, all)
		}
	}
	return output
}

// finds checks all findings of a scan, as a map from KIND/NAME to confidence.
func (m member) finds(t *testing.T, line string, code int, want map[string]string, patterns ...string) {
	t.Helper()
	output := m.run(t, "scan "+line+" -o json", code, patterns...)
	got := map[string]string{}
	for _, finding := range gjson.Get(output.Stdout, "findings").Array() {
		if name := finding.Get("kind").Str + "/" + finding.Get("name").Str; got[name] != "high" {
			got[name] = finding.Get("confidence").Str
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("%s: found %v, want %v:\n%s", line, got, want, output.Stdout+output.Stderr)
	}
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "input.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func configMap(metadata string) string {
	return "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {" + metadata + "}\ndata: {k: v}\n"
}

func secret(metadata string) string {
	return "---\napiVersion: v1\nkind: Secret\nmetadata: {" + metadata + "}\nstringData: {k: hunter2}\n"
}

// cleanerOf returns the file of a Cleaner that finds every object of a core kind with the label old.
func cleanerOf(t *testing.T, kind string, moreSpec ...string) string {
	return file(t, "apiVersion: "+apiVersion+"\nkind: Cleaner\nmetadata: {name: old}\nspec:\n  schedule: 0 0 * * *\n"+
		"  resourcePolicySet: {resourceSelectors: [{group: '', version: v1, kind: "+kind+", labelSelector: old}]}\n  "+strings.Join(moreSpec, "\n  "))
}

const (
	apiVersion = "apps.projectsveltos.io/v1alpha1"
	only       = " -n NS --namespace-only"
)
