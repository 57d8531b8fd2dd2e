package scan

import (
	"sync"
	"sync/atomic"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/refs"
	"gleaner.dev/gleaner/internal/source"
)

// index is the consumer that builds a reference index from every kind, and records the kinds that it could not read.
type index struct {
	*refs.Index
	listRequests []listRequest
	// sealed is closed when the index and its gaps may be read.
	sealed chan struct{}
	// users counts the read and the jobs that still need the index. The last one to leave frees it.
	users atomic.Int64

	mu   sync.Mutex
	gaps []gap
}

func newIndex(p *pass, skip skipList) *index {
	x := &index{Index: refs.NewIndex(p.engine.Packs()), sealed: make(chan struct{})}
	x.users.Add(1)
	x.ExpectKinds(p.catalog.Kinds)
	for _, kind := range p.catalog.Kinds {
		need, isTarget := refs.Need(p.engine.Packs(), kind), refs.Early(kind.GroupKind)
		// Secrets and ConfigMaps are read even if they are in skipKinds, because the index finds references only to names
		// that it knows.
		if need == refs.Skip || skip.has(kind.GroupKind) && !isTarget {
			continue
		}
		wanted := listRequest{Query: source.Query{Kind: kind, MetadataOnly: need == refs.Metadata}, stage: stageRest, fallback: p.options.Namespace, consumer: x}
		if isTarget {
			wanted.stage = stageTargets
		}
		x.listRequests = append(x.listRequests, wanted)
	}
	return x
}

func (x *index) accept(page []object.Object) bool {
	x.Add(page)
	return true
}

// restart keeps the references from the discarded pages. A stale reference is safe, because it can only prevent a
// finding.
func (x *index) restart() {}

func (x *index) end(failure *gap) {
	if failure != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.gaps = append(x.gaps, *failure)
	}
}

func (x *index) seal() {
	x.Seal()
	close(x.sealed)
	x.leave()
}

func (x *index) leave() {
	if x.users.Add(-1) == 0 {
		x.Index = nil
	}
}

func (j *job) leaveIndex() {
	if j.index != nil {
		j.index.leave()
		j.index = nil
	}
}
