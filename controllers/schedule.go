package controllers

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/schedule"
)

// maxInterruptions limits how often a run is resumed, in case the run itself is what crashes the controller.
const maxInterruptions = 3

// step is what nextStep decided.
type step int

const (
	stepWait step = iota
	stepRun
	// stepSkip passes over a run that is later than startingDeadlineSeconds allows.
	stepSkip
	// stepAbandon gives up a run that was interrupted too often.
	stepAbandon
)

// nextStep decides whether a valid, unsuspended Cleaner runs now. It updates the next scheduled time in the status, and sets
// ActiveRun if a run is to start. The caller ensures that no run of this Cleaner is under way in this process.
func nextStep(cleaner *v1alpha1.Cleaner, slots schedule.Schedule, now time.Time) step {
	status := &cleaner.Status
	slot := pendingSlot(cleaner, slots, now)
	due := !slot.After(now)
	asked := runNowAsked(cleaner)
	wanted := due && inTime(cleaner, slots, slot, now) || scansAtOnce(cleaner) || asked
	interrupted := status.ActiveRun
	if edited(cleaner) {
		interrupted = nil
	}
	unschedule(cleaner)
	status.NextScheduleTime = new(metav1.NewTime(slots.NextFrom(slot, now)))

	switch {
	case interrupted != nil && interrupted.Interruptions >= maxInterruptions:
		return stepAbandon
	case wanted:
		status.ActiveRun = &v1alpha1.ActiveRun{ID: now.UTC().Format(time.RFC3339Nano), StartTime: metav1.NewTime(now.Truncate(time.Second))}
		_, reviewed := run.RequestedReview(cleaner, status.LastRunNow)
		status.ActiveRun.Reviewed = asked && reviewed
	case interrupted != nil && resumable(cleaner, interrupted, now):
		status.ActiveRun = interrupted.DeepCopy()
	case due || interrupted != nil:
		return stepSkip
	default:
		return stepWait
	}
	if interrupted != nil {
		status.ActiveRun.Interruptions, status.ActiveRun.Continues = interrupted.Interruptions+1, run.Lineage(interrupted)
	}
	return stepRun
}

// unschedule records that the spec and the run-now annotation have been seen, and that no run is planned. So a run-now
// request for a suspended or invalid Cleaner is dropped, and does not fire later when the Cleaner is fixed.
func unschedule(cleaner *v1alpha1.Cleaner) {
	status := &cleaner.Status
	status.ObservedGeneration, status.LastRunNow = cleaner.Generation, cleaner.Annotations[v1alpha1.RunNowAnnotation]
	status.ActiveRun, status.NextScheduleTime = nil, nil
}

func neverReconciled(cleaner *v1alpha1.Cleaner) bool { return cleaner.Status.ObservedGeneration == 0 }

func edited(cleaner *v1alpha1.Cleaner) bool {
	return cleaner.Status.ObservedGeneration != cleaner.Generation
}

// pendingSlot returns the first scheduled time that has not had its run. An edit restarts the schedule from now.
func pendingSlot(cleaner *v1alpha1.Cleaner, slots schedule.Schedule, now time.Time) time.Time {
	status := &cleaner.Status
	switch {
	case status.NextScheduleTime != nil && (neverReconciled(cleaner) || !edited(cleaner)):
		return status.NextScheduleTime.Time
	case neverReconciled(cleaner) && status.LastRunTime != nil:
		return slots.Next(status.LastRunTime.Time)
	case neverReconciled(cleaner) && cleaner.Generation == 1:
		return slots.Next(cleaner.CreationTimestamp.Time)
	default:
		return slots.Next(now)
	}
}

// inTime reports whether any of the slots from the given one up to now is within the starting deadline.
func inTime(cleaner *v1alpha1.Cleaner, slots schedule.Schedule, slot, now time.Time) bool {
	deadline := cleaner.Spec.StartingDeadlineSeconds
	if deadline == nil || int64(now.Sub(slot)/time.Second) <= *deadline {
		return true
	}
	tooOld := now.Add(-time.Duration(*deadline+1) * time.Second)
	return !slots.NextFrom(slot, tooOld).After(now)
}

// resumable applies startingDeadlineSeconds to an interrupted run, so that a run meant for the night is not resumed at noon.
func resumable(cleaner *v1alpha1.Cleaner, interrupted *v1alpha1.ActiveRun, now time.Time) bool {
	deadline, age := cleaner.Spec.StartingDeadlineSeconds, now.Sub(interrupted.StartTime.Time)
	return deadline == nil || age <= cleaner.Spec.RunTimeout() || int64(age/time.Second) <= *deadline
}

// scansAtOnce is true for a Scan that is new or edited. One that another controller has run keeps to its schedule.
// A NamespacedCleaner counts as new when it has got its account or its place.
func scansAtOnce(cleaner *v1alpha1.Cleaner) bool {
	inherited := neverReconciled(cleaner) && cleaner.Status.LastRunTime != nil
	admitted := readyReason(cleaner) == reasonAccountMissing || readyReason(cleaner) == reasonTooManyCleaners
	return !cleaner.Spec.Acts() && (edited(cleaner) && !inherited || admitted)
}

func runNowAsked(cleaner *v1alpha1.Cleaner) bool {
	value := cleaner.Annotations[v1alpha1.RunNowAnnotation]
	if value == "" || value == cleaner.Status.LastRunNow {
		return false
	}
	return !neverReconciled(cleaner) || !cleaner.Spec.Acts() && cleaner.Status.LastRunTime == nil || annotatedLater(cleaner)
}

// annotatedLater reports whether run-now was set by a separate write, such as "kubectl annotate". If it came in the manifest
// that created the Cleaner, it must not trigger a deletion.
func annotatedLater(cleaner *v1alpha1.Cleaner) bool {
	annotation := "f:metadata.f:annotations." + gjson.Escape("f:"+v1alpha1.RunNowAnnotation)
	return slices.ContainsFunc(cleaner.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		if entry.FieldsV1 == nil || entry.Time == nil || entry.Time.Before(&cleaner.CreationTimestamp) {
			return false
		}
		fields := gjson.ParseBytes(entry.FieldsV1.GetRawBytes())
		return fields.Get(annotation).Exists() && !fields.Get("f:spec").Exists()
	})
}
