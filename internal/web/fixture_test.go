package web

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/lua"
	"gleaner.dev/gleaner/reports"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a dashboard under test. It is started with an administrator's connection, and must show a visitor nothing that it read with that.
type site struct {
	*testcluster.Cluster
	url string
	// These are tokens: admin may do anything, viewer may read Cleaners and Reports, and nobody has no rights.
	admin, viewer, nobody string
}

func startSite(t testing.TB) *site {
	t.Helper()
	s := &site{Cluster: testcluster.Start(t, testcluster.Options{CRDs: true})}
	s.admin = s.account(t, "admin", `{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}`)
	s.viewer = s.account(t, "viewer", `{"apiGroups": ["apps.projectsveltos.io"], "resources": ["cleaners", "reports"], "verbs": ["get", "list"]}`)
	s.nobody = s.account(t, "nobody", "")
	return s.serve(t, Options{})
}

// serve starts another dashboard on the same cluster.
func (s site) serve(t testing.TB, options Options) *site {
	t.Helper()
	return s.serveWith(t, newTokenAuthenticator(s.Config), options)
}

func (s site) serveWith(t testing.TB, auth authenticator, options Options) *site {
	t.Helper()
	options.Namespace, options.Lua = testcluster.Namespace, lua.NewPool(lua.Options{})
	options.controllerConfig = cmp.Or(options.controllerConfig, s.Config)
	handler, err := newHandler(auth, options)
	must(t, err)
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.Close()
		options.Lua.Close()
	})
	s.url = server.URL
	return &s
}

// account returns the token of a new ServiceAccount with these rules.
func (s *site) account(t testing.TB, name, rules string) string {
	t.Helper()
	s.Apply(t, fmt.Sprintf(`{"apiVersion": "v1", "kind": "List", "items": [
		{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": %[1]q, "namespace": "default"}},
		{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "test-%[1]s"}, "rules": [%[2]s]},
		{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding", "metadata": {"name": "test-%[1]s"},
			"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "test-%[1]s"},
			"subjects": [{"kind": "ServiceAccount", "name": %[1]q, "namespace": "default"}]}]}`, name, rules))
	if rules != "" {
		// The authorizer learns of a binding a moment later.
		testcluster.Eventually(t, func() error {
			return s.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "reports", "--as=system:serviceaccount:default:" + name}}).Err
		})
	}
	return strings.TrimSpace(s.Kubectl(t, "create", "token", name, "-n", "default"))
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (a answer) json(path string) string { return gjson.Get(a.body, path).Raw }

func (a answer) expect(t testing.TB, status int, texts ...string) answer {
	t.Helper()
	if a.status != status {
		t.Fatalf("want status %d, got %d: %s", status, a.status, a.body)
	}
	for _, text := range texts {
		if !strings.Contains(a.body, text) {
			t.Fatalf("want %q in: %s", text, a.body)
		}
	}
	return a
}

func (a answer) lacks(t testing.TB, texts ...string) answer {
	t.Helper()
	testkit.Lacks(t, "the page", a.body, texts...)
	return a
}

// call makes a request such as "GET /findings" with a token. Headers are pairs of names and values.
func (s *site) call(t testing.TB, token, line, body string, headers ...string) answer {
	t.Helper()
	if token != "" {
		headers = append(headers, "Authorization", "Bearer "+token)
	}
	return send(t, s.url, line, body, headers...)
}

func send(t testing.TB, base, line, body string, headers ...string) answer {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, base+path, strings.NewReader(body))
	must(t, err)
	// curl -d sends this type whatever the body is.
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(t, err)
	testkit.Lacks(t, line, string(content), "This part of the page cannot be shown")
	return answer{response.StatusCode, response.Header, string(content)}
}

// cookies returns the Cookie header that a browser would send after this answer.
func (a answer) cookies() string {
	var pairs []string
	for _, cookie := range (&http.Response{Header: a.header}).Cookies() {
		if cookie.MaxAge >= 0 {
			pairs = append(pairs, cookie.Name+"="+cookie.Value)
		}
	}
	return strings.Join(pairs, "; ")
}

