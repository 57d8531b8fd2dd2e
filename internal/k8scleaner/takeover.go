package k8scleaner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/reports"
)

// The reasons of a Cleaner's Ready condition while the take-over withholds its action.
const (
	ReasonLegacyCRD   = "LegacyCRD"
	ReasonUnconfirmed = "ActionUnconfirmed"
)

// probeEvery is how often a status is written again, to learn whether k8s-cleaner's CRD has been replaced.
const probeEvery = 10 * time.Second

// Takeover reads and writes Cleaners for the controller, and hides from it that they may have been k8s-cleaner's.
//
// k8s-cleaner's CRD drops our status fields. We detect that CRD by reading the status back, which needs no RBAC on CRDs,
// and keep the dropped fields in memory until the CRD is replaced.
type Takeover struct {
	cache     client.Reader
	client    client.Client
	reports   *reports.Store
	namespace string

	mu      sync.Mutex
	dropped map[string]droppedStatus
}

type droppedStatus struct {
	uid    types.UID
	status *v1alpha1.CleanerStatus
}

// NewTakeover takes the manager's cache, an uncached client, and the controller's namespace.
func NewTakeover(cache client.Reader, direct client.Client, store *reports.Store, namespace string) *Takeover {
	return &Takeover{cache: cache, client: direct, reports: store, namespace: namespace, dropped: map[string]droppedStatus{}}
}

// Get returns a Cleaner from the cache, with its whole status.
func (t *Takeover) Get(ctx context.Context, name string) (*v1alpha1.Cleaner, error) {
	cleaner := &v1alpha1.Cleaner{}
	err := t.cache.Get(ctx, client.ObjectKey{Name: name}, cleaner)
	t.mu.Lock()
	defer t.mu.Unlock()
	if apierrors.IsNotFound(err) {
		delete(t.dropped, name)
	} else if kept := t.dropped[name]; err == nil && kept.uid == cleaner.UID {
		kept.status.DeepCopyInto(&cleaner.Status)
	}
	return cleaner, err
}

// Live returns a Cleaner from the API server, with the status that is stored there.
func (t *Takeover) Live(ctx context.Context, name string) (*v1alpha1.Cleaner, error) {
	cleaner := &v1alpha1.Cleaner{}
	return cleaner, t.client.Get(ctx, client.ObjectKey{Name: name}, cleaner)
}

// WriteStatus stores the status, unless the Cleaner has changed since it was read.
func (t *Takeover) WriteStatus(ctx context.Context, cleaner *v1alpha1.Cleaner) error {
	stored := cleaner.DeepCopy()
	if err := t.client.Status().Update(ctx, stored); err != nil {
		return err
	}
	cleaner.ResourceVersion = stored.ResourceVersion
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.dropped, cleaner.Name)
	if stored.Status.ObservedGeneration == 0 {
		t.dropped[cleaner.Name] = droppedStatus{uid: cleaner.UID, status: cleaner.Status.DeepCopy()}
	}
	return nil
}

// underLegacyCRD reports whether the last write of the Cleaner's status met k8s-cleaner's CRD.
func (t *Takeover) underLegacyCRD(cleaner *v1alpha1.Cleaner) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.dropped[cleaner.Name].uid == cleaner.UID
}

// Withholds says why a Cleaner that would act must run as Scan. The reason is empty if it may act.
func (t *Takeover) Withholds(cleaner *v1alpha1.Cleaner) (reason, message string) {
	switch {
	case t.underLegacyCRD(cleaner):
		return ReasonLegacyCRD, fmt.Sprintf("Runs as Scan, not %s, while k8s-cleaner's CRD is installed: it defaults to Delete and drops Gleaner's guards. "+
			"Apply Gleaner's CRDs, or start the controller with --update-crds", cleaner.Spec.Action)
	case Unconfirmed(cleaner, CRD{}):
		return ReasonUnconfirmed, "Runs as Scan: its Delete was stored under k8s-cleaner's CRD, which fills that action in by default. " +
			"Set action: Scan, or confirm Delete with: " + ConfirmCommand(cleaner.Name)
	}
	return "", ""
}

