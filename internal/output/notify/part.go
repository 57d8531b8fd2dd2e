package notify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/reports"
)

// part is what a digest has to say about one Cleaner in one namespace.
type part struct {
	book, namespace, cleaner string
	action                   v1alpha1.Action
	// open and shared are the findings that are still there, in full and as their team may see them.
	open, shared []v1alpha1.ResourceInfo
	done         pile
	// runs is the book's count of runs when done was read.
	runs int
	// problems and missed are only in the part of no namespace.
	problems []string
	missed   []v1alpha1.MissedRun
	// last is what the destination has heard, and next what it will have. next is nil if the Cleaner has no current Report.
	last heard
	next *heard
}

// collect returns the parts of all the digest's Cleaners, by namespace.
func (g *gathering) collect(ctx context.Context, state *ledger, members map[string]membership) (map[string][]*part, error) {
	parts := map[string][]*part{}
	for _, key := range slices.Sorted(maps.Keys(state.Books)) {
		stored, member := state.Books[key], members[key]
		// A notification that was edited takes its book to its new digest.
		if stored.Series != g.series || member.cleaner != nil && member.series != g.series {
			continue
		}
		var report *v1alpha1.Report
		// A suspended Cleaner's findings are stale, and it will delete none of them.
		if member.cleaner != nil && !member.cleaner.Spec.Suspend {
			var err error
			if report, err = g.peers.Report(ctx, member.cleaner); err != nil {
				return nil, fmt.Errorf("read the Report of %s: %w", member.cleaner.Name, err)
			}
		}
		for namespace, p := range stored.parts(member.cleaner, report, g.channel.PerTeam) {
			p.book = key
			parts[namespace] = append(parts[namespace], p)
		}
	}
	return parts, nil
}

// parts splits a book, and the Cleaner's Report if there is one, by namespace.
func (b *book) parts(cleaner *v1alpha1.Cleaner, report *v1alpha1.Report, perTeam bool) map[string]*part {
	parts := map[string]*part{}
	of := func(namespace string) *part {
		if parts[namespace] == nil {
			parts[namespace] = &part{namespace: namespace, cleaner: b.Cleaner, runs: b.Runs, last: b.Heard[namespace]}
		}
		return parts[namespace]
	}
	of("").missed = b.Missed
	for namespace, done := range b.Done {
		of(namespace).done = *done
	}
	if report == nil || report.Spec.ScanTime == nil {
		return parts
	}
	for namespace := range b.Heard {
		of(namespace)
	}
	isOpen := func(entry *v1alpha1.ResourceInfo) bool { return !entry.Outcome.Acted() && !entry.Outcome.Removed() }
	for _, entry := range report.Spec.ResourceInfo {
		if isOpen(&entry) {
			of(entry.Namespace).open = append(of(entry.Namespace).open, entry)
		}
	}
	if perTeam {
		for namespace, share := range reports.Shares(cleaner, report) {
			if p := parts[namespace]; p != nil {
				p.shared = slices.DeleteFunc(share.Spec.ResourceInfo, func(entry v1alpha1.ResourceInfo) bool { return !isOpen(&entry) })
			}
		}
	}
	// A run that fails early writes no Report.
	if of("").problems = report.Spec.Errors; len(report.Spec.Errors) == 0 && cleaner.Status.FailureMessage != nil {
		of("").problems = []string{*cleaner.Status.FailureMessage}
	}
	for _, p := range parts {
		problems := fingerprintOf(&v1alpha1.ReportSpec{Errors: p.problems, Complete: true}).state
		p.action, p.next = report.Spec.Action, &heard{ScanTime: report.Spec.ScanTime.UTC(), Fates: fatesOf(p.open), Problems: problems}
		p.last = p.last.exceptGrown(p.next.Fates)
	}
	return parts
}

// address sets the part's destination. One that the namespace did not have before has heard nothing.
func (p *part) address(to string) {
	if p.last.To != to {
		p.last = heard{}
	}
	if p.next != nil {
		p.next.To = to
	}
}

func (p *part) hasNewProblems() bool {
	return len(p.problems) > 0 && p.next.Problems != p.last.Problems
}

func (p *part) hasNews() bool {
	return !p.done.isEmpty() || len(p.missed) > 0 || p.hasNewProblems() ||
		slices.ContainsFunc(p.open, func(finding v1alpha1.ResourceInfo) bool { return !p.last.knows(&finding) })
}

func (p *part) hasUrgentNews(now, next time.Time) bool {
	return slices.ContainsFunc(p.done.Deeds, func(each deed) bool { return isUrgent(&each.Entry, now, next) }) ||
		slices.ContainsFunc(p.open, func(finding v1alpha1.ResourceInfo) bool {
			return isUrgent(&finding, now, next) && !p.last.knows(&finding)
		})
}
