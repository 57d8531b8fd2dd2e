package controllers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	runtimesource "sigs.k8s.io/controller-runtime/pkg/source"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/internal/output/metrics"
	"gleaner.dev/gleaner/lua"
	"gleaner.dev/gleaner/reports"
)

const (
	// tenantReconciles is how many NamespacedCleaners are checked and scheduled at once, each of another namespace.
	tenantReconciles = 4
	// tenantReconcileTimeout keeps a few namespaces from holding those workers.
	tenantReconcileTimeout = time.Minute
)

// tenants serves NamespacedCleaners. It decides only who may run and as whom, and hands each one to a reconciler that has
// that identity. Its queue, workers and Lua pools are separate from those of the cluster-wide Cleaners.
type tenants struct {
	options Options
	// controller has the controller's own rights. It reads NamespacedCleaners, sees whether their accounts exist, and
	// writes their status, NamespacedReports and the state of their digests. Nothing else may use it.
	controller client.Client
	// cache has the metadata of all NamespacedCleaners, those of other shards included.
	cache    client.Reader
	accounts *accounts
	runs     *runs
	turns    *turns
	// checks compiles scripts between runs.
	checks  *lua.Pool
	metrics *metrics.Tenants
}

func registerTenants(mgr manager.Manager, direct client.Client, options Options) error {
	t := &tenants{
		options: options, controller: direct, cache: mgr.GetCache(), accounts: newAccounts(mgr.GetConfig(), direct.Scheme(), options),
		runs: newRuns(), turns: newTurns(*options.Tenants), checks: lua.NewSingle(0, ""), metrics: metrics.NewTenants(runtimemetrics.Registry),
	}
	neighbours := handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
			if !e.IsInInitialList {
				t.queueOldest(ctx, e.Object.GetNamespace(), queue)
			}
		},
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
			t.queueOldest(ctx, e.Object.GetNamespace(), queue)
		},
	}
	err := newController(mgr, tenantReconciles).
		For(&tenancy.NamespacedCleaner{}, builder.OnlyMetadata).
		WatchesMetadata(&tenancy.NamespacedCleaner{}, neighbours).
		WatchesRawSource(runtimesource.Func(t.runs.connect)).
		Complete(newLanes(t, t.runs.requeue))
	return errors.Join(err, mgr.Add(t))
}

// tenantCache keeps so little of each NamespacedCleaner that a team cannot fill the controller's memory with large ones.
// It ignores the shard's selector, because a namespace's limit counts the Cleaners of all shards.
func tenantCache() map[client.Object]cache.ByObject {
	return map[client.Object]cache.ByObject{&tenancy.NamespacedCleaner{}: {Label: labels.Everything(), Transform: func(stored any) (any, error) {
		if head, ok := stored.(*metav1.PartialObjectMetadata); ok {
			head.ObjectMeta = metav1.ObjectMeta{
				Namespace: head.Namespace, Name: head.Name, UID: head.UID, ResourceVersion: head.ResourceVersion, CreationTimestamp: head.CreationTimestamp,
			}
		}
		return stored, nil
	}}}
}

// Start waits for the manager to stop, and then for the runs.
func (t *tenants) Start(ctx context.Context) error {
	defer t.checks.Close()
	defer t.turns.close()
	return t.runs.Start(ctx)
}

// Reconcile implements reconcile.Reconciler.
func (t *tenants) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, tenantReconcileTimeout)
	defer cancel()
	var stored tenancy.NamespacedCleaner
	err := t.controller.Get(ctx, request.NamespacedName, &stored)
	if client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	if deleted := err != nil; deleted || !t.options.Selector.Matches(labels.Set(stored.Labels)) {
		if t.runs.busy(request.NamespacedName, nil) {
			return reconcile.Result{}, nil
		}
		return reconcile.Result{}, t.forget(ctx, request.NamespacedName, deleted)
	}

	owner := &tenant{tenants: t, namespace: stored.Namespace, accountName: stored.Spec.ServiceAccountName}
	cleaner := owner.runnable(&stored)
	if t.runs.busy(request.NamespacedName, cleaner) || cleaner.DeletionTimestamp != nil {
		return reconcile.Result{}, nil
	}
	refusal, err := owner.refusal(ctx, cleaner)
	if err != nil {
		return reconcile.Result{}, err
	}
	if refusal != nil {
		return unlessStale(owner.refuse(ctx, cleaner, refusal))
	}
	r, err := owner.reconciler(cleaner.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	return unlessStale(r.reconcile(ctx, cleaner))
}

// forget drops what is kept for a NamespacedCleaner that was deleted, or is another shard's.
func (t *tenants) forget(ctx context.Context, key client.ObjectKey, deleted bool) error {
	t.metrics.In(key.Namespace).Forget(key.Name)
	t.accounts.release(key)
	if !deleted {
		return nil
	}
	err := t.reports(key.Namespace).Remove(ctx, key.Name)
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (t *tenants) reports(namespace string) *reports.Store {
	return reports.NewNamespacedStore(t.controller, namespace, reports.Options{ResourceAsObject: t.options.ResourceAsObject})
}

// byAge returns the names of a namespace's NamespacedCleaners, oldest first.
func (t *tenants) byAge(ctx context.Context, namespace string) ([]string, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(tenancy.GroupVersion().WithKind("NamespacedCleanerList"))
	if err := t.cache.List(ctx, &list, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	slices.SortFunc(list.Items, func(a, b metav1.PartialObjectMetadata) int {
		// Creation times have whole seconds. Within one, job-9 comes before job-10.
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	})
	names := make([]string, len(list.Items))
	for i := range list.Items {
		names[i] = list.Items[i].Name
	}
	return names, nil
}

// queueOldest queues the Cleaners that may have gained or lost their place when another came or went.
func (t *tenants) queueOldest(ctx context.Context, namespace string, queue workqueue.TypedInterface[reconcile.Request]) {
	names, err := t.byAge(ctx, namespace)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot list the NamespacedCleaners", "namespace", namespace)
	}
	for _, name := range names[:min(len(names), 2*t.options.Tenants.MaxCleaners)] {
		queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}})
	}
}
