package notify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
)

// postsAtOnce keeps a notification with hundreds of teams from opening a connection for each.
const postsAtOnce = 8

// letter is a message with its destination.
type letter struct {
	destination
	// compose is called when the letter's turn comes.
	compose func() message
}

// sendAll posts each letter, and calls done with its place and its error. Calls of done may overlap.
// Letters that have not had their turn after longestWait fail, so that the caller has time to record the rest.
func (n *Notifier) sendAll(ctx context.Context, kind v1alpha1.NotificationType, settings secret, letters []letter, done func(int, error)) {
	giveUp := time.Now().Add(longestWait)
	var group errgroup.Group
	group.SetLimit(postsAtOnce)
	for i, each := range letters {
		group.Go(func() error {
			err := errQueueFull
			if time.Now().Before(giveUp) {
				err = n.sendWith(ctx, kind, each.settings(kind, settings), each.compose())
			}
			done(i, err)
			return nil
		})
	}
	_ = group.Wait() // No task returns an error.
}

// arrived is true also for a mail that reached only some recipients. Otherwise they would get it again until the others are fixed.
func arrived(err error) bool { return err == nil || errors.Is(err, errSomeRefused) }

// failure words an error with the place that it concerns.
func failure(place any, err error) string {
	return text.Clip(text.Line(fmt.Sprintf("%v: %v", place, err)), maxErrorBytes)
}

// summariseFailures returns one line of bounded length.
func summariseFailures(failures []string) string {
	slices.Sort(failures)
	return text.Some(slices.Compact(failures), 5)
}
