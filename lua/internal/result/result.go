// Package result reads what scripts return.
package result

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	lua "github.com/yuin/gopher-lua"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/lua/internal/gopherlua/value"
	"gleaner.dev/gleaner/lua/internal/wire"
)

// These limit the text that a script returns, in bytes. Longer text is cut.
const (
	MaxMessage = 4 << 10
	MaxReason  = 128
	maxApp     = 320
	maxRisk    = 256
	maxName    = 1 << 10
)

// Keys returns the keys that a task's result may have.
func Keys(task wire.Task) []string {
	switch task {
	case wire.Aggregate:
		return []string{"resources", "message", "reason", "confidence", "app", "risk"}
	case wire.Transform:
		return []string{"resource", "message"}
	default:
		return []string{"matching", "message", "reason", "confidence", "app", "risk"}
	}
}

// UnknownKey returns the warning for an unknown key in a result.
func UnknownKey(key string, known []string) string {
	hint := text.Suggest(key, known)
	if hint == "" {
		hint = "; the keys are " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("the result has the unknown key %q%s", key, hint)
}

// Reader reads results. All text that it returns is scrubbed of Secret values, and its errors quote none unscrubbed.
type Reader struct {
	Heap *value.Heap
	Warn func(message string)
}

// Clean scrubs a script's text and cuts it to a limit.
func (r Reader) Clean(raw string, limit int) string {
	clean := r.Heap.Secrets.Clean(raw, limit)
	return text.Clip(strings.ToValidUTF8(clean[:min(len(clean), limit+4)], "\ufffd"), limit)
}

// record holds the known keys of one result table, in lower case.
type record struct {
	keys   []string
	values [7]lua.LValue
}

func (r *record) get(key string) lua.LValue {
	if i := slices.Index(r.keys, key); i >= 0 && r.values[i] != nil {
		return r.values[i]
	}
	return lua.LNil
}

func (r Reader) record(result lua.LValue, what string, keys []string) (record, error) {
	found := record{keys: keys}
	table, ok := result.(*lua.LTable)
	if !ok {
		return found, fmt.Errorf("%s is %s, and must be a table such as {%s = ...}", what, describe(result), keys[0])
	}
	for key, entry := r.Heap.Open(table).Next(lua.LNil); key != lua.LNil; key, entry = table.Next(key) {
		name, named := key.(lua.LString)
		if !named {
			return found, fmt.Errorf("%s is a list, and must be a table such as {%s = ...}", what, keys[0])
		}
		switch i := slices.IndexFunc(keys, func(known string) bool { return strings.EqualFold(known, string(name)) }); {
		case i < 0:
			r.Warn(UnknownKey(r.Clean(string(name), 80), keys))
		case found.values[i] != nil && found.values[i] != entry:
			return found, fmt.Errorf("%s has the key %q twice, in different cases", what, keys[i])
		default:
			found.values[i] = entry
		}
	}
	return found, nil
}

func describe(v lua.LValue) string {
	if v == lua.LNil {
		return "nil"
	}
	return "a " + v.Type().String()
}

func (r Reader) text(found *record, key string, limit int, into *string) error {
	switch given := found.get(key).(type) {
	case *lua.LNilType:
	case lua.LString:
		*into = r.Clean(string(given), limit)
	default:
		return fmt.Errorf("the result's %s is %s, and must be a string", key, describe(given))
	}
	return nil
}

// details overwrites the parts of a verdict that a record sets.
func (r Reader) details(found *record, verdict *wire.Verdict) error {
	switch matching := found.get("matching").(type) {
	case *lua.LNilType:
	case lua.LBool:
		verdict.Matching = bool(matching)
	default:
		return fmt.Errorf("the result's matching is %s, and must be true or false", describe(matching))
	}
	if confidence := found.get("confidence"); confidence != lua.LNil {
		if verdict.Low = strings.EqualFold(confidence.String(), "low"); !verdict.Low && !strings.EqualFold(confidence.String(), "high") {
			return errors.New(`the result's confidence must be "high" or "low"`)
		}
	}
	if err := r.text(found, "reason", MaxReason, &verdict.Reason); err != nil {
		return err
	}
	if err := r.text(found, "app", maxApp, &verdict.App); err != nil {
		return err
	}
	if err := r.text(found, "risk", maxRisk, &verdict.Risk); err != nil {
		return err
	}
	return r.text(found, "message", MaxMessage, &verdict.Message)
}

// Verdict reads the answer for one object.
func (r Reader) Verdict(result lua.LValue) (verdict wire.Verdict, err error) {
	found, err := r.record(result, "the result", Keys(wire.Evaluate))
	if err == nil {
		err = r.details(&found, &verdict)
	}
	return verdict, err
}

// Selection reads the result of an aggregated script, and emits a verdict for each of its entries.
func (r Reader) Selection(result lua.LValue, emit func(wire.Verdict) error) error {
	found, err := r.record(result, "the result", Keys(wire.Aggregate))
	if err != nil {
		return err
	}
	shared := wire.Verdict{Matching: true}
	if err := r.details(&found, &shared); err != nil || found.get("resources") == lua.LNil {
		return err
	}
	// k8s-cleaner ignores the message of the whole result, and its examples fill it with placeholders.
	shared.Message = ""
	list, ok := found.get("resources").(*lua.LTable)
	if !ok {
		return fmt.Errorf("the result's resources is %s, and must be a list", describe(found.get("resources")))
	}
	for key, entry := r.Heap.Open(list).Next(lua.LNil); key != lua.LNil; key, entry = list.Next(key) {
		if key.Type() != lua.LTNumber {
			return errors.New("the result's resources has named keys, and must be a list such as {{resource = obj}}")
		}
		verdict, err := r.entry(entry, shared)
		if err != nil {
			return fmt.Errorf("resources[%s]: %w", key, err)
		}
		if err := emit(verdict); err != nil {
			return err
		}
	}
	return nil
}

func (r Reader) entry(entry lua.LValue, verdict wire.Verdict) (wire.Verdict, error) {
	if r.Heap.Field(entry, "metadata") != lua.LNil && r.Heap.Field(entry, "resource") == lua.LNil {
		return verdict, errors.New("the entry is an object; wrap it as {resource = obj}")
	}
	found, err := r.record(entry, "the entry", []string{"resource", "message", "reason", "confidence", "app", "risk", "matching"})
	if err != nil {
		return verdict, err
	}
	resource, ok := found.get("resource").(*lua.LTable)
	if !ok {
		return verdict, fmt.Errorf("the entry's resource is %s; write {resource = obj}", describe(found.get("resource")))
	}
	if verdict.ID, verdict.UID = r.identify(resource); verdict.ID.Kind == "" || verdict.ID.Name == "" {
		return verdict, errors.New("the entry's resource has no kind or no metadata.name")
	}
	err = r.details(&found, &verdict)
	return verdict, err
}

// identify returns the identity that a table claims to have. A part that the script changed is scrubbed, because it may
// hold a Secret value.
func (r Reader) identify(resource *lua.LTable) (object.ID, string) {
	part := func(path ...string) string {
		claimed := r.Heap.Text(resource, path...)
		clean := r.Clean(claimed, maxName)
		if clean != claimed && claimed == gjson.Get(r.Heap.Source(resource), strings.Join(path, ".")).Str {
			return claimed
		}
		return clean
	}
	group, _ := object.SplitAPIVersion(part("apiVersion"))
	id := object.ID{Group: group, Kind: part("kind"), Namespace: part("metadata", "namespace"), Name: part("metadata", "name")}
	return id, part("metadata", "uid")
}

// Transformed reads the result of a transform of the object with the given JSON.
func (r Reader) Transformed(result lua.LValue, original string) (changed []byte, message string, err error) {
	found, err := r.record(result, "the result", Keys(wire.Transform))
	if err != nil {
		return nil, "", err
	}
	resource, ok := found.get("resource").(*lua.LTable)
	if !ok {
		return nil, "", fmt.Errorf("the result's resource is %s; return {resource = obj}", describe(found.get("resource")))
	}
	if changed, err = r.Heap.Encode(resource, original); err != nil {
		return nil, "", fmt.Errorf("the result's resource: %w", err)
	}
	if changed[0] != '{' {
		return nil, "", errors.New("the result's resource is a list; return {resource = obj}")
	}
	err = r.text(&found, "message", MaxMessage, &message)
	return changed, message, err
}
