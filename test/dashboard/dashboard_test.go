// Package dashboard drives the dashboard of the built binary with a real browser.
package dashboard

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/internal/testing/testbrowser"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// step is part of one browser session. It starts from the state in which the earlier steps left the cluster.
type step struct {
	name string
	run  func(*testing.T, *scene, *testbrowser.Browser)
}

func TestDashboardOfTheChartBehindTLSWithTwoReplicas(t *testing.T) {
	s := startFromChart(t)
	s.addLeftovers(t)
	b := testbrowser.Start(t, s.url, s.ingress.Certificate())
	for _, step := range []step{
		{"a refused user", refusedUser}, {"overview", overview}, {"filter by keyboard", filter}, {"search as kubectl names objects", searchByName},
		{"detail", detail}, {"run now", runNow}, {"enable and reschedule", enable}, {"restore", restore},
		{"the plan of a new Cleaner", planOfNewCleaner}, {"the plan after the cap is raised", planAfterCapIsRaised},
		{"the plan with minAge", planWithMinAge}, {"the plan after the selector is edited", planAfterSelectorIsEdited},
		{"a confirmed run stays within the list", confirmedRunStaysWithinTheList}, {"the plan without rights", planWithoutRights},
		{"a message full of markup", markup}, {"going back after signing out", backAfterSignOut}, {"on a laptop", local},
		{"a failing script", failingScript}, {"counts after a deletion, and restores", countsAndRestores},
		{"an administrator keeps", administratorKeeps}, {"from Scan to Delete", scanToDelete},
		{"double clicks", doubleClicks}, {"a Cleaner that Helm owns", helmOwnsTheCleaner}, {"teams", teams},
	} {
		t.Run(step.name, func(t *testing.T) { step.run(t, s, b) })
	}
	s.ingress.checkUse(t)
}

// This has only what the chart's test lacks: plain HTTP, as through kubectl port-forward, and a controller that may not act.
func TestDashboardOfAReadOnlyControllerOverPlainHTTP(t *testing.T) {
	s := startReadOnly(t)
	b := testbrowser.Start(t, s.url)
	b.Open(t, "/")
	testkit.Same(t, http.StatusOK, b.SignIn(t, s.token(t, "ops")))
	s.addNamespace(t, "untouched", 2)
	s.addSweep(t, "untouched", "")
	comparePlanWithRun(t, s, b, 0)
	b.Expect(t, "#plan", "would delete nothing", "--read-only")
}

func refusedUser(t *testing.T, s *scene, b *testbrowser.Browser) {
	testkit.Same(t, http.StatusUnauthorized, b.Open(t, "/findings"))
	b.CheckLayout(t, "sign-in")
	testkit.Same(t, http.StatusUnauthorized, b.SignIn(t, "made-up"))
	b.Expect(t, "[role=alert]", "does not accept")

	testkit.Same(t, http.StatusForbidden, b.SignIn(t, s.token(t, "guest")))
	b.Expect(t, "#error", "You do not have access", "no namespace whose findings system:serviceaccount:default:guest may read")
	b.CheckLayout(t, "refused")
	testkit.Same(t, "", testbrowser.Run(t, b, chromedp.Evaluate[string]("document.cookie")))

	testkit.Same(t, http.StatusUnauthorized, b.Follow(t, ".who button"))
	testkit.Same(t, http.StatusOK, b.SignIn(t, s.token(t, "ops")))
}

func overview(t *testing.T, s *scene, b *testbrowser.Browser) {
	// Reports store times in whole seconds, and a trend needs runs in two different seconds.
	testcluster.Eventually(t, func() error {
		if b.Open(t, "/"); len(b.Texts(t, "#trend figure")) == 1 {
			return nil
		}
		s.run(t, "applyset-leaks")
		return errors.New("there is no trend")
	})
	testkit.Same(t, []string{"unused-configmaps 31", "unused-secrets 9", "closed-previews 3", "applyset-leaks 2"}, b.Texts(t, "#policies li"))
	testkit.Same(t, []string{"shop 21", "staging 13", "search 5", "payments 3", "previews 3"}, b.Texts(t, "#namespaces li"))
	testkit.Same(t, "45 | 1 | 3", b.Text(t, "#open strong, #failing strong, #next strong"))
	b.ExpectNoPlaceholder(t)
	b.Expect(t, "#attention", "stale-jobs", `"Job"`)
	b.Expect(t, "#deletions", "previews/pr-214", "next run in")
	b.Expect(t, "#trend", "→ 45")
	b.CheckLayout(t, "overview")
	b.Follow(t, "#namespaces li a")
	b.Expect(t, "#total", "21 of 45 open findings")
}

