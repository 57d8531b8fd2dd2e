package refs

import "hash/maphash"

type objectKey struct {
	kind, namespace int32
	name            string
}

// objectTable numbers objects. It is the largest part of an index, and a map would hold each key a second time.
type objectTable struct {
	values []objectKey
	// slots is a hash table with linear probing. It has each number plus one, and is at most half full.
	slots []int32
	seed  maphash.Seed
}

// slot returns the slot that has a key's number, or else the empty one that would get it.
func (t *objectTable) slot(key objectKey) *int32 {
	for at := maphash.Comparable(t.seed, key); ; at++ {
		if slot := &t.slots[at&uint64(len(t.slots)-1)]; *slot == 0 || t.values[*slot-1] == key {
			return slot
		}
	}
}

func (t *objectTable) find(key objectKey) (number int32, found bool) {
	if t.slots == nil {
		return 0, false
	}
	number = *t.slot(key)
	return max(number-1, 0), number > 0
}

// add numbers a key that is not in the table yet.
func (t *objectTable) add(key objectKey) int32 {
	if 2*len(t.values) >= len(t.slots) {
		t.slots, t.seed = make([]int32, max(64, 2*len(t.slots))), maphash.MakeSeed()
		for number, known := range t.values {
			*t.slot(known) = int32(number + 1)
		}
	}
	t.values = append(t.values, key)
	*t.slot(key) = int32(len(t.values))
	return int32(len(t.values) - 1)
}
