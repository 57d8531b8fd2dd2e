package reports

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// Shares splits a Cleaner's Report by namespace, into what the people of each may see. A namespace without findings has
// no share, and a cluster-scoped finding is in none. The Report is not changed.
//
// A share holds no copy of an object, no backup ID and nothing about the run as a whole, except whether it was complete.
// Text that may name an object of another namespace is left out. So is what changes from run to run while the findings
// do not: only ScanTime and New differ between the shares of two such runs.
func Shares(cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) map[string]*v1alpha1.Report {
	censor := newCensor(cleaner, report.Spec.ResourceInfo)
	shares := map[string]*v1alpha1.Report{}
	for i := range report.Spec.ResourceInfo {
		whole := &report.Spec.ResourceInfo[i]
		if whole.Namespace == "" {
			continue
		}
		share := shares[whole.Namespace]
		if share == nil {
			share = &v1alpha1.Report{
				ObjectMeta: metav1.ObjectMeta{Namespace: whole.Namespace, Name: ShareName(cleaner.Name)},
				Spec:       v1alpha1.ReportSpec{Action: report.Spec.Action, Complete: report.Spec.Complete, ScanTime: report.Spec.ScanTime},
			}
			shares[whole.Namespace] = share
		}
		share.Spec.ResourceInfo = append(share.Spec.ResourceInfo, sharedEntry(whole, censor))
		share.Spec.Findings++
		if whole.FirstSeen != nil && whole.FirstSeen.Equal(report.Spec.ScanTime) {
			share.Spec.New++
		}
	}
	return shares
}

// sharedEntry copies field by field, so that a field which is added later stays private until it is listed here.
func sharedEntry(whole *v1alpha1.ResourceInfo, censor *censor) v1alpha1.ResourceInfo {
	namespace := whole.Namespace
	shared := v1alpha1.ResourceInfo{
		Resource: whole.Resource, APIVersion: whole.APIVersion, Kind: whole.Kind, Namespace: namespace, Name: whole.Name, UID: whole.UID,
		Confidence: whole.Confidence, Created: whole.Created, Team: whole.Team, LastUsed: whole.LastUsed,
		FirstSeen: whole.FirstSeen, WaitingSince: whole.WaitingSince, ActAt: whole.ActAt, Outcome: whole.Outcome, Guard: whole.Guard,
		Message: censor.sentences(namespace, whole.Message), OutcomeDetail: sharedDetail(whole, censor),
	}
	if censor.allows(namespace, whole.Reason) {
		shared.Reason = whole.Reason
	}
	if censor.allows(namespace, whole.App) {
		shared.App = whole.App
	}
	if whole.Impact != nil {
		shared.Impact = new(*whole.Impact)
		if !censor.allows(namespace, whole.Impact.Risk) {
			shared.Impact.Risk = "a risk that may reach beyond this namespace"
		}
		shared.Impact.PartOf = strings.Join(slices.DeleteFunc(strings.Split(whole.Impact.PartOf, ","), func(name string) bool {
			return !strings.Contains(name, "/"+namespace+"/")
		}), ",")
	}
	return shared
}

// sharedDetail rewords an outcomeDetail. These quote errors, counts of the whole cluster and backup IDs, so only the
// guards that are known to say nothing of the kind keep their own words.
func sharedDetail(whole *v1alpha1.ResourceInfo, censor *censor) string {
	const seeReport = "; an administrator can see why in the Cleaner's Report"
	detail := whole.OutcomeDetail
	guard, _, _ := strings.Cut(detail, ": ")
	switch guard {
	case "", "actAfter", "actOn", "confidence", "incomplete", "minAge", "only", "read-only", "restored", "review", "suspended", "wildcard", AlreadyTerminatingDetail:
		return detail
	case "occurrenceThreshold":
		return guard + ": it has not yet been found in enough runs in a row"
	case "blastRadiusLimit":
		return guard + ": the run would act on more objects than the Cleaner allows"
	case "maxPerRun":
		return guard + ": older findings go first, and a later run goes on"
	case "quarantine":
		if whole.Outcome == v1alpha1.OutcomeQuarantined {
			return guard + `: it waits to be deleted; "gleaner keep" ends the quarantine`
		}
		return guard + ": a quarantine holds it back"
	case "in use", "app":
		if censor.allows(whole.Namespace, whole.App) && !censor.namesAnotherNamespace(whole.Namespace, detail) {
			return detail
		}
		return guard + ": it is needed by something that stays"
	case "closure":
		return guard + ": what would be deleted with it is kept, in use, changed or unreadable"
	case "backup", "confirm", "held volume", "identity", "stopped", "system namespace", "volume":
		return guard + ": it is held back" + seeReport
	}
	switch {
	case IsUnrestored(whole):
		return UnrestoredDetail + "; ask an administrator to restore it"
	case whole.Outcome == v1alpha1.OutcomeFailed:
		return "the action failed" + seeReport
	}
	return ""
}
