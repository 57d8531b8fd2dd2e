package render

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/text"
)

// KeptFormats returns the formats that have a place for Result.Kept.
func KeptFormats() []string { return []string{"table", "wide", "json", "yaml"} }

// keptJSON is the published form of a kept object.
type keptJSON struct {
	Context    string `json:"context,omitempty"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
	Mark       string `json:"mark"`
	Reason     string `json:"reason"`
	Until      string `json:"until,omitempty"`
	Unreadable bool   `json:"untilUnreadable,omitempty"`
	By         string `json:"by,omitempty"`
	Manager    string `json:"manager,omitempty"`
}

func keptObjectsJSON(result Result) iter.Seq[keptJSON] {
	return func(yield func(keptJSON) bool) {
		for _, k := range result.Kept {
			if !yield(keptJSON{
				Context: k.Context, APIVersion: k.APIVersion(), Kind: k.Kind, Namespace: k.Namespace, Name: k.Name, UID: k.UID,
				Mark: k.Key, Reason: k.Value, Until: k.Date, Unreadable: k.Date != "" && k.End.IsZero(), By: k.User, Manager: k.Manager,
			}) {
				return
			}
		}
	}
}

func writeJSONKept(out output, result Result) error {
	if !result.ShowKept {
		return nil
	}
	fmt.Fprint(out, ",\n  \"kept\": ")
	list := &jsonList[keptJSON]{out: out, indent: "  "}
	defer list.end()
	return list.add(keptObjectsJSON(result))
}

func writeYAMLKept(out output, result Result) error {
	switch {
	case len(result.Kept) > 0:
		fmt.Fprintln(out, "kept:")
	case result.ShowKept:
		fmt.Fprintln(out, "kept: []")
	}
	return writeYAMLItems(out, keptObjectsJSON(result))
}

// withKept lists the kept objects under a table of findings, if they were asked for.
func withKept(write func(output, Result) error) func(output, Result) error {
	return func(out output, result Result) error {
		err := write(out, result)
		if err == nil && result.ShowKept {
			writeKeptTable(out, result)
		}
		return err
	}
}

func writeKeptTable(out output, result Result) {
	if len(result.Kept) == 0 {
		fmt.Fprintln(out, "\nNo object is kept.")
		return
	}
	titles := []string{"Context", "Namespace", "Kind", "Name", "Until", "By", "Reason"}
	skipped := 0
	if !slices.ContainsFunc(result.Kept, func(k keepmark.Kept) bool { return k.Context != "" }) {
		skipped = 1
	}
	rows := make([][]string, len(result.Kept))
	for i, k := range result.Kept {
		until, by := cmp.Or(k.Date, "for good"), k.User
		if k.Date != "" && k.End.IsZero() {
			until = fmt.Sprintf("for good (cannot read %q)", text.Clip(k.Date, 30))
		}
		if k.Manager != "" {
			by = "via " + k.Manager
		}
		rows[i] = []string{k.Context, k.Namespace, k.Kind, k.Name, until, by, k.Value}[skipped:]
	}
	fmt.Fprintln(out)
	Grid{Titles: titles[skipped:], Rows: len(rows), Cell: func(row, column int) string { return rows[row][column] }, movable: []string{"By", "Until", "Context"}}.write(out)
	fmt.Fprintf(out, "\n%s.\n", text.Count(len(rows), "kept object"))
}
