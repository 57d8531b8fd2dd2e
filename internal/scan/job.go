package scan

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"sync/atomic"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/signals"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/lua"
)

const (
	maxMessageBytes = 4096
	maxNotes        = 50
)

// job is the scan of one Cleaner within a pass.
type job struct {
	pass    *pass
	request *request
	spec    *v1alpha1.CleanerSpec
	ctx     context.Context
	cancel  context.CancelCauseFunc
	seed    maphash.Seed
	events  *eventQueue
	held    atomic.Int64
	use     useRecord

	// These are fixed once the job is planned.
	skip         skipList
	exclusions   []exclusion
	selectors    []*selector
	listRequests []listRequest
	index        *index
	// planned is false for a job that ended before anything was read.
	planned bool

	// These belong to the goroutine of the job.
	result   *Result
	coverage coverage
	unseen   unseen
	signals  *signals.Reader
	// activity is what the job is doing, worded to complete "timed out while ...".
	activity string
	// objectErrors counts the objects that a script failed on.
	objectErrors int
	// stopReported is set once the result has an error that says why the context ended.
	stopReported bool
}

func newJob(p *pass, r *request) *job {
	j := &job{pass: p, request: r, spec: &r.cleaner.Spec, seed: maphash.MakeSeed(), events: newEventQueue(p.budget), activity: "reading objects"}
	j.result = &Result{Policy: r.cleaner.Name, Started: p.engine.Time(), Selected: map[object.GroupKind]int{}}
	if p.options.Explain != nil {
		j.result.Explanation = &Explanation{}
	}
	timed, release := context.WithTimeout(r.ctx, j.spec.RunTimeout())
	j.ctx, j.cancel = context.WithCancelCause(timed)
	context.AfterFunc(j.ctx, release)
	j.signals = signals.New(p.engine.Source, p.engine.MetricHosts).Within(p.options.Only())
	return j
}

func (j *job) aggregated() bool { return j.spec.ResourcePolicySet.AggregatedSelection != "" }

func (j *job) validate() bool {
	if options := &j.pass.options; options.NamespaceOnly && options.Namespace == "" {
		j.fail(CauseInvalid, "a scan of one namespace needs its name")
	}
	for _, problem := range j.pass.engine.Validate(j.ctx, j.request.cleaner) {
		if !problem.Warning && j.ctx.Err() == nil {
			j.fail(CauseInvalid, "%s", problem)
		}
	}
	return j.result.Complete() && j.ctx.Err() == nil
}

func (j *job) run() {
	defer j.finish()
	if err := recoverPanic(j.work); err != nil {
		j.fail(CauseScript, "%v", err)
	}
}

// recoverPanic turns a panic into an error, so that a bug fails one run and the controller's other Cleaners go on.
func recoverPanic(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in Gleaner: %v", cause)
		}
	}()
	work()
	return nil
}

func (j *job) work() {
	j.fetchMetrics()
	whole := j.receive() && j.awaitIndex()
	switch {
	case !j.aggregated():
		j.collect(nil)
	case whole:
		j.aggregate()
	}
	j.countSelected()
}

// receive processes the events of the job's feeds until every list has ended. It returns false if the job's context ends
// first.
func (j *job) receive() bool {
	var evaluator evaluator
	for open := len(j.listRequests); open > 0; {
		event, ok := j.events.take(j.ctx)
		switch {
		case !ok:
			return false
		case event.segment != nil && event.feed.selector.Evaluate == "":
			event.feed.kept = append(event.feed.kept, *event.segment)
		case event.segment != nil:
			evaluator.evaluate(event.feed, *event.segment)
			j.trackMemory(-event.segment.size())
		case event.restart:
			for _, discarded := range event.feed.kept {
				j.trackMemory(-discarded.size())
			}
			event.feed.kept = nil
		default:
			j.recordListSummary(event.feed, event.end)
			open--
		}
	}
	return true
}

func (j *job) recordListSummary(feed *selectorFeed, ended *listSummary) {
	feed.selected = ended.selected
	for _, failure := range ended.gaps {
		feed.selector.incomplete = true
		j.noteGap(failure)
	}
	if ended.lacksNamespaces && j.pass.catalog.Dump != nil {
		j.coverage.lacking = append(j.coverage.lacking, namespaceKind().Kind)
	}
	// A script's verdict may already be recorded. It is more specific, so it is kept.
	if known := j.result.Explanation; ended.explanation != nil && known.Message == "" {
		*known = *ended.explanation
	}
}

