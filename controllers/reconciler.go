package controllers

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// recheckAfter is how often a Cleaner is reconciled while it waits for a missing CRD or permission.
const recheckAfter = 10 * time.Second

// reconciler decides when each Cleaner runs. All that a successor needs to carry on is in the status and the Report.
// It has one identity: the controller's for Cleaners, and a ServiceAccount for a NamespacedCleaner.
type reconciler struct {
	options  Options
	now      func() time.Time
	cleaners cleanerStore
	// account names the ServiceAccount. It is empty for the controller.
	account string
	// client is uncached.
	client client.Client
	events func(ctx context.Context, cleaner *v1alpha1.Cleaner, eventType, reason, note string)
	runs   *runs
	// awaitTurn, if set, holds a run back until it may start, and returns the function that ends its turn.
	awaitTurn func(context.Context, *v1alpha1.Cleaner) (end func(), err error)

	engine   *scan.Engine
	runner   *run.Runner
	reports  *reports.Store
	notifier *notify.Notifier
	peers    notify.Peers
	metrics  observer
}

// observer takes what the metrics need to know.
type observer interface {
	SetStatus(*v1alpha1.Cleaner)
	ObserveRun(report *v1alpha1.Report, took time.Duration)
	ObserveFailure(cleaner string)
	ObserveNotificationFailure(cleaner, notification string, channel v1alpha1.NotificationType)
}

// unlessStale retries without an error if the Cleaner has changed since it was read. The watch will deliver the newer one.
func unlessStale(result reconcile.Result, err error) (reconcile.Result, error) {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return reconcile.Result{RequeueAfter: time.Second}, nil
	}
	return result, err
}

// reconcile takes the next step of a Cleaner that has no run under way.
func (r *reconciler) reconcile(ctx context.Context, cleaner *v1alpha1.Cleaner) (reconcile.Result, error) {
	before := cleaner.Status.DeepCopy()
	next, err := r.advance(ctx, cleaner)
	if err == nil {
		err = r.concludeDropped(ctx, cleaner, before.ActiveRun)
	}
	var redeliver []v1alpha1.Notification
	if next != stepRun {
		redeliver = scheduleRedelivery(cleaner, r.now())
	}
	if err == nil && !equality.Semantic.DeepEqual(before, &cleaner.Status) {
		err = r.writeStatus(ctx, cleaner)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	r.metrics.SetStatus(cleaner)
	if failure := cleaner.Status.FailureMessage; failure != nil && !equality.Semantic.DeepEqual(failure, before.FailureMessage) {
		r.event(ctx, cleaner, corev1.EventTypeWarning, readyReason(cleaner), *failure)
	}

	switch next {
	case stepRun:
		r.runs.start(ctx, cleaner, (&execution{reconciler: r, cleaner: cleaner}).perform)
		return reconcile.Result{}, nil
	case stepSkip:
		r.event(ctx, cleaner, corev1.EventTypeWarning, "RunSkipped", "Skipped a run that was later than startingDeadlineSeconds allows")
	}
	if len(redeliver) > 0 {
		r.runs.start(ctx, cleaner, func(ctx context.Context) { r.redeliver(ctx, cleaner, redeliver) })
		return reconcile.Result{}, nil
	}
	return reconcile.Result{RequeueAfter: r.untilNext(cleaner)}, nil
}

// advance updates the schedule and the Ready condition in the Cleaner's status, and returns what to do next.
func (r *reconciler) advance(ctx context.Context, cleaner *v1alpha1.Cleaner) (step, error) {
	status := &cleaner.Status
	status.Namespace = r.options.Namespace
	status.Notifications = slices.DeleteFunc(status.Notifications, func(stored v1alpha1.NotificationStatus) bool {
		return !slices.ContainsFunc(cleaner.Spec.Notifications, func(wanted v1alpha1.Notification) bool { return wanted.Name == stored.Name })
	})
	fresh := edited(cleaner) || status.NextScheduleTime == nil
	r.notifier.ShowRouting(ctx, cleaner, fresh)

	slots, cannotRun := parseSchedule(cleaner)
	if cannotRun == nil && fresh {
		var err error
		if cannotRun, err = r.validate(ctx, cleaner); err != nil {
			return stepWait, err
		}
	}
	if cannotRun == nil && cleaner.Spec.Suspend {
		cannotRun = ready(reasonSuspended, "Does not run until suspend is set to false")
	}
	if cannotRun != nil {
		unschedule(cleaner)
		cannotRun.applyTo(status)
		return stepWait, nil
	}

	next := nextStep(cleaner, slots, r.now())
	if state := r.readinessBeforeRun(ctx, cleaner, next, fresh); state != nil {
		state.applyTo(status)
	}
	return next, nil
}

// untilNext returns the time until the Cleaner must be reconciled again. Zero means only when it changes.
func (r *reconciler) untilNext(cleaner *v1alpha1.Cleaner) time.Duration {
	var wait time.Duration
	next := cleaner.Status.NextScheduleTime
	for _, channel := range cleaner.Status.Notifications {
		if channel.RetryTime != nil && (next == nil || channel.RetryTime.Before(next)) {
			next = channel.RetryTime
		}
	}
	if next != nil {
		wait = max(next.Sub(r.now()), time.Millisecond)
	}
	reason := readyReason(cleaner)
	if reason == reasonKindNotInstalled || reason == reasonMissingPermission {
		return min(cmp.Or(wait, recheckAfter), recheckAfter)
	}
	return wait
}

// event records an Event on the Cleaner, and logs it.
func (r *reconciler) event(ctx context.Context, cleaner *v1alpha1.Cleaner, eventType, reason, message string) {
	const maxNoteBytes = 1 << 10
	log.FromContext(ctx).Info(message, "reason", reason, "type", eventType)
	r.events(ctx, cleaner, eventType, reason, text.Clip(text.Line(message), maxNoteBytes))
}
