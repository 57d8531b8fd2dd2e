// Package lua runs Cleaners' scripts in a sandbox, in worker processes whose time and memory are bounded.
//
// A worker is the running binary, started again. Importing this package is all that a program needs for that.
package lua

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"gleaner.dev/gleaner/knowledge"
	"gleaner.dev/gleaner/lua/internal/wire"
)

// idleLife is how long an idle worker is kept for the next call.
const idleLife = 5 * time.Second

// Options configure a Pool.
type Options struct {
	// Memory is the budget of one script in bytes. Zero is 256 MiB. It is lowered to what the container can hold.
	Memory int64
	// Reserved is the memory of the container that other pools use. At most a third of the container counts.
	Reserved int64
}

// Pool runs scripts. It is safe for concurrent use.
type Pool struct {
	scheduler scheduler
	spare     int64
	// remedy, if set, says what to do about a script that ran out of memory.
	remedy string
	// Tests change these, so that they do not depend on the speed of the machine.
	idleLife, traceLimit time.Duration
	onPosition           func(line int, object string)
	// closed ends when the pool is closed.
	closed context.Context
	close  context.CancelFunc
	// builtIn returns the built-in knowledge packs, for a call whose Env has none.
	builtIn func() *knowledge.Base

	mu   sync.Mutex
	idle []*process
}

// NewPool returns a pool. Its workers start on demand and exit when idle.
func NewPool(options Options) *Pool {
	container := containerMemory()
	container -= min(options.Reserved, container/3)
	size := planMemory(options.Memory, container)
	pool := newPool(size, slowAfter)
	pool.spare = size.spare(container)
	return pool
}

// Spare returns the bytes that the container has left for this process while every worker uses its whole budget.
// It is 0 outside a container with a memory limit.
func (p *Pool) Spare() int64 { return p.spare }

func newPool(size memoryPlan, slowAfter time.Duration) *Pool {
	p := &Pool{scheduler: scheduler{memoryPlan: size, slowAfter: slowAfter}, idleLife: idleLife, traceLimit: traceLimit, onPosition: func(int, string) {}}
	p.builtIn = sync.OnceValue(func() *knowledge.Base { return knowledge.Load() })
	p.closed, p.close = context.WithCancel(context.Background())
	return p
}

// Close ends the workers. Calls that are under way fail.
func (p *Pool) Close() {
	p.close()
	p.mu.Lock()
	idle := p.idle
	p.idle = nil
	p.mu.Unlock()
	for _, worker := range idle {
		worker.end()
	}
}

func (p *Pool) run(ctx context.Context, c *call) (wire.Done, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.closed, cancel)()
	if p.closed.Err() != nil {
		return wire.Done{}, fmt.Errorf("%s: the Lua pool is closed", c.script.Name)
	}
	if c.knowledge = p.builtIn; c.env.Knowledge != nil {
		c.knowledge = func() *knowledge.Base { return c.env.Knowledge }
	}
	var claim laneClaim
	var last exitState
	for {
		done, again, err := p.attempt(ctx, c, &claim, &last)
		if !again {
			return done, err
		}
	}
}

// attempt runs a call once, and reports whether it must be repeated. It updates last with the script's position whenever
// a worker is ended.
func (p *Pool) attempt(ctx context.Context, c *call, claim *laneClaim, last *exitState) (done wire.Done, again bool, err error) {
	turn, err := p.scheduler.enter(ctx, claim)
	defer p.scheduler.leave(claim)
	if err != nil || ctx.Err() != nil {
		return done, false, stoppedError(ctx, c.script, *last)
	}
	budget := p.scheduler.budget
	if claim.inExpress {
		budget = p.scheduler.memoryPlan.express
	}
	worker, err := p.takeWorker(budget)
	if err != nil {
		return done, false, fmt.Errorf("%s: start a Lua worker: %w", c.script.Name, err)
	}

	s := newSession(c, worker)
	s.buffering = claim.inExpress
	cancelKill := context.AfterFunc(turn, worker.kill)
	done, err = s.run()
	if cancelKill() && err == nil && !done.Grown {
		p.keepIdle(worker)
	} else {
		worker.end()
		*last = worker.last
	}

	var fromHost hostError
	switch {
	case err == nil:
		if f := done.Failure; f != nil {
			err = &Error{Script: c.script.Name, Line: f.Line, Message: f.Message, Object: f.Object}
		}
	case ctx.Err() != nil:
		err = stoppedError(ctx, c.script, *last)
	case errors.As(err, &fromHost):
		err = &Error{Script: c.script.Name, Line: s.askedAt, Message: fromHost.Error(), cause: fromHost.error}
	case errors.Is(context.Cause(turn), errDisplaced):
		return done, true, nil
	case last.outOfMemory && budget < p.scheduler.budget:
		claim.needsFullLane = true
		return done, true, nil
	default:
		if last.outOfMemory && !last.selfReported {
			*last = p.locateOutOfMemory(ctx, c, budget, *last)
		}
		err = &Error{Script: c.script.Name, Line: last.line, Object: last.object, Message: p.causeOfDeath(worker), died: !last.outOfMemory}
	}
	for _, output := range s.buffered {
		output()
	}
	return done, false, err
}

func stoppedError(ctx context.Context, script Script, last exitState) error {
	message := "the script was cancelled"
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		message = "the script timed out: the run reached its time limit"
	}
	return &Error{Script: script.Name, Line: last.line, Object: last.object, Message: message, cause: ctx.Err()}
}

func (p *Pool) causeOfDeath(worker *process) string {
	if !worker.last.outOfMemory {
		return fmt.Sprintf("the Lua worker died (%s); if the system killed it for its memory, lower --lua-memory", worker.command.ProcessState)
	}
	remedy := cmp.Or(p.remedy, "raise --lua-memory")
	if p.scheduler.budgetReduced {
		remedy = "raise the container's memory limit, which leaves no room for more --lua-memory"
	}
	return fmt.Sprintf("the script ran out of memory (its limit is %d MiB); %s", worker.budget>>20, remedy)
}

func (p *Pool) takeWorker(budget int64) (*process, error) {
	p.mu.Lock()
	for i, worker := range slices.Backward(p.idle) {
		if worker.budget != budget {
			continue
		}
		worker.retire.Stop()
		p.idle = slices.Delete(p.idle, i, i+1)
		if !worker.dead() {
			p.mu.Unlock()
			return worker, nil
		}
		worker.end()
	}
	p.mu.Unlock()
	return startProcess(budget, p.onPosition)
}

func (p *Pool) keepIdle(worker *process) {
	p.mu.Lock()
	wanted := p.closed.Err() == nil && len(p.idle) < maxQuickCalls
	if wanted {
		p.idle = append(p.idle, worker)
		worker.retire = time.AfterFunc(p.idleLife, func() { p.retire(worker) })
	}
	p.mu.Unlock()
	if !wanted {
		worker.end()
	}
}

func (p *Pool) retire(worker *process) {
	p.mu.Lock()
	i := slices.Index(p.idle, worker)
	if i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	p.mu.Unlock()
	if i >= 0 {
		worker.end()
	}
}
