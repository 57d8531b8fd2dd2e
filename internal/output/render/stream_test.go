package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"gleaner.dev/gleaner/internal/testing/testkit"
)

// fleet has clusters without findings before, between and after those with some.
func fleet() []Result {
	sized := sample()
	sized.Findings[1].Impact.StorageBytes, sized.Findings[1].Team = 1<<30, "payments"
	sized.Notes = []string{"a note"}
	return []Result{
		FromScan(sampleScan()[2]).InContext("a"), sample().InContext("b"), Failed(errors.New("no route")).InContext("c"),
		sized.InContext("d-longer"), sized.InContext("e"), FromScan(sampleScan()[2]).InContext("f"),
	}
}

// streamed checks that each part is written out, in whole lines, before the next is added.
func streamed(t *testing.T, format string, parts []Result) string {
	t.Helper()
	var out bytes.Buffer
	stream, err := NewStream(&out, format)
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		before := out.Len()
		if err := stream.Add(part); err != nil {
			t.Fatal(err)
		}
		added := out.String()[before:]
		if len(part.Findings) > 0 && !strings.Contains(added, "reader") || added != "" && !strings.HasSuffix(added, "\n") {
			t.Errorf("-o %s wrote %q for the context %s", format, added, part.Context)
		}
	}
	if err := stream.Close("Not run: others."); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAStreamHoldsWhatTheGatheredResultDoes(t *testing.T) {
	all := fleet()
	for _, parts := range [][]Result{all, all[:1], all[3:], all[2:3]} {
		for _, format := range []string{"csv", "junit"} {
			testkit.Same(t, written(t, format, Merge(parts...)), streamed(t, format, parts))
		}
		for _, format := range []string{"json", "yaml", "sarif"} {
			testkit.Same(t, canonical(t, written(t, format, Merge(parts...))), canonical(t, streamed(t, format, parts)))
		}
	}
	testkit.Same(t, written(t, "name", Merge(all...)), streamed(t, "name", all))
	// One cluster's lines must already be safe beside those of the next.
	testkit.Holds(t, "names", streamed(t, "name", all[1:2]), "--context=b --namespace=shop -- secret/db\n")
}

func canonical(t *testing.T, document string) string {
	t.Helper()
	if strings.HasPrefix(document, "{") && !json.Valid([]byte(document)) {
		t.Fatalf("this is not JSON:\n%s", document)
	}
	converted, err := yaml.YAMLToJSONStrict([]byte(document))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, document)
	}
	return string(converted)
}

func TestAStreamedTableHasOneHeaderAndSumsUpAllClusters(t *testing.T) {
	parts := fleet()
	known := Baseline{known: map[findingKey]bool{keyOf(&parts[1].Findings[0]): true}}
	for i := range parts {
		parts[i] = parts[i].Against(known)
	}
	whole := Merge(parts...)
	whole.NotRun = "Not run: others."
	for _, format := range []string{"table", "wide"} {
		table, ending, _ := strings.Cut(streamed(t, format, parts), "\n\n")
		_, want, _ := strings.Cut(written(t, format, whole), "\n\n")
		testkit.Same(t, want, ending)
		testkit.Holds(t, "the ending", ending, "2Gi", "6 findings (5 new)")
		rows := strings.Split(table, "\n")
		testkit.Same(t, 7, len(rows))
		team := slices.Index(strings.Fields(rows[0]), "TEAM")
		testkit.Same(t, []string{"-", "payments"}, []string{strings.Fields(rows[2])[team], strings.Fields(rows[4])[team]})
	}
}

func TestATerminalGetsATableForEachCluster(t *testing.T) {
	var text bytes.Buffer
	out := output{Writer: bufio.NewWriter(&text), width: 200, height: 50}
	stream := &Stream{out: out, parts: streamTable(out), whole: Merge()}
	for _, part := range fleet() {
		if err := stream.Add(part); err != nil {
			t.Fatal(err)
		}
	}
	if err := stream.Close(""); err != nil {
		t.Fatal(err)
	}
	testkit.Holds(t, "the screen", text.String(), "Context a\nNo findings", "Context b\nCONTEXT", "\n\n"+Merge(fleet()...).Totals()+"\n"+Merge(fleet()...).Summary())
	testkit.Same(t, 2, strings.Count(text.String(), "a note"))
}
