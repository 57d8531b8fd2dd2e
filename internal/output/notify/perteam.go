package notify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/reports"
)

// split is one run's message to one notification with perTeam. Its state is kept by namespace and not by destination, so
// that what a namespace is owed follows it when its annotation changes.
type split struct {
	whole message
	// entries and shares hold each namespace's findings, in full and as its team may see them.
	entries map[string][]v1alpha1.ResourceInfo
	shares  func() map[string]*v1alpha1.Report
	teams   teamStatuses
}

func newSplit(whole message, last v1alpha1.NotificationStatus) *split {
	s := &split{
		whole: whole, entries: map[string][]v1alpha1.ResourceInfo{}, teams: teamsOf(last),
		// Most runs have no news, and need no shares.
		shares: sync.OnceValue(func() map[string]*v1alpha1.Report {
			return reports.Shares(whole.cleaner, &v1alpha1.Report{Spec: *whole.report})
		}),
	}
	for _, entry := range whole.report.ResourceInfo {
		s.entries[entry.Namespace] = append(s.entries[entry.Namespace], entry)
		if s.teams[entry.Namespace] == nil {
			s.teams[entry.Namespace] = &v1alpha1.TeamStatus{Namespace: entry.Namespace}
		}
	}
	return s
}

// deliverPerTeam posts to each destination that has not heard its news.
func (n *Notifier) deliverPerTeam(ctx context.Context, channel v1alpha1.Notification, whole message) Delivery {
	last := lastStatus(whole.cleaner, channel.Name)
	s := newSplit(whole, last)
	delivery := Delivery{Type: channel.Type, Status: v1alpha1.NotificationStatus{Name: channel.Name, LastSentTime: last.LastSentTime}}
	namespaces := slices.Sorted(maps.Keys(s.teams))
	settings, err := n.settingsOf(ctx, channel)
	if err != nil {
		s.holdAll()
		s.teams[""].Error = err.Error()
		delivery.Err, delivery.Status.Error, delivery.Status.Teams = err, err.Error(), s.teams.list()
		return delivery
	}

	routes := n.route(ctx, channel, settings, namespaces)
	var failures []string
	for namespace, err := range routes.unreadable {
		s.hold(namespace)
		s.teams[namespace].Error = failure(namespace, err)
		failures = append(failures, s.teams[namespace].Error)
	}
	var letters []letter
	for _, each := range routes.destinations(channel.Type, namespaces) {
		if s.readdress(each); s.hasNews(each, channel.EveryRun) {
			letters = append(letters, letter{each, func() message { return s.messageFor(each) }})
		} else {
			s.markHeard(each)
		}
	}
	var mu sync.Mutex
	var refusals error
	n.sendAll(ctx, channel.Type, settings, letters, func(i int, err error) {
		mu.Lock()
		defer mu.Unlock()
		if to := letters[i].destination; !arrived(err) {
			s.markFailed(to, err)
			failures = append(failures, failure(to, err))
		} else {
			s.markHeard(to)
			delivery.Sent, delivery.Status.LastSentTime, refusals = true, new(metav1.Now()), cmp.Or(refusals, err)
		}
	})
	if routes.misconfigured != nil {
		failures = append(failures, routes.misconfigured.Error())
	}
	delivery.Status.Error, delivery.Status.Warning, delivery.Status.Teams = summariseFailures(failures), routes.warning, s.teams.list()
	if delivery.Err = refusals; len(failures) > 0 {
		delivery.Err = errors.New(delivery.Status.Error)
	}
	return delivery
}

// readdress forgets what a namespace's former destination had heard.
func (s *split) readdress(d destination) {
	for _, namespace := range d.namespaces {
		if team := s.teams[namespace]; destinationKey("", team.To) != destinationKey("", d.to) {
			team.To, team.Digest = d.to, ""
		}
	}
}

// news returns a namespace's fingerprint. It is not known if an incomplete run has nothing about the namespace.
func (s *split) news(namespace string) (news fingerprint, known bool) {
	if namespace == "" {
		rest, elsewhere := s.rest(nil)
		if news = fingerprintOf(rest); len(elsewhere) > 0 {
			news.actions = hashSet([]string{news.actions, rest.Backup})
		}
		return news, true
	}
	report := s.whole.report
	own := v1alpha1.ReportSpec{ResourceInfo: s.entries[namespace], Complete: true, ScanTime: report.ScanTime}
	return fingerprintOf(&own), report.Complete || len(own.ResourceInfo) > 0
}

