package closure

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/scan/quarantine"
	"gleaner.dev/gleaner/internal/source"
)

const (
	concurrentLists = 8
	listAttempts    = 4
	// Up to fewNamespaces are listed one by one. For more, one list of the whole cluster is cheaper.
	fewNamespaces = 3
)

func newGraph(ctx context.Context, engine *scan.Engine, rules Rules) *graph {
	g := &graph{
		engine: engine, rules: rules, now: engine.Time(), seed: maphash.MakeSeed(), nodes: map[string]*node{}, alive: map[uint64]struct{}{},
		dependents: map[string][]*node{}, contents: map[string][]*node{}, attached: map[object.ID][]*node{},
		containers: map[string]bool{}, protectedNamespaces: map[string]string{}, gaps: map[string][]error{},
		quarantined: map[object.ID]*quarantine.Mark{}, worded: map[string]wordedGaps{},
	}
	var err error
	if g.catalog, err = engine.Source.Catalog(ctx); err != nil {
		g.catalog, g.gaps[""] = &source.Catalog{}, []error{err}
	}
	g.excluded = scan.Excluder(rules.Exclude, g.catalog)
	g.references = sync.OnceValues(func() (referrers, error) { return engine.References(ctx) })
	g.served = sync.OnceValues(func() (map[object.ID][]object.ID, error) { return g.listServed(ctx) })
	g.volumes = sync.OnceValues(func() (map[string]*node, error) { return g.listVolumes(ctx) })
	return g
}

// readGraph lists the metadata of everything that could go with the roots.
func readGraph(ctx context.Context, engine *scan.Engine, roots []*scan.Finding, rules Rules) *graph {
	g := newGraph(ctx, engine, rules)
	g.evidence = engine.Evidence(ctx)
	g.roots = make(map[string]bool, len(roots))
	namespaces, containers := map[string]bool{}, false
	for _, root := range roots {
		g.roots[root.UID], namespaces[root.Namespace] = true, true
		containers = containers || IsContainer(root.ID)
	}
	kinds := slices.DeleteFunc(slices.Clone(g.catalog.Kinds), func(kind source.Kind) bool { return source.NeverWild(kind.GroupKind) })
	if rules.Orphan && !containers {
		kinds = kindsDespiteOrphaning(kinds, roots)
	} else {
		g.noteUnreachableGroups()
	}
	// A cluster-scoped object can own objects anywhere, so the whole cluster must be listed. A namespaced object can
	// own only objects in its own namespace.
	if g.wholeCluster = namespaces[""]; g.wholeCluster {
		isContainer := func(kind source.Kind) bool { return IsContainer(object.ID{Group: kind.Group, Kind: kind.Kind}) }
		// The containers come first, so that the graph knows whose contents to keep.
		g.listAll(ctx, slices.DeleteFunc(slices.Clone(kinds), func(kind source.Kind) bool { return !isContainer(kind) }), nil)
		g.listAll(ctx, slices.DeleteFunc(kinds, isContainer), nil)
	} else {
		g.listAll(ctx, namespaced(kinds), namespaces)
	}
	if rules.Orphan && !containers {
		g.listQuarantined(ctx, roots)
	}
	return g
}

func readContents(ctx context.Context, engine *scan.Engine, root *scan.Finding, rules Rules) *graph {
	g := newGraph(ctx, engine, rules)
	g.containers[containerKey(root.ID)] = true
	kinds := slices.DeleteFunc(slices.Clone(g.catalog.Kinds), func(kind source.Kind) bool { return source.NeverWild(kind.GroupKind) })
	if isCRD(root.ID) {
		g.listAll(ctx, slices.DeleteFunc(kinds, func(kind source.Kind) bool { return crdName(kind) != root.Name }), nil)
	} else {
		g.noteUnreachableGroups()
		g.listAll(ctx, namespaced(kinds), map[string]bool{root.Name: true})
	}
	return g
}

func namespaced(kinds []source.Kind) []source.Kind {
	return slices.DeleteFunc(kinds, func(kind source.Kind) bool { return !kind.Namespaced })
}

// kindsDespiteOrphaning returns the kinds to list when dependents are orphaned: the roots' own kinds, and the kinds
// that a controller still removes with them.
func kindsDespiteOrphaning(kinds []source.Kind, roots []*scan.Finding) []source.Kind {
	attachedKinds := map[string]string{"ServiceAccount": "Secret", "Service": "Endpoints"}
	wanted := map[string]bool{}
	for _, root := range roots {
		wanted[root.GroupKind().String()], wanted[attachedKinds[root.GroupKind().String()]] = true, true
	}
	return slices.DeleteFunc(kinds, func(kind source.Kind) bool { return !wanted[kind.String()] })
}

func (g *graph) noteUnreachableGroups() {
	for _, group := range slices.Sorted(maps.Keys(g.catalog.Unreachable)) {
		g.noteGap("", fmt.Errorf("the API group %s does not answer: %w", group, g.catalog.Unreachable[group]))
	}
}

// listAll adds the objects of some namespaces to the graph, or with nil those of the whole cluster.
func (g *graph) listAll(ctx context.Context, kinds []source.Kind, namespaces map[string]bool) {
	var lists errgroup.Group
	lists.SetLimit(concurrentLists)
	for _, kind := range kinds {
		lists.Go(func() error {
			g.listKind(ctx, kind, namespaces)
			return nil
		})
	}
	_ = lists.Wait() // Each failure is noted as a gap.
}

