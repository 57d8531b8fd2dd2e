package refs

import (
	"cmp"
	"strings"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/knowledge"
)

// builder holds the state that an Index needs only until it is sealed.
type builder struct {
	*Index
	knowledge *knowledge.Base
	marks     *knowledge.Matcher
	images    map[string]knowledge.ImageFacts
	kindInfos map[object.GroupKind]*kindInfo
	// byResource has the kinds that have objects, by their plural.
	byResource map[string][]*kindInfo
	// expected has the plurals of all kinds that may come, or is nil if that is not known.
	expected map[string]bool
	// definitions has the number of each custom kind's CustomResourceDefinition.
	definitions map[object.GroupKind]int32
	// words holds copies of short strings that are needed after their page has been released.
	words numbered[string]

	// names are those of the ConfigMaps and Secrets, and namespaces those known to exist.
	names, namespaces nameSet
	candidates        map[int32]candidate
	hints             map[string]hint

	held      pageHolder
	rbac      rbac
	storage   storage
	searches  []search
	repeats   map[searchKey]int
	resources map[placedName][]namesake

	subjects   []subject
	ownerships []ownership
	// kindMentions give one name each, and patterns a glob or a selector.
	kindMentions, patterns []kindMention
	patternRepeats         map[patternKey]int

	// The remaining fields describe the object that is being read.
	tree  tree
	self  object.ID
	kind  *kindInfo
	owned bool
	// from is the number of self, or -1 until one is assigned.
	from int32
	// home is the namespace in which its names are looked up by default. mentioned has the other namespaces that it names.
	home      string
	mentioned map[string]value
	pending   []mention
	scratch   []byte
}

// candidate is a ConfigMap or Secret that exists. Its fields are numbers in labelSets.
type candidate struct{ labels, release int32 }

type placedName struct{ namespace, name string }

// mention is a name whose namespace is settled when the whole object has been read.
type mention struct {
	kinds targets
	name  string
	origin
}

func newBuilder(index *Index, packs *knowledge.Base) *builder {
	return &builder{
		Index: index, candidates: map[int32]candidate{}, hints: map[string]hint{}, repeats: map[searchKey]int{},
		resources: map[placedName][]namesake{}, mentioned: map[string]value{}, rbac: newRBAC(), storage: storage{},
		knowledge: packs, marks: indexMarks(packs), images: map[string]knowledge.ImageFacts{}, patternRepeats: map[patternKey]int{},
		kindInfos: map[object.GroupKind]*kindInfo{}, byResource: map[string][]*kindInfo{}, definitions: map[object.GroupKind]int32{},
	}
}

func (b *builder) add(page []object.Object) {
	for i := range page {
		// All names are known now. Matching the held texts frees their memory before the rest of the index grows.
		if !b.held.empty() && !Early(page[i].GroupKind()) {
			b.readHeld()
		}
		b.read(&page[i])
	}
	// Clear the tree's spare capacity too. It points into the page, and would keep the page from being garbage
	// collected.
	clear(b.tree.nodes[:cap(b.tree.nodes)])
}

func (b *builder) read(obj *object.Object) {
	root := b.begin(obj.ID)
	kind := b.kind
	if kind.Role == knowledge.Report {
		return
	}
	if !kind.hasObjects {
		kind.hasObjects, kind.clusterScoped = true, obj.Namespace == ""
		b.byResource[resourceOf(kind.Kind)] = append(b.byResource[resourceOf(kind.Kind)], kind)
	}
	b.readMetadata(obj)
	for _, known := range kind.Resources {
		described := *obj
		if kind.target == secret {
			described = obj.Only() // Another reader may have asked for its data, which no pack may see.
		}
		b.applyPack(&described, known.Pack, "kind", known.Uses, known.Pods)
	}
	if Early(kind.GroupKind) {
		b.addEarly(obj, root)
		return
	}
	b.walk(b.graftAnnotations(root, obj), place{key: "annotations"})
	b.readLabels(root, obj)
	if kind.custom || kind.reader != nil && kind.Kind != "CustomResourceDefinition" {
		for _, field := range obj.Fields {
			if field.Name != "status" || kind.custom && kind.Role != knowledge.Deployer {
				b.tree.graft(root, field.Name, field.JSON)
			}
		}
	}
	switch {
	case kind.reader != nil:
		kind.reader(b, obj, root)
	case kind.custom:
		b.readCustom(obj, root)
	}
	b.end()
}

// readLabels matches the values of labels whose key mentions a Secret or a ConfigMap. Other labels are not references.
func (b *builder) readLabels(root value, obj *object.Object) {
	if text := string(obj.Labels); strings.Contains(text, "ecret") || strings.Contains(text, "onfig") {
		b.readHinted(b.tree.graft(b.tree.graft(root, "metadata", "{}"), "labels", text))
	}
}

func (b *builder) graftAnnotations(root value, obj *object.Object) value {
	if obj.Annotations == "" {
		return value{}
	}
	return b.tree.graft(b.tree.graft(root, "metadata", "{}"), "annotations", string(obj.Annotations))
}

func (b *builder) begin(id object.ID) value {
	b.self, b.from, b.home = id, -1, cmp.Or(id.Namespace, everywhere)
	b.kind = b.kindInfo(id.GroupKind())
	return b.tree.reset()
}

