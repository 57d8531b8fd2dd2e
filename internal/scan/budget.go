package scan

import (
	"cmp"
	"sync/atomic"
)

const minHeld = 256 << 20

// memoryUsage counts an engine's unfinished jobs and the bytes of the segments that they hold, over all its passes.
type memoryUsage struct {
	jobs, held atomic.Int64
}

// budget limits the total size of the segments that jobs hold. When the limit is passed, only the jobs that hold more
// than an equal share fail.
type budget struct {
	*memoryUsage
	limit int64
}

func (e *Engine) budget() budget {
	return budget{&e.memoryUsage, cmp.Or(e.HeldCap, max(e.MaxHeld, minHeld))}
}

func (b budget) share() int64 { return b.limit / max(b.jobs.Load(), 1) }

// charge adds size, which may be negative, to one job's account, and reports whether the job may go on.
func (b budget) charge(account *atomic.Int64, size int64) bool {
	total, own := b.held.Add(size), account.Add(size)
	return total <= b.limit || own <= b.share()
}

func (b budget) release(account *atomic.Int64) { b.held.Add(-account.Swap(0)) }
