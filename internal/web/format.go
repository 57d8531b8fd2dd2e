package web

import (
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/text"
)

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"line":             text.Line,
		"clip":             func(limit int, s string) string { return text.Clip(text.Line(s), limit) },
		"brief":            text.Brief,
		"firstPage":        firstPage[heldFinding],
		"beyondFirstPage":  beyondFirstPage[heldFinding],
		"firstItems":       firstPage[run.Item],
		"beyondFirstItems": beyondFirstPage[run.Item],
		"outcomeMeaning":   outcomeMeaning,
		"count":            count,
		"number":           number,
		"sentence":         sentence,
		"join":             func(items []string) string { return text.Line(strings.Join(items, ", ")) },
		"next":             func(n int) int { return n + 1 },
		"relative":         relative,
		"iso":              func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"timeOf":           timeOf,
		"segment":          url.PathEscape,
	}
}

// number adds thousands separators, as in "50,000".
func number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func count(n int, noun string) string {
	return number(n) + strings.TrimLeft(text.Count(n, noun), "0123456789")
}

// sentence makes an error message start with a capital and end with a full stop.
func sentence(message string) string {
	message = strings.TrimSpace(text.Line(message))
	first, size := utf8.DecodeRuneInString(message)
	if size == 0 {
		return ""
	}
	if !strings.ContainsAny(message[len(message)-1:], ".?!") {
		message += "."
	}
	return string(unicode.ToUpper(first)) + message[size:]
}

// outcomeMeaning explains an outcome in a sentence.
func outcomeMeaning(outcome v1alpha1.Outcome) string {
	return map[v1alpha1.Outcome]string{
		v1alpha1.OutcomeReported:    "The run only reported it.",
		v1alpha1.OutcomePending:     "A later run acts on it, if it is still found.",
		v1alpha1.OutcomeQuarantined: "It is marked for deletion, and switched off if it can be. Switching it on again spares it.",
		v1alpha1.OutcomeBlocked:     "A guard kept the run from acting on it.",
		v1alpha1.OutcomeChanged:     "It changed before the run could act, and was left alone.",
		v1alpha1.OutcomeTerminating: "Its deletion has begun, and has not finished.",
		v1alpha1.OutcomeDeleted:     "The run deleted it.",
		v1alpha1.OutcomeTransformed: "The run changed it.",
		v1alpha1.OutcomeFailed:      "The action failed.",
		v1alpha1.OutcomeRestored:    "The run deleted it, found that it had come into use, and put it back.",
		v1alpha1.OutcomeGone:        "Someone else removed it.",
		v1alpha1.OutcomeUncertain:   "It is gone, but Gleaner never learnt whether its own request removed it.",
	}[outcome]
}

// scriptLines splits a script for a numbered listing. The line numbers match those in Lua's errors.
func scriptLines(script string) []scriptLine {
	var lines []scriptLine
	for line := range strings.Lines(script) {
		lines = append(lines, scriptLine{Text: text.Line(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))})
	}
	return lines
}

func relative(t time.Time) string { return inWords(time.Until(t)) }

// inWords uses one unit: "3h", not "3h12m". Past times are rounded down, as in kubectl. Future ones are rounded, so 5h59m is "in 6h".
func inWords(distance time.Duration) string {
	if distance.Abs() < time.Second {
		return "just now"
	}
	if distance < 0 {
		return duration.ShortHumanDuration(-distance) + " ago"
	}
	for _, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute} {
		if distance >= unit {
			return "in " + duration.ShortHumanDuration(distance.Round(unit))
		}
	}
	return "in " + duration.ShortHumanDuration(distance)
}

// formatDuration gives "7d" or "1h30m", and "none" for nil.
func formatDuration(d *v1alpha1.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d == nil || d.Duration <= 0:
		return "none"
	case d.Duration%day == 0:
		return strconv.Itoa(int(d.Duration/day)) + "d"
	}
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}

func timeOf(t *metav1.Time) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.Time
}

// link builds a URL from a path and pairs of names and values. It leaves out empty values.
func link(path string, pairs ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}
