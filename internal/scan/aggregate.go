package scan

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"unique"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/lua"
)

// flaggedKey identifies an object in little memory: all but its name is interned.
type flaggedKey struct {
	place unique.Handle[object.ID]
	name  string
}

func flaggedKeyOf(id object.ID) flaggedKey {
	return flaggedKey{unique.Make(object.ID{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace}), id.Name}
}

// flaggedVerdict is an aggregated script's verdict that an object matches. Its texts are interned, because thousands of
// verdicts tend to have the same ones.
type flaggedVerdict struct {
	uid   string
	texts unique.Handle[verdictTexts]
	low   bool
	// matched means that the object was among those selected.
	matched bool
}

type verdictTexts struct{ reason, message, app, risk string }

// aggregate runs the aggregated script, and turns its verdicts into findings.
func (j *job) aggregate() {
	j.activity = "running aggregatedSelection"
	flagged := map[flaggedKey]flaggedVerdict{}
	script := lua.Script{Name: "aggregatedSelection", Source: j.spec.ResourcePolicySet.AggregatedSelection}
	err := j.pass.engine.Lua.Aggregate(j.ctx, script, j.env(), host{j}, func(verdict lua.Verdict) {
		if !verdict.Matching {
			j.explainKept(&entry{Head: object.Head{ID: verdict.ID}, candidate: true}, verdict.Reason, verdict.Message)
			return
		}
		key := flaggedKeyOf(verdict.ID)
		first, again := flagged[key]
		if !again {
			first = flaggedVerdict{uid: verdict.UID, texts: unique.Make(verdictTexts{verdict.Reason, verdict.Message, verdict.App, verdict.Risk})}
		}
		first.low = first.low || verdict.Low
		flagged[key] = first
	})
	if err != nil {
		j.failScript(err)
	}
	j.leaveIndex() // The findings need its memory.
	j.collect(flagged)
}

// host implements lua.Host: it gives the aggregated script the job's objects and references.
type host struct{ *job }

func (h host) Objects(selection lua.Selection) iter.Seq2[lua.Item, error] {
	return func(yield func(lua.Item, error) bool) {
		if err := h.checkName(selection.Selector); err != nil {
			yield(lua.Item{}, err)
			return
		}
		feeds := slices.Collect(h.feeds(selection))
		feedsOfKind := map[object.GroupKind]int{}
		for _, feed := range feeds {
			feedsOfKind[feed.kind.GroupKind]++
		}
		type objectShape struct {
			id    object.ID
			shape string
		}
		seen := map[objectShape]bool{}
		var reader segmentReader
		for _, feed := range feeds {
			var shape string
			if !selection.Candidates {
				shape = feed.shape()
			}
			for _, packed := range feed.kept {
				for e, body := range reader.all(packed, feed.kind) {
					if selection.Candidates && !e.candidate || seen[objectShape{e.ID, shape}] {
						continue
					}
					if feedsOfKind[feed.kind.GroupKind] > 1 {
						seen[objectShape{e.ID, shape}] = true
					}
					if !yield(lua.Item{ID: e.ID, JSON: body}, nil) {
						return
					}
				}
			}
		}
	}
}

// checkName refuses an unknown selector name. Otherwise a typo would look like a selector that has no objects.
func (h host) checkName(name string) error {
	var names []string
	for _, s := range h.selectors {
		names = append(names, s.Name)
	}
	if name == "" || slices.Contains(names, name) {
		return nil
	}
	return fmt.Errorf("no selector is named %q%s", name, text.Suggest(name, names))
}

func (h host) View(name string) (lua.View, error) {
	dump := h.pass.catalog.Dump
	view := lua.View{Complete: name != "" || !h.coverage.indexIncomplete && !h.coverage.noDesired, ManagedFields: dump == nil || !dump.NoManagedFields}
	view.Skipped, view.Explained = h.skip.within(h.pass.catalog), h.pass.options.Explain
	for _, s := range h.selectors {
		if name == "" || s.Name == name {
			view.Complete = view.Complete && !s.incomplete
			view.Installed = view.Installed || s.installed
		}
	}
	h.limitView(&view, name)
	return view, h.checkName(name)
}

func (h host) Referrers(id object.ID) ([]object.Reference, error) {
	if h.index == nil {
		return nil, h.noIndex()
	}
	return h.index.Referrers(id), nil
}

func (h host) References(id object.ID) ([]object.Reference, error) {
	if h.index == nil {
		return nil, h.noIndex()
	}
	return h.index.References(id), nil
}

func (h host) Relations(id object.ID) ([]object.Relation, error) {
	if h.index == nil {
		return nil, h.noIndex()
	}
	return h.index.Relations(id), nil
}

func (h host) PodSources(namespace string) ([]object.PodSource, error) {
	if h.index == nil {
		return nil, h.noIndex()
	}
	return h.index.PodSources(namespace), nil
}

// noIndex returns the error for a script that asks for references when there is no index. It returns nil if the Cleaner
// did ask for the index, which was then not built because there are no candidates.
func (h host) noIndex() error {
	if h.spec.ResourcePolicySet.References {
		return nil
	}
	return errors.New("set resourcePolicySet.references to true to ask for references")
}

func (h host) Desired() ([]object.DesiredSet, error) {
	// The error can be dropped here: desired has recorded it as a gap, and the script learns of it from
	// gleaner.complete().
	sets, _ := h.desired(h.pass.desiredAfter)
	return sets, nil
}
