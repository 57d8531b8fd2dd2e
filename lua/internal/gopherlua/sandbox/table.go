package sandbox

import (
	"sort"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func tableLibrary() Library {
	return Library{
		"concat": tableConcat,
		"getn":   func(c Call) int { return c.Return(lua.LNumber(c.Table(1).Len())) },
		"insert": tableInsert,
		"maxn":   tableMaxN,
		"remove": tableRemove,
		"sort":   tableSort,
		"unpack": unpack,
	}
}

func tableConcat(c Call) int {
	table, separator := c.Table(1), c.StringOr(2, "")
	var pieces []string
	size := 0.0
	for i, last := c.IntOr(3, 1), c.IntOr(4, table.Len()); i <= last; i++ {
		item := table.RawGet(lua.LNumber(i))
		if !lua.LVCanConvToString(item) {
			c.Raise("invalid value (%s) at index %d in table for concat", item.Type(), i)
		}
		pieces = append(pieces, item.String())
		size += float64(len(pieces[len(pieces)-1]) + len(separator))
	}
	c.Reserve(size)
	return c.Return(lua.LString(strings.Join(pieces, separator)))
}

func tableInsert(c Call) int {
	switch table := c.Table(1); c.Count() {
	case 2:
		if c.Has(2) {
			table.RawSetInt(table.Len()+1, c.Arg(2))
		}
	case 3:
		table.Insert(c.Int(2), c.Arg(3))
	default:
		c.Raise("wrong number of arguments to insert")
	}
	return 0
}

func tableMaxN(c Call) int {
	table, largest := c.Table(1), lua.LNumber(0)
	for key, _ := table.Next(lua.LNil); key != lua.LNil; key, _ = table.Next(key) {
		if number, ok := key.(lua.LNumber); ok {
			largest = max(largest, number)
		}
	}
	return c.Return(largest)
}

func tableRemove(c Call) int {
	table := c.Table(1)
	length := table.Len()
	if position := c.IntOr(2, length); position >= 1 && position <= length {
		return c.Return(table.Remove(position))
	}
	return c.Return(lua.LNil)
}

// tableSort is stable, so that equal items keep the order in which the cluster listed them.
func tableSort(c Call) int {
	table := c.Table(1)
	items := make([]lua.LValue, table.Len())
	for i := range items {
		items[i] = table.RawGetInt(i + 1)
	}
	less := func(i, j int) bool { return c.state.LessThan(items[i], items[j]) }
	if c.Has(2) {
		before := c.Function(2)
		less = func(i, j int) bool { return lua.LVAsBool(c.Apply(before, items[i], items[j])) }
	}
	sort.SliceStable(items, less)
	for i, item := range items {
		table.RawSetInt(i+1, item)
	}
	return 0
}
