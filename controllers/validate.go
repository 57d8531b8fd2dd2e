package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/schedule"
	"gleaner.dev/gleaner/internal/source"
)

const checkTimeout = 30 * time.Second

func parseSchedule(cleaner *v1alpha1.Cleaner) (schedule.Schedule, *readiness) {
	slots, err := schedule.Parse(cleaner.Spec.Schedule, cleaner.Spec.TimeZone)
	switch {
	case errors.Is(err, schedule.ErrTimeZone):
		return slots, notReady(reasonInvalidSchedule, "spec.timeZone: %v", err)
	case err != nil:
		return slots, notReady(reasonInvalidSchedule, "spec.schedule: %v", err)
	default:
		return slots, checkDigests(cleaner)
	}
}

// validate returns a failed Ready condition if the spec is invalid, and nil otherwise.
func (r *reconciler) validate(ctx context.Context, cleaner *v1alpha1.Cleaner) (*readiness, error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	problems := r.engine.Validate(ctx, cleaner)
	if ctx.Err() != nil {
		return nil, fmt.Errorf("check the scripts: %w", ctx.Err())
	}
	cause := scan.CauseInvalid
	var messages []string
	for _, problem := range problems {
		// An invalid Cleaner stays unscheduled until it is edited, so a check that merely could not run must not count. Each run
		// checks the scripts again.
		if problem.Warning || problem.Unchecked {
			continue
		}
		if messages = append(messages, problem.String()); len(messages) == 1 && problem.Line > 0 {
			cause = scan.CauseScript
		}
	}
	if len(messages) == 0 {
		return nil, nil
	}
	return notReady(string(cause), "%s", firstOf(messages)), nil
}

// preflight looks for a missing kind or permission. A Cleaner that acts does not run until its schedule says so, and its
// owner should not have to wait that long to learn of these. The result is only advice: the run takes place either way.
func (r *reconciler) preflight(ctx context.Context, cleaner *v1alpha1.Cleaner) *readiness {
	if !cleaner.Spec.Acts() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	catalog, err := r.engine.Source.Catalog(ctx)
	if err != nil {
		return nil
	}
	// A script may read some kinds only as evidence, so one kind that may be acted on is enough.
	var denied []string
	allowed, verb := false, "delete"
	if cleaner.Spec.Action == v1alpha1.ActionTransform {
		verb = "patch"
	}
	for i, selector := range cleaner.Spec.ResourcePolicySet.ResourceSelectors {
		kinds, err := catalog.Resolve(selector.Group, selector.Version, selector.Kind)
		switch {
		case errors.Is(err, source.ErrUnknownKind) && !selector.Optional:
			return notReady(reasonKindNotInstalled, "spec.resourcePolicySet.resourceSelectors[%d]: %v", i, err)
		case allowed || selector.Evidence || len(kinds) == 0:
		case len(kinds) > 1 || selector.NamespaceSelector != "" || !r.denied(ctx, verb, kinds[0], cmp.Or(cleaner.Namespace, selector.Namespace)):
			allowed = true
		default:
			denied = append(denied, kinds[0].Resource)
		}
	}
	if allowed || len(denied) == 0 {
		return r.missingSupport(ctx, cleaner)
	}
	return notReady(reasonMissingPermission, "%s may not %s %s. %s", r.actor(),
		strings.ToLower(string(cleaner.Spec.Action)), strings.Join(denied, " or "), r.howToAllow(cleaner))
}

func (r *reconciler) denied(ctx context.Context, verb string, kind source.Kind, namespace string) bool {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: kind.Group, Resource: kind.Resource, Namespace: namespace},
	}}
	return r.client.Create(ctx, review) == nil && !review.Status.Allowed
}
