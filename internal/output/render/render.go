package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"gleaner.dev/gleaner/internal/text"
)

// output is a buffered writer. It remembers its first error and returns it from Flush, so single writes need no check.
type output struct {
	*bufio.Writer
	// width and height are those of the terminal, and 0 for a pipe or a file.
	width, height int
}

func newOutput(w io.Writer) output {
	width, height := terminalSize(w)
	return output{Writer: bufio.NewWriterSize(w, 64<<10), width: width, height: height}
}

type format struct {
	name  string
	write func(output, Result) error
	// stream is nil for a format that opens with a summary of all findings.
	stream func(output) partWriter
}

func formats() []format {
	return []format{
		{"table", withKept(writeTableOrOverview), streamTable},
		{"wide", withKept(writeWide), streamWide},
		{"name", writeNames, streamNames},
		{"json", writeJSON, streamJSON},
		{"yaml", writeYAML, streamYAML},
		{"csv", inOnePart(streamCSV), streamCSV},
		{"markdown", writeMarkdown, nil},
		{"html", writeHTML, nil},
		{"sarif", inOnePart(streamSARIF), streamSARIF},
		{"junit", inOnePart(streamJUnit), streamJUnit},
	}
}

// Formats returns the names that Write takes. The first is the default.
func Formats() []string {
	var names []string
	for _, format := range formats() {
		names = append(names, format.name)
	}
	return names
}

// CheckFormat refuses an unknown format, so that a command can do so before it scans.
func CheckFormat(name string) error {
	_, err := findFormat(name)
	return err
}

func findFormat(name string) (format, error) {
	for _, format := range formats() {
		if format.name == cmp.Or(name, "table") {
			return format, nil
		}
	}
	return format{}, fmt.Errorf("unknown output format %q (use %s)%s", name, strings.Join(Formats(), ", "), text.Suggest(name, Formats()))
}

// Write writes the result in a format. See Remarks for what goes to stderr beside it.
func Write(w io.Writer, name string, result Result) error {
	format, err := findFormat(name)
	if err != nil {
		return err
	}
	out := newOutput(w)
	if err := format.write(out, result.ordered(format.name)); err != nil {
		return err
	}
	return out.Flush()
}

// TerminalWidth returns the width of the terminal that w writes to, or 0 for a pipe or a file.
func TerminalWidth(w io.Writer) int {
	width, _ := terminalSize(w)
	return width
}

func terminalSize(w io.Writer) (width, height int) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, 0
	}
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0, 0
	}
	return width, height
}
