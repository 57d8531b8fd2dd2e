package desired

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
)

// InDump returns the recorded sets in a dump of a cluster, as Store.List does for the live cluster.
// If namespace is empty, it looks in the namespace that a Cleaner's status names, or else in fallback.
func InDump(ctx context.Context, files source.Source, namespace, fallback string) ([]object.DesiredSet, error) {
	if err := eachInDump(ctx, files, object.GroupKind{Group: v1alpha1.Group, Kind: "Cleaner"}, source.Query{}, func(cleaner *object.Object) error {
		namespace = cmp.Or(namespace, cleaner.Field("status").Get("namespace").Str)
		return nil
	}); err != nil {
		return nil, err
	}
	return setsInDump(ctx, files, cmp.Or(namespace, fallback), storeValue)
}

// TeamsInDump is InDump for the records in a team's own namespace.
func TeamsInDump(ctx context.Context, files source.Source, namespace string) ([]object.DesiredSet, error) {
	sets, err := setsInDump(ctx, files, namespace, teamStoreValue)
	return confineAll(sets, namespace), err
}

func eachInDump(ctx context.Context, files source.Source, kind object.GroupKind, query source.Query, visit func(*object.Object) error) error {
	catalog, err := files.Catalog(ctx)
	if err != nil {
		return err
	}
	var known bool
	if query.Kind, known = catalog.Find(kind); !known {
		return nil
	}
	return files.List(ctx, query, func(page []object.Object) (err error) {
		for i := 0; i < len(page) && err == nil; i++ {
			err = visit(&page[i])
		}
		return err
	})
}

func setsInDump(ctx context.Context, files source.Source, namespace, label string) ([]object.DesiredSet, error) {
	var records []corev1.ConfigMap
	query := source.Query{Namespace: namespace, LabelSelector: v1alpha1.StoreLabel + "=" + label}
	if err := eachInDump(ctx, files, object.GroupKind{Kind: "ConfigMap"}, query, func(saved *object.Object) error {
		var record corev1.ConfigMap
		if err := json.Unmarshal(saved.AppendJSON(nil), &record); err != nil {
			return fmt.Errorf("the recorded set in %s cannot be read: %w", saved.Name, err)
		}
		records = append(records, record)
		return nil
	}); err != nil {
		return nil, err
	}
	return decodeAll(records)
}
