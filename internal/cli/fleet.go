package cli

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

const (
	// maxContextsAtOnce bounds memory, since each context has Lua workers of its own.
	maxContextsAtOnce = 4
	// fleetPatience is how long a result waits for the contexts before it. Clusters of about the same speed then come
	// out in the same order every time, and a slow one is passed.
	fleetPatience = 2 * time.Second
)

// scanFleet scans every context, and calls take with one result at a time. A dead cluster is a result with an error.
func (a *app) scanFleet(parent context.Context, flags *scanFlags, cleaners []*v1alpha1.Cleaner, take func(render.Result) error) error {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	line := &fleetProgress{progress: a.newProgress(), contexts: len(a.contexts)}
	defer line.clear()
	// The channel has no buffer, so a reader that falls behind stops further scans, and results do not pile up.
	results := make(chan placedResult)
	go func() {
		defer close(results)
		var scans errgroup.Group
		scans.SetLimit(maxContextsAtOnce)
		for place, name := range slices.Sorted(slices.Values(a.contexts)) {
			scans.Go(func() error {
				result, err := a.scanOne(ctx, flags, a.kubeIn(name), cleaners, line.update)
				if err != nil {
					result = render.Failed(err)
				}
				line.done.Add(1)
				results <- placedResult{place: place, result: result.InContext(name)}
				return nil
			})
		}
		_ = scans.Wait() // Each failure is in a result.
	}()
	err := inTurn(results, func(result render.Result) error {
		line.writing.Lock()
		defer line.writing.Unlock()
		line.clear()
		return take(result)
	})
	cancel()
	for range results {
		// After an error, this waits for the scans to end their workers.
	}
	return err
}

type placedResult struct {
	place  int
	result render.Result
	due    time.Time
}

// inTurn hands results on in the order of their places, but lets none wait longer than fleetPatience.
func inTurn(results <-chan placedResult, take func(render.Result) error) error {
	waiting, next := map[int]placedResult{}, 0
	var overdue <-chan time.Time
	for {
		select {
		case arrived, open := <-results:
			if !open {
				return nil
			}
			arrived.due = time.Now().Add(fleetPatience)
			waiting[arrived.place] = arrived
		case <-overdue:
		}
		for place, each := range waiting {
			if !time.Now().Before(each.due) {
				next = max(next, place)
			}
		}
		for _, place := range slices.Sorted(maps.Keys(waiting)) {
			if place > next {
				break
			}
			if err := take(waiting[place].result); err != nil {
				return err
			}
			delete(waiting, place)
			next = max(next, place+1)
		}
		if overdue = nil; len(waiting) > 0 {
			first := slices.MinFunc(slices.Collect(maps.Values(waiting)), func(a, b placedResult) int { return a.due.Compare(b.due) })
			overdue = time.After(time.Until(first.due))
		}
	}
}

// fleetProgress is one progress line for all contexts.
type fleetProgress struct {
	*progress
	contexts int
	done     atomic.Int64
	// writing is held while results go to the terminal.
	writing sync.Mutex
}

func (p *fleetProgress) update(scan.Progress) {
	if p.writing.TryLock() {
		defer p.writing.Unlock()
		p.show("Scanning: %d of %s done", p.done.Load(), text.Count(p.contexts, "context"))
	}
}
