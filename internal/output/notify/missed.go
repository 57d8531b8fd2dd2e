package notify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// These limits bound what one channel adds to a Cleaner's status, however long it is down.
const (
	maxMissedRuns       = 10
	maxMissedNames      = 5
	maxMissedUnrestored = 10
)

// RecordAsMissed returns the channels' statuses with a Report's changes noted as undelivered. The next message includes them.
func RecordAsMissed(cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) []v1alpha1.NotificationStatus {
	whole := summarise("", cleaner, &report.Spec)
	var statuses []v1alpha1.NotificationStatus
	for _, channel := range channelsOf(cleaner) {
		status := lastStatus(cleaner, channel.Name)
		if channel.PerTeam && channel.Digest == "" {
			held := newSplit(whole, status)
			held.holdAll()
			status.Missed, status.Teams = nil, held.teams.list()
		} else {
			status.Missed = appendMissed(status.Missed, whole.changes())
		}
		statuses = append(statuses, status)
	}
	return statuses
}

// changes summarises what the run did to the cluster. It returns nil if the run changed nothing.
func (m message) changes() *v1alpha1.MissedRun {
	run := &v1alpha1.MissedRun{
		Time: *cmp.Or(m.report.ScanTime, &metav1.Time{}), Runs: 1, Backup: m.report.Backup, Outcomes: map[v1alpha1.Outcome]int{},
		UnrestoredCount: len(m.unrestored), Unrestored: m.unrestored[:min(len(m.unrestored), maxMissedUnrestored)],
	}
	maps.Copy(run.Outcomes, m.elsewhere)
	for _, finding := range m.findings {
		if !finding.Outcome.Acted() {
			continue
		}
		run.Outcomes[finding.Outcome]++
		if len(run.Objects) < maxMissedNames {
			run.Objects = append(run.Objects, describe(finding))
		}
	}
	if len(run.Outcomes) == 0 {
		return nil
	}
	return run
}

// appendMissed adds a run, which may be nil, to a copy of the list. If the list is full, its two oldest entries are merged.
func appendMissed(missed []v1alpha1.MissedRun, run *v1alpha1.MissedRun) []v1alpha1.MissedRun {
	if run == nil {
		return missed
	}
	missed = append(withoutRun(missed, run), *run)
	if len(missed) > maxMissedRuns {
		missed[1] = mergeMissed(missed[0], missed[1])
		missed = missed[1:]
	}
	return missed
}

// withoutRun copies the list without the entry for a run, which is there if an earlier attempt to post that run failed.
func withoutRun(missed []v1alpha1.MissedRun, run *v1alpha1.MissedRun) []v1alpha1.MissedRun {
	return slices.DeleteFunc(slices.Clone(missed), func(other v1alpha1.MissedRun) bool {
		if run == nil || other.Runs != 1 || other.Time.Unix() != run.Time.Unix() || other.Backup != run.Backup {
			return false
		}
		return slices.Equal(other.Objects, run.Objects) || len(other.Objects) == 0 && maps.Equal(other.Outcomes, run.Outcomes)
	})
}

// mergeMissed sums two entries. The result names no backup, because no single one undoes both.
func mergeMissed(older, newer v1alpha1.MissedRun) v1alpha1.MissedRun {
	objects, unrestored := slices.Concat(older.Objects, newer.Objects), slices.Concat(older.Unrestored, newer.Unrestored)
	merged := v1alpha1.MissedRun{
		Time: older.Time, Runs: older.Runs + newer.Runs, Outcomes: map[v1alpha1.Outcome]int{}, Objects: objects[:min(len(objects), maxMissedNames)],
		UnrestoredCount: older.UnrestoredCount + newer.UnrestoredCount, Unrestored: unrestored[:min(len(unrestored), maxMissedUnrestored)],
	}
	maps.Copy(merged.Outcomes, older.Outcomes)
	for outcome, count := range newer.Outcomes {
		merged.Outcomes[outcome] += count
	}
	return merged
}

