package scan

import (
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/source"
)

// namespace holds what selectors need to know about a Namespace.
type namespace struct {
	exists, terminating bool
	labels              object.Pairs
	// ignoredBy is its keep mark as KEY=VALUE, or empty.
	ignoredBy string
	// keptUntil is the end of its keep mark, past or future.
	keptUntil time.Time
	// err is why it could not be read.
	err error
}

// namespaces caches the Namespaces of a pass. They are listed once. One that is not in the list, because it is newer or
// the list failed, is fetched by name.
type namespaces struct {
	pass *pass

	mu     sync.Mutex
	byName map[string]namespace
}

func namespaceKind() source.Kind {
	return source.Kind{GroupKind: object.GroupKind{Kind: "Namespace"}, Version: "v1", Resource: "namespaces"}
}

func newNamespaces(p *pass) *namespaces {
	return &namespaces{pass: p, byName: map[string]namespace{}}
}

func (n *namespaces) listRequests() []listRequest {
	return []listRequest{{Query: source.Query{Kind: namespaceKind(), MetadataOnly: true}, stage: stageNamespaces, consumer: n}}
}

func (n *namespaces) accept(page []object.Object) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	for i := range page {
		n.byName[page[i].Name] = n.describe(&page[i])
	}
	return true
}

func (n *namespaces) restart() {}

// end ignores a failed list. It becomes a gap only if get then fails for a namespace that is needed.
func (n *namespaces) end(*gap) {}

func (n *namespaces) get(name string) namespace {
	n.mu.Lock()
	defer n.mu.Unlock()
	known, ok := n.byName[name]
	if ok {
		return known
	}
	obj, err := n.pass.engine.Source.Get(n.pass.ctx, namespaceKind(), "", name)
	switch {
	case err == nil:
		known = n.describe(&obj)
	case !apierrors.IsNotFound(err):
		known.err = err
	}
	n.byName[name] = known
	return known
}

func (n *namespaces) describe(obj *object.Object) namespace {
	mark := keepmark.Of(obj, n.pass.engine.Time())
	return namespace{
		exists:      true,
		terminating: obj.Terminating,
		labels:      object.Pairs(strings.Clone(string(obj.Labels))),
		ignoredBy:   mark.String(),
		keptUntil:   mark.End,
	}
}

func (n *namespaces) some(holds func(namespace) bool) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, known := range n.byName {
		if holds(known) {
			return true
		}
	}
	return false
}
