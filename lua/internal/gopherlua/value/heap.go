// Package value converts JSON to Lua values and back.
//
// Tables are lazy: one is filled when a script first looks into it, so a script pays only for what it reads. The virtual
// machine fills a table through its metamethods, but Go code would see an unfilled table as empty. Go code must therefore
// read every table that comes from a script through a Heap, with Open for the whole table or Field for one member.
package value

import (
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"gleaner.dev/gleaner/lua/internal/scrub"
)

const (
	maxInternedKeys = 4096
	// Shorter strings are copied, so that a name which a script keeps does not keep its whole object alive.
	sharedStringLength = 512
)

// node is a lazy table together with its source. Once it is filled, its Metatable field points at the node itself, which
// lets Source find the node. The virtual machine ignores a Metatable that is not a *lua.LTable.
type node struct {
	lua.LTable
	source string
	// info is nil for a table that is decoded from ordinary JSON.
	info *nodeInfo
}

// nodeInfo describes a table that a Go function fills, or that is part of a Secret.
type nodeInfo struct {
	fill func(*lua.LTable)
	role secretRole
	// public holds the Secret's own name and namespace, which are never masked.
	public [2]string
}

// Heap makes and opens the tables of one Lua state.
type Heap struct {
	// Secrets are the Secret values that the script has read.
	Secrets scrub.Set

	state    *lua.LState
	unfilled *lua.LTable
	keys     map[string]string
	// overlays maps the metatable of each overlay to the table behind it.
	overlays map[lua.LValue]*lua.LTable
	// withScriptMetatable holds the nodes of the tables on which the script has set a metatable, since that replaces the
	// pointer to the node.
	withScriptMetatable map[*lua.LTable]*node
	// rounded maps numbers that float64 holds inexactly to their JSON, or to "" if several share one.
	rounded map[float64]string
}

// NewHeap returns the heap of a state.
func NewHeap(state *lua.LState) *Heap {
	h := &Heap{state: state, keys: map[string]string{}, overlays: map[lua.LValue]*lua.LTable{}}
	h.unfilled = state.CreateTable(0, 3)
	h.unfilled.RawSetString("__index", state.NewFunction(h.index))
	h.unfilled.RawSetString("__newindex", state.NewFunction(h.newIndex))
	h.unfilled.RawSetString("__len", state.NewFunction(h.length))
	return h
}

// Forget drops the Secret values and the other state that the heap has kept about earlier objects.
func (h *Heap) Forget() {
	h.Secrets.Reset()
	h.withScriptMetatable, h.rounded = nil, nil
}

func (h *Heap) index(L *lua.LState) int {
	L.Push(h.Index(L.ToTable(1), L.Get(2)))
	return 1
}

func (h *Heap) newIndex(L *lua.LState) int {
	L.RawSet(h.Open(L.ToTable(1)), L.Get(2), L.Get(3))
	return 0
}

func (h *Heap) length(L *lua.LState) int {
	L.Push(lua.LNumber(h.Open(L.ToTable(1)).Len()))
	return 1
}

// Decode returns the value of valid JSON. Null is nil.
func (h *Heap) Decode(json string) lua.LValue { return h.decode(strings.TrimSpace(json), nil) }

// Lazy returns a table that is filled by the given function when it is first needed.
func (h *Heap) Lazy(fill func(*lua.LTable)) *lua.LTable { return h.newNode("", &nodeInfo{fill: fill}) }

func (h *Heap) newNode(source string, info *nodeInfo) *lua.LTable {
	n := &node{source: source, info: info}
	n.Metatable = h.unfilled
	return &n.LTable
}

func (h *Heap) decode(json string, info *nodeInfo) lua.LValue {
	switch json[0] {
	case '{', '[':
		return h.newNode(json, info)
	case '"':
		text := unquote(json)
		if len(text) < sharedStringLength && len(text) == len(json)-2 {
			text = strings.Clone(text)
		}
		return lua.LString(text)
	case 't':
		return lua.LTrue
	case 'f':
		return lua.LFalse
	case 'n':
		return lua.LNil
	}
	return h.decodeNumber(json)
}

func (h *Heap) decodeNumber(json string) lua.LValue {
	number := parseNumber(json)
	if number >= 1<<53 || number <= -(1<<53) {
		if h.rounded == nil {
			h.rounded = map[float64]string{}
		}
		if known, seen := h.rounded[number]; seen && known != json {
			json = ""
		}
		h.rounded[number] = strings.Clone(json)
	}
	return lua.LNumber(number)
}

