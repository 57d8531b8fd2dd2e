package scan

import (
	"cmp"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/lua"
)

const (
	defaultReason = "Matched"
	manyFindings  = 50_000
)

// collect turns the candidates that the feeds have stored into findings. With an aggregated script, it takes only
// those that the script flagged. A finding's identity is always the one that was listed, never the one that a
// script returned.
func (j *job) collect(flagged map[flaggedKey]flaggedVerdict) {
	if j.aggregated() && len(flagged) == 0 {
		return
	}
	makeRoomFor(len(flagged))
	findings := make([]Finding, 0, len(flagged))
	var reader segmentReader
	var rest unmeasured
	for feed := range j.feeds(lua.Selection{}) {
		for _, packed := range feed.kept {
			for e := range reader.all(packed, feed.kind) {
				if j.aggregated() {
					key := flaggedKeyOf(e.ID)
					verdict, isFlagged := flagged[key]
					if !isFlagged || verdict.uid != "" && verdict.uid != e.UID {
						continue
					}
					verdict.matched = true
					flagged[key] = verdict
					j.applyVerdict(e, verdict)
				}
				if e.candidate {
					findings = append(findings, j.finding(feed, e))
					rest.add(feed.kind, e.ID, e.measuring)
				}
			}
		}
		feed.kept = nil
	}
	j.warnOfUnselected(flagged)
	j.result.Findings = sortAndMerge(findings)
	j.finishMeasuring(&rest)
}

// makeRoomFor returns unused memory to the system before a long list of findings is made. The list is one block, which
// does not fit in the gaps that a scan leaves in the heap.
func makeRoomFor(findings int) {
	if findings >= manyFindings {
		debug.FreeOSMemory()
	}
}

func (j *job) applyVerdict(e *entry, verdict flaggedVerdict) {
	texts := verdict.texts.Value()
	e.reason, e.message, e.low = texts.reason, texts.message, e.low || verdict.low
	e.app, e.risk = texts.app, texts.risk
	if verdict.uid != e.UID && e.candidate {
		e.low = true
		j.warn("aggregatedSelection returned objects that it built itself, without metadata.uid, so their findings have low confidence: return the objects that it was given")
	}
}

func (j *job) warnOfUnselected(flagged map[flaggedKey]flaggedVerdict) {
	maps.DeleteFunc(flagged, func(_ flaggedKey, verdict flaggedVerdict) bool { return verdict.matched })
	// The warning gives no names, because the script made them up and could have put a Secret value in them.
	if len(flagged) > 0 {
		j.warn(fmt.Sprintf("aggregatedSelection returned %s that it was not given, or whose identity it changed; only selected objects are reported", text.Count(len(flagged), "object")))
	}
}

func (j *job) finding(feed *selectorFeed, e *entry) Finding {
	finding := Finding{
		Head:           e.Head,
		Resource:       feed.kind.Resource,
		Policy:         j.result.Policy,
		Reason:         cmp.Or(e.reason, defaultReason),
		Message:        text.Clip(e.message, maxMessageBytes),
		Confidence:     v1alpha1.ConfidenceHigh,
		App:            e.app,
		Impact:         e.size,
		Team:           e.team,
		Wildcard:       feed.selector.Kind == v1alpha1.Wildcard,
		NamespaceNamed: e.Namespace != "" && feed.selector.Namespace == e.Namespace,
		Restored:       e.restored,
		Held:           e.held,
	}
	finding.Impact.Risk = e.risk
	if finding.KeptUntil = e.keptUntil; e.Namespace != "" {
		home := j.pass.namespaces.get(e.Namespace)
		if e.team == "" {
			finding.Team = j.pass.engine.teamIn(home.labels)
		}
		if home.keptUntil.After(e.keptUntil) {
			finding.KeptUntil = home.keptUntil
		}
	}
	if e.low {
		finding.Confidence = v1alpha1.ConfidenceLow
	}
	return finding
}

// sortAndMerge sorts findings, and merges those of an object that several selectors matched. The first one supplies the
// message.
func sortAndMerge(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Compare(b.ID) })
	merged := findings[:0]
	for _, finding := range findings {
		if len(merged) == 0 || merged[len(merged)-1].ID != finding.ID {
			merged = append(merged, finding)
			continue
		}
		first := &merged[len(merged)-1]
		first.App, first.Impact.Risk = cmp.Or(first.App, finding.App), cmp.Or(first.Impact.Risk, finding.Impact.Risk)
		first.Wildcard = first.Wildcard && finding.Wildcard
		first.NamespaceNamed = first.NamespaceNamed || finding.NamespaceNamed
		if finding.Confidence == v1alpha1.ConfidenceLow {
			first.Confidence = v1alpha1.ConfidenceLow
		}
	}
	return merged
}
