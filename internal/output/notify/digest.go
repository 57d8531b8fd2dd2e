package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/schedule"
	"gleaner.dev/gleaner/reports"
)

// Peers gives a digest what lies beyond one Cleaner.
type Peers struct {
	// Client and Namespace are the controller's own, and keep the digests' state. They read no channel's Secret.
	Client    client.Client
	Namespace string
	// Members lists the cluster-wide Cleaners of all shards or, for a NamespacedCleaner, those of its namespace.
	Members func(context.Context) ([]Member, error)
	// Report returns a Cleaner's latest Report, or nil.
	Report func(context.Context, *v1alpha1.Cleaner) (*v1alpha1.Report, error)
}

// Member is a Cleaner with the identity that it runs as.
type Member struct {
	*v1alpha1.Cleaner
	// Account is a NamespacedCleaner's ServiceAccount. Cleaners of different accounts never share a digest.
	Account string
}

func (m Member) bookKey(channel v1alpha1.Notification) string {
	return strings.Join([]string{string(m.UID), m.Account, channel.Name}, "/")
}

// DigestMark changes when a notification is edited so that it belongs to another digest.
func DigestMark(cleaner *v1alpha1.Cleaner, channel v1alpha1.Notification) string {
	return "digest:" + Member{Cleaner: cleaner}.seriesKey(channel, "")
}

// seriesKey is the same for the notifications that share a digest.
func (m Member) seriesKey(channel v1alpha1.Notification, secretsNamespace string) string {
	facts := []string{"in " + m.Namespace, "as " + m.Account, fmt.Sprint("type ", channel.Type, channel.PerTeam), "at " + zonedDigest(&m.Spec, channel)}
	if ref := channel.NotificationRef; ref != nil {
		facts = append(facts, "with "+cmp.Or(ref.Namespace, secretsNamespace)+"/"+ref.Name)
	}
	for _, domain := range channel.AllowedDomains {
		facts = append(facts, "to "+strings.ToLower(domain))
	}
	return hashSet(facts)
}

// Gather is Notify for the notifications that have a digest. It notes what a Report's run did, and posts each digest
// that is due. The caller calls it again at each status's RetryTime.
func (n *Notifier) Gather(ctx context.Context, peers Peers, member Member, report *v1alpha1.Report) []Delivery {
	channels := slices.DeleteFunc(channelsOf(member.Cleaner), func(channel v1alpha1.Notification) bool { return channel.Digest == "" })
	deliveries := make([]Delivery, len(channels))
	var group sync.WaitGroup
	for i, channel := range channels {
		g := &gathering{
			Notifier: n, peers: peers, cleaner: member.Cleaner, channel: channel, holder: rand.Text(),
			book: member.bookKey(channel), series: member.seriesKey(channel, n.options.Namespace),
		}
		group.Go(func() { deliveries[i] = g.gather(ctx, report) })
	}
	group.Wait()
	return deliveries
}

// gathering is one Cleaner's visit to one digest.
type gathering struct {
	*Notifier
	peers   Peers
	cleaner *v1alpha1.Cleaner
	channel v1alpha1.Notification
	slots   schedule.Schedule
	// book and series are keys in the ledger. holder names this visit in the lease.
	book, series, holder string
}

func (g *gathering) gather(ctx context.Context, report *v1alpha1.Report) Delivery {
	delivery := Delivery{Type: g.channel.Type, Status: withoutTeams(lastStatus(g.cleaner, g.channel.Name))}
	status := &delivery.Status
	status.Digest, status.RetryTime = DigestMark(g.cleaner, g.channel), nil
	var state *ledger
	if g.slots, delivery.Err = DigestSchedule(&g.cleaner.Spec, g.channel); delivery.Err == nil {
		state, delivery.Err = g.enter(ctx, status, report)
	}
	if delivery.Err != nil {
		status.Error, status.Missed = delivery.Err.Error(), appendMissed(status.Missed, summarise("", g.cleaner, &report.Spec).changes())
		return delivery
	}
	status.Missed = nil
	misrouted := g.checkRouting(ctx, g.channel)
	if state.Series[g.series].Holder != g.holder {
		state.Series[g.series].showIn(status, misrouted, time.Now())
		return delivery
	}
	posting := &round{gathering: g, started: time.Now(), before: *state.Series[g.series]}
	after, err := posting.run(ctx, state)
	if delivery.Sent = posting.sent; err != nil {
		delivery.Err, status.Error = err, err.Error()
		return delivery
	}
	if after.showIn(status, misrouted, time.Now()); status.Error != "" {
		delivery.Err = errors.New(status.Error)
	} else {
		delivery.Err = posting.refusals
	}
	return delivery
}

