package manifest

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"gleaner.dev/gleaner/internal/yamlfault"
)

// splitAbove is the size above which a list is parsed one item at a time, because the YAML library needs many times a
// document's size in memory. In a smaller list, one item may use another's anchors.
const splitAbove = 1 << 20

// yamlDocument collects the lines of one document, and passes on the items of a long list as they end.
type yamlDocument struct {
	*file
	start int
	text  []byte

	// inItems is true from the line "items:" to the next top-level key. starts locates the items that are still in text.
	inItems bool
	indent  int
	starts  []itemStart
	// items is set once an item has been passed on. Its lines are then removed from text, and removedLines counts them
	// so that errors after itemsLine can be given their line in the file.
	items                   *list
	itemsLine, removedLines int
}

type itemStart struct{ offset, line int }

func (f *file) readYAML() error {
	d := &yamlDocument{file: f, start: f.stream.Line()}
	for {
		if ahead := f.stream.Ahead(len(logStart)); len(d.text) > 0 && endsDocument(ahead) {
			return d.finish()
		}
		number := f.stream.Line()
		line, err := f.stream.ReadLine()
		if errors.Is(err, io.EOF) {
			return d.finish()
		}
		if err != nil {
			return f.streamError(err, d.current())
		}
		if err := d.add(line, number); err != nil {
			return err
		}
	}
}

func endsDocument(ahead string) bool {
	return isMarker(strings.TrimPrefix(ahead, byteOrderMark)) || strings.HasPrefix(ahead, logStart) || ahead == "\x1a"
}

// current is the line of the object being read.
func (d *yamlDocument) current() int {
	if len(d.starts) > 0 {
		return d.starts[len(d.starts)-1].line
	}
	return d.start
}

func (d *yamlDocument) add(line string, number int) error {
	if d.inItems {
		if err := d.addToItems(line, number); err != nil {
			return err
		}
	} else if rest, found := strings.CutPrefix(line, "items:"); found && d.itemsLine == 0 && isBlank(rest) {
		d.inItems, d.indent, d.itemsLine = true, -1, number
	}
	if d.text = append(d.text, line...); len(d.text) > maxObjectBytes {
		return d.tooLarge(d.current())
	}
	return nil
}

func (d *yamlDocument) addToItems(line string, number int) error {
	indent := indentOf(line)
	if d.indent >= 0 && indent > d.indent || isBlank(line) {
		return nil
	}
	d.inItems = isDash(line[indent:]) && (d.indent < 0 || indent == d.indent)
	if d.items != nil || len(d.text) > splitAbove {
		if err := d.passItems(number); err != nil {
			return err
		}
	}
	if d.inItems {
		d.indent, d.starts = indent, append(d.starts, itemStart{len(d.text), number})
	} else {
		d.starts = nil
	}
	return nil
}

func indentOf(line string) int {
	i := 0
	for i < len(line) && line[i] == ' ' {
		i++
	}
	return i
}

func isDash(text string) bool {
	return text != "" && text[0] == '-' && (len(text) == 1 || isSpace(text[1]))
}

// passItems converts and delivers the collected items. before is the number of the line that follows them.
func (d *yamlDocument) passItems(before int) error {
	if len(d.starts) == 0 {
		return nil
	}
	if d.items == nil {
		d.items = &list{}
	}
	for i, start := range d.starts {
		end := len(d.text)
		if i+1 < len(d.starts) {
			end = d.starts[i+1].offset
		}
		sequence, err := d.convert(string(d.text[start.offset:end]), start.line)
		if err != nil {
			return err
		}
		item := value{json: sequence.json[1 : len(sequence.json)-1], line: start.line}
		if sequence.json[0] != '[' || len(sequence.itemLines) != 1 {
			return d.errorf(start.line, "this item does not end where the next one starts")
		}
		if sequence.node != nil {
			item.node = sequence.node.Content[0]
		}
		if err := d.item(d.items, item); err != nil {
			return err
		}
	}
	d.removedLines += before - d.starts[0].line
	d.text, d.starts = d.text[:d.starts[0].offset], d.starts[:0]
	return nil
}

func (d *yamlDocument) finish() error {
	if d.items == nil {
		whole, err := d.convert(string(d.text), d.start)
		if err != nil {
			return err
		}
		return d.document(whole)
	}
	if err := d.passItems(d.stream.Line()); err != nil {
		return err
	}
	rest, err := d.convert(string(d.text), d.start)
	if placed := (*Error)(nil); errors.As(err, &placed) && placed.Line > d.itemsLine {
		placed.Line += d.removedLines
	}
	if err != nil {
		return err
	}
	return d.endStreamed(d.items, rest)
}

// convert turns one YAML document into JSON. line is where the document starts in the file.
func (f *file) convert(text string, line int) (value, error) {
	if err := f.checkUTF8(text, line); err != nil {
		return value{}, err
	}
	roots, err := parseYAML(text)
	switch {
	case err != nil:
		return value{}, f.syntaxError(text, line, err)
	case len(roots) == 0:
		return value{json: "null", line: line}, nil
	case len(roots) > 1:
		return value{}, f.errorf(line, "documents are separated by an unusual line break")
	}
	return f.fromNode(shift(roots[0], line-1), len(text))
}

func parseYAML(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

func shift(node *yaml.Node, lines int) *yaml.Node {
	node.Line += lines
	for _, child := range node.Content {
		shift(child, lines)
	}
	return node
}

func (f *file) syntaxError(text string, start int, err error) error {
	faulty, hint := yamlfault.Find(text)
	line := start + faulty - 1
	switch problem := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(err.Error(), ""); {
	case strings.Contains(problem, "anchor '"):
		// The name is left out: it may be a password that starts with a star.
		return f.errorf(line, "a value starts with * but names no anchor; if it is text, put it in quotes")
	case strings.Contains(problem, "max depth"):
		return f.tooDeep(line)
	case strings.Contains(problem, "end of stream"):
		return f.errorf(line, "a quote is never closed; is the file cut short?")
	default:
		return f.errorf(line, "this is not valid YAML: %s", cmp.Or(hint, problem))
	}
}