func filter(t *testing.T, _ *scene, b *testbrowser.Browser) {
	b.Open(t, "/findings")
	b.CheckLayout(t, "findings")
	// Tab reaches the skip link first, then those of the two outcomes and of the failing Cleaner, and then the search field.
	testbrowser.Run(t, b, chromedp.KeyEvent(kb.Tab+kb.Enter+strings.Repeat(kb.Tab, 4)))
	b.Load(t, chromedp.KeyEvent("password 2022"+kb.Enter))
	testkit.Same(t, "shop staging", strings.ReplaceAll(b.Text(t, "td[data-label=Namespace]"), " | ", " "))

	b.Fill(t, "[name=q]", "password")
	b.Fill(t, "[name=namespace]", "staging")
	b.Follow(t, ".filters button")
	b.Follow(t, "th:first-child a")
	b.Follow(t, "th:first-child a")
	testkit.Same(t, []string{"db-password-2022", "db-password-2021"}, b.Texts(t, ".lead a"))

	b.Open(t, "/findings?q=no-such-thing")
	b.Expect(t, "main", "Nothing matches")
	b.CheckLayout(t, "findings-empty")
}

func detail(t *testing.T, s *scene, b *testbrowser.Browser) {
	b.Open(t, "/findings?q=secret/db-password-2021&namespace=shop")
	b.Follow(t, ".lead a")
	b.Expect(t, "#verdicts", "unused-secrets flagged Unreferenced")
	b.Expect(t, "#referrers", "No reference found.")
	b.ExpectNoPlaceholder(t)
	b.CheckLayout(t, "finding")

	keep := strings.Fields(b.Texts(t, "#commands pre")[0])
	s.Must(t, testcluster.Command{Tool: keep[0], Args: keep[1:]})
	b.Load(t, chromedp.Reload())
	b.Expect(t, "#verdicts", "unused-secrets kept")
}

func runNow(t *testing.T, s *scene, b *testbrowser.Browser) {
	b.Open(t, "/cleaners")
	b.CheckLayout(t, "cleaners")
	b.Follow(t, `a[href="/cleaners/unused-secrets"]`)
	b.Expect(t, "#last", "9 findings")
	b.Expect(t, ".script", "function evaluate()")
	b.Follow(t, "#run button")
	b.Await(t, "#last", "8 findings, 0 new, 1 resolved")

	b.Open(t, "/cleaners/stale-jobs")
	b.Expect(t, "#errors", `"Job"`)
	b.CheckLayout(t, "cleaner-failing")

	b.Open(t, "/cleaners/closed-previews")
	b.Expect(t, "#plan", "A run now would delete 3 objects")
	b.CheckLayout(t, "cleaner")
	b.Follow(t, "#review")
	testkit.Same(t, []string{"previews/pr-214", "previews/pr-219", "previews/pr-223"}, b.Texts(t, "#plan .name"))
	b.Follow(t, "#run button")
	b.Await(t, "#last", "Backup")
	testkit.Same(t, "", s.Kubectl(t, "get", "configmaps", "-n", "previews", "-o", "name"))
}

func enable(t *testing.T, s *scene, b *testbrowser.Browser) {
	b.Open(t, "/library")
	b.CheckLayout(t, "library")
	b.Follow(t, `a[href="/library/evicted-pods"]`)
	b.CheckLayout(t, "policy")
	b.Follow(t, "#enable button")
	b.Await(t, "h1", "evicted-pods ready Scan")

	b.Fill(t, "[name=schedule]", "5 4 * * *")
	b.Follow(t, "#schedule button")
	b.Expect(t, "main", "The schedule is saved.")
	testkit.Same(t, "5 4 * * * Scan", s.Kubectl(t, "get", "cleaner", "evicted-pods", "-o", "jsonpath={.spec.schedule} {.spec.action}"))
}

