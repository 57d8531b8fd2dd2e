package policytest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/knowledge"
	"gleaner.dev/gleaner/lua"
	"gleaner.dev/gleaner/policies"
)

const (
	// A cluster that is sizeFactor times as large may cost maxGrowth times as much.
	sizeFactor, maxGrowth = 10, 15
	// The smaller cluster has at least minObjects, and grows until it costs minShare times as much as starting a scan.
	minObjects, minShare = 1000, 4
	// A measurement that fails is repeated, because other work on the machine can slow a process down.
	attempts = 2
)

var errTooSteep = errors.New("it grows too fast")

// cost is that of one scan, with its Lua workers.
type cost struct {
	cpu, wall                     time.Duration
	memory                        int64
	objects, findings, nearMisses int
}

// growth measures one Cleaner on copies of its cases.
type growth struct {
	cleaner *v1alpha1.Cleaner
	moulds  []*mould
	packs   *knowledge.Base
}

// BenchmarkGrowth fails for a built-in policy whose CPU time or memory grows much faster than the cluster.
func BenchmarkGrowth(b *testing.B) {
	if flag.Lookup("test.benchtime").Value.String() != "1x" {
		b.Fatal("run it with -benchtime 1x, as make bench-growth does")
	}
	packs := knowledge.Load()
	for _, policy := range policies.All() {
		for _, layout := range []string{"spread", "together"} {
			b.Run(policy.Name+"/"+layout, func(b *testing.B) {
				if err := newGrowth(b, policy.Name, policy.Cleaner(), layout == "spread", packs).check(b); err != nil {
					b.Error(err)
				}
			})
		}
	}
	b.Run("a-quadratic-policy-is-caught", func(b *testing.B) {
		selected, err := policies.Select("unused-services")
		if err != nil {
			b.Fatal(err)
		}
		cleaner := selected[0].Cleaner()
		cleaner.Spec.ResourcePolicySet.AggregatedSelection += `
			local linear = evaluate
			function evaluate()
			  local names = {}
			  for service in require("gleaner").candidates() do
			    for place = 1, #names do assert(names[place]) end
			    names[#names + 1] = service.metadata.name
			  end
			  return linear()
			end`
		if err := newGrowth(b, cleaner.Name, cleaner, false, packs).check(b); !errors.Is(err, errTooSteep) {
			b.Errorf("got %v, want %v", err, errTooSteep)
		}
	})
}

func newGrowth(b *testing.B, name string, cleaner *v1alpha1.Cleaner, spread bool, packs *knowledge.Base) growth {
	moulds, err := mouldsOf(filepath.Join(testcluster.Path(b, "policies"), name), spread)
	if err == nil {
		err = moulds[0].applySettings(cleaner)
	}
	if err != nil {
		b.Fatal(err)
	}
	return growth{cleaner, moulds, packs}
}

func (g growth) check(b *testing.B) error {
	fixed, err := g.measure(b.Context(), 1)
	if err != nil {
		return err
	}
	copies := minObjects/fixed.objects + 1
	small, err := g.measure(b.Context(), copies)
	for err == nil && small.cpu < minShare*fixed.cpu && small.objects > fixed.objects && small.objects < 4*minObjects {
		copies *= 2
		small, err = g.measure(b.Context(), copies)
	}
	for attempt := 1; err == nil; attempt++ {
		if err = g.compare(b, small, copies); !errors.Is(err, errTooSteep) || attempt == attempts {
			break
		}
		small, err = g.measure(b.Context(), copies)
	}
	return err
}

func (g growth) compare(b *testing.B, small cost, copies int) error {
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute+4*maxGrowth*small.wall)
	defer cancel()
	large, err := g.measure(ctx, sizeFactor*copies)
	cpu, memory := float64(large.cpu)/float64(small.cpu), float64(large.memory)/float64(small.memory)
	for unit, figure := range map[string]float64{
		"ns/op": 0, "x-cpu": cpu, "x-memory": memory, "cpu-s": large.cpu.Seconds(), "MiB": float64(large.memory >> 20),
		"objects": float64(large.objects), "findings": float64(large.findings), "near-misses": float64(large.nearMisses),
	} {
		b.ReportMetric(figure, unit)
	}
	switch {
	case cpu > maxGrowth || memory > maxGrowth:
		return fmt.Errorf("%w: from %d to %d objects, CPU time goes from %s to %s (%.1fx) and memory from %d to %d MiB (%.1fx)",
			errTooSteep, small.objects, large.objects, small.cpu, large.cpu, cpu, small.memory>>20, large.memory>>20, memory)
	case err != nil:
		return err
	// A few objects exist once in any cluster, so the counts grow a little less than the size.
	case small.findings == 0 || small.nearMisses == 0 || large.findings < 8*small.findings || large.nearMisses < 8*small.nearMisses:
		return fmt.Errorf("copies of its cases do not exercise it: findings go from %d to %d, and near misses from %d to %d",
			small.findings, large.findings, small.nearMisses, large.nearMisses)
	}
	return nil
}

func (g growth) measure(ctx context.Context, copies int) (cost, error) {
	objects, desired, err := multiply(g.moulds, copies)
	if err != nil {
		return cost{}, err
	}
	spent := cost{objects: len(objects)}
	files, err := source.FromObjects(objects)
	if err != nil {
		return spent, err
	}
	defer files.Close()
	pool := lua.NewPool(lua.Options{})
	engine, options := (&testCase{settings: settings{Now: g.moulds[0].Now, Desired: desired}}).engine(files, pool, g.packs)

	debug.FreeOSMemory()
	peakGrowth, started, cpuBefore := watchMemory(), time.Now(), cpuTime()
	result := engine.Scan(ctx, options, g.cleaner)[0]
	spent.memory = peakGrowth()
	pool.Close() // A worker's time is counted once it has ended.
	spent.cpu, spent.wall = cpuTime()-cpuBefore, time.Since(started)

	spent.findings, spent.nearMisses = len(result.Findings), -len(result.Findings)
	for _, selected := range result.Selected {
		spent.nearMisses += selected
	}
	if !result.Complete() {
		return spent, fmt.Errorf("the scan of %d objects is incomplete: %v", spent.objects, result.Errors)
	}
	return spent, nil
}

func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for a bad argument.
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// watchMemory returns a function that ends the watch, and tells how far this process and its workers grew.
func watchMemory() func() int64 {
	resident := func() int64 { return testcluster.Resident(os.Getpid()).Once }
	before, stop, grown := resident(), make(chan struct{}), make(chan int64)
	go func() {
		for peak := before; ; peak = max(peak, resident()) {
			select {
			case <-stop:
				grown <- max(peak, resident()) - before
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}()
	return func() int64 {
		close(stop)
		return <-grown
	}
}
