package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/internal/testing/testbrowser"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// awaitSpec waits until the controller has picked up a Cleaner's spec, and has ended the run that this may have started.
func (s *scene) awaitSpec(t *testing.T, name string) {
	t.Helper()
	testcluster.Eventually(t, func() error {
		state := strings.Fields(s.Kubectl(t, "get", "cleaner", name, "-o", "jsonpath={.metadata.generation} {.status.observedGeneration} {.status.activeRun.id}"))
		if len(state) != 2 || state[0] != state[1] {
			return fmt.Errorf("the generations and the run are %q", state)
		}
		return nil
	})
}

func (s *scene) editSweep(t *testing.T, operations string) {
	t.Helper()
	s.Kubectl(t, "patch", "cleaner", "sweep", "--type=json", "-p", "["+operations+"]")
	s.awaitSpec(t, "sweep")
}

func setScript(script string) string {
	return fmt.Sprintf(`{"op": "add", "path": "/spec/resourcePolicySet/resourceSelectors/0/evaluate", "value": %q}`, script)
}

const setScan = `{"op": "add", "path": "/spec/action", "value": "Scan"}`

func searchByName(t *testing.T, _ *scene, b *testbrowser.Browser) {
	for typed, want := range map[string]string{"secret/db-password-2021 -n payments": "db-password-2021", "cm/nginx-conf-v1 -n search": "nginx-conf-v1", "sa/storefront": "storefront"} {
		b.Open(t, "/findings")
		b.Fill(t, "[name=q]", typed)
		b.Follow(t, ".filters button")
		testkit.Same(t, []string{want}, b.Texts(t, ".lead a"))
	}
}

func backAfterSignOut(t *testing.T, s *scene, b *testbrowser.Browser) {
	b.Open(t, "/findings")
	b.Follow(t, ".who button")
	b.Load(t, chromedp.NavigateBack())
	testkit.Same(t, b.Base+"/findings", testbrowser.Run(t, b, chromedp.Location()))
	b.Expect(t, "h1", "Sign in")
	b.ExpectNone(t, "#findings")

	// After a refused token, the browser stays at /sign-in.
	b.Open(t, "/sign-in")
	b.SignIn(t, "made-up")
	b.Open(t, "/sign-in")
	testkit.Same(t, http.StatusOK, b.SignIn(t, s.token(t, "ops")))
	b.Expect(t, "h1", "Overview")
}

func failingScript(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.addNamespace(t, "faulty", 9)
	s.addSweep(t, "faulty", "")
	s.editSweep(t, setScript("function evaluate()\n  local age = obj.missing.field\n  return {matching = false}\nend"))
	s.Gleaner("run", "sweep")
	s.awaitReport(t, "sweep")
	failing := func(badges string) {
		t.Helper()
		s.awaitSpec(t, "sweep")
		b.Open(t, "/")
		b.Expect(t, "#attention", "sweep")
		b.Open(t, "/cleaners/sweep")
		b.Expect(t, "h1", "sweep "+badges+" Delete")
		b.Expect(t, "#errors", "line 2", "On 9 objects, such as Secret faulty/db-password-2021")
		testkit.Same(t, 1, strings.Count(b.Text(t, "main"), "attempt to index"))
		testkit.Same(t, []string{"local age = obj.missing.field"}, b.Texts(t, ".script .fault"))
	}
	failing("failing")
	b.CheckLayout(t, "cleaner-script-error")
	b.Fill(t, "[name=schedule]", "@every 7h")
	b.Follow(t, "#schedule button")
	failing("failing")
	b.Click(t, "[name=suspend]")
	b.Follow(t, "#schedule button")
	failing("failing suspended")

	s.editSweep(t, setScan+`, {"op": "remove", "path": "/spec/suspend"}, `+setScript("function evaluate()\n  return {matching = false}\n  ) end"))
	b.Open(t, "/cleaners/sweep")
	b.Follow(t, "#run button")
	b.Await(t, "#refused", "No run was started")
	testkit.Same(t, 1, len(b.Texts(t, "#errors li")))
	testkit.Same(t, []string{") end"}, b.Texts(t, ".script .fault"))

	s.editSweep(t, setScript("function evaluate() return {matching = false} end"))
	b.Open(t, "/cleaners/sweep")
	b.Expect(t, "h1", "sweep ready")
	b.ExpectNone(t, "#errors, .fault")
}

func countsAndRestores(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.addNamespace(t, "counted", 7)
	s.addSweep(t, "counted", "maxPerRun: 4")
	s.run(t, "sweep")
	b.Open(t, "/")
	open := b.Text(t, "#open strong")
	b.Follow(t, "#open")
	testkit.Same(t, open+" open findings", b.Text(t, "#total"))
	b.Open(t, "/cleaners/sweep")
	b.Expect(t, "#last", "7 findings", "4 deleted, 3 pending (held back by maxPerRun)", "Still open 3 findings")
	b.CheckLayout(t, "cleaner-counts")
	b.Follow(t, "#open")
	testkit.Same(t, 3, len(b.Texts(t, "#findings tbody tr")))
	b.Expect(t, "#outcomes", "removed 4 more")

	s.create(t, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "counted", Name: "db-password-2022"}})
	b.Open(t, "/backups?q="+url.QueryEscape("secret/db-password-2021 -n counted"))
	b.Follow(t, "#backups .lead a")
	testkit.Same(t, []string{"db-password-2021"}, b.Texts(t, "#objects .lead"))
	b.Follow(t, "#objects button")
	testkit.Same(t, "1 object restored.", b.Text(t, "#outcome"))
	b.Follow(t, ".crumb a:last-child")
	b.Follow(t, `tr[data-name="db-password-2022"] button`)
	testkit.Same(t, "1 object not restored.", b.Text(t, "#outcome"))
	b.Expect(t, "#objects", "another object has its name")

	b.Open(t, "/findings?policy=sweep")
	testkit.Same(t, []string{"restored from a backup", "deleted another object has its name now", "deleted"}, b.Texts(t, "#findings .state")[:3])
	b.CheckLayout(t, "findings-deleted")
	b.Follow(t, ".lead a")
	b.Expect(t, "#outcome", "restored")

	s.Gleaner("run", "sweep")
	b.Open(t, "/cleaners/sweep")
	b.Expect(t, "#last", "Not counting 4 that the run before deleted")
}

