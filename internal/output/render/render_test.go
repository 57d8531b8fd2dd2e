package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

const markup = "<script>alert(1)</script> [a](http://example.test) `b` | {0} @all \x1b[2J\u009b\u202e\nnext & ]]>"

func found(group, kind, namespace, name, reason, message string) scan.Finding {
	id := object.ID{Group: group, Kind: kind, Namespace: namespace, Name: name}
	return scan.Finding{Head: object.Head{ID: id, Version: "v1", UID: "uid-" + name}, Reason: reason, Message: message, Confidence: v1alpha1.ConfidenceHigh}
}

func sampleScan() []*scan.Result {
	started := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	return []*scan.Result{
		{Policy: "unused-secrets", Started: started, Findings: []scan.Finding{found("", "Secret", "shop", "db", "Unused", "Nothing refers to it.")}},
		{Policy: "applyset-leaks", Started: started, Findings: []scan.Finding{
			found("rbac.authorization.k8s.io", "ClusterRole", "", "reader", "ParentMissing", "The parent of its ApplySet is gone, so no apply will prune it."),
		}},
		{Policy: "helm-leaks", Started: started},
	}
}

func sample() Result { return FromScan(sampleScan()...) }

// awkward has everything that a format could trip over.
func awkward() Result {
	doubtful := found("rbac.authorization.k8s.io", "Role", "shop", "system:a b<i>", "<b>", markup)
	doubtful.Confidence = v1alpha1.ConfidenceLow
	broken := &scan.Result{Policy: "broken", Findings: []scan.Finding{doubtful}, Errors: []scan.Error{{Message: markup}}, Notes: []string{markup}, Warnings: []string{markup}}
	blind := &scan.Result{Policy: "blind", Errors: []scan.Error{{Message: "list Pods: forbidden"}}}
	return Merge(FromScan(append(sampleScan(), broken, blind)...).InContext("arn:aws:eks:cluster/prod"), Failed(errors.New("no route")).InContext("edge"))
}

func written(t testing.TB, format string, result Result) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, result); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTableHasOneLineForEachFindingInAPipe(t *testing.T) {
	testkit.Same(t, `POLICY          NAMESPACE  KIND         NAME    REASON         MESSAGE
applyset-leaks  -          ClusterRole  reader  ParentMissing  The parent of its ApplySet is gone, so no apply will prune it.
unused-secrets  shop       Secret       db      Unused         Nothing refers to it.

2 findings from 3 policies.
`, written(t, "table", sample()))
}

func TestTableFitsATerminal(t *testing.T) {
	for width, want := range map[int]string{
		64: `POLICY          NAMESPACE  KIND         NAME    REASON
applyset-leaks  -          ClusterRole  reader  ParentMissing
    The parent of its ApplySet is gone, so no apply will prune
    it.
unused-secrets  shop       Secret       db      Unused
    Nothing refers to it.
`,
		112: `POLICY          NAMESPACE  KIND         NAME    REASON         MESSAGE
applyset-leaks  -          ClusterRole  reader  ParentMissing  The parent of its ApplySet is gone, so no apply
                                                               will prune it.
unused-secrets  shop       Secret       db      Unused         Nothing refers to it.
`,
	} {
		testkit.Same(t, want+"\n2 findings from 3 policies.\n", onTerminal(t, width, sample()))
	}
}

func onTerminal(t *testing.T, width int, result Result) string {
	t.Helper()
	var text bytes.Buffer
	out := output{Writer: bufio.NewWriter(&text), width: width}
	if err := errors.Join(writeTable(out, result), out.Flush()); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestColumnsThatDoNotFitMoveUnderTheirRow(t *testing.T) {
	result := sample()
	for i := range result.Findings {
		result.Findings[i].Outcome, result.Findings[i].FirstSeen = v1alpha1.OutcomeReported, result.Time
	}
	testkit.Holds(t, "80 columns", onTerminal(t, 80, result), `unused-secrets  shop       Secret       db      Unused         reported
    first seen: 2026-01-02T03:04:05Z
    Nothing refers to it.
`)
	fleet := Merge(result.InContext("production-eu-west"), Failed(errors.New("no route")))
	fleet.Notes = []string{strings.Repeat("a long note ", 20)}
	for width := 32; width <= 200; width++ {
		table := onTerminal(t, width, fleet)
		testkit.Holds(t, fmt.Sprint(width, " columns"), table, "production-eu-west", "applyset-leaks", "reader", "ParentMissing", "reported", "2026-01-02T03:04:05Z")
		for line := range strings.SplitSeq(table, "\n") {
			if len(line) > width {
				t.Fatalf("a line is wider than %d columns:\n%s", width, table)
			}
		}
	}
}

func TestSummaryNeverPassesAnIncompleteScanOffAsClean(t *testing.T) {
	testkit.Same(t, "No findings from 1 policy.\n", written(t, "table", FromScan(&scan.Result{Policy: "a"})))
	testkit.Same(t, "No findings from 1 policy. The scan is incomplete (1 error): there may be more.\n",
		written(t, "table", FromScan(&scan.Result{Policy: "a", Errors: []scan.Error{{Message: "forbidden"}}})))
	testkit.Same(t, "3 findings (1 of low confidence) from 5 policies. The scan is incomplete (3 errors): there may be more.", awkward().Summary())
}

func TestJSONHasTheFixedShape(t *testing.T) {
	testkit.Same(t, "{\n  \"complete\": true,\n  \"findings\": [],\n  \"errors\": []\n}\n", written(t, "json", FromScan()))
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(written(t, "json", FromScan(sampleScan()[0])))); err != nil {
		t.Fatal(err)
	}
	testkit.Same(t, `{"complete":true,"findings":[{"policy":"unused-secrets","apiVersion":"v1","kind":"Secret","namespace":"shop","name":"db",`+
		`"uid":"uid-db","reason":"Unused","confidence":"high","message":"Nothing refers to it."}],"errors":[]}`, compact.String())
}

