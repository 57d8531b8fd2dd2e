// Package yamlfault says where and why a text is not valid YAML.
package yamlfault

import (
	"errors"
	"io"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

const noBreakSpace = "\u00A0"

// Find returns the line of the first syntax error, or 0 if there is none, and a hint if the mistake is a well-known one.
// It looks for the shortest run of lines that fails in the same way, because the parser's own line number is often
// that of an enclosing block.
func Find(text string) (line int, hint string) {
	err := check(text)
	if err == nil {
		return 0, ""
	}
	var ends []int
	end := 0
	for content := range strings.Lines(text) {
		end += len(content)
		ends = append(ends, end)
	}
	faulty := sort.Search(len(ends)-1, func(i int) bool {
		partErr := check(text[:ends[i]])
		return partErr != nil && partErr.Error() == err.Error()
	})
	return faulty + 1, commonMistake(text[:ends[faulty]])
}

func check(text string) error {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(&yaml.Node{}); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// commonMistake returns a clearer message than the parser's for a well-known mistake in the last line of text, or "".
func commonMistake(text string) string {
	text = strings.TrimSuffix(text, "\n")
	lastStart := strings.LastIndexByte(text, '\n') + 1
	lastTwo := text[strings.LastIndexByte(text[:max(lastStart-1, 0)], '\n')+1:]
	switch last := strings.TrimLeft(text[lastStart:], " "); {
	case strings.HasPrefix(last, "```"):
		return "remove the Markdown fence"
	case strings.HasPrefix(last, "\t"):
		return "indent with spaces, not tabs"
	case strings.Contains(lastTwo, noBreakSpace):
		return "there is a no-break space on this line or the one before it, as text copied from a web page has"
	case strings.HasPrefix(last, "{{"):
		return "it is a template that has not been rendered"
	case strings.HasPrefix(strings.TrimSpace(text), "//") || strings.HasPrefix(strings.TrimSpace(lastTwo), "//"):
		return "neither YAML nor JSON has // comments"
	}
	return ""
}
