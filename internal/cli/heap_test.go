package cli

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

// heapGoal returns the heap size at which the runtime plans to finish its next collection.
func heapGoal() uint64 {
	runtime.GC()
	goal := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	metrics.Read(goal)
	return goal[0].Value.Uint64()
}

// setCollector gives the collector these settings until the test ends.
func setCollector(t *testing.T, percent int, limit int64) {
	oldPercent, oldLimit := debug.SetGCPercent(percent), debug.SetMemoryLimit(limit)
	t.Cleanup(func() {
		debug.SetGCPercent(oldPercent)
		debug.SetMemoryLimit(oldLimit)
	})
}

func TestTheHeapIsCollectedBeforeTheContainerIsFull(t *testing.T) {
	const spare = 1 << 30
	for name, c := range map[string]struct {
		spare      int64
		goMemLimit string
		bounded    bool
	}{
		"in a container":             {spare, "", true},
		"without a memory limit":     {0, "", false},
		"with the user's GOMEMLIMIT": {spare, "off", false},
	} {
		t.Run(name, func(t *testing.T) {
			// With proportional collection off, only a memory limit can bound the heap.
			setCollector(t, -1, math.MaxInt64)
			t.Setenv("GOMEMLIMIT", c.goMemLimit)
			keepHeapWithin(c.spare)
			if goal := heapGoal(); (goal < spare) != c.bounded || goal < spare/2 {
				t.Errorf("the heap may grow to %d MiB", goal>>20)
			}
		})
	}
}

func TestGarbageStaysWellBelowTheLiveHeapUnlessTheUserSetsGOGC(t *testing.T) {
	live := make([]byte, 256<<20)
	for goGC, small := range map[string]bool{"": true, "100": false} {
		setCollector(t, 100, math.MaxInt64)
		t.Setenv("GOGC", goGC)
		runtime.GC()
		keepHeapSmall()()
		if goal := heapGoal(); (goal < 2*uint64(len(live))) != small {
			t.Errorf("GOGC=%s: with %d MiB live, the heap may grow to %d MiB", goGC, len(live)>>20, goal>>20)
		}
	}
	runtime.KeepAlive(live)
}
