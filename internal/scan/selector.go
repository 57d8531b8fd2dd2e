package scan

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/lua"
)

// selector is a Cleaner's resource selector, with its state during one run.
type selector struct {
	*v1alpha1.ResourceSelector
	filter
	field string
	// narrowedTo is Options.Namespace if the selector's objects cannot be evidence, so that it is safe to list only that
	// namespace.
	narrowedTo string
	feeds      []*selectorFeed
	metrics    map[string]float64
	installed  bool
	incomplete bool
	// failed means that its script cannot run any more.
	failed bool
}

func (s *selector) keptFields() []string {
	if s.MetadataOnly {
		return nil
	}
	return s.Fields
}

// admitsNamespace reports whether a namespace matches namespaceSelector. A terminating namespace matches only for
// evidence, because its objects can still use others.
func (s *selector) admitsNamespace(known namespace) bool {
	return known.exists && (s.Evidence || !known.terminating) && s.namespaceLabels.Matches(known.labels)
}

// plan resolves the selectors to kinds, and reports whether the job can go on.
func (j *job) plan() bool {
	j.skip = newSkipList(j.resolveKindNames("spec.skipKinds", j.spec.SkipKinds, j.pass.catalog.Groups()))
	j.exclusions, _ = parseExclusions(j.spec.Exclude)
	for i := range j.exclusions {
		rule := &j.exclusions[i]
		rule.Kinds = j.resolveKindNames(fmt.Sprintf("spec.exclude[%d].kinds", i), rule.Kinds, []string{v1alpha1.Wildcard})
	}
	set := &j.spec.ResourcePolicySet
	// If a Cleaner marks no selector as evidence, its aggregated script may use any object as evidence. No list can then
	// be narrowed to one namespace.
	canNarrow := !j.aggregated() || set.References ||
		slices.ContainsFunc(set.ResourceSelectors, func(s v1alpha1.ResourceSelector) bool { return s.Evidence })
	hasCandidates := false
	for i := range set.ResourceSelectors {
		s := &selector{ResourceSelector: &set.ResourceSelectors[i], field: selectorField(i)}
		s.filter, _ = parseFilter(s.ResourceSelector, s.field)
		if !s.Evidence && canNarrow {
			s.narrowedTo = j.pass.options.Namespace
		}
		j.selectors = append(j.selectors, s)
		for _, kind := range j.kindsOf(s) {
			j.addFeed(s, kind)
		}
		hasCandidates = hasCandidates || !s.Evidence && len(s.feeds) > 0
	}
	// The script does not run without a kind that it compares against, because it would report everything as an orphan.
	if j.aggregated() && slices.ContainsFunc(j.result.Errors, func(e Error) bool { return e.Cause == CauseUnknownKind }) {
		return false
	}
	if set.References && j.aggregated() && (hasCandidates || j.pass.options.Explain != nil) {
		j.planIndex()
	}
	j.planned = true
	return true
}

func (j *job) kindsOf(s *selector) []source.Kind {
	if s.Evidence && !j.aggregated() || s.DesiredSets && !j.limitToDesired(s) {
		s.installed = true
		return nil
	}
	kinds, err := j.pass.catalog.Resolve(s.Group, s.Version, s.Kind)
	s.installed = len(kinds) > 0
	if s.Group == v1alpha1.Wildcard {
		for _, failure := range j.unreachableGroups() {
			s.incomplete = true
			j.noteGap(failure)
		}
	}
	if err != nil {
		j.noteUnresolved(s, err)
		return nil
	}
	if s.Kind != v1alpha1.Wildcard {
		return kinds
	}
	j.noteIfDumpIsPartial()
	return slices.DeleteFunc(kinds, j.skips)
}

func (j *job) skips(kind source.Kind) bool {
	skipped := j.skip.has(kind.GroupKind)
	if skipped {
		j.result.SkippedKinds = append(j.result.SkippedKinds, kind.String())
	}
	return skipped
}

func (j *job) unreachableGroups() []gap {
	var gaps []gap
	for _, group := range slices.Sorted(maps.Keys(j.pass.catalog.Unreachable)) {
		if j.skip.hasGroup(group) {
			j.result.SkippedKinds = append(j.result.SkippedKinds, group)
		} else {
			gaps = append(gaps, gap{kind: object.GroupKind{Group: group}, err: j.pass.catalog.Unreachable[group]})
		}
	}
	return gaps
}

func (j *job) noteUnresolved(s *selector, err error) {
	kind := object.GroupKind{Group: s.Group, Kind: s.Kind}
	dump := j.pass.catalog.Dump
	// optional excuses only a kind that is not installed. A kind that is installed in another version or spelling may
	// have objects.
	optional := s.Optional && !j.pass.catalog.Serves(s.Group, s.Kind)
	switch {
	case errors.Is(err, source.ErrUnreachable):
		s.incomplete, s.installed = true, true
		if s.Group != v1alpha1.Wildcard {
			j.noteGap(gap{kind: kind, err: err})
		}
	case optional && (dump == nil || dump.Whole):
	case dump != nil && strings.Contains(s.Group, "."):
		// Files cannot tell whether a custom kind is installed. Assume that it is, and record that the files lack
		// it.
		s.installed = true
		j.coverage.lacking = append(j.coverage.lacking, kind.Kind)
	case !optional:
		s.incomplete = true
		j.fail(CauseUnknownKind, "%s: %v", s.field, err)
	}
}

