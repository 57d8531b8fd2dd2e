package controllers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/source/desired"
)

// tenant is the namespace and the account of one NamespacedCleaner. It is the cleanerStore of that Cleaner's reconciler.
type tenant struct {
	*tenants
	namespace, accountName string
}

// runnable returns the Cleaner that a run takes, with the administrator's limit on its time.
func (t *tenant) runnable(stored *tenancy.NamespacedCleaner) *v1alpha1.Cleaner {
	cleaner := stored.Cleaner()
	cleaner.Spec.Timeout = &v1alpha1.Duration{Duration: min(cleaner.Spec.RunTimeout(), t.options.Tenants.Timeout)}
	return cleaner
}

// refusal says why a NamespacedCleaner may not run at all. It is nil if it may.
func (t *tenant) refusal(ctx context.Context, cleaner *v1alpha1.Cleaner) (*readiness, error) {
	if run.IsSystemNamespace(t.namespace, t.options.Namespace) {
		return notReady(reasonNamespaceRefused, "NamespacedCleaners do not run in %s, which is Gleaner's own or a system namespace. Use a Cleaner", t.namespace), nil
	}
	names, err := t.byAge(ctx, t.namespace)
	if err != nil {
		return nil, err
	}
	place := slices.Index(names, cleaner.Name)
	if place < 0 {
		place = len(names) // The cache has yet to hear of it.
	}
	if limit := t.options.Tenants.MaxCleaners; place >= limit {
		return notReady(reasonTooManyCleaners, "Only the %d oldest NamespacedCleaners of a namespace run. Delete one, or ask an administrator to raise --namespaced-max-cleaners", limit), nil
	}
	var faults []string
	for _, problem := range scan.ValidateNamespaced(cleaner) {
		faults = append(faults, problem.String())
	}
	if len(validation.IsDNS1123Subdomain(t.accountName)) > 0 {
		faults = append(faults, "spec.serviceAccountName: must name a ServiceAccount of this namespace")
	}
	if faults = append(faults, t.hastyDigests(cleaner)...); len(faults) > 0 {
		return notReady(string(scan.CauseInvalid), "%s", firstOf(faults)), nil
	}
	// The API server lets a deleted account be impersonated, with all that its bindings still grant.
	var account corev1.ServiceAccount
	err = t.controller.Get(ctx, client.ObjectKey{Namespace: t.namespace, Name: t.accountName}, &account)
	if apierrors.IsNotFound(err) || err == nil && account.DeletionTimestamp != nil {
		return notReady(reasonAccountMissing, "spec.serviceAccountName: the namespace %s has no ServiceAccount %s", t.namespace, t.accountName), nil
	}
	return nil, err
}

// hastyDigests names the digests that would wake the controller more often than a run may. Only "@every" can.
func (t *tenant) hastyDigests(cleaner *v1alpha1.Cleaner) (faults []string) {
	least := min(t.options.Tenants.MinInterval, time.Minute)
	for i, channel := range cleaner.Spec.Notifications {
		if slots, err := notify.DigestSchedule(&cleaner.Spec, channel); err == nil {
			if first := slots.Next(cleaner.CreationTimestamp.Time); slots.Next(first).Sub(first) < least {
				faults = append(faults, fmt.Sprintf("spec.notifications[%d].digest: must leave at least %s between two digests", i, least))
			}
		}
	}
	return faults
}

// refuse writes the reason into the status, and does nothing as the account.
func (t *tenant) refuse(ctx context.Context, cleaner *v1alpha1.Cleaner, refusal *readiness) (reconcile.Result, error) {
	t.accounts.release(client.ObjectKeyFromObject(cleaner))
	before := cleaner.Status.DeepCopy()
	unschedule(cleaner)
	refusal.applyTo(&cleaner.Status)
	if !equality.Semantic.DeepEqual(before, &cleaner.Status) {
		if err := t.WriteStatus(ctx, cleaner); err != nil {
			return reconcile.Result{}, err
		}
		log.FromContext(ctx).Info(*cleaner.Status.FailureMessage, "reason", refusal.reason)
	}
	switch series := t.metrics.In(t.namespace); refusal.reason {
	case reasonTooManyCleaners, reasonNamespaceRefused:
		// These have no series, since nothing bounds their number.
		series.Forget(cleaner.Name)
	default:
		series.SetStatus(cleaner)
	}
	if refusal.reason == reasonAccountMissing {
		return reconcile.Result{RequeueAfter: recheckAfter}, nil
	}
	return reconcile.Result{}, nil
}

