package teams_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testbrowser"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestThreeTeamsAndAnAdministrator(t *testing.T) {
	s := start(t)
	report := s.admin(t, "gleaner run unused-configmaps")
	testkit.Holds(t, "the administrator's report", report, "checkout-old", "billing-old", "warehouse-old", "unowned-old")

	t.Run("each hears of its own", s.eachTeam(team.hears))
	t.Run("the administrator hears of the rest", s.administratorHears)
	t.Run("each sees its own", s.eachTeam(team.sees))
	t.Run("each keeps its own", s.eachTeam(team.keeps))
	t.Run("a team's Cleaner has its account's rights", s.eachTeam(team.cannotBorrowRights))
	t.Run("each deletes and restores its own", s.eachTeam(team.deletes))
	t.Run("nobody reaches a neighbour's backup", s.eachTeam(team.cannotRestoreNeighbour))

	browser := testbrowser.Start(t, s.controller.Web)
	t.Run("each uses the dashboard", s.eachTeam(func(m team, t *testing.T) { m.browses(t, browser) }))
	t.Run("the administrator sees every answer", func(t *testing.T) { s.administratorSees(t, browser) })
	testkit.Lacks(t, "the controller's log", s.controller.Log(), "hunter2", "panic")
}

func (m team) hears(t *testing.T) {
	messages := m.awaitMessages(t, m.name+"-chat", 1)
	testkit.Same(t, 1, len(messages))
	m.wantOnlyOwn(t, "the message", messages[0], "old", "export", "audit")
	testkit.Holds(t, "the message", messages[0], "3 pending deletion", "gleaner keep")
}

func (s *scene) administratorHears(t *testing.T) {
	message := s.awaitMessages(t, "platform", 1)[0]
	testkit.Holds(t, "the message", message, "unowned-old")
	testkit.Lacks(t, "the message", message, "checkout-old", "billing-old", "warehouse-old")
	testkit.Same(t, map[string]int{"platform": 1, "checkout-chat": 1, "billing-chat": 1, "warehouse-chat": 1}, s.slack.Counts())
}

func (m team) sees(t *testing.T) {
	testcluster.Eventually(t, func() error { return m.try(m.name, "kubectl get namespacedreport cluster-unused-configmaps").Err })
	m.wantOnlyOwn(t, "kubectl", m.do(t, "kubectl get namespacedreports -o yaml"), "old", "export", "audit")
	m.wantOnlyOwn(t, "gleaner report", m.do(t, "gleaner report unused-configmaps"), "old", "export", "audit")
	m.wantRefused(t, "kubectl get namespacedreports")
	m.wantRefused(t, "kubectl get reports")
	m.wantRefused(t, "gleaner report unused-configmaps")

	const scan = "gleaner scan unused-configmaps"
	without := m.try(m.name, scan)
	testkit.Same(t, 2, without.Code)
	testkit.Holds(t, "the error", without.Stderr, "--namespace-only")
	m.wantOnlyOwn(t, "gleaner scan", m.do(t, scan+" --namespace-only"), "old", "export", "audit")
}

func (m team) keeps(t *testing.T) {
	m.do(t, "gleaner keep cm/TEAM-export --reason nightly-job --until 2999-01-31")
	kept := m.do(t, "gleaner scan unused-configmaps --namespace-only --show-kept")
	m.wantOnlyOwn(t, "--show-kept", kept, "export")
	testkit.Holds(t, "--show-kept", kept, "nightly-job", "2999-01-31", m.name+":developer")
	m.wantRefused(t, "gleaner keep cm/"+m.neighbour().name+"-old --reason mine")
}

// ownCleaner takes a name, an account, a selector and more of the spec.
const ownCleaner = `{apiVersion: gleaner.dev/v1alpha1, kind: NamespacedCleaner, metadata: {name: %s}, spec: {
  schedule: "@every 1000h", serviceAccountName: %s,
  resourcePolicySet: {resourceSelectors: [{%s, evaluate: "function evaluate() return {matching = true} end"}]}, %s}}`

// cannotBorrowRights fails without the impersonation: the controller may list Secrets, and the role view may not.
func (m team) cannotBorrowRights(t *testing.T) {
	m.apply(t, fmt.Sprintf(ownCleaner, "secrets", "reader", "kind: Secret", "action: Scan"))
	testkit.Same(t, 2, m.try(m.name, "gleaner run secrets").Code)
	report := m.do(t, "kubectl get namespacedreport secrets -o json")
	testkit.Holds(t, "the report", report, `"complete": false`)
	testkit.Lacks(t, "the report", report, m.name+"-password")
	m.do(t, "kubectl delete namespacedcleaner secrets")
}

