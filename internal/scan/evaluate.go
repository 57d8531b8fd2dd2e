package scan

import (
	"golang.org/x/sync/errgroup"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/lua"
)

const (
	// maxObjectErrors limits the errors that are listed, because a script that fails on one object often fails on all of
	// them.
	maxObjectErrors = 5
	maxLogFetches   = 4
)

func (j *job) fetchMetrics() {
	for _, s := range j.selectors {
		if len(s.MetricQueries) == 0 || s.Evaluate == "" {
			continue
		}
		var err error
		if s.metrics, err = j.signals.Metrics(j.ctx, s.ResourceSelector); err != nil {
			s.failed, s.incomplete = true, true
			j.fail(CauseUnreadable, "%s.metricQueries: %v", s.field, err)
		}
	}
}

// evaluator runs selectors' scripts, a segment at a time.
type evaluator struct {
	reader segmentReader
	writer segmentWriter
}

// evaluate runs the selector's script on a segment, and keeps the objects that match in the feed.
func (v *evaluator) evaluate(feed *selectorFeed, packed segment) {
	j, s := feed.job, feed.selector
	if s.failed {
		return
	}
	entries, inputs := v.unpack(feed, packed)
	entries, inputs = j.attachSignals(s, entries, inputs)
	if len(inputs) == 0 {
		return
	}
	verdicts, err := j.pass.engine.Lua.Evaluate(j.ctx, lua.Script{Name: s.field + ".evaluate", Source: s.Evaluate}, j.env(), s.metrics, inputs)
	if err != nil {
		s.failed, s.incomplete = true, true
		j.failScript(err)
		return
	}
	for i, verdict := range verdicts {
		e := &entries[i]
		switch {
		case verdict.Err != nil:
			j.failObject(s, CauseScript, verdict.Err)
			j.explainKept(e, "ScriptError", verdict.Err.Error())
		case !verdict.Matching:
			j.explainKept(e, verdict.Reason, verdict.Message)
		case j.aggregated():
			e.low = e.low || verdict.Low
			v.writer.add(e, inputs[i].Object)
		default:
			e.low, e.reason, e.message = e.low || verdict.Low, verdict.Reason, verdict.Message
			e.app, e.risk = verdict.App, verdict.Risk
			v.writer.add(e, nil)
		}
	}
	if !v.writer.empty() {
		matched := v.writer.flush()
		j.trackMemory(matched.size())
		feed.kept = append(feed.kept, matched)
	}
}

func (v *evaluator) unpack(feed *selectorFeed, packed segment) ([]entry, []lua.Input) {
	var entries []entry
	var inputs []lua.Input
	for e, body := range v.reader.all(packed, feed.kind) {
		obj, err := object.ParseAs(feed.kind.GroupKind, feed.kind.Version, string(body))
		if err != nil {
			feed.job.failObject(feed.selector, CauseUnreadable, err)
			continue
		}
		// Take the identity from the entry, because the JSON of an object from a file may lack its namespace.
		obj.Head = e.Head
		entries, inputs = append(entries, *e), append(inputs, lua.Input{Object: &obj})
	}
	return entries, inputs
}

// attachSignals fetches each object's events and logs. It drops an object for which that fails, because the script would
// conclude that the object has none.
func (j *job) attachSignals(s *selector, entries []entry, inputs []lua.Input) ([]entry, []lua.Input) {
	if !s.IncludeEvents && s.LogSource == nil {
		return entries, inputs
	}
	failures := make([]error, len(inputs))
	var fetches errgroup.Group
	fetches.SetLimit(maxLogFetches)
	for i := range inputs {
		fetches.Go(func() error {
			inputs[i].Signals, failures[i] = j.signals.For(j.ctx, s.ResourceSelector, inputs[i].Object)
			return nil
		})
	}
	_ = fetches.Wait() // The failures are per object.
	known := 0
	for i, err := range failures {
		if err != nil {
			j.failObject(s, causeOf(err), err)
			continue
		}
		entries[known], inputs[known] = entries[i], inputs[i]
		known++
	}
	return entries[:known], inputs[:known]
}

func (j *job) failObject(s *selector, cause Cause, err error) {
	s.incomplete = true
	if j.ctx.Err() != nil {
		return
	}
	if j.objectErrors++; j.objectErrors <= maxObjectErrors {
		j.fail(cause, "%v", err)
	}
}

func (j *job) explainKept(e *entry, reason, message string) {
	if e.candidate && explains(j.pass.options.Explain, e.ID) {
		known := j.result.Explanation
		known.Selected, known.Reason, known.Message = true, reason, message
	}
}