func TestStreamedJSONIsWhatOneEncodingWouldGive(t *testing.T) {
	result := manyFindings(100_000)
	result.Errors = []string{"a", "b"}
	want, err := json.MarshalIndent(document{result.Complete, slices.Collect(findingsJSON(result)), result.Errors}, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	if written(t, "json", result) != string(want)+"\n" {
		t.Error("the two differ")
	}
}

func TestOrderOfPoliciesChangesNoFormat(t *testing.T) {
	forward := sampleScan()
	for _, result := range forward {
		result.Errors = []scan.Error{{Message: "shared"}, {Message: "own of " + result.Policy}}
	}
	backward := slices.Clone(forward)
	slices.Reverse(backward)
	for _, format := range Formats() {
		testkit.Same(t, written(t, format, FromScan(forward...)), written(t, format, FromScan(backward...)))
	}
	testkit.Same(t, "applyset-leaks, helm-leaks, unused-secrets: shared", FromScan(forward...).Errors[0])
}

func TestNoFormatLetsTextDriveATerminal(t *testing.T) {
	for _, format := range Formats() {
		text := written(t, format, awkward()) + strings.Join(Remarks(format, awkward()), "\n")
		if at := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }); at >= 0 {
			t.Errorf("%s holds a control character at %q", format, text[max(0, at-20):at+1])
		}
	}
}

func TestDeadClusterDoesNotHideTheOthers(t *testing.T) {
	live := sample()
	fleet := Merge(live.InContext("west"), Failed(errors.New("no route")).InContext("edge"), live.InContext("east"))
	var contexts []string
	for _, finding := range fleet.Findings {
		contexts = append(contexts, finding.Context)
	}
	testkit.Same(t, []string{"east", "east", "west", "west"}, contexts)
	testkit.Same(t, []string{"error: context edge: no route"}, Remarks("json", fleet))
	testkit.Same(t, false, fleet.Complete)
	testkit.Same(t, written(t, "junit", sample()), written(t, "junit", live))
}

func TestNotesReachTheUserInEveryFormat(t *testing.T) {
	result := FromScan(&scan.Result{Policy: "prune-leftovers", Notes: []string{"needs a desired set"}})
	for _, format := range Formats() {
		if text := written(t, format, result) + strings.Join(Remarks(format, result), "\n"); !strings.Contains(text, "needs a desired set") {
			t.Errorf("%s loses the note:\n%s", format, text)
		}
	}
}

func TestReportShowsOutcomeAndFirstSeen(t *testing.T) {
	when := metav1.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	report := &v1alpha1.Report{ObjectMeta: metav1.ObjectMeta{Name: "old"}, Spec: v1alpha1.ReportSpec{
		ScanTime: &when, Complete: true, Backup: "20260102-030405-k3xq7m",
		ResourceInfo: []v1alpha1.ResourceInfo{
			{APIVersion: "v1", Kind: "Pod", Namespace: "a", Name: "y", Message: "Done.", FirstSeen: &when, Outcome: v1alpha1.OutcomePending, OutcomeDetail: "minAge"},
			{Resource: v1alpha1.ResourceRef{APIVersion: "v1", Kind: "Pod", Namespace: "a", Name: "x"}, Outcome: v1alpha1.OutcomeDeleted},
		},
	}}
	testkit.Same(t, `POLICY  NAMESPACE  KIND  NAME  REASON  OUTCOME  FIRST SEEN            MESSAGE
old     a          Pod   x     -       deleted  -                     -
old     a          Pod   y     -       pending  2026-01-02T03:04:05Z  Done. [pending: minAge]

note: to undo this run: gleaner restore 20260102-030405-k3xq7m
2 findings (1 deleted, 1 pending) from 1 policy.
`, written(t, "table", FromReport(report)))
}

func TestUnknownFormatNamesTheNearest(t *testing.T) {
	if err := CheckFormat("jsn"); err == nil || !strings.HasSuffix(err.Error(), `did you mean "json"?`) {
		t.Errorf("got %v", err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFailedWriteIsAnError(t *testing.T) {
	for _, format := range Formats() {
		if err := Write(fullDisk{}, format, sample()); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func manyFindings(n int) Result {
	large := &scan.Result{Policy: "unused-configmaps"}
	for i := range n {
		namespace, name := fmt.Sprintf("team-%04d", i/100), fmt.Sprintf("settings-%06d", i)
		large.Findings = append(large.Findings, found("", "ConfigMap", namespace, name, "Unused", "No Pod, template or custom resource refers to it."))
	}
	return FromScan(large)
}

func BenchmarkWrite50000(b *testing.B) {
	result := manyFindings(50_000)
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := Write(io.Discard, format, result); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
