package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/output/policyreport"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// announce ends the run in the metrics, the status, an Event and the channels.
func (e *execution) announce(ctx context.Context, took time.Duration) {
	before, status := e.cleaner.DeepCopy(), &e.cleaner.Status
	if e.report == nil {
		e.metrics.ObserveFailure(e.cleaner.Name)
		e.report = &v1alpha1.Report{
			ObjectMeta: metav1.ObjectMeta{Name: e.cleaner.Name},
			Spec:       v1alpha1.ReportSpec{Action: v1alpha1.ActionScan, ScanTime: &status.ActiveRun.StartTime, Errors: []string{e.problem.message}},
		}
	} else {
		e.metrics.ObserveRun(e.report, took)
		e.writePolicyReports(ctx)
		status.Findings = new(e.report.Spec.Findings)
	}

	verdict := e.verdict()
	verdict.applyTo(status)
	status.LastRunTime = e.report.Spec.ScanTime
	if len(e.report.Spec.Errors) == 0 {
		status.LastSuccessTime = new(metav1.NewTime(e.now().Truncate(time.Second)))
	}
	if !strings.HasSuffix(e.report.Spec.Run, run.Unfinished) {
		status.ActiveRun = nil
	}
	// Word of a change goes out before the run is marked as ended, so a crash repeats it rather than loses it.
	// Any other message goes out after its fingerprint is stored, so a crash never repeats it.
	changed := changedCluster(e.report)
	if changed {
		status.Notifications = e.notify(ctx, before)
	} else {
		status.Notifications = notify.Expect(before, e.report)
	}
	if e.storeStatus(ctx) != nil {
		return
	}

	if verdict.failed() {
		e.event(ctx, e.cleaner, corev1.EventTypeWarning, verdict.reason, verdict.message)
	}
	// A run that failed half way needs its restore command most.
	if changed || !verdict.failed() && (e.report.Spec.New > 0 || e.report.Spec.Resolved > 0) {
		e.event(ctx, e.cleaner, corev1.EventTypeNormal, "RunFinished", e.summarize())
	} else if !verdict.failed() {
		log.FromContext(ctx).Info(e.summarize(), "reason", "RunFinished")
	}
	if changed {
		return
	}
	if delivered := e.notify(ctx, before); !equality.Semantic.DeepEqual(delivered, status.Notifications) {
		status.Notifications = delivered
		_ = e.storeStatus(ctx) // It has logged the error.
	}
}

func changedCluster(report *v1alpha1.Report) bool {
	return report.Spec.Backup != "" || slices.ContainsFunc(report.Spec.ResourceInfo, func(info v1alpha1.ResourceInfo) bool { return info.Outcome.Acted() })
}

func (e *execution) verdict() *readiness {
	withheld := e.withheld(e.cleaner)
	switch {
	case e.problem != nil:
		return e.problem
	case withheld != nil:
		return withheld
	case len(e.report.Spec.Notes) > 0:
		return ready(reasonSucceeded, "%s. Note: %s", e.summarize(), firstOf(e.report.Spec.Notes))
	default:
		return ready(reasonSucceeded, "%s", e.summarize())
	}
}

// summarize gives "3 findings (1 new, 0 resolved): 2 deleted, 1 pending. To undo: gleaner restore ID".
func (e *execution) summarize() string {
	spec := &e.report.Spec
	line := fmt.Sprintf("%s (%d new, %d resolved)", text.Count(spec.Findings, "finding"), spec.New, spec.Resolved)
	counts := map[v1alpha1.Outcome]int{}
	for i := range spec.ResourceInfo {
		counts[spec.ResourceInfo[i].Outcome]++
	}
	delete(counts, v1alpha1.OutcomeReported)
	separator := ": "
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		line, separator = fmt.Sprintf("%s%s%d %s", line, separator, counts[outcome], outcome), ", "
	}
	if spec.Backup != "" {
		line += ". To undo: " + reports.UndoCommand(e.cleaner, spec.Backup)
	}
	return line
}

// notify posts to the channels, and returns their new statuses. before has the fingerprints of what they had heard until this run.
func (e *execution) notify(ctx context.Context, before *v1alpha1.Cleaner) []v1alpha1.NotificationStatus {
	var statuses []v1alpha1.NotificationStatus
	var failures []string
	for _, delivery := range slices.Concat(e.notifier.Notify(ctx, before, e.report), e.gather(ctx, before)) {
		statuses = append(statuses, delivery.Status)
		if delivery.Err != nil {
			e.metrics.ObserveNotificationFailure(e.cleaner.Name, delivery.Status.Name, delivery.Type)
			failures = append(failures, fmt.Sprintf("%s: %v", delivery.Status.Name, delivery.Err))
		}
	}
	if len(failures) > 0 {
		// The recorder would fold several Events into one that has only the first message.
		e.event(ctx, e.cleaner, corev1.EventTypeWarning, "NotificationFailed", strings.Join(failures, "; "))
	}
	return statuses
}

// keepUnannounced notes a Report's changes as missed if its run never ended, because the next Report is about to replace it.
// That is needed only without a backup. With one, the run that takes over lists the same changes again.
func (e *execution) keepUnannounced(report *v1alpha1.Report) {
	status := &e.cleaner.Status
	ended := status.LastRunTime != nil && !status.LastRunTime.Before(report.Spec.ScanTime)
	if status.ActiveRun != nil && status.ActiveRun.Continues == report.Spec.Run {
		ended = false
	}
	if !ended && report.Spec.Backup == "" && changedCluster(report) {
		status.Notifications = notify.RecordAsMissed(e.cleaner, report)
	}
}

// announceLast tells the channels what a run had changed when its Cleaner went, since there is no Report to say so.
func (e *execution) announceLast(ctx context.Context) {
	if !changedCluster(e.report) {
		return
	}
	log.FromContext(ctx).Info(e.summarize(), "reason", "RunCanceled")
	// There may be no later digest to wait for.
	last := e.cleaner.DeepCopy()
	for i := range last.Spec.Notifications {
		last.Spec.Notifications[i].Digest = ""
	}
	for _, delivery := range e.notifier.Notify(context.WithoutCancel(ctx), last, e.report) {
		if delivery.Err != nil {
			log.FromContext(ctx).Error(delivery.Err, "Cannot notify", "notification", delivery.Status.Name)
		}
	}
}

func (e *execution) writePolicyReports(ctx context.Context) {
	if !e.options.PolicyReports {
		return
	}
	if err := policyreport.Write(ctx, e.client, e.cleaner, e.report); err != nil {
		e.event(ctx, e.cleaner, corev1.EventTypeWarning, "PolicyReportFailed", err.Error())
	}
}

// storeStatus leaves the run active if it fails, so that the next reconcile takes it up again.
func (e *execution) storeStatus(ctx context.Context) error {
	err := e.writeStatusOfRun(ctx, e.cleaner)
	if client.IgnoreNotFound(err) != nil {
		log.FromContext(ctx).Error(err, "Cannot write the status")
	}
	return err
}
