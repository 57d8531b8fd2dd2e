package run

import (
	"testing"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/closure"
	"gleaner.dev/gleaner/internal/scan/quarantine"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestWaitsStartAgainWhenAKeepMarkEnds(t *testing.T) {
	// Each finding is one run short of its deletion. Then it is kept for a month in which no run happens.
	keptForAMonth := func(t *testing.T, change func(*v1alpha1.CleanerSpec)) *timeline {
		l := newTimeline(t).deletes()
		change(l.spec())
		l.appear("a", 1)
		l.wantRuns(time.Hour, 0, 0)
		l.now = l.now.Add(30 * day)
		l.found["a-000"].KeptUntil = l.now
		return l
	}
	t.Run("actAfter", func(t *testing.T) {
		l := keptForAMonth(t, func(spec *v1alpha1.CleanerSpec) { spec.OccurrenceThreshold = 1 })
		l.wantRuns(day, 0)
		testkit.Same(t, 1, l.report.Spec.New)
		l.wantRuns(7*day-time.Second, 0)
		l.wantRuns(time.Second, 1)
	})
	t.Run("occurrenceThreshold", func(t *testing.T) {
		keptForAMonth(t, func(spec *v1alpha1.CleanerSpec) { spec.ActAfter, spec.OccurrenceThreshold = nil, 3 }).wantRuns(time.Hour, 0, 0, 1)
	})

	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	ended := start.Add(30 * day)
	guardsAt := func(t *testing.T, now time.Time) guards {
		l := newTimeline(t).deletes()
		l.spec().Quarantine = l.spec().ActAfter
		plan := newPlan(l.request, &scan.Result{Started: now})
		return guards{plan: plan, spec: plan.spec(), hasHistory: true, now: now}
	}
	for name, holds := range map[string]func(guards) *scan.Fate{
		"quarantine": func(g guards) *scan.Fate {
			mark := &quarantine.Mark{Record: quarantine.Record{Since: start, Generation: 2}, Until: start.Add(7 * day)}
			return g.objectIsQuarantined(&scan.Finding{KeptUntil: ended}, mark)
		},
		"a member of the closure": func(g guards) *scan.Fate {
			return g.memberWasKept(&scan.Finding{}, &closure.Closure{Members: []closure.Member{{}, {KeptUntil: ended}}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			if holds(guardsAt(t, ended.Add(7*day-time.Second))) == nil {
				t.Error("it is deleted before its wait is over")
			}
			if held := holds(guardsAt(t, ended.Add(7*day))); held != nil {
				t.Errorf("it still waits: %+v", held)
			}
		})
	}
}
