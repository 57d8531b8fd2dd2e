package scan

import (
	"context"
	"fmt"
	"slices"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/refs"
	"gleaner.dev/gleaner/internal/source"
)

// ReadError is a kind that could not be listed.
type ReadError struct {
	Kind object.GroupKind
	Err  error
}

func (e *ReadError) Error() string { return fmt.Sprintf("cannot list %s: %v", e.Kind, e.Err) }

func (e *ReadError) Unwrap() error { return e.Err }

// WithSource returns an engine that reads from another source.
func (e *Engine) WithSource(other source.Source) *Engine {
	return &Engine{
		Source: other, Lua: e.Lua, Now: e.Now, MaxHeld: e.MaxHeld, MetricHosts: e.MetricHosts, TeamLabel: e.TeamLabel, Prices: e.Prices,
		Knowledge: e.Packs(), Audit: e.Audit, HeldCap: e.HeldCap,
	}
}

// References reads the whole cluster, and returns what refers to what. If a kind cannot be read, the error is a *ReadError.
func (e *Engine) References(ctx context.Context) (*refs.Index, error) {
	catalog, err := e.Source.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	p := newPass(e, Options{})
	p.ctx, p.catalog, p.namespaces = ctx, catalog, newNamespaces(p)
	built := p.indexFor(nil)
	p.read(nil)
	if len(built.gaps) > 0 {
		return nil, &ReadError{Kind: built.gaps[0].kind, Err: built.gaps[0].err}
	}
	return built.Index, nil
}

// Excluder returns a function that gives the place of the first rule of spec.exclude that an object matches, or -1.
func Excluder(rules []v1alpha1.ExcludeRule, catalog *source.Catalog) func(*object.Object) int {
	exclusions, _ := parseExclusions(rules) // A Cleaner with a bad rule has no findings.
	for i := range exclusions {
		rule := &exclusions[i]
		rule.Kinds = slices.Clone(rule.Kinds)
		for _, word := range rule.Kinds {
			rule.Kinds = append(rule.Kinds, kindsCalled(catalog, word)...)
		}
	}
	return func(obj *object.Object) int {
		return slices.IndexFunc(exclusions, func(rule exclusion) bool { return rule.matches(obj) })
	}
}
