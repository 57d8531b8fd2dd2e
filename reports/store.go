// Package reports keeps the findings of a Cleaner's last run in Report resources.
package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// ErrMissingPart marks a Report that names a part which is gone. The next run rewrites the Report.
var ErrMissingPart = errors.New("a part of the Report is missing")

// Options change how Reports are written. The zero value suits readers, and most writers.
type Options struct {
	// ResourceAsObject writes each finding's resource as an object, as k8s-cleaner does, instead of a JSON string.
	ResourceAsObject bool
	// AtOnce bounds how many calls of Latest and Save run together, since a Report can be large. The minimum is 1.
	AtOnce int
	// API, if set, is a client for the same API server, of any group. It creates the parts of a large Report without having
	// each one sent back and decoded, which a client.Client cannot.
	API rest.Interface
}

// Store reads and writes Reports. It is safe for concurrent use, with one writer for each Cleaner.
type Store struct {
	client reportClient
	// namespaced means that the stored objects are NamespacedReports.
	namespaced bool
	options    Options
	slots      chan struct{}
}

// NewStore returns a Store over a client, which should be uncached: Reports can be large.
func NewStore(c client.Client, options Options) *Store {
	return &Store{client: c, options: options, slots: make(chan struct{}, max(options.AtOnce, 1))}
}

// Load returns a Cleaner's Report with the findings of all its parts, and never a mix of two runs.
// Without a Report, the error satisfies apierrors.IsNotFound. With ErrMissingPart, it also returns what is left.
func (s *Store) Load(ctx context.Context, name string) (*v1alpha1.Report, error) {
	report, err := s.first(ctx, name)
	for err == nil {
		if err = s.join(ctx, report); !errors.Is(err, ErrMissingPart) {
			break
		}
		// A part can be missing because a newer run has just replaced the Report. In that case the newer one is read.
		newer, newerErr := s.first(ctx, name)
		if newerErr == nil && newer.ResourceVersion == report.ResourceVersion {
			return report, err
		}
		report, err = newer, newerErr
	}
	if err != nil {
		return nil, err
	}
	return report, nil
}

// Latest returns a Cleaner's Report even if parts are missing. It returns nil if there is none, or if the Report belongs
// to a deleted Cleaner of the same name.
func (s *Store) Latest(ctx context.Context, cleaner *v1alpha1.Cleaner) (*v1alpha1.Report, error) {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	// Without a timeout, a read that hangs would hold its slot and block every other Cleaner's Report.
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	report, err := s.Load(ctx, s.subjectOf(cleaner).name)
	if err != nil && !errors.Is(err, ErrMissingPart) {
		return nil, client.IgnoreNotFound(err)
	}
	// Only k8s-cleaner wrote reports without an owner, and it had no NamespacedReports.
	if owner := metav1.GetControllerOf(report); owner != nil && owner.UID != cleaner.UID || owner == nil && s.namespaced {
		return nil, nil
	}
	return report, nil
}

// List returns the Report of each Cleaner, sorted by name, without reading further parts.
// The counts cover all parts. If Spec.Parts is not empty, Load returns the remaining findings.
func (s *Store) List(ctx context.Context) ([]v1alpha1.Report, error) {
	var all []v1alpha1.Report
	for next := ""; ; {
		var page v1alpha1.ReportList
		options := &client.ListOptions{Limit: 50, Continue: next, Raw: &metav1.ListOptions{LabelSelector: "!" + PartLabel}}
		if err := s.client.List(ctx, &page, options); err != nil {
			return nil, fmt.Errorf("list %ss: %w", s.kind(), err)
		}
		for i := range page.Items {
			normalize(&page.Items[i])
		}
		all = append(all, page.Items...)
		if next = page.Continue; next == "" {
			slices.SortFunc(all, func(a, b v1alpha1.Report) int {
				return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
			})
			return all, nil
		}
	}
}

// first reads the Report that has the Cleaner's name.
func (s *Store) first(ctx context.Context, name string) (*v1alpha1.Report, error) {
	report := &v1alpha1.Report{}
	if err := s.client.Get(ctx, client.ObjectKey{Name: name}, report); err != nil {
		return nil, fmt.Errorf("read %s %s: %w", s.kind(), name, err)
	}
	if isPart(report) {
		missing := apierrors.NewNotFound(schema.GroupResource{Group: v1alpha1.Group, Resource: "reports"}, name)
		return nil, fmt.Errorf("%s is only a part of the Report of %s: %w", name, report.Labels[v1alpha1.CleanerLabel], missing)
	}
	normalize(report)
	return report, nil
}

// join appends the findings of the parts that exist.
func (s *Store) join(ctx context.Context, report *v1alpha1.Report) error {
	var missing error
	// Whoever may write a NamespacedReport could name one large part so often that its reader runs out of memory.
	read := map[string]bool{report.Name: true}
	for _, name := range report.Spec.Parts {
		if read[name] {
			continue
		}
		read[name] = true
		var part v1alpha1.Report
		switch err := s.client.Get(ctx, client.ObjectKey{Name: name}, &part); {
		case apierrors.IsNotFound(err):
			missing = fmt.Errorf("%w: %s", ErrMissingPart, name)
		case err != nil:
			return fmt.Errorf("read %s %s: %w", s.kind(), name, err)
		default:
			normalize(&part)
			report.Spec.ResourceInfo = append(report.Spec.ResourceInfo, part.Spec.ResourceInfo...)
		}
	}
	return missing
}

// normalize fills in what k8s-cleaner does not write. It wrote Reports only after complete runs, and listed only the actions that succeeded.
func normalize(report *v1alpha1.Report) {
	spec := &report.Spec
	if spec.ScanTime == nil && !isPart(report) {
		spec.Complete, spec.Findings = true, len(spec.ResourceInfo)
	}
	outcome := v1alpha1.OutcomeReported
	switch spec.Action {
	case v1alpha1.ActionDelete:
		outcome = v1alpha1.OutcomeDeleted
	case v1alpha1.ActionTransform:
		outcome = v1alpha1.OutcomeTransformed
	}
	for i := range spec.ResourceInfo {
		if info := &spec.ResourceInfo[i]; info.Name == "" {
			ref := info.Resource
			info.APIVersion, info.Kind, info.Namespace, info.Name = ref.APIVersion, ref.Kind, ref.Namespace, ref.Name
			info.Confidence, info.Outcome = v1alpha1.ConfidenceHigh, outcome
		}
	}
}
