// Package v1alpha1 holds the Cleaner and Report resources.
//
// +kubebuilder:object:generate=true
// +groupName=apps.projectsveltos.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The API group is k8s-cleaner's, so that its resources apply unchanged.
const (
	Group   = "apps.projectsveltos.io"
	Version = "v1alpha1"
)

// Labels and annotations that Gleaner reads or writes.
const (
	// IgnoreKey, as a label or annotation with any value but "false", keeps an object or a namespace out of all findings.
	IgnoreKey = "gleaner.dev/ignore"
	// IgnoreUntilAnnotation is the date on which the keep mark beside it ends. One that cannot be read never ends it.
	IgnoreUntilAnnotation = "gleaner.dev/ignore-until"
	// SlackChannelAnnotation and EmailAnnotation, on a Namespace, say where a notification with perTeam sends its findings.
	SlackChannelAnnotation = "gleaner.dev/slack-channel"
	EmailAnnotation        = "gleaner.dev/email"
	// GroupAnnotation sorts a Cleaner into a group. One of the group "unused" never reports an object that an audit log shows in recent use.
	GroupAnnotation = "gleaner.dev/group"
	// RunNowAnnotation starts a run of a Cleaner each time it gets a new value.
	RunNowAnnotation = "gleaner.dev/run-now"
	// RunOnlyAnnotation limits the run that RunNowAnnotation asks for to the objects that someone has reviewed. The dashboard writes it.
	RunOnlyAnnotation = "gleaner.dev/run-only"
	// CleanerLabel names the Cleaner that a Report part or a backup belongs to.
	CleanerLabel = "gleaner.dev/cleaner"
	// StoreLabel marks the objects in which Gleaner keeps backups and recorded sets. They are never findings.
	StoreLabel = "gleaner.dev/store"
	// RestoredAnnotation holds the ID of the backup that an object came back from. No action applies to such an object.
	RestoredAnnotation = "gleaner.dev/restored-from"
	// HeldUntilAnnotation is the time, in RFC 3339, until which a PersistentVolume outlives the claim that Gleaner deleted.
	HeldUntilAnnotation = "gleaner.dev/held-until"
)

// GroupVersion returns the API group and version of both resources.
func GroupVersion() schema.GroupVersion {
	return schema.GroupVersion{Group: Group, Version: Version}
}

// AddToScheme registers Cleaner and Report.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion(), &Cleaner{}, &CleanerList{}, &Report{}, &ReportList{})
	metav1.AddToGroupVersion(scheme, GroupVersion())
	return nil
}
