package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/impact"
)

// findingJSON is the published form of a finding in JSON, YAML and SARIF.
type findingJSON struct {
	Context       string              `json:"context,omitempty"`
	Policy        string              `json:"policy"`
	APIVersion    string              `json:"apiVersion"`
	Kind          string              `json:"kind"`
	Namespace     string              `json:"namespace"`
	Name          string              `json:"name"`
	UID           string              `json:"uid"`
	Reason        string              `json:"reason"`
	Confidence    v1alpha1.Confidence `json:"confidence"`
	Message       string              `json:"message"`
	LastUsed      time.Time           `json:"lastUsed,omitzero"`
	FirstSeen     time.Time           `json:"firstSeen,omitzero"`
	ActAt         time.Time           `json:"actAt,omitzero"`
	Outcome       v1alpha1.Outcome    `json:"outcome,omitempty"`
	OutcomeDetail string              `json:"outcomeDetail,omitempty"`
	New           *bool               `json:"new,omitempty"`
	Created       time.Time           `json:"created,omitzero"`
	Team          string              `json:"team,omitempty"`
	App           string              `json:"app,omitempty"`
	Impact        impact.Impact       `json:"impact,omitzero"`
}

func jsonOf(f *scan.Finding) findingJSON {
	return findingJSON{
		Context: f.Context, Policy: f.Policy, APIVersion: f.APIVersion(), Kind: f.Kind, Namespace: f.Namespace, Name: f.Name, UID: f.UID,
		Reason: f.Reason, Confidence: f.Confidence, Message: f.Message,
		LastUsed: f.LastUsed, FirstSeen: f.FirstSeen, ActAt: f.ActAt, Outcome: f.Outcome, OutcomeDetail: f.OutcomeDetail, New: f.New,
		Created: f.Created, Team: f.Team, App: f.App, Impact: f.Impact,
	}
}

func findingsJSON(result Result) iter.Seq[findingJSON] {
	return func(yield func(findingJSON) bool) {
		for i := range result.Findings {
			if !yield(jsonOf(&result.Findings[i])) {
				return
			}
		}
	}
}

// writeJSON encodes one finding at a time, because encoding the whole document would hold all findings in memory twice.
func writeJSON(out output, result Result) error {
	fmt.Fprintf(out, "{\n  \"complete\": %t,\n  \"findings\": ", result.Complete)
	findings := &jsonList[findingJSON]{out: out, indent: "  "}
	if err := findings.add(findingsJSON(result)); err != nil {
		return err
	}
	findings.end()
	err := errors.Join(writeJSONKept(out, result), writeJSONErrors(out, result))
	fmt.Fprint(out, "\n}\n")
	return err
}

func writeJSONErrors(out output, result Result) error {
	fmt.Fprint(out, ",\n  \"errors\": ")
	list := &jsonList[string]{out: out, indent: "  "}
	defer list.end()
	return list.add(slices.Values(result.Errors))
}

// jsonParts writes the fields of writeJSON, with "complete" last, when it is known.
type jsonParts struct{ findings jsonList[findingJSON] }

func streamJSON(out output) partWriter {
	return &jsonParts{jsonList[findingJSON]{out: out, lead: "{\n  \"findings\": ", indent: "  "}}
}

func (j *jsonParts) add(part Result) error { return j.findings.add(findingsJSON(part)) }

func (j *jsonParts) end(whole Result) error {
	j.findings.end()
	err := writeJSONErrors(j.findings.out, whole)
	fmt.Fprintf(j.findings.out, ",\n  \"complete\": %t\n}\n", whole.Complete)
	return err
}

// jsonList writes an array, whose key has the indent. What it has written after a call of add ends with a whole line, so
// that a message on stderr never lands inside one. The comma between two calls' items therefore starts a line.
type jsonList[T any] struct {
	out output
	// lead is the text before the array. It waits for the first item, since it ends in the middle of a line.
	lead    string
	indent  string
	started bool
}

func (l *jsonList[T]) add(items iter.Seq[T]) error {
	before, wrote := l.lead+"[\n"+l.indent+"  ", false
	if l.started {
		before = l.indent + ", "
	}
	err := eachJSON(items, l.indent+"  ", func(encoded []byte) {
		fmt.Fprintf(l.out, "%s%s", before, encoded)
		before, wrote = ",\n"+l.indent+"  ", true
	})
	if wrote {
		fmt.Fprintln(l.out)
		l.started = true
	}
	return err
}

func (l *jsonList[T]) end() {
	if l.started {
		fmt.Fprintf(l.out, "%s]", l.indent)
	} else {
		fmt.Fprint(l.out, l.lead+"[]")
	}
}

// eachJSON calls visit with the JSON of each item, which is valid until the next.
func eachJSON[T any](items iter.Seq[T], indent string, visit func([]byte)) error {
	var encoded bytes.Buffer
	encoder := newJSONEncoder(&encoded, indent)
	for item := range items {
		encoded.Reset()
		if err := encoder.Encode(item); err != nil {
			return err
		}
		visit(bytes.TrimSuffix(encoded.Bytes(), []byte("\n")))
	}
	return nil
}

func newJSONEncoder(out io.Writer, indent string) *json.Encoder {
	encoder := json.NewEncoder(controlEscaper{out})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")
	return encoder
}

// controlEscaper escapes characters that are valid in JSON, but that a terminal would interpret or that YAML forbids.
// Each Write must be given a whole document.
type controlEscaper struct{ io.Writer }

func (e controlEscaper) Write(document []byte) (int, error) {
	start := 0
	for at := 0; at < len(document); {
		if document[at] < unicode.MaxASCII {
			at++
			continue
		}
		r, size := utf8.DecodeRune(document[at:])
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xfeff || r == 0xfffe || r == 0xffff {
			if _, err := fmt.Fprintf(e.Writer, `%s\u%04x`, document[start:at], r); err != nil {
				return start, err
			}
			start = at + size
		}
		at += size
	}
	written, err := e.Writer.Write(document[start:])
	return start + written, err
}
