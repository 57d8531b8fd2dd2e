package helpers

import (
	"strings"

	"github.com/tidwall/gjson"
	lua "github.com/yuin/gopher-lua"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/lua/internal/gopherlua/sandbox"
	"gleaner.dev/gleaner/lua/internal/gopherlua/value"
)

// identity reads an argument that is an object, an id, or a reference with an apiVersion.
func identity(c sandbox.Call, n int) object.ID {
	id := identityOf(c, c.Table(n))
	if id.Kind == "" || id.Name == "" {
		c.Reject(n, "an object or an id with a kind and a name expected")
	}
	return id
}

func identityOf(c sandbox.Call, table lua.LValue) object.ID {
	text := func(from lua.LValue, key string) string {
		found, _ := c.Heap.Field(from, key).(lua.LString)
		return string(found)
	}
	names := c.Heap.Field(table, "metadata")
	isObject := names.Type() == lua.LTTable
	if !isObject {
		names = table
	}
	id := object.ID{Kind: text(table, "kind"), Namespace: text(names, "namespace"), Name: text(names, "name")}
	if id.Group, _ = object.SplitAPIVersion(text(table, "apiVersion")); !isObject && id.Group == "" {
		id.Group = text(table, "group")
		if id.Group == "" {
			id.Group = text(table, "apiGroup")
		}
	}
	return id
}

func idTable(c sandbox.Call, id object.ID) *lua.LTable {
	return fields(c, str("group"), str(id.Group), str("kind"), str(id.Kind), str("namespace"), str(id.Namespace), str("name"), str(id.Name))
}

func key(c sandbox.Call) int {
	id := identity(c, 1)
	return c.Return(str(id.Group + "/" + id.Kind + "/" + id.Namespace + "/" + id.Name))
}

func get(c sandbox.Call) int {
	found := c.Arg(1)
	for n := 2; n <= c.Count(); n++ {
		table, ok := found.(*lua.LTable)
		if !ok {
			return c.Return(lua.LNil)
		}
		found = c.Heap.Index(table, c.Arg(n))
	}
	return c.Return(found)
}

func metadataEntry(c sandbox.Call, field string) int {
	return c.Return(c.Heap.Field(c.Table(1), "metadata", field, c.String(2)))
}

// jsonAt returns the JSON of a part of the first argument. It costs little if the script has not looked into that part.
func jsonAt(c sandbox.Call, path ...string) gjson.Result {
	part := c.Heap.Field(c.Table(1), path...)
	if part == lua.LNil {
		return gjson.Result{}
	}
	json, err := c.Heap.JSON(part)
	if err != nil {
		c.Reject(1, "%v", err)
	}
	return gjson.Parse(json)
}

func managers(c sandbox.Call) int {
	var path []string
	for n := 2; n <= c.Count(); n++ {
		path = append(path, "f:"+c.String(n))
	}
	found := c.NewTable(1, 0)
	jsonAt(c, "metadata", "managedFields").ForEach(func(_, entry gjson.Result) bool {
		if entry.IsObject() && owns(entry, path) {
			found.Append(managerTable(c, entry))
		}
		return true
	})
	return c.Return(found)
}

// managerTable reads an entry of managedFields in one pass, because most of it is the list of fields.
func managerTable(c sandbox.Call, entry gjson.Result) *lua.LTable {
	var manager, operation, subresource, time lua.LValue = str(""), str(""), lua.LNil, lua.LNil
	for key, member := range entry.ForEach {
		if member.Str == "" {
			continue
		}
		switch key.Str {
		case "manager":
			manager = str(strings.Clone(member.Str))
		case "operation":
			operation = str(strings.Clone(member.Str))
		case "subresource":
			subresource = str(strings.Clone(member.Str))
		case "time":
			time = str(strings.Clone(member.Str))
		}
	}
	return fields(c, str("manager"), manager, str("operation"), operation, str("subresource"), subresource, str("time"), time)
}

func owns(entry gjson.Result, path []string) bool {
	if len(path) == 0 {
		return true
	}
	owned := entry.Get("fieldsV1")
	for i, step := range path {
		// An atomic map or list is owned whole, with no fields listed below it. Labels and annotations are not
		// atomic: there an empty set means that the manager owns no key.
		if i > 0 && path[0] != "f:metadata" && owned.IsObject() && strings.Trim(owned.Raw, "{} \t\r\n") == "" {
			return true
		}
		if owned = owned.Get(gjson.Escape(step)); !owned.Exists() {
			return false
		}
	}
	return true
}

func lastApplied(c sandbox.Call) int {
	applied := c.Heap.Text(c.Table(1), "metadata", "annotations", value.LastApplied)
	if !gjson.Valid(applied) || !gjson.Parse(applied).IsObject() {
		return c.Return(lua.LNil)
	}
	text := func(path string) string { return strings.Clone(gjson.Get(applied, path).Str) }
	group, _ := object.SplitAPIVersion(text("apiVersion"))
	summary := idTable(c, object.ID{Group: group, Kind: text("kind"), Namespace: text("metadata.namespace"), Name: text("metadata.name")})
	for _, field := range []string{"labels", "annotations"} {
		entries := c.NewTable(0, 1)
		gjson.Get(applied, "metadata."+field).ForEach(func(key, entry gjson.Result) bool {
			// An annotation that holds a nested copy of the object is left out. It could give the script Secret values
			// that the scrubber has not seen.
			if key.Type == gjson.String && !value.HoldsCopy(key.Str) {
				entries.RawSetString(strings.Clone(key.Str), str(strings.Clone(entry.String())))
			}
			return true
		})
		summary.RawSetString(field, entries)
	}
	return c.Return(summary)
}
