package web

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestOneUserHasOnlyAFewTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all, finish := turns{byUser: map[string]*queue{}}, make(chan struct{})
		take := func(user string, work func() error) error {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			return all.take(ctx, &visitor{name: user, config: &rest.Config{}}, work)
		}
		var busy sync.WaitGroup
		for range turnsPerVisitor {
			busy.Go(func() { _ = take("ann", func() error { <-finish; return nil }) })
		}
		synctest.Wait()
		nothing := func() error { return nil }
		testkit.Same(t, true, errors.Is(take("ann", nothing), context.DeadlineExceeded))
		must(t, take("rob", nothing))
		close(finish)
		must(t, take("ann", nothing))
		busy.Wait()
		testkit.Same(t, 0, len(all.byUser))
	})
}
