// Package metrics tells Prometheus about Cleaners and their runs. No label holds a scanned object's name.
package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
)

const cleanerLabel = "cleaner"

// These are the values of the result label of gleaner_runs_total.
const (
	resultComplete   = "complete"
	resultIncomplete = "incomplete"
	resultFailed     = "failed"
)

// Metrics holds the series of all Cleaners. It is safe for concurrent use.
type Metrics struct {
	findings, oldest, blocked                         *prometheus.GaugeVec
	teamFindings, teamOldest, teamStuck, lastDeletion *prometheus.GaugeVec
	lastSuccess, nextRun, ready, notificationFailing  *prometheus.GaugeVec
	runs, actions, notificationFailures               *prometheus.CounterVec
	duration                                          *prometheus.HistogramVec
	impact                                            *impactTotals
	extra                                             Extra

	mu       sync.Mutex
	cleaners map[string]*cleanerSeries
}

// cleanerSeries remembers the label values that a Cleaner has series for.
type cleanerSeries struct {
	// findings maps each series to the time at which its value fell to zero. The time is zero while it has findings.
	findings      map[findingLabels]time.Time
	notifications map[string]bool
	owners        map[owner]ownerTotals
	deletions     map[deletionLabels]time.Time
}

// Extra is a further set of series, such as k8s-cleaner's, that is updated from each Cleaner's Report.
type Extra interface {
	Restore(*v1alpha1.Report)
	Observe(*v1alpha1.Report)
	Forget(cleaner string)
}

// New registers the metrics.
func New(registerer prometheus.Registerer, extra Extra) *Metrics {
	factory := promauto.With(registerer)
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return factory.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, append([]string{cleanerLabel}, labels...))
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, append([]string{cleanerLabel}, labels...))
	}
	return &Metrics{
		findings:             gauge("gleaner_findings", "Findings that the last run left in the cluster.", "kind", "namespace", "confidence"),
		oldest:               gauge("gleaner_oldest_finding_timestamp_seconds", "When the oldest of those findings was first seen. Absent without findings."),
		blocked:              gauge("gleaner_blocked_findings", "Findings of high confidence that a guard kept the last run from acting on."),
		teamFindings:         gauge("gleaner_team_findings", "Findings of high confidence that the last run left in the cluster.", "namespace", "team"),
		teamOldest:           gauge("gleaner_team_oldest_finding_timestamp_seconds", "When the oldest finding of high confidence was first seen.", "namespace", "team"),
		teamStuck:            gauge("gleaner_team_stuck_findings", "Blocked findings of high confidence that need a person.", "namespace", "team"),
		lastDeletion:         gauge("gleaner_last_deletion_timestamp_seconds", "When a run last deleted an object, by result: deleted, restored or unrestored.", "namespace", "team", "result"),
		lastSuccess:          gauge("gleaner_last_success_timestamp_seconds", "When the last run without errors ended."),
		nextRun:              gauge("gleaner_next_run_timestamp_seconds", "When the next run is due. Absent while the Cleaner is suspended or invalid."),
		ready:                gauge("gleaner_cleaner_ready", "0 while the Cleaner's Ready condition is False, else 1."),
		notificationFailing:  gauge("gleaner_notification_failing", "1 if the last message to this channel failed, else 0.", "notification"),
		runs:                 counter("gleaner_runs_total", "Runs that ended, by result: complete, incomplete or failed.", "result"),
		actions:              counter("gleaner_actions_total", "Findings of Delete and Transform runs, by outcome.", "outcome"),
		notificationFailures: counter("gleaner_notification_failures_total", "Messages that could not be delivered.", "notification", "type"),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "gleaner_run_duration_seconds", Help: "Time from the start of a run to its Report.",
			Buckets: []float64{0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600},
		}, []string{cleanerLabel}),
		impact:   newImpactTotals(registerer),
		extra:    extra,
		cleaners: map[string]*cleanerSeries{},
	}
}

