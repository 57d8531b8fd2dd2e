// Package closure works out all that a deletion takes with it, and whether any of that is still wanted. It only reads.
//
// The closure of an object is what the garbage collector removes after it, a Namespace's contents, a CRD's objects,
// a claim's volume, a ServiceAccount's tokens, a Service's Endpoints and a Node's Pods, and so on for each of those.
package closure

import (
	"context"
	"slices"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/quarantine"
)

// Link says why a member goes.
type Link string

// The links.
const (
	// Owned is a dependent that the garbage collector removes.
	Owned Link = "owned"
	// Contained is in a deleted Namespace, or of a deleted CRD's kind.
	Contained Link = "contained"
	// Attached is removed by a controller: a ServiceAccount's token, a Service's Endpoints or a Node's Pod.
	Attached Link = "attached"
	// Volume is the PersistentVolume of a deleted claim.
	Volume Link = "volume"
)

// Member is an object that goes with the deleted one.
type Member struct {
	object.Head
	// Resource is the kind's plural name in URLs.
	Resource string
	Link     Link
	// Transient means that it needs no backup: a controller makes it again, or it is being deleted already.
	Transient bool
	// Scheduled marks a Job that its CronJob has started. A new such Job does not block the deletion, or a busy CronJob
	// could never be deleted.
	Scheduled bool
	// ClaimUID is set on a Volume.
	ClaimUID string
	// KeptUntil is the end of its keep mark, or zero.
	KeptUntil time.Time
}

// Closure is what deleting one object takes.
type Closure struct {
	// Members are sorted, and do not include the object itself.
	Members []Member
	// Irreversible lists what a restore cannot bring back, as phrases.
	Irreversible []string
	// Blocked says why the object must not be deleted. It is empty if it may be.
	Blocked string
	// Used has the UIDs of the members that something outside the closure uses, if that is the cause.
	Used []string
	// Quarantine is the object's own mark, or nil.
	Quarantine *quarantine.Mark
	Users      []User
	// Unreadable means that the cause is something that could not be read.
	Unreadable bool
	// Unlisted has the resources that RBAC refused to list, if that is the cause. Objects with the same cause share it.
	Unlisted []string
}

// Lasting returns the members that belong in a backup.
func (c *Closure) Lasting() []Member {
	if c == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Members), func(member Member) bool { return member.Transient })
}

// Rules are what the Cleaner says about its deletions.
type Rules struct {
	// Orphan means that the garbage collector leaves dependents alone.
	Orphan bool
	// Disuse means that the findings are said to be unused or leaked, rather than deleted on purpose.
	Disuse  bool
	Exclude []v1alpha1.ExcludeRule
	// Findings are the other findings that count as Users.
	Findings map[object.ID]bool
	// SystemNamespace reports whether a namespace is off limits to the closure of an object outside it.
	SystemNamespace func(string) bool
}

// Read returns the closure of each root, by UID, on the assumption that all of them are deleted.
// A closure that cannot be read is blocked.
func Read(ctx context.Context, engine *scan.Engine, roots []*scan.Finding, rules Rules) map[string]*Closure {
	closures := make(map[string]*Closure, len(roots))
	if len(roots) == 0 {
		return closures
	}
	g := readGraph(ctx, engine, roots, rules)
	g.lookNearby(ctx, roots)
	g.markDeleted(ctx, roots)
	for _, root := range roots {
		closures[root.UID] = g.judge(ctx, root)
	}
	return closures
}

// ReadContents returns a partial closure: only the objects directly in a Namespace, or of a CRD's kind. It checks
// whether they are protected, but not whether they are in use, so it is quick enough to repeat just before each delete.
func ReadContents(ctx context.Context, engine *scan.Engine, root *scan.Finding, rules Rules) *Closure {
	g := readContents(ctx, engine, root, rules)
	members := g.contentsOf(&root.Head)
	closure := &Closure{}
	if closure.Blocked, closure.Unlisted = g.unreadable(root); closure.Blocked == "" {
		closure.Blocked = g.protectedMember(root, members)
	}
	closure.Members = sortedMembers(members)
	return closure
}

// IsContainer reports whether deleting the object removes others that do not name it as their owner.
func IsContainer(id object.ID) bool { return id.IsCore("Namespace") || isCRD(id) }

func isCRD(id object.ID) bool {
	return id.Group == "apiextensions.k8s.io" && id.Kind == "CustomResourceDefinition"
}

func sortedMembers(reached []edge) []Member {
	members := make([]Member, len(reached))
	for i, each := range reached {
		members[i] = Member{Head: each.to.Head, Resource: each.to.resource, Link: each.link, Transient: each.to.transient, Scheduled: each.to.scheduled}
		members[i].KeptUntil = each.to.keptUntil
		if each.link == Volume {
			members[i].ClaimUID = each.to.claimUID
		}
	}
	slices.SortFunc(members, func(a, b Member) int { return a.Compare(b.ID) })
	return members
}
