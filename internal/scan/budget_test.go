package scan

import (
	"strings"
	"testing"
)

func TestAllScansOfAnEngineShareOneBudget(t *testing.T) {
	engine, _ := newEngine(t, shop()...)
	scan := func(otherJobs, otherBytes int64) *Result {
		engine.memoryUsage.jobs.Store(otherJobs)
		engine.memoryUsage.held.Store(otherBytes)
		result := engine.Scan(t.Context(), Options{}, cleaner(t, "{kind: ConfigMap}, {kind: Pod}", unmounted, ""))[0]
		if jobs, held := engine.memoryUsage.jobs.Load(), engine.memoryUsage.held.Load(); jobs != otherJobs || held != otherBytes {
			t.Errorf("the scan left %d jobs and %d bytes behind", jobs-otherJobs, held-otherBytes)
		}
		return result
	}
	const crowd = minHeld // A share is then less than a byte.
	expectComplete(t, scan(crowd, 0), "shop/spare")
	expectComplete(t, scan(1, minHeld), "shop/spare")
	if result := scan(crowd, minHeld); result.Complete() || !strings.Contains(result.Errors[0].Message, "more than 256 MiB") {
		t.Errorf("a scan above its share of a spent budget has the errors %v", result.Errors)
	}
	engine.HeldCap = 1
	if scan(0, 0).Complete() {
		t.Error("a cap below the usual minimum has no effect")
	}
}