// SetStatus exports what a Cleaner's status says.
func (m *Metrics) SetStatus(cleaner *v1alpha1.Cleaner) {
	m.mu.Lock()
	defer m.mu.Unlock()
	name, status := cleaner.Name, &cleaner.Status
	m.ready.WithLabelValues(name).Set(boolValue(!meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionReady)))
	setTime(m.nextRun, name, status.NextScheduleTime)
	setTime(m.lastSuccess, name, status.LastSuccessTime)

	if cleaner.Spec.Action == v1alpha1.ActionDelete {
		// These outcomes are rare and worth an alert, and increase() misses the first step of a counter that does not start at zero.
		m.actions.WithLabelValues(name, string(v1alpha1.OutcomeRestored))
		m.actions.WithLabelValues(name, string(v1alpha1.OutcomeUncertain))
	}

	channels := map[string]bool{}
	for _, notification := range status.Notifications {
		channels[notification.Name] = true
		m.notificationFailing.WithLabelValues(name, notification.Name).Set(boolValue(notification.Error != ""))
	}
	series := m.seriesOf(name)
	for channel := range series.notifications {
		if !channels[channel] {
			m.notificationFailing.DeleteLabelValues(name, channel)
		}
	}
	series.notifications = channels
}

// Restore exports a stored Report, so that a restart leaves no gap until the next run.
func (m *Metrics) Restore(report *v1alpha1.Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.setFindings(report, time.Now())
	if report.Spec.ScanTime != nil {
		m.setDeletions(report, report.Spec.ScanTime.Time)
	}
	m.extra.Restore(report)
}

// ObserveRun exports a run that has ended.
func (m *Metrics) ObserveRun(report *v1alpha1.Report, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.setFindings(report, time.Now())
	m.setDeletions(report, time.Now())
	m.extra.Observe(report)

	m.runs.WithLabelValues(report.Name, resultOf(report)).Inc()
	m.duration.WithLabelValues(report.Name).Observe(took.Seconds())
	if report.Spec.Action != v1alpha1.ActionScan {
		for i := range report.Spec.ResourceInfo {
			m.actions.WithLabelValues(report.Name, string(report.Spec.ResourceInfo[i].Outcome)).Inc()
		}
	}
}

func resultOf(report *v1alpha1.Report) string {
	switch {
	case !report.Spec.Complete:
		return resultIncomplete
	case len(report.Spec.Errors) > 0:
		return resultFailed
	}
	return resultComplete
}

// ObserveFailure counts a run that ended without a Report.
func (m *Metrics) ObserveFailure(cleaner string) {
	m.runs.WithLabelValues(cleaner, resultFailed).Inc()
}

// ObserveNotificationFailure counts a message that was not delivered.
func (m *Metrics) ObserveNotificationFailure(cleaner, notification string, channel v1alpha1.NotificationType) {
	m.notificationFailures.WithLabelValues(cleaner, notification, string(channel)).Inc()
}

// Forget drops every series of a Cleaner.
func (m *Metrics) Forget(cleaner string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.cleaners, cleaner)
	for _, vector := range []deleter{
		m.findings, m.oldest, m.blocked, m.lastSuccess, m.nextRun, m.ready, m.notificationFailing,
		m.runs, m.actions, m.notificationFailures, m.duration, m.teamFindings, m.teamOldest, m.teamStuck, m.lastDeletion,
	} {
		vector.DeletePartialMatch(prometheus.Labels{cleanerLabel: cleaner})
	}
	m.impact.set(cleaner, nil)
	m.extra.Forget(cleaner)
}

type deleter interface{ DeletePartialMatch(prometheus.Labels) int }

func (m *Metrics) seriesOf(cleaner string) *cleanerSeries {
	if m.cleaners[cleaner] == nil {
		m.cleaners[cleaner] = &cleanerSeries{findings: map[findingLabels]time.Time{}, deletions: map[deletionLabels]time.Time{}}
		// increase() misses the first step of a counter that does not start at zero.
		for _, result := range []string{resultComplete, resultIncomplete, resultFailed} {
			m.runs.WithLabelValues(cleaner, result)
		}
	}
	return m.cleaners[cleaner]
}

func setTime(gauge *prometheus.GaugeVec, cleaner string, at *metav1.Time) {
	if at == nil {
		gauge.DeleteLabelValues(cleaner)
		return
	}
	gauge.WithLabelValues(cleaner).Set(float64(at.Unix()))
}

func boolValue(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
