package render

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// document is the whole output of "-o json".
type document struct {
	Complete bool          `json:"complete"`
	Findings []findingJSON `json:"findings"`
	Errors   []string      `json:"errors"`
}

func withMessage(message string) Result {
	return FromScan(&scan.Result{Policy: "p", Findings: []scan.Finding{found("", "Pod", "a", "b", "R", message)}})
}

func TestJSONAndYAMLKeepEveryText(t *testing.T) {
	tricky := []string{"no", "on", "~", "null", "0o7", "1e3", "12:30", "2026-01-02", "<<", "=", " ", "\n", "\t", "\r", "- ", "#", ": ", "a", "'", `"`, "\u0085", "\u2028", "\ufeff", "\x7f", "\u202e", "😀"}
	texts := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOfN(rapid.SampledFrom(tricky), 0, 4), func(s []string) string { return strings.Join(s, "") }))
	for seed := range 2000 {
		want := withMessage(texts.Example(seed))
		want.Errors = []string{want.Findings[0].Message}
		var fromJSON, fromYAML document
		if err := json.Unmarshal([]byte(written(t, "json", want)), &fromJSON); err != nil {
			t.Fatal(err)
		}
		// This reader follows YAML 1.1, as kubectl does, and converts no number or boolean back to a string.
		converted, err := yaml.YAMLToJSON([]byte(written(t, "yaml", want)))
		if err == nil {
			err = json.Unmarshal(converted, &fromYAML)
		}
		if err != nil {
			t.Fatalf("%q: %v", want.Errors[0], err)
		}
		testkit.Same(t, []findingJSON{jsonOf(&want.Findings[0])}, fromJSON.Findings)
		testkit.Same(t, want.Findings[0].Message, fromJSON.Findings[0].Message)
		testkit.Same(t, fromJSON, fromYAML)
	}
}

