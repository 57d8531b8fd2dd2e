package tenancy

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// NamespacedCleaner is a team's own Cleaner. It reads and acts in its namespace alone, with the rights of a ServiceAccount there.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=namespacedcleaners,scope=Namespaced
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Schedule",type=string,JSONPath=`.spec.schedule`
// +kubebuilder:printcolumn:name="Action",type=string,JSONPath=`.spec.action`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Findings",type=integer,JSONPath=`.status.findings`
// +kubebuilder:printcolumn:name="Last Run",type=date,JSONPath=`.status.lastRunTime`
// +kubebuilder:printcolumn:name="Next Run",type=string,JSONPath=`.status.nextScheduleTime`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Account",type=string,priority=1,JSONPath=`.spec.serviceAccountName`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:validation:XValidation:rule="!self.metadata.name.startsWith('cluster-')",message="names that start with cluster- are kept for the reports of cluster-wide Cleaners"
type NamespacedCleaner struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to look for, when, as whom, and what to do about it.
	Spec NamespacedCleanerSpec `json:"spec"`
	// Status tells how the last run went and when the next one is due.
	// +optional
	Status v1alpha1.CleanerStatus `json:"status,omitzero"`
}

// NamespacedCleanerList is a list of NamespacedCleaners.
// +kubebuilder:object:root=true
type NamespacedCleanerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []NamespacedCleaner `json:"items"`
}

// NamespacedCleanerSpec is a Cleaner's spec, with the account that it runs as.
type NamespacedCleanerSpec struct {
	v1alpha1.CleanerSpec `json:",inline"`

	// ServiceAccountName is the account in this namespace whose rights every read, Secret and action uses.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	ServiceAccountName string `json:"serviceAccountName"`
}

// Cleaner returns a copy in the form that a run takes. Unlike a cluster-wide Cleaner, it has a namespace.
func (c *NamespacedCleaner) Cleaner() *v1alpha1.Cleaner {
	own := c.DeepCopy()
	return &v1alpha1.Cleaner{ObjectMeta: own.ObjectMeta, Spec: own.Spec.CleanerSpec, Status: own.Status}
}