func (s *split) hasNews(d destination, everyRun bool) bool {
	return slices.ContainsFunc(d.namespaces, func(namespace string) bool {
		team := s.teams[namespace]
		news, known := s.news(namespace)
		return len(team.Missed) > 0 || known && news.isNewsAfter(team.Digest) || everyRun && (namespace == "" || len(s.entries[namespace]) > 0)
	})
}

func (s *split) markHeard(d destination) {
	for _, namespace := range d.namespaces {
		team := s.teams[namespace]
		if news, known := s.news(namespace); known {
			team.Digest = news.String()
		}
		team.Error, team.Missed = "", nil
	}
}

func (s *split) markFailed(d destination, err error) {
	if d.to == "" {
		// The Secret's channel may hear of the backup, so what it has missed is noted in one piece.
		for _, namespace := range d.namespaces {
			if team := s.teams[namespace]; len(team.Missed) > 0 {
				team.Missed = withoutRun(team.Missed, s.changesIn(namespace))
			}
		}
		own := s.teams[""]
		own.Error, own.Missed = err.Error(), appendMissed(own.Missed, s.restMessage(d).changes())
		return
	}
	for _, namespace := range d.namespaces {
		s.hold(namespace)
		s.teams[namespace].Error = err.Error()
	}
}

// hold notes what the run changed in a namespace, for a later message, unless an earlier attempt has told it.
func (s *split) hold(namespace string) {
	if news, _ := s.news(namespace); news.actions != "" && news.isNewsAfter(s.teams[namespace].Digest) {
		s.teams[namespace].Missed = appendMissed(s.teams[namespace].Missed, s.changesIn(namespace))
	}
}

func (s *split) holdAll() {
	for namespace := range s.teams {
		s.hold(namespace)
	}
}

func (s *split) changesIn(namespace string) *v1alpha1.MissedRun {
	if namespace == "" {
		return s.restMessage(destination{}).changes()
	}
	return s.teamMessage(destination{namespaces: []string{namespace}}).changes()
}

func (s *split) messageFor(d destination) message {
	var missed []v1alpha1.MissedRun
	for _, namespace := range d.namespaces {
		if held := s.teams[namespace].Missed; len(held) > 0 {
			missed = append(missed, withoutRun(held, s.changesIn(namespace))...)
		}
	}
	if d.to == "" {
		m := s.restMessage(d)
		return m.withMissed(combineMissed(withoutRun(missed, m.changes())))
	}
	return s.teamMessage(d).withMissed(combineMissed(missed))
}

// teamMessage is made of shares alone.
func (s *split) teamMessage(d destination) message {
	report := &v1alpha1.ReportSpec{Action: s.whole.report.Action, Complete: s.whole.report.Complete, ScanTime: s.whole.report.ScanTime}
	for _, namespace := range d.namespaces {
		if share := s.shares()[namespace]; share != nil {
			report.ResourceInfo, report.New = append(report.ResourceInfo, share.Spec.ResourceInfo...), report.New+share.Spec.New
		}
	}
	report.Findings = len(report.ResourceInfo)
	return summariseFor(audience{team: d.to, namespaces: d.namespaces, partial: true}, s.whole.cluster, s.whole.cleaner, report)
}

func (s *split) restMessage(d destination) message {
	rest, elsewhere := s.rest(d.namespaces)
	return summariseFor(audience{partial: true, elsewhere: elsewhere}, s.whole.cluster, s.whole.cleaner, rest)
}

// rest is the Report with only the findings of no namespace and of the given ones. It also has every object that is in
// use and not restored, because only an administrator can restore it. elsewhere counts the others that its backup holds.
func (s *split) rest(namespaces []string) (_ *v1alpha1.ReportSpec, elsewhere map[v1alpha1.Outcome]int) {
	rest, elsewhere := *s.whole.report, map[v1alpha1.Outcome]int{}
	rest.ResourceInfo, rest.New, rest.Resolved = nil, 0, 0
	for i := range s.whole.report.ResourceInfo {
		entry := &s.whole.report.ResourceInfo[i]
		if _, listed := slices.BinarySearch(namespaces, entry.Namespace); listed || entry.Namespace == "" || reports.IsUnrestored(entry) {
			if rest.ResourceInfo = append(rest.ResourceInfo, *entry); s.whole.isNew(entry) {
				rest.New++
			}
		} else if rest.Backup != "" && isDeed(entry) {
			elsewhere[entry.Outcome]++
		}
	}
	rest.Findings = len(rest.ResourceInfo)
	return &rest, elsewhere
}