// withMissed adds the earlier runs that a channel has not heard of.
func (m message) withMissed(missed []v1alpha1.MissedRun) message {
	if m.missed = withoutRun(missed, m.changes()); len(m.missed) == 0 {
		return m
	}
	var total v1alpha1.MissedRun
	for _, run := range m.missed {
		total = mergeMissed(total, run)
	}
	m.headline += "; earlier, " + m.countOutcomes(total.Outcomes)
	m.colour = red
	return m
}

// missedLine describes a run that the channel has not heard of, and how to undo it.
func (m message) missedLine(run v1alpha1.MissedRun) line {
	when := "Missed run of " + formatTime(run.Time.Time)
	if run.Runs > 1 {
		when = fmt.Sprintf("%d missed runs since %s", run.Runs, formatTime(run.Time.Time))
	}
	changed := 0
	for _, count := range run.Outcomes {
		changed += count
	}
	names := text.Some(run.Objects, maxMissedNames)
	if rest := changed - len(run.Objects); rest > 0 {
		names += fmt.Sprintf(" and %d more", rest)
	}
	summary := fmt.Sprintf("%s: %s (%s).", when, m.countOutcomes(run.Outcomes), text.Line(names))
	if len(run.Objects) == 0 {
		summary = fmt.Sprintf("%s: %s.", when, m.countOutcomes(run.Outcomes))
	}
	switch {
	case m.isTeam():
		return line{before: summary}
	case run.Backup != "":
		return line{before: summary + " Undo:", code: reports.UndoCommand(m.cleaner, run.Backup)}
	case run.Runs > 1:
		return line{before: summary + " Their backups:", code: m.listBackupsCommand()}
	default:
		return line{before: summary}
	}
}

// unrestoredObjects lists the findings that are in use and missing, each with the command that restores it.
func (m message) unrestoredObjects() []v1alpha1.UnrestoredObject {
	var objects []v1alpha1.UnrestoredObject
	for _, finding := range m.findings {
		if reports.IsUnrestored(finding) {
			objects = append(objects, unrestoredObject(finding, m.report.Backup))
		}
	}
	return objects
}

func unrestoredObject(finding *v1alpha1.ResourceInfo, backup string) v1alpha1.UnrestoredObject {
	missing := v1alpha1.UnrestoredObject{Object: describe(finding)}
	if backup != "" {
		missing.Command = text.Line(reports.RestoreCommand(backup, reports.Finding("", finding).ID))
	}
	return missing
}

// unrestoredLines gives the restore commands of up to limit objects, from this run and the missed ones.
// For the others it gives the command that restores their whole run, so that every object is covered by a command.
func (m message) unrestoredLines(limit int) []line {
	current := v1alpha1.MissedRun{Runs: 1, Backup: m.report.Backup, Unrestored: m.unrestored, UnrestoredCount: len(m.unrestored)}
	var lines []line
	for _, run := range append([]v1alpha1.MissedRun{current}, m.missed...) {
		listed := min(limit, len(run.Unrestored))
		limit -= listed
		for _, missing := range run.Unrestored[:listed] {
			lines = append(lines, m.unrestoredLine(missing))
		}
		rest := "In use and not restored: " + text.Count(run.UnrestoredCount-listed, "unlisted object") + "."
		switch {
		case listed == run.UnrestoredCount:
		case m.isTeam():
			lines = append(lines, line{before: rest + " Ask an administrator."})
		case run.Backup != "":
			lines = append(lines, line{before: rest + " Restore the whole run:", code: reports.UndoCommand(m.cleaner, run.Backup)})
		case run.Runs > 1 || m.digest != nil:
			lines = append(lines, line{before: rest + " Find their backups:", code: m.listBackupsCommand()})
		default:
			lines = append(lines, line{before: rest + " There is no backup."})
		}
	}
	return lines
}

func (m message) unrestoredLine(missing v1alpha1.UnrestoredObject) line {
	if m.isTeam() {
		return line{before: "In use and not restored. Ask an administrator to restore", code: missing.Object}
	}
	if missing.Command == "" {
		return line{before: "In use and not restored:", code: missing.Object, after: "has no backup."}
	}
	return line{before: "In use and not restored. Run now:", code: missing.Command}
}
