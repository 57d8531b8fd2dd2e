package reports

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/text"
)

// Finding converts an entry of a Report. An entry that k8s-cleaner wrote names its object only in the field "resource".
func Finding(policy string, entry *v1alpha1.ResourceInfo) scan.Finding {
	found := scan.Finding{
		Policy: policy, Reason: entry.Reason, Message: entry.Message, Confidence: cmp.Or(entry.Confidence, v1alpha1.ConfidenceHigh),
		History: scan.History{
			FirstSeen: timeOf(entry.FirstSeen), WaitingSince: timeOf(entry.WaitingSince), ActAt: timeOf(entry.ActAt),
			Occurrences: entry.Occurrences, Backlog: entry.Backlog, OverLimit: entry.OverLimit,
		},
		Fate: scan.Fate{Outcome: entry.Outcome, OutcomeDetail: entry.OutcomeDetail, Guard: entry.Guard},
	}
	found.Group, found.Version = object.SplitAPIVersion(cmp.Or(entry.APIVersion, entry.Resource.APIVersion))
	found.Kind, found.UID = cmp.Or(entry.Kind, entry.Resource.Kind), entry.UID
	found.Namespace, found.Name = cmp.Or(entry.Namespace, entry.Resource.Namespace), cmp.Or(entry.Name, entry.Resource.Name)
	found.Created, found.Team, found.App = timeOf(entry.Created), entry.Team, entry.App
	found.LastUsed = timeOf(entry.LastUsed)
	if entry.Impact != nil {
		found.Impact = impact.Impact(*entry.Impact)
	}
	return found
}

func timeOf(stored *metav1.Time) time.Time {
	if stored == nil {
		return time.Time{}
	}
	return stored.UTC()
}

func entry(f *scan.Finding) v1alpha1.ResourceInfo {
	ref := v1alpha1.ResourceRef{APIVersion: f.APIVersion(), Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}
	return v1alpha1.ResourceInfo{
		Resource: ref, APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: f.UID,
		Reason: text.Clip(f.Reason, lineBytes), Confidence: f.Confidence, Message: text.Clip(f.Message, messageBytes),
		Created: storedTime(f.Created), Team: text.Clip(f.Team, lineBytes), App: f.App, Impact: storedImpact(f.Impact),
		FirstSeen: storedTime(f.FirstSeen), WaitingSince: storedTime(f.WaitingSince), ActAt: storedTime(f.ActAt), LastUsed: storedTime(f.LastUsed),
		Occurrences: f.Occurrences, Backlog: f.Backlog, OverLimit: f.OverLimit,
		Outcome: cmp.Or(f.Outcome, v1alpha1.OutcomeReported), OutcomeDetail: text.Clip(f.OutcomeDetail, lineBytes), Guard: f.Guard,
	}
}

func storedImpact(known impact.Impact) *v1alpha1.Impact {
	if known == (impact.Impact{}) {
		return nil
	}
	return new(v1alpha1.Impact(known))
}

func storedTime(at time.Time) *metav1.Time {
	if at.IsZero() {
		return nil
	}
	return new(metav1.NewTime(at))
}
