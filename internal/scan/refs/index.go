// Package refs indexes what refers to what.
//
// Known fields of built-in kinds give exact references. Everything else is matched by value: a word that equals the
// name of a ConfigMap or Secret is a guessed reference to it. A false match only hides a finding, while a missed
// one may cause an outage, so every doubtful match counts as a reference.
package refs

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/knowledge"
)

// everywhere, as a namespace, stands for all of them.
const everywhere = "*"

// Index takes a cluster's objects a page at a time, and once it is sealed tells what refers to what.
type Index struct {
	mu sync.Mutex

	kinds  numbered[object.GroupKind]
	spaces numbered[string]
	paths  numbered[string]
	packs  numbered[string]
	// labelSets has the JSON of labels, and other texts that many objects share.
	labelSets numbered[string]
	objects   objectTable
	// edges are sorted by target when the index is sealed. outgoing has the indexes of the exact edges, sorted by referrer.
	edges    []edge
	outgoing []int32
	// relations are sorted by target when sealed.
	relations  []relation
	podSources map[string][]podSource

	// builder is set to nil when the index is sealed.
	builder *builder
}

// origin is the field that a reference comes from, as the numbers of its object and of its path.
type origin struct{ from, path int32 }

type edge struct {
	to int32
	origin
	certainty certainty
	pack      pack
}

type certainty uint8

const (
	required certainty = iota
	optional
	guessed
)

// numbered gives each distinct value a small number.
type numbered[T comparable] struct {
	numbers map[T]int32
	values  []T
}

// add numbers a value that is not in the table yet.
func (n *numbered[T]) add(value T) int32 {
	if n.numbers == nil {
		n.numbers = map[T]int32{}
	}
	n.numbers[value] = int32(len(n.values))
	n.values = append(n.values, value)
	return int32(len(n.values) - 1)
}

// intern numbers a string, and keeps a copy of it rather than the page that it points into.
func intern(table *numbered[string], text string) int32 {
	if number, found := table.numbers[text]; found {
		return number
	}
	return table.add(strings.Clone(text))
}

// NewIndex returns an empty index that knows what the packs say.
func NewIndex(packs *knowledge.Base) *Index {
	index := &Index{podSources: map[string][]podSource{}}
	index.packs.add("") // This is noPack.
	for _, kind := range targetKinds() {
		index.kinds.add(kind)
	}
	index.builder = newBuilder(index, packs)
	return index
}

// Add reads a page, and keeps no pointer into it. Pages of Early kinds come before all others. A page may come twice.
// Add is safe for concurrent use, and does nothing after Seal.
func (x *Index) Add(page []object.Object) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.builder != nil {
		x.builder.add(page)
	}
}

// Seal ends the adding and resolves what depends on several objects. After it, the index may be queried concurrently.
func (x *Index) Seal() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.builder == nil {
		return
	}
	x.builder.finish()
	x.builder = nil

	slices.SortFunc(x.edges, func(a, b edge) int {
		if a.to != b.to {
			return int(a.to - b.to)
		}
		return cmp.Or(int(a.from-b.from), int(a.path-b.path), int(a.certainty)-int(b.certainty), int(a.pack)-int(b.pack))
	})
	slices.SortFunc(x.relations, func(a, b relation) int { return int(a.to - b.to) })
	x.edges = slices.CompactFunc(x.edges, func(a, b edge) bool { return a.to == b.to && a.origin == b.origin })
	for place, edge := range x.edges {
		if edge.certainty != guessed {
			x.outgoing = append(x.outgoing, int32(place))
		}
	}
	slices.SortFunc(x.outgoing, func(a, b int32) int { return int(x.edges[a].from - x.edges[b].from) })
}

// Referrers returns the fields of other objects that refer to this one, sorted by referrer and path.
func (x *Index) Referrers(id object.ID) []object.Reference {
	var found []object.Reference
	for _, namespace := range [...]string{id.Namespace, everywhere} {
		to, known := x.find(id.GroupKind(), namespace, id.Name)
		if !known {
			continue
		}
		first := sort.Search(len(x.edges), func(i int) bool { return x.edges[i].to >= to })
		for i := first; i < len(x.edges) && x.edges[i].to == to; i++ {
			if reference := x.reference(x.edges[i], id); reference.From != id {
				found = append(found, reference)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b object.Reference) int {
		return cmp.Or(a.From.Compare(b.From), strings.Compare(a.Path, b.Path))
	})
	return slices.CompactFunc(found, func(a, b object.Reference) bool { return a.From == b.From && a.Path == b.Path })
}

// References returns what an object refers to through known fields, whether or not it exists, sorted by target and path.
func (x *Index) References(id object.ID) []object.Reference {
	from, known := x.find(id.GroupKind(), id.Namespace, id.Name)
	if !known {
		return nil
	}
	var found []object.Reference
	first := sort.Search(len(x.outgoing), func(i int) bool { return x.edges[x.outgoing[i]].from >= from })
	for i := first; i < len(x.outgoing) && x.edges[x.outgoing[i]].from == from; i++ {
		edge := x.edges[x.outgoing[i]]
		if to := x.id(edge.to); to.Namespace != everywhere && to != id {
			found = append(found, x.reference(edge, to))
		}
	}
	slices.SortFunc(found, func(a, b object.Reference) int {
		return cmp.Or(a.To.Compare(b.To), strings.Compare(a.Path, b.Path))
	})
	return found
}

func (x *Index) reference(e edge, to object.ID) object.Reference {
	return object.Reference{
		From: x.id(e.from), To: to, Path: x.paths.values[e.path],
		Optional: e.certainty == optional, Guessed: e.certainty == guessed, Pack: x.packs.values[e.pack],
		AnyNamespace: x.spaces.values[x.objects.values[e.to].namespace] == everywhere,
	}
}

func (x *Index) id(number int32) object.ID {
	key := x.objects.values[number]
	kind := x.kinds.values[key.kind]
	return object.ID{Group: kind.Group, Kind: kind.Kind, Namespace: x.spaces.values[key.namespace], Name: key.name}
}

func (x *Index) find(kind object.GroupKind, namespace, name string) (int32, bool) {
	kindNumber, knownKind := x.kinds.numbers[kind]
	space, knownSpace := x.spaces.numbers[namespace]
	number, found := x.objects.find(objectKey{kindNumber, space, name})
	return number, knownKind && knownSpace && found
}

// number returns an object's number, and assigns one if it has none.
func (x *Index) number(kind object.GroupKind, namespace, name string) int32 {
	kindNumber, found := x.kinds.numbers[kind]
	if !found {
		kindNumber = x.kinds.add(object.GroupKind{Group: strings.Clone(kind.Group), Kind: strings.Clone(kind.Kind)})
	}
	return x.numberKey(objectKey{kindNumber, intern(&x.spaces, namespace), name})
}

func (x *Index) numberTarget(kind targets, namespace, name string) int32 {
	if kind&clusterScoped != 0 {
		namespace = ""
	}
	return x.numberKey(objectKey{kind.number(), intern(&x.spaces, namespace), name})
}

func (x *Index) numberKey(key objectKey) int32 {
	if number, found := x.objects.find(key); found {
		return number
	}
	key.name = strings.Clone(key.name)
	return x.objects.add(key)
}
