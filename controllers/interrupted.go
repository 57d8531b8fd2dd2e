package controllers

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/reports"
)

// concludeDropped reports what an interrupted run had changed when no new run resumes it, as after an edit or a suspension.
// It runs before the status is written, so a crash here repeats the message instead of losing it.
func (r *reconciler) concludeDropped(ctx context.Context, cleaner *v1alpha1.Cleaner, interrupted *v1alpha1.ActiveRun) error {
	if next := cleaner.Status.ActiveRun; interrupted == nil || next != nil && next.Interruptions > 0 {
		return nil
	}
	e := &execution{reconciler: r, cleaner: cleaner}
	if e.recoverReport(ctx, interrupted); e.report == nil {
		result, err := r.runner.Conclude(ctx, cleaner, interrupted)
		if result == nil {
			return err
		}
		e.report = result.Report()
		if err := e.saveReport(ctx); err != nil {
			return err
		}
	}
	if !changedCluster(e.report) {
		return nil
	}
	message := "A run was interrupted and is not taken up again"
	if id := e.report.Spec.Backup; id != "" {
		message += ". To undo what it had changed: " + reports.UndoCommand(cleaner, id)
	}
	r.event(ctx, cleaner, corev1.EventTypeWarning, "RunInterrupted", message)
	r.metrics.ObserveRun(e.report, 0)
	cleaner.Status.Findings, cleaner.Status.Notifications = new(e.report.Spec.Findings), e.notify(ctx, cleaner)
	return nil
}
