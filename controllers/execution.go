package controllers

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/retry"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/reports"
)

// recordTimeout limits writing the Report and the status and telling the channels. Canceling a run does not stop those.
const recordTimeout = 5 * time.Minute

// execution is one run of one Cleaner in the controller: plan, apply, write the Report, announce it.
type execution struct {
	*reconciler
	// cleaner is the run's own copy, with the ActiveRun that was stored for it.
	cleaner *v1alpha1.Cleaner
	report  *v1alpha1.Report
	// problem is the first thing that went wrong.
	problem *readiness
}

func (e *execution) perform(ctx context.Context) {
	active := e.cleaner.Status.ActiveRun
	ctx = log.IntoContext(ctx, log.FromContext(ctx).WithValues("run", active.ID))
	endTurn := e.takeTurn(ctx)
	if endTurn == nil {
		return
	}
	defer endTurn()
	started := e.now()
	log.FromContext(ctx).V(1).Info("Run started", "interruptions", active.Interruptions)
	defer e.survivePanic(ctx)

	if active.Interruptions > 0 {
		before := e.cleaner.Status.DeepCopy()
		if e.recoverReport(ctx, active); !equality.Semantic.DeepEqual(before, &e.cleaner.Status) {
			_ = e.storeStatus(ctx) // It has logged the error, and the end of the run stores the status again.
		}
	}
	if e.report == nil && !e.produceReport(ctx) {
		log.FromContext(ctx).Info("Run canceled", "cause", context.Cause(ctx).Error())
		return
	}
	e.publishShares(ctx)
	// A slow channel must not keep others waiting.
	endTurn()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	e.announce(ctx, e.now().Sub(started))
}

// takeTurn waits until the run may start, and returns the function that ends its turn. It returns nil if the run is off.
func (e *execution) takeTurn(ctx context.Context) func() {
	if e.awaitTurn == nil {
		return func() {}
	}
	asked := e.now()
	end, err := e.awaitTurn(ctx, e.cleaner)
	if err != nil {
		return nil
	}
	deadline, status := e.cleaner.Spec.StartingDeadlineSeconds, &e.cleaner.Status
	if deadline == nil || !e.cleaner.Spec.Acts() || status.ActiveRun.Interruptions > 0 || int64(e.now().Sub(asked)/time.Second) <= *deadline {
		return sync.OnceFunc(end)
	}
	end()
	if status.ActiveRun = nil; e.storeStatus(ctx) == nil {
		e.event(ctx, e.cleaner, corev1.EventTypeWarning, "RunSkipped", "Skipped a run that waited longer for its turn than startingDeadlineSeconds allows")
	}
	return nil
}

// recoverReport finds the Report of a run that was interrupted only after it had written it.
func (e *execution) recoverReport(ctx context.Context, interrupted *v1alpha1.ActiveRun) {
	if err := e.reports.RemoveStaleParts(ctx, e.cleaner.Name); err != nil {
		log.FromContext(ctx).Error(err, "Cannot remove the parts that an interrupted run left")
	}
	report, err := e.reports.Latest(ctx, e.cleaner)
	if err != nil || report == nil {
		return
	}
	if report.Spec.Run != interrupted.ID {
		e.keepUnannounced(report)
		return
	}
	if e.report = report; len(report.Spec.Errors) > 0 {
		e.fail(notReady(reasonInterrupted, "%s", firstOf(report.Spec.Errors)))
	}
}

// produceReport returns false if the run was canceled and there is nothing to tell.
func (e *execution) produceReport(ctx context.Context) bool {
	plan := e.runner.Plan(ctx, e.request(ctx))[0]
	if ctx.Err() != nil {
		return false
	}
	if plan.Err != nil {
		e.fail(notReady(reasonReportFailed, "%v", plan.Err))
		return true
	}
	timed, cancel := context.WithTimeout(ctx, e.cleaner.Spec.RunTimeout()-e.now().Sub(plan.Scan.Started))
	defer cancel()
	result := e.runner.Apply(timed, plan, run.ApplyOptions{StillWanted: e.stillWanted})
	e.report = result.Report()
	e.fail(e.problemOf(result, e.report))

	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errGone):
		e.announceLast(ctx)
		return false
	case !errors.Is(cause, errStopping):
	case !changedCluster(e.report):
		return false
	default:
		e.report.Spec.Run += run.Unfinished
	}
	if err := e.saveReport(ctx); err != nil {
		reports.AddErrors(e.report, err.Error())
		e.fail(notReady(reasonReportFailed, "%v", err))
	}
	return true
}

