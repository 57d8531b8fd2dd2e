package notify_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// circle is some Cleaners with the same notification, and a namespace of their own for the ledger.
type circle struct {
	*testing.T
	fixture
	home    string
	channel v1alpha1.Notification
	members []notify.Member
	reports map[string]*v1alpha1.Report
}

func (f fixture) newCircle(t *testing.T, home string, channel v1alpha1.Notification) *circle {
	f.Kubectl(t, "create", "namespace", home)
	// No slot comes by itself during a test.
	channel.Digest = "@every 24h"
	return &circle{T: t, fixture: f, home: home, channel: channel, reports: map[string]*v1alpha1.Report{}}
}

func (c *circle) add(name, namespace, account string) notify.Member {
	member := notify.Member{Cleaner: newCleaner(c.channel), Account: account}
	member.Name, member.Namespace, member.UID = name, namespace, types.UID(name)
	c.members = append(c.members, member)
	return member
}

// ran gives the digest a Cleaner's new Report.
func (c *circle) ran(member notify.Member, action v1alpha1.Action, findings ...v1alpha1.ResourceInfo) {
	report := newReport(action, findings...)
	if last := c.reports[member.Name]; last != nil {
		report.Spec.ScanTime = new(metav1.NewTime(last.Spec.ScanTime.Add(time.Hour)))
	}
	if action == v1alpha1.ActionDelete {
		report.Spec.Backup = "backup-7"
	}
	c.reports[member.Name] = report
	c.look(c.Context(), member)
}

// look uses a new Notifier each time, as after a restart or on another shard.
func (c *circle) look(ctx context.Context, member notify.Member) v1alpha1.NotificationStatus {
	return notify.New(c.Client, notify.Options{Namespace: "default"}).Gather(ctx, c.peers(), member, c.reports[member.Name])[0].Status
}

func (c *circle) peers() notify.Peers {
	return notify.Peers{
		Client: c.Client, Namespace: c.home,
		Members: func(context.Context) ([]notify.Member, error) { return c.members, nil },
		Report: func(_ context.Context, cleaner *v1alpha1.Cleaner) (*v1alpha1.Report, error) {
			return c.reports[cleaner.Name], nil
		},
	}
}

// advance makes the next digest due, or with slot false only the next retry.
func (c *circle) advance(slot bool) {
	if err := notify.Advance(c.Context(), c.peers(), c.members[0].Cleaner, slot); err != nil {
		c.Fatal(err)
	}
}

// allLook has every Cleaner look at once.
func (c *circle) allLook() {
	var group sync.WaitGroup
	for _, member := range c.members {
		group.Go(func() { c.look(c.Context(), member) })
	}
	group.Wait()
}

func sized(found v1alpha1.ResourceInfo, gibibytes int64) v1alpha1.ResourceInfo {
	found.Impact = &v1alpha1.Impact{StorageBytes: gibibytes << 30}
	return found
}

func dueAfter(found v1alpha1.ResourceInfo, wait time.Duration) v1alpha1.ResourceInfo {
	found.ActAt = new(metav1.NewTime(time.Now().Add(wait).Truncate(time.Second)))
	return found
}

