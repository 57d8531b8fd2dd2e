package render

import (
	"fmt"
	"strings"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// nameParts writes the arguments of one kubectl command on each line, for xargs -L1.
//
// kubectl uses the last --namespace that it is given. If lines from several namespaces were joined into one command, it
// would delete objects of the same name in the wrong namespace. Such lines therefore have "--" before the name: each
// works alone, and kubectl refuses them together.
type nameParts struct {
	out output
	// fleet means that lines of other contexts may follow.
	fleet bool
}

func writeNames(out output, result Result) error { return nameParts{out: out}.add(result) }

func streamNames(out output) partWriter { return nameParts{out: out, fleet: true} }

func (nameParts) end(Result) error { return nil }

func (n nameParts) add(result Result) error {
	type target struct {
		context string
		id      object.ID
	}
	var findings []*scan.Finding
	seen, contexts, namespaces := map[target]bool{}, map[string]bool{}, map[string]bool{}
	for i := range result.Findings {
		finding := &result.Findings[i]
		if key := (target{finding.Context, finding.ID}); !seen[key] && !finding.Low() && !finding.Gone() && isPrintable(finding) {
			seen[key], contexts[finding.Context] = true, true
			if finding.Namespace != "" {
				namespaces[finding.Namespace] = true
			}
			findings = append(findings, finding)
		}
	}
	for _, finding := range findings {
		words := append([]string{KubectlName(finding.ID)}, locationFlags(finding)...)
		if n.fleet || len(contexts) > 1 || len(namespaces) > 1 {
			words = append(words[1:], "--", words[0])
		}
		fmt.Fprintln(n.out, strings.Join(words, " "))
	}
	return nil
}

// KubectlName gives "role.rbac.authorization.k8s.io/reader", quoted for a shell where it needs to be.
func KubectlName(id object.ID) string {
	return text.ShellWord(strings.ToLower(id.GroupKind().String()) + "/" + id.Name)
}

func locationFlags(finding *scan.Finding) []string {
	var flags []string
	if finding.Context != "" {
		flags = append(flags, "--context="+text.ShellWord(finding.Context))
	}
	if finding.Namespace != "" {
		flags = append(flags, "--namespace="+text.ShellWord(finding.Namespace))
	}
	return flags
}

// isPrintable reports whether a finding can be written as a command line. RBAC names may legally hold line breaks and
// terminal escapes.
func isPrintable(finding *scan.Finding) bool {
	words := finding.Context + finding.APIVersion() + finding.Kind + finding.Namespace + finding.Name
	return text.Line(words) == words
}

// omittedNameWarnings returns warnings about the findings that writeNames leaves out.
func omittedNameWarnings(result Result) []string {
	var lines []string
	low := 0
	for i := range result.Findings {
		switch finding := &result.Findings[i]; {
		case finding.Gone():
		case finding.Low():
			low++
		case !isPrintable(finding):
			lines = append(lines, fmt.Sprintf("-o name leaves out %s: its name holds a control character", finding.ID))
		}
	}
	if low > 0 {
		lines = append(lines, fmt.Sprintf("-o name leaves out %s of low confidence; see -o table", text.Count(low, "finding")))
	}
	return lines
}
