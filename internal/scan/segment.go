package scan

import (
	"encoding/binary"
	"iter"
	"math"
	"time"

	"github.com/klauspost/compress/s2"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/source"
)

// entry is a selected object, without its body.
type entry struct {
	object.Head
	candidate, restored, held bool
	// keptUntil is when a candidate's own keep mark ended, or zero.
	keptUntil time.Time
	// team comes from the object's own label, not its namespace's. size leaves Risk empty, because that comes from
	// the verdict.
	team      string
	size      impact.Impact
	measuring measuring
	// The remaining fields hold the verdict of the selector's evaluate script.
	low             bool
	reason, message string
	app, risk       string
}

// segment is a compressed batch of entries of one kind, with their JSON. Compression lets a scan hold a whole cluster in
// a few megabytes. Each entry is followed by its JSON, so the name and UID that both have are stored once.
type segment []byte

func (s segment) size() int64 { return int64(len(s)) }

const (
	flagCandidate = 1 << iota
	flagRestored
	flagLow
	flagTerminating
	flagHeld
)

// segmentWriter keeps its buffers from one segment to the next.
type segmentWriter struct {
	entries, scratch []byte
}

// full reports whether the segment should be flushed. A segment is also one batch for a script, so it is kept small.
func (w *segmentWriter) full() bool { return len(w.entries) >= 512<<10 }

func (w *segmentWriter) empty() bool { return len(w.entries) == 0 }

// add stores no JSON when body is nil.
func (w *segmentWriter) add(e *entry, body *object.Object) {
	if w.scratch = w.scratch[:0]; body != nil {
		w.scratch = body.AppendJSON(w.scratch)
	}
	var flags uint64
	for i, set := range [...]bool{e.candidate, e.restored, e.low, e.Terminating, e.held} {
		if set {
			flags |= 1 << i
		}
	}
	for _, number := range [...]uint64{flags, uint64(len(w.scratch)), uint64(e.Created.Unix()), uint64(e.measuring), uint64(e.keptUntil.Unix())} {
		w.entries = binary.AppendUvarint(w.entries, number)
	}
	w.entries = appendSize(w.entries, &e.size)
	for _, field := range [...]string{e.Namespace, e.Name, e.UID, e.ResourceVersion, e.reason, e.message, e.app, e.risk, e.team, e.size.PartOf} {
		w.entries = append(binary.AppendUvarint(w.entries, uint64(len(field))), field...)
	}
	w.entries = append(w.entries, w.scratch...)
}

func appendSize(dst []byte, size *impact.Impact) []byte {
	for _, number := range [...]uint64{
		uint64(size.StorageBytes), uint64(size.MemoryBytes), uint64(size.LoadBalancers), math.Float64bits(size.CPUCores), math.Float64bits(size.MonthlyCost),
	} {
		dst = binary.AppendUvarint(dst, number)
	}
	return dst
}

func readSize(size *impact.Impact, number func() uint64) {
	size.StorageBytes, size.MemoryBytes, size.LoadBalancers = int64(number()), int64(number()), int64(number())
	size.CPUCores, size.MonthlyCost = math.Float64frombits(number()), math.Float64frombits(number())
}

func (w *segmentWriter) flush() segment {
	w.scratch = s2.Encode(w.scratch[:cap(w.scratch)], w.entries) //nolint:staticcheck // Its successor takes no block over 8 MiB, and an object in a file may be larger.
	w.entries = w.entries[:0]
	return append([]byte(nil), w.scratch...)
}

// segmentReader keeps its buffer from one segment to the next.
type segmentReader struct {
	entries []byte
}

// all yields each entry and its JSON. Both are overwritten by the next iteration, but the entry's
// strings may be kept.
func (r *segmentReader) all(s segment, kind source.Kind) iter.Seq2[*entry, []byte] {
	return func(yield func(*entry, []byte) bool) {
		r.entries = decompress(r.entries, s)
		rest := r.entries
		number := func() uint64 {
			value, width := binary.Uvarint(rest)
			rest = rest[width:]
			return value
		}
		e := entry{Head: object.Head{ID: object.ID{Group: kind.Group, Kind: kind.Kind}, Version: kind.Version}}
		for len(rest) > 0 {
			flags, bodySize := number(), number()
			e.candidate, e.restored, e.low, e.Terminating = flags&flagCandidate != 0, flags&flagRestored != 0, flags&flagLow != 0, flags&flagTerminating != 0
			e.held = flags&flagHeld != 0
			e.Created = time.Unix(int64(number()), 0).UTC()
			e.measuring = measuring(number())
			e.keptUntil = time.Unix(int64(number()), 0).UTC()
			readSize(&e.size, number)
			for _, field := range [...]*string{&e.Namespace, &e.Name, &e.UID, &e.ResourceVersion, &e.reason, &e.message, &e.app, &e.risk, &e.team, &e.size.PartOf} {
				size := number()
				if *field != string(rest[:size]) {
					*field = string(rest[:size])
				}
				rest = rest[size:]
			}
			body := rest[:bodySize:bodySize]
			if rest = rest[bodySize:]; !yield(&e, body) {
				return
			}
		}
	}
}

func decompress(buffer, packed []byte) []byte {
	data, err := s2.Decode(buffer[:cap(buffer)], packed)
	if err != nil {
		panic("a segment that this process wrote does not decode: " + err.Error())
	}
	return data
}
