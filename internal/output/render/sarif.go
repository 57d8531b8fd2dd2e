package render

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/internal/version"
)

type sarifTool struct {
	Driver sarifDriver `json:"driver"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string       `json:"id"`
	ShortDescription sarifMessage `json:"shortDescription"`
	FullDescription  sarifMessage `json:"fullDescription"`
	Help             sarifMessage `json:"help"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID              string            `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
	Level               string            `json:"level"`
	Message             sarifMessage      `json:"message"`
	Locations           []sarifLocation   `json:"locations"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
	BaselineState       string            `json:"baselineState,omitempty"`
	Properties          findingJSON       `json:"properties"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Logical []sarifLogicalLocation `json:"logicalLocations"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifLogicalLocation struct {
	Name               string `json:"name"`
	FullyQualifiedName string `json:"fullyQualifiedName"`
	Kind               string `json:"kind"`
}

// sarifParts writes SARIF 2.1.0: one run, with a rule for each policy. The results come first, and what sums them up after.
type sarifParts struct {
	results jsonList[sarifResult]
	rules   []sarifRule
}

const sarifIndent = "      "

func streamSARIF(out output) partWriter {
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	lead := fmt.Sprintf("{\n  \"$schema\": %q,\n  \"version\": \"2.1.0\",\n  \"runs\": [\n    {\n%s\"results\": ", schema, sarifIndent)
	return &sarifParts{results: jsonList[sarifResult]{out: out, lead: lead, indent: sarifIndent}, rules: []sarifRule{}}
}

func (s *sarifParts) add(part Result) error {
	return s.results.add(func(yield func(sarifResult) bool) {
		for _, group := range part.byPolicy() {
			rule := newSARIFRule(group.Name)
			if !slices.Contains(s.rules, rule) {
				s.rules = append(s.rules, rule)
			}
			index := slices.Index(s.rules, rule)
			for _, finding := range group.findings {
				if !yield(newSARIFResult(finding, index)) {
					return
				}
			}
		}
	})
}

func (s *sarifParts) end(whole Result) error {
	s.results.end()
	invocations := []sarifInvocation{{
		ExecutionSuccessful: whole.Complete && len(whole.Errors) == 0,
		Notifications: slices.Concat(
			sarifNotifications("error", whole.Errors), sarifNotifications("warning", whole.Warnings), sarifNotifications("note", whole.Notes),
		),
	}}
	out, tool := s.results.out, sarifTool{sarifDriver{Name: "gleaner", Version: version.String(), Rules: s.rules}}
	err := errors.Join(writeSARIFField(out, "tool", tool), writeSARIFField(out, "invocations", invocations))
	fmt.Fprint(out, "\n    }\n  ]\n}\n")
	return err
}

func writeSARIFField[T any](out output, key string, value T) error {
	return eachJSON(slices.Values([]T{value}), sarifIndent, func(encoded []byte) { fmt.Fprintf(out, ",\n%s%q: %s", sarifIndent, key, encoded) })
}

// newSARIFRule fills in the three texts that GitHub code scanning requires of a rule.
func newSARIFRule(policy string) sarifRule {
	return sarifRule{
		ID:               policy,
		ShortDescription: sarifText("Objects that the policy " + policy + " flags"),
		FullDescription:  sarifText("The Gleaner policy " + policy + " flagged this Kubernetes object. The result's message gives the reason and the evidence."),
		Help: sarifText("Run gleaner explain KIND/NAME -n NAMESPACE to see why the object is flagged. " +
			"Fix or remove it, or keep it with the annotation " + v1alpha1.IgnoreKey + "=true."),
	}
}

func newSARIFResult(finding *scan.Finding, rule int) sarifResult {
	path := slices.DeleteFunc([]string{finding.Context, finding.Namespace, finding.ID.GroupKind().String(), finding.Name}, func(s string) bool { return s == "" })
	location := sarifLocation{Logical: []sarifLogicalLocation{{Name: finding.Name, FullyQualifiedName: strings.Join(path, "/"), Kind: "resource"}}}
	fingerprint := sha256.Sum256([]byte(finding.Policy + "\x00" + strings.Join(path, "\x00")))
	// GitHub code scanning drops a result that has no file, so the object's identity is given as a path.
	for i, segment := range path {
		path[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	location.Physical.Artifact.URI = strings.Join(path, "/")
	// GitHub also requires a region, and of the fingerprints it reads only primaryLocationLineHash.
	location.Physical.Region = sarifRegion{StartLine: 1, StartColumn: 1, EndLine: 1, EndColumn: 1}
	identity := hex.EncodeToString(fingerprint[:16])

	result := sarifResult{
		RuleID: finding.Policy, RuleIndex: rule, Level: "warning", Message: sarifText(oneLineSummary(finding)), Properties: jsonOf(finding),
		Locations: []sarifLocation{location}, PartialFingerprints: map[string]string{"object/v1": identity, "primaryLocationLineHash": identity},
	}
	if finding.Low() {
		result.Level = "note"
	}
	switch {
	case finding.InBaseline():
		result.BaselineState = "unchanged"
	case finding.New != nil:
		result.BaselineState = "new"
	}
	return result
}

func sarifNotifications(level string, lines []string) []sarifNotification {
	var notifications []sarifNotification
	for _, line := range lines {
		notifications = append(notifications, sarifNotification{Level: level, Message: sarifText(line)})
	}
	return notifications
}

// sarifText keeps a viewer from reading "{0}" as a placeholder, or "[text](address)" as a link.
func sarifText(s string) sarifMessage {
	s = strings.ReplaceAll(text.Line(s), "](", "] (")
	return sarifMessage{Text: strings.ReplaceAll(strings.ReplaceAll(s, "{", "{{"), "}", "}}")}
}