func TestCSVCellsCannotBecomeFormulas(t *testing.T) {
	for message, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "' =1", "\r=1": "' =1", "＝1": "'＝1",
		"a;=1+1": "a;'=1+1", `a;"=1`: `a;'"=1`, "a\n=1": "a\n'=1", "\n=1": "\n'=1", "a;\n\n=1": "a;\n\n'=1", "two\r\nlines": "two\nlines",
		`app=shop, "quoted"; fine - yes`: `app=shop, "quoted"; fine - yes`,
	} {
		records, err := csv.NewReader(strings.NewReader(written(t, "csv", withMessage(message)))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		testkit.Same(t, []string{"p", "v1", "Pod", "a", "b", "uid-b", "R", "high", want, "", "", "", "", ""}, records[1][:14])
		testkit.Same(t, "message", records[0][8])
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	result := withMessage("<img src=x> ![a](https://e.test) www.e.test `c` *d* a|b @all #12\nnext")
	result.Notes = []string{"1. one", "- two"}
	testkit.Same(t, "## Gleaner findings\n\n1 finding from 1 policy.\n\n"+
		"| Policy | Namespace | Kind | Name | Reason | Message |\n|---|---|---|---|---|---|\n"+
		"| p | a | Pod | b | R | &lt;img src=x&gt; !\\[a\\](https:&#8288;//e.test) www&#8288;.e.test \\`c\\` \\*d\\* a\\|b @&#8288;all \\#&#8288;12 next |\n"+
		"\n### Notes\n\n- 1\\. one\n- \\- two\n", written(t, "markdown", result))
}

func TestHTMLIsOneInertFile(t *testing.T) {
	page := written(t, "html", awkward())
	if outside := regexp.MustCompile(`<(script|img|link|a|b|i)\b|url\(|@import`).FindString(page); outside != "" {
		t.Errorf("the page holds %q", outside)
	}
	for _, want := range []string{"&lt;script&gt;alert(1)&lt;/script&gt;", "The scan is incomplete", "context edge: no route", "<td>reader</td>"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestSARIFFollowsTheStandard(t *testing.T) {
	empty := gjson.Parse(written(t, "sarif", FromScan()))
	testkit.Same(t, "2.1.0", empty.Get("version").Str)
	// A run without a list of results is one that failed to start.
	testkit.Same(t, "[]", empty.Get("runs.0.results").Raw)
	testkit.Same(t, true, empty.Get("runs.0.invocations.0.executionSuccessful").Bool())

	result := awkward()
	result = result.Against(Baseline{known: map[findingKey]bool{keyOf(&result.Findings[0]): true}})
	run := gjson.Parse(written(t, "sarif", result)).Get("runs.0")
	testkit.Same(t, "gleaner", run.Get("tool.driver.name").Str)
	testkit.Same(t, `["applyset-leaks","blind","broken","helm-leaks","unused-secrets"]`, run.Get("tool.driver.rules.#.id").Raw)
	testkit.Same(t, `["warning","note","warning"]`, run.Get("results.#.level").Raw)
	testkit.Same(t, `["unchanged","new","new"]`, run.Get("results.#.baselineState").Raw)
	testkit.Same(t, "false", run.Get("invocations.0.executionSuccessful").Raw)
	testkit.Same(t, `["error","error","error","warning","note"]`, run.Get("invocations.0.toolExecutionNotifications.#.level").Raw)
	fingerprints := map[string]bool{}
	for _, entry := range run.Get("results").Array() {
		testkit.Same(t, entry.Get("ruleId").Str, run.Get("tool.driver.rules."+entry.Get("ruleIndex").Raw+".id").Str)
		uri := entry.Get("locations.0.physicalLocation.artifactLocation.uri").Str
		if parsed, err := url.Parse(uri); err != nil || parsed.Scheme != "" || parsed.String() != uri {
			t.Errorf("%q is not a relative reference: %v", uri, err)
		}
		fingerprints[entry.Get("partialFingerprints.object/v1").Str] = true
	}
	testkit.Same(t, 3, len(fingerprints))
	if message := run.Get("results.1.message.text").Str; !strings.Contains(message, "[a] (http://example.test) `b` | {{0}}") {
		t.Errorf("a viewer would find a link or a placeholder in %q", message)
	}
}

func TestSARIFHasWhatGitHubRequires(t *testing.T) {
	result := awkward()
	run := gjson.Get(written(t, "sarif", result), "runs.0|@ugly")
	for _, field := range []string{"shortDescription", "fullDescription", "help"} {
		texts := run.Get("tool.driver.rules.#." + field + ".text").Array()
		testkit.Same(t, 5, len(texts))
		for _, words := range texts {
			if len(words.Str) == 0 || len(words.Str) > 1024 {
				t.Errorf("%s is %q", field, words.Str)
			}
		}
	}
	hashes := map[string]bool{}
	for _, entry := range run.Get("results").Array() {
		testkit.Same(t, `{"startLine":1,"startColumn":1,"endLine":1,"endColumn":1}`, entry.Get("locations.0.physicalLocation.region").Raw)
		hashes[entry.Get("partialFingerprints.primaryLocationLineHash").Str] = true
	}
	testkit.Same(t, 3, len(hashes))

	result.Findings[0].Message = "a day older"
	const fingerprints = "results.#.partialFingerprints.primaryLocationLineHash"
	testkit.Same(t, run.Get(fingerprints).Raw, gjson.Get(written(t, "sarif", result), "runs.0."+fingerprints).Raw)
}

type junitSuites struct {
	XMLName xml.Name     `xml:"testsuites"`
	Suites  []junitSuite `xml:"testsuite"`
}

func TestJUnitCountsAgreeWithItsCases(t *testing.T) {
	result := awkward()
	result = result.Against(Baseline{known: map[findingKey]bool{keyOf(&result.Findings[0]): true}})
	text := written(t, "junit", result)
	var report junitSuites
	if err := xml.Unmarshal([]byte(text), &report); err != nil {
		t.Fatal(err)
	}
	// Tests, failures, errors, skipped.
	got := map[string][4]int{}
	for _, suite := range report.Suites {
		counted := [4]int{len(suite.Cases)}
		for _, test := range suite.Cases {
			for i, problem := range []*junitProblem{test.Failure, test.Error, test.Skipped} {
				if problem != nil {
					counted[i+1]++
					// The schema requires a type of failures and errors, and allows none for a skipped case.
					testkit.Same(t, i < 2, problem.Type != "")
				}
			}
		}
		testkit.Same(t, counted, [4]int{suite.Tests, suite.Failures, suite.Errors, suite.Skipped})
		if _, err := time.Parse("2006-01-02T15:04:05", suite.Timestamp); err != nil || suite.Hostname == "" {
			t.Errorf("suite %s has the host %q and the time %q", suite.Name, suite.Hostname, suite.Timestamp)
		}
		got[strings.TrimPrefix(suite.Name, "arn:aws:eks:cluster/prod/")] = counted
	}
	testkit.Same(t, map[string][4]int{
		"applyset-leaks": {1, 0, 0, 1}, "blind": {1, 0, 0, 1}, "broken": {1, 1, 0, 0},
		"helm-leaks": {1, 0, 0, 0}, "unused-secrets": {1, 1, 0, 0}, "errors": {3, 0, 3, 0},
	}, got)
	inOrder := regexp.MustCompile(`(?s)<testsuite [^>]*>\s*<properties></properties>\s*<testcase .*?</testcase>\s*<system-out></system-out>\s*<system-err></system-err>\s*</testsuite>`)
	testkit.Same(t, len(report.Suites), len(inOrder.FindAllString(text, -1)))
}