// limitToDesired limits a selector to the objects that the label selectors of the desired sets match. It returns false if
// there is no usable set.
func (j *job) limitToDesired(s *selector) bool {
	sets, err := j.desired(j.pass.desiredBefore)
	if err != nil {
		s.incomplete = true
		return false
	}
	for _, set := range sets {
		parsed, err := labels.Parse(set.Selector)
		if err != nil || parsed.Empty() {
			s.incomplete = true
			j.fail(CauseInvalid, "the set %s has the selector %q, which is empty or not valid", set.Name, set.Selector)
			continue
		}
		s.anyOf.add(wantedSet{Selector: parsed, set: &set})
	}
	return len(s.anyOf.all) > 0
}

// desired loads the desired sets. If the Cleaner has the param "selector", it adds a set without members for that
// selector.
func (j *job) desired(load func() ([]object.DesiredSet, error)) ([]object.DesiredSet, error) {
	sets, err := load()
	if err != nil {
		if !j.coverage.noDesired {
			j.coverage.gaps = append(j.coverage.gaps, gap{kind: object.GroupKind{Kind: recordedSet}, err: err})
		}
		j.coverage.noDesired = true
		return nil, err
	}
	selectorParam := j.spec.Params["selector"]
	if selectorParam != "" && !slices.ContainsFunc(sets, func(set object.DesiredSet) bool { return set.Selector == selectorParam }) {
		sets = append(slices.Clone(sets), object.DesiredSet{Name: "params.selector", Selector: selectorParam})
	}
	return sets, nil
}

func (j *job) addFeed(s *selector, kind source.Kind) {
	if j.leavesOutside(s, kind) {
		return
	}
	namesNamespaces := s.Namespace != "" || s.namespaceLabels != nil
	if !kind.Namespaced && namesNamespaces && s.Kind != v1alpha1.Wildcard {
		// The selector can match nothing, so mark it as incomplete. Otherwise an aggregated script would conclude
		// that the cluster has no such objects.
		s.incomplete = true
		j.warn(fmt.Sprintf("%s selects no object: a %s is in no namespace, so remove namespace and namespaceSelector", s.field, kind.Kind))
	}
	if !kind.Namespaced && (namesNamespaces || s.narrowedTo != "") {
		return
	}
	query := source.Query{Kind: kind, Namespace: s.narrowedTo, LabelSelector: s.serverSelector(), FieldSelector: s.FieldSelector}
	query.MetadataOnly = s.MetadataOnly || s.Evaluate == "" && !j.aggregated()
	if s.Namespace != "" && s.namespaceLabels == nil {
		if s.narrowedTo != "" && s.narrowedTo != s.Namespace {
			return
		}
		query.Namespace = s.Namespace
	}
	feed := &selectorFeed{job: j, selector: s, kind: kind}
	wanted := listRequest{Query: query, stage: stageRest, fallback: j.pass.options.Namespace, consumer: feed}
	if !s.Evidence && j.pass.readFirst[kind.GroupKind] {
		wanted.stage = stageToConfirm
	}
	s.feeds, j.listRequests = append(s.feeds, feed), append(j.listRequests, wanted)
	if j.aggregated() || s.Kind != v1alpha1.Wildcard {
		j.noteIfDumpLacks(kind.GroupKind)
	}
}

func (j *job) planIndex() {
	j.index = j.pass.indexFor(j.skip)
	for _, kind := range j.pass.catalog.Kinds {
		j.skips(kind)
	}
	for _, failure := range j.unreachableGroups() {
		j.noteIndexGap(failure)
	}
	j.noteIfDumpIsPartial()
	for _, wanted := range j.index.listRequests {
		j.noteIfDumpLacks(wanted.Kind.GroupKind)
	}
}

// feeds yields the feeds of a selection, in the order of the selectors.
func (j *job) feeds(selection lua.Selection) iter.Seq[*selectorFeed] {
	return func(yield func(*selectorFeed) bool) {
		for _, s := range j.selectors {
			if selection.Selector != "" && s.Name != selection.Selector || selection.Candidates && s.Evidence {
				continue
			}
			for _, feed := range s.feeds {
				if !yield(feed) {
					return
				}
			}
		}
	}
}

// shape returns a key that differs between feeds which give a script different JSON for the same object.
func (f *selectorFeed) shape() string {
	return fmt.Sprint(f.kind.Version, f.selector.MetadataOnly, f.selector.Fields)
}
