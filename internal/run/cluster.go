package run

import (
	"cmp"
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/object"
)

// Cluster identifies the cluster that the Runner works on, by the UID of kube-system or of the one namespace that it reads.
func (r *Runner) Cluster(ctx context.Context) (ClusterID, error) {
	id := ClusterID{Server: r.server}
	name := cmp.Or(r.options.Scan.Only(), metav1.NamespaceSystem)
	system := r.actor.FetchOne(ctx, act.Ref{Head: object.Head{ID: object.ID{Kind: "Namespace", Name: name}, Version: "v1"}, Resource: "namespaces"})
	if apierrors.IsForbidden(system.Err) {
		return id, nil
	} else if system.Err != nil {
		return id, fmt.Errorf("identify the cluster: %w", system.Err)
	}
	parsed, err := object.Parse(system.Body)
	id.UID = parsed.UID
	return id, err
}

// Is reports whether two IDs are of the same cluster. It compares the UIDs if both are known, because a cluster can
// have several addresses, and an address can be reused by a new cluster.
func (c ClusterID) Is(other ClusterID) bool {
	if c.UID != "" && other.UID != "" {
		return c.UID == other.UID
	}
	return c.Server == other.Server
}
