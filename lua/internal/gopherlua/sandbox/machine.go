// Package sandbox runs Lua with a standard library that has no access to anything outside the script.
//
// The library is our own and not gopher-lua's, for two reasons. Every function must fill the lazy tables of package value
// before it reads them, and many of gopher-lua's functions are wrong in edge cases.
package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"gleaner.dev/gleaner/lua/internal/gopherlua/compile"
	"gleaner.dev/gleaner/lua/internal/gopherlua/value"
)

const (
	// Chunk names the user's script in run-time errors, as in "script:3: ...".
	Chunk = "script"

	maxCalls          = 1000
	maxProtectedCalls = 50
	maxStackValues    = 1 << 20
)

// Library is a table of functions.
type Library map[string]func(Call) int

// Options connect a Machine to the world outside the script.
type Options struct {
	Now time.Time
	// Params is the JSON of the global "params".
	Params string
	// Print may be nil.
	Print func(line string)
	// Reserve is called before a large allocation, so that it can be checked against the memory budget.
	Reserve func(bytes int)
	// Step, unless it is nil, is called before every instruction.
	Step func()
	// Natives are the modules that are written in Go.
	Natives map[string]Library
	// Modules caches compiled Lua modules, and may outlive the machine.
	Modules map[string]*compile.Program
}

// Machine is one Lua state.
type Machine struct {
	Heap *value.Heap

	options Options
	// threads holds the main state, then one for each pcall that is under way.
	threads   [maxProtectedCalls + 1]*lua.LState
	depth     int
	builtins  *lua.LTable
	scope     value.Template
	libraries map[string]*library
	// stringsExposed is true once the script holds the metatable of strings.
	stringsExposed bool

	globals *lua.LTable
	loaded  map[string]lua.LValue
	random  *rand.Rand
}

type library struct {
	template value.Template
	content  *lua.LTable
	table    *lua.LTable
	global   bool
}

// New returns a machine. Call Start before anything else.
func New(options Options) *Machine {
	state := lua.NewState(lua.Options{
		SkipOpenLibs: true, CallStackSize: maxCalls,
		RegistrySize: 1024, RegistryMaxSize: maxStackValues, RegistryGrowStep: 16 << 10,
	})
	m := &Machine{Heap: value.NewHeap(state), options: options, libraries: map[string]*library{}}
	m.threads[0] = m.traced(state)
	m.builtins = m.table(m.baseLibrary())
	m.builtins.RawSetString("_VERSION", lua.LString("Lua 5.1"))
	m.scope = m.Heap.NewScope(m.builtins)
	for name, functions := range map[string]Library{"string": stringLibrary(), "table": tableLibrary(), "math": mathLibrary(), "os": osLibrary()} {
		m.addLibrary(name, functions).global = true
	}
	addMathConstants(m.libraries["math"].content)
	for name, functions := range options.Natives {
		m.addLibrary(name, functions)
	}
	m.restoreLibraries()
	state.SetMetatable(lua.LNil, m.table(nilErrors()))
	m.builtins.RawSetString("params", lua.LFalse)
	return m
}

func (m *Machine) addLibrary(name string, functions Library) *library {
	content := m.table(functions)
	m.libraries[name] = &library{template: m.Heap.NewTemplate(content), content: content}
	return m.libraries[name]
}

func (m *Machine) table(functions Library) *lua.LTable {
	table := m.NewTable(0, len(functions))
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		table.RawSetString(name, m.NewFunction(functions[name]))
	}
	return table
}

func (m *Machine) restoreLibraries() {
	for name, l := range m.libraries {
		if l.table = l.template.Copy(0); l.global {
			m.builtins.RawSetString(name, l.table)
		}
	}
	meta := m.table(stringArithmetic())
	meta.RawSetString("__index", m.libraries["string"].table)
	m.threads[0].SetMetatable(lua.LString(""), meta)
	m.stringsExposed = false
}

// NewTable returns an empty table with room for so many items and fields.
func (m *Machine) NewTable(items, fields int) *lua.LTable {
	return m.threads[0].CreateTable(items, fields)
}

// NewFunction makes a Go function callable from Lua.
func (m *Machine) NewFunction(function func(Call) int) *lua.LFunction {
	return m.threads[0].NewFunction(func(L *lua.LState) int { return function(Call{Machine: m, state: L}) })
}

// Now is the time of the run.
func (m *Machine) Now() time.Time { return m.options.Now }

