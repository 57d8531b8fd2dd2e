package reports

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// concurrentWrites spreads the parts over the cores of the API server, which takes about a second to check each.
const concurrentWrites = 3

// Save replaces the Cleaner's Report. It creates the new parts, switches to them in one write, and then deletes the old parts.
func (s *Store) Save(ctx context.Context, cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) error {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	of := s.subjectOf(cleaner)
	err := s.save(ctx, of, report.Spec, s.options.ResourceAsObject)
	if apierrors.IsInvalid(err) && !s.options.ResourceAsObject && !s.namespaced {
		// k8s-cleaner's CRD rejects a string in the field "resource", so the Report is written again with objects there.
		err = s.save(ctx, of, report.Spec, true)
	}
	if err != nil {
		return fmt.Errorf("write %s %s: %w", s.kind(), of.name, err)
	}
	return nil
}

func (s *Store) save(ctx context.Context, of subject, whole v1alpha1.ReportSpec, asObject bool) error {
	first, parts, err := split(of, whole, asObject)
	if err != nil {
		return err
	}
	// The stored parts are listed only when needed, because the API server may decode every Report to answer.
	var stored []metav1.PartialObjectMetadata
	if len(parts) > 0 {
		if stored, err = s.parts(ctx, of.name); err != nil {
			return err
		}
	}
	hadParts := false
	if err = s.createMissing(ctx, parts, stored); err == nil {
		err = retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
			hadParts, err = s.replace(ctx, first)
			return err
		})
	}
	switch {
	case err == nil && len(parts) > 0:
		return s.removeOwned(ctx, of.name, except(stored, first.Spec.Parts))
	case hadParts || len(parts) > 0:
		return errors.Join(err, s.RemoveStaleParts(ctx, of.name))
	}
	return err
}

func (s *Store) createMissing(ctx context.Context, parts []*v1alpha1.Report, stored []metav1.PartialObjectMetadata) error {
	var writes errgroup.Group
	writes.SetLimit(concurrentWrites)
	for _, part := range parts {
		if !slices.ContainsFunc(stored, func(other metav1.PartialObjectMetadata) bool { return other.Name == part.Name }) {
			writes.Go(func() error { return s.createPart(ctx, part) })
		}
	}
	return writes.Wait()
}

func (s *Store) createPart(ctx context.Context, part *v1alpha1.Report) error {
	if s.options.API == nil || s.namespaced {
		// Create overwrites its argument with the answer, and the findings are shared with the caller, so it gets a copy.
		return s.client.Create(ctx, part.DeepCopy())
	}
	part.SetGroupVersionKind(v1alpha1.GroupVersion().WithKind("Report"))
	body, err := json.Marshal(part)
	if err != nil {
		return err
	}
	return s.options.API.Post().AbsPath("apis", v1alpha1.Group, v1alpha1.Version, "reports").Param("fieldManager", "gleaner").
		SetHeader("Content-Type", "application/json").
		SetHeader("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json").
		Body(body).Do(ctx).Error()
}

func except(parts []metav1.PartialObjectMetadata, names []string) []metav1.PartialObjectMetadata {
	return slices.DeleteFunc(parts, func(part metav1.PartialObjectMetadata) bool { return slices.Contains(names, part.Name) })
}

// replace writes the first part. It keeps the labels and annotations that others have put on it.
func (s *Store) replace(ctx context.Context, first *v1alpha1.Report) (hadParts bool, err error) {
	stored := &v1alpha1.Report{}
	switch err := s.client.Get(ctx, client.ObjectKeyFromObject(first), stored); {
	case apierrors.IsNotFound(err):
		return false, s.client.Create(ctx, first.DeepCopy())
	case err != nil:
		return false, err
	case isPart(stored):
		return false, fmt.Errorf("that name is taken by a part of the Report of %s: rename the Cleaner", stored.Labels[v1alpha1.CleanerLabel])
	}
	if owner := metav1.GetControllerOf(stored); s.namespaced && owner != nil && s.nameFor(owner) != stored.Name {
		return false, fmt.Errorf("that name is taken by an object that belongs to %s %s", owner.Kind, owner.Name)
	}
	hadParts = len(stored.Spec.Parts) > 0
	setOwnership(stored, first.ObjectMeta)
	stored.Spec = *first.Spec.DeepCopy()
	return hadParts, s.client.Update(ctx, stored)
}

func setOwnership(report metav1.Object, owned metav1.ObjectMeta) {
	labels := map[string]string{}
	maps.Copy(labels, report.GetLabels())
	maps.Copy(labels, owned.Labels)
	report.SetLabels(labels)
	report.SetOwnerReferences(owned.OwnerReferences)
}

// Adopt makes a Cleaner the owner of the Report that k8s-cleaner wrote for it, if there is one.
func (s *Store) Adopt(ctx context.Context, cleaner *v1alpha1.Cleaner) error {
	stored := &v1alpha1.Report{}
	if err := s.client.Get(ctx, client.ObjectKeyFromObject(cleaner), stored); err != nil || len(stored.OwnerReferences) > 0 {
		return client.IgnoreNotFound(err)
	}
	patch := client.MergeFrom(stored.DeepCopy())
	setOwnership(stored, s.subjectOf(cleaner).metadata(cleaner.Name))
	return client.IgnoreNotFound(s.client.Patch(ctx, stored, patch))
}

// RemoveStaleParts deletes the parts that the Cleaner's Report does not name. They are left behind when Save is interrupted.
func (s *Store) RemoveStaleParts(ctx context.Context, name string) error {
	var current []string
	if first, err := s.first(ctx, name); err == nil {
		current = first.Spec.Parts
	} else if !apierrors.IsNotFound(err) {
		return err
	}
	parts, err := s.parts(ctx, name)
	if err != nil {
		return err
	}
	return s.removeOwned(ctx, name, except(parts, current))
}

// Remove deletes the Report of a Cleaner that is gone, with its parts. A Report whose owner reference was removed stays.
func (s *Store) Remove(ctx context.Context, name string) error {
	all, err := s.list(ctx, v1alpha1.CleanerLabel+"="+labelValue(name))
	if err != nil {
		return err
	}
	return s.removeOwned(ctx, name, all)
}

func (s *Store) removeOwned(ctx context.Context, cleaner string, reports []metav1.PartialObjectMetadata) error {
	for _, report := range reports {
		if s.nameFor(metav1.GetControllerOf(&report)) != cleaner {
			continue
		}
		target := &v1alpha1.Report{ObjectMeta: metav1.ObjectMeta{Name: report.Name}}
		if err := s.client.Delete(ctx, target, client.Preconditions{UID: &report.UID}); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("delete %s %s: %w", s.kind(), report.Name, err)
		}
	}
	return nil
}

func (s *Store) parts(ctx context.Context, cleaner string) ([]metav1.PartialObjectMetadata, error) {
	return s.list(ctx, v1alpha1.CleanerLabel+"="+labelValue(cleaner)+","+PartLabel)
}

func (s *Store) list(ctx context.Context, selector string) ([]metav1.PartialObjectMetadata, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1alpha1.GroupVersion().WithKind("ReportList"))
	if err := s.client.List(ctx, &list, &client.ListOptions{Raw: &metav1.ListOptions{LabelSelector: selector}}); err != nil {
		return nil, fmt.Errorf("list %ss: %w", s.kind(), err)
	}
	return list.Items, nil
}