func (g *graph) listKind(ctx context.Context, kind source.Kind, namespaces map[string]bool) {
	query := source.Query{Kind: kind, MetadataOnly: kind.String() != "PersistentVolumeClaim" && kind.String() != "PersistentVolume"}
	add := func(obj *object.Object) {
		if namespaces == nil || namespaces[obj.Namespace] {
			g.add(kind, obj)
		}
	}
	if namespaces == nil || len(namespaces) > fewNamespaces {
		if err := g.list(ctx, query, add); namespaces == nil || !apierrors.IsForbidden(err) {
			g.noteGap("", err)
			return
		}
	}
	for query.Namespace = range namespaces {
		g.noteGap(query.Namespace, g.list(ctx, query, add))
	}
}

// list calls visit for each object of a query. It may visit an object twice, when the list breaks off and starts again.
func (g *graph) list(ctx context.Context, query source.Query, visit func(*object.Object)) error {
	for attempt := 1; ; attempt++ {
		err := g.engine.Source.List(ctx, query, func(page []object.Object) error {
			for i := range page {
				visit(&page[i])
			}
			return nil
		})
		switch {
		case err == nil || apierrors.IsNotFound(err) && g.isBeingUninstalled(ctx, query.Kind):
			return nil
		case !errors.Is(err, source.ErrRestart) || attempt == listAttempts:
			return &scan.ReadError{Kind: query.Kind.GroupKind, Err: err}
		}
	}
}

// isBeingUninstalled reports whether a kind's CRD is gone or going, which discovery learns only a moment later.
func (g *graph) isBeingUninstalled(ctx context.Context, kind source.Kind) bool {
	definition := object.ID{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: crdName(kind)}
	if kind.GroupKind == definition.GroupKind() {
		return false
	}
	installed := false
	return g.readWhole(ctx, definition, func(crd *object.Object) { installed = !crd.Terminating }) == nil && !installed
}

// readWhole calls visit if the object exists. It lists by name, because a scan's role may list kinds that it may not get.
func (g *graph) readWhole(ctx context.Context, id object.ID, visit func(*object.Object)) error {
	kind, known := g.catalog.Find(id.GroupKind())
	if !known {
		return nil
	}
	query := source.Query{Kind: kind, Namespace: id.Namespace, FieldSelector: fields.OneTermEqualSelector("metadata.name", id.Name).String()}
	return g.list(ctx, query, visit)
}

func (g *graph) add(kind source.Kind, obj *object.Object) {
	g.mu.Lock()
	defer g.mu.Unlock()
	// Skip an object that was already added, and one without a UID, which is only a view of another object.
	if obj.UID == "" || g.nodes[obj.UID] != nil {
		return
	}
	if !obj.Terminating {
		g.alive[maphash.String(g.seed, obj.UID)] = struct{}{}
	}
	if obj.IsCore("Namespace") {
		g.protectedNamespaces[obj.Name] = keepmark.Of(obj, g.now).Key
	}
	if mark := quarantine.MarkOf(obj); mark != nil && !obj.Terminating {
		g.quarantined[obj.ID] = mark
	}
	mayGo := g.roots[obj.UID] || strings.Contains(obj.Metadata, `"ownerReferences"`) || g.containers[obj.Namespace] || g.containers[crdName(kind)] ||
		obj.IsCore("Endpoints") || obj.IsCore("Secret") && obj.Annotations.Has(corev1.ServiceAccountNameKey)
	if mayGo {
		g.insert(g.newNode(kind, obj), crdName(kind))
	}
}

// listVolumes returns the PersistentVolumes by the UID of their claim.
func (g *graph) listVolumes(ctx context.Context) (map[string]*node, error) {
	kind := source.Kind{GroupKind: object.GroupKind{Kind: "PersistentVolume"}, Version: "v1", Resource: "persistentvolumes"}
	volumes := map[string]*node{}
	err := g.list(ctx, source.Query{Kind: kind}, func(obj *object.Object) {
		volume := g.newNode(kind, obj)
		// newNode marks an object that is being deleted as transient, which means it needs no backup. Undo that for a
		// PersistentVolume, because the data on its disk must still be kept.
		volume.transient = false
		volumes[volume.claimUID] = volume
	})
	return volumes, err
}

func (g *graph) listPodsOn(ctx context.Context, machine string) []*node {
	kind := source.Kind{GroupKind: object.GroupKind{Kind: "Pod"}, Version: "v1", Resource: "pods", Namespaced: true}
	query := source.Query{Kind: kind, FieldSelector: fields.OneTermEqualSelector("spec.nodeName", machine).String(), MetadataOnly: true}
	var pods []*node
	g.noteGap("", g.list(ctx, query, func(obj *object.Object) { pods = append(pods, g.newNode(kind, obj)) }))
	return pods
}

// noteGap records why a namespace, or with "" the cluster, could not be read whole.
func (g *graph) noteGap(namespace string, err error) {
	if err == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.gaps[namespace] = append(g.gaps[namespace], err)
}