// Start discards all that earlier scripts left behind, and runs a program's top level.
func (m *Machine) Start(program *compile.Program) error {
	changed := m.stringsExposed
	for _, l := range m.libraries {
		changed = changed || !l.template.Untouched(l.table)
	}
	if changed {
		m.restoreLibraries()
	}
	m.Heap.Forget()
	m.globals, m.loaded, m.random = m.scope.Copy(8), nil, nil
	m.builtins.RawSetString("_G", m.globals)
	m.builtins.RawSetString("params", m.Heap.Decode(m.options.Params))
	_, err := m.run(m.instantiate(program))
	return err
}

func (m *Machine) instantiate(program *compile.Program) *lua.LFunction {
	function := m.threads[0].NewFunctionFromProto(program.Proto)
	function.Env = m.globals
	return function
}

// SetGlobal sets a global until the next Start.
func (m *Machine) SetGlobal(name string, v lua.LValue) { m.globals.RawSetString(name, v) }

// Invoke calls a global function and returns its first result.
func (m *Machine) Invoke(name string, argument lua.LValue) (lua.LValue, error) {
	function, ok := m.globals.RawGetString(name).(*lua.LFunction)
	if !ok {
		return nil, &compile.Error{Message: fmt.Sprintf("the script defines no global function %s", name)}
	}
	return m.run(function, argument)
}

// LineOf returns the line that defines a global function, or 0.
func (m *Machine) LineOf(name string) int {
	if function, ok := m.globals.RawGetString(name).(*lua.LFunction); ok && !function.IsG && function.Proto.SourceName == Chunk {
		return function.Proto.LineDefined
	}
	return 0
}

func (m *Machine) run(function *lua.LFunction, arguments ...lua.LValue) (lua.LValue, error) {
	state := m.threads[0]
	if err := state.CallByParam(lua.P{Fn: function, NRet: 1, Protect: true}, arguments...); err != nil {
		return nil, m.describe(err)
	}
	result := state.Get(-1)
	state.Pop(1)
	return result, nil
}

// describe turns a raised value into a message and the innermost line of the user's script.
func (m *Machine) describe(err error) *compile.Error {
	var raised *lua.ApiError
	if !errors.As(err, &raised) {
		return &compile.Error{Message: err.Error()}
	}
	message := raised.Object.String()
	if !lua.LVCanConvToString(raised.Object) {
		if message = m.Heap.Text(raised.Object, "message"); message == "" {
			message = fmt.Sprintf("the script raised a %s as an error", raised.Object.Type())
		} else {
			message = m.Heap.Field(raised.Object, "message").String()
		}
	}
	if line, rest := cutPosition(message); line > 0 {
		return &compile.Error{Line: line, Message: rest}
	}
	for frame := range strings.SplitSeq(raised.StackTrace, "\n\t") {
		if line, _ := cutPosition(frame); line > 0 {
			return &compile.Error{Line: line, Message: message}
		}
	}
	return &compile.Error{Message: message}
}

func cutPosition(message string) (line int, rest string) {
	after, positioned := strings.CutPrefix(message, Chunk+":")
	number, rest, _ := strings.Cut(after, ": ")
	if line, err := strconv.Atoi(number); positioned && err == nil && line < compile.MaxSource {
		return line, rest
	}
	return 0, message
}

// Line returns the script's current line, or 0. Another goroutine may call it at any point of the script, provided that
// the two do not run in parallel. Workers ensure that with GOMAXPROCS=1.
func (m *Machine) Line() (line int) {
	// The script may have been interrupted while it was writing a call frame.
	defer func() { _ = recover() }()
	for depth := m.depth; depth >= 0; depth-- {
		state := m.threads[depth]
		for level := range maxCalls {
			frame, ok := state.GetStack(level)
			if !ok {
				break
			}
			if _, err := state.GetInfo("Sl", frame, lua.LNil); err == nil && frame.Source == Chunk && frame.CurrentLine > 0 {
				return frame.CurrentLine
			}
		}
	}
	return 0
}

// Provides reports whether a global, or a member such as "os.time", is there before the script runs.
func (m *Machine) Provides(name string) bool {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		l := m.libraries[name[:dot]]
		return l == nil || l.content.RawGetString(name[dot+1:]) != lua.LNil
	}
	return name == "_G" || m.builtins.RawGetString(name) != lua.LNil
}

// Names lists a library's members, or for "" the globals.
func (m *Machine) Names(libraryName string) (names []string) {
	table := m.builtins
	if l := m.libraries[libraryName]; l != nil {
		table = l.content
	}
	for key, _ := table.Next(lua.LNil); key != lua.LNil; key, _ = table.Next(key) {
		names = append(names, key.String())
	}
	return names
}
