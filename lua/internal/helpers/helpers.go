// Package helpers is the module that scripts get from require("gleaner").
package helpers

import (
	lua "github.com/yuin/gopher-lua"

	"gleaner.dev/gleaner/lua/internal/gopherlua/sandbox"
)

// Name is the module's name.
const Name = "gleaner"

// Library returns the module's functions.
func Library(run Run) sandbox.Library {
	s, p := scan{run}, &packs{run: run}
	return sandbox.Library{
		"candidates":         s.candidates,
		"complete":           s.complete,
		"desired":            s.desired,
		"has_managed_fields": s.hasManagedFields,
		"installed":          s.installed,
		"judge":              s.judge,
		"note":               s.note,
		"objects":            s.objects,
		"only_namespace":     s.onlyNamespace,
		"pod_sources":        s.podSources,
		"relations":          s.relations,
		"references":         s.references,
		"referrers":          s.referrers,
		"skipped":            s.skipped,
		"warn":               s.warn,

		"explained": s.explained,
		"graph":     s.graph,
		"owners":    s.owners,

		"facts":     p.facts,
		"knowledge": p.knowledge,
		"last_used": s.lastUsed,

		"flag": flag,
		"keep": keep,

		"annotation":   func(c sandbox.Call) int { return metadataEntry(c, "annotations") },
		"describe":     func(c sandbox.Call) int { return c.Return(lua.LString(identity(c, 1).String())) },
		"get":          get,
		"id":           func(c sandbox.Call) int { return c.Return(idTable(c, identity(c, 1))) },
		"key":          key,
		"label":        func(c sandbox.Call) int { return metadataEntry(c, "labels") },
		"last_applied": lastApplied,
		"managers":     managers,
		"matches":      matches,

		"age":             age,
		"format_duration": formatDuration,
		"parse_duration":  parseDuration,
		"parse_time":      parseTime,

		"base64_decode": base64Decode,
		"glob":          glob,
		"json_decode":   jsonDecode,
		"sha256":        sha256Hex,
		"split":         split,

		"applyset_id":        applySetID,
		"certificate_expiry": certificateExpiry,
		"helm_release":       helmRelease,
		"kustomize_hash":     kustomizeHash,
	}
}

// fields builds a table from alternating keys and values.
func fields(c sandbox.Call, pairs ...lua.LValue) *lua.LTable {
	table := c.NewTable(0, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		table.RawSet(pairs[i], pairs[i+1])
	}
	return table
}

type str = lua.LString

func list[T any](c sandbox.Call, items []T, convert func(T) lua.LValue) *lua.LTable {
	table := c.NewTable(len(items), 0)
	for i, item := range items {
		table.RawSetInt(i+1, convert(item))
	}
	return table
}
