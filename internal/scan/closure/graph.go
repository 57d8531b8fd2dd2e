package closure

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/quarantine"
	"gleaner.dev/gleaner/internal/source"
)

// graph holds the objects that could go with some other object.
type graph struct {
	engine   *scan.Engine
	catalog  *source.Catalog
	rules    Rules
	now      time.Time
	evidence scan.Evidence
	excluded func(*object.Object) int
	// references, nearby, served and volumes are read when they are first needed.
	references, nearby func() (referrers, error)
	served             func() (map[object.ID][]object.ID, error)
	volumes            func() (map[string]*node, error)
	// roots has the UIDs of the findings.
	roots        map[string]bool
	wholeCluster bool

	// mu guards the rest while lists are running.
	mu    sync.Mutex
	nodes map[string]*node
	// alive has a hash of the UID of every listed object that is not being deleted.
	alive map[uint64]struct{}
	seed  maphash.Seed
	// dependents are found by their owner's UID, contents by containerKey, and attached objects by what they belong to.
	dependents, contents map[string][]*node
	attached             map[object.ID][]*node
	// containers has the containerKey of each Namespace and CRD that could go.
	containers map[string]bool
	// protectedNamespaces has the key of each Namespace's keep mark.
	protectedNamespaces map[string]string
	quarantined         map[object.ID]*quarantine.Mark
	// gaps has why a namespace, or with "" the cluster, could not be read whole.
	gaps map[string][]error
	// worded remembers what unreadable has made of each namespace's gaps.
	worded map[string]wordedGaps

	// takes maps the UID of each object that would be deleted to the objects that are deleted directly because of it.
	takes map[string][]edge
}

type referrers interface {
	Referrers(object.ID) []object.Reference
	References(object.ID) []object.Reference
	Relations(object.ID) []object.Relation
}

type edge struct {
	to   *node
	link Link
}

// containerKey is the container's name. A CRD's has a dot and a Namespace's has none, so they cannot collide.
func containerKey(id object.ID) string { return id.Name }

func crdName(kind source.Kind) string { return kind.Resource + "." + kind.Group }

func (g *graph) insert(n *node, crd string) {
	g.nodes[n.UID] = n
	for _, owner := range n.owners {
		g.dependents[owner.uid] = append(g.dependents[owner.uid], n)
	}
	for _, key := range []string{n.Namespace, crd} {
		if g.containers[key] {
			g.contents[key] = append(g.contents[key], n)
		}
	}
	switch {
	case IsContainer(n.ID):
		g.containers[containerKey(n.ID)] = true
	case n.account != "":
		account := object.ID{Kind: "ServiceAccount", Namespace: n.Namespace, Name: n.account}
		g.attached[account] = append(g.attached[account], n)
	case n.IsCore("Endpoints"):
		service := object.ID{Kind: "Service", Namespace: n.Namespace, Name: n.Name}
		g.attached[service] = append(g.attached[service], n)
	}
}

func (g *graph) contentsOf(container *object.Head) []edge {
	if !IsContainer(container.ID) {
		return nil
	}
	return edges(g.contents[containerKey(container.ID)], Contained)
}

func edges(nodes []*node, link Link) []edge {
	linked := make([]edge, len(nodes))
	for i, n := range nodes {
		linked[i] = edge{to: n, link: link}
	}
	return linked
}

// rootNode returns a finding's node. It makes a bare one if the lists lacked the finding, because it has gone since or
// is of a kind that they leave out.
func (g *graph) rootNode(root *scan.Finding) *node {
	if n := g.nodes[root.UID]; n != nil {
		return n
	}
	return &node{Head: root.Head, resource: root.Resource}
}

// markDeleted fills takes. It looks at all roots together, because a dependent goes only with the last of its owners.
func (g *graph) markDeleted(ctx context.Context, roots []*scan.Finding) {
	g.takes = map[string][]edge{}
	var queue []*node
	for _, root := range roots {
		queue = append(queue, g.rootNode(root))
	}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if _, done := g.takes[n.UID]; done {
			continue
		}
		g.takes[n.UID] = g.takenWithoutOwning(ctx, n)
		for _, taken := range g.takes[n.UID] {
			queue = append(queue, taken.to)
		}
		for _, dependent := range g.dependents[n.UID] {
			if !g.losesAllOwners(ctx, dependent) {
				continue
			}
			queue = append(queue, dependent)
			for _, owner := range dependent.owners {
				if g.cascades(owner.uid) {
					g.takes[owner.uid] = append(g.takes[owner.uid], edge{to: dependent, link: Owned})
				}
			}
		}
	}
}

func (g *graph) takenWithoutOwning(ctx context.Context, n *node) []edge {
	taken := append(g.contentsOf(&n.Head), edges(g.attached[n.ID], Attached)...)
	switch {
	case n.IsCore("Node"):
		taken = append(taken, edges(g.listPodsOn(ctx, n.Name), Attached)...)
	case n.volumeName != "":
		// If the volumes cannot be listed, judge blocks the closure.
		if volumes, _ := g.volumes(); volumes[n.UID] != nil {
			taken = append(taken, edge{to: volumes[n.UID], link: Volume})
		}
	}
	return taken
}

// cascades reports whether an object goes, and lets the garbage collector take its dependents.
func (g *graph) cascades(uid string) bool {
	_, goes := g.takes[uid]
	return goes && (!g.rules.Orphan || !g.roots[uid])
}

func (g *graph) losesAllOwners(ctx context.Context, dependent *node) bool {
	someCascade := false
	for _, owner := range dependent.owners {
		someCascade = someCascade || g.cascades(owner.uid)
		if _, goes := g.takes[owner.uid]; !goes && g.isAlive(ctx, owner) {
			return false
		}
	}
	return someCascade
}

// isAlive reports whether an owner exists and is not being deleted. In doubt it returns false, so that the dependent
// joins the closure and is checked and backed up.
func (g *graph) isAlive(ctx context.Context, owner owner) bool {
	key := maphash.String(g.seed, owner.uid)
	if _, alive := g.alive[key]; alive {
		return true
	}
	if kind, known := g.catalog.Find(owner.kind); known && !kind.Namespaced && !g.wholeCluster {
		_ = g.readWhole(ctx, object.ID{Group: kind.Group, Kind: kind.Kind, Name: owner.name}, func(obj *object.Object) {
			if !obj.Terminating {
				g.alive[maphash.String(g.seed, obj.UID)] = struct{}{}
			}
		})
	}
	_, alive := g.alive[key]
	return alive
}

// reach returns each object that goes with the root, once, in the order of their identities.
func (g *graph) reach(root string) []edge {
	var reached []edge
	place := map[string]int{root: -1}
	for next, from := 0, root; ; next++ {
		for _, taken := range g.takes[from] {
			if at, seen := place[taken.to.UID]; !seen {
				place[taken.to.UID], reached = len(reached), append(reached, taken)
			} else if at >= 0 && taken.link == Owned && reached[at].link == Volume {
				// The volume also has an owner in the closure. Record it as owned, because the garbage collector
				// deletes it even if it is held.
				reached[at] = taken
			}
		}
		if next == len(reached) {
			slices.SortFunc(reached, func(a, b edge) int { return a.to.Compare(b.to.ID) })
			return reached
		}
		from = reached[next].to.UID
	}
}
