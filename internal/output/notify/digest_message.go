package notify

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

const maxUndoCommands = 5

// topic is a section of a digest. An object that several Cleaners find appears once, under the first topic that it has.
type topic int

const (
	wasDeleted topic = iota
	willBeDeleted
	willBeChanged
	isNews
	wasChanged
	topicCount
)

func (t topic) words() string {
	return [topicCount]string{"deleted", "to be deleted", "to be changed", "new or updated", "restored or transformed"}[t]
}

// item is a finding in a digest.
type item struct {
	*v1alpha1.ResourceInfo
	topic   topic
	cleaner string
	action  v1alpha1.Action
	isNew   bool
	// backup is empty in a team's digest.
	backup string
}

// section is one topic's items, the largest first.
type section struct {
	topic topic
	items []item
	// count includes the objects that are not remembered by name.
	count int
}

// digestBody is what a digest has in place of one run's findings.
type digestBody struct {
	cleaners []string
	sections []section
}

// items returns what a part has to tell. A team gets only what a share holds.
func (p *part) items(forTeam bool) []item {
	var items []item
	for i := range p.done.Deeds {
		each := item{ResourceInfo: &p.done.Deeds[i].Entry, topic: topicOfDeed(p.done.Deeds[i].Entry.Outcome), cleaner: p.cleaner}
		if !forTeam {
			each.backup = p.done.Deeds[i].Backup
		}
		items = append(items, each)
	}
	open := p.open
	if forTeam {
		open = p.shared
	}
	for i := range open {
		each := item{ResourceInfo: &open[i], topic: isNews, cleaner: p.cleaner, action: p.action}
		each.isNew = each.FirstSeen == nil || each.FirstSeen.After(p.last.ScanTime)
		switch {
		case each.Outcome.Waits() && p.action == v1alpha1.ActionTransform:
			each.topic = willBeChanged
		case each.Outcome.Waits():
			each.topic = willBeDeleted
		case p.last.knows(each.ResourceInfo):
			continue
		}
		items = append(items, each)
	}
	return items
}

func topicOfDeed(outcome v1alpha1.Outcome) topic {
	if outcome.Removed() {
		return wasDeleted
	}
	return wasChanged
}

// distinct returns each object once, the largest first. Of two dates of deletion it keeps the earlier.
func distinct(items []item) []item {
	slices.SortStableFunc(items, func(a, b item) int {
		order := cmp.Or(cmp.Compare(a.topic, b.topic), cmp.Compare(urgencyRank(a.ResourceInfo), urgencyRank(b.ResourceInfo)))
		switch {
		case a.topic != b.topic || a.ActAt == nil && b.ActAt == nil:
			return order
		case a.ActAt == nil:
			return 1
		case b.ActAt == nil:
			return -1
		}
		return cmp.Or(a.ActAt.Compare(b.ActAt.Time), order)
	})
	seen := map[string]bool{}
	items = slices.DeleteFunc(items, func(each item) bool {
		repeated := seen[identity(each.ResourceInfo)]
		seen[identity(each.ResourceInfo)] = true
		return repeated
	})
	slices.SortStableFunc(items, func(a, b item) int { return largestFirst(a.ResourceInfo, b.ResourceInfo) })
	return items
}

