// Package gopherlua is the folder for all of Gleaner's corrections to gopher-lua v1.1.2. It has no code of its own.
//
// A script's answer can be "delete", so a wrong answer without an error is not acceptable. Each fault below is
// corrected in the package that it is listed under. lua/testdata/language.txt holds the answers of the reference
// interpreter, Lua 5.1.5. After an upgrade of gopher-lua, remove a correction and run the tests of package lua to see
// whether it is still needed.
//
// # Compiler faults, corrected in package compile
//
//   - An assignment writes each value straight into its target, so "a, b = b, a" gives both the same value
//     (gopher-lua issue 440). A call, "and", "or" or a table constructor can overwrite a local in the same way.
//   - "local f = function" is compiled as "local function f", which hides an outer f from the body.
//   - "for x in f().g()" loses track of its registers, and a loop with fewer than three variables does not set all
//     its control values.
//   - "goto" closes upvalues at the wrong level, and "break" leaves those of inner blocks open. Closures then stop
//     sharing their locals.
//   - A backward jump whose target is another jump goes to the wrong place.
//   - In a table constructor, a keyed field after a multiple of 50 items corrupts the items, and a call in the last
//     keyed field adds its extra results to them. A call as the last item and the 51st, 101st and so on is miscompiled,
//     and very long constructors are miscounted. Those last two are refused with an error.
//   - The literal 0010 is read as octal, and a malformed number as NaN.
//   - A table without a size hint reserves 32 slots, which wastes memory.
//
// # Library faults, corrected in package sandbox
//
//   - Once pcall has caught an error, closures stop sharing the locals of its callers (gopher-lua issue 448).
//   - tonumber("1e3") is nil, "010" + 0 is 8, and "inf" counts as a number.
//   - string.format is Go's Sprintf, so it accepts wrong and missing arguments.
//   - table.sort and table.remove go wrong after "t[#t] = nil", and next skips a field after table.remove.
//   - os.time and os.date use the process's time zone. os.time turns a missing year, month or day into -1, which gives
//     a date 2,000 years ago. os.date gets %a, %x and yday wrong and lacks %j, %T and others. os.difftime truncates.
//   - setmetatable accepts a number or a string, and then changes every value of that type.
//   - The base library can read files, and print writes to standard output.
//   - Calling nil, or taking its length, gives a message that does not name the mistake.
//   - There is no debug hook.
//
// # Pattern matching, replaced by package pattern
//
//   - The matcher compiles its pattern at every call, and uses hundreds of bytes for each byte that it matches.
//     match(".*") fails on about 1 MB of text, and gsub takes quadratic time.
//
// # Lazy tables and unsafe, in package value
//
// Converting a whole object to gopher-lua tables takes about ten times the memory of its JSON, so package value fills
// a table only when a script first reads it. That needs each table to carry its JSON, but lua.LTable has no field for
// user data, and a map from tables to JSON would keep every table alive. The table is therefore allocated as the first
// field of a larger struct, and Heap.pending uses unsafe to convert the table's pointer back to that struct. It does so
// only for tables with a private metatable that nothing else sets. This is the only use of unsafe under lua/.
package gopherlua
