package controllers

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/text"
)

// This file tells a team which rights its account lacks besides the action's own verb. The chart gives the controller these.

// missingSupport looks for a right whose lack would block every action of a NamespacedCleaner.
func (r *reconciler) missingSupport(ctx context.Context, cleaner *v1alpha1.Cleaner) *readiness {
	if r.account == "" {
		return nil
	}
	spec := &cleaner.Spec
	var faults []string
	if spec.Backup == nil || *spec.Backup {
		verbs := slices.DeleteFunc([]string{"get", "list", "create", "update", "delete"}, func(verb string) bool {
			return !r.denied(ctx, verb, source.Kind{Resource: "secrets"}, cleaner.Namespace)
		})
		if len(verbs) > 0 {
			faults = append(faults, fmt.Sprintf("%s cannot store a backup without the right to %s Secrets in namespace %s",
				r.actor(), text.Some(verbs, len(verbs)), cleaner.Namespace))
		}
	}
	orphans := spec.DeleteOptions != nil && spec.DeleteOptions.PropagationPolicy != nil && *spec.DeleteOptions.PropagationPolicy == metav1.DeletePropagationOrphan
	// No built-in role of a namespace lists PodTemplates, so this one question finds the usual gap. The run finds any other.
	if spec.Action == v1alpha1.ActionDelete && !orphans && r.denied(ctx, "list", source.Kind{Resource: "podtemplates"}, cleaner.Namespace) {
		faults = append(faults, r.cannotList(cleaner, "every kind"))
	}
	if len(faults) == 0 {
		return nil
	}
	return notReady(reasonMissingPermission, "%s", firstOf(faults))
}

// blockedByLists explains a run of a NamespacedCleaner whose deletions were blocked because their closures may not be listed.
func (r *reconciler) blockedByLists(result *run.Result) *readiness {
	if r.account == "" {
		return nil
	}
	for i := range result.Scan.Findings {
		if taken := result.Closures[result.Scan.Findings[i].UID]; taken != nil && len(taken.Unlisted) > 0 {
			return notReady(reasonActionBlocked, "%s", r.cannotList(result.Cleaner, text.Some(taken.Unlisted, 20)))
		}
	}
	return nil
}

func (r *reconciler) cannotList(cleaner *v1alpha1.Cleaner, what string) string {
	return fmt.Sprintf("%[1]s may not list %[2]s, so what would go with an object is unknown, and nothing is deleted. "+
		"Set deleteOptions.propagationPolicy to Orphan, or have an administrator run: "+
		"kubectl create role gleaner-lister -n %[3]s --verb=list --resource='*.*'; "+
		"kubectl create rolebinding gleaner-lister-%[4]s -n %[3]s --role=gleaner-lister --serviceaccount=%[3]s:%[4]s",
		r.actor(), what, cleaner.Namespace, r.account)
}
