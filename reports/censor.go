package reports

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/policies"
)

// Withheld stands in a share's message for the sentences that were left out.
const Withheld = "Evidence that may concern other namespaces is left out."

// censor decides which of a script's words one namespace may read.
//
// Built-in policies name another namespace's object only together with that namespace, which can be recognised. Any
// other script may print a bare name. If it can see more than the object that it judges, each word must therefore be
// accounted for: it is in the script's own text, or it names one of the namespace's findings.
type censor struct {
	// own holds the names of each namespace and its findings, and taken those of all. Both are nil for a built-in policy.
	own   map[[2]string]bool
	taken map[string]bool
	// authored holds the words of the scripts and params. It is nil if every word is accounted for without it.
	authored map[string]bool
	// deployer and quoted are set only for a built-in policy, whose phrases are known. deployer matches the name of what
	// applied the object, and quoted an image, a branch or a label of the object's own, which only look like NAMESPACE/NAME.
	deployer, quoted *regexp.Regexp
}

func newCensor(cleaner *v1alpha1.Cleaner, entries []v1alpha1.ResourceInfo) *censor {
	set := &cleaner.Spec.ResourcePolicySet
	var scripts []string
	seesOthers := set.AggregatedSelection != "" || set.References
	for _, selector := range set.ResourceSelectors {
		if selector.Evaluate != "" {
			scripts = append(scripts, selector.Evaluate)
		}
		seesOthers = seesOthers || selector.DesiredSets || len(selector.MetricQueries) > 0
	}
	if len(scripts) == 0 && policies.IsBuiltinScript(set.AggregatedSelection) {
		return &censor{
			deployer: regexp.MustCompile(`\b(Application|Kustomization|HelmRelease|Helm release|kapp app|(?:inventory|parent), \w+) ([a-z0-9-]+)/[a-z0-9.-]*[a-z0-9]`),
			quoted:   regexp.MustCompile(`(?:The image|the branch|cannot get) \S+|ago \(\S+:`),
		}
	}
	c := &censor{own: map[[2]string]bool{}, taken: map[string]bool{}}
	for i := range entries {
		entry := &entries[i]
		for _, name := range slices.Concat([]string{entry.Namespace, entry.Kind}, words(entry.Name)) {
			c.own[[2]string{entry.Namespace, name}] = true
		}
		if entry.Namespace != "" {
			c.taken[entry.Namespace], c.taken[entry.Name] = true, true
		}
	}
	if seesOthers {
		c.authored = map[string]bool{}
		scripts = append(scripts, set.AggregatedSelection)
		for _, value := range cleaner.Spec.Params {
			scripts = append(scripts, value)
		}
		for _, word := range words(strings.Join(scripts, " ")) {
			c.authored[word] = true
		}
	}
	return c
}

func (c *censor) allows(namespace, phrase string) bool {
	if c.quoted != nil && strings.ContainsAny(phrase, "/_") {
		phrase = c.quoted.ReplaceAllString(phrase, "")
	}
	if c.namesAnotherNamespace(namespace, phrase) {
		return false
	}
	return c.own == nil || !slices.ContainsFunc(words(phrase), func(word string) bool {
		if c.own[[2]string{namespace, word}] {
			return false
		}
		return c.taken[word] || c.authored != nil && !c.authored[word] && !isQuantity(word)
	})
}

// sentences returns a message without the sentences that the namespace may not read.
func (c *censor) sentences(namespace, message string) string {
	if c.allows(namespace, message) {
		return message
	}
	if message = c.withoutDeployers(namespace, message); c.allows(namespace, message) {
		return message
	}
	kept := slices.DeleteFunc(strings.SplitAfter(message, ". "), func(sentence string) bool { return !c.allows(namespace, sentence) })
	return strings.TrimSpace(strings.TrimSpace(strings.Join(kept, "")) + " " + Withheld)
}

