package controllers

import (
	"context"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// lanes gives a namespace one reconcile at a time. A team that floods the queue, or makes its reconciles slow, then holds
// one worker and not all of them.
type lanes struct {
	next reconcile.Reconciler
	// requeue puts a request at the end of the work queue.
	requeue func(reconcile.Request)

	mu   sync.Mutex
	busy map[string]bool
	// parked has the requests that came while their namespace was busy. The end of each reconcile lets one go.
	parked map[string][]reconcile.Request
}

func newLanes(next reconcile.Reconciler, requeue func(reconcile.Request)) *lanes {
	return &lanes{next: next, requeue: requeue, busy: map[string]bool{}, parked: map[string][]reconcile.Request{}}
}

// Reconcile implements reconcile.Reconciler.
func (l *lanes) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if !l.enter(request) {
		return reconcile.Result{}, nil
	}
	defer l.leave(request.Namespace)
	return l.next.Reconcile(ctx, request)
}

func (l *lanes) enter(request reconcile.Request) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.busy[request.Namespace] {
		l.busy[request.Namespace] = true
		return true
	}
	if parked := l.parked[request.Namespace]; !slices.Contains(parked, request) {
		l.parked[request.Namespace] = append(parked, request)
	}
	return false
}

func (l *lanes) leave(namespace string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.busy, namespace)
	parked := l.parked[namespace]
	if len(parked) == 0 {
		delete(l.parked, namespace)
		return
	}
	l.parked[namespace] = parked[1:]
	l.requeue(parked[0])
}
