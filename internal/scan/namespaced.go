package scan

import (
	"fmt"
	"strings"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
)

// maxTeamNotifications bounds the messages that one run has the controller compose and send at once.
const maxTeamNotifications = 20

// ValidateNamespaced returns what a NamespacedCleaner's spec may not have, beyond what Validate finds in any Cleaner.
// A Cleaner without a namespace, as in a file, gets one when it is applied, so its references are not checked.
func ValidateNamespaced(cleaner *v1alpha1.Cleaner) (problems []Problem) {
	spec := &cleaner.Spec
	if strings.HasPrefix(cleaner.Name, tenancy.SharePrefix) {
		problems = append(problems, Problem{Field: "metadata.name", Message: "must not start with " + tenancy.SharePrefix + ", which is kept for the reports of cluster-wide Cleaners"})
	}
	if spec.StoreResourcePath != "" {
		problems = append(problems, Problem{Field: "spec.storeResourcePath", Message: "is not allowed in a NamespacedCleaner"})
	}
	if spec.NamespacedReports {
		problems = append(problems, Problem{Field: "spec.namespacedReports", Message: "is not allowed in a NamespacedCleaner"})
	}
	if len(spec.Notifications) > maxTeamNotifications {
		problems = append(problems, Problem{Field: "spec.notifications", Message: fmt.Sprintf("must have at most %d entries in a NamespacedCleaner", maxTeamNotifications)})
	}
	own := func(field, namespace string) {
		if namespace != "" && cleaner.Namespace != "" && namespace != cleaner.Namespace {
			problems = append(problems, Problem{Field: field + ".namespace", Message: fmt.Sprintf("is %q, but a NamespacedCleaner reaches only its own namespace, %s", namespace, cleaner.Namespace)})
		}
	}
	for i, selector := range spec.ResourcePolicySet.ResourceSelectors {
		own(policySetField+selectorField(i), selector.Namespace)
		if selector.MetricSource != nil && selector.MetricSource.SecretRef != nil {
			own(policySetField+selectorField(i)+".metricSource.secretRef", selector.MetricSource.SecretRef.Namespace)
		}
	}
	for i, notification := range spec.Notifications {
		if ref := notification.NotificationRef; ref != nil {
			own(fmt.Sprintf("spec.notifications[%d].notificationRef", i), ref.Namespace)
		}
	}
	return problems
}