func restore(t *testing.T, s *scene, b *testbrowser.Browser) {
	b.Open(t, "/backups")
	b.CheckLayout(t, "backups")
	b.Follow(t, "#backups tbody tr:last-child a")
	testkit.Same(t, []string{"pr-187", "pr-190"}, b.Texts(t, "#objects .lead"))
	b.CheckLayout(t, "backup")
	b.Click(t, "#restore summary")
	b.Follow(t, "#restore button")
	b.Expect(t, "#outcome", "2 objects restored.")
	b.CheckLayout(t, "restored")
	testkit.Same(t, "pr-187 pr-190", s.Kubectl(t, "get", "configmaps", "-n", "previews", "-o", "jsonpath={.items[*].data.branch}"))
}

func markup(t *testing.T, s *scene, b *testbrowser.Browser) {
	const message = `"></pre></small><script>document.title='x'</script><img src=x onerror=alert(1)><marquee>&lt;{{.}}</marquee>`
	const name = `"><marquee>&name=x#`
	s.Kubectl(t, "create", "role", name, "-n", "search", "--verb=get", "--resource=pods")
	s.Apply(t, `
apiVersion: apps.projectsveltos.io/v1alpha1
kind: Cleaner
metadata: {name: markup}
spec:
  schedule: "@daily"
  resourcePolicySet:
    resourceSelectors:
    - group: rbac.authorization.k8s.io
      kind: Role
      namespace: search
      evaluate: |
        function evaluate() return {matching = true, message = [[`+message+`]]} end`)
	s.run(t, "markup")
	stayedText := func(selector, want string) {
		t.Helper()
		b.Expect(t, selector, want)
		testkit.Same(t, 0, len(b.Texts(t, "script, marquee, main img")))
	}
	b.Open(t, "/findings?policy=markup")
	stayedText(".why", message)
	b.Follow(t, ".lead a")
	stayedText("h1", name)
	stayedText("#message", message)
	stayedText("#verdicts", message)
	b.CheckLayout(t, "markup")
	b.Open(t, "/cleaners/markup")
	stayedText(".script", message)

	report := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(report, []byte(s.Must(t, testcluster.Command{Tool: "gleaner", Args: []string{"report", "-o", "html", "markup"}})), 0o600); err != nil {
		t.Fatal(err)
	}
	testbrowser.Run(t, b, chromedp.Navigate("file://"+report))
	stayedText("td", message)
	b.CheckLayout(t, "html-report")
}

// openLocal starts "gleaner dashboard", and signs the browser in there.
func (s *scene) openLocal(t *testing.T, b *testbrowser.Browser) *testcluster.Process {
	t.Helper()
	dashboard := s.Background(t, testcluster.Command{Tool: "gleaner", Args: []string{"dashboard"}})
	var link []string
	testcluster.Eventually(t, func() error {
		if link = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)(/\?key=\w+)\n`).FindStringSubmatch(dashboard.Log()); link == nil {
			return errors.New("no link yet")
		}
		return nil
	})
	b.Base = link[1]
	t.Cleanup(func() { b.Base = s.url })
	testkit.Same(t, http.StatusUnauthorized, b.Open(t, "/"))
	testkit.Same(t, http.StatusOK, b.Open(t, link[2]))
	testkit.Same(t, b.Base+"/", testbrowser.Run(t, b, chromedp.Location()))
	return dashboard
}

func local(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.create(t, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "search", Name: "one-more"}})
	dashboard := s.openLocal(t, b)
	b.Open(t, "/cleaners/unused-configmaps")
	b.Follow(t, "#run button")
	b.Await(t, "#last", "32 findings")
	context := strings.TrimSpace(s.Kubectl(t, "config", "current-context"))
	b.Open(t, "/finding?policy=unused-secrets&kind=Secret&namespace=search&name=db-password-2021")
	b.Expect(t, "#context", context)
	b.Expect(t, "#commands", "kubectl delete secret/db-password-2021 -n search --context="+context)
	b.CheckLayout(t, "local")
	testkit.Same(t, 0, dashboard.Terminate())

	brokenServer := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer brokenServer.Close()
	if refused := s.Gleaner("dashboard", "--server", brokenServer.URL); refused.Code != 2 || !strings.Contains(refused.Stderr, "cannot reach the cluster") {
		t.Errorf("with a dead cluster: exit code %d, %q", refused.Code, refused.Stderr)
	}
}
