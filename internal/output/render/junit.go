package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// junitSuite has every attribute that Ant's JUnit schema requires. That is the strictest schema in common use.
type junitSuite struct {
	ID         int         `xml:"id,attr"`
	Package    string      `xml:"package,attr"`
	Name       string      `xml:"name,attr"`
	Hostname   string      `xml:"hostname,attr"`
	Timestamp  string      `xml:"timestamp,attr"`
	Tests      int         `xml:"tests,attr"`
	Failures   int         `xml:"failures,attr"`
	Errors     int         `xml:"errors,attr"`
	Skipped    int         `xml:"skipped,attr"`
	Time       int         `xml:"time,attr"`
	Properties struct{}    `xml:"properties"`
	Cases      []junitCase `xml:"testcase"`
	Out        string      `xml:"system-out"`
	Err        string      `xml:"system-err"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junitParts writes a suite for each policy and a failed case for each finding. A finding that is in the baseline becomes
// a skipped case.
type junitParts struct {
	out    output
	suites int
}

func streamJUnit(out output) partWriter {
	fmt.Fprintln(out, xml.Header+"<testsuites>")
	return &junitParts{out: out}
}

func (j *junitParts) add(part Result) error {
	for _, group := range part.byPolicy() {
		if err := j.write(policySuite(group), part.Time); err != nil {
			return err
		}
	}
	return nil
}

func (j *junitParts) end(whole Result) error {
	if len(whole.Errors) > 0 || !whole.Complete {
		if err := j.write(errorSuite(whole.Errors), whole.Time); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(j.out, "</testsuites>")
	return err
}

func (j *junitParts) write(suite junitSuite, started time.Time) error {
	suite.ID, suite.Package, suite.Tests = j.suites, "gleaner", len(suite.Cases)
	suite.Hostname, suite.Timestamp = cmp.Or(suite.Hostname, "localhost"), started.UTC().Format("2006-01-02T15:04:05")
	j.suites++
	encoder := xml.NewEncoder(j.out)
	encoder.Indent("  ", "  ")
	if err := encoder.EncodeElement(suite, xml.StartElement{Name: xml.Name{Local: "testsuite"}}); err != nil {
		return err
	}
	return j.out.WriteByte('\n')
}

func policySuite(group policyFindings) junitSuite {
	suite := junitSuite{Name: text.Line(strings.TrimPrefix(group.Context+"/"+group.Name, "/")), Hostname: text.Line(group.Context)}
	for _, finding := range group.findings {
		id := finding.ID
		// The name includes the API group, so that kinds of the same name in different groups give different cases.
		id.Kind = id.GroupKind().String()
		test, message := junitCase{Name: text.Line(id.String()), Class: suite.Name}, text.Line(oneLineSummary(finding))
		if finding.InBaseline() {
			test.Skipped = &junitProblem{Message: "in the baseline: " + message}
			suite.Skipped++
		} else {
			details := fmt.Sprintf("%s\nconfidence: %s", message, finding.Confidence) + factLines(finding)
			test.Failure = &junitProblem{Type: text.Line(cmp.Or(finding.Reason, finding.Policy)), Message: message, Text: details}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	if len(suite.Cases) == 0 {
		test := junitCase{Name: "no findings", Class: suite.Name}
		if !group.Complete {
			test.Skipped = &junitProblem{Message: "the scan is incomplete"}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, test)
	}
	return suite
}

func factLines(f *scan.Finding) string {
	var lines strings.Builder
	for _, fact := range [][2]string{{"created", timestamp(f.Created)}, {"team", f.Team}, {"app", f.App}, {"impact", f.Impact.Amounts()}} {
		if fact[1] != "" {
			fmt.Fprintf(&lines, "\n%s: %s", fact[0], text.Line(fact[1]))
		}
	}
	return lines.String()
}

func errorSuite(errors []string) junitSuite {
	suite := junitSuite{Name: "errors"}
	if len(errors) == 0 {
		errors = []string{"the scan is incomplete"}
	}
	for _, message := range errors {
		message = text.Line(message)
		suite.Errors++
		suite.Cases = append(suite.Cases, junitCase{
			Name: fmt.Sprintf("error %d", suite.Errors), Class: suite.Name, Error: &junitProblem{Type: "Error", Message: message, Text: message},
		})
	}
	return suite
}
