package scan

import (
	"fmt"
	"hash/maphash"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/source"
)

// selectorFeed is the consumer for one selector and one kind. It filters the pages of a list, and sends the selected
// objects to the job.
type selectorFeed struct {
	job      *job
	selector *selector
	kind     source.Kind

	// These belong to the goroutine of the read.
	writer  segmentWriter
	summary listSummary

	// These belong to the goroutine of the job.
	kept     []segment
	selected []uint64
}

func (f *selectorFeed) accept(page []object.Object) bool {
	for i := range page {
		if f.job.ctx.Err() != nil {
			return false
		}
		if obj := &page[i]; f.selector.matches(obj) && f.inNamespace(obj) {
			f.take(obj)
		}
		if f.writer.full() {
			f.send()
		}
	}
	return true
}

func (f *selectorFeed) restart() {
	f.writer, f.summary = segmentWriter{}, listSummary{}
	f.job.events.put(f.job.ctx, feedEvent{feed: f, restart: true})
}

func (f *selectorFeed) end(failure *gap) {
	if !f.writer.empty() {
		f.send()
	}
	ended := f.summary
	if failure != nil {
		ended.gaps = append(ended.gaps, *failure)
	}
	f.writer, f.summary = segmentWriter{}, listSummary{}
	f.job.events.put(f.job.ctx, feedEvent{feed: f, end: &ended})
}

func (f *selectorFeed) send() {
	packed := f.writer.flush()
	f.job.trackMemory(packed.size())
	f.job.events.put(f.job.ctx, feedEvent{feed: f, segment: &packed})
}

func (f *selectorFeed) inNamespace(obj *object.Object) bool {
	s := f.selector
	switch {
	case s.narrowedTo != "" && obj.Namespace != s.narrowedTo:
		return false
	case s.Namespace != "" && obj.Namespace == s.Namespace:
		return true
	case s.namespaceLabels != nil:
		known := f.namespaceOf(obj)
		f.summary.lacksNamespaces = f.summary.lacksNamespaces || !known.exists
		return s.admitsNamespace(known)
	default:
		return s.Namespace == ""
	}
}

func (f *selectorFeed) namespaceOf(obj *object.Object) namespace {
	if obj.Namespace == "" {
		return namespace{}
	}
	known := f.job.pass.namespaces.get(obj.Namespace)
	if known.err != nil && len(f.summary.gaps) == 0 {
		f.summary.gaps = append(f.summary.gaps, gap{kind: namespaceKind().GroupKind, err: known.err, namespaceMarks: true})
	}
	return known
}

func (f *selectorFeed) take(obj *object.Object) {
	s, options := f.selector, &f.job.pass.options
	e := entry{Head: obj.Head}
	if !s.Evidence {
		dropped := obj.Terminating && (s.ExcludeDeleted == nil || *s.ExcludeDeleted)
		if (options.Namespace == "" || obj.Namespace == options.Namespace) && !isStore(obj) {
			f.summary.selected = append(f.summary.selected, maphash.Comparable(f.job.seed, obj.ID))
			mark := keepmark.Of(obj, f.job.result.Started)
			excluded := f.whyNotCandidate(obj, mark, dropped)
			e.candidate, e.keptUntil = excluded == nil, mark.End
			if explains(options.Explain, obj.ID) {
				f.summary.explanation = excluded
				if e.candidate {
					f.summary.explanation = &Explanation{Selected: true}
				}
			}
		}
		if dropped {
			return
		}
	}
	// An object that cannot be a finding is dropped, unless there is an aggregated script. That script needs it as
	// evidence: an ignored Pod still uses its ConfigMap.
	if !e.candidate && !f.job.aggregated() {
		return
	}
	f.job.noteUse(f.kind.Resource, obj)
	e.low = e.candidate && s.outsideDesiredSets(obj)
	e.restored = e.candidate && strings.Contains(string(obj.Annotations), "restored-from") && obj.Annotations.Has(v1alpha1.RestoredAnnotation)
	e.held = e.candidate && isHeldVolume(obj, f.job.result.Started)
	if e.candidate {
		e.team = f.job.pass.engine.teamIn(obj.Labels)
		e.size, e.measuring = f.measure(obj)
	}
	switch {
	case s.Evaluate == "" && !f.job.aggregated():
		f.writer.add(&e, nil)
	case s.MetadataOnly || len(s.Fields) > 0:
		trimmed := obj.Only(s.keptFields()...)
		f.writer.add(&e, &trimmed)
	default:
		f.writer.add(&e, obj)
	}
}

func isStore(obj *object.Object) bool {
	return strings.Contains(string(obj.Labels), "gleaner.dev") && obj.Labels.Has(v1alpha1.StoreLabel)
}

// whyNotCandidate returns the reason why a selected object cannot be a finding, or nil if it can.
func (f *selectorFeed) whyNotCandidate(obj *object.Object, mark keepmark.Mark, dropped bool) *Explanation {
	because := func(reason, format string, args ...any) *Explanation {
		return &Explanation{Selected: true, Reason: reason, Message: fmt.Sprintf(format, args...)}
	}
	if dropped {
		return because("Terminating", "it is already being deleted")
	}
	if mark.Keeps() {
		return because("Ignored", "it is marked %s", mark)
	}
	if mark := f.namespaceOf(obj).ignoredBy; mark != "" {
		return because("Ignored", "its namespace is marked %s", mark)
	}
	for i := range f.job.exclusions {
		if f.job.exclusions[i].matches(obj) {
			return because("Excluded", "it matches spec.exclude[%d]", i)
		}
	}
	return nil
}