// StillAllows checks a Cleaner that was just read from the API server, in the middle of its action.
func (*Takeover) StillAllows(_ context.Context, live *v1alpha1.Cleaner) error {
	switch {
	case live.Status.ObservedGeneration == 0:
		return errors.New("k8s-cleaner's CRD is installed")
	case Unconfirmed(live, CRD{}):
		return errors.New("the action is not confirmed")
	}
	return nil
}

// Wrap returns a reconciler that adopts each Cleaner before next sees it. running tells whether a run owns its status.
func (t *Takeover) Wrap(next reconcile.Reconciler, running func(name string) bool) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		cleaner := &v1alpha1.Cleaner{}
		if running(request.Name) || t.cache.Get(ctx, request.NamespacedName, cleaner) != nil {
			return next.Reconcile(ctx, request)
		}
		wasLegacy := t.underLegacyCRD(cleaner)
		changed, err := t.adopt(ctx, cleaner)
		if err == nil && !changed && wasLegacy {
			changed, err = t.probe(ctx, request.Name)
		}
		switch {
		case apierrors.IsConflict(err) || apierrors.IsNotFound(err) || err == nil && changed:
			// The cache is behind, and the change is on its way.
			return reconcile.Result{RequeueAfter: time.Second}, nil
		case err != nil:
			return reconcile.Result{}, err
		}
		result, err := next.Reconcile(ctx, request)
		switch isLegacy := t.underLegacyCRD(cleaner); {
		case err != nil || !isLegacy:
		case wasLegacy:
			result.RequeueAfter = min(cmp.Or(result.RequeueAfter, probeEvery), probeEvery)
		default:
			// The status that was just written does not say yet that the action is withheld.
			result.RequeueAfter = time.Millisecond
		}
		return result, err
	})
}

// probe writes the kept status again, and reports whether the CRD now stores it.
func (t *Takeover) probe(ctx context.Context, name string) (bool, error) {
	cleaner, err := t.Get(ctx, name)
	if err == nil {
		err = t.WriteStatus(ctx, cleaner)
	}
	return !t.underLegacyCRD(cleaner), err
}

// adopt removes k8s-cleaner's finalizers, and reports whether it changed the Cleaner. The finalizers were the only trace
// of where a Delete came from, so the same write marks a Delete that nobody has confirmed.
func (t *Takeover) adopt(ctx context.Context, cleaner *v1alpha1.Cleaner) (bool, error) {
	marked := cleaner.Annotations[MarkAnnotation] != ""
	unconfirmed := Unconfirmed(cleaner, CRD{})
	if !unconfirmed && cleaner.Status.ObservedGeneration == 0 && Unconfirmed(cleaner, CRD{Legacy: true}) {
		crd, err := ReadCRD(ctx, t.client)
		if err != nil {
			return false, err
		}
		unconfirmed = Unconfirmed(cleaner, crd)
	}
	finalized := slices.ContainsFunc(cleaner.Finalizers, IsFinalizer)
	if !finalized && marked == unconfirmed {
		return false, nil
	}
	if finalized {
		// The finalizer used to remove the Report. From now on an owner reference does.
		if err := t.reports.Adopt(ctx, cleaner); err != nil {
			return false, err
		}
	}
	patch := client.MergeFromWithOptions(cleaner.DeepCopy(), client.MergeFromWithOptimisticLock{})
	cleaner.Finalizers = slices.DeleteFunc(cleaner.Finalizers, IsFinalizer)
	delete(cleaner.Annotations, MarkAnnotation)
	if unconfirmed {
		metav1.SetMetaDataAnnotation(&cleaner.ObjectMeta, MarkAnnotation, "true")
	}
	return true, t.client.Patch(ctx, cleaner, patch)
}
