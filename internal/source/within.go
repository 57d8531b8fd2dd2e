package source

import (
	"context"
	"fmt"
	"slices"

	"gleaner.dev/gleaner/internal/object"
)

// Within returns a source that shows one namespace and sends no request for anything else. Its catalog has only
// namespaced kinds, and a list of all namespaces has the objects of that one.
func Within(whole Source, namespace string) Source { return within{whole: whole, namespace: namespace} }

type within struct {
	whole     Source
	namespace string
}

func (w within) Catalog(ctx context.Context) (*Catalog, error) {
	whole, err := w.whole.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	clusterScoped := func(kind Kind) bool { return !kind.Namespaced }
	part := *whole
	part.Kinds = slices.DeleteFunc(slices.Clone(whole.Kinds), clusterScoped)
	part.Others = slices.DeleteFunc(slices.Clone(whole.Others), clusterScoped)
	return &part, nil
}

func (w within) List(ctx context.Context, query Query, visit func([]object.Object) error) error {
	if !query.Kind.Namespaced || query.Namespace != "" && query.Namespace != w.namespace {
		return w.outside()
	}
	query.Namespace = w.namespace
	return w.whole.List(ctx, query, visit)
}

func (w within) Get(ctx context.Context, kind Kind, namespace, name string) (object.Object, error) {
	if !kind.Namespaced || namespace != w.namespace {
		return object.Object{}, w.outside()
	}
	return w.whole.Get(ctx, kind, namespace, name)
}

func (w within) outside() error {
	return fmt.Errorf("this run reads nothing outside the namespace %s", w.namespace)
}
