package controllers

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
)

// scheduleRedelivery sets retryTime for each channel that is owed a message, and returns the channels that are due now.
// The caller stores the status before it posts, so that a reconcile from a stale cache fails instead of posting twice.
func scheduleRedelivery(cleaner *v1alpha1.Cleaner, now time.Time) []v1alpha1.Notification {
	status := &cleaner.Status
	pause := notify.RetryPause(0)
	if status.LastRunTime != nil {
		pause = notify.RetryPause(now.Sub(status.LastRunTime.Time))
	}
	// A run posts too, and a slow channel must not make it miss its starting deadline.
	runIsNear := status.NextScheduleTime != nil && status.NextScheduleTime.Sub(now) < notify.DefaultTimeout

	due := scheduleDigests(cleaner, now, runIsNear)
	for i := range status.Notifications {
		channel := &status.Notifications[i]
		place := slices.IndexFunc(cleaner.Spec.Notifications, func(wanted v1alpha1.Notification) bool {
			return wanted.Name == channel.Name && wanted.Type != v1alpha1.NotificationCleanerReport
		})
		switch {
		case place >= 0 && cleaner.Spec.Notifications[place].Digest != "":
		case place < 0 || !notify.Owes(cleaner, cleaner.Spec.Notifications[place], channel):
			channel.RetryTime = nil
		case channel.RetryTime == nil || !channel.RetryTime.After(now):
			if channel.RetryTime != nil && !runIsNear {
				due = append(due, cleaner.Spec.Notifications[place])
			}
			channel.RetryTime = new(metav1.NewTime(now.Add(pause).Truncate(time.Second)))
		}
	}
	return due
}

// redeliver posts the latest Report, and the runs that they have missed, to some of a Cleaner's channels.
func (r *reconciler) redeliver(ctx context.Context, cleaner *v1alpha1.Cleaner, channels []v1alpha1.Notification) {
	report, err := r.reports.Latest(ctx, cleaner)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot read the Report in order to post it again")
		return
	}
	if report == nil {
		report = &v1alpha1.Report{Spec: v1alpha1.ReportSpec{Errors: []string{"the Cleaner has no Report"}}}
	}
	addressed := cleaner.DeepCopy()
	addressed.Spec.Notifications = channels
	for i := range channels {
		// This is no new run, so the teams that have heard of the last one are left alone.
		channels[i].EveryRun = false
	}
	e := &execution{reconciler: r, cleaner: cleaner, report: report}
	for _, result := range e.notify(ctx, addressed) {
		// An attempt that an edit or a shutdown cut short says nothing about the channel. Some teams may have been told, though.
		if result.Error != "" && ctx.Err() != nil && len(result.Teams) == 0 {
			continue
		}
		place := slices.IndexFunc(cleaner.Status.Notifications, func(stored v1alpha1.NotificationStatus) bool { return stored.Name == result.Name })
		cleaner.Status.Notifications[place] = result
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	_ = e.storeStatus(ctx) // It has logged the error, and the message is posted again.
}