// end resolves the names that came without a namespace. It looks in the object's own namespace, and in each one that it mentions.
func (b *builder) end() {
	for _, mention := range b.pending {
		b.guess(mention, b.home)
		if len(b.mentioned) > maxNamespaces {
			b.guess(mention, everywhere)
			continue
		}
		for namespace := range b.mentioned {
			b.guess(mention, namespace)
		}
	}
	for namespace, field := range b.mentioned {
		// Naming another namespace counts as a reference to it, except in status, which tends to list every
		// namespace that a controller has visited.
		if field.exists() && namespace != b.self.Namespace && !field.isUnder("status") {
			to := b.number(object.GroupKind{Kind: "Namespace"}, "", namespace)
			b.edges = append(b.edges, edge{to: to, origin: b.origin(field), certainty: guessed})
		}
	}
	clear(b.pending)
	b.pending = b.pending[:0]
	clear(b.mentioned)
}

// guess records a guessed reference. It reports false if no such ConfigMap or Secret is there.
func (b *builder) guess(m mention, namespace string) (found bool) {
	for kind := range m.kinds.each() {
		if kind&configs == 0 || b.exists(kind, namespace, m.name) {
			b.link(m.origin, kind, namespace, m.name, guessed)
			found = true
		}
	}
	return found
}

func (b *builder) exists(kind targets, namespace, name string) bool {
	if namespace == everywhere {
		return b.names.has(name)
	}
	space, knownSpace := b.spaces.numbers[namespace]
	number, known := b.objects.find(objectKey{kind.number(), space, name})
	_, found := b.candidates[number]
	return knownSpace && known && found
}

func (b *builder) link(at origin, kind targets, namespace, name string, certainty certainty) {
	b.edges = append(b.edges, edge{to: b.numberTarget(kind, namespace, name), origin: at, certainty: certainty})
}

// refer records that a known field names an object in the referrer's own namespace.
func (b *builder) refer(kind targets, name value, certainty certainty) {
	b.referIn(b.home, kind, name, certainty)
}

func (b *builder) referIn(namespace string, kind targets, name value, certainty certainty) {
	if text := name.text(); text != "" {
		b.link(b.origin(name), kind, cmp.Or(namespace, b.home), text, certainty)
	}
}

// referTo reads a reference that has a name and may have a namespace.
func (b *builder) referTo(kind targets, reference value, certainty certainty) {
	b.referIn(reference.get("namespace").text(), kind, reference.get("name"), certainty)
}

func (b *builder) selfNumber() int32 {
	if b.from < 0 {
		b.from = b.number(b.self.GroupKind(), b.self.Namespace, b.self.Name)
	}
	return b.from
}

func (b *builder) origin(field value) origin {
	b.scratch = field.appendPath(b.scratch[:0])
	path, found := b.paths.numbers[string(b.scratch)]
	if !found {
		path = b.paths.add(string(b.scratch))
	}
	return origin{b.selfNumber(), path}
}

func (b *builder) originAt(path string) origin { return origin{b.selfNumber(), intern(&b.paths, path)} }

// internNamespace returns a copy of a namespace's name, which may be stored because it does not point into the page.
func (b *builder) internNamespace(namespace string) string {
	return b.spaces.values[intern(&b.spaces, namespace)]
}

// scan records a guessed reference for each word of a text that is the name of a ConfigMap or Secret. announced
// means that the text's key says that it holds namespaces.
func (b *builder) scan(field value, raw string, kinds targets, announced bool) {
	previous, at := "", origin{from: -1}
	mentionOf := func(name string) mention {
		if at.from < 0 {
			at = b.origin(field)
		}
		return mention{kinds, name, at}
	}
	for word, slashed := range words(raw) {
		switch {
		case len(word) > 2*longestName:
		case b.namespaces.has(word) && (announced || announcesNamespace(previous)):
			b.mentioned[word] = field
		case b.names.has(word):
			m := mentionOf(word)
			// In "a/b", a may be a folder that is named like a namespace. It counts as the namespace only if that has an object b.
			if stated := b.namespaces.has(previous) && b.guess(m, previous); !stated || !slashed {
				b.postpone(m)
			}
		default:
			first := strings.IndexByte(word, '.')
			if first < 0 {
				break
			}
			b.readClusterHost(word, field)
			if namespace, name := word[:first], word[first+1:]; b.namespaces.has(namespace) && b.names.has(name) {
				b.guess(mentionOf(name), namespace)
			}
			if name := afterKindWord(word); b.names.has(name) {
				b.postpone(mentionOf(name))
			}
			last := strings.LastIndexByte(word, '.')
			if name, namespace := word[:last], word[last+1:]; b.namespaces.has(namespace) && b.names.has(name) {
				b.guess(mentionOf(name), namespace)
			}
		}
		b.readSetting(previous, word, field)
		previous = word
	}
}

func (b *builder) postpone(m mention) {
	if last := len(b.pending) - 1; last < 0 || b.pending[last] != m {
		b.pending = append(b.pending, m)
	}
}

// finish resolves the references that depend on more than one object.
func (b *builder) finish() {
	b.readHeld()
	b.findPrograms()
	b.linkGrants()
	b.linkHiddenUsers()
	b.linkKindMentions()
	b.linkPatterns()
	b.linkOwners()
	b.linkContents()
	b.linkOperators()
	b.linkCompanions()
	b.linkClassSecrets()
	readers := b.apiReaders()
	searches := map[string][]search{}
	for _, search := range b.searches {
		searches[search.namespace] = append(searches[search.namespace], search)
	}
	for number, candidate := range b.candidates {
		key := b.objects.values[number]
		found := foundCandidate{
			number: number, kind: 1 << key.kind, placedName: placedName{b.spaces.values[key.namespace], key.name},
			labels: object.Pairs(b.labelSets.values[candidate.labels]), release: b.labelSets.values[candidate.release],
		}
		b.linkSearches(found, searches[found.namespace])
		b.linkSearches(found, searches[everywhere])
		b.linkDerivedName(found)
		b.linkReaders(found, readers[found.namespace])
	}
}
