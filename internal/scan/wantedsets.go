package scan

import (
	"iter"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"gleaner.dev/gleaner/internal/object"
)

// With more sets than this in one namespace, their labels narrow the search better.
const maxNearSets = 16

// wantedSet is a desired set with its selector parsed.
type wantedSet struct {
	labels.Selector
	set *object.DesiredSet
}

// wantedSets finds the sets that select an object without trying them all, as a cluster may have a set for each app.
type wantedSets struct {
	all []wantedSet
	// byLabel has each set under one key and value that its selector requires. unfiled has the sets that require none.
	byLabel map[[2]string][]wantedSet
	unfiled []wantedSet
	// byNamespace has the sets that are limited to namespaces. The installations of one app share their labels.
	byNamespace map[string][]wantedSet
}

func (w *wantedSets) add(set wantedSet) {
	if w.all = append(w.all, set); w.byLabel == nil {
		w.byLabel, w.byNamespace = map[[2]string][]wantedSet{}, map[string][]wantedSet{}
	}
	for _, namespace := range set.set.Namespaces {
		w.byNamespace[namespace] = append(w.byNamespace[namespace], set)
	}
	var rarest [2]string
	requirements, _ := set.Requirements()
	for _, r := range requirements {
		if r.Operator() != selection.Equals && r.Operator() != selection.DoubleEquals {
			continue
		}
		if label := [2]string{r.Key(), r.ValuesUnsorted()[0]}; rarest[0] == "" || len(w.byLabel[label]) < len(w.byLabel[rarest]) {
			rarest = label
		}
	}
	if rarest[0] == "" {
		w.unfiled = append(w.unfiled, set)
		return
	}
	w.byLabel[rarest] = append(w.byLabel[rarest], set)
}

// selecting yields the sets that select an object, some of them twice. Those of its own namespace come first.
func (w *wantedSets) selecting(obj *object.Object) iter.Seq[*object.DesiredSet] {
	return func(yield func(*object.DesiredSet) bool) {
		try := func(sets []wantedSet) bool {
			for _, wanted := range sets {
				if wanted.Matches(obj.Labels) && !yield(wanted.set) {
					return false
				}
			}
			return true
		}
		if near := w.byNamespace[obj.Namespace]; len(w.all) == 0 || len(near) <= maxNearSets && !try(near) || !try(w.unfiled) {
			return
		}
		for key, value := range obj.Labels.All() {
			if !try(w.byLabel[[2]string{key, value}]) {
				return
			}
		}
	}
}

func (w *wantedSets) selects(obj *object.Object) bool {
	for range w.selecting(obj) {
		return true
	}
	return false
}
