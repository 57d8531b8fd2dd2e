// Package render writes findings for people and for other programs.
package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// Result is what a scan found, or what a Report holds.
type Result struct {
	// Context is set by InContext.
	Context  string
	Complete bool
	Findings []scan.Finding
	Errors   []string

	Warnings []string
	Notes    []string
	// Policies are those that ran, with or without findings.
	Policies []Policy
	// Time is when the scan started.
	Time time.Time

	// Kept has the objects with a keep mark. It is written only with ShowKept.
	Kept     []keepmark.Kept
	ShowKept bool

	Order Order
	// NotRun is a closing line about the policies that a default scan left out.
	NotRun string

	// written counts the findings that a Stream has written and let go.
	written tally
}

// Policy is one run of a policy.
type Policy struct {
	Context, Name string
	Complete      bool
}

// FromScan joins the results of the policies of one scan.
func FromScan(results ...*scan.Result) Result {
	joined := Result{Complete: true}
	var errors, warnings, notes remarks
	total := 0
	for _, result := range results {
		total += len(result.Findings)
	}
	joined.Findings = make([]scan.Finding, 0, total)
	// Each result is already sorted, so joining them in the order of their policies makes the final sort cheap.
	for _, result := range slices.SortedStableFunc(slices.Values(results), func(a, b *scan.Result) int { return strings.Compare(a.Policy, b.Policy) }) {
		joined.Complete = joined.Complete && result.Complete()
		joined.Time = earlier(joined.Time, result.Started)
		joined.Policies = append(joined.Policies, Policy{Name: result.Policy, Complete: result.Complete()})
		for i := range result.Findings {
			found := result.Findings[i]
			found.Policy, found.Confidence = result.Policy, cmp.Or(found.Confidence, v1alpha1.ConfidenceHigh)
			found.Reason, found.Message = validUTF8(found.Reason), validUTF8(found.Message)
			found.Team = validUTF8(found.Team)
			joined.Findings = append(joined.Findings, found)
		}
		for _, err := range result.Errors {
			errors.add(result.Policy, err.Message)
		}
		warnings.add(result.Policy, result.Warnings...)
		notes.add(result.Policy, result.Notes...)
		notes.add(result.Policy, skippedKindsNote(result.SkippedKinds)...)
	}
	joined.Errors, joined.Warnings, joined.Notes = errors.lines(), warnings.lines(), notes.lines()
	return joined.sorted()
}

// FromReport converts a Report whose parts have been joined. It also accepts a Report that k8s-cleaner wrote.
func FromReport(report *v1alpha1.Report) Result {
	spec := &report.Spec
	// k8s-cleaner sets neither complete nor scanTime, and it writes a Report only after a run that succeeded.
	complete := spec.Complete || spec.ScanTime == nil && len(spec.Errors) == 0
	result := Result{
		Complete: complete,
		Findings: make([]scan.Finding, len(spec.ResourceInfo)),
		Errors:   slices.Clone(spec.Errors),
		Notes:    slices.Concat(spec.Notes, skippedKindsNote(spec.SkippedKinds)),
		Policies: []Policy{{Name: report.Name, Complete: complete}},
	}
	if spec.ScanTime != nil {
		result.Time = spec.ScanTime.UTC()
	}
	if spec.Backup != "" {
		undo := "to undo this run: gleaner restore " + text.ShellWord(spec.Backup)
		if report.Namespace != "" {
			undo += " -n " + text.ShellWord(report.Namespace)
		}
		result.Notes = append(result.Notes, undo)
	}
	for i := range spec.ResourceInfo {
		result.Findings[i] = reports.Finding(report.Name, &spec.ResourceInfo[i])
	}
	return result.sorted()
}

// Failed returns the result of a scan that could not start, for example on one unreachable cluster among several.
func Failed(err error) Result {
	return Result{Errors: []string{validUTF8(err.Error())}}.sorted()
}

// InContext labels a result with its kubeconfig context, for a scan of several clusters.
func (r Result) InContext(name string) Result {
	r.Context, r.Findings, r.Policies = name, slices.Clone(r.Findings), slices.Clone(r.Policies)
	for i := range r.Findings {
		r.Findings[i].Context = name
	}
	for i := range r.Policies {
		r.Policies[i].Context = name
	}
	r.Kept = slices.Clone(r.Kept)
	for i := range r.Kept {
		r.Kept[i].Context = name
	}
	prefix := "context " + name + ": "
	r.Errors, r.Warnings, r.Notes = prefixed(prefix, r.Errors), prefixed(prefix, r.Warnings), prefixed(prefix, r.Notes)
	return r
}

// Merge joins results. The whole is complete only if every part is.
func Merge(results ...Result) Result {
	merged := Result{Complete: true}
	for _, result := range results {
		merged.Complete = merged.Complete && result.Complete
		merged.Time = earlier(merged.Time, result.Time)
		merged.Findings = append(merged.Findings, result.Findings...)
		merged.Kept, merged.ShowKept = append(merged.Kept, result.Kept...), merged.ShowKept || result.ShowKept
		merged.Policies = append(merged.Policies, result.Policies...)
		merged.Errors = append(merged.Errors, result.Errors...)
		merged.Warnings = append(merged.Warnings, result.Warnings...)
		merged.Notes = append(merged.Notes, result.Notes...)
	}
	return merged.sorted()
}

// sorted sorts the result in place, so that every format lists it in the same order.
func (r Result) sorted() Result {
	slices.SortStableFunc(r.Findings, func(a, b scan.Finding) int {
		if order := cmp.Or(strings.Compare(a.Context, b.Context), strings.Compare(a.Policy, b.Policy)); order != 0 {
			return order
		}
		return a.Compare(b.ID)
	})
	slices.SortStableFunc(r.Policies, func(a, b Policy) int {
		return cmp.Or(strings.Compare(a.Context, b.Context), strings.Compare(a.Name, b.Name))
	})
	slices.Sort(r.Errors)
	return r
}

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func validUTF8(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

func skippedKindsNote(kinds []string) []string {
	if len(kinds) == 0 {
		return nil
	}
	return []string{"skipKinds left out " + strings.Join(kinds, ", ")}
}
