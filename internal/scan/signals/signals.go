// Package signals fetches what a selector's script gets beside its object: metrics, events and logs.
// A failed fetch is an error, because a script would read an empty answer as no activity.
package signals

import (
	"context"
	"sync"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/lua"
)

// Reader fetches the signals for one run of one Cleaner. It is safe for concurrent use.
type Reader struct {
	source      source.Source
	metricHosts AllowedHosts
	// only is the namespace outside which nothing is read, or "".
	only string

	mu sync.Mutex
	// events caches the Events of each namespace. The key "" holds the cluster-wide list.
	events map[string]eventList
}

// New returns a Reader that has fetched nothing yet.
func New(from source.Source, metricHosts AllowedHosts) *Reader {
	return &Reader{source: from, metricHosts: metricHosts, events: map[string]eventList{}}
}

// Within limits a new Reader to one namespace, unless that is "".
func (r *Reader) Within(namespace string) *Reader {
	r.only = namespace
	return r
}

// For returns the events and logs that the selector asks for.
func (r *Reader) For(ctx context.Context, selector *v1alpha1.ResourceSelector, obj *object.Object) (signals lua.Signals, err error) {
	if selector.IncludeEvents && obj.Namespace != "" {
		if signals.Events, err = r.eventsOf(ctx, selector, obj); err != nil {
			return lua.Signals{}, err
		}
	}
	if selector.LogSource != nil && obj.GroupKind() == (object.GroupKind{Kind: "Pod"}) {
		if err := r.addLogs(ctx, selector.LogSource, obj, &signals); err != nil {
			return lua.Signals{}, err
		}
	}
	return signals, nil
}

func coreKind(kind, resource string) source.Kind {
	return source.Kind{GroupKind: object.GroupKind{Kind: kind}, Version: "v1", Resource: resource, Namespaced: true}
}

// dump describes the files that the objects come from. It returns nil for a live cluster.
func (r *Reader) dump(ctx context.Context) *source.Dump {
	if files, saved := r.source.(*source.Files); saved {
		catalog, _ := files.Catalog(ctx) // Reading the catalog of files cannot fail.
		return catalog.Dump
	}
	return nil
}
