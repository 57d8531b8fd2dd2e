package render

import (
	"fmt"
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/text"
)

// remarks collects the errors, warnings or notes of several policies. Policies share a read and so often report the same
// message, which is then listed once with all their names.
type remarks struct {
	order    []string
	policies map[string][]string
}

func (r *remarks) add(policy string, messages ...string) {
	if r.policies == nil {
		r.policies = map[string][]string{}
	}
	for _, message := range messages {
		if r.policies[message] == nil {
			r.order = append(r.order, message)
		}
		if !slices.Contains(r.policies[message], policy) {
			r.policies[message] = append(r.policies[message], policy)
		}
	}
}

func (r *remarks) lines() []string {
	lines := make([]string, len(r.order))
	for i, message := range r.order {
		lines[i] = validUTF8(text.Some(slices.Sorted(slices.Values(r.policies[message])), 3) + ": " + message)
	}
	return lines
}

func prefixed(prefix string, lines []string) []string {
	changed := make([]string, len(lines))
	for i, line := range lines {
		changed[i] = prefix + line
	}
	return changed
}

// Remarks returns the lines to print on stderr next to the output of Write: warnings, errors, and notes if the format has
// no place for them. They are safe to show on a terminal.
func Remarks(format string, result Result) []string {
	var lines []string
	if !slices.Contains([]string{"", "table", "wide", "markdown", "html"}, format) {
		lines = prefixed("note: ", result.Notes)
	}
	lines = append(lines, prefixed("warning: ", result.Warnings)...)
	if format == "name" {
		lines = append(lines, prefixed("warning: ", omittedNameWarnings(result))...)
	}
	lines = append(lines, prefixed("error: ", result.Errors)...)
	for i, line := range lines {
		lines[i] = text.Line(line)
	}
	return lines
}

// Summary sums the result up in one line.
func (r Result) Summary() string {
	line := r.counts()
	switch {
	case !r.Complete && len(r.Errors) > 0:
		return fmt.Sprintf("%s. The scan is incomplete (%s): there may be more.", line, text.Count(len(r.Errors), "error"))
	case !r.Complete:
		return line + ". The scan is incomplete: there may be more."
	case len(r.Errors) > 0:
		return fmt.Sprintf("%s. The run had %s.", line, text.Count(len(r.Errors), "error"))
	}
	return line + "."
}

func (r Result) counts() string {
	contexts, names := map[string]bool{}, map[string]bool{}
	for _, policy := range r.Policies {
		contexts[policy.Context], names[policy.Name] = true, true
	}
	line, tally := "No findings", r.tally()
	if tally.findings > 0 {
		line = text.Count(tally.findings, "finding")
	}
	if details := tally.details(); len(details) > 0 {
		line += " (" + strings.Join(details, ", ") + ")"
	}
	if len(names) > 0 {
		line += " from " + text.Count(len(names), "policy")
	}
	if len(contexts) > 1 {
		line += " in " + text.Count(len(contexts), "context")
	}
	return line
}
