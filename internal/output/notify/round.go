package notify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	ledgerTimeout   = 15 * time.Second
	tenantDigestGap = 30 * time.Second
)

var errLeaseLost = errors.New("another controller has taken the digest over")

// round is one posting of a digest, under its lease. Each message is noted in the ledger as soon as it has arrived, so a
// successor goes on where this one stops.
type round struct {
	*gathering
	started time.Time
	// before is the series as the round found it.
	before series

	mu sync.Mutex
	// delivered are the parts that the ledger does not know about yet.
	delivered []*part
	owed      map[string]string
	sent      bool
	refusals  error
}

// run posts what is due, ends the lease and returns the series.
func (r *round) run(ctx context.Context, state *ledger) (*series, error) {
	r.owed = map[string]string{}
	posting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	progress, finished := make(chan struct{}, 1), make(chan struct{})
	var keeper sync.WaitGroup
	keeper.Go(func() { r.keepLease(ctx, progress, finished, stop) })

	members, err := r.members(posting)
	var routed routes
	if err == nil {
		routed, err = r.post(posting, state, members, progress)
	}
	close(finished)
	keeper.Wait()

	after, commitErr := r.commit(ctx, func(l *ledger, s *series) {
		switch now := time.Now(); {
		case posting.Err() != nil:
			// A round that was cut short stays due, and says nothing about the channels.
			s.Holder, s.HeldUntil = "", time.Time{}
		case err != nil:
			s.Error = err.Error()
			s.release(now)
		default:
			s.Error, s.Owed, s.Answered, s.Warning = "", r.owed, r.before.Asked, routed.warning
			s.Next = r.next()
			s.release(now)
			l.forgetDeparted(state, members)
		}
	})
	return after, commitErr
}

// next returns the first scheduled digest after this round.
func (r *round) next() time.Time {
	if r.cleaner.Namespace != "" && !r.before.Next.After(r.started) {
		// A tenant's schedule must not keep the controller busy.
		return r.slots.NextFrom(r.before.Next, r.started.Add(tenantDigestGap))
	}
	return r.slots.NextFrom(r.before.Next, r.started)
}

func (r *round) post(ctx context.Context, state *ledger, members map[string]membership, progress chan<- struct{}) (routes, error) {
	settings, err := r.settingsOf(ctx, r.channel)
	if err != nil {
		return routes{}, err
	}
	parts, err := r.collect(ctx, state, members)
	if err != nil {
		return routes{}, err
	}
	namespaces := slices.Sorted(maps.Keys(parts))
	routed := r.route(ctx, r.channel, settings, namespaces)

	var letters []letter
	var contents [][]*part
	var quiet []*part
	for _, each := range routed.destinations(r.channel.Type, namespaces) {
		var content []*part
		for _, namespace := range each.namespaces {
			for _, p := range parts[namespace] {
				p.address(destinationKey(r.channel.Type, each.to))
				content = append(content, p)
			}
		}
		if !slices.ContainsFunc(content, (*part).hasNews) {
			quiet = append(quiet, content...)
		} else if slices.ContainsFunc(content, r.isDue) {
			letters = append(letters, letter{each, func() message { return digestMessage(r.options.ClusterName, r.cleaner.Namespace, each, content) }})
			contents = append(contents, content)
		}
	}
	r.mu.Lock()
	r.delivered = quiet
	for namespace, err := range routed.unreadable {
		if slices.ContainsFunc(parts[namespace], r.isDue) {
			r.owed[namespace] = failure(namespace, err)
		}
	}
	r.mu.Unlock()

	r.sendAll(ctx, r.channel.Type, settings, letters, func(i int, err error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if !arrived(err) {
			for _, namespace := range letters[i].namespaces {
				r.owed[namespace] = failure(letters[i].destination, err)
			}
			return
		}
		r.delivered, r.sent, r.refusals = append(r.delivered, contents[i]...), true, cmp.Or(r.refusals, err)
		select {
		case progress <- struct{}{}:
		default:
		}
	})
	return routed, nil
}

// isDue reports whether a part's news goes out in this round: at the scheduled time, after a failure, or if it cannot wait.
func (r *round) isDue(p *part) bool {
	return !r.before.Next.After(r.started) || r.before.Owed[p.namespace] != "" || p.hasUrgentNews(r.started, r.next())
}

// keepLease stores progress and renews the lease. It stops the round when it cannot, since others may then post too.
func (r *round) keepLease(ctx context.Context, progress, finished <-chan struct{}, stop context.CancelCauseFunc) {
	renew := time.NewTicker(leaseTime / 4)
	defer renew.Stop()
	for {
		select {
		case <-finished:
			return
		case <-progress:
		case <-renew.C:
		}
		if _, err := r.commit(ctx, func(_ *ledger, s *series) { s.HeldUntil = time.Now().Add(leaseTime) }); err != nil {
			stop(err)
			return
		}
	}
}

// commit stores what has been delivered, even when the controller is stopping. It calls edit only if the lease is still this round's.
func (r *round) commit(ctx context.Context, edit func(*ledger, *series)) (after *series, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledgerTimeout)
	defer cancel()
	r.mu.Lock()
	delivered, sent := slices.Clone(r.delivered), r.sent
	r.mu.Unlock()
	_, err = r.change(ctx, func(l *ledger) {
		for _, p := range delivered {
			if stored := l.Books[p.book]; stored != nil {
				stored.told(p)
			}
		}
		if after = l.Series[r.series]; after == nil || after.Holder != r.holder {
			after = nil
			return
		}
		if sent {
			after.LastSent = new(metav1.NewTime(time.Now().Truncate(time.Second)))
		}
		edit(l, after)
	})
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.delivered = r.delivered[len(delivered):]; after == nil {
		return nil, errLeaseLost
	}
	return after, nil
}
