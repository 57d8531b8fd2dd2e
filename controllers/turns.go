package controllers

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/lua"
)

// turns decides when the runs of NamespacedCleaners start. A namespace has one run at a time, and only that one waits for
// a slot, so namespaces take turns however many Cleaners each has. Every slot has a Lua pool of its own.
type turns struct {
	limits TenantOptions
	pools  []*lua.Pool
	// free has the pools of the slots that no run holds. A channel serves its receivers in order.
	free chan *lua.Pool

	mu     sync.Mutex
	queues map[string]*namespaceQueue
}

// namespaceQueue is what turns remembers of one namespace.
type namespaceQueue struct {
	one *semaphore.Weighted
	// starts limits the namespace as a whole, or deleting a Cleaner and creating another would lift the limit on each.
	starts *rate.Limiter
	// started has the recent start of each Cleaner, and runs counts those that wait or are under way.
	started map[string]time.Time
	runs    int
}

func newTurns(limits TenantOptions) *turns {
	t := &turns{limits: limits, free: make(chan *lua.Pool, limits.ConcurrentRuns), queues: map[string]*namespaceQueue{}}
	for range limits.ConcurrentRuns {
		pool := lua.NewSingle(limits.LuaMemory, "select less, or ask an administrator to raise --namespaced-lua-memory")
		t.pools = append(t.pools, pool)
		t.free <- pool
	}
	return t
}

func (t *turns) close() {
	for _, pool := range t.pools {
		pool.Close()
	}
}

// await returns once a Cleaner may run, with the pool for its scripts and the function that ends its turn. lastRun comes
// from its status, and carries the interval over a restart or a move to another shard.
func (t *turns) await(ctx context.Context, cleaner client.ObjectKey, lastRun *metav1.Time) (pool *lua.Pool, end func(), err error) {
	queue, last := t.join(cleaner)
	defer func() {
		if err != nil {
			t.leave(queue)
		}
	}()
	if lastRun != nil && lastRun.After(last) {
		last = lastRun.Time
	}
	select {
	case <-time.After(min(time.Until(last.Add(t.limits.MinInterval)), t.limits.MinInterval)):
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	if err := queue.one.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	if err = queue.starts.Wait(ctx); err == nil {
		select {
		case pool = <-t.free:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil {
		queue.one.Release(1)
		return nil, nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	queue.started[cleaner.Name] = time.Now()
	return pool, func() {
		t.free <- pool
		queue.one.Release(1)
		t.leave(queue)
	}, nil
}

// join returns a Cleaner's queue, and when it last started. It also forgets what no longer limits anyone.
func (t *turns) join(cleaner client.ObjectKey) (*namespaceQueue, time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for namespace, queue := range t.queues {
		for name, start := range queue.started {
			if time.Since(start) >= t.limits.MinInterval {
				delete(queue.started, name)
			}
		}
		if queue.runs == 0 && len(queue.started) == 0 {
			delete(t.queues, namespace)
		}
	}
	queue := t.queues[cleaner.Namespace]
	if queue == nil {
		every := rate.Every(t.limits.MinInterval / time.Duration(t.limits.MaxCleaners))
		queue = &namespaceQueue{one: semaphore.NewWeighted(1), starts: rate.NewLimiter(every, t.limits.MaxCleaners), started: map[string]time.Time{}}
		t.queues[cleaner.Namespace] = queue
	}
	queue.runs++
	return queue, queue.started[cleaner.Name]
}

func (t *turns) leave(queue *namespaceQueue) {
	t.mu.Lock()
	defer t.mu.Unlock()
	queue.runs--
}
