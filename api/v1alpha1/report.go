package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Confidence says how sure a finding is. Only high findings are acted on.
// +kubebuilder:validation:Enum=high;low
type Confidence string

// The levels of confidence.
const (
	ConfidenceHigh Confidence = "high"
	ConfidenceLow  Confidence = "low"
)

// Outcome is what became of a finding.
type Outcome string

// The outcomes.
const (
	OutcomeReported    Outcome = "reported"
	OutcomePending     Outcome = "pending"
	OutcomeBlocked     Outcome = "blocked"
	OutcomeChanged     Outcome = "changed"
	OutcomeTerminating Outcome = "terminating"
	OutcomeDeleted     Outcome = "deleted"
	OutcomeTransformed Outcome = "transformed"
	OutcomeFailed      Outcome = "failed"
	// OutcomeQuarantined means that the object is marked for deletion at actAt, and switched off if it can be.
	OutcomeQuarantined Outcome = "quarantined"
	// OutcomeRestored means that the object was deleted, turned out to be in use, and was put back.
	OutcomeRestored Outcome = "restored"
	// OutcomeGone means that someone else removed the object.
	OutcomeGone Outcome = "gone"
	// OutcomeUncertain means that the object is gone, and that Gleaner never learnt whether its own request removed it.
	OutcomeUncertain Outcome = "uncertain"
)

// Removed reports whether the object no longer exists, or is on its way out.
func (o Outcome) Removed() bool {
	return o == OutcomeDeleted || o == OutcomeTerminating || o == OutcomeGone || o == OutcomeUncertain
}

// Waits reports whether a later run acts on the object, unless someone keeps it.
func (o Outcome) Waits() bool { return o == OutcomePending || o == OutcomeQuarantined }

// Acted reports whether Gleaner changed the object, or may have.
func (o Outcome) Acted() bool {
	return o == OutcomeDeleted || o == OutcomeTerminating || o == OutcomeTransformed || o == OutcomeRestored || o == OutcomeUncertain
}

// Report holds the result of a Cleaner's last run. A result that is too large for one object continues in further
// Reports, called parts.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=reports,scope=Cluster
// +kubebuilder:printcolumn:name="Action",type=string,JSONPath=`.spec.action`
// +kubebuilder:printcolumn:name="Findings",type=integer,JSONPath=`.spec.findings`
// +kubebuilder:printcolumn:name="New",type=integer,JSONPath=`.spec.new`
// +kubebuilder:printcolumn:name="Complete",type=boolean,JSONPath=`.spec.complete`
// +kubebuilder:printcolumn:name="Last Scan",type=date,JSONPath=`.spec.scanTime`
type Report struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the result.
	Spec ReportSpec `json:"spec"`
}

// ReportList is a list of Reports.
// +kubebuilder:object:root=true
type ReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Report `json:"items"`
}

// ReportSpec is the result of one run.
type ReportSpec struct {
	// Action is the action that the run took.
	Action Action `json:"action"`
	// ResourceInfo lists the findings, sorted.
	// +listType=atomic
	ResourceInfo []ResourceInfo `json:"resourceInfo"`
	// ScanTime is when the run started.
	// +optional
	ScanTime *metav1.Time `json:"scanTime,omitempty"`
	// Complete is false when something could not be read or evaluated. Such a run acts on nothing.
	// +optional
	Complete bool `json:"complete"`
	// Findings counts the findings of all parts. In a numbered part it counts that part's own.
	// +optional
	Findings int `json:"findings"`
	// New counts the findings that the run before did not have.
	// +optional
	New int `json:"new"`
	// Resolved counts the findings of the run before that are gone.
	// +optional
	Resolved int `json:"resolved"`
	// Errors say why the run is incomplete, or why its action failed.
	// +listType=atomic
	// +optional
	Errors []string `json:"errors,omitempty"`
	// Notes come from scripts and from the engine.
	// +listType=atomic
	// +optional
	Notes []string `json:"notes,omitempty"`
	// SkippedKinds are the kinds and groups that skipKinds left out.
	// +listType=atomic
	// +optional
	SkippedKinds []string `json:"skippedKinds,omitempty"`
	// Backup is the ID that "gleaner restore" takes to undo this run.
	// +optional
	Backup string `json:"backup,omitempty"`
	// History sums up recent runs, oldest first.
	// +listType=atomic
	// +optional
	History []RunSummary `json:"history,omitempty"`
	// Run identifies the run that wrote the Report.
	// +optional
	Run string `json:"run,omitempty"`
	// Selection is a digest of the selectors, scripts and params of the run. When it changes, earlier findings no
	// longer count as backlog for maxPerRun.
	// +optional
	Selection string `json:"selection,omitempty"`
	// Parts name the Reports that hold the rest of the findings, in order. A part is never modified. A part that is not
	// listed here belongs to another run.
	// +listType=atomic
	// +optional
	Parts []string `json:"parts,omitempty"`
}

