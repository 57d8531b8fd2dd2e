package web

import (
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/reports"
)

// visibleReports returns the Reports for a visitor who may list them, and otherwise the visitor's NamespacedReports.
func (h *handler) visibleReports(r request) ([]*report, error) {
	if r.seesCluster() {
		return h.reports.list(r.Context(), r.visitor)
	}
	return h.teamReports(r)
}

// teamReports returns the NamespacedReports of all the visitor's namespaces. Each request reads them anew, as the visitor.
func (h *handler) teamReports(r request) ([]*report, error) {
	namespaces, err := h.ownNamespaces(r)
	if err != nil {
		return nil, err
	}
	each, err := inParallel(namespaces, r.namespacedReports)
	return slices.Concat(each...), err
}

// namespacedReports returns none if the visitor has just lost the right, or if the cluster lacks the CRD.
func (r request) namespacedReports(namespace string) ([]*report, error) {
	listed, err := reports.NewNamespacedStore(r.client, namespace, reports.Options{}).List(r.Context())
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		return nil, nil
	}
	var all []*report
	for i := range listed {
		whole := &listed[i]
		if len(whole.Spec.Parts) > 0 {
			switch joined, err := reports.NewNamespacedStore(r.client, whole.Namespace, reports.Options{}).Load(r.Context(), whole.Name); {
			case err == nil:
				whole = joined
			case errors.Is(err, reports.ErrMissingPart):
				whole, joined.Spec.Complete = joined, false
			case apierrors.IsForbidden(err):
				whole.Spec.Complete = false
				whole.Spec.Errors = append(whole.Spec.Errors, "only the first findings are shown: the rest need the right to get NamespacedReports in this namespace")
			case apierrors.IsNotFound(err):
				continue
			default:
				return nil, err
			}
		}
		all = append(all, newTeamReport(whole))
	}
	return all, err
}

// teamCleaners returns the NamespacedCleaners that the visitor may list in the namespaces, by namespace and name.
func (r request) teamCleaners(namespaces []string) (map[[2]string]*v1alpha1.Cleaner, error) {
	each, err := inParallel(namespaces, func(namespace string) ([]tenancy.NamespacedCleaner, error) {
		var list tenancy.NamespacedCleanerList
		if err := r.client.List(r.Context(), &list, client.InNamespace(namespace)); !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) {
			return list.Items, err
		}
		return nil, nil
	})
	cleaners := map[[2]string]*v1alpha1.Cleaner{}
	for _, own := range slices.Concat(each...) {
		cleaners[[2]string{own.Namespace, own.Name}] = own.Cleaner()
	}
	return cleaners, err
}

func newTeamReport(whole *v1alpha1.Report) *report {
	// Whoever may write a NamespacedReport must not get a Keep button for another namespace's object in front of an administrator.
	whole.Spec.ResourceInfo = slices.DeleteFunc(whole.Spec.ResourceInfo, func(entry v1alpha1.ResourceInfo) bool { return entry.Namespace != whole.Namespace })
	made := newReport(whole)
	for i := range made.rows {
		made.rows[i].Policy, made.rows[i].teamReport = made.Policy(), made.Name
	}
	return made
}

// Shared reports whether this is a namespace's share of a cluster-wide Cleaner's findings.
func (r *report) Shared() bool {
	return r.Namespace != "" && strings.HasPrefix(r.Name, tenancy.SharePrefix)
}

// Policy returns the name of the Cleaner or NamespacedCleaner that made the findings.
func (r *report) Policy() string {
	if r.Shared() {
		return strings.TrimPrefix(r.Name, tenancy.SharePrefix)
	}
	return r.Name
}
