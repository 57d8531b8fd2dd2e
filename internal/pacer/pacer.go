// Package pacer decides how much garbage a process may gather before Go collects it.
//
// No single GC percentage suits both a small heap, which is then collected hundreds of times a second, and a large one,
// which then takes far more memory than it uses.
package pacer

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// smallestHeap is the size that Go assumes for a smaller heap.
const smallestHeap = 4 << 20

type pacer struct {
	bytes   uint64
	percent int

	mu      sync.Mutex
	stopped bool
}

// Start allows garbage of so many bytes, or of a percentage of the live heap if that is more. A memory limit still holds.
func Start(bytes uint64, percent int) (stop func()) {
	p := &pacer{bytes: bytes, percent: percent}
	p.adjust()
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stopped = true
	}
}

// adjust sets the percentage for the current heap, and has itself called again after the next collection.
func (p *pacer) adjust() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(p.percent, int(100*p.bytes/max(live[0].Value.Uint64(), smallestHeap))))
	// A value with a pointer gets an allocation of its own, so the next collection is sure to find it unused.
	runtime.AddCleanup(new(*byte), (*pacer).adjust, p)
}
