package controllers

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/k8scleaner"
	"gleaner.dev/gleaner/internal/output/metrics"
)

// clusterWide serves Cleaners. They share one reconciler, which has the controller's own rights.
type clusterWide struct {
	*reconciler
	cache  *k8scleaner.Takeover
	series *metrics.Metrics
	shares shareSweeper

	mu sync.Mutex
	// exported has the UID of each Cleaner whose stored Report has been loaded into the metrics.
	exported map[string]types.UID
}

// Reconcile implements reconcile.Reconciler.
func (r *clusterWide) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cleaner, err := r.cache.Get(ctx, request.Name)
	if apierrors.IsNotFound(err) {
		cleaner = nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	// Nothing is done during a run. When the run ends, it queues the Cleaner again.
	if r.runs.busy(request.NamespacedName, cleaner) {
		return reconcile.Result{}, nil
	}
	if cleaner == nil {
		return reconcile.Result{}, r.forget(ctx, request.Name)
	}
	if cleaner.DeletionTimestamp != nil {
		return reconcile.Result{}, nil
	}
	r.restoreMetrics(ctx, cleaner)
	r.shares.sweep(ctx, r.client, cleaner)
	return unlessStale(r.reconcile(ctx, cleaner))
}

// restoreMetrics exports the stored Report when this process first meets a Cleaner.
func (r *clusterWide) restoreMetrics(ctx context.Context, cleaner *v1alpha1.Cleaner) {
	r.mu.Lock()
	known := r.exported[cleaner.Name]
	r.exported[cleaner.Name] = cleaner.UID
	r.mu.Unlock()
	if known == cleaner.UID {
		return
	}
	r.series.Forget(cleaner.Name)
	report, err := r.reports.Latest(ctx, cleaner)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot restore the metrics; they return with the next run")
	} else if report != nil {
		r.series.Restore(report)
	}
}

// forget drops the metrics of a Cleaner that has left the cache. It also deletes the Report, unless the Cleaner only moved
// to another shard.
func (r *clusterWide) forget(ctx context.Context, name string) error {
	r.mu.Lock()
	delete(r.exported, name)
	r.mu.Unlock()
	r.series.Forget(name)
	if err := r.client.Get(ctx, client.ObjectKey{Name: name}, &v1alpha1.Cleaner{}); !apierrors.IsNotFound(err) {
		return err
	}
	r.shares.forget(ctx, r.client, name)
	return r.reports.Remove(ctx, name)
}
