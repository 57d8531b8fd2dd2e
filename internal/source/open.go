package source

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unique"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/rawjson"
	"gleaner.dev/gleaner/internal/source/manifest"
)

// OpenFiles reads files, folders and standard input to their end. The caller closes the result.
func OpenFiles(paths []string, stdin io.Reader) (*Files, error) {
	l := newLoader()
	if err := l.readAll(paths, stdin); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l.Files, nil
}

// FromObjects returns a source that counts as a whole cluster: a kind without objects is empty, not unknown.
func FromObjects(jsonObjects [][]byte) (*Files, error) {
	l := newLoader()
	l.spool.memoryLeft = 1 << 30
	for i, json := range jsonObjects {
		document := manifest.Document{JSON: slices.Clone(json[rawjson.SkipSpace(string(json), 0):]), Path: fmt.Sprintf("object %d", i+1)}
		if err := l.add(document); err != nil {
			return nil, err
		}
	}
	l.catalog = l.inventory.catalog()
	return l.Files, l.index("")
}

type loader struct {
	*Files
	inventory *inventory
	// entries are needed only to sort and check the objects. Files keeps less.
	entries map[object.GroupKind][]indexEntry
}

// indexEntry locates one object in the spool and in the file that it came from.
type indexEntry struct {
	setting
	name string
	json spoolRef
	path string
	line int
}

func (s indexEntry) compare(other indexEntry) int {
	return cmp.Or(strings.Compare(s.namespace, other.namespace), strings.Compare(s.name, other.name))
}

func newLoader() *loader {
	inventory := newInventory()
	files := &Files{objects: map[object.GroupKind][]stretch{}, selectable: inventory.selectable, spool: spool{memoryLeft: spoolMemory}}
	return &loader{Files: files, inventory: inventory, entries: map[object.GroupKind][]indexEntry{}}
}

func (l *loader) readAll(paths []string, stdin io.Reader) error {
	if err := manifest.ReadDump(paths, stdin, l.add, l.inventory.addListed); err != nil {
		return err
	}
	if len(l.inventory.present) == 0 && !l.inventory.sawList {
		names := slices.Clone(paths)
		if i := slices.Index(names, manifest.Stdin); i >= 0 {
			names[i] = "stdin"
		}
		return fmt.Errorf("%s: there is no Kubernetes object in it", strings.Join(names, ", "))
	}
	if err := l.checkKinds(); err != nil {
		return err
	}
	l.catalog = l.inventory.catalog()
	if err := l.index(metav1.NamespaceDefault); err != nil {
		return err
	}
	l.catalog.Dump = l.inventory.describeDump(l.Files)
	return l.checkNamespaces()
}

// checkNamespaces refuses invalid namespaces such as " shop" and "SHOP". An object there would be separated from the
// objects that refer to it, and so would look unused.
func (l *loader) checkNamespaces() error {
	for _, kind := range slices.SortedFunc(maps.Keys(l.entries), compareKinds) {
		checked := ""
		for _, entry := range l.entries[kind] {
			if entry.namespace != checked && len(validation.IsDNS1123Label(entry.namespace)) > 0 {
				return &manifest.Error{Path: entry.path, Line: entry.line, Message: "metadata.namespace is not a valid name for a namespace"}
			}
			checked = entry.namespace
		}
	}
	return nil
}

// checkKinds refuses a misspelt kind such as "configmap". It would count as a separate kind, and its objects would seem
// to be missing from ConfigMaps.
func (l *loader) checkKinds() error {
	builtIn := newInventory().catalog()
	for _, kind := range slices.SortedFunc(maps.Keys(l.entries), compareKinds) {
		if meant, found := builtIn.Misspelt(kind); found && meant.Group == kind.Group {
			first := l.entries[kind][0]
			return &manifest.Error{Path: first.path, Line: first.line, Message: fmt.Sprintf("the kind %s must be written %s", kind.Kind, meant.Kind)}
		}
	}
	return nil
}

