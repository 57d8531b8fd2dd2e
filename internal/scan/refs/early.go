package refs

import (
	"cmp"
	"slices"

	"github.com/klauspost/compress/s2"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/knowledge"
)

const (
	// Texts longer than condenseAbove are stored without the words that cannot be names.
	condenseAbove = 16 << 10
	batchBytes    = 256 << 10
)

// heldPage stores the text of ConfigMaps, Secrets and Namespaces, which cannot be matched until all names are known.
type heldPage struct {
	ids []int32
	// compressed is a JSON array with an item for each of ids.
	compressed []byte
}

// pageHolder collects the texts of early objects, and compresses them a batch at a time.
type pageHolder struct {
	pages []heldPage
	// ids and json are the batch that is not compressed yet.
	ids           []int32
	json, scratch []byte
}

func (h *pageHolder) empty() bool { return len(h.pages) == 0 && len(h.ids) == 0 }

func (h *pageHolder) flush() {
	if len(h.ids) == 0 {
		return
	}
	h.json[0] = '['
	h.json = append(h.json, ']')
	h.scratch = s2.Encode(h.scratch[:cap(h.scratch)], h.json) //nolint:staticcheck // Its successor is another module, and these blocks never leave memory.
	h.pages = append(h.pages, heldPage{ids: h.ids, compressed: slices.Clone(h.scratch)})
	h.ids, h.json = nil, h.json[:0]
}

func (b *builder) addEarly(obj *object.Object, root value) {
	annotations := b.graftAnnotations(root, obj)
	if obj.Kind == "Namespace" {
		b.namespaces.add(obj.Name)
	} else {
		// A user who may not list Namespaces still learns of those that hold the objects they can see.
		b.namespaces.add(obj.Namespace)
		b.names.add(b.objects.values[b.selfNumber()].name)
		release := annotations.get(releaseAnnotation).text()
		b.candidates[b.selfNumber()] = candidate{intern(&b.labelSets, string(obj.Labels)), intern(&b.labelSets, release)}
	}
	if obj.Kind == "Secret" {
		b.refer(serviceAccount, annotations.get("kubernetes.io/service-account.name"), optional)
	}
	var data value
	if obj.Kind == "ConfigMap" && !b.hasMark(obj, knowledge.Record) {
		for _, field := range obj.Fields {
			if field.Name == "data" {
				data = b.tree.graft(root, "data", field.JSON)
			}
		}
	}

	b.held.add(b.selfNumber(), annotations, data, b.isBookkeeping)
}

func (h *pageHolder) add(id int32, annotations, data value, isBookkeeping func(string) bool) {
	start := len(h.json)
	var someAnnotations, someData bool
	h.json, someAnnotations = appendTexts(append(h.json, `,{"metadata":{"annotations":`...), annotations, isBookkeeping)
	h.json, someData = appendTexts(append(h.json, `},"data":`...), data, func(string) bool { return false })
	if someAnnotations || someData {
		h.json, h.ids = append(h.json, '}'), append(h.ids, id)
	} else {
		h.json = h.json[:start]
	}
	if len(h.json) > batchBytes {
		h.flush()
	}
}

// appendTexts appends an object with the string fields of another, and reports whether it has any.
func appendTexts(dst []byte, texts value, skip func(key string) bool) ([]byte, bool) {
	dst = append(dst, '{')
	some := false
	for field := range texts.children() {
		raw := field.raw()
		if raw == "" || skip(field.key()) {
			continue
		}
		if some {
			dst = append(dst, ',')
		}
		dst = append(append(append(dst, '"'), field.tree.nodes[field.at].key...), `":"`...)
		if len(raw) > condenseAbove {
			dst = appendCondensed(dst, raw)
		} else {
			dst = append(dst, raw...)
		}
		dst, some = append(dst, '"'), true
	}
	return append(dst, '}'), some
}

func (b *builder) readHeld() {
	b.held.flush()
	var buffer []byte
	var items tree
	for i, page := range b.held.pages {
		b.held.pages[i] = heldPage{}
		var err error
		if buffer, err = s2.Decode(buffer[:cap(buffer)], page.compressed); err != nil {
			panic("refs: cannot decompress what it compressed: " + err.Error())
		}
		ids := page.ids
		for item := range items.graft(items.reset(), "", string(buffer)).children() {
			root := b.begin(b.id(ids[0]))
			ids = ids[1:]
			b.tree.adopt(item)
			b.walk(root.get("metadata", "annotations"), place{key: "annotations"})
			for file := range root.get("data").children() {
				b.scan(file, file.raw(), configs, announcesNamespace(file.key()))
				b.readSetting(file.key(), file.raw(), file)
				if hint := b.hint(file.key()); hint.anyNamespace {
					b.guess(mention{cmp.Or(hint.kinds&configs, configs), file.raw(), b.origin(file)}, everywhere)
				}
			}
			b.end()
		}
	}
	b.held = pageHolder{}
}
