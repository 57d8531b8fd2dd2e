// Package tenant_test runs NamespacedCleaners on a real API server, with the chart's roles and the built-in view and edit.
package tenant_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testchart"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// scene is a release whose controller may itself read and delete everything, so that any use of its rights shows.
type scene struct {
	testchart.Release
	controller testchart.Controller
	// allowed is a host that the administrator allows, and other is one that they do not.
	allowed, other *server
}

// server stands in for a webhook and for Prometheus. It redirects /moved to another server.
type server struct {
	url, host string
	mu        sync.Mutex
	requests  []string
}

func newServer(t *testing.T, redirectTo string) *server {
	s := &server{}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests = append(s.requests, fmt.Sprintf("%s %s %s", r.URL.Path, r.Header.Get("Authorization"), body))
		s.mu.Unlock()
		switch {
		case strings.HasPrefix(r.URL.Path, "/moved"):
			http.Redirect(w, r, redirectTo, http.StatusTemporaryRedirect)
		default:
			fmt.Fprint(w, `{"status":"success","data":{"resultType":"scalar","result":[0,"1"]}}`)
		}
	}))
	t.Cleanup(listener.Close)
	s.url, s.host = listener.URL, listener.Listener.Addr().String()
	return s
}

func (s *server) log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.requests, "\n")
}

// team is a namespace with the ConfigMap junk, the Secret db, a developer who has edit, and the account gleaner.
type team struct {
	*scene
	t    *testing.T
	name string
}

// team binds the account to a ClusterRole, unless that is "".
func (s *scene) team(t *testing.T, name, role string) team {
	t.Helper()
	s.Apply(t, strings.ReplaceAll(`
{apiVersion: v1, kind: Namespace, metadata: {name: NS}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: gleaner, namespace: NS}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: junk, namespace: NS, labels: {junk: "yes"}}, data: {a: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: NS, labels: {junk: "yes"}}, stringData: {password: hunter2-of-NS}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: developer, namespace: NS}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: NS-developer}]
`, "NS", name))
	if role != "" {
		s.Kubectl(t, "create", "rolebinding", "gleaner", "-n", name, "--clusterrole", role, "--serviceaccount", name+":gleaner")
	}
	own := team{scene: s, t: t, name: name}
	testcluster.Eventually(t, func() error { return own.as("kubectl", "auth", "can-i", "create", "namespacedcleaners").Err })
	return own
}

// as runs kubectl or gleaner as the team's developer, in its namespace.
func (m team) as(tool string, args ...string) testcluster.Output {
	return m.Exec(testcluster.Command{Tool: tool, Args: append(args, "-n", m.name, "--as", m.name+"-developer")})
}

// manifest returns a NamespacedCleaner with one selector, and with more fields of the spec on lines of their own.
func manifest(name, account, selector string, fields ...string) string {
	return fmt.Sprintf(`apiVersion: gleaner.dev/v1alpha1
kind: NamespacedCleaner
metadata: {name: %s}
spec:
  schedule: "@every 1000h"
  serviceAccountName: %q
  resourcePolicySet: {resourceSelectors: [{%s}]}
  %s
`, name, account, selector, strings.Join(fields, "\n  "))
}

const junk = "kind: ConfigMap, labelSelector: junk"

func (m team) tryApply(user, manifests string) testcluster.Output {
	return m.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"apply", "-f", "-", "-n", m.name, "--as", user}, Stdin: manifests})
}

// write has the developer apply a NamespacedCleaner that runs as the account gleaner.
func (m team) write(name, selector string, fields ...string) {
	m.t.Helper()
	if output := m.tryApply(m.name+"-developer", manifest(name, "gleaner", selector, fields...)); output.Err != nil {
		m.t.Fatal(output.Err)
	}
}

func (m team) await(name string, done func(*v1alpha1.CleanerStatus) bool) *v1alpha1.CleanerStatus {
	m.t.Helper()
	var cleaner tenancy.NamespacedCleaner
	testcluster.Eventually(m.t, func() error {
		cleaner = tenancy.NamespacedCleaner{}
		if err := m.Client.Get(m.t.Context(), client.ObjectKey{Namespace: m.name, Name: name}, &cleaner); err != nil {
			return err
		}
		if cleaner.Status.ObservedGeneration != cleaner.Generation || !done(&cleaner.Status) {
			return fmt.Errorf("%s/%s has the status %+v", m.name, name, cleaner.Status)
		}
		return nil
	})
	return &cleaner.Status
}

// settled waits until a Cleaner has no run under way, and returns Ready as "Reason: message".
func (m team) settled(name string) string {
	m.t.Helper()
	return readyOf(m.await(name, func(status *v1alpha1.CleanerStatus) bool { return status.ActiveRun == nil }))
}

func (m team) awaitReason(name, reason string) {
	m.t.Helper()
	m.await(name, func(status *v1alpha1.CleanerStatus) bool { return strings.HasPrefix(readyOf(status), reason+":") })
}

func readyOf(status *v1alpha1.CleanerStatus) string {
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Reason + ": " + ready.Message
	}
	return ""
}

func (m team) report(name string) v1alpha1.ReportSpec {
	m.t.Helper()
	var report tenancy.NamespacedReport
	if err := m.Client.Get(m.t.Context(), client.ObjectKey{Namespace: m.name, Name: name}, &report); err != nil {
		m.t.Fatal(err)
	}
	return report.Spec
}

func (m team) findings(name string) (found []string) {
	m.t.Helper()
	for _, entry := range m.report(name).ResourceInfo {
		found = append(found, fmt.Sprintf("%s/%s %s", entry.Namespace, entry.Name, entry.Outcome))
	}
	return found
}

func (m team) hasJunk() bool {
	return m.Kubectl(m.t, "get", "configmap", "junk", "-n", m.name, "--ignore-not-found", "-o", "name") != ""
}

func (m team) secret(name string, literals ...string) {
	m.t.Helper()
	args := []string{"create", "secret", "generic", name, "-n", m.name}
	for _, literal := range literals {
		args = append(args, "--from-literal", literal)
	}
	m.Kubectl(m.t, args...)
}
