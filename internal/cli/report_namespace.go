package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// loadVisibleReports reads the Reports. With -n it adds those of the namespace's own Cleaners and, for someone who may
// not read Reports, takes the namespace's shares in their place.
func (a *app) loadVisibleReports(ctx context.Context, kube client.Client, names []string) ([]*v1alpha1.Report, error) {
	namespace := a.namespace()
	if namespace == "" {
		found, err := loadReports(ctx, kube, names)
		if apierrors.IsForbidden(err) {
			err = fmt.Errorf("%w; to see the findings of your own namespace, pass -n NAMESPACE", err)
		}
		return found, err
	}
	store := reports.NewNamespacedStore(kube, namespace, reports.Options{})
	local, localErr := store.List(ctx)
	known := make([]string, len(local))
	for i := range local {
		known[i] = policyOf(&local[i])
	}
	local = slices.DeleteFunc(local, func(report v1alpha1.Report) bool {
		return len(names) > 0 && !slices.Contains(names, report.Name) && !slices.Contains(names, policyOf(&report))
	})

	found, err := loadClusterReports(ctx, kube, names, local)
	switch {
	case apierrors.IsForbidden(err) && meta.IsNoMatchError(localErr):
		return nil, fmt.Errorf("%w; this cluster has no NamespacedReport CRD either", err)
	case apierrors.IsForbidden(err) && localErr != nil:
		return nil, fmt.Errorf(`you may read neither Reports nor the NamespacedReports of %s, which come with the role "view" there: %w`, namespace, localErr)
	case apierrors.IsForbidden(err):
		a.warnOfAbsentReports(names, known, local)
	case errors.Is(err, errNoReports) && len(local) > 0:
	case err != nil:
		return nil, err
	case localErr != nil && !apierrors.IsForbidden(localErr) && !meta.IsNoMatchError(localErr):
		return nil, localErr
	default:
		// A Report has all that its share has.
		local = slices.DeleteFunc(local, func(report v1alpha1.Report) bool { return isShare(&report) && !slices.Contains(names, report.Name) })
	}
	for i := range local {
		report, err := loadNamespacedReport(ctx, store, &local[i])
		if client.IgnoreNotFound(err) != nil {
			return nil, err
		} else if err == nil {
			found = append(found, report)
		}
	}
	return found, nil
}

// loadClusterReports is loadReports, except that a name need not be a Cleaner's if a NamespacedReport has it.
func loadClusterReports(ctx context.Context, kube client.Client, names []string, local []v1alpha1.Report) ([]*v1alpha1.Report, error) {
	if len(names) == 0 {
		return loadReports(ctx, kube, nil)
	}
	var found []*v1alpha1.Report
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		one, err := loadReports(ctx, kube, []string{name})
		isLocal := slices.ContainsFunc(local, func(report v1alpha1.Report) bool { return report.Name == name })
		if err != nil && (!isLocal || apierrors.IsForbidden(err)) {
			return nil, err
		}
		found = append(found, one...)
	}
	return found, nil
}

func loadNamespacedReport(ctx context.Context, store *reports.Store, listed *v1alpha1.Report) (report *v1alpha1.Report, err error) {
	if report = listed; len(listed.Spec.Parts) > 0 {
		report, err = store.Load(ctx, listed.Name)
	}
	switch {
	case errors.Is(err, reports.ErrMissingPart):
		report.Spec.Complete = false
		reports.AddErrors(report, err.Error())
	case err != nil:
		return nil, err
	case !report.Spec.Complete && len(report.Spec.Errors) == 0:
		reports.AddErrors(report, policyOf(report)+": the last run was incomplete; an administrator can see why")
	}
	report.Name = policyOf(report)
	return report, nil
}

func isShare(report *v1alpha1.Report) bool {
	return strings.HasPrefix(report.Name, tenancy.SharePrefix)
}

// policyOf returns the name of the Cleaner or NamespacedCleaner whose findings a NamespacedReport holds.
func policyOf(report *v1alpha1.Report) string {
	if owner := metav1.GetControllerOf(report); owner != nil && reports.ShareName(owner.Name) == report.Name {
		return owner.Name
	}
	return report.Name
}

// warnOfAbsentReports says what silence means. A namespace without findings has no share, and its people cannot tell
// that from a Cleaner that does not exist.
func (a *app) warnOfAbsentReports(names, known []string, found []v1alpha1.Report) {
	const why = "there are no findings, or no Cleaner with spec.namespacedReports has run"
	if len(names) == 0 && len(found) == 0 {
		a.warn("%s has no NamespacedReport: %s", a.namespace(), why)
	}
	for _, name := range names {
		if !slices.ContainsFunc(found, func(report v1alpha1.Report) bool { return report.Name == name || policyOf(&report) == name }) {
			a.warn("%s has no NamespacedReport for %q: %s%s", a.namespace(), name, why, text.Suggest(name, known))
		}
	}
}
