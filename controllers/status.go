package controllers

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	clientretry "k8s.io/client-go/util/retry"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/retry"
)

// cleanerStore is where the reconciler gets Cleaners from, and what may keep them from acting.
type cleanerStore interface {
	// Live reads from the API server.
	Live(ctx context.Context, name string) (*v1alpha1.Cleaner, error)
	// WriteStatus fails with a conflict if the Cleaner has changed since it was read.
	WriteStatus(context.Context, *v1alpha1.Cleaner) error
	// Withholds returns the reason and message of Ready for a Cleaner that must run as Scan, or empty strings.
	Withholds(*v1alpha1.Cleaner) (reason, message string)
	// StillAllows asks the same of a live Cleaner, in the middle of its action.
	StillAllows(context.Context, *v1alpha1.Cleaner) error
	// PriorCounts returns, by UID, the occurrences that were counted before the Cleaner's first Report.
	PriorCounts(context.Context, *v1alpha1.Cleaner) map[string]int
}

// writeStatus is the only place that stores a Cleaner's status. While a run is under way the status is that run's,
// and Reconcile leaves it alone.
func (r *reconciler) writeStatus(ctx context.Context, cleaner *v1alpha1.Cleaner) error {
	err := r.cleaners.WriteStatus(ctx, cleaner)
	if err == nil {
		r.metrics.SetStatus(cleaner)
	}
	return err
}

// writeStatusOfRun stores the status at the end of a run, whatever else has changed in the Cleaner meanwhile.
func (r *reconciler) writeStatusOfRun(ctx context.Context, cleaner *v1alpha1.Cleaner) error {
	return retry.ThroughOutage(ctx, func() error {
		return clientretry.RetryOnConflict(clientretry.DefaultRetry, func() error {
			conflict := r.writeStatus(ctx, cleaner)
			if !apierrors.IsConflict(conflict) {
				return conflict
			}
			live, err := r.cleaners.Live(ctx, cleaner.Name)
			if err != nil {
				return err
			}
			if live.UID != cleaner.UID {
				return apierrors.NewNotFound(v1alpha1.GroupVersion().WithResource("cleaners").GroupResource(), cleaner.Name)
			}
			cleaner.ResourceVersion, cleaner.ManagedFields = live.ResourceVersion, live.ManagedFields
			return conflict
		})
	})
}
