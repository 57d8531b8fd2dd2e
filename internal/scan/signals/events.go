package signals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/lua"
)

const listAttempts = 3

// involvedObject is the object that an Event is about.
type involvedObject struct{ namespace, kind, name, uid string }

type eventList struct {
	byObject map[involvedObject][]lua.Event
	err      error
}

// eventsOf returns an object's Events, newest first. It lists Events once for the whole cluster, and falls back to
// the object's namespace when the selector names only that one or RBAC forbids the cluster-wide list.
func (r *Reader) eventsOf(ctx context.Context, selector *v1alpha1.ResourceSelector, obj *object.Object) ([]lua.Event, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	list, listed := r.events[""]
	oneNamespace := r.only != "" || !listed && selector.Namespace != "" && selector.NamespaceSelector == ""
	if !oneNamespace {
		list = r.eventsIn(ctx, "")
	}
	if oneNamespace || apierrors.IsForbidden(list.err) {
		list = r.eventsIn(ctx, obj.Namespace)
	}
	if list.err != nil {
		return nil, fmt.Errorf("list Events: %w", list.err)
	}
	return list.byObject[involvedObject{obj.Namespace, obj.Kind, obj.Name, obj.UID}], nil
}

func (r *Reader) eventsIn(ctx context.Context, namespace string) eventList {
	list, listed := r.events[namespace]
	for attempt := 0; !listed; attempt++ {
		list = r.listEvents(ctx, namespace)
		listed = !errors.Is(list.err, source.ErrRestart) || attempt == listAttempts-1
	}
	r.events[namespace] = list
	return list
}

func (r *Reader) listEvents(ctx context.Context, namespace string) eventList {
	kind := coreKind("Event", "events")
	if dump := r.dump(ctx); dump != nil && dump.Lacks[kind.GroupKind] {
		return eventList{err: errors.New("the files contain no Events; add them to the dump")}
	}
	byObject := map[involvedObject][]lua.Event{}
	err := r.source.List(ctx, source.Query{Kind: kind, Namespace: namespace}, func(page []object.Object) error {
		for i := range page {
			involved := page[i].Field("involvedObject")
			field := func(name string) string { return strings.Clone(involved.Get(name).Str) }
			about := involvedObject{page[i].Namespace, field("kind"), field("name"), field("uid")}
			byObject[about] = append(byObject[about], toEvent(&page[i]))
		}
		return nil
	})
	for _, events := range byObject {
		slices.SortStableFunc(events, func(a, b lua.Event) int { return strings.Compare(b.LastTimestamp, a.LastTimestamp) })
	}
	return eventList{byObject, err}
}

// toEvent takes the count and the time from series, which the events.k8s.io API writes, or else from the older core fields.
func toEvent(obj *object.Object) lua.Event {
	field := func(name string) string { return strings.Clone(obj.Field(name).Str) }
	series := obj.Field("series")
	event := lua.Event{Reason: field("reason"), Message: field("message"), Type: field("type")}
	event.Count = cmp.Or(series.Get("count").Int(), obj.Field("count").Int())
	last, err := time.Parse(time.RFC3339, cmp.Or(series.Get("lastObservedTime").Str, field("eventTime"), field("lastTimestamp"), field("firstTimestamp")))
	if err != nil {
		last = obj.Created
	}
	if !last.IsZero() {
		event.LastTimestamp = last.UTC().Format(time.RFC3339)
	}
	return event
}