// RunSummary is one run in a Report's history.
type RunSummary struct {
	// Time is when the run started.
	Time metav1.Time `json:"time"`
	// Findings counts its findings.
	Findings int `json:"findings"`
	// Complete is false when something could not be read or evaluated.
	Complete bool `json:"complete"`
}

// Impact is what removing an object would free, and why leaving it is a risk.
type Impact struct {
	// StorageBytes is the size of a claim or volume, or of the claims that go with a StatefulSet.
	// +optional
	StorageBytes int64 `json:"storageBytes,omitempty"`
	// CPUCores is the CPU that the object's Pods request.
	// +optional
	CPUCores float64 `json:"cpuCores,omitempty"`
	// MemoryBytes is the memory that the object's Pods request.
	// +optional
	MemoryBytes int64 `json:"memoryBytes,omitempty"`
	// LoadBalancers is 1 for a Service of that type.
	// +optional
	LoadBalancers int64 `json:"loadBalancers,omitempty"`
	// MonthlyCost is worked out from the controller's --prices, and is absent without them.
	// +optional
	MonthlyCost float64 `json:"monthlyCost,omitempty"`
	// Risk is the harm that the object can do while it stays.
	// +optional
	Risk string `json:"risk,omitempty"`
	// PartOf names the objects whose own numbers include these, each as KIND/NAMESPACE/NAME, with commas between them.
	// When you add up findings, leave this one out if one of those objects is in the total.
	// +optional
	PartOf string `json:"partOf,omitempty"`
}

// ResourceInfo is one finding.
type ResourceInfo struct {
	// Resource names the object, as a string that holds JSON. With --report-resource-format=object it is an object.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Resource ResourceRef `json:"resource"`
	// APIVersion is the object's group and version.
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`
	// Kind is the object's kind.
	// +optional
	Kind string `json:"kind,omitempty"`
	// Namespace is empty for a cluster-scoped object.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Name is the object's name.
	// +optional
	Name string `json:"name,omitempty"`
	// UID distinguishes the object from a later one of the same name.
	// +optional
	UID string `json:"uid,omitempty"`
	// Reason is a stable word for the rule that matched.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Confidence is high or low. Only high findings are acted on.
	// +optional
	Confidence Confidence `json:"confidence,omitempty"`
	// Message gives the evidence.
	// +optional
	Message string `json:"message,omitempty"`
	// Created is the object's creationTimestamp.
	// +optional
	Created *metav1.Time `json:"created,omitempty"`
	// Team is the value of the team label on the object, or else on its namespace.
	// +optional
	Team string `json:"team,omitempty"`
	// App names the application that the object belongs to.
	// +optional
	App string `json:"app,omitempty"`
	// Impact is what removing the object would free, and why leaving it is a risk.
	// +optional
	Impact *Impact `json:"impact,omitempty"`
	// LastUsed is the object's latest use that an audit log or its own status shows.
	// +optional
	LastUsed *metav1.Time `json:"lastUsed,omitempty"`
	// FirstSeen is the first of the runs in a row that found the object.
	// +optional
	FirstSeen *metav1.Time `json:"firstSeen,omitempty"`
	// Occurrences counts the complete runs in a row that found it with high confidence, up to the Cleaner's occurrenceThreshold.
	// +optional
	Occurrences int `json:"occurrences,omitempty"`
	// WaitingSince is when the wait of actAfter began: the first of the complete runs in a row that would have acted on the finding.
	// +optional
	WaitingSince *metav1.Time `json:"waitingSince,omitempty"`
	// ActAt is when actAfter and minAge have both passed, or when the quarantine ends. The first run from then on acts, unless another guard holds the object back.
	// +optional
	ActAt *metav1.Time `json:"actAt,omitempty"`
	// Backlog means that a run with the action Scan reported the finding, or that an earlier run counted it and stayed
	// within blastRadiusLimit. With maxPerRun, that limit does not count the backlog.
	// +optional
	Backlog bool `json:"backlog,omitempty"`
	// OverLimit means that the finding was among those that exceeded blastRadiusLimit. A later run with the action Scan
	// does not add it to the backlog.
	// +optional
	OverLimit bool `json:"overLimit,omitempty"`
	// Outcome is reported, pending, blocked, changed, quarantined, terminating, deleted, restored, gone, uncertain, transformed or failed.
	// +optional
	Outcome Outcome `json:"outcome,omitempty"`
	// OutcomeDetail names the guard that holds the object back, or the failure.
	// +optional
	OutcomeDetail string `json:"outcomeDetail,omitempty"`
	// Guard is the name of the guard that holds the object back, if one does.
	// +optional
	Guard string `json:"guard,omitempty"`
	// FullResource is the object before the action, as JSON, when the Cleaner sets rollback. Never a Secret.
	// +optional
	FullResource []byte `json:"fullResource,omitempty"`
}
