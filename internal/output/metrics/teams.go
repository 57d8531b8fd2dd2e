package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/reports"
)

// owner holds the labels by which an alert is routed.
type owner struct{ namespace, team string }

// ownerTotals describes the open findings of high confidence that one owner has.
type ownerTotals struct {
	findings, stuck int
	// oldest is zero if no finding has a time of first sight.
	oldest time.Time
}

type deletionLabels struct {
	owner
	result string
}

// setTeams exports a Report by namespace and team. A series goes with its owner's last finding.
func (m *Metrics) setTeams(report *v1alpha1.Report) {
	totals := map[owner]ownerTotals{}
	for i := range report.Spec.ResourceInfo {
		info := &report.Spec.ResourceInfo[i]
		if !isOpen(info) || info.Confidence == v1alpha1.ConfidenceLow {
			continue
		}
		key := owner{info.Namespace, info.Team}
		total := totals[key]
		total.findings++
		if reports.NeedsPerson(info) {
			total.stuck++
		}
		if info.FirstSeen != nil && (total.oldest.IsZero() || info.FirstSeen.Time.Before(total.oldest)) {
			total.oldest = info.FirstSeen.Time
		}
		totals[key] = total
	}
	series := m.seriesOf(report.Name)
	for key := range series.owners {
		if _, current := totals[key]; !current {
			for _, gauge := range []*prometheus.GaugeVec{m.teamFindings, m.teamOldest, m.teamStuck} {
				gauge.DeleteLabelValues(report.Name, key.namespace, key.team)
			}
		}
	}
	series.owners = totals
	for key, total := range totals {
		labels := []string{report.Name, key.namespace, key.team}
		m.teamFindings.WithLabelValues(labels...).Set(float64(total.findings))
		m.teamStuck.WithLabelValues(labels...).Set(float64(total.stuck))
		if total.oldest.IsZero() {
			m.teamOldest.DeleteLabelValues(labels...)
		} else {
			m.teamOldest.WithLabelValues(labels...).Set(float64(total.oldest.Unix()))
		}
	}
}

// setDeletions exports when a run's deletions happened. These are times and not counters, because increase() misses
// the first step of a series, and the namespaces are not known in advance.
func (m *Metrics) setDeletions(report *v1alpha1.Report, at time.Time) {
	last := m.seriesOf(report.Name).deletions
	for i := range report.Spec.ResourceInfo {
		info := &report.Spec.ResourceInfo[i]
		if result := deletionResult(info); result != "" {
			last[deletionLabels{owner{info.Namespace, info.Team}, result}] = at
		}
		if reports.HasRestoredMembers(info) {
			last[deletionLabels{owner{info.Namespace, info.Team}, "restored"}] = at
		}
	}
	for key, when := range last {
		labels := []string{report.Name, key.namespace, key.team, key.result}
		if at.Sub(when) > zeroLifetime {
			m.lastDeletion.DeleteLabelValues(labels...)
			delete(last, key)
		} else {
			m.lastDeletion.WithLabelValues(labels...).Set(float64(when.Unix()))
		}
	}
}

// deletionResult returns the label result of a finding that the run deleted, and "" for any other.
func deletionResult(info *v1alpha1.ResourceInfo) string {
	switch {
	case reports.IsUnrestored(info):
		return "unrestored"
	case info.Outcome == v1alpha1.OutcomeRestored:
		return "restored"
	case info.Outcome == v1alpha1.OutcomeDeleted, info.Outcome == v1alpha1.OutcomeUncertain,
		info.Outcome == v1alpha1.OutcomeTerminating && info.OutcomeDetail != reports.AlreadyTerminatingDetail:
		return "deleted"
	default:
		return ""
	}
}
