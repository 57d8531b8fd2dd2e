// Package tenancy holds the resources that live in a team's namespace: NamespacedCleaner and NamespacedReport.
//
// +kubebuilder:object:generate=true
// +groupName=gleaner.dev
// +versionName=v1alpha1
package tenancy

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The API group and version of both resources.
const (
	Group   = "gleaner.dev"
	Version = "v1alpha1"
)

// SharePrefix starts the name of a NamespacedReport that holds a namespace's share of a Cleaner's findings.
// No NamespacedCleaner may have such a name.
const SharePrefix = "cluster-"

// GroupVersion returns the API group and version of both resources.
func GroupVersion() schema.GroupVersion {
	return schema.GroupVersion{Group: Group, Version: Version}
}

// AddToScheme registers NamespacedCleaner and NamespacedReport.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion(), &NamespacedCleaner{}, &NamespacedCleanerList{}, &NamespacedReport{}, &NamespacedReportList{})
	metav1.AddToGroupVersion(scheme, GroupVersion())
	return nil
}
