package run

import "gleaner.dev/gleaner/api/v1alpha1"

// SameSelection reports whether a Report was made with the selectors, scripts and params that a spec has now.
func SameSelection(report *v1alpha1.ReportSpec, spec *v1alpha1.CleanerSpec) bool {
	return report.Selection == selectionDigest(spec)
}