func (l *loader) add(document manifest.Document) error {
	json := asString(document.JSON)
	group, version := object.SplitAPIVersion(intern(gjson.Get(json, "apiVersion").Str))
	kind := object.GroupKind{Group: group, Kind: intern(gjson.Get(json, "kind").Str)}
	if version == "" || kind.Kind == "" {
		return document.Errorf("the object has no apiVersion or no kind")
	}
	var obj object.Object
	if _, err := obj.ParseFirst(kind, version, json); errors.Is(err, object.ErrNoName) || err != nil && gjson.Valid(json) {
		return document.Errorf("the %s has no metadata.name", kind.Kind)
	} else if err != nil {
		return document.Errorf("%v", err)
	}
	l.inventory.add(&obj)
	at, err := l.spool.put(document.JSON)
	entry := indexEntry{setting: setting{namespace: intern(obj.Namespace), version: version}, name: obj.Name, json: at, path: document.Path, line: document.Line}
	l.entries[kind] = append(l.entries[kind], entry)
	return err
}

func intern(text string) string { return unique.Make(text).Value() }

// index gives each object the namespace that it would get if applied, sorts the objects, and removes duplicates.
func (l *loader) index(defaultNamespace string) error {
	if err := l.spool.flush(); err != nil {
		return err
	}
	for _, kind := range slices.SortedFunc(maps.Keys(l.entries), compareKinds) {
		known, _ := l.catalog.Find(kind)
		entries := l.entries[kind]
		for i := range entries {
			namespace := ""
			if known.Namespaced {
				namespace = cmp.Or(entries[i].namespace, defaultNamespace)
			}
			entries[i].namespace, entries[i].namespaceChanged = namespace, namespace != entries[i].namespace
		}
		slices.SortFunc(entries, func(a, b indexEntry) int {
			if order := a.compare(b); order != 0 {
				return order
			}
			return cmp.Or(strings.Compare(a.path, b.path), a.line-b.line)
		})
		var err error
		if l.entries[kind], err = l.dropCopies(kind, entries); err != nil {
			return err
		}
		l.objects[kind] = stretches(l.entries[kind])
	}
	return nil
}

func stretches(sorted []indexEntry) []stretch {
	var all []stretch
	places, first := make([]spoolRef, len(sorted)), 0
	for i, entry := range sorted {
		places[i] = entry.json
		if i+1 == len(sorted) || sorted[i+1].setting != entry.setting {
			all, first = append(all, stretch{entry.setting, places[first : i+1]}), i+1
		}
	}
	return all
}

func (l *loader) dropCopies(kind object.GroupKind, sorted []indexEntry) ([]indexEntry, error) {
	kept := sorted[:1]
	for _, entry := range sorted[1:] {
		last := &kept[len(kept)-1]
		if last.compare(entry) != 0 {
			kept = append(kept, entry)
			continue
		}
		var err error
		if *last, err = l.chooseCopy(kind, *last, entry); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// chooseCopy picks the newer of two copies of one object, or the longer if their resourceVersion is the same. Two
// different objects with the same name are an error.
func (l *loader) chooseCopy(kind object.GroupKind, first, second indexEntry) (indexEntry, error) {
	a, aLength, aErr := l.load(kind, first.setting, first.json)
	b, bLength, bErr := l.load(kind, second.setting, second.json)
	if err := cmp.Or(aErr, bErr); err != nil {
		return first, err
	}
	aVersion, aErr := strconv.ParseUint(a.ResourceVersion, 10, 64)
	bVersion, bErr := strconv.ParseUint(b.ResourceVersion, 10, 64)
	if a.UID == b.UID && aErr == nil && bErr == nil {
		if cmp.Or(cmp.Compare(aVersion, bVersion), aLength-bLength) < 0 {
			return second, nil
		}
		return first, nil
	}
	if jsonpatch.Equal(a.AppendJSON(nil), b.AppendJSON(nil)) {
		return first, nil
	}
	other := &manifest.Error{Path: first.path, Line: first.line}
	return first, &manifest.Error{Path: second.path, Line: second.line,
		Message: fmt.Sprintf("%s is also at %s, with other content", a.ID, strings.TrimSuffix(other.Error(), ": "))}
}
