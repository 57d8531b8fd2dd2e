package dashboard

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testbrowser"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func (s *scene) addTeamCleaner(t *testing.T, name, action, script string) {
	t.Helper()
	s.Apply(t, fmt.Sprintf(`{apiVersion: gleaner.dev/v1alpha1, kind: NamespacedCleaner, metadata: {name: %s, namespace: books}, spec: {
		serviceAccountName: gleaner, schedule: "@every 6h", action: %s,
		resourcePolicySet: {resourceSelectors: [{group: "", kind: ConfigMap, labelSelector: scratch, evaluate: %q}]}}}`, name, action, script))
	s.Kubectl(t, "wait", "-n", "books", "--for=jsonpath={.status.observedGeneration}=1", "--timeout=3m", "namespacedcleaner/"+name)
}

func teams(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.Kubectl(t, "apply", "-f", testcluster.Path(t, "test", "dashboard", "testdata", "teams.yaml"))
	s.awaitSpec(t, "retired")
	s.run(t, "retired")
	s.addTeamCleaner(t, "scratch", "Delete", "function evaluate() return {matching = true} end")
	s.Kubectl(t, "annotate", "-n", "books", "namespacedcleaner/scratch", "gleaner.dev/run-now=1")
	testcluster.Eventually(t, func() error {
		if len(strings.Fields(s.Kubectl(t, "get", "namespacedreports", "-A", "-o", "name"))) < 4 {
			return errors.New("the reports are not written yet")
		}
		return nil
	})

	testkit.Same(t, http.StatusOK, b.SwitchTo(t, s.token(t, "editor")))
	testkit.Same(t, []string{"Findings", "Backups"}, b.Texts(t, ".top nav a"))
	testkit.Same(t, []string{"reviews in books", "catalog in books", "No app in books-staging"}, b.Texts(t, ".app h2"))
	testkit.Same(t, []string{"reviews-db", "reviews-env", "catalog-cache", "load-test"}, b.Texts(t, ".app .lead a"))
	testkit.Lacks(t, "the team's page", b.HTML(t), "games", "high-scores", "shop")
	b.Expect(t, "#open", "4 Open 520Gi storage")
	b.Expect(t, "#week", "books/reviews-db", "in 3d")
	b.ExpectNone(t, `[data-name="load-test"] button`)
	b.CheckLayout(t, "team")

	b.Click(t, `#week [data-name="reviews-db"] button`)
	b.CheckLayout(t, "team-keep")
	b.Click(t, "form:popover-open [popovertargetaction=hide]")
	b.Keep(t, "reviews-db", "Legal hold", "2999-01-31")
	b.Expect(t, `tr[data-name="reviews-db"]`, "kept Legal hold · until 2999-01-31")
	testkit.Same(t, "3 | 3 | 1", b.Text(t, ".tile strong"))
	b.ExpectNone(t, `#week [data-name="reviews-db"]`)
	b.CheckLayout(t, "team-kept")
	b.Follow(t, `tr[data-name="catalog-cache"] .lead a`)
	b.CheckLayout(t, "team-finding")

	b.Open(t, "/")
	b.Follow(t, "#deleted a")
	b.Follow(t, "#commands .button")
	b.CheckLayout(t, "team-backup")
	b.Follow(t, "#objects button")
	testkit.Same(t, "1 object restored.", b.Text(t, "#outcome"))
	testkit.Same(t, "wanted after all", s.Kubectl(t, "get", "configmap", "scratch", "-n", "books", "-o", "jsonpath={.data.note}"))
	b.Follow(t, `.top nav a[href="/backups"]`)
	testkit.Same(t, []string{"scratch"}, b.Texts(t, "#backups [data-label=Cleaner]"))
	b.CheckLayout(t, "team-backups")

	testkit.Same(t, http.StatusForbidden, b.Open(t, "/cleaners"))
	testkit.Lacks(t, "the refusal", b.Text(t, "main"), "cluster scope", "Ask an administrator")
	b.CheckLayout(t, "team-refused")

	s.addTeamCleaner(t, "broken", "Scan", "function evaluate( end")
	b.SwitchTo(t, strings.TrimSpace(s.Kubectl(t, "create", "token", "reader", "-n", "books")))
	testkit.Same(t, []string{"Findings"}, b.Texts(t, ".top nav a"))
	testkit.Same(t, "books", b.Text(t, "#where"))
	b.Expect(t, "#deleted", "books/scratch", "restored")
	b.Expect(t, "#failing", "broken in books", "line 1")
	b.ExpectNone(t, "[popovertarget]")
	b.CheckLayout(t, "team-reader")

	b.SwitchTo(t, s.token(t, "ops"))
	b.Follow(t, `.top nav a[href="/team"]`)
	b.Expect(t, ".app", "high-scores", "reviews-db")
}
