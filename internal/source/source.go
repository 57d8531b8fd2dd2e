// Package source reads objects from a cluster or from files, a page at a time.
package source

import (
	"context"
	"errors"

	"gleaner.dev/gleaner/internal/object"
)

// ErrRestart marks a list that failed after it had delivered pages, for example because its continue token expired. The
// caller must discard those pages and list again.
var ErrRestart = errors.New("the list broke off")

// Source is a cluster, or files that stand in for one. It is safe for concurrent use. Its errors work with
// apierrors.IsForbidden and apierrors.IsNotFound.
type Source interface {
	// Catalog tells which kinds there are.
	Catalog(ctx context.Context) (*Catalog, error)
	// List calls visit for each page, one at a time, in namespace and name order. An error from visit ends it.
	List(ctx context.Context, query Query, visit func(page []object.Object) error) error
	// Get reads one whole object.
	Get(ctx context.Context, kind Kind, namespace, name string) (object.Object, error)
}

// Query asks for the objects of one kind. A field that is empty does not filter.
type Query struct {
	Kind          Kind
	Namespace     string
	LabelSelector string
	FieldSelector string
	// MetadataOnly allows the source to leave out everything but metadata.
	MetadataOnly bool
	// Verbatim asks for the server's own JSON, byte for byte as Get has it. JSON that is made from protobuf means the same,
	// but releases of Kubernetes differ in which empty fields they write.
	Verbatim bool
}

// Kind is a listable kind in one version.
type Kind struct {
	object.GroupKind
	Version string
	// Resource is the plural name in URLs.
	Resource   string
	Namespaced bool
}

// Catalog lists the kinds that a source has.
type Catalog struct {
	// Kinds has each kind that stores objects once, in its preferred version, sorted by group and kind.
	Kinds []Kind
	// Others has the remaining versions of those kinds, and the kinds that store nothing or only mirror another.
	// A selector may name them, but a wildcard does not.
	Others []Kind
	// ShortNames maps "cm" to ConfigMap.
	ShortNames map[string]object.GroupKind
	// Unreachable has the API groups whose discovery failed, with the cause. Groups that store no objects, such as
	// metrics, are left out.
	Unreachable map[string]error
	// Dump is nil for a cluster.
	Dump *Dump
}

// Dump describes the limits of a source that is made of files. The Catalog of such a source has the built-in kinds, the
// kinds that its CRDs define, and the kinds of its objects.
type Dump struct {
	// Whole means that the files look like a dump of every kind, so that a kind which is not in the Catalog is not installed.
	Whole bool
	// Lacks has the kinds that were probably left out of the dump. The files have no such objects, but the cluster may.
	Lacks map[object.GroupKind]bool
	// NoManagedFields means that the objects came without managedFields.
	NoManagedFields bool
}
