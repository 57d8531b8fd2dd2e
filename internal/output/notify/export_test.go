package notify

import (
	"context"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// Advance makes the retries in a Cleaner's ledger due now, and with slot its digests too.
func Advance(ctx context.Context, peers Peers, cleaner *v1alpha1.Cleaner, slot bool) error {
	_, err := (&gathering{peers: peers, cleaner: cleaner}).change(ctx, func(l *ledger) {
		for _, each := range l.Series {
			if each.RetryAt = time.Now(); slot {
				each.Next = time.Now()
			}
		}
	})
	return err
}