func (e *execution) request(ctx context.Context) run.Request {
	status := &e.cleaner.Status
	// The Runner gets a copy, because a failed write of the status changes this one.
	request := run.Request{Cleaner: e.cleaner.DeepCopy(), Run: status.ActiveRun.DeepCopy(), PriorCounts: e.cleaners.PriorCounts(ctx, e.cleaner)}
	if withheld := e.withheld(e.cleaner); withheld != nil {
		request.Withheld = withheld.message
	}
	if status.ActiveRun.Reviewed {
		request.Review, _ = run.RequestedReview(e.cleaner, status.LastRunNow)
	}
	return request
}

// problemOf returns nil for a run that did all that it was to do.
func (r *reconciler) problemOf(result *run.Result, report *v1alpha1.Report) *readiness {
	switch {
	case !result.Scan.Complete():
		return notReady(string(result.Scan.Errors[0].Cause), "%s", firstOf(report.Spec.Errors))
	case result.Forbidden:
		return notReady(reasonActionForbidden, "%s was refused the %s. %s. %s", r.actor(), result.Action, r.howToAllow(result.Cleaner), firstOf(result.Errors))
	case len(result.Errors) > 0 && (result.Blocked == nil || result.Blocked.Guard != run.GuardBackup):
		return notReady(reasonActionFailed, "%s", firstOf(result.Errors))
	case result.Blocked != nil:
		return notReady(reasonActionBlocked, "%s", result.Blocked.OutcomeDetail)
	}
	return r.blockedByLists(result)
}

// stillWanted asks the API server, because the cache may not have heard of an edit yet.
func (e *execution) stillWanted(ctx context.Context) error {
	var live *v1alpha1.Cleaner
	err := retry.Do(ctx, func() (err error) {
		live, err = e.cleaners.Live(ctx, e.cleaner.Name)
		return err
	})
	switch {
	case client.IgnoreNotFound(err) != nil:
		return fmt.Errorf("read the Cleaner again: %w", err)
	case err != nil || live.UID != e.cleaner.UID || live.DeletionTimestamp != nil || !e.options.Selector.Matches(labels.Set(live.Labels)):
		return errGone
	case live.Generation != e.cleaner.Generation:
		return errEdited
	}
	if err := e.cleaners.StillAllows(ctx, live); err != nil {
		return err
	}
	if mine, theirs := e.cleaner.Status.ActiveRun, live.Status.ActiveRun; theirs == nil || theirs.ID != mine.ID || theirs.Interruptions != mine.Interruptions {
		return errors.New("another controller has taken the run over")
	}
	return nil
}

func (e *execution) saveReport(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	return retry.ThroughOutage(ctx, func() error { return e.reports.Save(ctx, e.cleaner, e.report) })
}

func (e *execution) fail(problem *readiness) {
	if e.problem == nil {
		e.problem = problem
	}
}

// survivePanic ends a run that met a bug, so that the other Cleaners go on and this one is not started again at once.
func (e *execution) survivePanic(ctx context.Context) {
	cause := recover()
	if cause == nil {
		return
	}
	log.FromContext(ctx).Error(fmt.Errorf("%v", cause), "Run panicked", "stack", string(debug.Stack()))
	status := &e.cleaner.Status
	status.ActiveRun, status.LastRunTime = nil, new(metav1.NewTime(e.now()))
	notReady(reasonInterrupted, "The run met a bug in Gleaner; the controller's log has the details").applyTo(status)
	e.metrics.ObserveFailure(e.cleaner.Name)
	_ = e.storeStatus(ctx) // It has logged the error.
}