// enter records a Report in the Cleaner's book, and takes the lease if a digest is due.
func (g *gathering) enter(ctx context.Context, status *v1alpha1.NotificationStatus, report *v1alpha1.Report) (*ledger, error) {
	actions, deeds := fingerprintOf(&report.Spec).actions, deedsOf(g.cleaner, report)
	missed := status.Missed
	if len(missed) > 0 {
		missed = withoutRun(missed, summarise("", g.cleaner, &report.Spec).changes())
	}
	// A notification that has just got a digest may have posted this Report already.
	posted := status.LastSentTime != nil && status.Error == "" && report.Spec.ScanTime.Before(status.LastSentTime)
	opened := false
	state, err := g.change(ctx, func(l *ledger) {
		now := time.Now()
		if l.Series[g.series] == nil {
			l.Series[g.series] = &series{Next: g.slots.Next(now)}
		}
		if l.Books[g.book] == nil {
			l.Books[g.book] = &book{Cleaner: g.cleaner.Name, Heard: map[string]heard{}, Done: map[string]*pile{}}
			if posted {
				l.Books[g.book].Recorded = actions
			}
		}
		own, shared := l.Books[g.book], l.Series[g.series]
		opened, own.Series = own.Series != g.series, g.series
		own.record(actions, report.Spec.Backup, deeds)
		for _, run := range missed {
			own.Missed = appendMissed(own.Missed, &run)
		}
		if hurried := cannotWait(&report.Spec, now, shared.Next); hurried != "" && hurried != own.Hurried {
			own.Hurried = hurried
			shared.Asked++
		}
		shared.claim(g.holder, now)
	})
	if err != nil || !opened {
		return state, err
	}
	// Tidying up whenever a book is opened bounds the ledger, however often Cleaners are replaced or edited.
	if members, err := g.members(ctx); err == nil {
		if tidied, err := g.change(ctx, func(l *ledger) { l.forgetDeparted(state, members) }); err == nil && tidied.Series[g.series] != nil {
			return tidied, nil
		}
	}
	return state, nil
}

// cannotWait returns a fingerprint of the findings that must be told before the next digest, or "".
func cannotWait(report *v1alpha1.ReportSpec, now, next time.Time) string {
	var facts []string
	for i := range report.ResourceInfo {
		if finding := &report.ResourceInfo[i]; isUrgent(finding, now, next) {
			facts = append(facts, identity(finding)+fateOf(finding))
		}
	}
	return hashSet(facts)
}

// isUrgent is true for an object that is in use and missing, and for one whose owner would have too little time left at
// the next digest: less than a day, and less than half of what they have now.
func isUrgent(finding *v1alpha1.ResourceInfo, now, next time.Time) bool {
	return reports.IsUnrestored(finding) || hasActionDate(finding) && finding.ActAt.Sub(next) < min(24*time.Hour, finding.ActAt.Sub(now)/2)
}

// membership is a notification that has a digest.
type membership struct {
	cleaner *v1alpha1.Cleaner
	series  string
}

// members returns the notifications that have a digest now, by the key of their book.
func (g *gathering) members(ctx context.Context) (map[string]membership, error) {
	listed, err := g.peers.Members(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the digest's Cleaners: %w", err)
	}
	members := map[string]membership{}
	for _, member := range listed {
		for _, channel := range member.Spec.Notifications {
			if channel.Digest != "" {
				members[member.bookKey(channel)] = membership{member.Cleaner, member.seriesKey(channel, g.options.Namespace)}
			}
		}
	}
	return members, nil
}

// forgetDeparted drops the books of notifications that are gone, and the series that nobody has. A book stays while it
// has deletions that its peers can still tell of. earlier is the ledger as it was before the members were listed.
func (l *ledger) forgetDeparted(earlier *ledger, members map[string]membership) {
	used := map[string]bool{}
	departed := func(key string) bool { return earlier.Books[key] != nil && members[key].cleaner == nil }
	for key, each := range l.Books {
		used[each.Series] = used[each.Series] || !departed(key)
	}
	maps.DeleteFunc(l.Books, func(key string, each *book) bool {
		return departed(key) && (!used[each.Series] || len(each.Done)+len(each.Missed) == 0)
	})
	maps.DeleteFunc(l.Series, func(key string, _ *series) bool { return !used[key] })
}
