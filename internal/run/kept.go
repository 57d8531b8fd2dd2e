package run

import (
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/closure"
)

// memberWasKept gives an object that would be deleted with the target the wait of actAfter, from the end of its keep mark.
// The target's own wait may have run out long ago, while that mark blocked it.
func (g guards) memberWasKept(target *scan.Finding, taken *closure.Closure) *scan.Fate {
	if !g.hasHistory || g.spec.ActAfter == nil {
		return nil
	}
	var last closure.Member
	for _, member := range taken.Members {
		if member.KeptUntil.After(last.KeptUntil) {
			last = member
		}
	}
	due := last.KeptUntil.Add(g.spec.ActAfter.Duration)
	if !g.now.Before(due) {
		return nil
	}
	target.ActAt = due
	return heldBy(GuardClosure, v1alpha1.OutcomePending, "it would take %s, whose keep mark has ended, and waits until %s", last.ID, due.UTC().Format(time.RFC3339))
}
