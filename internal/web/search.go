package web

import (
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
)

// maxSearchBytes bounds the work of one search.
const maxSearchBytes = 512

// search is what someone typed into a search field. It takes words, and an object as a kubectl command names it.
type search struct {
	// Text is shown in the field again.
	Text      string
	namespace string
	words     []searchWord
}

// searchWord matches text that holds it, and, if it is KIND or KIND/NAME in any of kubectl's spellings, those objects.
type searchWord struct {
	text, name string
	kinds      []source.Kind
}

func (r request) search() search {
	typed := r.URL.Query().Get("q")
	if strings.TrimSpace(typed) == "" {
		return search{}
	}
	return parseSearch(typed, r.kinds())
}

func parseSearch(typed string, kinds *source.Catalog) search {
	s := search{Text: strings.ToValidUTF8(typed[:min(len(typed), maxSearchBytes)], "")}
	words := strings.Fields(strings.ToLower(s.Text))
	for i := range words {
		words[i] = strings.Trim(words[i], `'"`)
	}
	isCommand := len(words) > 2 && (words[0] == "kubectl" || words[0] == "gleaner") && strings.Contains(s.Text, "/")
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch flag, value, joined := strings.Cut(word, "="); {
		case (flag == "-n" || flag == "--namespace") && joined:
			s.namespace = value
		case (flag == "-n" || flag == "--namespace") && i+1 < len(words):
			i++
			s.namespace = words[i]
		case flag == "--context" || flag == "--kubeconfig":
			if !joined {
				i++
			}
		case isCommand && (joined || !strings.Contains(word, "/") || len(s.words) > 0):
		case !slices.ContainsFunc(s.words, func(known searchWord) bool { return known.text == word }):
			kind, name, _ := strings.Cut(word, "/")
			s.words = append(s.words, searchWord{text: word, name: name, kinds: kinds.Called(kind)})
		}
	}
	return s
}

// Active reports whether the search leaves anything out.
func (s search) Active() bool { return s.namespace != "" || len(s.words) > 0 }

// matches takes an object, and what searchText made of it.
func (s search) matches(id object.ID, text string) bool {
	if s.namespace != "" && s.namespace != id.Namespace {
		return false
	}
	for _, word := range s.words {
		if !strings.Contains(text, word.text) && !word.names(id) {
			return false
		}
	}
	return true
}

func (w searchWord) names(id object.ID) bool {
	return slices.ContainsFunc(w.kinds, func(kind source.Kind) bool { return kind.GroupKind == id.GroupKind() }) &&
		strings.HasPrefix(strings.ToLower(id.Name), w.name)
}

// searchText returns the lower-case text in which a search looks for its words.
func searchText(id object.ID, more ...string) string {
	names := []string{id.Kind + "/" + id.Name, id.Namespace + "/" + id.Name}
	if id.Group != "" {
		names = append(names, id.GroupKind().String()+"/"+id.Name)
	}
	return strings.ToLower(strings.Join(append(names, more...), "\n"))
}