func (f fixture) digestContent(t *testing.T) {
	slack, channel := f.slackTeams(t, map[string]string{"north": "north", "south": "south"})
	c := f.newCircle(t, "digest-content", channel)
	finder, remover := c.add("finder", "", ""), c.add("remover", "", "")
	small, large := sized(findingIn("north", "small", v1alpha1.OutcomeReported), 1), sized(findingIn("north", "large", v1alpha1.OutcomeReported), 9)
	doomed := dueAfter(findingIn("north", "doomed", v1alpha1.OutcomePending), 7*24*time.Hour)
	c.ran(finder, v1alpha1.ActionScan, small, large, findingIn("north", "fleeting", v1alpha1.OutcomeReported))
	c.ran(finder, v1alpha1.ActionScan, small, large, findingIn("north", "doomed", v1alpha1.OutcomeReported), findingIn("south", "theirs", v1alpha1.OutcomeReported))
	c.ran(remover, v1alpha1.ActionDelete, doomed, findingIn("north", "removed", v1alpha1.OutcomeDeleted), findingIn("", "wide", v1alpha1.OutcomeDeleted))
	c.look(t.Context(), remover)
	c.ran(remover, v1alpha1.ActionDelete, doomed)
	testkit.Same(t, map[string]int{}, slack.Counts())

	c.advance(true)
	c.allLook()
	testkit.Same(t, map[string]int{"north": 1, "south": 1, "ops": 1}, slack.Counts())
	north := latest(t, slack, "north")
	t.Log(north)
	testkit.Holds(t, "#north", north, "1 to be deleted, 2 new or updated, 1 deleted", "From finder, remover.", "north/removed",
		"pending deletion from "+doomed.ActAt.UTC().Format("2006-01-02 15:04"), "gleaner keep ConfigMap/doomed -n north --reason TEXT")
	testkit.Lacks(t, "#north", north, "fleeting", "theirs", "wide", "backup-7")
	if strings.Index(north, "north/large") > strings.Index(north, "north/small") || strings.Count(north, "north/doomed") != 1 {
		t.Errorf("want the largest first, and each object once:\n%s", north)
	}
	testkit.Holds(t, "#ops", latest(t, slack, "ops"), "ConfigMap wide", "gleaner restore backup-7")

	// A finding that goes is no news. One that comes is, and so is an earlier date.
	c.ran(finder, v1alpha1.ActionScan, large)
	c.advance(true)
	c.allLook()
	testkit.Same(t, map[string]int{"north": 1, "south": 1, "ops": 1}, slack.Counts())
	small.FirstSeen = new(metav1.NewTime(c.reports["finder"].Spec.ScanTime.Add(time.Hour)))
	c.ran(finder, v1alpha1.ActionScan, large, small)
	c.advance(true)
	c.allLook()
	testkit.Holds(t, "#north", latest(t, slack, "north"), "north/small", "north/doomed")
	testkit.Lacks(t, "#north", latest(t, slack, "north"), "north/large", "north/removed")
	c.ran(remover, v1alpha1.ActionDelete, dueAfter(doomed, 4*24*time.Hour))
	c.advance(true)
	c.allLook()
	testkit.Same(t, map[string]int{"north": 3, "south": 1, "ops": 1}, slack.Counts())
}

func (f fixture) earlyDigest(t *testing.T) {
	slack, channel := f.slackTeams(t, map[string]string{"soon": "soon", "later": "later"})
	c := f.newCircle(t, "digest-early", channel)
	remover := c.add("remover", "", "")
	findings := []v1alpha1.ResourceInfo{dueAfter(findingIn("soon", "x", v1alpha1.OutcomePending), 25*time.Hour), dueAfter(findingIn("later", "y", v1alpha1.OutcomePending), 72*time.Hour)}
	for range 2 {
		c.ran(remover, v1alpha1.ActionDelete, findings...)
		testkit.Same(t, map[string]int{"soon": 1}, slack.Counts())
	}
	c.advance(true)
	c.allLook()
	testkit.Same(t, map[string]int{"soon": 1, "later": 1}, slack.Counts())
}

func (f fixture) laterBatchInADigest(t *testing.T) {
	slack, channel := f.slackTeams(t, map[string]string{"batched": "batched"})
	c := f.newCircle(t, "digest-batches", channel)
	remover := c.add("remover", "", "")
	day := time.Now().Add(10 * 24 * time.Hour).UTC().Truncate(24 * time.Hour)
	quarantined := func(name string, hour time.Duration) v1alpha1.ResourceInfo {
		found := findingIn("batched", name, v1alpha1.OutcomeQuarantined)
		found.ActAt = new(metav1.NewTime(day.Add(hour * time.Hour)))
		return found
	}
	// All were found long ago, and all are due on one day.
	for _, step := range []struct {
		findings []v1alpha1.ResourceInfo
		digests  int
	}{
		{[]v1alpha1.ResourceInfo{quarantined("a", 8)}, 1},
		{[]v1alpha1.ResourceInfo{quarantined("a", 8), quarantined("b", 7)}, 2},
		{[]v1alpha1.ResourceInfo{quarantined("b", 7), quarantined("c", 9)}, 3},
		{[]v1alpha1.ResourceInfo{quarantined("b", 7)}, 3},
	} {
		c.ran(remover, v1alpha1.ActionDelete, step.findings...)
		c.advance(true)
		c.allLook()
		testkit.Same(t, map[string]int{"batched": step.digests}, slack.Counts())
	}
}

