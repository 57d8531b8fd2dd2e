// Package object defines how Kubernetes objects pass through Gleaner: their identity is parsed, and the rest stays JSON.
// It imports nothing from Kubernetes, so that Lua workers stay small.
package object

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

// GroupKind names a kind, whatever its version.
type GroupKind struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
}

// String gives "Secret" or "Role.rbac.authorization.k8s.io".
func (gk GroupKind) String() string {
	if gk.Group == "" {
		return gk.Kind
	}
	return gk.Kind + "." + gk.Group
}

// ID identifies an object. It has no version, because one object can be read in several versions.
type ID struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// GroupKind returns the object's kind.
func (id ID) GroupKind() GroupKind { return GroupKind{Group: id.Group, Kind: id.Kind} }

// IsCore reports whether the object has a kind of the core group, such as "Namespace", and not its namesake in another group.
func (id ID) IsCore(kind string) bool { return id.Group == "" && id.Kind == kind }

// String gives "Secret shop/db" or "ClusterRole view".
func (id ID) String() string {
	if id.Namespace == "" {
		return id.Kind + " " + id.Name
	}
	return id.Kind + " " + id.Namespace + "/" + id.Name
}

// Compare orders by namespace, kind, name and group. Every list that is shown to users has this order.
func (id ID) Compare(other ID) int {
	return cmp.Or(
		strings.Compare(id.Namespace, other.Namespace),
		strings.Compare(id.Kind, other.Kind),
		strings.Compare(id.Name, other.Name),
		strings.Compare(id.Group, other.Group),
	)
}

// ApplySetID returns the ID that kubectl gives the ApplySet whose parent is this object.
func (id ID) ApplySetID() string {
	sum := sha256.Sum256([]byte(strings.Join([]string{id.Name, id.Namespace, id.Kind, id.Group}, ".")))
	return "applyset-" + base64.RawURLEncoding.EncodeToString(sum[:]) + "-v1"
}

// SplitAPIVersion turns "apps/v1" into its group and version.
func SplitAPIVersion(apiVersion string) (group, version string) {
	if group, version, grouped := strings.Cut(apiVersion, "/"); grouped {
		return group, version
	}
	return "", apiVersion
}

// JoinAPIVersion is the reverse of SplitAPIVersion.
func JoinAPIVersion(group, version string) string {
	if group == "" {
		return version
	}
	return group + "/" + version
}
