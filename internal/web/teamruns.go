package web

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
)

const week = 7 * 24 * time.Hour

// failingPolicies returns the first few. A NamespacedCleaner that is invalid has no report, so its status is read too.
func failingPolicies(reports []*report, cleaners map[[2]string]*v1alpha1.Cleaner, namespace string) []failingPolicy {
	var failing []failingPolicy
	byName := map[[2]string]*report{}
	for _, report := range reports {
		name := [2]string{report.Namespace, report.Name}
		byName[name] = report
		if cleaners[name] == nil && (!report.Spec.Complete || len(report.Spec.Errors) > 0) && cmp.Or(namespace, report.Namespace) == report.Namespace {
			failing = append(failing, failingPolicy{report.Policy(), report.Namespace, groupErrors(report.Spec.Errors)})
		}
	}
	for name, cleaner := range cleaners {
		if faults := (cleanerState{cleaner, byName[name]}).faults(); len(faults) > 0 {
			failing = append(failing, failingPolicy{cleaner.Name, cleaner.Namespace, faults})
		}
	}
	slices.SortFunc(failing, func(a, b failingPolicy) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Policy, b.Policy))
	})
	return firstPage(failing)
}

// dueThisWeek returns the findings whose wait ends within a week, each with its date, or zero if only further runs are awaited.
func dueThisWeek(reports []*report, cleaners map[[2]string]*v1alpha1.Cleaner) map[*row]time.Time {
	due, now := map[*row]time.Time{}, time.Now()
	for _, report := range reports {
		if own := cleaners[[2]string{report.Namespace, report.Name}]; own != nil && (own.Spec.Suspend || own.Spec.Action != v1alpha1.ActionDelete) {
			continue
		}
		for i := range report.rows {
			if row := &report.rows[i]; report.Spec.Action == v1alpha1.ActionDelete && row.Outcome.Waits() {
				if at := row.dueAt(); !at.After(now) {
					due[row] = time.Time{}
				} else if at.Before(now.Add(week)) {
					due[row] = at
				}
			}
		}
	}
	return due
}

// dueAt returns when a pending finding's wait ends, or zero if it waits only for further runs.
func (r *row) dueAt() time.Time {
	// Without actAfter, a Report has the end of minAge only in the guard's words.
	if r.ActAt.IsZero() && strings.HasPrefix(r.OutcomeDetail, run.GuardMinAge) {
		at, _ := time.Parse(time.RFC3339, r.OutcomeDetail[strings.LastIndex(r.OutcomeDetail, " ")+1:])
		return at
	}
	return r.ActAt
}