// digestMessage gathers the parts that go to one destination. The namespace is that of NamespacedCleaners, or empty.
func digestMessage(cluster, namespace string, d destination, parts []*part) message {
	m := message{
		cleaner: &v1alpha1.Cleaner{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}},
		report:  &v1alpha1.ReportSpec{Action: v1alpha1.ActionScan, Complete: true, ScanTime: new(metav1.Now())},
		cluster: cluster, outcomes: map[v1alpha1.Outcome]int{}, digest: &digestBody{},
	}
	if d.to != "" {
		m.audience = audience{team: d.to, namespaces: d.namespaces}
	}
	var items []item
	var sections [topicCount]section
	for _, p := range parts {
		own := p.items(m.isTeam())
		if items = append(items, own...); len(own) > 0 || p.hasNews() {
			m.digest.cleaners = append(m.digest.cleaners, p.cleaner)
		}
		for outcome, count := range p.done.Unlisted {
			sections[topicOfDeed(outcome)].count += count
			m.outcomes[outcome] += count
		}
		for _, problem := range p.problems {
			m.report.Errors = append(m.report.Errors, p.cleaner+": "+problem)
		}
		m.missed = append(m.missed, p.missed...)
	}
	slices.Sort(m.digest.cleaners)
	m.digest.cleaners = slices.Compact(m.digest.cleaners)
	items = distinct(items)
	for _, each := range items {
		sections[each.topic].items = append(sections[each.topic].items, each)
		sections[each.topic].count++
		m.addItem(each)
	}
	var counts []string
	for _, t := range []topic{willBeDeleted, willBeChanged, isNews, wasDeleted, wasChanged} {
		if sections[t].topic = t; sections[t].count > 0 {
			m.digest.sections, counts = append(m.digest.sections, sections[t]), append(counts, fmt.Sprintf("%d %s", sections[t].count, t.words()))
		}
	}
	if len(m.report.Errors) > 0 {
		counts = append(counts, text.Count(len(m.report.Errors), "error"))
	}
	if sections[willBeDeleted].count+sections[wasDeleted].count > 0 {
		m.report.Action = v1alpha1.ActionDelete
	}
	m.report.Findings, m.total, m.colour = len(m.findings), totalImpact(m.report.ResourceInfo), m.pickColour()
	if len(counts) == 0 && len(m.missed) == 0 {
		counts = []string{"changes in teams' namespaces"}
	}
	m.headline = m.title("Gleaner's digest") + cmp.Or(joinNonEmpty(", ", counts...), "earlier runs")
	m.counts, m.commands = "From "+text.Some(m.digest.cleaners, 10)+".", m.digestCommands(parts)
	return m
}

func (m *message) addItem(each item) {
	m.findings, m.report.ResourceInfo = append(m.findings, each.ResourceInfo), append(m.report.ResourceInfo, *each.ResourceInfo)
	if m.outcomes[each.Outcome]++; each.isNew {
		m.report.New++
	}
	if reports.IsUnrestored(each.ResourceInfo) {
		m.unrestored = append(m.unrestored, unrestoredObject(each.ResourceInfo, each.backup))
	}
}

func (m message) digestCommands(parts []*part) (commands []command) {
	for _, p := range parts {
		for _, backup := range slices.Backward(p.done.Backups) {
			commands = append(commands, command{"Undo a run of " + p.cleaner, reports.UndoCommand(m.cleaner, backup)})
		}
	}
	if len(commands) > maxUndoCommands {
		commands = append(commands[:maxUndoCommands], command{"The other backups", m.listBackupsCommand()})
	}
	if slices.ContainsFunc(m.findings, isThere) {
		commands = append(commands, anyKeepCommand())
	}
	return commands
}

// lines lists up to limit items of each section.
func (d *digestBody) lines(limit int) (lines []line) {
	for _, s := range d.sections {
		var entries []v1alpha1.ResourceInfo
		for _, each := range s.items {
			if impactOf(each.ResourceInfo).Sized() {
				entries = append(entries, *each.ResourceInfo)
			}
		}
		lines = append(lines, line{before: joinNonEmpty(", with ", fmt.Sprintf("%d %s", s.count, s.topic.words()), totalImpact(entries).Amounts()) + ":"})
		listed := s.items[:min(limit, len(s.items))]
		for _, each := range listed {
			run := message{report: &v1alpha1.ReportSpec{Action: each.action}}
			lines = append(lines, line{before: "•", code: describe(each.ResourceInfo), after: run.explainAs(each.ResourceInfo, each.isNew) + " — " + each.cleaner})
			if !each.Outcome.Acted() {
				lines = append(lines, keepLines(each.ResourceInfo)...)
			}
		}
		if rest := s.count - len(listed); rest > 0 {
			lines = append(lines, line{before: fmt.Sprintf("… and %d more", rest)})
		}
	}
	return lines
}
