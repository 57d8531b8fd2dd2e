package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Action is what a Cleaner does with its findings.
// +kubebuilder:validation:Enum=Scan;Delete;Transform
type Action string

// The actions. Only Scan leaves the cluster as it is.
const (
	ActionScan      Action = "Scan"
	ActionDelete    Action = "Delete"
	ActionTransform Action = "Transform"
)

const defaultTimeout = 10 * time.Minute

// Cleaner finds objects on a schedule and reports them. It changes nothing unless its action says so.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=cleaners,scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Schedule",type=string,JSONPath=`.spec.schedule`
// +kubebuilder:printcolumn:name="Action",type=string,JSONPath=`.spec.action`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Findings",type=integer,JSONPath=`.status.findings`
// +kubebuilder:printcolumn:name="Last Run",type=date,JSONPath=`.status.lastRunTime`
// +kubebuilder:printcolumn:name="Next Run",type=string,JSONPath=`.status.nextScheduleTime`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Cleaner struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to look for, when, and what to do about it.
	Spec CleanerSpec `json:"spec"`
	// Status tells how the last run went and when the next one is due.
	// +optional
	Status CleanerStatus `json:"status,omitzero"`
}

// CleanerList is a list of Cleaners.
// +kubebuilder:object:root=true
type CleanerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Cleaner `json:"items"`
}

// CleanerSpec says what to look for, when, and what to do about it.
type CleanerSpec struct {
	// Schedule is a five-field cron expression, a descriptor such as "@daily", or "@every 1h".
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="(oldSelf.hasValue() && oldSelf.value() == self) || self.contains('@') || self.matches('^[[:space:]]*((CRON_)?TZ=[^[:space:]]+[[:space:]]+)?[^[:space:]=]+([[:space:]]+[^[:space:]]+){4}[[:space:]]*$')",optionalOldSelf=true,message="must have five fields (minute hour day-of-month month day-of-week; there is no seconds field), or be a descriptor such as @daily or @every 1h"
	Schedule string `json:"schedule"`
	// TimeZone is the IANA zone of the schedule, such as "Europe/Oslo". The default is UTC.
	// +optional
	TimeZone string `json:"timeZone,omitempty"`
	// StartingDeadlineSeconds skips a run that could not start within this many seconds of its scheduled time.
	// +kubebuilder:validation:Minimum=0
	// +optional
	StartingDeadlineSeconds *int64 `json:"startingDeadlineSeconds,omitempty"`
	// Suspend stops all runs, one that is under way included.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
	// Timeout limits one run, as a duration such as "30s". The default is ten minutes.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,4}([.][0-9]+)?w)?([0-9]{1,4}([.][0-9]+)?d)?([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,4}s)?$') ? self.matches('[1-9]') : duration(self) > duration('0s')",message="must be a positive duration such as 30s or 10m"
	// +optional
	Timeout *Duration `json:"timeout,omitempty"`

	// ResourcePolicySet chooses the objects to look at and decides which of them are findings.
	ResourcePolicySet ResourcePolicySet `json:"resourcePolicySet"`
	// Params are string values that scripts read from the global "params".
	// +optional
	Params map[string]string `json:"params,omitempty"`
	// Exclude keeps objects that match any rule out of the findings. Aggregated scripts still see them.
	// +kubebuilder:validation:MaxItems=256
	// +listType=atomic
	// +optional
	Exclude []ExcludeRule `json:"exclude,omitempty"`
	// SkipKinds are left out of wildcards and of the reference index, and failing to read them is no error.
	// An entry is a kind ("Lease"), a kind with its group ("Lease.coordination.k8s.io") or a group ("cilium.io").
	// Plurals and short names work too, and an entry that names nothing in the cluster gets a warning.
	// +listType=atomic
	// +optional
	SkipKinds []string `json:"skipKinds,omitempty"`

	// Action is what happens to findings: Scan only reports them.
	// +kubebuilder:default=Scan
	// +optional
	Action Action `json:"action,omitempty"`
	// ActOn limits the action to findings with one of these reasons. The default is all reasons.
	// +listType=atomic
	// +optional
	ActOn []string `json:"actOn,omitempty"`
	// MinAge is how old an object must be before it is acted on, as a duration such as "36h" or "7d". Younger ones are reported.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,4}([.][0-9]+)?w)?([0-9]{1,4}([.][0-9]+)?d)?([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,4}s)?$') ? size(self) > 0 : duration(self) >= duration('0s')",message="must be a duration such as 90m, 36h or 7d"
	// +optional
	MinAge *Duration `json:"minAge,omitempty"`
	// ActAfter is how long the controller waits before it acts on a finding, as a duration such as "7d". It counts from the first
	// complete run that would have acted, and starts again after a run that would not. Runs on demand do not shorten it.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,4}([.][0-9]+)?w)?([0-9]{1,4}([.][0-9]+)?d)?([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,4}s)?$') ? size(self) > 0 : duration(self) >= duration('0s')",message="must be a duration such as 90m, 36h or 7d"
	// +optional
	ActAfter *Duration `json:"actAfter,omitempty"`
	// Quarantine, a duration such as "7d", makes Delete first switch the object off, reversibly, and mark it with the date.
	// It is deleted after this long, unless someone has switched it on again.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,4}([.][0-9]+)?w)?([0-9]{1,4}([.][0-9]+)?d)?([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,4}s)?$') ? size(self) > 0 : duration(self) >= duration('0s')",message="must be a duration such as 90m, 36h or 7d"
	// +optional
	Quarantine *Duration `json:"quarantine,omitempty"`
	// WholeApps treats the findings that have the same app as one unit: the action applies to all of them, or to none.
	// +optional
	WholeApps bool `json:"wholeApps,omitempty"`
	// MaxPerRun is how many findings one run acts on, oldest first. The rest are pending. When it is set,
	// blastRadiusLimit counts only the findings that have newly become due. It does not count the backlog, which is the
	// findings that an earlier run with the action Scan had reported.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxPerRun *int `json:"maxPerRun,omitempty"`
	// OccurrenceThreshold is how many runs in a row must find an object before it is acted on. The object is reported
	// from the first run on.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +optional
	OccurrenceThreshold int `json:"occurrenceThreshold,omitempty"`
	// BlastRadiusLimit cancels the whole action when it would touch too many objects.
	// +optional
	BlastRadiusLimit *BlastRadiusLimit `json:"blastRadiusLimit,omitempty"`
	// DeleteOptions go with each delete request.
	// +optional
	DeleteOptions *DeleteOptions `json:"deleteOptions,omitempty"`
	// Transform is Lua for the Transform action. Its function transform() returns {resource = obj}, with obj changed.
	// +optional
	Transform string `json:"transform,omitempty"`
	// Backup set to false acts without storing a backup first. Such an action cannot be undone.
	// +optional
	Backup *bool `json:"backup,omitempty"`
	// Rollback also copies objects into the Report before they are acted on. Secrets are never copied there.
	// +optional
	Rollback *RollbackOptions `json:"rollback,omitempty"`
	// StoreResourcePath is an existing directory in the controller's file system. The objects that were found are saved
	// there before any action.
	// +optional
	StoreResourcePath string `json:"storeResourcePath,omitempty"`

	// Notifications are the channels that a run's result is sent to. The Report is written with or without them.
	// +listType=map
	// +listMapKey=name
	// +optional
	Notifications []Notification `json:"notifications,omitempty"`
	// NamespacedReports also writes each namespace's findings to a NamespacedReport there, called cluster-NAME, which
	// anyone with the view role in that namespace can read.
	// +optional
	NamespacedReports bool `json:"namespacedReports,omitempty"`
}

