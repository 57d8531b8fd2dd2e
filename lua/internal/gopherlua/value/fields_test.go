package value

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestLayoutIsThatOfGopherLua(t *testing.T) {
	ours, theirs := reflect.TypeFor[layout](), reflect.TypeFor[lua.LTable]()
	if ours.Size() != theirs.Size() {
		t.Fatalf("a table has %d bytes, not %d", theirs.Size(), ours.Size())
	}
	for field := range ours.Fields() {
		if other, _ := theirs.FieldByName(field.Name); other.Type != field.Type || other.Offset != field.Offset {
			t.Errorf("%s is %v at %d", field.Name, other.Type, other.Offset)
		}
	}
}

func TestATableFromSetFieldsBehavesLikeAnyOther(t *testing.T) {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	heap, random := NewHeap(state), rand.New(rand.NewPCG(1, 2))
	name := func() lua.LValue { return lua.LString(strconv.Itoa(random.IntN(60))) }
	entry := func() lua.LValue { return []lua.LValue{lua.LNil, lua.LTrue, name(), name()}[random.IntN(4)] }
	for range 5000 {
		plain, quick := state.NewTable(), &lua.LTable{Metatable: lua.LNil}
		var pairs []lua.LValue
		for range random.IntN(30) {
			pairs = append(pairs, name(), entry())
			plain.RawSet(pairs[len(pairs)-2], pairs[len(pairs)-1])
		}
		SetFields(quick, pairs...)
		set := func(key, v lua.LValue) {
			plain.RawSet(key, v)
			quick.RawSet(key, v)
		}
		for range random.IntN(3) {
			set([]lua.LValue{name(), name(), lua.LNumber(1), lua.LTrue}[random.IntN(4)], entry())
		}
		for key := lua.LNil; ; {
			want, wantEntry := plain.Next(key)
			if got, gotEntry := heap.Next(quick, key); got != want || gotEntry != wantEntry {
				t.Fatalf("from %v: after %v comes %v=%v, want %v=%v", pairs, key, got, gotEntry, want, wantEntry)
			}
			if key = want; key == lua.LNil {
				break
			}
			if random.IntN(5) == 0 {
				set(key, entry())
			}
		}
	}
}
