package pacer

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

// awaitRoom collects until the room for garbage is within the bounds, since the pacer follows each collection a moment later.
func awaitRoom(t *testing.T, least, most uint64) {
	t.Helper()
	var room uint64
	for range 1000 {
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
		heap := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}}
		metrics.Read(heap)
		if room = (heap[0].Value.Uint64() - heap[1].Value.Uint64()) >> 20; least <= room && room <= most {
			return
		}
	}
	t.Fatalf("there is room for %d MiB of garbage, want %d to %d", room, least, most)
}

func TestRoomForGarbageFollowsTheLiveHeap(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	defer Start(16<<20, 25)()
	awaitRoom(t, 12, 18)
	medium := make([]byte, 32<<20)
	awaitRoom(t, 14, 18)
	large := make([]byte, 224<<20)
	awaitRoom(t, 62, 68)
	runtime.KeepAlive(medium)
	runtime.KeepAlive(large)
	awaitRoom(t, 12, 18)
}
