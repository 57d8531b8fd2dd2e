package keepmark

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/text"
)

const listsAtOnce = 4

// Kept is an object whose mark is in force.
type Kept struct {
	object.Head
	Mark
	// User and Manager are what Mark.Keeper returns.
	User, Manager string
	// Context is the kubeconfig context, in a scan of several clusters.
	Context string
}

// List returns the kept objects of the kinds that the Cleaners' findings could have, or of all kinds without Cleaners.
// Namespaces are always included, because their marks keep what they hold. A namespace limits the list to that one and
// its objects. The warnings name what could not be read.
func List(ctx context.Context, from source.Source, cleaners []*v1alpha1.Cleaner, namespace string, now time.Time) (kept []Kept, warnings []string) {
	catalog, err := from.Catalog(ctx)
	if err != nil {
		return nil, []string{"the kept objects are unknown: " + err.Error()}
	}
	kinds := kindsOf(catalog, cleaners)
	found, failures := make([][]Kept, len(kinds)), make([]error, len(kinds))
	var lists errgroup.Group
	lists.SetLimit(listsAtOnce)
	for i, kind := range kinds {
		lists.Go(func() error {
			failures[i] = read(ctx, from, kind, namespace, func(obj *object.Object) {
				if mark := Of(obj, now); mark.Keeps() && !obj.Labels.Has(v1alpha1.StoreLabel) {
					user, manager := mark.Keeper(obj)
					mark.Value, mark.Date = strings.Clone(mark.Value), strings.Clone(mark.Date)
					found[i] = append(found[i], Kept{Head: obj.Head, Mark: mark, User: strings.Clone(user), Manager: strings.Clone(manager)})
				}
			})
			return nil
		})
	}
	_ = lists.Wait() // Each error is in failures.

	var forbidden []string
	for i, err := range failures {
		if apierrors.IsForbidden(err) {
			forbidden = append(forbidden, kinds[i].String())
		} else if err != nil {
			warnings = append(warnings, fmt.Sprintf("the kept objects of kind %s may not all be listed: %s", kinds[i].GroupKind, text.Brief(err.Error())))
		}
	}
	if len(forbidden) > 0 {
		warnings = append(warnings, "the kept objects do not include the kinds that you may not read: "+text.Some(forbidden, 5))
	}
	if len(catalog.Unreachable) > 0 {
		warnings = append(warnings, "the kept objects do not include those of "+text.Count(len(catalog.Unreachable), "API group")+" that did not answer")
	}
	kept = slices.Concat(found...)
	slices.SortFunc(kept, func(a, b Kept) int { return a.Compare(b.ID) })
	return slices.CompactFunc(kept, func(a, b Kept) bool { return a.ID == b.ID }), warnings
}

func isNamespace(kind source.Kind) bool { return kind.GroupKind == object.GroupKind{Kind: "Namespace"} }

func kindsOf(catalog *source.Catalog, cleaners []*v1alpha1.Cleaner) []source.Kind {
	selected := map[object.GroupKind]bool{}
	for _, cleaner := range cleaners {
		for _, selector := range cleaner.Spec.ResourcePolicySet.ResourceSelectors {
			kinds, _ := catalog.Resolve(selector.Group, selector.Version, selector.Kind) // The scan reports an unknown kind.
			for _, kind := range kinds {
				selected[kind.GroupKind] = selected[kind.GroupKind] || !selector.Evidence
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(catalog.Kinds), func(kind source.Kind) bool {
		return !selected[kind.GroupKind] && !isNamespace(kind) && (len(cleaners) > 0 || kind.Kind == "Event")
	})
}

func read(ctx context.Context, from source.Source, kind source.Kind, namespace string, visit func(*object.Object)) error {
	switch {
	case namespace != "" && isNamespace(kind):
		obj, err := from.Get(ctx, kind, "", namespace)
		if apierrors.IsNotFound(err) {
			return nil
		} else if err == nil {
			visit(&obj)
		}
		return err
	case namespace != "" && !kind.Namespaced:
		return nil
	}
	return from.List(ctx, source.Query{Kind: kind, Namespace: namespace, MetadataOnly: true}, func(page []object.Object) error {
		for i := range page {
			visit(&page[i])
		}
		return nil
	})
}
