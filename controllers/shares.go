package controllers

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// publishShares writes each namespace's share of the run's Report. A namespace that refuses its share gives an Event, and
// leaves the Cleaner ready: one team's quota must not page the administrator.
func (e *execution) publishShares(ctx context.Context) {
	if !e.cleaner.Spec.NamespacedReports || e.cleaner.Namespace != "" || e.report == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	refusals, err := reports.PublishShares(ctx, e.client, e.cleaner, e.report)
	switch {
	case meta.IsNoMatchError(err):
		e.fail(notReady(reasonReportFailed, "spec.namespacedReports needs the NamespacedReport CRD: apply config/crd/bases"))
	case err != nil:
		e.fail(notReady(reasonReportFailed, "%v", err))
	case len(refusals) > 0:
		for _, refusal := range refusals {
			// RBAC is the administrator's to correct.
			if apierrors.IsForbidden(refusal.Err) && strings.Contains(refusal.Err.Error(), " is forbidden: User ") {
				e.fail(notReady(reasonReportFailed, "%s", refusal))
			}
		}
		e.event(ctx, e.cleaner, corev1.EventTypeWarning, "ShareFailed", "Cannot update the NamespacedReport of "+describeRefusals(refusals))
	}
}

func describeRefusals(refusals []reports.Refusal) string {
	namespaces := make([]string, len(refusals))
	for i, refusal := range refusals {
		namespaces[i] = refusal.Namespace
	}
	return fmt.Sprintf("%s (%s). %s", text.Count(len(refusals), "namespace"), text.Some(namespaces, 5), refusals[0])
}

// shareSweeper removes the shares that no Cleaner wants. Its zero value is ready.
type shareSweeper struct {
	// swept has, by name, the version of each Cleaner that is known to have none, so that it is looked up only once.
	swept sync.Map
}

type cleanerVersion struct {
	uid        types.UID
	generation int64
}

// sweep removes the shares of a Cleaner that does not ask for any, without waiting for its next run.
func (s *shareSweeper) sweep(ctx context.Context, c client.Client, cleaner *v1alpha1.Cleaner) {
	if cleaner.Spec.NamespacedReports {
		return
	}
	version := cleanerVersion{cleaner.UID, cleaner.Generation}
	if known, _ := s.swept.Load(cleaner.Name); known != version && removeShares(ctx, c, cleaner.Name) {
		s.swept.Store(cleaner.Name, version)
	}
}

// forget removes the shares of a Cleaner that is gone. The garbage collector takes those that this misses.
func (s *shareSweeper) forget(ctx context.Context, c client.Client, name string) {
	s.swept.Delete(name)
	removeShares(ctx, c, name)
}

func removeShares(ctx context.Context, c client.Client, cleaner string) (done bool) {
	// The Cleaner's schedule waits for this, so a namespace whose webhook hangs must not hold it for long.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	refusals, err := reports.RemoveShares(ctx, c, cleaner)
	switch {
	case meta.IsNoMatchError(err) || apierrors.IsNotFound(err) || apierrors.IsForbidden(err):
		// Without the CRD or the right to list, the controller has written none.
		return true
	case err == nil && len(refusals) > 0:
		err = fmt.Errorf("in %s", describeRefusals(refusals))
	}
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot remove the Cleaner's NamespacedReports")
	}
	return err == nil
}