func (j *job) awaitIndex() bool {
	if j.index == nil {
		return true
	}
	select {
	case <-j.ctx.Done():
		return false
	case <-j.index.sealed:
	}
	for _, failure := range j.index.gaps {
		j.noteIndexGap(failure)
	}
	if target := j.pass.options.Explain; target != nil {
		j.result.Explanation.Referrers = j.index.Referrers(*target)
	}
	return true
}

func (j *job) countSelected() {
	hashes := map[object.GroupKind][]uint64{}
	for feed := range j.feeds(lua.Selection{}) {
		hashes[feed.kind.GroupKind] = append(hashes[feed.kind.GroupKind], feed.selected...)
	}
	for kind, ofKind := range hashes {
		slices.Sort(ofKind)
		if count := len(slices.Compact(ofKind)); count > 0 {
			j.result.Selected[kind] = count
		}
	}
}

// trackMemory adds size to the bytes that the job holds, and cancels the job if it is over budget. It is also called from
// the goroutines of the reads.
func (j *job) trackMemory(size int64) {
	if !j.pass.budget.charge(&j.held, size) && size > 0 {
		j.cancel(Error{Cause: CauseScript, Message: fmt.Sprintf(
			"the selected objects, with those of any other running Cleaners, take more than %d MiB even when compressed: "+
				"narrow the selectors, set metadataOnly or fields, or raise --lua-memory",
			j.pass.budget.limit>>20)})
	}
}

func (j *job) env() lua.Env {
	env := lua.Env{
		Params:    j.spec.Params,
		Knowledge: j.pass.engine.Packs(),
		LastUse:   j.lastUse,
		Now:       j.result.Started,
		Note:      func(note string) { j.result.Notes = appendNote(j.result.Notes, note) },
		Warn:      j.warn,
	}
	if show := j.pass.options.Print; show != nil {
		env.Print = func(line string) { show(j.result.Policy, line) }
	}
	return env
}

func (j *job) warn(warning string) { j.result.Warnings = appendNote(j.result.Warnings, warning) }

func appendNote(notes []string, note string) []string {
	if note = text.Clip(note, maxMessageBytes); len(notes) >= maxNotes || slices.Contains(notes, note) {
		return notes
	}
	return append(notes, note)
}

func (j *job) fail(cause Cause, format string, args ...any) {
	j.result.Errors = append(j.result.Errors, Error{Cause: cause, Message: text.Clip(fmt.Sprintf(format, args...), maxMessageBytes)})
}

// failScript records an error that ended a script. After a timeout, the script's own error has the line and the object.
func (j *job) failScript(err error) {
	switch {
	case j.ctx.Err() == nil:
		j.fail(CauseScript, "%v", err)
	case errors.Is(context.Cause(j.ctx), context.DeadlineExceeded) && !j.stopReported:
		j.fail(CauseTimeout, "%v (spec.timeout is %s)", err, j.spec.RunTimeout())
		j.stopReported = true
	}
}

// finishIfFailed runs a preparatory step, and finishes the job if the step fails.
func (j *job) finishIfFailed(step func() (ok bool)) (finished bool) {
	if step() {
		return false
	}
	j.finish()
	return true
}

func (j *job) finish() {
	if j.ctx.Err() != nil && !j.stopReported {
		// This error goes first, because any other error is probably its consequence.
		j.result.Errors = slices.Insert(j.result.Errors, 0, interrupted(j.ctx, j.request.cleaner, j.activity))
	}
	j.applyUse()
	j.reportNamespaceOnly()
	j.reportCoverage()
	j.cancel(nil)
	j.events.discard()
	j.leaveIndex()
	for feed := range j.feeds(lua.Selection{}) {
		feed.kept = nil
	}
	j.pass.budget.release(&j.held)
	j.pass.budget.jobs.Add(-1)
	j.request.result <- j.result
}

func interrupted(ctx context.Context, cleaner *v1alpha1.Cleaner, activity string) Error {
	cause := context.Cause(ctx)
	if own, ok := errors.AsType[Error](cause); ok {
		return own
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Error{Cause: CauseTimeout, Message: fmt.Sprintf("timed out while %s (spec.timeout is %s)", activity, cleaner.Spec.RunTimeout())}
	}
	return Error{Cause: CauseCanceled, Message: fmt.Sprintf("stopped while %s: %v", activity, cause)}
}
