package controllers

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/reports"
)

// checkDigests refuses a Cleaner whose digest could never go out, since it might then delete without a word.
func checkDigests(cleaner *v1alpha1.Cleaner) *readiness {
	for i, channel := range cleaner.Spec.Notifications {
		if channel.Digest == "" {
			continue
		}
		if _, err := notify.DigestSchedule(&cleaner.Spec, channel); err != nil {
			return notReady(reasonInvalidSchedule, "spec.notifications[%d].digest: %v", i, err)
		}
	}
	return nil
}

// scheduleDigests returns the notifications whose digest needs a look now: it is due, new or edited.
// It moves their retryTime on, which holds if the look never ends.
func scheduleDigests(cleaner *v1alpha1.Cleaner, now time.Time, runIsNear bool) (due []v1alpha1.Notification) {
	status := &cleaner.Status
	for _, channel := range cleaner.Spec.Notifications {
		if channel.Digest == "" {
			continue
		}
		place := slices.IndexFunc(status.Notifications, func(stored v1alpha1.NotificationStatus) bool { return stored.Name == channel.Name })
		if place < 0 {
			place, status.Notifications = len(status.Notifications), append(status.Notifications, v1alpha1.NotificationStatus{Name: channel.Name})
		}
		stored, mark := &status.Notifications[place], notify.DigestMark(cleaner, channel)
		switch _, err := notify.DigestSchedule(&cleaner.Spec, channel); {
		case err != nil:
			stored.Digest, stored.Error, stored.RetryTime, stored.NextDigestTime = "", "digest: "+err.Error(), nil, nil
		case stored.RetryTime == nil && stored.Digest == mark:
			// The last look failed.
			stored.RetryTime = new(metav1.NewTime(now.Add(notify.RetryPause(0)).Truncate(time.Second)))
		case stored.Digest != mark || !stored.RetryTime.After(now):
			// A run looks too, and a long digest must not make it miss its starting deadline.
			if !runIsNear || cleaner.Spec.StartingDeadlineSeconds == nil {
				due = append(due, channel)
			}
			stored.Digest, stored.RetryTime = mark, new(metav1.NewTime(now.Add(notify.RetryPause(0)).Truncate(time.Second)))
		}
	}
	return due
}

// gather gives the run's Report to the Cleaner's digests, and posts those that are due.
func (e *execution) gather(ctx context.Context, cleaner *v1alpha1.Cleaner) []notify.Delivery {
	return e.notifier.Gather(ctx, e.peers, notify.Member{Cleaner: cleaner, Account: e.account}, e.report)
}

// clusterPeers reads from the API server, because the cache has only this shard's Cleaners.
func clusterPeers(direct client.Client, namespace string, store *reports.Store) notify.Peers {
	return notify.Peers{Client: direct, Namespace: namespace, Report: store.Latest, Members: func(ctx context.Context) ([]notify.Member, error) {
		var list v1alpha1.CleanerList
		err := direct.List(ctx, &list)
		members := make([]notify.Member, len(list.Items))
		for i := range list.Items {
			members[i].Cleaner = &list.Items[i]
		}
		return members, err
	}}
}

// peers are the NamespacedCleaners of the tenant's namespace that may run. Their digests' state is where no tenant can forge it.
func (t *tenant) peers(store *reports.Store) notify.Peers {
	return notify.Peers{Client: t.controller, Namespace: t.options.Namespace, Report: store.Latest, Members: func(ctx context.Context) ([]notify.Member, error) {
		names, err := t.byAge(ctx, t.namespace)
		var members []notify.Member
		for _, name := range names[:min(len(names), t.options.Tenants.MaxCleaners)] {
			var stored tenancy.NamespacedCleaner
			if err := t.controller.Get(ctx, client.ObjectKey{Namespace: t.namespace, Name: name}, &stored); err == nil {
				members = append(members, notify.Member{Cleaner: stored.Cleaner(), Account: stored.Spec.ServiceAccountName})
			} else if client.IgnoreNotFound(err) != nil {
				return nil, err
			}
		}
		return members, err
	}}
}
