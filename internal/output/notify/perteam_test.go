package notify_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/internal/testing/testslack"
	"gleaner.dev/gleaner/reports"
)

// annotate creates or changes a Namespace.
func (f fixture) annotate(t *testing.T, name, key, value string) {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{key: value}}}
	err := f.Client.Create(t.Context(), namespace.DeepCopy())
	if apierrors.IsAlreadyExists(err) {
		err = f.Client.Patch(t.Context(), namespace, client.Merge)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// slackTeams returns a notification with perTeam whose own channel is "ops". channels are by namespace.
func (f fixture) slackTeams(t *testing.T, channels map[string]string) (*testslack.Server, v1alpha1.Notification) {
	t.Helper()
	for namespace, channel := range channels {
		f.annotate(t, namespace, v1alpha1.SlackChannelAnnotation, channel)
	}
	slack := testslack.Start(t)
	channel := f.channel(t, v1alpha1.NotificationSlack, slack.Secret("ops"))
	channel.PerTeam = true
	return slack, channel
}

func findingIn(namespace, name string, outcome v1alpha1.Outcome) v1alpha1.ResourceInfo {
	found := finding(name, outcome)
	found.Namespace, found.Resource.Namespace, found.UID = namespace, namespace, namespace+"-"+name
	return found
}

func latest(t *testing.T, slack *testslack.Server, channel string) string {
	t.Helper()
	messages := slack.Messages(channel)
	if len(messages) == 0 {
		t.Fatalf("%s has no message; the others have %v", channel, slack.Counts())
	}
	return messages[len(messages)-1]
}

func (f fixture) routing(t *testing.T) {
	slack, channel := f.slackTeams(t, map[string]string{
		"shop": "#shop", "shop-dev": " Shop ", "billing": "C0BILLING", "platform": "#ops", "plain": "",
		"url": "https://hooks.test/hidden", "token": "xoxb-1-hidden", "person": "U012AB3CDE", "two": "a,b",
	})
	var findings []v1alpha1.ResourceInfo
	for _, namespace := range []string{"", "shop", "shop-dev", "billing", "platform", "plain", "url", "token", "person", "two", "vanished"} {
		findings = append(findings, findingIn(namespace, "of-"+namespace+"-1", v1alpha1.OutcomeDeleted))
	}
	findings[1].Message = "Its twin is ConfigMap billing/of-billing-1."
	findings[1].OutcomeDetail = reports.UnrestoredDetail + ". Run: gleaner restore backup-7"
	findings[2].Outcome, findings[2].Name, findings[2].Team = v1alpha1.OutcomePending, "it's; $(id)", "billing-crew"
	report := newReport(v1alpha1.ActionDelete, findings...)
	report.Spec.Backup, report.Spec.Errors, report.Spec.Resolved = "backup-7", []string{"cluster-wide trouble"}, 77
	cleaner := newCleaner(channel)
	status := f.notify(t, cleaner, report)[0].Status

	testkit.Same(t, map[string]int{"shop": 1, "C0BILLING": 1, "ops": 1}, slack.Counts())
	testkit.Holds(t, "#shop", latest(t, slack, "shop"), "for shop, shop-dev on prod-eu", "ConfigMap shop/of-shop-1", "2 in total", "Ask an administrator",
		`gleaner keep 'ConfigMap/it'\''s; $(id)' -n shop-dev --reason TEXT`)
	testkit.Lacks(t, "#shop", latest(t, slack, "shop"), "of-billing", "backup-7", "trouble", "77", "gleaner run", "of--1")
	testkit.Lacks(t, "#billing", latest(t, slack, "C0BILLING"), "shop", "backup-7")
	testkit.Holds(t, "#ops", latest(t, slack, "ops"), "of--1", "of-platform", "of-plain", "of-url", "of-token", "of-person", "of-two", "of-vanished",
		"trouble", "gleaner restore backup-7 ConfigMap/of-shop-1 -n shop")
	testkit.Lacks(t, "#ops", latest(t, slack, "ops"), "`ConfigMap billing/", "shop-dev")
	testkit.Holds(t, "the warning", status.Warning, "url: ", "token: ", "person: ", "two: ")
	testkit.Lacks(t, "the status", fmt.Sprint(status), "hidden")

	// Only the team with news hears again, and a run without a Report resolves nothing.
	report.Spec.ResourceInfo = append(findings, findingIn("billing", "more", v1alpha1.OutcomeReported))
	f.notify(t, cleaner, report)
	f.notify(t, cleaner, &v1alpha1.Report{Spec: v1alpha1.ReportSpec{Errors: []string{"no scan"}}})
	testkit.Same(t, map[string]int{"shop": 1, "C0BILLING": 2, "ops": 2}, slack.Counts())
}

func (f fixture) brokenTeam(t *testing.T) {
	slack, channel := f.slackTeams(t, map[string]string{"fine": "fine", "lost-a": "typo", "lost-b": "typo"})
	slack.Break("typo", "channel_not_found")
	cleaner := newCleaner(channel)
	report := newReport(v1alpha1.ActionDelete,
		findingIn("fine", "x", v1alpha1.OutcomeDeleted), findingIn("lost-a", "y", v1alpha1.OutcomeDeleted), findingIn("lost-b", "z", v1alpha1.OutcomeDeleted))
	report.Spec.Backup = "backup-7"
	next := newReport(v1alpha1.ActionDelete)
	next.Spec.ScanTime = new(metav1.NewTime(scanTime().Add(time.Hour)))
	for _, each := range []*v1alpha1.Report{report, report, next} {
		status := f.notify(t, cleaner, each)[0].Status
		testkit.Holds(t, "the error", status.Error, "typo (lost-a, lost-b): channel_not_found")
		if !notify.Owes(cleaner, channel, &status) {
			t.Errorf("nothing is owed: %+v", status)
		}
	}
	testkit.Same(t, map[string]int{"fine": 1, "ops": 1}, slack.Counts())

	// What a namespace has missed follows it to its new channel.
	f.annotate(t, "lost-a", v1alpha1.SlackChannelAnnotation, "found")
	slack.Break("typo", "")
	status := f.notify(t, cleaner, next)[0].Status
	testkit.Same(t, map[string]int{"fine": 1, "found": 1, "typo": 1, "ops": 1}, slack.Counts())
	testkit.Holds(t, "#found", latest(t, slack, "found"), "1 deleted (ConfigMap lost-a/y)")
	testkit.Lacks(t, "#found", latest(t, slack, "found"), "lost-b", "backup")
	if status.Error != "" || len(status.Teams) > 0 {
		t.Errorf("%+v", status)
	}
}

// withoutNamespaces is a client that may read no Namespace.
type withoutNamespaces struct{ client.Client }

func (c withoutNamespaces) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	if _, isNamespace := into.(*corev1.Namespace); isNamespace {
		return apierrors.NewForbidden(corev1.Resource("namespaces"), key.Name, errors.New("no"))
	}
	return c.Client.Get(ctx, key, into, options...)
}

