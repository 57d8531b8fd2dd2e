package web

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestAccess(t *testing.T) {
	s := startSite(t)
	s.Kubectl(t, "create", "secret", "generic", "db", "--from-literal=password=hunter2-hunter2")
	s.saveReport(t, s.addCleaner(t, "old"), entry("Secret", "default", "db"))
	id := s.addBackup(t, "old", "lost")
	const finding = "GET /finding?policy=old&kind=Secret&namespace=default&name=db"
	reads := []string{
		"GET /", "GET /findings", finding, "GET /cleaners", "GET /cleaners/old", "GET /library", "GET /library/unused-secrets", "GET /backups", "GET /backups/" + id,
		"GET /api/v1/summary", "GET /api/v1/cleaners", "GET /api/v1/cleaners/old", "GET /api/v1/reports", "GET /api/v1/reports/old",
	}
	const newCleaner = `{"sourceLibraryId": "unused-secrets", "name": "new", "schedule": "@hourly"}`
	writes := map[string]string{
		"POST /cleaners/old/run": "", "POST /cleaners/old/schedule": "schedule=@hourly&generation=1", "POST /library/unused-secrets/enable": "schedule=@hourly",
		"POST /cleaners/old/delete": "generation=1", "POST /cleaners/old/scan": "",
		"POST /keep": "kind=Secret&namespace=default&name=db&reason=wanted", "POST /unkeep": "kind=Secret&namespace=default&name=db",
		"POST /backups/" + id + "/restore": "", "POST /api/v1/cleaners": newCleaner, "PUT /api/v1/cleaners/old": newCleaner,
		"POST /api/v1/cleaners/old/trigger": "", "POST /api/v1/trigger-all": "", "POST /api/v1/reports/old/rollback": "",
	}
	state := func() string {
		return s.Kubectl(t, "get", "cleaners,secrets", "-A", "-o", "jsonpath={.items[*].metadata.resourceVersion}")
	}
	before := state()

	// This test also fills the Report cache. The later tests show that it gives nothing to visitors without rights.
	t.Run("no page shows a Secret's value, and each forbids scripts", func(t *testing.T) {
		for _, line := range reads {
			got := s.call(t, s.admin, line, "").expect(t, http.StatusOK)
			if strings.Contains(got.body, "hunter2") || strings.Contains(got.body, secretValue) {
				t.Errorf("%s shows the password", line)
			}
			testkit.Same(t, "no-store", got.header.Get("Cache-Control"))
			if policy := got.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "script-src") {
				t.Errorf("%s has the policy %q", line, policy)
			}
		}
	})

	t.Run("without a good token, only the probe answers", func(t *testing.T) {
		for _, token := range []string{"", "made-up", "two words"} {
			for _, line := range append(reads, "GET /api/v1/config", "GET /api/v1/library", "GET /api/v1/library/unused-secrets") {
				s.call(t, token, line, "").expect(t, http.StatusUnauthorized)
			}
			for line, body := range writes {
				s.call(t, token, line, body).expect(t, http.StatusUnauthorized)
			}
		}
		s.call(t, "", "GET /api/v1/health", "").expect(t, http.StatusOK, `"ok"`)
	})

	t.Run("a token has its own rights, not the server's", func(t *testing.T) {
		for _, line := range reads {
			s.call(t, s.nobody, line, "").expect(t, http.StatusForbidden, "system:serviceaccount:default:nobody")
		}
		for line, body := range writes {
			s.call(t, s.viewer, line, body).expect(t, http.StatusForbidden, "system:serviceaccount:default:viewer")
		}
		s.call(t, s.viewer, "GET /findings", "").expect(t, http.StatusOK, ">db</a>")
		s.call(t, s.viewer, "GET /backups", "").expect(t, http.StatusForbidden)
	})

	t.Run("a visitor who may only read is offered no form", func(t *testing.T) {
		reader := s.account(t, "auditor", `{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}`)
		for _, line := range append(reads, "GET /cleaners/old/delete") {
			s.call(t, reader, line, "").expect(t, http.StatusOK).lacks(t, `method="post"`, "popovertarget", "Let it delete")
		}
		s.call(t, s.viewer, "GET /", "").lacks(t, `href="/backups"`, `href="/team"`)
	})

	t.Run("evidence is read with the visitor's rights", func(t *testing.T) {
		s.Kubectl(t, "create", "serviceaccount", "builder")
		s.Kubectl(t, "patch", "serviceaccount", "builder", "-p", `{"imagePullSecrets": [{"name": "db"}]}`)
		s.call(t, s.admin, finding, "").expect(t, http.StatusOK, "ServiceAccount default/builder", "imagePullSecrets[0].name", "</html>")
		if got := s.call(t, s.viewer, finding, "").expect(t, http.StatusOK, "kubectl delete secret/db -n default", "forbidden"); strings.Contains(got.body, "builder") {
			t.Error("the viewer sees a ServiceAccount that it may not read")
		}
	})

	t.Run("a restore creates objects with the visitor's rights", func(t *testing.T) {
		reader := s.account(t, "reader", `{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}`)
		s.call(t, reader, "POST /backups/"+id+"/restore", "").expect(t, http.StatusOK, "0 objects restored, 1 failed", "system:serviceaccount:default:reader")
	})

	t.Run("read-only mode refuses an administrator's writes", func(t *testing.T) {
		readOnly := s.serve(t, Options{ReadOnly: true})
		for line, body := range writes {
			readOnly.call(t, s.admin, line, body).expect(t, http.StatusForbidden, "read-only")
		}
		for _, line := range reads {
			if strings.Contains(readOnly.call(t, s.admin, line, "").expect(t, http.StatusOK).body, `method="post"`) {
				t.Errorf("%s offers a form", line)
			}
		}
		testkit.Same(t, "true", readOnly.call(t, s.admin, "GET /api/v1/config", "").json("readOnly"))
	})

	t.Run("another site cannot use a signed-in browser", func(t *testing.T) {
		cookies := s.call(t, "", "POST /sign-in", "token="+s.admin).cookies()
		s.call(t, "", "GET /findings", "", "Cookie", cookies).expect(t, http.StatusOK)
		for line, body := range writes {
			s.call(t, "", line, body, "Cookie", cookies, "Origin", "http://elsewhere.test").expect(t, http.StatusForbidden, "another site")
			s.call(t, "", line, body, "Cookie", cookies, "Sec-Fetch-Site", "same-site").expect(t, http.StatusForbidden, "another site")
		}
	})

	t.Run("signing in takes a token as people paste it, and stays on the site", func(t *testing.T) {
		pasted := url.QueryEscape(" Bearer " + s.viewer[:80] + "\r\n" + s.viewer[80:] + "\n")
		for next, want := range map[string]string{
			"/findings?q=a": "/findings?q=a", "//elsewhere.test": "/", `/\elsewhere.test`: "/", "https://elsewhere.test": "/", "/\t/elsewhere.test": "/",
			`/#/../\elsewhere.test`: "/", "/%2Felsewhere.test/ä": "/",
		} {
			got := s.call(t, "", "POST /sign-in", "token="+pasted+"&next="+url.QueryEscape(next), "X-Forwarded-Proto", "https").expect(t, http.StatusSeeOther)
			testkit.Same(t, want, got.header.Get("Location"))
			testkit.Same(t, "gleaner-token-0="+s.viewer+"; Path=/; HttpOnly; Secure; SameSite=Lax", got.header.Get("Set-Cookie"))
		}
		testkit.Same(t, "", s.call(t, "", "POST /sign-in", "token=made-up").expect(t, http.StatusUnauthorized, "does not accept").cookies())
	})

	t.Run("the local dashboard admits the one browser that has the key", func(t *testing.T) {
		base, key := startLocal(t, s.Config)
		send(t, base, "GET /api/v1/cleaners", "").expect(t, http.StatusUnauthorized)
		testkit.Same(t, "", send(t, base, "GET /?key=wrong", "").cookies())
		send(t, base, "GET /?key="+key, "", "Host", "rebound.test").expect(t, http.StatusForbidden)
		cookies := send(t, base, "GET /?key="+key, "").expect(t, http.StatusSeeOther).cookies()
		testkit.Same(t, "", send(t, base, "GET /?key="+key, "").cookies())

		send(t, base, "GET /findings", "", "Cookie", cookies).expect(t, http.StatusOK, ">db</a>")
		send(t, base, "GET /findings", "", "Cookie", cookies+"x").expect(t, http.StatusUnauthorized, "works once")
		send(t, base, "GET /findings", "", "Cookie", cookies, "Host", "rebound.test").expect(t, http.StatusForbidden)
		send(t, base, "GET /api/v1/reports", "", "Cookie", cookies, "Origin", "http://127.0.0.1:1").expect(t, http.StatusForbidden)
	})

	testkit.Same(t, before, state())
}

