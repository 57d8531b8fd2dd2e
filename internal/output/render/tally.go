package render

import (
	"fmt"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/impact"
)

// tally is what the summary and the totals say about findings.
type tally struct {
	findings, fresh, low int
	baseline             bool
	outcomes             map[v1alpha1.Outcome]int
	total                impact.Impact
}

// tally covers the result's findings, and those that a Stream has written before.
func (r Result) tally() tally {
	t := r.written
	t.findings, t.total, t.outcomes = t.findings+len(r.Findings), t.total.Plus(scan.Total(r.Findings)), map[v1alpha1.Outcome]int{}
	for outcome, count := range r.written.outcomes {
		t.outcomes[outcome] += count
	}
	for i := range r.Findings {
		finding := &r.Findings[i]
		t.baseline = t.baseline || finding.New != nil
		if !finding.InBaseline() {
			t.fresh++
		}
		if finding.Low() {
			t.low++
		}
		t.outcomes[finding.Outcome]++
	}
	return t
}

func (t tally) details() []string {
	var details []string
	if t.baseline {
		details = append(details, fmt.Sprintf("%d new", t.fresh))
	}
	if t.low > 0 {
		details = append(details, fmt.Sprintf("%d of low confidence", t.low))
	}
	for _, outcome := range []v1alpha1.Outcome{"deleted", "terminating", "transformed", "pending", "blocked", "changed", "failed"} {
		if count := t.outcomes[outcome]; count > 0 {
			details = append(details, fmt.Sprintf("%d %s", count, outcome))
		}
	}
	return details
}
