package manifest

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/rawjson"
	"gleaner.dev/gleaner/internal/text"
)

// value is a document or an item of a list, as valid and compact JSON.
type value struct {
	json string
	line int
	node *yaml.Node
	// itemLines are the lines of its items, or of its elements if it is an array.
	itemLines []int
}

// header holds the top-level fields that tell an object from a list and from other data.
type header struct {
	apiVersion, kind, name, items string
	hasMetadata, hasVersion       bool
	// morePages is set on one page of a longer list.
	morePages bool
}

func (h header) isList() bool { return strings.HasSuffix(h.kind, "List") && h.name == "" }

func (f *file) header(v value) (h header, err error) {
	if v.json[0] != '{' {
		return h, nil
	}
	err = f.eachMember(v.json, v.line, func(key, member string) error {
		switch key {
		case "apiVersion":
			h.apiVersion = rawjson.Unquote(member)
		case "kind":
			h.kind = rawjson.Unquote(member)
		case "items":
			h.items = member
		case "version":
			h.hasVersion = true
		case "metadata":
			if h.hasMetadata = member[0] == '{'; h.hasMetadata {
				return f.readMetadata(&h, member, v.line)
			}
		}
		return nil
	})
	return h, err
}

func (f *file) readMetadata(h *header, metadata string, line int) error {
	return f.eachMember(metadata, line, func(key, member string) error {
		switch {
		case (key == "name" || key == "namespace") && member[0] != '"' && member != "null":
			return f.errorf(line, "metadata.%s is not a string: put it in quotes", key)
		case key == "name":
			h.name = rawjson.Unquote(member)
		case key == "creationTimestamp" && !isTimeOrEmpty(member):
			// A tool that has rewritten this time has rewritten the others too, and policies would lose every age.
			return f.errorf(line, "metadata.creationTimestamp is not a time such as 2026-01-31T12:00:00Z")
		case key == "continue":
			h.morePages = rawjson.Unquote(member) != ""
		}
		return nil
	})
}

func isTimeOrEmpty(member string) bool {
	if member == "null" || member == `""` {
		return true
	}
	_, err := time.Parse(time.RFC3339, rawjson.Unquote(member))
	return err == nil
}

func (f *file) eachMember(json string, line int, visit func(key, member string) error) error {
	seen := make(map[string]bool, 8)
	_, err := rawjson.Members(json, 0, func(key string, start int) (int, error) {
		if seen[key] {
			return start, f.duplicateKey(line, key)
		}
		seen[key] = true
		end, err := rawjson.Skip(json, start, 2*maxDepth)
		if err != nil {
			return end, f.streamError(err, line)
		}
		return end, visit(key, json[start:end])
	})
	return err
}

func (f *file) duplicateKey(line int, key string) error {
	if slices.Contains([]string{"apiVersion", "kind", "metadata", "items"}, key) {
		return f.errorf(line, "the key %q appears twice; is a --- missing between two documents?", key)
	}
	return f.errorf(line, "the key %q appears twice", text.Clip(key, 64))
}

// document handles one complete value, which may be an object, a list or an array of those.
func (f *file) document(v value) error {
	if v.json == "null" || v.json == "{}" {
		return nil
	}
	if v.json[0] == '[' {
		return f.eachItem(v, v.json, f.document)
	}
	h, err := f.header(v)
	switch {
	case err != nil:
		return err
	case h.isList():
		items := &list{}
		if err := f.eachItem(v, h.items, func(item value) error { items.waiting = append(items.waiting, item); return nil }); err != nil {
			return err
		}
		return f.endList(items, h, v.line)
	}
	return f.object(v, h)
}

func (f *file) eachItem(parent value, array string, visit func(value) error) (err error) {
	nodes := itemNodes(parent.node)
	if !strings.HasPrefix(array, "[") {
		return nil
	}
	i := 0
	gjson.Parse(array).ForEach(func(_, element gjson.Result) bool {
		item := value{json: element.Raw, line: parent.line}
		if i < len(parent.itemLines) {
			item.line = parent.itemLines[i]
		}
		if i < len(nodes) {
			item.node = nodes[i]
		}
		i++
		err = visit(item)
		return err == nil
	})
	return err
}

func (f *file) object(v value, h header) error {
	if f.inFolder && h.isOtherConfig() {
		if f.notAnObject == nil && (h.apiVersion == "" || h.kind == "") {
			f.notAnObject = f.missingType(v.line, h)
		}
		return nil
	}
	if h.apiVersion == "" || h.kind == "" {
		return f.missingType(v.line, h)
	}
	// An object with a garbled type would be filed under another kind, so it would seem to be missing from its own.
	if group, version := object.SplitAPIVersion(h.apiVersion); !isWord(version) || !isWord(strings.ReplaceAll("x"+group, ".", "")) {
		return f.errorf(v.line, "apiVersion is neither VERSION nor GROUP/VERSION")
	}
	if !isWord(h.kind) {
		return f.errorf(v.line, "kind may hold only ASCII letters, digits and -")
	}
	f.objects++
	return f.visit(Document{JSON: []byte(v.json), Path: f.path, Line: v.line, node: v.node})
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// isOtherConfig recognises the files that often lie next to manifests: Helm values and charts, and the settings of
// kustomize, kind, Skaffold and kubectl. It is never true of a manifest that was cut short.
func (h header) isOtherConfig() bool {
	group, _ := object.SplitAPIVersion(h.apiVersion)
	switch {
	case h.apiVersion == "":
		return h.name == "" && (h.kind == "" || h.kind == "Kustomization" || !h.hasMetadata) && !strings.Contains(h.items, `"metadata"`)
	case h.kind == "":
		return h.hasVersion && !h.hasMetadata
	}
	return strings.HasSuffix(group, ".config.k8s.io") || group == "kind.x-k8s.io" || group == "skaffold" || group == "" && h.kind == "Config"
}

func (f *file) missingType(line int, h header) error {
	switch {
	case h.kind == "" && h.items != "":
		return f.errorf(line, "the list has no kind, so it is probably cut short")
	case h.kind == "" && h.apiVersion == "":
		return f.errorf(line, "this is not a Kubernetes object: it has no apiVersion and no kind")
	case h.kind == "":
		return f.errorf(line, "the object has no kind")
	}
	return f.errorf(line, "the object has no apiVersion")
}