func entry(kind, namespace, name string) v1alpha1.ResourceInfo {
	return v1alpha1.ResourceInfo{
		Resource:   v1alpha1.ResourceRef{APIVersion: "v1", Kind: kind, Namespace: namespace, Name: name},
		APIVersion: "v1", Kind: kind, Namespace: namespace, Name: name, Reason: "Unused", Message: "Nothing refers to it.",
		Confidence: v1alpha1.ConfidenceHigh, Outcome: v1alpha1.OutcomeReported,
	}
}

func (s *site) addCleaner(t testing.TB, name string) *v1alpha1.Cleaner {
	t.Helper()
	cleaner := &v1alpha1.Cleaner{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.CleanerSpec{
		Schedule: "@daily",
		ResourcePolicySet: v1alpha1.ResourcePolicySet{ResourceSelectors: []v1alpha1.ResourceSelector{
			{Version: "v1", Kind: "Secret", Evaluate: "function evaluate() return {matching = true} end"},
		}},
	}}
	must(t, s.Client.Create(t.Context(), cleaner))
	return cleaner
}

// markScheduled writes the status that the controller gives a valid Cleaner, with the next run in six hours.
func (s *site) markScheduled(t testing.TB, cleaner *v1alpha1.Cleaner, changes ...func(*v1alpha1.CleanerStatus)) {
	t.Helper()
	cleaner.Status = v1alpha1.CleanerStatus{
		ObservedGeneration: cleaner.Generation, Namespace: testcluster.Namespace, NextScheduleTime: new(metav1.NewTime(time.Now().Add(6 * time.Hour))),
	}
	for _, change := range changes {
		change(&cleaner.Status)
	}
	must(t, s.Client.Status().Update(t.Context(), cleaner))
}

func (s *site) cleaner(t testing.TB, name string) *v1alpha1.Cleaner {
	t.Helper()
	cleaner := &v1alpha1.Cleaner{}
	must(t, s.Client.Get(t.Context(), client.ObjectKey{Name: name}, cleaner))
	return cleaner
}

func (s *site) saveReport(t testing.TB, cleaner *v1alpha1.Cleaner, entries ...v1alpha1.ResourceInfo) {
	t.Helper()
	spec := v1alpha1.ReportSpec{Action: v1alpha1.ActionScan, ScanTime: new(metav1.Now()), Complete: true, Findings: len(entries), ResourceInfo: entries}
	must(t, reports.NewStore(s.Client, reports.Options{}).Save(t.Context(), cleaner, &v1alpha1.Report{Spec: spec}))
	s.awaitReport(t, cleaner.Name)
}

// awaitReport waits until the API server's cache, from which the dashboard lists, has the Report as it is now.
func (s *site) awaitReport(t testing.TB, name string) {
	t.Helper()
	var latest v1alpha1.Report
	must(t, s.Client.Get(t.Context(), client.ObjectKey{Name: name}, &latest))
	testcluster.Eventually(t, func() error {
		cached := &client.GetOptions{Raw: &metav1.GetOptions{ResourceVersion: latest.ResourceVersion}}
		return s.Client.Get(t.Context(), client.ObjectKey{Name: name}, &v1alpha1.Report{}, cached)
	})
}

// secretValue is "hunter2-hunter2", as the API server sends it.
const secretValue = "aHVudGVyMi1odW50ZXIy"

// addBackup stores a backup of Secrets in the namespace default, as if a Cleaner had deleted them.
func (s *site) addBackup(t testing.TB, cleaner string, names ...string) string {
	t.Helper()
	header := backup.Header{ID: backup.NewID(time.Now()), Cleaner: cleaner, Action: v1alpha1.ActionDelete, Created: time.Now()}
	store := backup.NewSecretStore(s.Client, testcluster.Namespace, backup.StoreOptions{})
	_, err := backup.Write(t.Context(), store, header, func(add func(backup.Entry) error) error {
		for _, name := range names {
			object := fmt.Sprintf(`{"apiVersion":"v1","kind":"Secret","metadata":{"name":%q,"namespace":"default","uid":%[1]q},"data":{"password":%q}}`, name, secretValue)
			must(t, add(backup.Entry{Resource: "secrets", Object: []byte(object)}))
		}
		return nil
	})
	must(t, err)
	return header.ID
}
