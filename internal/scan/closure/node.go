package closure

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/source"
)

// node is what the graph keeps of an object. It shares no memory with the page that the object came in.
type node struct {
	object.Head
	resource   string
	owners     []owner
	finalizers []string
	uses       []object.Use
	// protected says why the object must stay, as the end of a sentence. It is empty for most.
	protected            string
	transient, scheduled bool
	// keptUntil is the end of its keep mark, past or future.
	keptUntil time.Time
	// volumeName is set on a claim, claimUID and held on a volume, and account on a token Secret.
	volumeName, claimUID, account string
	held                          bool
}

// owner is an owner reference.
type owner struct {
	kind       object.GroupKind
	name, uid  string
	controller bool
}

func (g *graph) newNode(kind source.Kind, obj *object.Object) *node {
	n := &node{Head: obj.Head, resource: kind.Resource, uses: g.evidence.Uses(kind.Resource, obj)}
	for _, reference := range gjson.Get(obj.Metadata, "ownerReferences").Array() {
		field := func(name string) string { return strings.Clone(reference.Get(name).Str) }
		group, _ := object.SplitAPIVersion(field("apiVersion"))
		n.owners = append(n.owners, owner{
			kind: object.GroupKind{Group: group, Kind: field("kind")}, name: field("name"), uid: field("uid"), controller: reference.Get("controller").Bool(),
		})
	}
	for _, finalizer := range gjson.Get(obj.Metadata, "finalizers").Array() {
		n.finalizers = append(n.finalizers, strings.Clone(finalizer.Str))
	}
	switch kind.String() {
	case "PersistentVolumeClaim":
		n.volumeName = strings.Clone(obj.Field("spec").Get("volumeName").Str)
	case "PersistentVolume":
		n.claimUID = strings.Clone(obj.Field("spec").Get("claimRef.uid").Str)
		n.held = scan.IsHeld(maps.Collect(obj.Annotations.All()), g.now)
	case "Job.batch":
		// "kubectl create job --from" sets the same owner, but not this annotation.
		n.scheduled = n.controller().kind.String() == "CronJob.batch" && obj.Annotations.Has(batchv1.CronJobScheduledTimestampAnnotation)
	case "Secret":
		n.account = strings.Clone(obj.Annotations.Get(corev1.ServiceAccountNameKey))
	}
	// An object that is being deleted needs no backup, except a bound claim. That stays until its Pods are gone, and
	// this deletion may be what removes them.
	n.transient = isRemade(n, obj) || obj.Terminating && n.volumeName == ""
	mark := keepmark.Of(obj, g.now)
	if n.keptUntil = mark.End; mark.Keeps() {
		n.protected = "is marked " + mark.Key
	} else if rule := g.excluded(obj); rule >= 0 && !n.transient {
		n.protected = fmt.Sprintf("matches spec.exclude[%d]", rule)
	}
	return n
}

func (n *node) controller() owner {
	if i := slices.IndexFunc(n.owners, func(each owner) bool { return each.controller }); i >= 0 {
		return n.owners[i]
	}
	return owner{}
}

func (n *node) ownedOnlyBy(kind string) bool {
	return len(n.owners) > 0 && !slices.ContainsFunc(n.owners, func(each owner) bool { return each.kind.String() != kind })
}

// isRemade reports whether a controller derives the object from others, so that restoring those is enough.
func isRemade(n *node, obj *object.Object) bool {
	switch n.GroupKind().String() {
	case "Pod":
		makers := []string{"ReplicaSet.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch", "ReplicationController", "Node"}
		return slices.Contains(makers, n.controller().kind.String())
	case "EndpointSlice.discovery.k8s.io":
		return strings.HasSuffix(obj.Labels.Get(discoveryv1.LabelManagedBy), "-controller.k8s.io")
	case "Endpoints":
		// Kubernetes sets the label since 1.33.
		return obj.Labels.Get("endpoints.kubernetes.io/managed-by") == "endpoint-controller" ||
			gjson.Get(obj.Metadata, "managedFields.#.manager").Raw == `["kube-controller-manager"]`
	case "NamespacedReport.gleaner.dev":
		return n.controller().kind.Kind == "Cleaner"
	case "Lease.coordination.k8s.io", "CSINode.storage.k8s.io":
		return n.ownedOnlyBy("Node")
	}
	// Network and device plugins keep a record for each Pod.
	return strings.Contains(n.Group, ".") && n.ownedOnlyBy("Pod")
}
