package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
)

// outcomeCount is how many findings have one outcome, with a link to just those.
type outcomeCount struct {
	Outcome v1alpha1.Outcome
	Count   int
	Link    string
	// Guards names what held them back.
	Guards string
}

// tally counts the rows by outcome, with those that were acted on first. It is empty if all were only reported.
// query is that of the list of findings which shows these rows.
func tally(rows []*row, query url.Values) []outcomeCount {
	counts, guards := map[v1alpha1.Outcome]int{}, map[v1alpha1.Outcome]map[string]bool{}
	for _, row := range rows {
		counts[row.Outcome]++
		if guard, _, named := strings.Cut(row.OutcomeDetail, ": "); named && (row.Outcome == v1alpha1.OutcomePending || row.Outcome == v1alpha1.OutcomeBlocked) {
			if guards[row.Outcome] == nil {
				guards[row.Outcome] = map[string]bool{}
			}
			guards[row.Outcome][guard] = true
		}
	}
	if counts[v1alpha1.OutcomeReported] == len(rows) {
		return nil
	}
	var all []outcomeCount
	for outcome, n := range counts {
		names := text.Some(slices.Sorted(maps.Keys(guards[outcome])), 3)
		all = append(all, outcomeCount{outcome, n, relink("/findings", query, "outcome", string(outcome)), names})
	}
	rank := func(c outcomeCount) int {
		if c.Outcome.Acted() {
			return 0
		}
		return 1
	}
	slices.SortFunc(all, func(a, b outcomeCount) int {
		return cmp.Or(rank(a)-rank(b), b.Count-a.Count, cmp.Compare(a.Outcome, b.Outcome))
	})
	return all
}

// Removed counts the findings whose objects are gone.
func (r *report) Removed() int { return len(r.rows) - r.Open }

// RemovedBefore counts what the run before this one deleted. Those are neither among the findings nor resolved.
func (r *report) RemovedBefore() int {
	history := r.Spec.History
	if len(history) < 2 || !r.Spec.Complete {
		return 0
	}
	return max(0, history[len(history)-2].Findings+r.Spec.New-r.Spec.Resolved-r.Spec.Findings)
}
