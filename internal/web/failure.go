package web

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
)

// statusFailure returns the message of a Ready condition that is false. An edit or a suspension resets that condition.
func (s cleanerState) statusFailure() string {
	ready := meta.FindStatusCondition(s.Status.Conditions, v1alpha1.ConditionReady)
	switch {
	case ready != nil && ready.Status == metav1.ConditionFalse:
		return ready.Message
	case ready == nil && s.Status.FailureMessage != nil:
		return *s.Status.FailureMessage
	}
	return ""
}

// lastRunErrors returns why the last run failed. They stand until a run succeeds, whatever the status says meanwhile.
func (s cleanerState) lastRunErrors() []string {
	ran, succeeded := s.Status.LastRunTime, s.Status.LastSuccessTime
	switch {
	case s.Report != nil && len(s.Report.Spec.Errors) > 0:
		return s.Report.Spec.Errors
	case s.statusFailure() != "":
		return nil
	case s.Report != nil && s.Report.overLimit != "":
		return []string{s.Report.overLimit}
	case ran != nil && succeeded != nil && ran.After(succeeded.Time):
		return []string{"the last run failed, and wrote no Report: see the Cleaner's Events"}
	}
	return nil
}

// Invalid reports whether the controller refuses to run the Cleaner as it is written.
func (s cleanerState) Invalid() bool {
	return s.Status.ObservedGeneration == s.Generation && s.Status.NextScheduleTime == nil && s.statusFailure() != ""
}

// faults returns what is wrong with the Cleaner, each thing once.
func (s cleanerState) faults() []cleanerError {
	failure, ofRun := s.statusFailure(), s.lastRunErrors()
	switch {
	case s.Invalid():
		// The last run had another spec, and the status joins the problems of this one.
		return groupErrors(strings.Split(strings.ReplaceAll(failure, "; spec.", "\nspec."), "\n"))
	case failure == "" || len(ofRun) > 0 && strings.HasPrefix(failure, text.Line(ofRun[0])):
		return groupErrors(ofRun)
	}
	ofRun = slices.DeleteFunc(slices.Clone(ofRun), func(message string) bool { return strings.Contains(failure, text.Line(message)) })
	return groupErrors(slices.Insert(ofRun, 0, failure))
}

// Failure returns the first thing that is wrong with the Cleaner, if anything.
func (s cleanerState) Failure() string {
	if faults := s.faults(); len(faults) > 0 {
		return faults[0].String()
	}
	return ""
}

// channelErrors returns the errors of the Cleaner's notification channels.
func (s cleanerState) channelErrors() []string {
	var problems []string
	for _, channel := range s.Status.Notifications {
		if channel.Error != "" {
			problems = append(problems, "notification "+channel.Name+": "+channel.Error)
		}
	}
	return problems
}
