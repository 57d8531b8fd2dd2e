package web

import (
	"errors"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/text"
)

// rightsNeeded returns what the controller needs to carry out the Plan. For an empty Plan it goes by the selectors.
func (p *runPlan) rightsNeeded(kinds *source.Catalog) []right {
	needed := map[right]bool{}
	add := func(kind source.Kind, namespace string) {
		needed[right{verb: "delete", group: kind.Group, resource: kind.Resource, namespace: namespace}] = true
		if p.Spec.Quarantine != nil && p.Spec.Quarantine.Duration > 0 {
			needed[right{verb: "patch", group: kind.Group, resource: kind.Resource, namespace: namespace}] = true
		}
	}
	var ids []object.ID
	for _, item := range p.Items {
		ids = append(ids, item.Head().ID)
	}
	for _, pending := range p.Pending {
		ids = append(ids, pending.ID)
	}
	for _, id := range ids {
		if kind, served := kinds.Find(id.GroupKind()); served {
			add(kind, id.Namespace)
		}
	}
	for _, selector := range p.Spec.ResourcePolicySet.ResourceSelectors {
		if len(ids) > 0 || selector.Evidence {
			continue
		}
		if selector.Kind == v1alpha1.Wildcard {
			add(source.Kind{GroupKind: object.GroupKind{Group: selector.Group}, Resource: v1alpha1.Wildcard}, selector.Namespace)
		} else if resolved, err := kinds.Resolve(selector.Group, selector.Version, selector.Kind); err == nil {
			add(resolved[0], selector.Namespace)
		}
	}
	return slices.Collect(maps.Keys(needed))
}

// controllerLacks names those of the rights that the controller does not have, such as "delete secrets".
func (h *handler) controllerLacks(r request, needed []right) (string, error) {
	has := func(wanted right) (bool, error) { return wanted.heldBy(r.Context(), h.controller) }
	if h.controller == nil {
		account, err := h.controllerAccount(r)
		if err != nil {
			return "", err
		}
		has = func(wanted right) (bool, error) {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				ResourceAttributes: wanted.attributes(), User: "system:serviceaccount:" + h.Namespace + ":" + account,
				Groups: []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + h.Namespace},
			}}
			err := r.client.Create(r.Context(), review)
			return review.Status.Allowed, err
		}
	}
	allowed, err := inParallel(needed, has)
	if err != nil {
		return "", err
	}
	lacking := map[string]bool{}
	for i, wanted := range needed {
		if !allowed[i] {
			lacking[wanted.verb+" "+strings.ReplaceAll(wanted.resource, v1alpha1.Wildcard, "every kind")] = true
		}
	}
	return text.Some(slices.Sorted(maps.Keys(lacking)), 6), nil
}

// controllerAccount finds the controller's ServiceAccount, for a dashboard that runs outside the cluster.
func (h *handler) controllerAccount(r request) (string, error) {
	var deployments appsv1.DeploymentList
	if err := r.client.List(r.Context(), &deployments, client.InNamespace(h.Namespace)); err != nil {
		return "", err
	}
	for i := range deployments.Items {
		pod := &deployments.Items[i].Spec.Template.Spec
		for _, container := range pod.Containers {
			if slices.Index(container.Args, "controller") == 0 && pod.ServiceAccountName != "" {
				return pod.ServiceAccountName, nil
			}
		}
	}
	return "", errors.New("the controller's Deployment is not in its namespace")
}
