package notify_test

import (
	"crypto/tls"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func TestNotify(t *testing.T) {
	f := fixture{Cluster: testcluster.Start(t, testcluster.Options{})}
	t.Run("a message tells counts, reasons and next steps", f.messagesTell)
	t.Run("a deletion is announced, then comes with its undo", f.deletions)
	t.Run("50,000 findings fit every service", f.limits)
	t.Run("a message tells age, team and impact, the largest first", f.impactIsTold)
	t.Run("text pings nobody", f.mentions)
	t.Run("the webhook's format is kept", f.webhookFormat)
	t.Run("only news is posted", f.quiet)
	t.Run("a failing channel holds up no other, and catches up", f.failingChannel)
	t.Run("retries", f.retries)
	t.Run("errors hold no credential", f.scrubbing)
	t.Run("a bad Secret gets a clear error", f.badSecrets)
	t.Run("mail", f.mail)
	t.Run("a refused recipient stops no other", f.refusedRecipients)
	t.Run("a retry posts once on Discord", f.discordNonce)
	t.Run("Events", f.events)
	t.Run("every outcome has its words, and a pending deletion its date", f.outcomesAndDates)
	t.Run("the restore command of an object in use is never cut", f.restoreCommandSurvives)
	t.Run("a missed deletion comes with the next message", f.missedRuns)
	t.Run("missed runs are bounded, and their counts stay exact", f.missedRunsAreBounded)
	t.Run("a missed run becomes an Event on the Cleaner", f.missedRunsAsEvents)
	t.Run("each team hears of its own, and of nothing else", f.routing)
	t.Run("a team's broken channel stops no other, and catches up", f.brokenTeam)
	t.Run("the Secret's channel gets the undo of what teams lost", f.undoOfTeamsDeletions)
	t.Run("the status stays small with 500 teams out of reach", f.statusOfManyBrokenTeams)
	t.Run("an unreadable Namespace is held back", f.unreadableNamespace)
	t.Run("perTeam with Slack's webhook says so, and loses nothing", f.perTeamWithSlackWebhook)
	t.Run("mail goes only to an allowed domain", f.mailPerTeam)
	t.Run("a webhook carries the Namespace's team", f.webhookPerTeam)
	t.Run("a digest tells the news of several Cleaners once", f.digestContent)
	t.Run("a digest comes early for what would be deleted before it", f.earlyDigest)
	t.Run("a digest tells of an old finding that joins a day's deletions", f.laterBatchInADigest)
	t.Run("50 teams' digests arrive once each", f.fiftyDigests)
	t.Run("accounts share no digest", f.digestsOfAccounts)
	t.Run("a large digest fits every service, with exact counts", f.largeDigest)
	t.Run("with 500 namespaces, a run that changes nothing posts nothing", f.manyNamespaces)
}

type fixture struct {
	*testcluster.Cluster
	tls *tls.Config
}

// channel stores a Secret, with the line break that "echo" leaves on each value, and returns a notification that uses it.
func (f fixture) channel(t *testing.T, kind v1alpha1.NotificationType, keys map[string]string) v1alpha1.Notification {
	t.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{GenerateName: "channel-", Namespace: "default"}, StringData: map[string]string{}}
	for key, value := range keys {
		secret.StringData[key] = value + "\r\n"
	}
	if err := f.Client.Create(t.Context(), secret); err != nil {
		t.Fatal(err)
	}
	return v1alpha1.Notification{Name: secret.Name, Type: kind, NotificationRef: &corev1.ObjectReference{Kind: "Secret", Name: secret.Name}}
}

// notify uses a new Notifier each time, as after a restart, and stores the statuses as the controller does.
func (f fixture) notify(t *testing.T, cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) []notify.Delivery {
	t.Helper()
	options := notify.Options{ClusterName: "prod-eu", Namespace: "default", RetryPause: time.Millisecond, TLS: f.tls}
	deliveries := notify.New(f.Client, options).Notify(t.Context(), cleaner, report)
	cleaner.Status.Notifications = nil
	for _, delivery := range deliveries {
		cleaner.Status.Notifications = append(cleaner.Status.Notifications, delivery.Status)
	}
	return deliveries
}

// posted returns what a service shows for a Report.
func (f fixture) posted(t *testing.T, s service, name string, report *v1alpha1.Report) post {
	t.Helper()
	in := s.start(t)
	cleaner := newCleaner(f.channel(t, s.kind, s.keys(in.URL)))
	cleaner.Name, cleaner.Spec.Action = name, report.Spec.Action
	if delivery := f.notify(t, cleaner, report)[0]; delivery.Err != nil || !delivery.Sent || delivery.Status.LastSentTime == nil {
		t.Fatalf("%s: %+v", s.name, delivery)
	}
	return in.only(t)
}

func newCleaner(channels ...v1alpha1.Notification) *v1alpha1.Cleaner {
	return &v1alpha1.Cleaner{ObjectMeta: metav1.ObjectMeta{Name: "unused"}, Spec: v1alpha1.CleanerSpec{Notifications: channels}}
}

func scanTime() *metav1.Time { return new(metav1.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)) }

func newReport(action v1alpha1.Action, findings ...v1alpha1.ResourceInfo) *v1alpha1.Report {
	return &v1alpha1.Report{Spec: v1alpha1.ReportSpec{Action: action, ResourceInfo: findings, Findings: len(findings), Complete: true, ScanTime: scanTime()}}
}

func finding(name string, outcome v1alpha1.Outcome) v1alpha1.ResourceInfo {
	return v1alpha1.ResourceInfo{
		Resource:   v1alpha1.ResourceRef{APIVersion: "v1", Kind: "ConfigMap", Namespace: "default", Name: name},
		APIVersion: "v1", Kind: "ConfigMap", Namespace: "default", Name: name, UID: "uid-" + name, Reason: "Unreferenced", Message: "nothing refers to it",
		Confidence: v1alpha1.ConfidenceHigh, Outcome: outcome, FirstSeen: new(metav1.NewTime(scanTime().Add(-time.Hour))),
	}
}

func manyFindings(count int) []v1alpha1.ResourceInfo {
	findings := make([]v1alpha1.ResourceInfo, count)
	for i := range findings {
		findings[i] = finding(fmt.Sprintf("old-%05d", i), v1alpha1.OutcomeReported)
	}
	return findings
}