func (f fixture) unreadableNamespace(t *testing.T) {
	slack, channel := f.slackTeams(t, map[string]string{"veiled": "veiled"})
	cleaner, report := newCleaner(channel), newReport(v1alpha1.ActionDelete, findingIn("veiled", "x", v1alpha1.OutcomeDeleted))
	blind := func() {
		status := notify.New(withoutNamespaces{f.Client}, notify.Options{Namespace: "default"}).Notify(t.Context(), cleaner, report)[0].Status
		testkit.Holds(t, "the error", status.Error, "veiled: read the Namespace", "forbidden")
		cleaner.Status.Notifications = []v1alpha1.NotificationStatus{status}
	}
	blind()
	testkit.Same(t, map[string]int{}, slack.Counts())
	f.notify(t, cleaner, report)
	blind()
	f.notify(t, cleaner, report)
	testkit.Same(t, map[string]int{"veiled": 1}, slack.Counts())
}

func (f fixture) perTeamWithSlackWebhook(t *testing.T) {
	f.annotate(t, "hooked", v1alpha1.SlackChannelAnnotation, "hooked")
	in := slackWebhook().start(t)
	channel := f.channel(t, v1alpha1.NotificationSlack, slackWebhook().keys(in.URL))
	channel.PerTeam = true
	cleaner := newCleaner(channel)
	for range 2 {
		status := f.notify(t, cleaner, newReport(v1alpha1.ActionScan, findingIn("hooked", "x", v1alpha1.OutcomeReported)))[0].Status
		testkit.Holds(t, "the error", status.Error, "perTeam needs a bot token")
	}
	testkit.Holds(t, "the message", in.only(t).text, "hooked/x")
}

