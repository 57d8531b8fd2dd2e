package web

import (
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/policies"
)

type libraryGroup struct {
	Name     string
	Policies []libraryEntry
}

type libraryEntry struct {
	policies.Policy
	// Enabled means that a Cleaner has the policy's name.
	Enabled bool
}

type policyPage struct {
	libraryEntry
	Schedule   string
	Definition definition
	CanEnable  bool
}

func newLibraryEntry(policy policies.Policy, cleaners []v1alpha1.Cleaner) libraryEntry {
	return libraryEntry{policy, slices.ContainsFunc(cleaners, func(c v1alpha1.Cleaner) bool { return c.Name == policy.Name })}
}

func (h *handler) findPolicy(name string, status int) (policies.Policy, error) {
	var names []string
	for _, policy := range h.library {
		if policy.Name == name {
			return policy, nil
		}
		names = append(names, policy.Name)
	}
	return policies.Policy{}, refuse(status, "the library has no policy %q%s", text.Clip(name, 100), text.Suggest(name, names))
}

func (h *handler) policies(r request) (view, error) {
	cleaners, err := r.listCleaners(r.Context())
	var groups []libraryGroup
	for _, policy := range h.library {
		if len(groups) == 0 || groups[len(groups)-1].Name != policy.Group {
			groups = append(groups, libraryGroup{Name: policy.Group})
		}
		last := &groups[len(groups)-1]
		last.Policies = append(last.Policies, newLibraryEntry(policy, cleaners))
	}
	return view{template: "library", title: "Library", section: "library", data: groups}, err
}

func (h *handler) policy(r request) (view, error) {
	policy, err := h.findPolicy(r.PathValue("name"), http.StatusNotFound)
	if err != nil {
		return view{}, err
	}
	cleaners, err := r.listCleaners(r.Context())
	spec := &policy.Cleaner().Spec
	page := policyPage{newLibraryEntry(policy, cleaners), spec.Schedule, newDefinition(spec), r.mayWrite(onCleaners("create", ""))}
	return view{template: "policy", title: policy.Name, section: "library", data: page}, err
}

// enablePolicy always creates a Cleaner with the action Scan, so that one click can never start deletions.
func (h *handler) enablePolicy(r request) (view, error) {
	policy, err := h.findPolicy(r.PathValue("name"), http.StatusNotFound)
	if err != nil {
		return view{}, err
	}
	cleaner := policy.Cleaner()
	cleaner.Spec.Action, cleaner.Spec.Schedule = v1alpha1.ActionScan, r.field("schedule")
	if err = r.create(r.Context(), cleaner.DeepCopy()); apierrors.IsAlreadyExists(err) {
		// A double click sends the form twice, and the browser shows the second answer.
		if existing, readErr := r.getCleaner(r.Context(), cleaner.Name); readErr == nil && !existing.Spec.Suspend && equality.Semantic.DeepDerivative(cleaner.Spec, existing.Spec) {
			err = nil
		}
	}
	return view{redirect: cleanerLink(cleaner.Name, "done", "enable", "follow", "run")}, err
}
