package web

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/fields"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/source"
)

// liveTimeout keeps one API group that is down from holding up a page. What is not read by then shows as in its Report.
const liveTimeout = 15 * time.Second

// liveObject is what has become of an object since a run wrote about it.
type liveObject struct {
	// missing means that no object has the name. The other fields are then empty.
	missing bool
	uid     string
	// restoredFrom is the ID of the backup that it came back from.
	restoredFrom string
	kept         *keptMark
	// app is what its labels call its application.
	app string
}

// keptMark is a person's wish to keep an object.
type keptMark struct{ Reason, Until, By string }

// cluster is the visitor's view of objects of any kind. Nothing of it outlives the request.
type cluster struct {
	source source.Source
	kinds  *source.Catalog
}

func (r request) cluster() (cluster, error) {
	if r.discover == nil {
		r.discover = sync.OnceValues(func() (cluster, error) {
			from, err := source.NewCluster(r.config)
			if err != nil {
				return cluster{}, err
			}
			ctx, cancel := context.WithTimeout(r.Context(), liveTimeout)
			defer cancel()
			kinds, err := from.Catalog(ctx)
			return cluster{from, kinds}, err
		})
	}
	return r.discover()
}

// kinds returns the kinds that the cluster serves, or none if it does not say.
func (r request) kinds() *source.Catalog {
	if seen, err := r.cluster(); err == nil {
		return seen.kinds
	}
	return &source.Catalog{}
}

// readLive reads the metadata of objects with the visitor's rights. It leaves out those that cannot be read.
func (r request) readLive(ids []object.ID) map[object.ID]liveObject {
	live := map[object.ID]liveObject{}
	if len(ids) == 0 {
		return live
	}
	seen, err := r.cluster()
	if err != nil {
		return live
	}
	// One page's objects are asked for by name. More than that are cheaper to list, by namespace and kind.
	batches := map[object.ID][]object.ID{}
	for _, id := range ids {
		key := id
		if len(ids) > pageSize {
			key.Name = ""
		}
		batches[key] = append(batches[key], id)
	}
	ctx, cancel := context.WithTimeout(r.Context(), liveTimeout)
	defer cancel()
	answers, _ := inParallel(slices.Collect(maps.Values(batches)), func(batch []object.ID) (map[object.ID]liveObject, error) {
		return seen.readBatch(ctx, batch), nil
	})
	for _, answer := range answers {
		maps.Copy(live, answer)
	}
	return live
}

// readBatch takes objects of one kind and namespace, and returns nil if it cannot read them.
func (c cluster) readBatch(ctx context.Context, batch []object.ID) map[object.ID]liveObject {
	first := batch[0]
	kind, served := c.kinds.Find(first.GroupKind())
	if !served || kind.Namespaced != (first.Namespace != "") {
		return nil
	}
	query, live := source.Query{Kind: kind, Namespace: first.Namespace, MetadataOnly: true}, map[object.ID]liveObject{}
	for _, id := range batch {
		live[id] = liveObject{missing: true}
	}
	if len(live) == 1 {
		query.FieldSelector = fields.OneTermEqualSelector("metadata.name", first.Name).String()
	}
	err := c.source.List(ctx, query, func(page []object.Object) error {
		for i := range page {
			id := first
			id.Name = strings.Clone(page[i].Name)
			if _, wanted := live[id]; wanted {
				live[id] = newLiveObject(&page[i])
			}
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return live
}

// newLiveObject copies its strings, which point into a page of the list.
func newLiveObject(obj *object.Object) liveObject {
	live := liveObject{uid: strings.Clone(obj.UID), restoredFrom: strings.Clone(obj.Annotations.Get(v1alpha1.RestoredAnnotation))}
	live.app = strings.Clone(cmp.Or(obj.Labels.Get("app.kubernetes.io/instance"), obj.Labels.Get("app.kubernetes.io/name"), obj.Labels.Get("app")))
	if mark := keepmark.Of(obj, time.Now()); mark.Keeps() {
		live.kept = &keptMark{By: strings.Clone(cmp.Or(mark.Keeper(obj)))}
		if mark.Value != "true" {
			live.kept.Reason = strings.Clone(mark.Value)
		}
		if !mark.End.IsZero() {
			live.kept.Until = strings.Clone(mark.Date)
		}
	}
	return live
}

// liveRow is a finding, with what people have done to its object since the run.
type liveRow struct {
	*row
	Kept *keptMark
	// Restored means that the run's action was undone, and Replaced that another object has the name of the deleted one.
	Restored, Replaced bool
	// Missing means that the object is gone, although the run left it.
	Missing bool
	// Keep is nil unless the visitor may keep the object.
	Keep *keepForm
	// labelledApp is the app in the object's labels.
	labelledApp string
}

// Open reports whether the finding still waits for an answer.
func (r *liveRow) Open() bool { return !r.Gone() && r.Kept == nil }

func (r request) liveRows(rows []*row) []*liveRow {
	ids := make([]object.ID, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	live, shown := r.readLive(ids), make([]*liveRow, len(rows))
	for i, row := range rows {
		now, known := live[row.ID]
		shown[i] = &liveRow{row: row, Missing: now.missing && !row.Gone(), labelledApp: now.app}
		switch exists := known && !now.missing; {
		case !exists:
		case row.Gone() && now.uid != row.UID:
			shown[i].Restored, shown[i].Replaced = now.restoredFrom != "", now.restoredFrom == ""
		case !row.Gone():
			shown[i].Kept, shown[i].Restored = now.kept, row.Outcome == v1alpha1.OutcomeTransformed && now.restoredFrom != ""
		}
	}
	return shown
}
