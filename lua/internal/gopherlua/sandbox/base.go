package sandbox

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (m *Machine) baseLibrary() Library {
	nextPair, nextItem := m.NewFunction(next), m.NewFunction(nextItem)
	return Library{
		"assert":       assert,
		"error":        raise,
		"getmetatable": getMetatable,
		"ipairs":       func(c Call) int { return c.Return(nextItem, c.Table(1), lua.LNumber(0)) },
		"next":         next,
		"pairs":        func(c Call) int { return c.Return(nextPair, c.Table(1), lua.LNil) },
		"pcall":        pcall,
		"print":        printLine,
		"rawequal":     func(c Call) int { return c.Return(lua.LBool(c.Arg(1) == c.Arg(2))) },
		"rawget":       func(c Call) int { return c.Return(c.Table(1).RawGet(c.Arg(2))) },
		"rawset":       rawSet,
		"require":      require,
		"select":       selectArguments,
		"setmetatable": setMetatable,
		"tonumber":     parseNumber,
		"tostring":     func(c Call) int { return c.Return(lua.LString(c.text(c.Arg(1)))) },
		"type":         func(c Call) int { return c.Return(lua.LString(c.state.CheckAny(1).Type().String())) },
		"unpack":       unpack,
		"xpcall":       xpcall,
	}
}

func next(c Call) int {
	table, key := c.Table(1), c.Arg(2)
	// gopher-lua's Next skips a field if table.remove has made the list shorter than the current key, so iteration
	// resumes from the list's last item.
	if index, ok := key.(lua.LNumber); ok && index >= 1 && index < lua.LNumber(lua.MaxArrayIndex) && index == lua.LNumber(int(index)) {
		if table.RawGetInt(int(index)) == lua.LNil && int(index) > table.Len() {
			if key = lua.LNil; table.Len() > 0 {
				key = lua.LNumber(table.Len())
			}
		}
	}
	if key, entry := table.Next(key); key != lua.LNil {
		return c.Return(key, entry)
	}
	return c.Return(lua.LNil)
}

func nextItem(c Call) int {
	index := c.Int(2) + 1
	if item := c.Table(1).RawGetInt(index); item != lua.LNil {
		return c.Return(lua.LNumber(index), item)
	}
	return 0
}

func rawSet(c Call) int {
	c.state.RawSet(c.Table(1), c.Arg(2), c.Arg(3))
	return c.Return(c.Arg(1))
}

func assert(c Call) int {
	if lua.LVIsFalse(c.Arg(1)) {
		if !c.Has(2) {
			c.state.Error(lua.LString("assertion failed!"), 0)
		}
		c.state.Error(c.Arg(2), 0)
	}
	return c.Count()
}

func raise(c Call) int {
	raised := c.Arg(1)
	if level := c.IntOr(2, 1); level > 0 && lua.LVCanConvToString(raised) {
		if where := c.state.Where(level); where != "" && !strings.HasPrefix(where, "[G]") {
			raised = lua.LString(where + " " + raised.String())
		}
	}
	c.state.Error(raised, 0)
	return 0
}

func getMetatable(c Call) int {
	switch v := c.Arg(1).(type) {
	case lua.LString:
		c.stringsExposed = true
		return c.Return(c.state.GetMetatable(v))
	case *lua.LTable:
		if c.Heap.Metatable(v) != nil {
			return c.Return(c.state.GetMetatable(v))
		}
	}
	return c.Return(lua.LNil)
}

func setMetatable(c Call) int {
	table := c.Table(1)
	c.state.CheckTypes(2, lua.LTNil, lua.LTTable)
	if old := c.Heap.Metatable(table); old != nil && old.RawGetString("__metatable") != lua.LNil {
		c.Raise("cannot change a protected metatable")
	}
	c.Heap.SetMetatable(table, c.Arg(2))
	return c.Return(table)
}

func printLine(c Call) int {
	if c.options.Print == nil {
		return 0
	}
	words := make([]string, c.Count())
	for i := range words {
		words[i] = c.text(c.Arg(i + 1))
	}
	c.options.Print(strings.Join(words, "\t"))
	return 0
}

func selectArguments(c Call) int {
	rest := c.Count() - 1
	if c.Arg(1) == lua.LString("#") {
		return c.Return(lua.LNumber(rest))
	}
	first := c.Int(1)
	if first < 0 {
		first += rest + 1
	}
	if first < 1 {
		c.Reject(1, "index out of range")
	}
	return max(0, rest-first+1)
}

func parseNumber(c Call) int {
	// tonumber(s:match(...)) must give nil when nothing matches.
	if base := c.IntOr(2, 10); base != 10 {
		if base < 2 || base > 36 {
			c.Reject(2, "base out of range")
		}
		digits := strings.ToLower(strings.TrimSpace(c.String(1)))
		if base == 16 {
			digits = strings.TrimPrefix(digits, "0x")
		}
		if number, err := strconv.ParseInt(digits, base, 64); err == nil {
			return c.Return(lua.LNumber(number))
		}
	} else if number, ok := toNumber(c.Arg(1)); ok {
		return c.Return(lua.LNumber(number))
	}
	return c.Return(lua.LNil)
}

func unpack(c Call) int {
	table := c.Table(1)
	first, last := c.IntOr(2, 1), c.IntOr(3, table.Len())
	if last-first >= maxStackValues/2 {
		c.Raise("too many results to unpack")
	}
	for i := first; i <= last; i++ {
		c.Return(table.RawGet(lua.LNumber(i)))
	}
	return max(0, last-first+1)
}
