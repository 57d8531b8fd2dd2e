package web

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// cleanerState is a Cleaner with its Report, which is nil before the first run.
type cleanerState struct {
	*v1alpha1.Cleaner
	Report *report
}

func (v *visitor) listCleaners(ctx context.Context) ([]v1alpha1.Cleaner, error) {
	var list v1alpha1.CleanerList
	if err := v.client.List(ctx, &list); err != nil {
		return nil, listError("Cleaners", err)
	}
	slices.SortFunc(list.Items, func(a, b v1alpha1.Cleaner) int { return strings.Compare(a.Name, b.Name) })
	return list.Items, nil
}

func (v *visitor) getCleaner(ctx context.Context, name string) (*v1alpha1.Cleaner, error) {
	if err := checkName("Cleaner", name); err != nil {
		return nil, err
	}
	cleaner := &v1alpha1.Cleaner{}
	if err := v.client.Get(ctx, client.ObjectKey{Name: name}, cleaner); err != nil {
		return nil, fmt.Errorf("read the Cleaner: %w", err)
	}
	return cleaner, nil
}

// checkName returns 404 for a name that no object can have. The client would fail on it with a less helpful error.
func checkName(kind, name string) error {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return refuse(http.StatusNotFound, "there is no %s %q", kind, name)
	}
	return nil
}

// states returns every Cleaner, and every Report, whether or not it still has a Cleaner.
func (h *handler) states(r request) ([]cleanerState, []*report, error) {
	var cleaners []v1alpha1.Cleaner
	var reports []*report
	var listing errgroup.Group
	listing.Go(func() (err error) {
		reports, err = h.reports.list(r.Context(), r.visitor)
		return err
	})
	cleaners, err := r.listCleaners(r.Context())
	if reportsErr := listing.Wait(); err == nil {
		err = reportsErr
	}
	if err != nil {
		return nil, nil, err
	}
	states := make([]cleanerState, len(cleaners))
	for i := range cleaners {
		states[i] = cleanerState{&cleaners[i], findReport(reports, cleaners[i].Name)}
	}
	return states, reports, nil
}

func (h *handler) state(r request, name string) (cleanerState, error) {
	cleaner, err := r.getCleaner(r.Context(), name)
	if err != nil {
		return cleanerState{}, err
	}
	// A run writes its Report before the status. Reading them in the opposite order never pairs a new status with an old Report.
	latest, err := h.reports.latest(r.Context(), r.visitor, name)
	return cleanerState{cleaner, latest}, err
}

// Waiting reports whether a run is under way, or has been asked for.
func (s cleanerState) Waiting() bool {
	asked := s.Annotations[v1alpha1.RunNowAnnotation]
	first := s.Status.ObservedGeneration == 0 && !s.Spec.Acts()
	return !s.Spec.Suspend && (s.Status.ActiveRun != nil || first || asked != "" && asked != s.Status.LastRunNow)
}

// Health returns the Cleaner's state as one word, for a badge.
func (s cleanerState) Health() string {
	switch {
	case s.Failure() != "":
		return "failing"
	case s.Spec.Suspend:
		return "suspended"
	case s.Status.ActiveRun != nil:
		return "running"
	case s.Waiting() || s.Report == nil:
		return "waiting"
	}
	return "ready"
}

// Action is what the Cleaner is set to do.
func (s cleanerState) Action() v1alpha1.Action {
	if s.Spec.Acts() {
		return s.Spec.Action
	}
	return v1alpha1.ActionScan
}

// Open counts the findings whose objects the last run did not remove.
func (s cleanerState) Open() int {
	if s.Report == nil {
		return 0
	}
	return s.Report.Open
}
