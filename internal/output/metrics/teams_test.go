package metrics

import (
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/k8scleaner"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/reports"
)

func TestOnlySomeBlocksNeedAPerson(t *testing.T) {
	for guard, stuck := range map[string]string{
		"restored": "0", "quarantine": "0", "read-only": "0", "suspended": "0", "held volume": "0", "app": "0", "in use": "0",
		"volume": "1", "stopped": "1", "blastRadiusLimit": "1", "closure": "1", "backup": "1",
	} {
		registry, report := prometheus.NewRegistry(), reportOf(v1alpha1.ActionDelete, v1alpha1.OutcomeBlocked)
		report.Spec.ResourceInfo[0].Guard = guard
		New(registry, k8scleaner.NewMetrics(registry)).ObserveRun(report, time.Second)
		wantLines(t, registry, `gleaner_team_stuck_findings{cleaner="c",namespace="shop",team=""} `+stuck, `gleaner_blocked_findings{cleaner="c"} 1`)
	}
}

func TestEachTeamHasItsOwnCountAndAge(t *testing.T) {
	registry := prometheus.NewRegistry()
	metrics := New(registry, k8scleaner.NewMetrics(registry))
	report := reportOf(v1alpha1.ActionScan, v1alpha1.OutcomeReported, v1alpha1.OutcomeReported, v1alpha1.OutcomeReported, v1alpha1.OutcomeReported)
	report.Spec.ResourceInfo[0].Team, report.Spec.ResourceInfo[3].Confidence = "pay", v1alpha1.ConfidenceLow
	metrics.ObserveRun(report, time.Second)
	const pay, nobody = `{cleaner="c",namespace="shop",team="pay"} `, `{cleaner="c",namespace="shop",team=""} `
	wantLines(t, registry, "gleaner_team_findings"+pay+"1", "gleaner_team_findings"+nobody+"2",
		"gleaner_team_oldest_finding_timestamp_seconds"+pay+"100", "gleaner_team_oldest_finding_timestamp_seconds"+nobody+"98")
	metrics.ObserveRun(reportOf(v1alpha1.ActionScan), time.Second)
	testkit.Lacks(t, "the metrics", exposition(t, registry), "gleaner_team_")
}

func TestDeletionsHaveATime(t *testing.T) {
	registry := prometheus.NewRegistry()
	metrics := New(registry, k8scleaner.NewMetrics(registry))
	report := reportOf(v1alpha1.ActionDelete, v1alpha1.OutcomeDeleted, v1alpha1.OutcomeRestored, v1alpha1.OutcomeDeleted, v1alpha1.OutcomeTerminating, v1alpha1.OutcomeGone)
	entries := report.Spec.ResourceInfo
	entries[2].OutcomeDetail, entries[3].OutcomeDetail = reports.UnrestoredDetail, reports.AlreadyTerminatingDetail
	entries[3].Team, entries[4].Team, report.Spec.ScanTime = "untouched", "untouched", new(metav1.Unix(500, 0))
	metrics.Restore(report)
	metrics.setDeletions(reportOf(v1alpha1.ActionDelete), time.Unix(600, 0))
	for _, result := range []string{"deleted", "restored", "unrestored"} {
		wantLines(t, registry, `gleaner_last_deletion_timestamp_seconds{cleaner="c",namespace="shop",result="`+result+`",team=""} 500`)
	}
	testkit.Lacks(t, "the metrics", exposition(t, registry), `result="deleted",team="untouched"`)
	metrics.ObserveRun(reportOf(v1alpha1.ActionDelete), time.Second)
	testkit.Lacks(t, "the metrics after a day", exposition(t, registry), "gleaner_last_deletion")
}

func TestPuttingBackOnlyDependentsCountsAsRestored(t *testing.T) {
	registry, report := prometheus.NewRegistry(), reportOf(v1alpha1.ActionDelete, v1alpha1.OutcomeDeleted)
	report.Spec.ResourceInfo[0].OutcomeDetail, report.Spec.ScanTime = reports.MembersRestoredDetail+", such as Secret shop/db", new(metav1.Unix(500, 0))
	New(registry, k8scleaner.NewMetrics(registry)).Restore(report)
	for _, result := range []string{"deleted", "restored"} {
		wantLines(t, registry, `gleaner_last_deletion_timestamp_seconds{cleaner="c",namespace="shop",result="`+result+`",team=""} 500`)
	}
}