func (m team) deletes(t *testing.T) {
	m.addSlackSecret(t, m.name, m.name+"-own")
	for _, name := range []string{"TEAM-scratch", "TEAM-notes"} {
		m.do(t, "kubectl create configmap --from-literal=owner=TEAM "+name)
		m.do(t, "kubectl label configmap "+name+" scratch=yes")
	}
	m.apply(t, fmt.Sprintf(ownCleaner, "scratch", "gleaner", "kind: ConfigMap, labelSelector: scratch",
		"action: Delete, notifications: [{name: slack, type: Slack, notificationRef: {name: slack}}]"))
	m.wantOnlyOwn(t, "gleaner run", m.do(t, "gleaner run scratch"), "scratch", "notes")
	testkit.Same(t, "", m.do(t, "kubectl get configmaps -l scratch -o name"))
	message := m.awaitMessages(t, m.name+"-own", 1)[0]
	m.wantOnlyOwn(t, "the message", message, "scratch", "notes")
	testkit.Holds(t, "the message", message, "2 deleted", "gleaner restore "+m.backup(t)+" -n "+m.name)

	m.wantOnlyOwn(t, "gleaner restore", m.do(t, "gleaner restore --yes "+m.backup(t)+" ConfigMap/TEAM-notes"), "notes")
	testkit.Same(t, m.name, m.do(t, "kubectl get configmap TEAM-notes -o jsonpath={.data.owner}"))
	m.do(t, "gleaner keep cm/TEAM-notes --reason restored-on-purpose")
}

func (m team) backup(t *testing.T) string {
	t.Helper()
	return m.do(t, "kubectl get namespacedreport scratch -o jsonpath={.spec.backup}")
}

func (m team) cannotRestoreNeighbour(t *testing.T) {
	theirs := m.neighbour().backup(t)
	backups := m.do(t, "gleaner backups")
	testkit.Holds(t, "gleaner backups", backups, m.backup(t))
	testkit.Lacks(t, "gleaner backups", backups, theirs)
	testkit.Same(t, 2, m.try(m.name, "gleaner restore --yes "+theirs).Code)
	testkit.Same(t, 2, m.try(m.neighbour().name, "gleaner restore --yes "+theirs).Code)
	testkit.Lacks(t, "the neighbour's ConfigMaps", m.neighbour().do(t, "kubectl get configmaps -o name"), "-scratch")
}

func (m team) browses(t *testing.T, b *testbrowser.Browser) {
	testkit.Same(t, http.StatusOK, b.SwitchTo(t, m.token))
	m.wantOnlyOwn(t, "the page", b.HTML(t), "old", "audit")
	b.Expect(t, "#week", m.name+"-old", m.name+"-audit")

	b.Keep(t, m.name+"-audit", "Legal hold", "2999-01-31")
	testkit.Same(t, "Legal hold", m.do(t, `kubectl get configmap TEAM-audit -o jsonpath={.metadata.annotations.gleaner\.dev/ignore}`))

	b.Follow(t, `.top nav a[href="/backups"]`)
	testkit.Same(t, []string{"scratch"}, b.Texts(t, "#backups [data-label=Cleaner]"))
	b.Follow(t, "#backups a")
	m.wantOnlyOwn(t, "the backup's page", b.HTML(t), "scratch", "notes")
	b.Follow(t, "#objects tr:last-child button")
	b.Expect(t, "#outcome", "1 object restored")
	testkit.Same(t, m.name, m.do(t, "kubectl get configmap TEAM-scratch -o jsonpath={.data.owner}"))

	other := m.neighbour()
	for _, path := range []string{"/findings?namespace=", "/team?namespace=", "/backups?namespace=", "/api/v1/reports?namespace="} {
		b.Open(t, path+other.name)
		testkit.Lacks(t, path, b.HTML(t), other.name+"-old", other.backup(t))
	}
}

func (s *scene) administratorSees(t *testing.T, b *testbrowser.Browser) {
	report := s.admin(t, "gleaner run unused-configmaps")
	kept := s.admin(t, "gleaner scan unused-configmaps --show-kept")
	s.Kubectl(t, "create", "serviceaccount", "administrator", "-n", "default")
	s.Kubectl(t, "create", "clusterrolebinding", "administrator", "--clusterrole=cluster-admin", "--serviceaccount=default:administrator")
	b.SwitchTo(t, s.tokenOf(t, "default", "administrator"))
	b.Open(t, "/findings")
	for _, m := range s.teams {
		testkit.Holds(t, "the report", report, m.name+"-old")
		testkit.Lacks(t, "the report", report, m.name+"-export", m.name+"-audit")
		testkit.Holds(t, "--show-kept", kept, m.name+"-export", m.name+"-audit")
		b.Expect(t, "main", m.name+"-old")
		m.wantOnlyOwn(t, "the team's channel", strings.Join(s.awaitMessages(t, m.name+"-chat", 2), "\n"), "old")
	}

	first := s.teams[0]
	s.Kubectl(t, "delete", "configmap", first.name+"-scratch", "-n", first.name)
	restore := s.Exec(testcluster.Command{Tool: "gleaner", Args: []string{"restore", "--yes", first.backup(t), "-n", first.name}})
	testkit.Holds(t, "an administrator's restore", restore.Stderr, "warning", "your rights")
}