func administratorKeeps(t *testing.T, s *scene, b *testbrowser.Browser) {
	b.Open(t, "/findings?q=cm/nginx-conf-v1+-n+shop")
	b.Keep(t, "nginx-conf-v1", "For the rollback", "")
	b.Expect(t, "#findings .state", "kept For the rollback · no end date")
	annotation := []string{"get", "configmap", "nginx-conf-v1", "-n", "shop", "-o", `jsonpath={.metadata.annotations.gleaner\.dev/ignore}`}
	testkit.Same(t, "For the rollback", s.Kubectl(t, annotation...))
	b.Follow(t, ".lead a")
	b.Follow(t, "#unkeep button")
	testkit.Same(t, "", s.Kubectl(t, annotation...))
}

// addScanner creates a Cleaner "sweep" that only reports the Secrets in a new namespace.
func (s *scene) addScanner(t *testing.T, namespace string) {
	t.Helper()
	s.addNamespace(t, namespace, 2)
	s.addSweep(t, namespace, "")
	s.editSweep(t, setScan)
}

func scanToDelete(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.addScanner(t, "turned")
	b.Open(t, "/cleaners/sweep")
	b.Follow(t, "#to-delete")
	testkit.Same(t, []string{"turned/db-password-2021", "turned/db-password-2022"}, b.Texts(t, "#plan .name"))
	b.ExpectNone(t, "#rights, #helm")
	s.create(t, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "turned", Name: "unseen"}})
	testkit.Same(t, http.StatusConflict, b.Follow(t, "#confirm button"))
	b.Expect(t, "#error", "has changed since it was shown")

	b.Open(t, "/cleaners/sweep/delete")
	b.Expect(t, "#plan", "turned/unseen")
	b.CheckLayout(t, "to-delete")
	b.Follow(t, "#confirm button")
	b.Expect(t, "h1", "Delete")
	s.run(t, "sweep")
	testkit.Same(t, "", s.Kubectl(t, "get", "secrets", "-n", "turned", "-o", "name"))
}

// doubleClick clicks a button twice. The first answer never arrives, and the second request goes to the other replica.
func (s *scene) doubleClick(t *testing.T, b *testbrowser.Browser, selector string) {
	t.Helper()
	s.ingress.stall.Store(true)
	status := b.DoubleClick(t, selector)
	<-s.ingress.stalled
	if status != http.StatusOK {
		t.Errorf("two clicks on %s gave %d: %s", selector, status, b.Text(t, "main"))
	}
}

func doubleClicks(t *testing.T, s *scene, b *testbrowser.Browser) {
	b.Open(t, "/library/failed-pods")
	s.doubleClick(t, b, "#enable button")
	b.Await(t, "h1", "failed-pods ready")
	b.Fill(t, "[name=schedule]", "@every 9h")
	s.doubleClick(t, b, "#schedule button")
	b.Expect(t, "main", "The schedule is saved.")

	s.addScanner(t, "twice")
	b.Open(t, "/cleaners/sweep/delete")
	s.doubleClick(t, b, "#confirm button")
	s.awaitSpec(t, "sweep")
	b.Open(t, "/cleaners/sweep/plan")
	s.doubleClick(t, b, "#run button")
	// A second run would have found nothing, and replaced this Report.
	b.Await(t, "#last", "2 deleted")
	b.Follow(t, `#last a[href^="/backups/"]`)
	b.Click(t, "#restore summary")
	s.doubleClick(t, b, "#restore button")
	testkit.Same(t, "2 objects restored.", b.Text(t, "#outcome"))
}

func helmOwnsTheCleaner(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.release.Install(t, fmt.Sprintf(chartValues, "completed-jobs: {enabled: true}"))
	s.awaitSpec(t, "completed-jobs")
	b.Open(t, "/cleaners/completed-jobs/delete")
	b.Expect(t, "#helm", "Helm owns this Cleaner", "helm upgrade gleaner CHART -n gleaner-system --reuse-values --set policies.completed-jobs.action=Delete")
	b.Expect(t, "#rights", "The controller may not delete jobs")
	b.CheckLayout(t, "to-delete-helm")

	// A laptop does not have the controller's credentials, and asks about its account instead.
	s.openLocal(t, b)
	b.Open(t, "/cleaners/completed-jobs/delete")
	b.Expect(t, "#rights", "The controller may not delete jobs")
	b.Open(t, "/cleaners/unused-secrets/delete")
	b.Expect(t, "#confirm", "Change the action")
	b.ExpectNone(t, "#rights")
}
