package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConditionReady is true when the spec is valid and the last run was complete.
const ConditionReady = "Ready"

// CleanerStatus tells how the last run went and when the next one is due.
type CleanerStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions holds Ready, whose message says what to fix.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// NextScheduleTime is when the next run is due.
	// +optional
	NextScheduleTime *metav1.Time `json:"nextScheduleTime,omitempty"`
	// ActiveRun is the run that is under way. If the controller stops, its successor takes the run up again.
	// +optional
	ActiveRun *ActiveRun `json:"activeRun,omitempty"`
	// LastRunNow is the last value of the annotation gleaner.dev/run-now that the controller has seen.
	// +optional
	LastRunNow string `json:"lastRunNow,omitempty"`
	// LastRunTime is when the last finished run started.
	// +optional
	LastRunTime *metav1.Time `json:"lastRunTime,omitempty"`
	// LastSuccessTime is when the last complete run ended.
	// +optional
	LastSuccessTime *metav1.Time `json:"lastSuccessTime,omitempty"`
	// FailureMessage repeats the message of Ready while that is false.
	// +optional
	FailureMessage *string `json:"failureMessage,omitempty"`
	// Findings is the number of findings in the Report.
	// +optional
	Findings *int `json:"findings,omitempty"`
	// Namespace is the controller's namespace, which holds backups and recorded sets.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Notifications hold the delivery status of each channel.
	// +listType=map
	// +listMapKey=name
	// +optional
	Notifications []NotificationStatus `json:"notifications,omitempty"`
}

// ActiveRun is a run that has started and not ended.
type ActiveRun struct {
	// ID appears in the run's Report as spec.run.
	ID string `json:"id"`
	// StartTime is when the run was first started.
	StartTime metav1.Time `json:"startTime"`
	// Interruptions counts how often the controller stopped in the middle of this run.
	// +optional
	Interruptions int `json:"interruptions,omitempty"`
	// Continues is the ID of the first interrupted run that this run resumes. This run's Report includes what that run
	// changed.
	// +optional
	Continues string `json:"continues,omitempty"`
	// Reviewed means that the run acts only on the objects in the annotation gleaner.dev/run-only.
	// +optional
	Reviewed bool `json:"reviewed,omitempty"`
}

// NotificationStatus is the delivery status of one channel.
type NotificationStatus struct {
	// Name is the notification's name in the spec.
	Name string `json:"name"`
	// Digest identifies the last result that was delivered, so that a restart does not repeat it.
	// +optional
	Digest string `json:"digest,omitempty"`
	// LastSentTime is when a message was last delivered.
	// +optional
	LastSentTime *metav1.Time `json:"lastSentTime,omitempty"`
	// Error says why the last attempt failed.
	// +optional
	Error string `json:"error,omitempty"`
	// Missed lists the runs that changed the cluster and whose message did not arrive, oldest first. The next message includes them.
	// +listType=atomic
	// +optional
	Missed []MissedRun `json:"missed,omitempty"`
	// RetryTime is when the controller will post again, unless a run does so first.
	// +optional
	RetryTime *metav1.Time `json:"retryTime,omitempty"`
	// NextDigestTime is when the notification's next digest is due.
	// +optional
	NextDigestTime *metav1.Time `json:"nextDigestTime,omitempty"`
	// Warning names the Namespaces whose annotation was refused. Their findings go to the Secret's own channel.
	// +optional
	Warning string `json:"warning,omitempty"`
	// Teams hold the delivery status of each namespace that has a destination of its own, with perTeam. The entry without
	// a namespace is that of the Secret's own channel.
	// +listType=atomic
	// +optional
	Teams []TeamStatus `json:"teams,omitempty"`
}

// TeamStatus is the delivery status of one namespace's findings.
type TeamStatus struct {
	// Namespace is empty for the findings that go to the Secret's own channel.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// To is the channel, mailbox or team that the Namespace names.
	// +optional
	To string `json:"to,omitempty"`
	// Digest identifies the last result that was delivered there.
	// +optional
	Digest string `json:"digest,omitempty"`
	// Error says why the last attempt failed.
	// +optional
	Error string `json:"error,omitempty"`
	// Missed lists the runs that changed the namespace and whose message did not arrive.
	// +listType=atomic
	// +optional
	Missed []MissedRun `json:"missed,omitempty"`
}

// MissedRun summarises what a run changed, for a channel that did not receive the run's message.
type MissedRun struct {
	// Time is when the run started.
	// +optional
	Time metav1.Time `json:"time,omitzero"`
	// Runs is 1, unless the oldest runs were merged into this entry to keep the list short. Time is then that of the first.
	Runs int `json:"runs"`
	// Outcomes counts the objects that were acted on, by outcome.
	// +optional
	Outcomes map[Outcome]int `json:"outcomes,omitempty"`
	// Objects names the first few of them.
	// +listType=atomic
	// +optional
	Objects []string `json:"objects,omitempty"`
	// Backup is the ID that "gleaner restore" takes to undo the run. A merged entry has none.
	// +optional
	Backup string `json:"backup,omitempty"`
	// UnrestoredCount counts the deleted objects that had come into use, and that could not be put back.
	// +optional
	UnrestoredCount int `json:"unrestoredCount,omitempty"`
	// Unrestored lists the first few of them.
	// +listType=atomic
	// +optional
	Unrestored []UnrestoredObject `json:"unrestored,omitempty"`
}

// UnrestoredObject is a deleted object that is in use, and that a person has to restore.
type UnrestoredObject struct {
	// Object is its kind and name, such as "Secret shop/db".
	Object string `json:"object"`
	// Command restores it. It is empty if the Cleaner makes no backups.
	// +optional
	Command string `json:"command,omitempty"`
}
