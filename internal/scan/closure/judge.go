package closure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/source"
)

// judge returns a root's closure, and blocks it if it must not be deleted. The cheap checks come first, because the
// later ones read the whole cluster.
func (g *graph) judge(ctx context.Context, root *scan.Finding) *Closure {
	members := g.reach(root.UID)
	all := append([]edge{{to: g.rootNode(root)}}, members...)
	closure := &Closure{Members: sortedMembers(members), Irreversible: irreversible(all), Quarantine: g.quarantined[root.ID]}
	closure.Blocked, closure.Unlisted = g.unreadable(root)
	if closure.Blocked = cmp.Or(closure.Blocked, g.hiddenContents(all)); closure.Blocked != "" {
		closure.Unreadable = true
		return closure
	}
	closure.Blocked = g.protectedMember(root, members)
	if closure.Blocked == "" && g.rules.Disuse {
		closure.Blocked = g.runningWorkload(ctx, root, members)
	}
	if closure.Blocked == "" {
		closure.Blocked, closure.Used = g.membersInUse(root, members)
		closure.Unreadable = closure.Blocked != "" && len(closure.Used) == 0
	}
	if closure.Blocked == "" {
		var err error
		if closure.Users, err = g.usersOf(root, members); err != nil {
			closure.Blocked, closure.Unreadable = g.describeGap("whether a quarantined object or another finding needs it is unknown", err), true
		}
	}
	return closure
}

// hiddenContents finds a CRD whose objects, or a claim whose volume, cannot be seen.
func (g *graph) hiddenContents(all []edge) string {
	for _, each := range all {
		switch n := each.to; {
		case isCRD(n.ID) && !slices.ContainsFunc(g.catalog.Kinds, func(kind source.Kind) bool { return crdName(kind) == n.Name }):
			return fmt.Sprintf("the objects of %s cannot be listed, because the API server does not serve their kind", n.ID)
		case n.volumeName != "":
			if _, err := g.volumes(); err != nil {
				return g.describeGap(fmt.Sprintf("the volume of %s cannot be held", n.ID), err)
			}
		}
	}
	return ""
}

func (g *graph) protectedMember(root *scan.Finding, members []edge) string {
	for _, member := range members {
		n, why := member.to, member.to.protected
		// Check a member's namespace only if the member is outside the finding's namespace, or outside the Namespace
		// that is being deleted. The run's guards have already checked that one.
		elsewhere := n.Namespace != root.Namespace && (!root.IsCore("Namespace") || n.Namespace != root.Name) && !n.transient
		switch {
		case why != "":
		case elsewhere && g.protectedNamespaces[n.Namespace] != "":
			why = "is in a namespace that is marked " + g.protectedNamespaces[n.Namespace]
		case elsewhere && g.rules.SystemNamespace(n.Namespace), n.IsCore("Namespace") && g.rules.SystemNamespace(n.Name):
			why = "belongs to a system namespace"
		case member.link != Volume && (n.held || n.claimUID != ""):
			why = "has a claim's data, and would be deleted instead of held"
		default:
			continue
		}
		return fmt.Sprintf("it would take %s, which %s", n.ID, why)
	}
	return ""
}

