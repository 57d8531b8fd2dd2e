package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	lua "github.com/yuin/gopher-lua"
)

// The limits of a value that is turned into JSON. The API server takes no larger object.
const (
	MaxDepth = 200
	MaxBytes = 3 << 20
)

// Encode returns a value as JSON. What the script did not change comes back as it was read: nulls, empty lists
// and integers of any size. Previous is the JSON that the value replaces, or "".
func (h *Heap) Encode(v lua.LValue, previous string) ([]byte, error) {
	e := encoder{heap: h}
	err := e.value(v, previous)
	if err == nil && len(e.out) > MaxBytes {
		err = e.tooLarge()
	}
	return e.out, err
}

// JSON is like Encode, for helpers that only read. If the script has not looked into the table, its source is returned
// without a copy.
func (h *Heap) JSON(v lua.LValue) (string, error) {
	if table, ok := v.(*lua.LTable); ok {
		if n := h.pending(table); n != nil && n.source != "" {
			return n.source, nil
		}
	}
	json, err := h.Encode(v, "")
	return string(json), err
}

type encoder struct {
	heap *Heap
	out  []byte
	path []string
}

func (e *encoder) fail(format string, args ...any) error {
	place := strings.TrimPrefix(strings.Join(e.path[:min(len(e.path), 12)], ""), ".")
	if place == "" {
		place = "the value"
	}
	return fmt.Errorf("%s %s", place, fmt.Sprintf(format, args...))
}

func (e *encoder) tooLarge() error {
	return fmt.Errorf("the value is larger than the limit of %d MiB", MaxBytes>>20)
}

func (e *encoder) value(v lua.LValue, previous string) error {
	if len(e.out) > MaxBytes {
		return e.tooLarge()
	}
	switch v := v.(type) {
	case *lua.LNilType:
		e.out = append(e.out, "null"...)
	case lua.LBool:
		e.out = strconv.AppendBool(e.out, bool(v))
	case lua.LNumber:
		return e.number(float64(v), previous)
	case lua.LString:
		if strings.HasPrefix(previous, `"`) && unquote(previous) == string(v) {
			e.out = append(e.out, previous...)
			return nil
		}
		return e.text(string(v))
	case *lua.LTable:
		return e.table(v, previous)
	default:
		return e.fail("is a %s, which JSON cannot hold", v.Type())
	}
	return nil
}

func (e *encoder) text(text string) error {
	if len(text) > MaxBytes {
		return e.tooLarge()
	}
	if !utf8.ValidString(text) {
		return e.fail("holds text that is not UTF-8")
	}
	e.out = gjson.AppendJSONString(e.out, text)
	return nil
}

func (e *encoder) number(number float64, previous string) error {
	exact, rounded := e.heap.rounded[number]
	switch {
	case previous != "" && strings.IndexByte("-0123456789", previous[0]) >= 0 && parseNumber(previous) == number:
		e.out = append(e.out, previous...)
	case rounded && exact == "":
		return e.fail("is one of several integers that are too large for Lua to tell apart")
	case rounded:
		e.out = append(e.out, exact...)
	case math.IsNaN(number) || math.IsInf(number, 0):
		return e.fail("is not a finite number")
	case number == math.Trunc(number) && math.Abs(number) < 1<<63:
		e.out = strconv.AppendInt(e.out, int64(number), 10)
	default:
		e.out = strconv.AppendFloat(e.out, number, 'g', -1, 64)
	}
	return nil
}

func (e *encoder) table(table *lua.LTable, previous string) error {
	if n := e.heap.pending(table); n != nil && n.source != "" {
		e.out = append(e.out, n.source...)
		return nil
	}
	if len(e.path) >= MaxDepth {
		return e.fail("contains itself, or is nested deeper than the limit of %d levels", MaxDepth)
	}
	if source := e.heap.Source(table); source != "" {
		previous = source
	}
	var names []string
	items := 0
	for key, _ := e.heap.Open(table).Next(lua.LNil); key != lua.LNil; key, _ = table.Next(key) {
		if name, named := key.(lua.LString); named {
			names = append(names, string(name))
		} else if index, ok := key.(lua.LNumber); ok && index == lua.LNumber(int(index)) && index >= 1 && int(index) <= table.Len() {
			items++
		} else {
			return e.fail("has a key that is neither a string nor a position in a list")
		}
	}
	switch {
	case items > 0 && len(names) > 0:
		return e.fail("has both list items and named fields")
	case items > 0 || len(names) == 0 && strings.HasPrefix(previous, "["):
		return e.list(table, previous)
	default:
		return e.object(table, names, previous)
	}
}

func (e *encoder) member(step string, v lua.LValue, previous string) error {
	e.path = append(e.path, step)
	err := e.value(v, previous)
	e.path = e.path[:len(e.path)-1]
	return err
}

func (e *encoder) list(table *lua.LTable, previous string) error {
	var before []string
	nulls, lastItem := 0, 0
	if strings.HasPrefix(previous, "[") {
		for m := membersOf(previous); ; {
			_, item, ok := m.next()
			if !ok {
				break
			}
			if before = append(before, item); item == "null" {
				nulls++
			} else {
				lastItem = len(before)
			}
		}
	}
	length := table.Len()
	// Lua cannot see the nulls at the end of a list, so the script did not remove them.
	if length == lastItem && e.heap.Source(table) != "" {
		length = len(before)
	}
	e.out = append(e.out, '[')
	for i := range length {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		item, old := table.RawGetInt(i+1), ""
		if i < len(before) {
			old = before[i]
		}
		if number, ok := item.(lua.LNumber); ok && length != len(before) && math.Abs(float64(number)) >= 1<<53 {
			// The items may have moved, so the position does not tell which of two near integers this is.
			old = ""
		}
		if item == lua.LNil {
			if nulls--; nulls < 0 {
				return e.fail("has a gap at position %d; take items out with table.remove", i+1)
			}
		}
		if err := e.member("["+strconv.Itoa(i+1)+"]", item, old); err != nil {
			return err
		}
	}
	e.out = append(e.out, ']')
	return nil
}

func (e *encoder) object(table *lua.LTable, names []string, previous string) error {
	before := map[string]string{}
	if strings.HasPrefix(previous, "{") {
		var order []string
		for m := membersOf(previous); ; {
			key, old, ok := m.next()
			if !ok {
				break
			}
			name := unquote(key)
			if before[name] == "" {
				order = append(order, name)
			}
			before[name] = old
		}
		for _, name := range order {
			if before[name] == "null" && table.RawGetString(name) == lua.LNil && e.heap.Source(table) != "" {
				names = append(names, name)
			}
		}
	}
	e.out = append(e.out, '{')
	for i, name := range names {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		if err := e.text(name); err != nil {
			return err
		}
		e.out = append(e.out, ':')
		if err := e.member("."+name, table.RawGetString(name), before[name]); err != nil {
			return err
		}
	}
	e.out = append(e.out, '}')
	return nil
}
