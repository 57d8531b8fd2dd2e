package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// WriteList writes the table without the summary line, for a command that prints its own summary.
func WriteList(w io.Writer, findings []scan.Finding) error {
	out := newOutput(w)
	Result{Findings: findings}.grid(false).write(out)
	fmt.Fprintln(out)
	return out.Flush()
}

func writeTable(out output, result Result) error {
	if result.Order.GroupBy != "policy" {
		result.Findings = onePerObject(result.Findings)
	}
	return writeColumns(out, result, false)
}

// onePerObject merges what several policies found about one object into the surest finding, and names them all in it,
// that finding's policy first. Findings with different outcomes, or on different sides of a baseline, stay apart.
func onePerObject(findings []scan.Finding) []scan.Finding {
	type row struct {
		context    string
		id         object.ID
		outcome    v1alpha1.Outcome
		inBaseline bool
	}
	places := make(map[row]int, len(findings))
	merged := make([]scan.Finding, 0, len(findings))
	for _, finding := range findings {
		key := row{finding.Context, finding.ID, finding.Outcome, finding.InBaseline()}
		place, again := places[key]
		if again {
			// Whichever finding is kept, the row has the app and the risk that either policy gave.
			first := &merged[place]
			first.App, first.Impact.Risk = cmp.Or(first.App, finding.App), cmp.Or(first.Impact.Risk, finding.Impact.Risk)
			finding.App, finding.Impact.Risk = first.App, first.Impact.Risk
		}
		switch {
		case !again:
			places[key], merged = len(merged), append(merged, finding)
		case merged[place].Low() && !finding.Low():
			finding.Policy += "," + merged[place].Policy
			merged[place] = finding
		default:
			merged[place].Policy += "," + finding.Policy
		}
	}
	return merged
}

// writeWide keeps each finding on one line, on a terminal too.
func writeWide(out output, result Result) error {
	out.width = 0
	return writeColumns(out, result, true)
}

func writeColumns(out output, result Result, wide bool) error {
	// A pipe gets no headings between its rows.
	if by := result.Order.GroupBy; out.width > 0 && by != "" {
		for _, group := range result.groups(by) {
			out.paragraph(0, group.heading(by))
			Result{Findings: group.findings}.grid(wide).write(out)
			fmt.Fprintln(out)
		}
	} else if len(result.Findings) > 0 {
		result.grid(wide).write(out)
		fmt.Fprintln(out)
	}
	for _, line := range result.GroupTotals() {
		out.paragraph(0, line)
	}
	for _, note := range result.Notes {
		out.paragraph(0, "note: "+text.Line(note))
	}
	for _, line := range []string{result.Totals(), result.Summary(), result.NotRun} {
		if line != "" {
			out.paragraph(0, line)
		}
	}
	return nil
}

func (r Result) grid(wide bool) Grid { return r.gridOf(r.fieldsInUse(), wide) }

func (r Result) gridOf(has fieldsInUse, wide bool) Grid {
	columns := has.columns(wide)
	// The plain table gives an age, as kubectl does. The other formats are kept and read later, so they give the time.
	if at := slices.IndexFunc(columns, func(c column) bool { return c.title == "Created" }); at >= 0 && !wide {
		columns[at].title, columns[at].value = "Age", age
	}
	grid := Grid{
		Rows:    len(r.Findings),
		Cell:    func(row, column int) string { return columns[column].value(&r.Findings[row]) },
		movable: []string{"App", "Team", "Age", "Impact", "First seen", "Outcome", "Reason", "Confidence", "New", "Policy", "Context"},
	}
	for _, column := range columns {
		grid.Titles = append(grid.Titles, column.title)
	}
	return grid
}