// withoutDeployers drops the names of deployers that are in another namespace, as those of Flux and Argo CD usually are.
// The sentence that names one is the whole of the evidence.
func (c *censor) withoutDeployers(namespace, message string) string {
	if c.deployer == nil {
		return message
	}
	return c.deployer.ReplaceAllStringFunc(message, func(named string) string {
		if parts := c.deployer.FindStringSubmatch(named); parts[2] != namespace {
			return parts[1] + " (name withheld)"
		}
		return named
	})
}

// words splits text at every character that the name of an object cannot usually hold.
func words(text string) []string {
	all := strings.FieldsFunc(text, func(r rune) bool { return !isNameRune(r) })
	for i := range all {
		all[i] = strings.Trim(all[i], ".-")
	}
	return slices.DeleteFunc(all, func(word string) bool { return word == "" })
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '.'
}

// isQuantity reports whether a word is a number, a size, a duration or a piece of a date.
func isQuantity(word string) bool {
	return unicode.IsDigit(rune(word[0])) && strings.Trim(word, "0123456789.-TZKMGidhms") == ""
}

// namesAnotherNamespace looks for the ways in which a namespace is written beside a name: NAMESPACE/NAME, "namespace NAME",
// "-n NAME", system:serviceaccount:NAMESPACE:NAME, NAME.NAMESPACE.svc and NAMESPACE_NAME.
func (c *censor) namesAnotherNamespace(own, text string) bool {
	foreign := func(name string) bool {
		return name != own && name != "" && len(name) <= validation.DNS1123LabelMaxLength &&
			!strings.ContainsFunc(name, func(r rune) bool { return r == '.' || unicode.IsUpper(r) })
	}
	previous, introduced := "", false
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isNameRune(r) && !strings.ContainsRune("/:_,;", r) }) {
		token := strings.TrimRight(field, ".:,;")
		if introduced && foreign(token) && !isProse(token) || slices.ContainsFunc(c.qualifiers(own, token), foreign) {
			return true
		}
		previous, introduced = field, introducesNamespace(previous, strings.TrimSuffix(field, ":"))
	}
	return false
}

func introducesNamespace(previous, word string) bool {
	if slices.Contains([]string{"any", "each", "every", "this"}, strings.ToLower(previous)) {
		return false
	}
	return word == "-n" || word == "--namespace" || strings.EqualFold(word, "namespace") || strings.EqualFold(word, "namespaces")
}

// isProse reports whether a word after "namespace" continues the sentence, rather than naming one.
func isProse(word string) bool {
	return slices.Contains(strings.Fields(`and are at can contains does for has have holds is matches may mounts needs of or
		references refers selects since that to uses was which with`), word)
}

// qualifiers returns the pieces of a token that stand where a namespace would.
func (c *censor) qualifiers(own, token string) []string {
	if !strings.ContainsAny(token, "/:_.") || !strings.ContainsFunc(token, unicode.IsLetter) {
		return nil
	}
	var found []string
	for item := range strings.FieldsFuncSeq(token, func(r rune) bool { return r == ',' || r == ';' }) {
		if _, account, ok := strings.Cut(item, "system:serviceaccount"); ok {
			namespace, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(account, "s"), ":"), ":")
			found = append(found, namespace)
		}
		if host, _, ok := strings.Cut(item, ".svc"); ok {
			found = append(found, host[strings.LastIndexByte(host, '.')+1:])
		}
		for piece := range strings.SplitSeq(item, ":") {
			switch steps := strings.Split(piece, "/"); {
			case len(steps) == 1:
				if namespace, _, ok := strings.Cut(piece, "_"); ok {
					found = append(found, namespace)
				}
			case c.own == nil && (steps[0] == own || strings.Contains(steps[0], ".")):
				// In a built-in policy's text this is NAMESPACE/KIND/NAME, or an image.
			default:
				found = append(found, steps[:len(steps)-1]...)
			}
		}
	}
	return found
}
