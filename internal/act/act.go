// Package act is the only code that deletes or changes a scanned object, and the code that undoes it.
// It carries out single steps. Package run decides which, and in what order.
package act

import (
	"context"

	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
)

// Options hold for all that an Actor does.
type Options struct {
	// ReadOnly refuses restores.
	ReadOnly bool
}

// Actor changes objects. It is safe for concurrent use, and all its requests share the config's QPS.
type Actor struct {
	options Options
	api     *api
	source  source.Source
}

// New returns an Actor for a cluster. It sends no request.
func New(config *rest.Config, options Options) (*Actor, error) {
	api, err := newAPI(config)
	if err != nil {
		return nil, err
	}
	cluster, err := source.NewCluster(config)
	if err != nil {
		return nil, err
	}
	return &Actor{options: options, api: api, source: cluster}, nil
}

// Ref identifies one object, with all that is needed to build its URL.
type Ref struct {
	object.Head
	// Resource is the kind's plural name in URLs.
	Resource string
}

// Progress tells how far a step has come.
type Progress struct {
	// Step is a few words such as "backing up".
	Step        string
	Done, Total int
}

// AwaitTurn returns when the rate limit allows one more write, or with the cause of the context's end.
func (a *Actor) AwaitTurn(ctx context.Context) error { return a.api.wait(ctx) }

// WritesAtOnce returns how many writes to send together: about a tenth of a second's worth.
func (a *Actor) WritesAtOnce() int {
	if a.api.unlimited {
		return concurrency
	}
	return min(max(int(a.api.limiter.QPS()/10), 1), concurrency)
}
