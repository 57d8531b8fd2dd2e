package policytest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source/manifest"
)

// serial stands for the seven digits that tell the copies of a case apart.
const serial = "SERIAL"

// fixedWords mean something to Kubernetes, a tool or a policy, so they are not renamed.
const fixedWords = "default kube system root ca crt sh helm release argocd cm cluster admin io k8s com true false deployed failed"

// mould makes copies of a case that do not collide. It appends a serial number to one word of each name, wherever that
// word occurs, so references, selectors and derived names such as data-db-0 still fit within a copy.
type mould struct {
	*testCase
	// documents are the case's objects as they were written, and templates the same with the shorthands expanded.
	documents, templates [][]byte
	desired              []byte
}

func newMould(path string, spread bool) (*mould, error) {
	c, err := readCase(path)
	if err != nil {
		return nil, err
	}
	m := &mould{testCase: c}
	err = manifest.Read([]string{path}, nil, func(document manifest.Document) error {
		if gjson.GetBytes(document.JSON, "kind").Str != "TestSettings" {
			m.documents = append(m.documents, document.JSON)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if m.desired, err = json.Marshal(c.Desired); err != nil {
		return nil, err
	}
	rename := m.renamer(spread)
	m.desired = rename(m.desired)
	for i := range m.documents {
		m.documents[i] = rename(m.documents[i])
		expanded, err := readCaseObject(manifest.Document{JSON: m.documents[i]}, c.Now)
		if err != nil {
			return nil, err
		}
		m.templates = append(m.templates, expanded.json)
	}
	return m, nil
}

func (m *mould) expects(kind string) bool {
	return slices.ContainsFunc(m.objects, func(s *caseObject) bool { return s.id.Kind == kind && s.reason != "" })
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' && r < 'A' || r > 'Z' && r < 'a' || r > 'z' })
}

// reserved returns the words that are part of the objects' structure.
func (m *mould) reserved() map[string]bool {
	texts := []string{fixedWords}
	var walk func(gjson.Result)
	walk = func(value gjson.Result) {
		for key, member := range value.ForEach {
			texts = append(texts, key.Str)
			switch {
			case key.Str == "apiVersion" || key.Str == "manager" || key.Str == writerAnnotation:
				texts = append(texts, member.Str)
			case key.Str != "data" && member.Type == gjson.JSON:
				walk(member)
			}
		}
	}
	for _, document := range m.documents {
		walk(gjson.ParseBytes(document))
	}
	words := map[string]bool{}
	for _, word := range wordsOf(strings.Join(texts, " ")) {
		words[word] = true
	}
	return words
}

// choose picks the words to rename: one of each name, and as few as possible.
func choose(names []string, reserved, chosen map[string]bool) {
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, name := range names {
		words := slices.DeleteFunc(wordsOf(name), func(word string) bool { return reserved[word] || strings.Trim(word, "v0123456789") == "" })
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return chosen[word] }) {
			chosen[words[0]] = true
		}
	}
}

func (m *mould) renamer(spread bool) func([]byte) []byte {
	var names, namespaces []string
	chosen, reserved := map[string]bool{}, m.reserved()
	for _, s := range m.objects {
		switch s.id.Kind {
		case "Namespace":
			namespaces = append(namespaces, s.id.Name)
		case "CustomResourceDefinition":
			// Kinds multiply only for a policy that is about them.
			if group := wordsOf(gjson.GetBytes(s.json, "spec.group").Str); m.expects(s.id.Kind) && len(group) > 0 {
				chosen[group[0]] = true
			}
		default:
			names, namespaces = append(names, s.id.Name, gjson.GetBytes(s.json, "metadata.uid").Str), append(namespaces, s.id.Namespace)
		}
	}
	for _, set := range m.Desired {
		names = append(names, set.Name, set.Selector[strings.LastIndex(set.Selector, "=")+1:])
	}
	spread = spread || m.expects("Namespace")
	if spread {
		choose(namespaces, reserved, chosen)
	}
	choose(names, reserved, chosen)
	// A name such as "data" is also a key, so it is renamed only where it is certainly a name.
	var wholeNames []string
	for _, name := range names {
		if !spread && name != "" && !slices.ContainsFunc(wordsOf(name), func(word string) bool { return chosen[word] || slices.Contains(wordsOf(fixedWords), word) }) {
			wholeNames = append(wholeNames, `"name":"`+name+`"`, `"name":"`+name+serial+`"`)
		}
	}

	token := regexp.MustCompile(`\\u[0-9a-f]{4}|\\.|[A-Za-z0-9]+`)
	// An object can be named like its namespace. These are the places in which such a word is the namespace.
	asNamespace := regexp.MustCompile(`(?i)namespaces?\\?"?: ?\[?\\?"?[\w-]+|[\w-]+(/|_|\.svc)|"Namespace",.*?"name":"[\w-]+`)
	return func(text []byte) []byte {
		text = token.ReplaceAllFunc(text, func(word []byte) []byte {
			if len(word) == 19 && len(bytes.Trim(word, "0123456789")) == 0 {
				return slices.Concat(word[:12], []byte(serial)) // kapp names an app by a time in nanoseconds.
			}
			if chosen[string(word)] {
				return slices.Concat(word, []byte(serial))
			}
			return word
		})
		if spread {
			return text
		}
		text = []byte(strings.NewReplacer(wholeNames...).Replace(string(text)))
		return asNamespace.ReplaceAllFunc(text, func(place []byte) []byte {
			for _, word := range wordsOf(strings.Join(namespaces, " ")) {
				place = bytes.ReplaceAll(place, []byte(word+serial), []byte(word))
			}
			return place
		})
	}
}

// grown is a cluster that is made of copies of cases. An object without a word to rename is in it once.
type grown struct {
	objects map[object.ID][]byte
	desired []object.DesiredSet
}

func (g *grown) add(m *mould, number int) error {
	stamp := func(template []byte) []byte {
		return bytes.ReplaceAll(template, []byte(serial), fmt.Appendf(nil, "%07d", number))
	}
	ids, copies := make([]object.ID, len(m.objects)), make([][]byte, len(m.objects))
	for i, document := range m.documents {
		copies[i] = stamp(m.templates[i])
		if bytes.Contains(document, []byte(releaseAnnotation)) {
			// A release is compressed, so it is renamed first.
			expanded, err := readCaseObject(manifest.Document{JSON: stamp(document)}, m.Now)
			if err != nil {
				return err
			}
			copies[i] = expanded.json
		}
		parsed, err := object.Parse(string(copies[i]))
		if err != nil {
			return err
		}
		ids[i] = parsed.ID
	}
	for i, s := range m.objects {
		// An ApplySet's ID is a hash of its parent's name.
		if !bytes.Contains(s.json, []byte("applyset.kubernetes.io/id")) {
			continue
		}
		for j := range copies {
			copies[j] = bytes.ReplaceAll(copies[j], []byte(s.id.ApplySetID()), []byte(ids[i].ApplySetID()))
		}
	}
	for i, id := range ids {
		if g.objects[id] == nil {
			g.objects[id] = copies[i]
		}
	}
	var sets []object.DesiredSet
	err := json.Unmarshal(stamp(m.desired), &sets)
	g.desired = append(g.desired, sets...)
	return err
}

// multiply returns so many copies of each case.
func multiply(moulds []*mould, copies int) ([][]byte, []object.DesiredSet, error) {
	g := grown{objects: map[object.ID][]byte{}}
	for number := range copies * len(moulds) {
		if err := g.add(moulds[number%len(moulds)], number); err != nil {
			return nil, nil, err
		}
	}
	return slices.Collect(maps.Values(g.objects)), g.desired, nil
}

// mouldsOf returns the cases of a policy that can be in one cluster: they see all of it, and have the same clock and
// params. Of several such groups it takes the one that expects most findings.
func mouldsOf(folder string, spread bool) ([]*mould, error) {
	files, err := caseFiles(folder)
	if err != nil {
		return nil, err
	}
	groups, expected, best := map[string][]*mould{}, map[string]int{}, ""
	for _, file := range files {
		m, err := newMould(file, spread)
		if err != nil {
			return nil, err
		}
		if len(m.Unreadable)+len(m.SkipKinds) > 0 {
			continue
		}
		key := fmt.Sprint(m.Now, m.Params, m.Metrics)
		groups[key] = append(groups[key], m)
		for _, s := range m.objects {
			if s.reason != "" {
				expected[key]++
			}
		}
		if expected[key] > expected[best] {
			best = key
		}
	}
	if best == "" {
		return nil, fmt.Errorf("%s has no case that sees the whole cluster and expects a finding", folder)
	}
	return groups[best], nil
}