// Acts reports whether the action changes the cluster. Anything but Delete and Transform, no action included, is Scan.
func (s *CleanerSpec) Acts() bool {
	return s.Action == ActionDelete || s.Action == ActionTransform
}

// RunTimeout returns the limit for one run.
func (s *CleanerSpec) RunTimeout() time.Duration {
	if s.Timeout == nil || s.Timeout.Duration <= 0 {
		return defaultTimeout
	}
	return s.Timeout.Duration
}

// ExcludeRule matches an object when every field that it sets matches.
// +kubebuilder:validation:XValidation:rule="has(self.namespaces) || has(self.names) || has(self.kinds) || has(self.labelSelector)",message="set at least one of namespaces, names, kinds and labelSelector"
type ExcludeRule struct {
	// Namespaces are globs such as "team-*". They also match the Namespace objects themselves.
	// +listType=atomic
	// +optional
	Namespaces []string `json:"namespaces,omitempty"`
	// Names are globs such as "*-backup".
	// +listType=atomic
	// +optional
	Names []string `json:"names,omitempty"`
	// Kinds are written as "Secret" or "Certificate.cert-manager.io".
	// +listType=atomic
	// +optional
	Kinds []string `json:"kinds,omitempty"`
	// LabelSelector is written as for kubectl, such as "tier in (db,cache)".
	// +optional
	LabelSelector string `json:"labelSelector,omitempty"`
}

// BlastRadiusLimit cancels the whole action when either limit is exceeded.
type BlastRadiusLimit struct {
	// MaxCount is the most objects that one run may act on.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxCount *int `json:"maxCount,omitempty"`
	// MaxPercentage is the largest share of the selected objects of any one kind that a run may act on.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +optional
	MaxPercentage *int `json:"maxPercentage,omitempty"`
}

// DeleteOptions go with each delete request.
type DeleteOptions struct {
	// GracePeriodSeconds overrides the object's own grace period.
	// +kubebuilder:validation:Minimum=0
	// +optional
	GracePeriodSeconds *int64 `json:"gracePeriodSeconds,omitempty"`
	// PropagationPolicy says what becomes of the object's dependents. The default is Background.
	// +kubebuilder:validation:Enum=Background;Foreground;Orphan
	// +optional
	PropagationPolicy *metav1.DeletionPropagation `json:"propagationPolicy,omitempty"`
}

// RollbackOptions say where copies of objects go, besides the backup.
type RollbackOptions struct {
	// Storage is always Report.
	// +kubebuilder:validation:Enum=Report
	// +kubebuilder:default=Report
	// +optional
	Storage string `json:"storage,omitempty"`
}
