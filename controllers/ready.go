package controllers

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/k8scleaner"
	"gleaner.dev/gleaner/internal/text"
)

// These are the reasons of the Ready condition. After an incomplete scan, the reason is its scan.Cause instead.
const (
	reasonScheduled         = "Scheduled"
	reasonRunning           = "Running"
	reasonSucceeded         = "Succeeded"
	reasonSuspended         = "Suspended"
	reasonReadOnly          = "ReadOnly"
	reasonInvalidSchedule   = "InvalidSchedule"
	reasonKindNotInstalled  = "KindNotInstalled"
	reasonMissingPermission = "MissingPermission"
	reasonActionForbidden   = "ActionForbidden"
	reasonActionBlocked     = "ActionBlocked"
	reasonActionFailed      = "ActionFailed"
	reasonReportFailed      = "ReportFailed"
	reasonInterrupted       = "Interrupted"
	reasonNamespaceRefused  = "NamespaceRefused"
	reasonTooManyCleaners   = "TooManyCleaners"
	reasonAccountMissing    = "ServiceAccountNotFound"
)

const maxMessageBytes = 2 << 10

// readiness is a value for the Ready condition.
type readiness struct {
	status          metav1.ConditionStatus
	reason, message string
}

func ready(reason, format string, args ...any) *readiness {
	return &readiness{metav1.ConditionTrue, reason, fmt.Sprintf(format, args...)}
}

func notReady(reason, format string, args ...any) *readiness {
	return &readiness{metav1.ConditionFalse, reason, fmt.Sprintf(format, args...)}
}

func (r *readiness) failed() bool { return r.status == metav1.ConditionFalse }

// applyTo sets the Ready condition for the status's observed generation, and mirrors a failure in failureMessage.
func (r *readiness) applyTo(status *v1alpha1.CleanerStatus) {
	message := text.Clip(text.Line(r.message), maxMessageBytes)
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: r.status, Reason: r.reason, Message: message, ObservedGeneration: status.ObservedGeneration,
	})
	status.FailureMessage = nil
	if r.failed() {
		status.FailureMessage = &message
	}
}

func readyReason(cleaner *v1alpha1.Cleaner) string {
	if condition := meta.FindStatusCondition(cleaner.Status.Conditions, v1alpha1.ConditionReady); condition != nil {
		return condition.Reason
	}
	return ""
}

// readinessBeforeRun returns the Ready condition of a valid Cleaner between runs. It returns nil to keep the present one.
func (r *reconciler) readinessBeforeRun(ctx context.Context, cleaner *v1alpha1.Cleaner, next step, fresh bool) *readiness {
	reason, withheld := readyReason(cleaner), r.withheld(cleaner)
	switch {
	case next == stepAbandon:
		return notReady(reasonInterrupted, "Gave up a run because the controller stopped %d times in the middle of it. "+
			"If the controller ran out of memory, raise its limit or narrow the selectors", maxInterruptions+1)
	case !fresh && !awaitsRun(reason) && (withheld == nil || cleaner.Status.FailureMessage != nil):
		return nil
	case withheld != nil && (fresh || withheld.reason != reason):
		return withheld
	case withheld != nil:
		return nil
	case next == stepRun && !cleaner.Spec.Acts():
		return &readiness{metav1.ConditionUnknown, reasonRunning, "The first run of this spec is under way"}
	case !fresh && reason == reasonScheduled:
		return nil
	}
	if problem := r.preflight(ctx, cleaner); problem != nil {
		return problem
	}
	return ready(reasonScheduled, "Waits for its next run")
}

// awaitsRun reports whether a Ready reason may be replaced between runs. The other reasons are a run's result, and only the
// next run replaces them.
func awaitsRun(reason string) bool {
	return slices.Contains([]string{
		"", reasonScheduled, reasonRunning, reasonKindNotInstalled, reasonMissingPermission, reasonReadOnly,
		k8scleaner.ReasonLegacyCRD, k8scleaner.ReasonUnconfirmed,
	}, reason)
}

// withheld says why a Cleaner that would act runs as Scan. It is nil if the Cleaner may act, or only scans.
func (r *reconciler) withheld(cleaner *v1alpha1.Cleaner) *readiness {
	if !cleaner.Spec.Acts() {
		return nil
	}
	if reason, message := r.cleaners.Withholds(cleaner); reason != "" {
		return notReady(reason, "%s", message)
	}
	if r.options.ReadOnly {
		return ready(reasonReadOnly, "Runs as Scan, not %s, because the controller has --read-only", cleaner.Spec.Action)
	}
	return nil
}

// actor names who acts, at the start of a sentence.
func (r *reconciler) actor() string {
	if r.account != "" {
		return "The ServiceAccount " + r.account
	}
	return "The controller"
}

// howToAllow says how the actor gets the right to act.
func (r *reconciler) howToAllow(cleaner *v1alpha1.Cleaner) string {
	if r.account != "" {
		verbs := "the verb delete"
		if cleaner.Spec.Action == v1alpha1.ActionTransform {
			verbs = "the verb patch"
		} else if cleaner.Spec.Quarantine != nil {
			verbs = "the verbs delete and patch"
		}
		return fmt.Sprintf("Grant it %s with a RoleBinding in %s", verbs, cleaner.Namespace)
	}
	if cleaner.Spec.Action == v1alpha1.ActionTransform {
		return "Set the chart value rbac.allowTransform=true, or grant the controller's ServiceAccount the verb patch"
	}
	if cleaner.Spec.Quarantine != nil {
		return "Set the chart values rbac.allowDelete=true and rbac.allowTransform=true, or grant the controller's ServiceAccount the verbs delete and patch"
	}
	return fmt.Sprintf("Set the chart value rbac.allowDelete=true (for one of the chart's own policies, policies.%s.action=Delete), "+
		"or grant the controller's ServiceAccount the verb delete", cleaner.Name)
}

// firstOf gives the first messages, and counts the rest.
func firstOf(messages []string) string {
	const shown = 3
	if len(messages) <= shown {
		return strings.Join(messages, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(messages[:shown], "; "), len(messages)-shown)
}
