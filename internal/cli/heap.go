package cli

import (
	"os"
	"runtime/debug"

	"gleaner.dev/gleaner/internal/pacer"
)

// A scan produces much garbage, and what it keeps is quick to mark. A large heap can therefore be collected four times as
// often as Go's default, which makes it over a third smaller.
const garbageBytes, garbagePercent = 24 << 20, 25

// keepHeapSmall paces the collector, unless the user has set GOGC.
func keepHeapSmall() (stop func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	return pacer.Start(garbageBytes, garbagePercent)
}

// keepHeapWithin sets Go's soft memory limit from the bytes that the container has to spare for this process.
// It does nothing if those are unknown, or if the user has set GOMEMLIMIT.
func keepHeapWithin(spare int64) {
	if spare > 0 && os.Getenv("GOMEMLIMIT") == "" {
		// A tenth is left for the program's code and the kernel's buffers, which the runtime does not count.
		debug.SetMemoryLimit(spare / 10 * 9)
	}
}
