package notify

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

const (
	// maxEvents bounds what one run writes to etcd, however much it finds.
	maxEvents = 100
	// eventReason is the one that k8s-cleaner uses, because users' event exporters filter on it.
	eventReason    = "K8sCleaner"
	eventNoteBytes = 1024
)

// postEvents creates an Event on each of the most urgent findings. Totals, errors and missed runs get Events on the Cleaner.
func (n *Notifier) postEvents(ctx context.Context, m message) error {
	for _, finding := range m.findings[:min(len(m.findings), maxEvents)] {
		subject := corev1.ObjectReference{
			APIVersion: finding.APIVersion, Kind: finding.Kind, Namespace: finding.Namespace, Name: finding.Name, UID: types.UID(finding.UID),
		}
		err := n.createEvent(ctx, m, subject, m.eventNote(finding), needsAttention(finding))
		// The run may have deleted the namespace in which the Event would be created.
		if err != nil && !apierrors.IsNotFound(err) && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			return err
		}
	}
	cleaner := corev1.ObjectReference{APIVersion: v1alpha1.GroupVersion().String(), Kind: "Cleaner", Name: m.cleaner.Name, UID: m.cleaner.UID}
	if m.cleaner.Namespace != "" {
		cleaner.APIVersion, cleaner.Kind, cleaner.Namespace = tenancy.GroupVersion().String(), "NamespacedCleaner", m.cleaner.Namespace
	}
	warnings := m.unrestoredLines(maxListed)
	for _, run := range m.missed {
		warnings = append(warnings, m.missedLine(run))
	}
	for _, note := range plainText().lines(warnings) {
		if err := n.createEvent(ctx, m, cleaner, note, true); err != nil {
			return err
		}
	}
	if len(m.findings) <= maxEvents && !m.failed() {
		return nil
	}
	note := m.headline + ". " + m.counts
	if len(m.findings) > maxEvents {
		note += fmt.Sprintf(" Only %d findings got an Event.", maxEvents)
	}
	return n.createEvent(ctx, m, cleaner, joinNonEmpty(" ", note, text.Line(text.Some(m.report.Errors, 1))), m.failed())
}

func (m message) eventNote(finding *v1alpha1.ResourceInfo) string {
	note := joinNonEmpty(" ", fmt.Sprintf("Cleaner %s flagged %s", m.cleaner.Name, describe(finding)), m.explain(finding))
	if finding.Namespace != "" {
		note = "[ns:" + finding.Namespace + "] " + note
	}
	advice := ""
	if reports.IsUnrestored(finding) && m.report.Backup != "" {
		advice = " Run now: " + unrestoredObject(finding, m.report.Backup).Command
	} else if finding.Outcome.Waits() {
		advice = " To keep it: " + cmp.Or(keepCommand(finding), anyKeepCommand().line)
	}
	// If the note is too long, the evidence is cut and the advice stays whole.
	return text.Clip(note, max(eventNoteBytes-len(advice), eventNoteBytes/4)) + advice
}

func needsAttention(finding *v1alpha1.ResourceInfo) bool {
	outcome := finding.Outcome
	return outcome == v1alpha1.OutcomeFailed || outcome == v1alpha1.OutcomeRestored || outcome == v1alpha1.OutcomeUncertain || reports.IsUnrestored(finding)
}

func (n *Notifier) createEvent(ctx context.Context, m message, subject corev1.ObjectReference, note string, warning bool) error {
	now := metav1.Now()
	event := &corev1.Event{
		// The name is generated, because the subject's name may be too long for an Event or hold forbidden characters.
		ObjectMeta:     metav1.ObjectMeta{GenerateName: "gleaner-", Namespace: cmp.Or(subject.Namespace, metav1.NamespaceDefault)},
		InvolvedObject: subject, Type: corev1.EventTypeNormal, Reason: eventReason, Action: string(m.action()),
		Message: text.Clip(note, eventNoteBytes), Source: corev1.EventSource{Component: "gleaner"}, ReportingController: "gleaner",
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	if warning {
		event.Type = corev1.EventTypeWarning
	}
	if err := n.client.Create(ctx, event); err != nil {
		return fmt.Errorf("create an Event for %s %s: %w", subject.Kind, subject.Name, err)
	}
	return nil
}