// reconciler returns a reconciler all of whose reads and actions are the account's. It is made anew each time, so no
// discovery document, list or index outlives a run or reaches another.
func (t *tenant) reconciler(name string) (*reconciler, error) {
	account, err := t.accounts.of(client.ObjectKey{Namespace: t.namespace, Name: name}, t.accountName)
	if err != nil {
		return nil, err
	}
	cluster, err := source.NewCluster(account.config)
	if err != nil {
		return nil, err
	}
	limits := t.options.Tenants
	engine := &scan.Engine{
		Source: cluster, Lua: t.checks, Knowledge: t.options.Knowledge, HeldCap: limits.LuaMemory, MetricHosts: limits.allowedHosts(),
		TeamLabel: t.options.TeamLabel, Prices: t.options.Prices,
	}
	store := t.reports(t.namespace)
	backups := backup.NewTeamStore(account.client, t.namespace, backup.StoreOptions{Retention: t.options.BackupRetention, MaxBytes: limits.BackupMaxBytes})
	runner, err := run.New(account.config, run.Options{
		Engine: engine, Namespace: t.options.Namespace, ReadOnly: t.options.ReadOnly, Backups: backups, Reports: store,
		Scan: scan.Options{Namespace: t.namespace, NamespaceOnly: true, Desired: desired.NewTeamStore(account.client, t.namespace).List},
	})
	if err != nil {
		return nil, err
	}
	return &reconciler{
		options:  Options{Namespace: t.namespace, Selector: t.options.Selector, ReadOnly: t.options.ReadOnly, ClusterName: t.options.ClusterName},
		now:      engine.Time,
		cleaners: t,
		account:  t.accountName,
		client:   account.client,
		events:   account.recordEvent,
		runs:     t.runs,
		awaitTurn: func(ctx context.Context, cleaner *v1alpha1.Cleaner) (func(), error) {
			pool, end, err := t.turns.await(ctx, client.ObjectKeyFromObject(cleaner), cleaner.Status.LastRunTime)
			if err != nil {
				return nil, err
			}
			// Its account or its place may have gone during the wait.
			if err := t.StillAllows(ctx, cleaner); err != nil {
				end()
				return nil, err
			}
			engine.Lua = pool
			t.prune(ctx, backups)
			return end, nil
		},
		engine:   engine,
		runner:   runner,
		reports:  store,
		notifier: account.notifier,
		peers:    t.peers(store),
		metrics:  t.metrics.In(t.namespace),
	}, nil
}

// prune removes the namespace's expired backups. Only the account may, so it happens with each run.
func (t *tenant) prune(ctx context.Context, backups *backup.SecretStore) {
	if t.options.ReadOnly {
		return
	}
	timed, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if err := backups.Prune(timed); err != nil && !apierrors.IsForbidden(err) && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot remove expired backups")
	}
}

// Live implements cleanerStore.
func (t *tenant) Live(ctx context.Context, name string) (*v1alpha1.Cleaner, error) {
	var stored tenancy.NamespacedCleaner
	err := t.controller.Get(ctx, client.ObjectKey{Namespace: t.namespace, Name: name}, &stored)
	return t.runnable(&stored), err
}

// WriteStatus implements cleanerStore.
func (t *tenant) WriteStatus(ctx context.Context, cleaner *v1alpha1.Cleaner) error {
	own := cleaner.DeepCopy()
	// The API server takes only the status from this object.
	stored := &tenancy.NamespacedCleaner{ObjectMeta: own.ObjectMeta, Status: own.Status}
	if err := t.controller.Status().Update(ctx, stored); err != nil {
		return err
	}
	cleaner.ResourceVersion = stored.ResourceVersion
	return nil
}

// Withholds implements cleanerStore.
func (*tenant) Withholds(*v1alpha1.Cleaner) (reason, message string) { return "", "" }

// StillAllows implements cleanerStore.
func (t *tenant) StillAllows(ctx context.Context, live *v1alpha1.Cleaner) error {
	refusal, err := t.refusal(ctx, live)
	if refusal == nil {
		return err
	}
	return errors.New(refusal.message)
}

// PriorCounts implements cleanerStore.
func (*tenant) PriorCounts(context.Context, *v1alpha1.Cleaner) map[string]int { return nil }