func startLocal(t *testing.T, config *rest.Config) (base, key string) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	links, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		ended <- ServeLocal(ctx, config, Options{Address: "localhost:0"}, func(link string) { links <- link })
		close(links)
	}()
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
	})
	base, key, _ = strings.Cut(<-links, "/?key=")
	return base, key
}

func TestLocalDashboardListensOnLoopbackOnly(t *testing.T) {
	for host, want := range map[string]bool{"127.0.0.1": true, "::1": true, "LocalHost": true, "": false, "0.0.0.0": false, "::": false, "localhost.elsewhere.test": false} {
		testkit.Same(t, want, isLoopback(host))
	}
	// There is no such port, so nothing listens even if the guard is gone.
	err := ServeLocal(t.Context(), &rest.Config{}, Options{Address: "0.0.0.0:99999"}, nil)
	if err == nil || !strings.Contains(err.Error(), "is not a loopback address") {
		t.Errorf("got %v", err)
	}
}

func TestUnreachableClusterHasAPageOfItsOwn(t *testing.T) {
	brokenServer := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer brokenServer.Close()
	gone := site{Cluster: &testcluster.Cluster{Config: &rest.Config{Host: brokenServer.URL}}}.serve(t, Options{})
	gone.call(t, "token", "GET /", "").expect(t, http.StatusBadGateway, "The cluster did not answer")
}

func TestLongTokenIsSplitOverCookies(t *testing.T) {
	auth := newTokenAuthenticator(&rest.Config{})
	if _, err := auth.connect(strings.Repeat("a", 14001)); err == nil || !strings.Contains(err.Error(), "longer than 14000 bytes") {
		t.Errorf("got %v", err)
	}
	token, recorder := strings.Repeat("ab.c-d_e", 1000), httptest.NewRecorder()
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	setToken(recorder, request, token)
	for _, cookie := range recorder.Header().Values("Set-Cookie") {
		if len(cookie) > 4096 {
			t.Errorf("a browser drops a cookie of %d bytes", len(cookie))
		}
	}
	request.Header.Set("Cookie", answer{header: recorder.Header()}.cookies())
	config, err := auth.connection(request)
	must(t, err)
	testkit.Same(t, token, config.BearerToken)
}
