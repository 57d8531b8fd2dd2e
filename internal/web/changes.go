package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/schedule"
)

// runNow asks the controller for a run that only the Cleaner's guards limit, as kubectl annotate would.
func (v *visitor) runNow(ctx context.Context, cleaner *v1alpha1.Cleaner) error {
	return v.requestRun(ctx, cleaner, metadataPatch{Annotations: map[string]string{v1alpha1.RunNowAnnotation: newRunRequest()}})
}

// runReviewed asks for a run that stays within an encoded run.Review. It fails with a conflict if the Cleaner has changed since it was read.
func (v *visitor) runReviewed(ctx context.Context, cleaner *v1alpha1.Cleaner, request, review string) error {
	return v.requestRun(ctx, cleaner, metadataPatch{Annotations: run.ReviewedRunAnnotations(request, review), ResourceVersion: cleaner.ResourceVersion})
}

type metadataPatch struct {
	Annotations     map[string]string `json:"annotations"`
	ResourceVersion string            `json:"resourceVersion,omitempty"`
}

func newRunRequest() string { return time.Now().UTC().Format(time.RFC3339Nano) }

func (v *visitor) requestRun(ctx context.Context, cleaner *v1alpha1.Cleaner, metadata metadataPatch) error {
	if cleaner.Spec.Suspend {
		return refuse(http.StatusConflict, "the Cleaner %s is suspended: resume it first", cleaner.Name)
	}
	return v.patch(ctx, cleaner, map[string]any{"metadata": metadata})
}

// reschedule changes when a Cleaner runs, and nothing else.
func (v *visitor) reschedule(ctx context.Context, cleaner *v1alpha1.Cleaner, expression, timeZone string, suspend bool) error {
	// An unchanged schedule is not validated, so that a Cleaner with a bad one can still be suspended.
	if expression != cleaner.Spec.Schedule || timeZone != cleaner.Spec.TimeZone {
		if err := checkSchedule(expression, timeZone); err != nil {
			return err
		}
	}
	spec := map[string]any{"schedule": expression, "timeZone": nil, "suspend": nil}
	if timeZone != "" {
		spec["timeZone"] = timeZone
	}
	if suspend {
		spec["suspend"] = true
	}
	return v.patch(ctx, cleaner, map[string]any{"spec": spec})
}

func (v *visitor) patch(ctx context.Context, cleaner *v1alpha1.Cleaner, change map[string]any) error {
	patch, err := json.Marshal(change)
	if err != nil {
		return err
	}
	if err := v.client.Patch(ctx, cleaner, client.RawPatch(types.MergePatchType, patch)); err != nil {
		return fmt.Errorf("change the Cleaner: %w", err)
	}
	return nil
}

func (v *visitor) create(ctx context.Context, cleaner *v1alpha1.Cleaner) error {
	if cleaner.Name == "" {
		return refuse(http.StatusBadRequest, "name is required")
	}
	if faults := validation.IsDNS1123Subdomain(cleaner.Name); len(faults) > 0 {
		return refuse(http.StatusBadRequest, "the name %q is not valid: %s", cleaner.Name, strings.Join(faults, "; "))
	}
	if err := checkSchedule(cleaner.Spec.Schedule, cleaner.Spec.TimeZone); err != nil {
		return err
	}
	if err := v.client.Create(ctx, cleaner); err != nil {
		return fmt.Errorf("create the Cleaner: %w", err)
	}
	return nil
}

func checkSchedule(expression, timeZone string) error {
	if expression == "" {
		return refuse(http.StatusBadRequest, "schedule is required")
	}
	if _, err := schedule.Parse(expression, timeZone); err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	return nil
}
