package scan

import (
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

const (
	maxGapErrors  = 5
	managedFields = "managedFields"
	customKinds   = "custom resources"
	recordedSet   = "recorded set"
)

// gap is a kind that could not be read completely. If kind has only a group, the gap is that whole API group.
type gap struct {
	kind object.GroupKind
	err  error
	// namespaceMarks means that the gap hides a namespace's labels and keep marks.
	namespaceMarks bool
}

func (g gap) name() string {
	if g.kind.Kind == "" || g.kind.Kind == v1alpha1.Wildcard {
		return "the API group " + g.kind.Group
	}
	return g.kind.String()
}

// coverage records what a job could not see. It decides whether the result is complete, and which findings get low
// confidence.
type coverage struct {
	gaps []gap
	// unindexed has the unreadable kinds that spec.skipKinds accepts. The reference index may not know their objects.
	unindexed []object.GroupKind
	// lacking has the kinds and fields that a dump does not hold, and that were assumed not to exist.
	lacking                    []string
	indexIncomplete, noDesired bool
}

func causeOf(err error) Cause {
	if apierrors.IsForbidden(err) {
		return CauseForbidden
	}
	return CauseUnreadable
}

func (j *job) noteGap(failure gap) {
	if j.excuses(failure) {
		return
	}
	// A gap in a kind that skipKinds names leaves the scan complete. For Namespaces this holds only if RBAC forbids
	// reading them, because an outage would otherwise silently disable a namespace's keep mark.
	if j.skip.has(failure.kind) && (!failure.namespaceMarks || apierrors.IsForbidden(failure.err)) {
		j.result.SkippedKinds = append(j.result.SkippedKinds, failure.kind.String())
	} else {
		j.coverage.gaps = append(j.coverage.gaps, failure)
	}
}

func (j *job) noteIndexGap(failure gap) {
	if j.excuses(failure) {
		return
	}
	j.noteGap(failure)
	if j.skip.has(failure.kind) {
		j.coverage.unindexed = append(j.coverage.unindexed, failure.kind)
	} else {
		j.coverage.indexIncomplete = true
	}
}

func (j *job) noteIfDumpLacks(kind object.GroupKind) {
	if dump := j.pass.catalog.Dump; dump != nil && dump.Lacks[kind] && !j.skip.has(kind) {
		j.coverage.lacking = append(j.coverage.lacking, kind.Kind)
	}
}

func (j *job) noteIfDumpIsPartial() {
	if dump := j.pass.catalog.Dump; dump != nil && !dump.Whole && j.aggregated() {
		j.coverage.lacking = append(j.coverage.lacking, customKinds)
	}
}

// missesManagedFields reports whether the dump lacks managedFields and a script may read them. It searches the scripts'
// text, and assumes that any gleaner module which they require reads them.
func (j *job) missesManagedFields() bool {
	if j.pass.catalog == nil || j.pass.catalog.Dump == nil || !j.pass.catalog.Dump.NoManagedFields {
		return false
	}
	scripts := j.spec.ResourcePolicySet.AggregatedSelection
	for _, s := range j.selectors {
		scripts += s.Evaluate
	}
	return slices.ContainsFunc([]string{managedFields, "managed_fields", "managers", `"gleaner.`, `'gleaner.`}, func(word string) bool {
		return strings.Contains(scripts, word)
	})
}

// reportCoverage adds errors and warnings for what the job could not see, and lowers the confidence of the findings that
// could be wrong because of it.
func (j *job) reportCoverage() {
	result := j.result
	if j.objectErrors > maxObjectErrors {
		j.fail(CauseScript, "%s failed too", text.Count(j.objectErrors-maxObjectErrors, "more object"))
	}
	for _, fault := range j.pass.engine.Packs().Faults {
		j.fail(CauseUnreadable, "cannot read a knowledge pack: %v", fault)
	}
	if j.ctx.Err() == nil {
		j.reportGaps()
	}
	needsManagedFields := j.missesManagedFields()
	if needsManagedFields {
		j.coverage.lacking = append(j.coverage.lacking, managedFields)
	}
	if result.lacking = sortedSet(j.coverage.lacking); len(result.lacking) > 0 {
		j.warn(lackingWarning(result.lacking))
	}
	result.SkippedKinds = sortedSet(result.SkippedKinds)
	j.warnOfEmptyNamespaceSelectors()

	// Missing objects can mislead only an aggregated script. A per-object script does not compare objects with each
	// other.
	unreliable := needsManagedFields || j.aggregated() && (!result.Complete() || len(result.lacking) > 0 ||
		slices.ContainsFunc(j.selectors, func(s *selector) bool { return s.incomplete && s.Kind != v1alpha1.Wildcard }))
	for i := range result.Findings {
		finding := &result.Findings[i]
		if unreliable || slices.Contains(j.coverage.unindexed, finding.GroupKind()) {
			finding.Confidence = v1alpha1.ConfidenceLow
		}
		if known := result.Explanation; explains(j.pass.options.Explain, finding.ID) {
			known.Selected, known.Flagged = true, true
			known.Reason, known.Message, known.Confidence = finding.Reason, finding.Message, finding.Confidence
		}
	}
}

func (j *job) reportGaps() {
	gaps := j.coverage.gaps
	slices.SortStableFunc(gaps, func(a, b gap) int { return strings.Compare(a.name(), b.name()) })
	gaps = slices.CompactFunc(gaps, func(a, b gap) bool { return a.name() == b.name() })
	var failed []gap
	for _, failure := range gaps {
		if apierrors.IsForbidden(failure.err) {
			j.result.forbidden = append(j.result.forbidden, failure.name())
		} else {
			failed = append(failed, failure)
		}
	}
	if len(j.result.forbidden) > 0 {
		j.fail(CauseForbidden, "%s", forbiddenError(j.result.forbidden))
	}
	for _, failure := range failed[:min(len(failed), maxGapErrors)] {
		j.fail(CauseUnreadable, "cannot read %s: %v", failure.name(), failure.err)
	}
	if len(failed) > maxGapErrors {
		j.fail(CauseUnreadable, "cannot read %s either", text.Count(len(failed)-maxGapErrors, "more kind"))
	}
}

func (j *job) warnOfEmptyNamespaceSelectors() {
	for _, s := range j.selectors {
		if s.namespaceLabels != nil && !s.incomplete && j.ctx.Err() == nil && j.planned && !j.pass.namespaces.some(s.admitsNamespace) {
			j.warn(fmt.Sprintf("%s.namespaceSelector %q matches no namespace, so it selects no object", s.field, s.NamespaceSelector))
		}
	}
}
