package render

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
)

// writeYAML derives the YAML from the JSON output, so that the two cannot differ. It does not use a YAML library, because
// those write text that starts with a line break as a block that they cannot read back. A JSON string is always a valid
// YAML string.
func writeYAML(out output, result Result) error {
	fmt.Fprintf(out, "complete: %t\n", result.Complete)
	parts := &yamlParts{out: out}
	return errors.Join(parts.add(result), parts.endLists(result), writeYAMLKept(out, result))
}

// yamlParts writes "complete" last, when it is known.
type yamlParts struct {
	out     output
	started bool
}

func streamYAML(out output) partWriter { return &yamlParts{out: out} }

func (y *yamlParts) add(part Result) error {
	if len(part.Findings) > 0 && !y.started {
		fmt.Fprintln(y.out, "findings:")
		y.started = true
	}
	return writeYAMLItems(y.out, findingsJSON(part))
}

func (y *yamlParts) end(whole Result) error {
	err := y.endLists(whole)
	fmt.Fprintf(y.out, "complete: %t\n", whole.Complete)
	return err
}

func (y *yamlParts) endLists(whole Result) error {
	if !y.started {
		fmt.Fprintln(y.out, "findings: []")
	}
	if len(whole.Errors) == 0 {
		fmt.Fprintln(y.out, "errors: []")
		return nil
	}
	fmt.Fprintln(y.out, "errors:")
	return writeYAMLItems(y.out, slices.Values(whole.Errors))
}

func writeYAMLItems[T any](out output, items iter.Seq[T]) error {
	word, keyword := regexp.MustCompile(`^[A-Za-z][\w./-]*$`), regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	scalar := func(value gjson.Result) string {
		if word.MatchString(value.Str) && !keyword.MatchString(value.Str) {
			return value.Str
		}
		return value.Raw
	}
	return eachJSON(items, "", func(encoded []byte) { writeYAMLItem(out, gjson.ParseBytes(encoded), scalar) })
}

func writeYAMLItem(out output, item gjson.Result, scalar func(gjson.Result) string) {
	if !item.IsObject() {
		fmt.Fprintf(out, "- %s\n", scalar(item))
		return
	}
	lead := "-"
	for key, value := range item.ForEach {
		if value.IsObject() {
			fmt.Fprintf(out, "%s %s:\n", lead, key.Str)
			for key, value := range value.ForEach {
				fmt.Fprintf(out, "    %s: %s\n", key.Str, scalar(value))
			}
		} else {
			fmt.Fprintf(out, "%s %s: %s\n", lead, key.Str, scalar(value))
		}
		lead = " "
	}
}
