package web

import (
	"cmp"
	"context"
	"fmt"
	"sync"
)

// turnsPerVisitor is how many of one user's requests are worked on at a time. A page may hold a whole backup in memory and
// send hundreds of requests, so this bounds what one user costs, without making the others wait.
const turnsPerVisitor = 4

// turns has a queue for each user who has a request under way.
type turns struct {
	mu     sync.Mutex
	byUser map[string]*queue
}

type queue struct {
	slots chan struct{}
	// requests counts those that have a slot or wait for one.
	requests int
}

// take waits for one of the visitor's turns, and calls work in it.
func (t *turns) take(ctx context.Context, v *visitor, work func() error) error {
	user := cmp.Or(v.name, v.config.BearerToken)
	own := t.count(user, 1)
	defer t.count(user, -1)
	select {
	case own.slots <- struct{}{}:
		defer func() { <-own.slots }()
		return work()
	case <-ctx.Done():
		return fmt.Errorf("wait for your other pages to load: %w", ctx.Err())
	}
}

// count notes that a request has come or gone, and returns the user's queue.
func (t *turns) count(user string, change int) *queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	own := t.byUser[user]
	if own == nil {
		own = &queue{slots: make(chan struct{}, turnsPerVisitor)}
		t.byUser[user] = own
	}
	if own.requests += change; own.requests == 0 {
		delete(t.byUser, user)
	}
	return own
}
