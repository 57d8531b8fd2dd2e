package controller_test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func TestProcess(t *testing.T) {
	w := world{t, testcluster.Start(t, testcluster.Options{})}

	w.run("bad flags and missing CRDs are told in one line", func(w world) {
		for flag, want := range map[string]string{
			"--update-crds=false":           "the Cleaner CRD is not installed",
			"--cleaner-selector=a b":        "--cleaner-selector",
			"--report-resource-format=yaml": "use string or object",
			"--kube-api-qps=0":              "must be positive",
			"--backup-retention=0":          "must be positive",
		} {
			if output := w.cluster.Gleaner("controller", "--health-addr=0", "--diagnostics-address=0", flag); output.Code != 2 || !strings.Contains(output.Stderr, want) {
				w.Errorf("%s: %+v", flag, output)
			}
		}
	})

	w.run("k8s-cleaner's flags, on a cluster without CRDs", func(w world) {
		health, dashboard := testcluster.FreeAddress(w), testcluster.FreeAddress(w)
		for dashboard == health {
			dashboard = testcluster.FreeAddress(w)
		}
		host, port, _ := strings.Cut(dashboard, ":")
		process, metrics := w.controller("--insecure-diagnostics=false", "--health_addr", health, "--version", "v0.23.0", "--disable-telemetry",
			"--worker-number=5", "--concurrent-reconciles=10", "--jitter-window=15", "--kube-api-qps=40", "--kube-api-burst=60", "--sync-period=10m",
			"--webhook-port=9443", "--enable-web", "--web-host", host, "--web-port", port, "--web-read-only", "--policy-reports",
			"--v=5", "--logtostderr", "--stderrthreshold", "INFO", "--add_dir_header")
		for _, path := range []string{"/healthz", "/readyz"} {
			w.answers(http.DefaultClient, "http://"+health+path, "", http.StatusOK)
		}
		w.create("first")
		w.settles("first", "True/Succeeded")
		w.answers(http.DefaultClient, "http://"+dashboard+"/api/v1/health", "", http.StatusOK)
		w.awaitEvent("first", "PolicyReportFailed")

		w.cluster.Kubectl(w, "create", "serviceaccount", "scraper")
		token := strings.TrimSpace(w.cluster.Kubectl(w, "create", "token", "scraper"))
		selfSigned := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
		url := strings.Replace(metrics, "http:", "https:", 1)
		w.answers(selfSigned, url, "", http.StatusUnauthorized)
		w.answers(selfSigned, url, "not-a-token", http.StatusUnauthorized)
		w.answers(selfSigned, url, token, http.StatusForbidden)
		w.cluster.Kubectl(w, "create", "clusterrole", "scrape", "--verb=get", "--non-resource-url=/metrics")
		w.cluster.Kubectl(w, "create", "clusterrolebinding", "scrape", "--clusterrole=scrape", "--serviceaccount=default:scraper")
		w.answers(selfSigned, url, token, http.StatusOK)

		if code := process.Terminate(); code != 0 {
			w.Errorf("exit code %d after SIGTERM", code)
		}
		for line := range strings.Lines(process.Log()) {
			if !json.Valid([]byte(line)) || strings.Contains(line, token) {
				w.Errorf("in the log: %s", line)
			}
		}
	})

	w.run("a Delete without the right names the chart value", func(w world) {
		w.cluster.Kubectl(w, "create", "namespace", testcluster.Namespace)
		w.cluster.Apply(w, `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "reader"}, "rules": [
			{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]},
			{"apiGroups": ["apps.projectsveltos.io"], "resources": ["*"], "verbs": ["*"]},
			{"apiGroups": ["", "events.k8s.io"], "resources": ["secrets", "events"], "verbs": ["*"]}]}`)
		w.cluster.Kubectl(w, "create", "clusterrolebinding", "reader", "--clusterrole=reader", "--user=reader")
		_, kubeconfig := w.cluster.User(w, "reader")
		w.controller("--kubeconfig", kubeconfig)
		w.configMaps("denied", "a")
		w.create("denied", deletes)
		w.settles("denied", "False/MissingPermission", "delete configmaps", "rbac.allowDelete=true")
		w.runNow("denied")
		w.settles("denied", "False/ActionForbidden", "rbac.allowDelete=true", "policies.denied.action=Delete")
		w.left("denied", "a")
	})

	w.run("the API server checks a Cleaner", checkValidation)
}

func (w world) answers(httpClient *http.Client, url, token string, want int) {
	w.Helper()
	w.eventually(func() error {
		status, _, err := fetch(httpClient, url, token)
		if err == nil && status != want {
			return fmt.Errorf("%s answers %d, want %d", url, status, want)
		}
		return err
	})
}
