package refs

import (
	"iter"
	"strings"
)

const longestName = 253

func isLowerOrDigit(c byte) bool { return c-'a' < 26 || c-'0' < 10 }
func isUpper(c byte) bool        { return c-'A' < 26 }
func isNameByte(c byte) bool     { return isLowerOrDigit(c) || c-'-' < 2 }

// isName reports whether text is a valid name for an object.
func isName(text string) bool {
	for i := range len(text) {
		if !isNameByte(text[i]) {
			return false
		}
	}
	return text != "" && len(text) <= longestName && isLowerOrDigit(text[0]) && isLowerOrDigit(text[len(text)-1])
}

// words yields the words of a JSON string's content, and whether a lone slash joins each to the one before.
// Capitals are part of a word, so that "myApp" does not mention "my".
func words(raw string) iter.Seq2[string, bool] {
	return func(yield func(word string, slashed bool) bool) {
		if strings.Contains(raw, `\u`) || strings.Contains(raw, `\/`) {
			raw = unescape(raw)
		}
		for i, previousEnd := 0, -2; i < len(raw); {
			start := i
			for i < len(raw) && (isNameByte(raw[i]) || isUpper(raw[i])) {
				i++
			}
			if i == start {
				// The letter of an escape such as \n is not part of the next word, even in text that was quoted twice.
				if i++; raw[start] == '\\' && i < len(raw) && strings.IndexByte("ntr", raw[i]) >= 0 {
					i++
				}
				continue
			}
			slashed := start == previousEnd+1 && raw[previousEnd] == '/'
			previousEnd = i
			if raw[start] == '-' && start > 0 && raw[start-1] == ':' {
				start++ // ${NAME:-default}
			}
			end := i
			for end > start && raw[end-1] == '.' {
				end--
			}
			if end > start && !yield(raw[start:end], slashed) {
				return
			}
		}
	}
}

// afterKindWord returns what follows the word for Secrets or ConfigMaps in a dotted setting, or "". For
// "spark.driver.secrets.db-login", that is "db-login".
func afterKindWord(word string) string {
	for start, i := 0, 0; i < len(word); i++ {
		if word[i] != '.' {
			continue
		}
		if i-start >= len("secret") && endsInConfig(strings.TrimSuffix(word[start:i], "s")) {
			return word[i+1:]
		}
		start = i + 1
	}
	return ""
}

// announcesNamespace reports whether a key, a variable or a flag is followed by a namespace.
func announcesNamespace(word string) bool {
	return word == "-n" || strings.EqualFold(word, "ns") || hasSuffixFold(word, "_ns") || hasSuffixFold(word, "-ns") ||
		hasSuffixFold(word, "namespace") || hasSuffixFold(word, "namespaces")
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// appendCondensed appends a text without the words that cannot matter, which is nearly all of an encoded file.
func appendCondensed(dst []byte, raw string) []byte {
	dropped := false
	for word, slashed := range words(raw) {
		keep := isName(word) || len(word) <= longestName && announcesNamespace(word)
		switch {
		case keep && slashed:
			dst = append(append(dst, '/'), word...)
		case keep:
			dst = append(append(dst, ' '), word...)
		case !dropped:
			dst = append(dst, " X"...) // The placeholder keeps the words around it from becoming adjacent.
		}
		dropped = !keep
	}
	return dst
}

// globOf turns a name with placeholders, such as "{{ .env }}-db" or "${pvc.name}-key", into a glob.
// It refuses one that has too little fixed text to tell names apart.
func globOf(template string) (string, bool) {
	var glob strings.Builder
	fixed, open := 0, false
	for rest := template; rest != ""; {
		if length := placeholderLength(rest); length > 0 {
			glob.WriteByte('*')
			rest, open = rest[length:], true
			continue
		}
		if !isNameByte(rest[0]) || glob.Len() > longestName {
			return "", false
		}
		if isLowerOrDigit(rest[0]) {
			fixed++
		}
		glob.WriteByte(rest[0])
		rest = rest[1:]
	}
	return glob.String(), open && fixed >= 3
}

// placeholderLength measures the placeholder with which a text starts, if any.
func placeholderLength(text string) int {
	for _, marks := range [...][2]string{{"{{", "}}"}, {"${", "}"}, {"$(", ")"}, {"{", "}"}, {"*", ""}, {"%s", ""}} {
		if inner, found := strings.CutPrefix(text, marks[0]); found {
			if end := strings.Index(inner, marks[1]); end >= 0 {
				return len(marks[0]) + end + len(marks[1])
			}
		}
	}
	return 0
}

// nameSet is a set of names with a filter that rejects most other words without hashing them.
type nameSet struct {
	names map[string]struct{}
	// lengths has, for each first byte, a bit for each length modulo 64.
	lengths [256]uint64
}

func (s *nameSet) add(name string) {
	if name == "" {
		return
	}
	if s.names == nil {
		s.names = map[string]struct{}{}
	}
	s.names[name] = struct{}{}
	s.lengths[name[0]] |= 1 << (len(name) % 64)
}

func (s *nameSet) has(word string) bool {
	if word == "" || s.lengths[word[0]]&(1<<(len(word)%64)) == 0 {
		return false
	}
	_, found := s.names[word]
	return found
}
