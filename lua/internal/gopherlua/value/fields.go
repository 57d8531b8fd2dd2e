package value

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// A search through this many keys is quicker than indexing them.
const maxUnindexedKeys = 16

// layout is that of lua.LTable, which a test checks. Beside the fields themselves, a table has their keys in order, and
// a second map from each key to its place in that order. Only iteration needs that map, yet it doubles the cost of a
// table. SetFields therefore leaves it empty, and Next makes up for that.
type layout struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	keys      []lua.LValue
	k2i       map[lua.LValue]int
}

func layoutOf(table *lua.LTable) *layout { return (*layout)(unsafe.Pointer(table)) }

// SetFields fills a new table from alternating keys, which are strings, and values.
func SetFields(table *lua.LTable, pairs ...lua.LValue) {
	t := layoutOf(table)
	t.strdict, t.keys, t.k2i = make(map[string]lua.LValue, len(pairs)/2), make([]lua.LValue, 0, len(pairs)/2), map[lua.LValue]int{}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if name := string(pairs[0].(lua.LString)); pairs[1] == lua.LNil {
			delete(t.strdict, name)
		} else {
			t.strdict[name], t.keys = pairs[1], append(t.keys, pairs[0])
		}
	}
	if len(t.keys) != len(t.strdict) {
		t.index()
	}
}

// Next returns the entry after a key, as Lua's next does. Go code must use it in place of LTable.Next.
func (h *Heap) Next(table *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue) {
	t := layoutOf(h.Open(table))
	if len(t.k2i) == len(t.keys) {
		return table.Next(key)
	}
	if len(t.k2i)+len(t.array) == 0 && len(t.keys) <= maxUnindexedKeys {
		if place := slices.Index(t.keys, key); place >= 0 || key == lua.LNil {
			for _, following := range t.keys[place+1:] {
				if entry := table.RawGetH(following); entry != lua.LNil {
					return following, entry
				}
			}
			return lua.LNil, lua.LNil
		}
	}
	t.index()
	return table.Next(key)
}

// index makes the table as gopher-lua would have made it. A key that was assigned since SetFields is listed twice, and
// keeps its first place.
func (t *layout) index() {
	listed := t.keys
	t.keys, t.k2i = t.keys[:0], make(map[lua.LValue]int, len(listed))
	for _, key := range listed {
		if _, again := t.k2i[key]; !again {
			t.k2i[key], t.keys = len(t.keys), append(t.keys, key)
		}
	}
}
