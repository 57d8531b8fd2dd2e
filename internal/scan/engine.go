package scan

import (
	"context"
	"sync"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/scan/signals"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/source/audit"
	"gleaner.dev/gleaner/knowledge"
	"gleaner.dev/gleaner/lua"
)

// Engine scans one source. It is safe for concurrent use.
type Engine struct {
	Source source.Source
	Lua    *lua.Pool
	// Now is the clock that scripts see. Nil means time.Now.
	Now func() time.Time
	// MaxHeld limits the compressed bytes of selected objects that all scans together keep for scripts. It is at least 256 MiB.
	MaxHeld int64
	// HeldCap, if set, takes the place of MaxHeld, and has no minimum.
	HeldCap int64
	// MetricHosts are the hosts that a Cleaner's metricSource may call. The zero value allows none.
	MetricHosts signals.AllowedHosts
	// TeamLabel is the label that names an object's team. Empty means DefaultTeamLabel.
	TeamLabel string
	// Prices are used to work out each finding's monthly cost. With nil, findings have no cost.
	Prices *impact.Prices
	// Knowledge is what is known of other projects. Nil means the built-in packs. Its faults make every scan incomplete.
	Knowledge *knowledge.Base
	// Audit loads the summary of the audit logs, and is called for each scan. Nil means that there are no audit
	// logs.
	Audit audit.Loader

	loadBuiltIn sync.Once
	builtIn     *knowledge.Base
	memoryUsage memoryUsage
}

// Options limit a scan or report on its progress. The zero value scans all namespaces and reports nothing.
type Options struct {
	// Namespace limits the candidates to one namespace. Evidence and referrers are still read from all namespaces.
	Namespace string
	// NamespaceOnly reads nothing outside Namespace, and counts that as complete.
	NamespaceOnly bool
	// Desired loads the desired sets, which list the objects that should exist. It is called only for Cleaners that
	// use them, and may be called more than once.
	Desired func(context.Context) ([]object.DesiredSet, error)
	// Explain asks for each Cleaner's verdict on one object.
	Explain *object.ID
	// Progress and Print are called from several goroutines.
	Progress func(Progress)
	Print    func(policy, line string)
}

// Progress tells how far the read has come.
type Progress struct {
	Lists, ListsDone, Objects int
}

// Packs returns Knowledge, or the built-in packs if that is nil.
func (e *Engine) Packs() *knowledge.Base {
	if e.Knowledge != nil {
		return e.Knowledge
	}
	e.loadBuiltIn.Do(func() { e.builtIn = knowledge.Load() })
	return e.builtIn
}

// Scan returns a result for each Cleaner, in order. They share one read of each kind.
func (e *Engine) Scan(ctx context.Context, options Options, cleaners ...*v1alpha1.Cleaner) []*Result {
	requests := make([]*request, len(cleaners))
	for i, cleaner := range cleaners {
		requests[i] = newRequest(ctx, cleaner)
	}
	newPass(e, options).run(requests)
	results := make([]*Result, len(requests))
	findings := 0
	for i, request := range requests {
		results[i] = <-request.result
		findings += len(results[i].Findings)
	}
	makeRoomFor(findings) // Callers join the results.
	unifyGapMessages(results)
	return results
}

// Confirm repeats a scan on a fresh read that it shares with no other Cleaner. It lists the kinds of the first result's
// findings before all others. The evidence is then newer than the candidates, so it cannot miss a use that began before a
// candidate was read.
func (e *Engine) Confirm(ctx context.Context, options Options, cleaner *v1alpha1.Cleaner, first *Result) *Result {
	pass := newPass(e, options)
	pass.readFirst = map[object.GroupKind]bool{}
	for i := range first.Findings {
		pass.readFirst[first.Findings[i].GroupKind()] = true
	}
	only := newRequest(ctx, cleaner)
	pass.run([]*request{only})
	return <-only.result
}

// Time returns the time on the engine's clock.
func (e *Engine) Time() time.Time {
	if e.Now == nil {
		return time.Now()
	}
	return e.Now()
}

// request is one Cleaner to scan, with the channel that receives its result.
type request struct {
	ctx     context.Context
	cleaner *v1alpha1.Cleaner
	result  chan *Result
}

func newRequest(ctx context.Context, cleaner *v1alpha1.Cleaner) *request {
	return &request{ctx: ctx, cleaner: cleaner, result: make(chan *Result, 1)}
}
