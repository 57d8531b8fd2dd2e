package scan

import (
	"context"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
)

// maxReads only limits the number of goroutines on a cluster with hundreds of kinds. The source limits its own concurrent
// requests.
const maxReads = 16

// largeRead is the number of objects after which it is worth returning the read's buffers to the system.
const largeRead = 10_000

// pass is one read of the source, shared by several Cleaners. Each is a job with its own goroutine and deadline,
// so that none can stall another.
type pass struct {
	engine  *Engine
	options Options
	// readFirst has the kinds that a confirming scan lists before all others. It is nil for any other scan.
	readFirst map[object.GroupKind]bool
	afterRead func()

	ctx        context.Context
	catalog    *source.Catalog
	namespaces *namespaces
	budget     budget
	indexes    map[string]*index
	evidence   Evidence
	// The desired sets are loaded twice. Selectors need them before the read. Scripts get them as they are after it, so
	// that the sets are no older than the objects.
	desiredBefore, desiredAfter func() ([]object.DesiredSet, error)

	lists, listsDone, objects atomic.Int64
}

func newPass(engine *Engine, options Options) *pass {
	return &pass{engine: engine, options: options, afterRead: func() {}, indexes: map[string]*index{}}
}

// run answers every request, and returns when all have their result.
func (p *pass) run(requests []*request) {
	if len(requests) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(requests[0].ctx))
	defer cancel()
	p.ctx = ctx
	p.budget = p.engine.budget()
	p.budget.jobs.Add(int64(len(requests)))
	p.desiredBefore, p.desiredAfter = sync.OnceValues(p.loadDesired), sync.OnceValues(p.loadDesired)

	jobs := make([]*job, len(requests))
	var unfinished atomic.Int64
	unfinished.Store(int64(len(jobs)))
	for i, request := range requests {
		jobs[i] = newJob(p, request)
		context.AfterFunc(jobs[i].ctx, func() {
			if unfinished.Add(-1) == 0 {
				cancel()
			}
		})
	}

	jobs = p.plan(jobs)
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(job.run)
	}
	if len(jobs) > 0 {
		p.read(jobs)
	}
	p.afterRead()
	running.Wait()
	for _, job := range jobs {
		// Release the job's memory once more, because a read may have sent it segments after it ended.
		p.budget.release(&job.held)
	}
}

// plan validates and plans each job. It finishes the jobs that fail, and returns the others.
func (p *pass) plan(jobs []*job) []*job {
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j.finishIfFailed(j.validate) })
	if len(jobs) == 0 {
		return nil
	}
	catalog, err := p.engine.Source.Catalog(p.ctx)
	if err != nil {
		for _, job := range jobs {
			job.fail(causeOf(err), "%v", err)
			job.finish()
		}
		return nil
	}
	p.catalog = catalog
	if p.evidence = p.engine.Evidence(p.ctx); p.options.NamespaceOnly {
		p.evidence.Err = unlessForbidden(p.evidence.Err)
	}
	p.namespaces = newNamespaces(p)
	return slices.DeleteFunc(jobs, func(j *job) bool { return j.finishIfFailed(j.plan) })
}

func (p *pass) loadDesired() ([]object.DesiredSet, error) {
	if p.options.Desired == nil {
		return nil, nil
	}
	return p.options.Desired(p.ctx)
}

// indexFor returns the reference index of all jobs that skip the same kinds.
func (p *pass) indexFor(skip skipList) *index {
	key := strings.Join(skip, ",")
	if p.indexes[key] == nil {
		p.indexes[key] = newIndex(p, skip)
	}
	p.indexes[key].users.Add(1)
	return p.indexes[key]
}

func (p *pass) read(jobs []*job) {
	listRequests := p.namespaces.listRequests()
	for _, job := range jobs {
		listRequests = append(listRequests, job.listRequests...)
	}
	for _, index := range p.indexes {
		listRequests = append(listRequests, index.listRequests...)
	}
	stages := planReads(p.confine(listRequests), p.readFirst != nil)
	for _, stage := range stages {
		p.lists.Add(int64(len(stage)))
	}
	for _, stage := range stages {
		var reads errgroup.Group
		reads.SetLimit(maxReads)
		for _, read := range stage {
			reads.Go(func() error {
				p.serve(read)
				p.listsDone.Add(1)
				p.reportProgress()
				return nil
			})
		}
		_ = reads.Wait() // serve passes each failure to the consumers of its list.
	}
	for _, index := range p.indexes {
		index.seal()
	}
	if p.objects.Load() >= largeRead {
		// Free the read's buffers now, as the workers of aggregated scripts begin to need the memory.
		debug.FreeOSMemory()
	}
}

func (p *pass) reportProgress() {
	if p.options.Progress != nil {
		p.options.Progress(Progress{Lists: int(p.lists.Load()), ListsDone: int(p.listsDone.Load()), Objects: int(p.objects.Load())})
	}
}
