package reports

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// These limits keep a Report's summary, and any one finding, well below the size limit of an object.
const (
	historyLength = 30
	maxLines      = 50
	lineBytes     = 1 << 10
	messageBytes  = 16 << 10
)

// Trend describes how a result compares with the runs before it.
type Trend struct {
	New, Resolved int
	// Carried are the earlier findings that an incomplete run did not see. The Report keeps them.
	Carried []scan.Finding
	// Earlier sums up the runs before, oldest first.
	Earlier []v1alpha1.RunSummary
}

// Build returns the Report of a result. Its action is Scan; a caller that acted sets the real one.
func Build(cleaner *v1alpha1.Cleaner, result *scan.Result, trend Trend) *v1alpha1.Report {
	started := metav1.NewTime(result.Started.Truncate(time.Second))
	spec := v1alpha1.ReportSpec{
		Action:       v1alpha1.ActionScan,
		ResourceInfo: make([]v1alpha1.ResourceInfo, 0, len(result.Findings)+len(trend.Carried)),
		ScanTime:     &started,
		Complete:     result.Complete(),
		New:          trend.New,
		Resolved:     trend.Resolved,
		Notes:        boundedLines(slices.Concat(result.Warnings, result.Notes)),
		SkippedKinds: result.SkippedKinds,
	}
	for _, err := range result.Errors {
		spec.Errors = append(spec.Errors, err.Message)
	}
	spec.Errors = boundedLines(spec.Errors)

	findings := result.Findings
	if len(trend.Carried) > 0 {
		findings = slices.Concat(findings, trend.Carried)
		slices.SortStableFunc(findings, func(a, b scan.Finding) int { return a.Compare(b.ID) })
	}
	for i := range findings {
		spec.ResourceInfo = append(spec.ResourceInfo, entry(&findings[i]))
	}
	spec.Findings = len(spec.ResourceInfo)
	history := append(slices.Clone(trend.Earlier), v1alpha1.RunSummary{Time: started, Findings: spec.Findings, Complete: spec.Complete})
	spec.History = history[max(0, len(history)-historyLength):]
	return &v1alpha1.Report{ObjectMeta: subject{name: cleaner.Name, owner: ownerOf(cleaner)}.metadata(cleaner.Name), Spec: spec}
}

// AddErrors appends to a Report's errors, within the limits that keep it storable.
func AddErrors(report *v1alpha1.Report, messages ...string) {
	report.Spec.Errors = append(report.Spec.Errors, boundedLines(messages)...)
}

func boundedLines(all []string) []string {
	var kept []string
	for _, line := range all[:min(len(all), maxLines)] {
		kept = append(kept, text.Clip(line, lineBytes))
	}
	if len(all) > maxLines {
		kept = append(kept, fmt.Sprintf("and %d more", len(all)-maxLines))
	}
	return kept
}
