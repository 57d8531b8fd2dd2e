package run

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/reports"
)

// Unfinished is appended to spec.run in a Report that was written before its run had finished.
const Unfinished = " (unfinished)"

const carriedDetail = "found by an earlier run; the last run was incomplete"

// continueHistory carries each finding's History on from the previous Report, which may be nil, and sets the Trend.
// An incomplete run neither advances nor resets a count or a wait, and keeps the earlier findings that it did not see.
func (p *Plan) continueHistory(previous *v1alpha1.Report) {
	previous = cmp.Or(previous, &v1alpha1.Report{})
	earlier := p.standingFindings(&previous.Spec)
	p.Trend.Earlier = previous.Spec.History
	if p.Run != nil && strings.TrimSuffix(previous.Spec.Run, Unfinished) == p.Run.ID {
		p.rewind(&previous.Spec, earlier)
	}
	for i := range p.Scan.Findings {
		finding := &p.Scan.Findings[i]
		// An old entry without a UID matches by name alone, because k8s-cleaner's Reports have no UIDs.
		old, known := earlier[finding.ID]
		switch known = known && (old.UID == finding.UID || old.UID == ""); {
		case known && old.FirstSeen.Before(finding.KeptUntil.Truncate(time.Second)):
			// It was kept in between, though no run saw that. It returns as new, and its waits start again.
			p.Trend.New++
			finding.OverLimit = old.OverLimit
		case known:
			p.inherit(finding, &old)
		default:
			p.Trend.New++
			finding.Occurrences = p.priorCount(finding)
		}
		// An incomplete run carries over the old entries that it did not see. Drop this one even if its UID differs,
		// because a new object has replaced it.
		if known || !p.Scan.Complete() {
			delete(earlier, finding.ID)
		}
		p.advance(finding)
	}
	if p.Scan.Complete() {
		p.Trend.Resolved = len(earlier)
		return
	}
	for _, old := range earlier {
		if old.Outcome != v1alpha1.OutcomeTransformed {
			old.Fate = scan.Fate{Outcome: v1alpha1.OutcomeReported, OutcomeDetail: carriedDetail}
			p.Trend.Carried = append(p.Trend.Carried, old)
		}
	}
}

// standingFindings returns the previous run's findings, without those that it deleted. It resets their backlog flag if
// the Cleaner's selection has changed, and their wait if the action has.
func (p *Plan) standingFindings(previous *v1alpha1.ReportSpec) map[object.ID]scan.Finding {
	sameSelection := previous.Selection == selectionDigest(p.spec())
	findings := make(map[object.ID]scan.Finding, len(previous.ResourceInfo))
	for i := range previous.ResourceInfo {
		old := reports.Finding(p.Cleaner.Name, &previous.ResourceInfo[i])
		if old.Outcome == v1alpha1.OutcomeRestored || old.Gone() && old.Outcome != v1alpha1.OutcomeTerminating {
			continue
		}
		old.Backlog = old.Backlog && sameSelection
		// An older Report has no overLimit field, so derive it from the outcome.
		old.OverLimit = old.OverLimit || previous.Selection == "" && strings.HasPrefix(old.OutcomeDetail, GuardBlastRadius)
		if previous.Action != p.Action {
			old.WaitingSince, old.ActAt = time.Time{}, time.Time{}
		}
		findings[old.ID] = old
	}
	return findings
}

// rewind takes back what an interrupted attempt at this very run added, so that the run counts once.
func (p *Plan) rewind(previous *v1alpha1.ReportSpec, earlier map[object.ID]scan.Finding) {
	p.Trend.Earlier = previous.History[:max(0, len(previous.History)-1)]
	for id, old := range earlier {
		// Leave a count that has reached the threshold, because this run will not raise it again.
		if previous.Complete && old.Occurrences > 0 && old.Occurrences < p.spec().OccurrenceThreshold {
			old.Occurrences--
			earlier[id] = old
		}
	}
}

// priorCount returns k8s-cleaner's count of a finding, unless a keep mark has interrupted it.
func (p *Plan) priorCount(finding *scan.Finding) int {
	if !finding.KeptUntil.IsZero() {
		return 0
	}
	return p.PriorCounts[finding.UID]
}

func (p *Plan) inherit(finding, old *scan.Finding) {
	finding.History = old.History
	finding.Occurrences = max(old.Occurrences, p.priorCount(finding))
	// Start the count and the wait again when the reason changes to one in actOn. Time under the old reason, such as a
	// missing owner, must not make the object due at once.
	if actOn := p.spec().ActOn; old.Reason != "" && !slices.Contains(actOn, old.Reason) && slices.Contains(actOn, finding.Reason) {
		finding.Occurrences, finding.WaitingSince, finding.Backlog = 0, time.Time{}, false
	}
}

// advance counts this run in a finding's History.
func (p *Plan) advance(finding *scan.Finding) {
	spec, started := p.spec(), p.Scan.Started.Truncate(time.Second)
	finding.FirstSeen = cmp.Or(finding.FirstSeen, started)
	// The count stops at the threshold, so that an unchanged finding is stored unchanged.
	threshold := max(spec.OccurrenceThreshold, 1)
	switch {
	case !p.Scan.Complete():
		finding.Occurrences = min(finding.Occurrences, threshold)
	case finding.Low():
		finding.Occurrences, finding.WaitingSince, finding.Backlog = 0, time.Time{}, false
	default:
		finding.Occurrences = min(finding.Occurrences, threshold-1) + 1
		// Only a Cleaner whose spec says Scan adds to the backlog. A Delete that is withheld does not, because nobody
		// is reviewing its Reports.
		finding.Backlog = finding.Backlog || !spec.Acts() && !finding.OverLimit
		if finding.WaitingSince = cmp.Or(finding.WaitingSince, started); p.Action == v1alpha1.ActionScan || !actsOnReason(spec, finding) {
			finding.WaitingSince = time.Time{}
		}
	}
	finding.ActAt = actAt(spec, finding)
}

// actAt returns when both actAfter and minAge will have passed. It is zero for a finding that is not waiting for
// actAfter.
func actAt(spec *v1alpha1.CleanerSpec, finding *scan.Finding) time.Time {
	if finding.WaitingSince.IsZero() || spec.ActAfter == nil || spec.ActAfter.Duration <= 0 {
		return time.Time{}
	}
	at := finding.WaitingSince.Add(spec.ActAfter.Duration)
	if spec.MinAge != nil && finding.Created.Add(spec.MinAge.Duration).After(at) {
		return finding.Created.Add(spec.MinAge.Duration)
	}
	return at
}

// selectionDigest covers all that decides how objects are judged. It leaves out spec.exclude, because excluding some of
// the findings after a review says nothing new about the rest, and an object that was excluded is in no backlog.
func selectionDigest(spec *v1alpha1.CleanerSpec) string {
	return digestOf(&v1alpha1.CleanerSpec{ResourcePolicySet: spec.ResourcePolicySet, Params: spec.Params, SkipKinds: spec.SkipKinds})[:16]
}

func digestOf[T any](settings T) string {
	encoded, _ := json.Marshal(settings) // A spec holds nothing that JSON cannot.
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}