func (f fixture) mailPerTeam(t *testing.T) {
	port, inbox := startMailServer(t, nil)
	channel := f.channel(t, v1alpha1.NotificationSMTP, map[string]string{
		"SMTP_HOST": "127.0.0.1", "SMTP_PORT": port, "SMTP_SENDER": "g@example.com", "SMTP_RECIPIENTS": "ops@example.com", "SMTP_BCC": "audit@example.com",
	})
	channel.PerTeam, channel.AllowedDomains = true, []string{"Good.com", "k.com"}
	var findings []v1alpha1.ResourceInfo
	for i, address := range []string{
		"team@GOOD.com", "a@good.com@evil.com", "a@evilgood.com", "a@good.com.evil.com", "a@sub.good.com", "a@good.com, b@evil.com",
		"a@good.com\r\nBcc: b@evil.com", `"b@evil.com"@good.com`, "b%evil.com@good.com", "a@good.com <b@evil.com>", "a@\u212a.com", "@good.com",
	} {
		f.annotate(t, fmt.Sprint("mail-", i), v1alpha1.EmailAnnotation, address)
		findings = append(findings, findingIn(fmt.Sprint("mail-", i), "x", v1alpha1.OutcomeReported))
	}
	status := f.notify(t, newCleaner(channel), newReport(v1alpha1.ActionScan, findings...))[0].Status
	subjects := map[string]bool{}
	for len(inbox) > 0 {
		got := <-inbox
		subjects[got.recipients] = strings.Contains(string(got.data), map[bool]string{true: "1 finding", false: "11 findings"}[strings.HasPrefix(got.recipients, "team")])
	}
	testkit.Same(t, map[string]bool{"team@GOOD.com ": true, "ops@example.com audit@example.com ": true}, subjects)
	testkit.Holds(t, "the warning", status.Warning, "mail-1: gleaner.dev/email is not one plain mail address", "mail-2: gleaner.dev/email is outside allowedDomains")
}

func (f fixture) webhookPerTeam(t *testing.T) {
	f.Kubectl(t, "create", "namespace", "labelled")
	f.Kubectl(t, "label", "namespace", "labelled", "team=pay")
	in := webhook().start(t)
	channel := f.channel(t, v1alpha1.NotificationWebhook, webhook().keys(in.URL))
	channel.PerTeam = true
	report := newReport(v1alpha1.ActionDelete, findingIn("labelled", "x", v1alpha1.OutcomeDeleted), findingIn("default", "y", v1alpha1.OutcomeDeleted))
	report.Spec.Backup, report.Spec.ResourceInfo[0].Team, report.Spec.ResourceInfo[1].Team = "backup-7", "other", "pay"
	f.notify(t, newCleaner(channel), report)
	posts, _ := in.seen()
	var got []string
	for _, each := range posts {
		got = append(got, gjson.GetBytes(each.data, "[team,namespaces,backup,findings.#.name]").Raw)
	}
	slices.Sort(got)
	testkit.Same(t, []string{`["backup-7",["y"]]`, `["pay",["labelled"],["x"]]`}, got)
}

