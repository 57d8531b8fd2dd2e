package value

import lua "github.com/yuin/gopher-lua"

// Template makes copy-on-write copies of a table, which cost almost nothing until they are changed.
type Template struct {
	heap *Heap
	meta *lua.LTable
}

// NewTemplate returns a template whose copies are filled with the content when they are first written to.
func (h *Heap) NewTemplate(content *lua.LTable) Template {
	template := h.NewScope(content)
	template.meta.RawSetString("__newindex", h.unfilled.RawGetString("__newindex"))
	return template
}

// NewScope returns a template whose copies hold only their own writes, and read everything else from the content. It is
// used for globals.
func (h *Heap) NewScope(content *lua.LTable) Template {
	meta := h.state.CreateTable(0, 2)
	meta.RawSetString("__index", content)
	h.overlays[meta] = content
	return Template{heap: h, meta: meta}
}

// Copy returns a new copy, with room for so many entries of its own.
func (t Template) Copy(room int) *lua.LTable {
	table := t.heap.state.CreateTable(0, room)
	table.Metatable = t.meta
	return table
}

// Untouched reports whether a copy from NewTemplate is still as it was made.
func (t Template) Untouched(table *lua.LTable) bool { return table.Metatable == lua.LValue(t.meta) }

func (h *Heap) flatten(table, content *lua.LTable) {
	table.Metatable = lua.LNil
	for key, entry := content.Next(lua.LNil); key != lua.LNil; key, entry = content.Next(key) {
		if table.RawGet(key) == lua.LNil {
			table.RawSet(key, entry)
		}
	}
}
