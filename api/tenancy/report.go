package tenancy

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// NamespacedReport holds one namespace's findings: those of the NamespacedCleaner with the same name or, if it is
// called cluster-NAME, the namespace's share of the findings of the Cleaner NAME.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=namespacedreports,scope=Namespaced
// +kubebuilder:printcolumn:name="Action",type=string,JSONPath=`.spec.action`
// +kubebuilder:printcolumn:name="Findings",type=integer,JSONPath=`.spec.findings`
// +kubebuilder:printcolumn:name="New",type=integer,JSONPath=`.spec.new`
// +kubebuilder:printcolumn:name="Complete",type=boolean,JSONPath=`.spec.complete`
// +kubebuilder:printcolumn:name="As Of",type=date,JSONPath=`.spec.scanTime`
type NamespacedReport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the result.
	Spec v1alpha1.ReportSpec `json:"spec"`
}

// NamespacedReportList is a list of NamespacedReports.
// +kubebuilder:object:root=true
type NamespacedReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []NamespacedReport `json:"items"`
}
