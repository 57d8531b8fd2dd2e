package controllers

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// These errors are the causes with which a run's context is canceled.
var (
	errEdited   = errors.New("the Cleaner was edited or suspended")
	errGone     = errors.New("the Cleaner was deleted, or left this controller's selector")
	errStopping = errors.New("the controller is stopping")
)

// idleAfter is how long after the last run its memory goes back to the system.
const idleAfter = 3 * time.Second

// runs gives each run a goroutine of its own, so that a slow one holds up neither Reconcile nor another Cleaner.
type runs struct {
	mu      sync.Mutex
	active  map[types.NamespacedName]activeRun
	queue   workqueue.TypedInterface[reconcile.Request]
	idle    *time.Timer
	stopped bool
	group   sync.WaitGroup
}

type activeRun struct {
	uid        types.UID
	generation int64
	cancel     context.CancelCauseFunc
}

func newRuns() *runs {
	return &runs{active: map[types.NamespacedName]activeRun{}, idle: time.AfterFunc(idleAfter, debug.FreeOSMemory)}
}

// connect receives the controller's work queue, so that the end of a run can queue a reconcile.
func (r *runs) connect(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.queue = queue
	return nil
}

func (r *runs) requeue(request reconcile.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.queue.Add(request)
}

// start calls work in the background. Its context keeps the values of ctx, and is canceled with one of the errors above.
func (r *runs) start(ctx context.Context, cleaner *v1alpha1.Cleaner, work func(context.Context)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return
	}
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	name := types.NamespacedName{Namespace: cleaner.Namespace, Name: cleaner.Name}
	r.active[name] = activeRun{uid: cleaner.UID, generation: cleaner.Generation, cancel: cancel}
	r.idle.Stop()
	r.group.Go(func() {
		defer cancel(nil)
		work(ctx)
		r.end(name)
	})
}

func (r *runs) end(name types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if delete(r.active, name); len(r.active) == 0 {
		r.idle.Reset(idleAfter)
	}
	r.queue.Add(reconcile.Request{NamespacedName: name})
}

// busy reports whether a run is under way. It cancels that run if the Cleaner has been edited, replaced or deleted (nil)
// since it started.
func (r *runs) busy(name types.NamespacedName, cleaner *v1alpha1.Cleaner) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	run, busy := r.active[name]
	switch {
	case !busy:
	case cleaner == nil || cleaner.UID != run.uid || cleaner.DeletionTimestamp != nil:
		run.cancel(errGone)
	case cleaner.Generation > run.generation:
		run.cancel(errEdited)
	}
	return busy
}

// Start waits for the manager to stop, then cancels all runs and lets them record what they have done.
func (r *runs) Start(ctx context.Context) error {
	<-ctx.Done()
	r.mu.Lock()
	r.stopped = true
	for _, run := range r.active {
		run.cancel(errStopping)
	}
	r.mu.Unlock()
	r.group.Wait()
	return nil
}

func (r *runs) running(name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, running := r.active[types.NamespacedName{Name: name}]
	return running
}
