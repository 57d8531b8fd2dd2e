package notify

import (
	"maps"
	"slices"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
)

// These limits keep a status storable when hundreds of teams cannot be reached. Past them, entries keep only their counts.
const (
	maxDetailedTeams = 10
	briefErrorBytes  = 60
)

// teamStatuses are a notification's states by namespace. The empty name is always there, for the Secret's own channel.
type teamStatuses map[string]*v1alpha1.TeamStatus

// teamsOf copies a status. What a notification had missed before it got perTeam stays with the Secret's channel.
func teamsOf(status v1alpha1.NotificationStatus) teamStatuses {
	teams := teamStatuses{"": {Missed: status.Missed}}
	for _, team := range status.Teams {
		teams[team.Namespace] = &team
	}
	return teams
}

// list returns the entries that are worth storing, sorted.
func (t teamStatuses) list() []v1alpha1.TeamStatus {
	var list []v1alpha1.TeamStatus
	owed := 0
	for _, namespace := range slices.Sorted(maps.Keys(t)) {
		team := *t[namespace]
		if isOwed(team) {
			// The Secret's channel comes first, so it keeps its restore commands.
			if owed++; owed > maxDetailedTeams {
				team.Error, team.Missed = text.Clip(team.Error, briefErrorBytes), countsOnly(team.Missed)
			}
		} else if team.Digest == "" || team.Digest == (fingerprint{}).String() {
			continue
		}
		list = append(list, team)
	}
	return list
}

func isOwed(team v1alpha1.TeamStatus) bool { return team.Error != "" || len(team.Missed) > 0 }

// countsOnly drops the names, and merges all but the newest run, which a retry of that run must still recognise.
func countsOnly(missed []v1alpha1.MissedRun) []v1alpha1.MissedRun {
	for missed = slices.Clone(missed); len(missed) > 2; missed = missed[1:] {
		missed[1] = mergeMissed(missed[0], missed[1])
	}
	for i := range missed {
		missed[i].Objects, missed[i].Unrestored = nil, nil
	}
	return missed
}

// combineMissed turns the missed runs of several namespaces into one list, with one entry for each run.
func combineMissed(missed []v1alpha1.MissedRun) (combined []v1alpha1.MissedRun) {
	slices.SortStableFunc(missed, func(a, b v1alpha1.MissedRun) int { return a.Time.Compare(b.Time.Time) })
	for _, run := range missed {
		last := len(combined) - 1
		if last < 0 || !combined[last].Time.Equal(&run.Time) {
			combined = appendMissed(combined, &run)
			continue
		}
		merged := mergeMissed(combined[last], run)
		if merged.Runs = max(combined[last].Runs, run.Runs); merged.Runs == 1 {
			merged.Backup = max(combined[last].Backup, run.Backup)
		}
		// Only the Secret's channel has an entry with a backup, and that counts the whole run already.
		for _, each := range []v1alpha1.MissedRun{combined[last], run} {
			if each.Backup != "" {
				merged.Outcomes, merged.UnrestoredCount, merged.Unrestored = each.Outcomes, each.UnrestoredCount, each.Unrestored
			}
		}
		combined[last] = merged
	}
	return combined
}

// withoutTeams gives the Secret's channel all that the teams have missed, for a notification that has lost perTeam.
func withoutTeams(status v1alpha1.NotificationStatus) v1alpha1.NotificationStatus {
	if len(status.Teams) > 0 {
		missed := slices.Clone(status.Missed)
		for _, team := range status.Teams {
			missed = append(missed, team.Missed...)
		}
		status.Missed = combineMissed(missed)
	}
	status.Teams, status.Warning, status.NextDigestTime = nil, "", nil
	return status
}

// Owes reports whether a notification without a digest has a message to post between runs: one that a team has not got,
// or one that tells of a change or may announce one.
func Owes(cleaner *v1alpha1.Cleaner, channel v1alpha1.Notification, status *v1alpha1.NotificationStatus) bool {
	return len(status.Missed) > 0 || slices.ContainsFunc(status.Teams, isOwed) || !channel.PerTeam && status.Error != "" && cleaner.Spec.Acts()
}
