package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"gleaner.dev/gleaner/internal/scan"
)

// fieldsInUse records which optional fields are set in any of a result's findings.
type fieldsInUse struct{ context, low, report, baseline, created, team, app, size bool }

func (r Result) fieldsInUse() fieldsInUse {
	var has fieldsInUse
	for i := range r.Findings {
		finding := &r.Findings[i]
		has.context = has.context || finding.Context != ""
		has.low = has.low || finding.Low()
		has.report = has.report || finding.Outcome != "" || !finding.FirstSeen.IsZero()
		has.created = has.created || !finding.Created.IsZero()
		has.team = has.team || finding.Team != ""
		has.app = has.app || finding.App != ""
		has.size = has.size || finding.Impact.Sized()
		has.baseline = has.baseline || finding.New != nil
	}
	return has
}

// column is one field of a finding in the table, Markdown and HTML formats.
type column struct {
	title string
	shown bool
	value func(*scan.Finding) string
}

// columns returns the columns to show, with the message last. A column that no finding uses is left out, and wide adds
// the details.
func (r Result) columns(wide bool) []column { return r.fieldsInUse().columns(wide) }

func (has fieldsInUse) columns(wide bool) []column {
	all := []column{
		{"Context", has.context, func(f *scan.Finding) string { return f.Context }},
		{"Policy", true, func(f *scan.Finding) string { return f.Policy }},
		{"Namespace", true, func(f *scan.Finding) string { return f.Namespace }},
		{"Kind", true, func(f *scan.Finding) string { return f.Kind }},
		{"Name", true, func(f *scan.Finding) string { return f.Name }},
		{"Reason", true, func(f *scan.Finding) string { return f.Reason }},
		{"Confidence", wide || has.low, func(f *scan.Finding) string { return string(f.Confidence) }},
		{"New", has.baseline, isNewText},
		{"Outcome", has.report, func(f *scan.Finding) string { return string(f.Outcome) }},
		{"First seen", has.report, func(f *scan.Finding) string { return timestamp(f.FirstSeen) }},
		{"APIVersion", wide, func(f *scan.Finding) string { return f.APIVersion() }},
		{"UID", wide, func(f *scan.Finding) string { return f.UID }},
		{"Created", has.created, func(f *scan.Finding) string { return timestamp(f.Created) }},
		{"Team", has.team, func(f *scan.Finding) string { return f.Team }},
		{"App", has.app, func(f *scan.Finding) string { return f.App }},
		{"Impact", has.size, func(f *scan.Finding) string { return f.Impact.Compact() }},
		{"Message", true, messageWithOutcome},
	}
	return slices.DeleteFunc(all, func(c column) bool { return !c.shown })
}

func isNewText(f *scan.Finding) string {
	if f.InBaseline() {
		return "no"
	}
	return "yes"
}

func age(f *scan.Finding) string {
	if f.Created.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(time.Since(f.Created), 0))
}

func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// messageWithOutcome returns the finding's message, followed by its risk and the reason for its outcome.
func messageWithOutcome(f *scan.Finding) string {
	var marks string
	if f.Impact.Risk != "" {
		marks += " [risk: " + f.Impact.Risk + "]"
	}
	if f.OutcomeDetail != "" {
		marks += " [" + string(f.Outcome) + ": " + f.OutcomeDetail + "]"
	}
	if f.Message == "" {
		return strings.TrimPrefix(marks, " ")
	}
	return f.Message + marks
}

// oneLineSummary describes a finding in one string, for formats that have no columns.
func oneLineSummary(f *scan.Finding) string {
	return f.String() + ": " + cmp.Or(messageWithOutcome(f), f.Reason, "matches "+f.Policy)
}
