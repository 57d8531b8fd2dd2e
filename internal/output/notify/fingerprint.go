package notify

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
)

const fingerprintVersion = "v1"

// fingerprint sums up a run's result, and tells whether a channel has heard it already.
// It is stored in the status field digest as "v1:<state>:<actions>".
type fingerprint struct {
	// state covers the findings that remain and the errors. It is empty when there are none.
	// Removed objects are left out, so that the run after a deletion does not count as a change.
	state string
	// actions covers the objects that the run acted on or found removed. It is empty when there are none.
	actions string
}

func fingerprintOf(report *v1alpha1.ReportSpec) fingerprint {
	var state, actions []string
	for i := range report.ResourceInfo {
		finding := &report.ResourceInfo[i]
		// The finding's message is left out, because it may hold an age that differs in every run.
		fact := strings.Join([]string{finding.Kind, finding.Namespace, finding.Name, finding.Reason, string(finding.Confidence), string(finding.Outcome)}, "\x00")
		switch {
		case finding.Outcome.Removed():
			actions = append(actions, fact+finding.UID)
		case finding.Outcome.Acted():
			// The object is still there, so a later run can do the same to it again.
			actions = append(actions, fact+finding.UID+report.Backup+startOf(report))
		case hasActionDate(finding):
			state = append(state, fmt.Sprint(fact, "\x00", finding.ActAt.Unix()))
		default:
			state = append(state, fact)
		}
	}
	for _, problem := range report.Errors {
		state = append(state, withoutDigits(problem))
	}
	if !report.Complete {
		state = append(state, "incomplete")
	}
	return fingerprint{state: hashSet(state), actions: hashSet(actions)}
}

func (f fingerprint) String() string {
	return fingerprintVersion + ":" + f.state + ":" + f.actions
}

// isNewsAfter reports whether the result differs from a stored fingerprint. A missing or unreadable fingerprint counts as a run without findings.
func (f fingerprint) isNewsAfter(stored string) bool {
	var last fingerprint
	if parts := strings.Split(stored, ":"); len(parts) == 3 && parts[0] == fingerprintVersion {
		last = fingerprint{state: parts[1], actions: parts[2]}
	}
	return f.state != last.state || f.actions != "" && f.actions != last.actions
}

func startOf(report *v1alpha1.ReportSpec) string {
	if report.ScanTime == nil {
		return ""
	}
	return fmt.Sprint(report.ScanTime.Unix())
}

// withoutDigits removes ports, durations and backup IDs from an error, so that a lasting failure has the same fingerprint in every run.
func withoutDigits(problem string) string {
	return regexp.MustCompile(`\d{8}-\d{6}(-[a-z0-9]{6})+|\d`).ReplaceAllString(problem, "")
}

func hashSet(facts []string) string {
	if len(facts) == 0 {
		return ""
	}
	slices.Sort(facts)
	hash := sha256.New()
	for _, fact := range facts {
		fmt.Fprintf(hash, "%d:%s", len(fact), fact)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}
