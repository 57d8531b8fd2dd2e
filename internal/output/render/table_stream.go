package render

import (
	"fmt"

	"gleaner.dev/gleaner/internal/text"
)

// tableParts writes one table for all clusters. It cannot know which columns later clusters will use, so it has them all.
type tableParts struct {
	out     output
	wide    bool
	widths  []int
	written tally
}

func streamTable(out output) partWriter {
	if out.width > 0 {
		return &tablePerCluster{out: out}
	}
	return &tableParts{out: out}
}

func streamWide(out output) partWriter {
	out.width = 0
	return &tableParts{out: out, wide: true}
}

func (t *tableParts) add(part Result) error {
	if !t.wide {
		part.Findings = onePerObject(part.Findings)
	}
	if len(part.Findings) == 0 {
		return nil
	}
	every := fieldsInUse{context: true, low: true, created: true, team: true, app: true, size: true, baseline: part.fieldsInUse().baseline}
	grid := part.gridOf(every, t.wide)
	grid.above = t.widths
	t.widths = grid.write(t.out)
	t.written = Result{Findings: part.Findings, written: t.written}.tally()
	return nil
}

func (t *tableParts) end(whole Result) error {
	if t.written.findings > 0 {
		fmt.Fprintln(t.out)
	}
	whole.Findings, whole.written = nil, t.written
	return writeColumns(t.out, whole, t.wide)
}

// tablePerCluster is for a terminal, where each cluster's table is made to fit, or gives way to an overview.
type tablePerCluster struct {
	out     output
	written tally
}

func (t *tablePerCluster) add(part Result) error {
	// A cluster that could not be scanned has only an error, which is on stderr.
	if len(part.Policies) == 0 {
		return nil
	}
	t.written = Result{Findings: onePerObject(part.Findings), written: t.written}.tally()
	t.out.paragraph(0, text.Line("Context "+part.Context))
	err := writeTableOrOverview(t.out, part)
	fmt.Fprintln(t.out)
	return err
}

func (t *tablePerCluster) end(whole Result) error {
	whole.Findings, whole.Notes, whole.written = nil, nil, t.written
	return writeColumns(t.out, whole, false)
}