// pending returns the node of a table that is not filled yet, or nil.
func (h *Heap) pending(table *lua.LTable) *node {
	if meta, _ := table.Metatable.(*lua.LTable); meta != h.unfilled {
		return nil
	}
	// The cast is safe because only newNode sets this metatable, and the table is the first field of its node.
	return (*node)(unsafe.Pointer(table))
}

// Source returns the JSON that a table was made from, whatever the script did to it since, or "".
func (h *Heap) Source(table *lua.LTable) string {
	n, filled := table.Metatable.(*node)
	if !filled {
		if n = h.pending(table); n == nil {
			n = h.withScriptMetatable[table]
		}
	}
	if n == nil {
		return ""
	}
	return n.source
}

// Open fills the table if it is not filled yet, and returns it.
func (h *Heap) Open(table *lua.LTable) *lua.LTable {
	meta, special := table.Metatable.(*lua.LTable)
	switch {
	case !special:
	case meta == h.unfilled:
		h.fill(h.pending(table))
	case h.overlays[meta] != nil:
		h.flatten(table, h.overlays[meta])
	}
	return table
}

func (h *Heap) fill(n *node) {
	if n.source == "" {
		// A fill that raises an error must leave the table unfilled, not half filled.
		filled := h.state.CreateTable(0, 0)
		n.info.fill(filled)
		n.LTable = *filled
		return
	}
	var room [24][2]string
	found := room[:0]
	for m := membersOf(n.source); ; {
		key, value, ok := m.next()
		if !ok {
			break
		}
		found = append(found, [2]string{key, value})
	}
	if n.source[0] == '[' {
		n.LTable = *h.state.CreateTable(len(found), 0)
		for i, member := range found {
			n.RawSetInt(i+1, h.decode(member[1], nil))
		}
	} else {
		n.LTable = *h.state.CreateTable(0, len(found))
		for _, member := range found {
			key := h.intern(unquote(member[0]))
			n.RawSetString(key, h.member(n, key, member[1]))
		}
	}
	n.Metatable = n
}

func (h *Heap) intern(key string) string {
	known, found := h.keys[key]
	if !found {
		known = strings.Clone(key)
		if len(h.keys) < maxInternedKeys {
			h.keys[known] = known
		}
	}
	return known
}

// Index reads one key of a table, as Lua's rawget does.
func (h *Heap) Index(table *lua.LTable, key lua.LValue) lua.LValue {
	if name, named := key.(lua.LString); named {
		return h.Field(table, string(name))
	}
	return h.Open(table).RawGet(key)
}

// Field follows a path of names, and gives nil where it meets something other than a table.
func (h *Heap) Field(from lua.LValue, path ...string) lua.LValue {
	for _, name := range path {
		table, ok := from.(*lua.LTable)
		if !ok {
			return lua.LNil
		}
		if from, ok = h.readSecretField(table, name); !ok {
			from = h.Open(table).RawGetString(name)
		}
	}
	return from
}

// Text returns the string at a path, or "". A Secret value that is read this way is not recorded for scrubbing, so the
// caller must not pass it to the script.
func (h *Heap) Text(from lua.LValue, path ...string) string {
	last := path[len(path)-1]
	parent := h.Field(from, path[:len(path)-1]...)
	if table, ok := parent.(*lua.LTable); ok {
		if n := h.pending(table); n != nil && n.source != "" {
			if json := lookup(n.source, last); strings.HasPrefix(json, `"`) {
				return strings.Clone(unquote(json))
			}
			return ""
		}
	}
	text, _ := h.Field(parent, last).(lua.LString)
	return string(text)
}

// Metatable returns the metatable that the script set, or nil.
func (h *Heap) Metatable(table *lua.LTable) *lua.LTable {
	meta, _ := table.Metatable.(*lua.LTable)
	if meta == h.unfilled || h.overlays[meta] != nil {
		return nil
	}
	return meta
}

// SetMetatable gives a table a metatable, or lua.LNil.
func (h *Heap) SetMetatable(table *lua.LTable, meta lua.LValue) {
	if n, decoded := h.Open(table).Metatable.(*node); decoded {
		if h.withScriptMetatable == nil {
			h.withScriptMetatable = map[*lua.LTable]*node{}
		}
		h.withScriptMetatable[table] = n
	}
	if metaTable, ok := meta.(*lua.LTable); ok {
		h.Open(metaTable)
	}
	table.Metatable = meta
}