func (f fixture) manyNamespaces(t *testing.T) {
	slack, channel := f.slackTeams(t, nil)
	var findings []v1alpha1.ResourceInfo
	var namespaces []client.Object
	for i := range 500 {
		name := fmt.Sprint("many-", i)
		findings = append(findings, findingIn(name, "x", v1alpha1.OutcomeReported))
		namespaces = append(namespaces, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
			Name: name, Annotations: map[string]string{v1alpha1.SlackChannelAnnotation: fmt.Sprint("crew-", i%5)},
		}})
	}
	if err := f.Seed(t.Context(), slices.Values(namespaces)); err != nil {
		t.Fatal(err)
	}
	cleaner, report := newCleaner(channel), newReport(v1alpha1.ActionScan, findings...)
	first := f.notify(t, cleaner, report)[0].Status
	report.Spec.ScanTime = new(metav1.NewTime(scanTime().Add(time.Hour)))
	testkit.Same(t, first, f.notify(t, cleaner, report)[0].Status)
	testkit.Same(t, map[string]int{"crew-0": 1, "crew-1": 1, "crew-2": 1, "crew-3": 1, "crew-4": 1}, slack.Counts())
}

func (f fixture) undoOfTeamsDeletions(t *testing.T) {
	slack, channel := f.slackTeams(t, map[string]string{"undone": "undone"})
	cleaner, runs := newCleaner(channel), 0
	run := func(findings ...v1alpha1.ResourceInfo) {
		runs++
		report := newReport(v1alpha1.ActionDelete, findings...)
		if report.Spec.ScanTime.Time = scanTime().Add(time.Duration(runs) * time.Hour); len(findings) > 0 {
			report.Spec.Backup = fmt.Sprint("backup-", runs)
		}
		// The second time is a redelivery.
		f.notify(t, cleaner, report)
		f.notify(t, cleaner, report)
	}
	run(findingIn("undone", "x", v1alpha1.OutcomeDeleted), findingIn("undone", "y", v1alpha1.OutcomeDeleted))
	run()
	testkit.Same(t, map[string]int{"undone": 1, "ops": 1}, slack.Counts())
	testkit.Holds(t, "#ops", latest(t, slack, "ops"), "prod-eu: 2 deleted in teams' namespaces", "gleaner restore backup-1")
	testkit.Lacks(t, "#ops", latest(t, slack, "ops"), "undone")
	testkit.Lacks(t, "#undone", latest(t, slack, "undone"), "backup-1", "gleaner keep")

	// While the Secret is unreadable, nobody knows which namespaces have a team. Each deletion still counts once.
	cleaner.Spec.Notifications[0].NotificationRef = &corev1.ObjectReference{Name: "absent"}
	run(findingIn("undone", "z", v1alpha1.OutcomeDeleted), findingIn("default", "plain", v1alpha1.OutcomeDeleted))
	cleaner.Spec.Notifications[0] = channel
	run()
	testkit.Same(t, map[string]int{"undone": 2, "ops": 2}, slack.Counts())
	testkit.Holds(t, "#ops", latest(t, slack, "ops"), "earlier, 2 deleted", "default/plain", "gleaner restore backup-3")
}

func (f fixture) statusOfManyBrokenTeams(t *testing.T) {
	cleaner := newCleaner(v1alpha1.Notification{Name: "teams", Type: v1alpha1.NotificationSlack, PerTeam: true, NotificationRef: &corev1.ObjectReference{Name: "absent"}})
	const namespaces, runs, each = 500, 12, 5
	for run := range runs {
		report := newReport(v1alpha1.ActionDelete)
		report.Spec.ScanTime.Time = scanTime().Add(time.Duration(run) * time.Hour)
		for i := range namespaces * each {
			report.Spec.ResourceInfo = append(report.Spec.ResourceInfo, findingIn(fmt.Sprintf("%063d", i/each), fmt.Sprintf("%0250d-%d", i, run), v1alpha1.OutcomeDeleted))
		}
		f.notify(t, cleaner, report)
		f.notify(t, cleaner, report)
	}
	deleted := 0
	for _, team := range cleaner.Status.Notifications[0].Teams {
		for _, run := range team.Missed {
			deleted += run.Outcomes[v1alpha1.OutcomeDeleted]
		}
	}
	testkit.Same(t, namespaces*runs*each, deleted)
	if encoded, _ := json.Marshal(cleaner.Status); len(encoded) > 400<<10 {
		t.Errorf("the status has %d KiB, and that of three such notifications must fit etcd's 1.5 MiB", len(encoded)>>10)
	}
}
