package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/api/meta"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// Tenants holds the series of NamespacedCleaners. They have names of their own, so that no team can raise the
// administrator's alerts, and no label whose values a team could multiply.
type Tenants struct {
	ready, findings, lastSuccess        *prometheus.GaugeVec
	runs, actions, notificationFailures *prometheus.CounterVec
}

// NewTenants registers the metrics.
func NewTenants(registerer prometheus.Registerer) *Tenants {
	factory := promauto.With(registerer)
	gauge := func(name, help string) *prometheus.GaugeVec {
		return factory.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, []string{"namespace", cleanerLabel})
	}
	counter := func(name, help, label string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"namespace", cleanerLabel, label})
	}
	return &Tenants{
		ready:                gauge("gleaner_namespaced_cleaner_ready", "0 while the NamespacedCleaner's Ready condition is False, else 1."),
		findings:             gauge("gleaner_namespaced_findings", "Findings in the NamespacedCleaner's report."),
		lastSuccess:          gauge("gleaner_namespaced_last_success_timestamp_seconds", "When its last run without errors ended."),
		runs:                 counter("gleaner_namespaced_runs_total", "Its runs that ended, by result: complete, incomplete or failed.", "result"),
		actions:              counter("gleaner_namespaced_actions_total", "Findings of its Delete and Transform runs, by outcome.", "outcome"),
		notificationFailures: counter("gleaner_namespaced_notification_failures_total", "Its messages that could not be delivered.", "type"),
	}
}

// Tenant updates the series of one namespace's Cleaners, with the methods of Metrics.
type Tenant struct {
	all       *Tenants
	namespace string
}

// In returns the series of a namespace.
func (t *Tenants) In(namespace string) Tenant { return Tenant{all: t, namespace: namespace} }

// SetStatus exports what a NamespacedCleaner's status says.
func (t Tenant) SetStatus(cleaner *v1alpha1.Cleaner) {
	status := &cleaner.Status
	t.all.ready.WithLabelValues(t.namespace, cleaner.Name).Set(boolValue(!meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionReady)))
	if status.Findings == nil {
		t.all.findings.DeleteLabelValues(t.namespace, cleaner.Name)
	} else {
		t.all.findings.WithLabelValues(t.namespace, cleaner.Name).Set(float64(*status.Findings))
	}
	if status.LastSuccessTime == nil {
		t.all.lastSuccess.DeleteLabelValues(t.namespace, cleaner.Name)
	} else {
		t.all.lastSuccess.WithLabelValues(t.namespace, cleaner.Name).Set(float64(status.LastSuccessTime.Unix()))
	}
}

// ObserveRun counts a run that has ended.
func (t Tenant) ObserveRun(report *v1alpha1.Report, _ time.Duration) {
	t.all.runs.WithLabelValues(t.namespace, report.Name, resultOf(report)).Inc()
	if report.Spec.Action != v1alpha1.ActionScan {
		for i := range report.Spec.ResourceInfo {
			t.all.actions.WithLabelValues(t.namespace, report.Name, string(report.Spec.ResourceInfo[i].Outcome)).Inc()
		}
	}
}

// ObserveFailure counts a run that ended without a report.
func (t Tenant) ObserveFailure(cleaner string) {
	t.all.runs.WithLabelValues(t.namespace, cleaner, resultFailed).Inc()
}

// ObserveNotificationFailure counts a message that was not delivered.
func (t Tenant) ObserveNotificationFailure(cleaner, _ string, channel v1alpha1.NotificationType) {
	t.all.notificationFailures.WithLabelValues(t.namespace, cleaner, string(channel)).Inc()
}

// Forget drops every series of a NamespacedCleaner.
func (t Tenant) Forget(cleaner string) {
	for _, vector := range []deleter{t.all.ready, t.all.findings, t.all.lastSuccess, t.all.runs, t.all.actions, t.all.notificationFailures} {
		vector.DeletePartialMatch(prometheus.Labels{"namespace": t.namespace, cleanerLabel: cleaner})
	}
}
