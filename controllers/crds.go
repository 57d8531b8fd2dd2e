package controllers

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/config/crd"
)

// definition is one of Gleaner's CRDs.
type definition struct {
	kind     schema.GroupKind
	manifest string
	// required is false for one that the controller can start without.
	required bool
}

// definitions lists each report's CRD first, so that no Cleaner acts before its report can store the outcome.
func definitions(tenants bool) []definition {
	return []definition{
		{schema.GroupKind{Group: v1alpha1.Group, Kind: "Report"}, crd.Reports, true},
		{schema.GroupKind{Group: tenancy.Group, Kind: "NamespacedReport"}, crd.NamespacedReports, tenants},
		{schema.GroupKind{Group: v1alpha1.Group, Kind: "Cleaner"}, crd.Cleaners, true},
		{schema.GroupKind{Group: tenancy.Group, Kind: "NamespacedCleaner"}, crd.NamespacedCleaners, tenants},
	}
}

// updateCRDs installs this build's schemas. If RBAC forbids that, it logs the fact and uses the installed CRDs.
func updateCRDs(ctx context.Context, c client.Client, tenants bool) error {
	for _, each := range definitions(tenants) {
		wanted := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(each.manifest), wanted); err != nil {
			return err
		}
		raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
		switch err := retry.OnError(retry.DefaultRetry, raced, func() error { return updateCRD(ctx, c, wanted, each.kind) }); {
		case err == nil:
		case !each.required:
			log.FromContext(ctx).Info("Cannot update a CRD that only teams need", "crd", wanted.GetName(), "cause", err.Error())
		case apierrors.IsForbidden(err):
			log.FromContext(ctx).Error(err, "Cannot update the CRD: apply it yourself, and pass --update-crds=false", "crd", wanted.GetName())
		default:
			return fmt.Errorf("update the CRD %s: %w", wanted.GetName(), err)
		}
	}
	return nil
}

func updateCRD(ctx context.Context, c client.Client, wanted *unstructured.Unstructured, kind schema.GroupKind) error {
	installed := &unstructured.Unstructured{}
	installed.SetGroupVersionKind(wanted.GroupVersionKind())
	if err := c.Get(ctx, client.ObjectKeyFromObject(wanted), installed); apierrors.IsNotFound(err) {
		log.FromContext(ctx).Info("Creating the CRD", "crd", wanted.GetName())
		// Unlike a POST, an apply has the name in its URL, so RBAC can allow creating this CRD and no other.
		if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(wanted.DeepCopy())); err != nil {
			return err
		}
		return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
			return served(c, kind) == nil, nil
		})
	} else if err != nil {
		return err
	}
	have, _, _ := unstructured.NestedFieldNoCopy(installed.Object, "spec", "versions")
	want, _, _ := unstructured.NestedFieldNoCopy(wanted.Object, "spec", "versions")
	if equality.Semantic.DeepEqual(have, want) {
		return nil
	}
	log.FromContext(ctx).Info("Updating the CRD", "crd", wanted.GetName())
	installed.Object["spec"] = wanted.DeepCopy().Object["spec"]
	return c.Update(ctx, installed)
}

// checkCRDs fails unless all that the controller needs are installed.
func checkCRDs(c client.Client, tenants bool) error {
	for _, each := range slices.Backward(definitions(tenants)) {
		if !each.required {
			continue
		}
		if err := served(c, each.kind); err != nil {
			return err
		}
	}
	return nil
}

func served(c client.Client, kind schema.GroupKind) error {
	_, err := c.RESTMapper().RESTMapping(kind, v1alpha1.Version)
	if meta.IsNoMatchError(err) {
		return fmt.Errorf("the %s CRD is not installed: install Gleaner's chart, or apply config/crd/bases", kind.Kind)
	}
	return err
}