func (f fixture) fiftyDigests(t *testing.T) {
	channels, want := map[string]string{}, map[string]int{}
	for i := range 50 {
		channels[fmt.Sprint("fifty-", i)], want[fmt.Sprint("team-", i)] = fmt.Sprint("#team-", i), 1
	}
	want["ops"] = 1
	slack, channel := f.slackTeams(t, channels)
	c := f.newCircle(t, "digest-fifty", channel)
	for i := range 10 {
		var findings []v1alpha1.ResourceInfo
		for namespace := range channels {
			findings = append(findings, findingIn(namespace, fmt.Sprint("found-", i), []v1alpha1.Outcome{v1alpha1.OutcomeReported, v1alpha1.OutcomeDeleted}[i%2]))
		}
		c.ran(c.add(fmt.Sprint("cleaner-", i), "", ""), v1alpha1.ActionDelete, findings...)
	}
	slack.Break("team-7", "not_in_channel")
	c.advance(true)

	// The controller stops part of the way through, and its successor goes on.
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		for len(slack.Counts()) < 5 && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		stop()
	}()
	c.look(ctx, c.members[0])
	c.allLook()
	testkit.Holds(t, "each Cleaner's error", c.look(t.Context(), c.members[3]).Error, "#team-7 (fifty-7): not_in_channel")
	slack.Break("team-7", "")
	c.advance(false)
	c.allLook()

	testkit.Same(t, want, slack.Counts())
	testkit.Same(t, "", c.look(t.Context(), c.members[3]).Error)
	testkit.Same(t, 0, slack.RateLimited())
	testkit.Holds(t, "#ops", latest(t, slack, "ops"), "changes in teams' namespaces", "Undo a run of cleaner-9: `gleaner restore backup-7`")
	testkit.Lacks(t, "#ops", latest(t, slack, "ops"), "fifty-")
	for _, channel := range channels {
		testkit.Holds(t, channel, latest(t, slack, channel), "5 new or updated, 5 deleted")
	}
}

func (f fixture) digestsOfAccounts(t *testing.T) {
	slack, channel := f.slackTeams(t, nil)
	channel.PerTeam = false
	c := f.newCircle(t, "digest-accounts", channel)
	for _, member := range []notify.Member{c.add("mine", "shop", "a"), c.add("also-mine", "shop", "a"), c.add("theirs", "shop", "b"), c.add("admins", "", "")} {
		c.ran(member, v1alpha1.ActionScan, findingIn("shop", member.Name, v1alpha1.OutcomeReported))
	}
	c.advance(true)
	c.look(t.Context(), c.members[0])
	testkit.Holds(t, "the digest", latest(t, slack, "ops"), "shop/mine", "shop/also-mine")
	testkit.Lacks(t, "the digest", latest(t, slack, "ops"), "theirs", "admins")
}

func (f fixture) largeDigest(t *testing.T) {
	for i, s := range allServices() {
		in := s.start(t)
		c := f.newCircle(t, fmt.Sprint("digest-large-", i), f.channel(t, s.kind, s.keys(in.URL)))
		findings := manyFindings(4000)
		for i := range findings[:3000] {
			findings[i].Outcome = v1alpha1.OutcomeDeleted
		}
		findings[2999] = sized(findings[2999], 5)
		c.ran(c.add("remover", "", ""), v1alpha1.ActionDelete, findings...)
		c.advance(true)
		c.allLook()
		testkit.Holds(t, s.name, in.only(t).text, "1000 new or updated, 3000 deleted", "old-02999")
	}
}
