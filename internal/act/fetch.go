package act

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/text"
)

const (
	// listFrom is the number of objects of a kind from which one list is cheaper than a request for each.
	listFrom = 32
	// listWaste ends a list that has read this many objects for each wanted one, since single requests are then cheaper.
	listWaste = 50
)

var errEnough = errors.New("the list has served its purpose")

// Fetched is the object that now has a Ref's name, or the reason why there is none.
type Fetched struct {
	Ref  Ref
	Body string
	Err  error
}

// Gone reports whether the object no longer exists. Another may have its name.
func (f Fetched) Gone() bool { return apierrors.IsNotFound(f.Err) || f.Replaced() }

// Replaced reports whether another object has taken the name.
func (f Fetched) Replaced() bool { return f.Err == nil && metadataOf(f.Body, "uid") != f.Ref.UID }

// Terminating reports whether the deletion of the object that has the name has begun.
func (f Fetched) Terminating() bool { return metadataOf(f.Body, "deletionTimestamp") != "" }

// Version returns the resourceVersion that was read.
func (f Fetched) Version() string { return metadataOf(f.Body, "resourceVersion") }

// Restored reports whether the object that has the name came back from a backup.
func (f Fetched) Restored() bool { return annotationOf(f.Body, v1alpha1.RestoredAnnotation) != "" }

// Forbidden reports whether RBAC refused the read.
func (f Fetched) Forbidden() bool { return deniedByRBAC(f.Err) }

// Loss returns the outcome for an object that can no longer be acted on, for example because it is gone. It returns the
// zero Fate otherwise.
func (f Fetched) Loss() scan.Fate {
	switch {
	case apierrors.IsNotFound(f.Err):
		return scan.Fate{Outcome: v1alpha1.OutcomeGone, OutcomeDetail: "someone else removed it"}
	case f.Err != nil:
		return scan.Fate{Outcome: v1alpha1.OutcomeFailed, OutcomeDetail: "it could not be read: " + text.Brief(f.Err.Error())}
	case f.Replaced():
		return scan.Fate{Outcome: v1alpha1.OutcomeChanged, OutcomeDetail: "another object has taken its name"}
	case f.Terminating() && !f.Ref.Terminating:
		return scan.Fate{Outcome: v1alpha1.OutcomeGone, OutcomeDetail: "someone else has begun to delete it"}
	case f.Ref.UID == "" || f.Version() == "":
		return scan.Fate{Outcome: v1alpha1.OutcomeFailed, OutcomeDetail: "its API gives it no UID or no resourceVersion, so no write can be made safe"}
	}
	return scan.Fate{}
}

// Fetch reads each object whole, and holds only a few at a time. An error from visit ends it.
func (a *Actor) Fetch(ctx context.Context, refs []Ref, visit func(Fetched) error) error {
	var kinds []source.Kind
	byKind := map[source.Kind][]Ref{}
	for _, ref := range refs {
		kind := kindOf(ref)
		if byKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		byKind[kind] = append(byKind[kind], ref)
	}
	var remaining []Ref
	for _, kind := range kinds {
		missed, err := a.fetchByList(ctx, kind, byKind[kind], visit)
		if err != nil {
			return err
		}
		remaining = append(remaining, missed...)
	}
	return a.fetchByName(ctx, remaining, visit)
}

// fetchByList reads many objects of one kind with one list. It returns those that it missed for any reason, to be read one
// by one.
func (a *Actor) fetchByList(ctx context.Context, kind source.Kind, refs []Ref, visit func(Fetched) error) ([]Ref, error) {
	if len(refs) < listFrom {
		return refs, nil
	}
	// A backup is made from these bodies, and is compared by digest with those of single reads.
	query := source.Query{Kind: kind, Namespace: refs[0].Namespace, Verbatim: true}
	wanted := make(map[object.ID]Ref, len(refs))
	for _, ref := range refs {
		wanted[ref.ID] = ref
		if ref.Namespace != query.Namespace {
			query.Namespace = ""
		}
	}
	var visitErr error
	budget := listWaste * len(refs)
	_ = a.source.List(ctx, query, func(page []object.Object) error {
		for i := range page {
			if ref, isWanted := wanted[page[i].ID]; isWanted {
				delete(wanted, ref.ID)
				if visitErr = visit(Fetched{Ref: ref, Body: string(page[i].AppendJSON(nil))}); visitErr != nil {
					return visitErr
				}
			}
		}
		if budget -= len(page); budget <= 0 || len(wanted) == 0 {
			return errEnough
		}
		return nil
	})
	return slices.SortedFunc(maps.Values(wanted), func(a, b Ref) int { return a.Compare(b.ID) }), visitErr
}

func (a *Actor) fetchByName(ctx context.Context, refs []Ref, visit func(Fetched) error) error {
	for batch := range slices.Chunk(refs, concurrency) {
		results := make([]Fetched, len(batch))
		var group errgroup.Group
		for i, ref := range batch {
			group.Go(func() error {
				results[i] = a.FetchOne(ctx, ref)
				return ctx.Err()
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for _, result := range results {
			if err := visit(result); err != nil {
				return err
			}
		}
	}
	return nil
}

// FetchOne reads one object whole.
func (a *Actor) FetchOne(ctx context.Context, ref Ref) Fetched {
	body, err := a.getOrList(ctx, ref)
	return Fetched{Ref: ref, Body: body, Err: err}
}

// getOrList also works for a role that may list a kind but not get it, which is all that a scan needs.
func (a *Actor) getOrList(ctx context.Context, ref Ref) (string, error) {
	body, err := a.api.get(ctx, addressOf(&ref.Head, ref.Resource))
	if !deniedByRBAC(err) {
		return body, err
	}
	query := source.Query{Kind: kindOf(ref), Namespace: ref.Namespace, FieldSelector: fields.OneTermEqualSelector("metadata.name", ref.Name).String()}
	listErr := a.source.List(ctx, query, func(page []object.Object) error {
		if i := slices.IndexFunc(page, func(item object.Object) bool { return item.ID == ref.ID }); i >= 0 {
			body = string(page[i].AppendJSON(nil))
		}
		return nil
	})
	switch {
	case listErr != nil:
		return "", err
	case body == "":
		return "", apierrors.NewNotFound(schema.GroupResource{Group: ref.Group, Resource: ref.Resource}, ref.Name)
	}
	return body, nil
}

func kindOf(ref Ref) source.Kind {
	return source.Kind{GroupKind: ref.GroupKind(), Version: ref.Version, Resource: ref.Resource, Namespaced: ref.Namespace != ""}
}
