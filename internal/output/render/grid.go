package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"gleaner.dev/gleaner/internal/text"
)

const (
	gutter = 2
	// maxPadding keeps one very long name from pushing every row to the right.
	maxPadding = 64
	// minMessageWidth is the space that a message needs to be shown beside its row. With less, it goes under the row.
	minMessageWidth = 48
	messageIndent   = 4
)

// Grid is a table whose last column is a message. In a pipe each row is one line; on a terminal it is made to fit.
type Grid struct {
	Titles []string
	Rows   int
	Cell   func(row, column int) string

	// movable has the titles of the columns that may move under their row on a narrow terminal. The first is moved first.
	movable []string
	// above has the widths of the rows that this grid continues. It then has no titles, and its columns only grow.
	above []int
}

// Write writes the titles and the rows.
func (g Grid) Write(w io.Writer) error {
	out := newOutput(w)
	g.write(out)
	return out.Flush()
}

// titleRow is the row index that stands for the header.
const titleRow = -1

// text returns the content of a cell. An empty cell becomes "-", so that tools such as awk can count fields.
func (g Grid) text(row, column int) string {
	if row == titleRow {
		return strings.ToUpper(g.Titles[column])
	}
	return cmp.Or(strings.TrimSpace(text.Line(g.Cell(row, column))), "-")
}

// fit returns the width of each column before the message, and the offset at which the message starts. A column that
// moves under its row has the width 0.
func (g Grid) fit(terminal int) (widths []int, offset int) {
	widths = make([]int, len(g.Titles)-1)
	copy(widths, g.above)
	for column := range widths {
		for row := titleRow; row < g.Rows; row++ {
			if width := utf8.RuneCountInString(g.text(row, column)); width <= maxPadding {
				widths[column] = max(widths[column], width)
			}
		}
		offset += widths[column] + gutter
	}
	for _, title := range g.movable {
		if column := slices.Index(g.Titles, title); column >= 0 && terminal > 0 && offset-gutter > terminal {
			offset -= widths[column] + gutter
			widths[column] = 0
		}
	}
	return widths, offset
}

// write returns the widths that it used.
func (g Grid) write(out output) []int {
	widths, offset := g.fit(out.width)
	beside := out.width-offset >= minMessageWidth && !slices.Contains(widths, 0)
	first := titleRow
	if g.above != nil {
		first = 0
	}
	for row := first; row < g.Rows; row++ {
		lead, moved := g.split(row, widths)
		switch message := g.text(row, len(widths)); {
		case out.width == 0:
			fmt.Fprintln(out, lead+message)
		case beside:
			fmt.Fprintln(out, lead+Wrapped(message, offset, out.width))
		default:
			fmt.Fprintln(out, strings.TrimRight(lead, " "))
			for _, line := range []string{moved, message} {
				if row != titleRow && line != "" && line != "-" {
					out.paragraph(messageIndent, line)
				}
			}
		}
	}
	return widths
}

// split returns a row's padded cells, and those that have moved, each with its title.
func (g Grid) split(row int, widths []int) (lead, moved string) {
	var line strings.Builder
	var titled []string
	for column, width := range widths {
		switch cell := g.text(row, column); {
		case width > 0:
			line.WriteString(cell)
			line.WriteString(strings.Repeat(" ", gutter+max(0, width-utf8.RuneCountInString(cell))))
		case cell != "-":
			titled = append(titled, strings.ToLower(g.Titles[column])+": "+cell)
		}
	}
	return line.String(), strings.Join(titled, ", ")
}

// paragraph writes an indented line, which on a terminal breaks between words.
func (out output) paragraph(indent int, line string) {
	if out.width > 0 {
		line = Wrapped(line, indent, out.width)
	}
	fmt.Fprintf(out, "%*s%s\n", indent, "", line)
}

// Wrapped breaks a text that starts at the column indent into lines of at most width. Words stay whole.
func Wrapped(message string, indent, width int) string {
	var lines strings.Builder
	at := indent
	for word := range strings.FieldsSeq(message) {
		size := utf8.RuneCountInString(word)
		switch {
		case at == indent:
		case at+1+size > width:
			lines.WriteString("\n" + strings.Repeat(" ", indent))
			at = indent
		default:
			lines.WriteByte(' ')
			at++
		}
		lines.WriteString(word)
		at += size
	}
	return lines.String()
}
