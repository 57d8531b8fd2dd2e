package dashboard

import (
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/internal/testing/testchart"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// scene is a cluster with leftovers, and a controller that has run over them a few times.
type scene struct {
	*testcluster.Cluster
	// url is the address of the controller's dashboard.
	url string
	// release and ingress are set if the chart installed the controller.
	release testchart.Release
	ingress *ingress
}

// startReadOnly runs one controller with --read-only, and returns once its dashboard answers.
func startReadOnly(t *testing.T) *scene {
	t.Helper()
	address := testcluster.FreeAddress(t)
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		t.Fatal(err)
	}
	s := &scene{Cluster: testcluster.Start(t, testcluster.Options{CRDs: true}), url: "http://" + address}
	s.Kubectl(t, "create", "serviceaccount", "ops", "-n", "default")
	s.Kubectl(t, "create", "clusterrolebinding", "ops", "--clusterrole=cluster-admin", "--serviceaccount=default:ops")
	s.Controller(t, "--read-only", "--enable-web", "--web-host", host, "--web-port", port)
	testcluster.Eventually(t, func() error {
		response, err := http.Get(s.url + "/api/v1/health")
		if err != nil {
			return err
		}
		return response.Body.Close()
	})
	return s
}

// chartValues let the controller delete ConfigMaps and Secrets, and nothing else. It takes the policies.
const chartValues = `{replicaCount: 2, web: {enabled: true}, namespacedCleaners: {enabled: true}, policyDefaults: {enabled: false}, policies: {%s},
  rbac: {extraRules: [{apiGroups: [""], resources: [configmaps, secrets], verbs: [delete]}]}}`

// startFromChart runs two replicas with the chart's roles, behind a proxy that ends TLS.
func startFromChart(t *testing.T) *scene {
	t.Helper()
	release := testchart.Start(t)
	s := &scene{Cluster: release.Cluster, release: release}
	// This controller alone fills the roles view, edit and admin. The others would add objects to every namespace.
	s.Background(t, testcluster.Command{Tool: "kube-controller-manager", Args: []string{
		"--kubeconfig", s.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--controllers=clusterrole-aggregation",
	}})
	release.Install(t, fmt.Sprintf(chartValues, ""))
	s.ingress = startIngress(t, release.Run(t, "gleaner").Web, release.Run(t, "gleaner").Web)
	s.url = s.ingress.URL
	return s
}

func (s *scene) addLeftovers(t *testing.T) {
	t.Helper()
	s.Kubectl(t, "apply", "-f", testcluster.Path(t, "test", "dashboard", "testdata", "scene.yaml"))
	s.addUnused(t, "shop", 14, 5)
	s.addUnused(t, "payments", 9, 3)
	s.addUnused(t, "search", 4, 1)
	policies := []string{"applyset-leaks", "unused-configmaps", "unused-secrets"}
	manifests := s.Must(t, testcluster.Command{Tool: "gleaner", Args: append([]string{"policies"}, policies...)})
	// An @every schedule starts counting now, so no scheduled run happens during the test.
	s.Apply(t, regexp.MustCompile(`(?m)^  schedule: .*$`).ReplaceAllString(manifests, `  schedule: "@every 6h"`))
	s.run(t, policies...)

	s.run(t, "closed-previews")
	s.addUnused(t, "staging", 11, 2)
	s.run(t, policies...)
	// closed-previews deletes what two runs in a row have found. The three later previews are found once, so its next run deletes them.
	s.run(t, "closed-previews")
	for _, name := range []string{"pr-214", "pr-219", "pr-223"} {
		s.create(t, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "previews", Name: name, Labels: map[string]string{"preview": "closed"}}})
	}
	s.run(t, "closed-previews")
	s.Kubectl(t, "delete", "configmaps,secrets", "-n", "payments", "--all", "--wait=false")
	s.addUnused(t, "payments", 2, 1)
	s.run(t, policies...)
	s.Kubectl(t, "wait", "--for=condition=Ready=False", "--timeout=5m", "cleaner/stale-jobs")
	s.awaitReport(t, "stale-jobs")
}

func (s *scene) create(t *testing.T, object client.Object) {
	t.Helper()
	if err := s.Client.Create(t.Context(), object, client.FieldOwner("kubectl-create")); err != nil {
		t.Fatal(err)
	}
}

// addUnused creates ConfigMaps and Secrets that nothing refers to.
func (s *scene) addUnused(t *testing.T, namespace string, configMaps, secrets int) {
	t.Helper()
	for i := range configMaps {
		name := fmt.Sprintf("%s-v%d", []string{"checkout-settings", "feature-flags", "nginx-conf"}[i%3], 1+i/3)
		s.create(t, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string]string{"release": name}})
	}
	for i := range secrets {
		meta := metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("db-password-", 2021+i)}
		s.create(t, &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"password": "hunter2-hunter2"}})
	}
}

func (s *scene) run(t *testing.T, cleaners ...string) {
	t.Helper()
	for _, cleaner := range cleaners {
		s.Must(t, testcluster.Command{Tool: "gleaner", Args: []string{"run", cleaner}})
		s.awaitReport(t, cleaner)
	}
}

func (s *scene) token(t *testing.T, account string) string {
	t.Helper()
	return strings.TrimSpace(s.Kubectl(t, "create", "token", account, "-n", "default"))
}

// awaitReport waits until the API server's cache, from which the dashboard lists, has the Report as it is now.
func (s *scene) awaitReport(t *testing.T, name string) {
	t.Helper()
	version := s.Kubectl(t, "get", "report", name, "-o", "jsonpath={.metadata.resourceVersion}")
	cached := "/apis/apps.projectsveltos.io/v1alpha1/reports/" + name + "?resourceVersion=" + version
	testcluster.Eventually(t, func() error {
		return s.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "--raw", cached}}).Err
	})
}
