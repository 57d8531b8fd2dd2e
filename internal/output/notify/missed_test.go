package notify_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/reports"
)

func dueIn(name string, days int) v1alpha1.ResourceInfo {
	entry := finding(name, v1alpha1.OutcomePending)
	entry.ActAt = new(metav1.NewTime(scanTime().AddDate(0, 0, days)))
	return entry
}

func unrestored(name string) v1alpha1.ResourceInfo {
	entry := finding(name, v1alpha1.OutcomeDeleted)
	entry.APIVersion, entry.Kind, entry.OutcomeDetail = "rbac.authorization.k8s.io/v1", "Role", reports.UnrestoredDetail+". Run: gleaner restore"
	return entry
}

// deletionRun returns the Report of the run with the given number. Its backup is "b" and that number.
func deletionRun(number int, findings ...v1alpha1.ResourceInfo) *v1alpha1.Report {
	report := newReport(v1alpha1.ActionDelete, findings...)
	report.Spec.Backup, report.Spec.ScanTime = fmt.Sprint("b", number), new(metav1.NewTime(scanTime().Add(time.Duration(number)*time.Hour)))
	return report
}

func refusals(count int) []http.HandlerFunc {
	return slices.Repeat([]http.HandlerFunc{answer(http.StatusNotFound, "")}, count)
}

func (f fixture) outcomesAndDates(t *testing.T) {
	report := deletionRun(1, finding("g", v1alpha1.OutcomeGone), dueIn("late", 9), dueIn("soon", 7), finding("u", v1alpha1.OutcomeUncertain), finding("r", v1alpha1.OutcomeRestored))
	for _, s := range allServices() {
		seen := f.posted(t, s, "unused", report)
		testkit.Holds(t, s.name, seen.text, "1 deleted and restored, 1 possibly deleted by this run, 2 pending deletion, 1 removed by someone else",
			"first pending deletion is due from 2026-01-09 03:04 UTC", "pending deletion from 2026-01-11 03:04 UTC", "gleaner keep KIND/NAME")
		if s.kind == v1alpha1.NotificationWebhook {
			testkit.Same(t, `[["r","u","late","soon","g"],"2026-01-09T03:04:05Z"]`, gjson.GetBytes(seen.data, "[findings.#.name,firstActAt]").Raw)
		}
	}
}

func (f fixture) restoreCommandSurvives(t *testing.T) {
	long := strings.Repeat("x", 253)
	crowded := deletionRun(1, append(manyFindings(100), unrestored(long))...)
	crowded.Spec.Errors = []string{long + long, long + long, long + long}
	many := deletionRun(2)
	for i := range 40 {
		many.Spec.ResourceInfo = append(many.Spec.ResourceInfo, unrestored(fmt.Sprint(long[:200], i)))
	}
	for _, s := range allServices() {
		testkit.Holds(t, s.name, f.posted(t, s, long, crowded).text, "1 in use and not restored", "gleaner restore b1 Role.rbac.authorization.k8s.io/"+long+" -n default")
		testkit.Holds(t, s.name, f.posted(t, s, long, many).text, "40 in use and not restored", "Restore the whole run", "gleaner restore b2")
	}
}

func (f fixture) missedRuns(t *testing.T) {
	quiet := newReport(v1alpha1.ActionDelete)
	for _, s := range allServices() {
		in := s.start(t, refusals(3)...)
		cleaner := newCleaner(f.channel(t, s.kind, s.keys(in.URL)))
		first := deletionRun(1, finding("old", v1alpha1.OutcomeDeleted), unrestored("needed"))
		for _, report := range []*v1alpha1.Report{first, first, quiet} {
			f.notify(t, cleaner, report)
		}
		// The controller stores these statuses before it posts, and may be killed then.
		cleaner.Status.Notifications = notify.Expect(cleaner, quiet)
		for range 2 {
			f.notify(t, cleaner, quiet)
		}
		seen := in.only(t)
		testkit.Holds(t, s.name, seen.text, "no findings; earlier, 2 deleted", "Missed run of 2026-01-02 04:04 UTC", "ConfigMap default/old",
			"gleaner restore b1 Role.rbac.authorization.k8s.io/needed -n default")
		if s.kind == v1alpha1.NotificationWebhook {
			testkit.Same(t, `[["b1"],[2]]`, gjson.GetBytes(seen.data, "[missed.#.backup,missed.#.outcomes.deleted]").Raw)
		}
		testkit.Same(t, 0, len(cleaner.Status.Notifications[0].Missed))
	}
}

func (f fixture) missedRunsAreBounded(t *testing.T) {
	const runs = 25
	s := webhook()
	in := s.start(t, refusals(runs)...)
	cleaner := newCleaner(f.channel(t, s.kind, s.keys(in.URL)))
	findings := manyFindings(100)
	for i := range findings {
		findings[i].Outcome = v1alpha1.OutcomeDeleted
	}
	for number := range runs {
		f.notify(t, cleaner, deletionRun(number, findings...))
	}
	missed := cleaner.Status.Notifications[0].Missed
	if len(missed) != 10 || len(missed[0].Objects) != 5 || missed[0].Runs != 16 {
		t.Fatalf("the status holds %+v", missed)
	}

	// The last run is posted as the message itself, so it is not counted among the earlier ones.
	f.notify(t, cleaner, deletionRun(runs-1, findings...))
	testkit.Holds(t, "the message", in.only(t).text, "100 deleted; earlier, 2400 deleted", "16 missed runs since 2026-01-02 03:04 UTC", "gleaner backups", "gleaner restore b23")
}

func (f fixture) missedRunsAsEvents(t *testing.T) {
	cleaner := newCleaner(v1alpha1.Notification{Name: "events", Type: v1alpha1.NotificationEvent})
	cleaner.Name = "behind"
	cleaner.Status.Notifications = notify.RecordAsMissed(cleaner, deletionRun(1, finding("old", v1alpha1.OutcomeDeleted)))
	f.notify(t, cleaner, newReport(v1alpha1.ActionDelete))
	var events corev1.EventList
	if err := f.Client.List(t.Context(), &events, client.MatchingFields{"involvedObject.name": cleaner.Name}); err != nil || len(events.Items) != 1 {
		t.Fatalf("%d Events: %v", len(events.Items), err)
	}
	testkit.Holds(t, "the Event", events.Items[0].Message, "1 deleted (ConfigMap default/old)", "gleaner restore b1")
}
