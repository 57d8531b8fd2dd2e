package notify_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func (f fixture) messagesTell(t *testing.T) {
	report := newReport(v1alpha1.ActionScan, manyFindings(30)...)
	report.Spec.ResourceInfo[29].FirstSeen, report.Spec.ResourceInfo[29].Confidence = scanTime(), v1alpha1.ConfidenceLow
	report.Spec.New, report.Spec.Resolved = 1, 4
	for _, s := range allServices() {
		testkit.Holds(t, s.name, f.posted(t, s, "unused", report).text, "unused on prod-eu: 30 findings", "1 new, 4 resolved, 30 in total",
			"ConfigMap default/old-00029", "(new, low confidence) Unreferenced: nothing refers to it", " more", "gleaner report unused", "gleaner run unused")
	}

	failed := newReport(v1alpha1.ActionScan)
	failed.Spec.Complete, failed.Spec.Errors = false, []string{"cannot list Pods"}
	for _, s := range allServices() {
		text := f.posted(t, s, "unused", failed).text
		testkit.Holds(t, s.name, text, "the scan is incomplete", "Error: cannot list Pods")
		testkit.Lacks(t, s.name, text, "no findings")
	}
}

func (f fixture) deletions(t *testing.T) {
	pending, blocked := finding("a", v1alpha1.OutcomePending), finding("b", v1alpha1.OutcomeBlocked)
	pending.OutcomeDetail = "seen in 1 of 3 runs"
	deleted := newReport(v1alpha1.ActionDelete, blocked, finding("a", v1alpha1.OutcomeDeleted))
	deleted.Spec.Backup, deleted.Spec.ResourceInfo[1].FullResource = "unused-20260102", []byte("a copy")
	for _, s := range allServices() {
		before := f.posted(t, s, "unused", newReport(v1alpha1.ActionDelete, pending, blocked)).text
		testkit.Holds(t, s.name, before, "1 pending deletion, 1 blocked", "seen in 1 of 3 runs", "gleaner keep KIND/NAME", "with its Delete action")
		testkit.Lacks(t, s.name, before, "deleted", "gleaner restore")

		after := f.posted(t, s, "unused", deleted)
		testkit.Holds(t, s.name, after.text, "1 deleted, 1 blocked", "gleaner restore unused-20260102")
		testkit.Lacks(t, s.name, string(after.data), "fullResource")
	}
}

func (f fixture) limits(t *testing.T) {
	for _, filler := range []string{"x", "<&>", "😀", "\x1b", " *@"} {
		count := 30
		if filler == "x" {
			count = 50_000
		}
		long := strings.Repeat(filler, 2000)
		report := newReport(v1alpha1.ActionDelete, manyFindings(count)...)
		report.Spec.Backup, report.Spec.Errors = "b1", []string{long, long, long, long}
		for i := range 25 {
			entry := &report.Spec.ResourceInfo[i]
			entry.Name, entry.Reason, entry.Message, entry.Outcome, entry.OutcomeDetail = long, long, long, v1alpha1.OutcomeFailed, long
		}
		for _, s := range allServices() {
			seen := f.posted(t, s, strings.Repeat("n", 253), report)
			testkit.Holds(t, s.name, seen.text, "25 failed", "gleaner restore b1")
			if seen.data == nil || count < 50_000 {
				continue
			}
			data := gjson.ParseBytes(seen.data)
			if s.kind != v1alpha1.NotificationWebhook {
				testkit.Holds(t, s.name, data.Get("notes.0").String(), data.Get("resourceInfo.#").String()+" of 50000 findings")
			} else if sum := data.Get("findings.#").Int() + data.Get("omitted").Int(); sum != 50_000 {
				t.Errorf("the webhook accounts for %d findings", sum)
			}
		}
	}
}

func (f fixture) mentions(t *testing.T) {
	entry := finding("x`<!here>`", v1alpha1.OutcomeReported)
	entry.Message = "<!channel> @here x@everyone <@U123> <@all> @alice <at>Bob</at> [a](b) *bold* {{DATE(x)}} app@sha256:ab\nError: forged"
	for _, s := range allServices() {
		text := f.posted(t, s, "unused", newReport(v1alpha1.ActionScan, entry)).text
		testkit.Lacks(t, s.name, text, "@here", "@everyone", "<@U123>", "@all", "@alice", "\nError: forged")
		testkit.Holds(t, s.name, text, "app@sha256:ab")
		switch s.kind {
		case v1alpha1.NotificationSlack:
			testkit.Lacks(t, s.name, text, "<", ">", " *bold", "x`")
		case v1alpha1.NotificationDiscord, v1alpha1.NotificationWebex:
			testkit.Holds(t, s.name, text, `\[a\](b) \*bold\*`, "x'<!here>'")
		case v1alpha1.NotificationWebhook:
			testkit.Lacks(t, s.name, text, "<!")
		case v1alpha1.NotificationTeams:
			testkit.Lacks(t, s.name, text, "<at>", "{{")
		}
	}
}

func (f fixture) webhookFormat(t *testing.T) {
	report := newReport(v1alpha1.ActionDelete, finding("old", v1alpha1.OutcomeDeleted))
	report.Spec.Backup = "b1"
	seen := f.posted(t, webhook(), "unused", report)
	if team := seen.header.Get("X-Team"); team != "ops" {
		t.Errorf("X-Team is %q", team)
	}
	sample, err := os.ReadFile("testdata/webhook-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	if !json.Valid(sample) {
		t.Fatal("the sample is not JSON")
	}
	if diff := cmp.Diff(gjson.ParseBytes(sample).Value(), gjson.ParseBytes(seen.data).Value()); diff != "" {
		t.Errorf("the body differs from the sample:\n%s", diff)
	}
}