// membersInUse describes the first use, and returns the UIDs of all used members. A cause with no UIDs means that the
// uses could not be read.
func (g *graph) membersInUse(root *scan.Finding, members []edge) (cause string, used []string) {
	usable := slices.DeleteFunc(slices.Clone(members), func(member edge) bool { return !canBeUsed(member) })
	if len(usable) == 0 {
		return "", nil
	}
	index, err := g.references()
	if err != nil {
		return g.describeGap(fmt.Sprintf("it would take %s, and what uses that is unknown", usable[0].to.ID), err), nil
	}
	if g.evidence.Err != nil {
		return fmt.Sprintf("it would take %s, and the evidence of use is missing: %v", usable[0].to.ID, g.evidence.Err), nil
	}
	takesPods := slices.ContainsFunc(members, func(member edge) bool { return member.to.IsCore("Pod") })
	inside := map[object.ID]bool{root.ID: true}
	for _, member := range members {
		inside[member.to.ID] = true
	}
	for _, member := range usable {
		if use := g.recentUse(root, member, inside, takesPods); use != "" {
			cause, used = cmp.Or(cause, use), append(used, member.to.UID)
			continue
		}
		lenient := root.IsCore("Namespace") && (!g.rules.Disuse || isInEveryNamespace(member.to.ID))
		for _, reference := range index.Referrers(member.to.ID) {
			if !inside[reference.From] && isUse(reference) && (!lenient || namesTheNamespace(reference)) {
				cause = cmp.Or(cause, fmt.Sprintf("it would take %s, which %s uses (%s)", member.to.ID, reference.From, reference.Path))
				used = append(used, member.to.UID)
				break
			}
		}
	}
	return cause, used
}

// canBeUsed reports whether something outside the closure could use a member. It is false for kinds that only their
// owner refers to, so that deleting a plain workload needs no reference index.
func canBeUsed(member edge) bool {
	history := []string{"ReplicaSet.apps", "ControllerRevision.apps", "Job.batch", "Pod", "Endpoints", "EndpointSlice.discovery.k8s.io"}
	return !member.to.transient && member.link != Volume && !slices.Contains(history, member.to.GroupKind().String())
}

// isUse reports whether the referrer needs the object that it refers to. Selectors, Endpoints, a volume's claimRef and
// a binding's subjects only point at it, and do not break when it is deleted.
func isUse(reference object.Reference) bool {
	switch reference.From.GroupKind().String() {
	case "Endpoints", "EndpointSlice.discovery.k8s.io":
		return false
	case "PersistentVolume":
		return !strings.HasPrefix(reference.Path, "spec.claimRef")
	case "RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io":
		return !strings.HasPrefix(reference.Path, "subjects")
	}
	return !strings.Contains(reference.Path, "matchLabels") && !strings.HasSuffix(strings.ToLower(reference.Path), "selector")
}

// namesTheNamespace reports whether a reference is to an object in one particular namespace. A match by name alone is
// not: it fits that name in every preview Namespace, so it would block the deliberate deletion of them all.
func namesTheNamespace(reference object.Reference) bool {
	return !reference.AnyNamespace && reference.Path != "metadata.name"
}

func isInEveryNamespace(id object.ID) bool {
	return id.IsCore("ServiceAccount") && id.Name == "default" || id.IsCore("ConfigMap") && id.Name == "kube-root-ca.crt"
}

// irreversible lists the effects that a restore cannot take back.
func irreversible(all []edge) []string {
	// These finalizers of Kubernetes only delay a deletion. They remove nothing outside the cluster.
	harmless := []string{
		"kubernetes.io/pvc-protection", "kubernetes.io/pv-protection", "batch.kubernetes.io/job-tracking",
		"customresourcecleanup.apiextensions.k8s.io", "foregroundDeletion", "orphan",
	}
	var lost []string
	pods := false
	for _, each := range all {
		n := each.to
		switch {
		case each.link == Volume:
			continue
		case n.IsCore("ServiceAccount"):
			lost = append(lost, fmt.Sprintf("the tokens of %s", n.ID))
		case n.IsCore("PersistentVolume"):
			lost = append(lost, fmt.Sprintf("the data of %s, if its reclaim policy is Delete", n.ID))
		case n.IsCore("Pod"):
			pods = true
		}
		for _, finalizer := range n.finalizers {
			if !slices.Contains(harmless, finalizer) {
				lost = append(lost, fmt.Sprintf("what the finalizer %s of %s removes", finalizer, n.ID))
			}
		}
	}
	if pods {
		lost = append(lost, "the logs and local files of Pods")
	}
	return lost
}
