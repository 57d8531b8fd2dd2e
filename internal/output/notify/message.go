package notify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// A message has the colour of its action, as RGB: green for Scan, yellow for Transform, and red for Delete or a failure.
const (
	green  = 0x2EB67D
	yellow = 0xECB22E
	red    = 0xE01E5A
)

// message is what every channel says about a run. Its strings are single lines, not yet escaped for any service.
type message struct {
	cleaner *v1alpha1.Cleaner
	report  *v1alpha1.ReportSpec
	cluster string
	audience
	// digest is set if the message gathers several Cleaners. cleaner is then empty, and report lists the digest's findings.
	digest *digestBody

	headline string
	counts   string
	colour   int
	// findings holds all of the Report's findings, the most urgent first.
	findings []*v1alpha1.ResourceInfo
	outcomes map[v1alpha1.Outcome]int
	total    impact.Impact
	// commands undo or prevent a deletion. hints are the other next steps, which are dropped sooner when space is short.
	commands, hints []command
	// unrestored are the run's deleted objects that are in use, and that could not be put back.
	unrestored []v1alpha1.UnrestoredObject
	// missed are the earlier runs that this channel has not heard of.
	missed []v1alpha1.MissedRun
}

// command is a next step that the reader can paste into a shell.
type command struct {
	purpose, line string
}

func summarise(cluster string, cleaner *v1alpha1.Cleaner, report *v1alpha1.ReportSpec) message {
	return summariseFor(audience{}, cluster, cleaner, report)
}

func summariseFor(readers audience, cluster string, cleaner *v1alpha1.Cleaner, report *v1alpha1.ReportSpec) message {
	m := message{cleaner: cleaner, report: report, cluster: cluster, audience: readers, outcomes: map[v1alpha1.Outcome]int{}}
	for i := range report.ResourceInfo {
		m.findings = append(m.findings, &report.ResourceInfo[i])
		m.outcomes[report.ResourceInfo[i].Outcome]++
	}
	slices.SortStableFunc(m.findings, func(a, b *v1alpha1.ResourceInfo) int {
		return cmp.Or(cmp.Compare(urgencyRank(a), urgencyRank(b)), cmp.Compare(m.noveltyRank(a), m.noveltyRank(b)), impact.Compare(impactOf(a), impactOf(b)))
	})
	m.unrestored, m.total = m.unrestoredObjects(), totalImpact(report.ResourceInfo)
	m.headline = m.title(cleaner.Name) + joinNonEmpty("; ", m.verdict(), m.verdictElsewhere())
	m.counts, m.colour, m.commands, m.hints = m.countLine(), m.pickColour(), m.undoAndKeepCommands(), m.reportAndRunCommands()
	if m.isTeam() {
		m.commands, m.hints = m.teamCommands()
	}
	return m
}

// title begins a headline, as in "unused for shop on prod-eu: ".
func (m message) title(subject string) string {
	if m.isTeam() {
		subject += " for " + text.Some(m.namespaces, 3)
	}
	if m.cluster != "" {
		subject += " on " + text.Clip(text.Line(m.cluster), 100)
	}
	return subject + ": "
}

// outcomesByUrgency lists the outcomes other than a plain report, in the order in which messages show them.
func outcomesByUrgency() []v1alpha1.Outcome {
	return []v1alpha1.Outcome{
		v1alpha1.OutcomeFailed, v1alpha1.OutcomeRestored, v1alpha1.OutcomeUncertain,
		v1alpha1.OutcomeDeleted, v1alpha1.OutcomeTerminating, v1alpha1.OutcomeTransformed, v1alpha1.OutcomeQuarantined,
		v1alpha1.OutcomePending, v1alpha1.OutcomeBlocked, v1alpha1.OutcomeChanged, v1alpha1.OutcomeGone,
	}
}

// urgencyRank is lowest for the findings that a message lists first.
func urgencyRank(finding *v1alpha1.ResourceInfo) int {
	if reports.IsUnrestored(finding) {
		return -1
	}
	order := outcomesByUrgency()
	if place := slices.Index(order, finding.Outcome); place >= 0 {
		return place
	}
	return len(order)
}

// noveltyRank puts new findings before old ones, and within each group high confidence before low.
func (m message) noveltyRank(finding *v1alpha1.ResourceInfo) int {
	rank := 0
	if !m.isNew(finding) {
		rank += 2
	}
	if finding.Confidence == v1alpha1.ConfidenceLow {
		rank++
	}
	return rank
}

func (m message) isNew(finding *v1alpha1.ResourceInfo) bool {
	return m.report.New > 0 && finding.FirstSeen != nil && m.report.ScanTime != nil && finding.FirstSeen.Unix() >= m.report.ScanTime.Unix()
}

func (m message) action() v1alpha1.Action {
	return cmp.Or(m.report.Action, v1alpha1.ActionScan)
}

func (m message) failed() bool {
	return !m.report.Complete || len(m.report.Errors) > 0 || m.outcomes[v1alpha1.OutcomeFailed] > 0
}

// countOutcomes returns text such as "2 deleted, 1 blocked".
func (m message) countOutcomes(outcomes map[v1alpha1.Outcome]int) string {
	var parts []string
	for _, outcome := range outcomesByUrgency() {
		if count := outcomes[outcome]; count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, m.outcomeWords(outcome)))
		}
	}
	return strings.Join(parts, ", ")
}

func (m message) verdict() string {
	counts := m.countOutcomes(m.outcomes)
	if len(m.unrestored) > 0 {
		counts += fmt.Sprintf(" (%d in use and not restored)", len(m.unrestored))
	}
	switch {
	case !m.report.Complete:
		// A run that continues an interrupted one can be incomplete and still list deletions.
		return joinNonEmpty("; ", "the scan is incomplete", counts)
	case counts != "":
		return counts
	case len(m.report.Errors) > 0:
		return "the run failed"
	case len(m.findings) > 0:
		return text.Count(len(m.findings), "finding")
	case len(m.elsewhere) > 0:
		return ""
	default:
		return "no findings"
	}
}

func (m message) verdictElsewhere() string {
	if len(m.elsewhere) == 0 {
		return ""
	}
	return m.countOutcomes(m.elsewhere) + " in teams' namespaces"
}

func (m message) outcomeWords(outcome v1alpha1.Outcome) string {
	switch {
	case outcome == v1alpha1.OutcomePending && m.action() == v1alpha1.ActionDelete:
		return "pending deletion"
	case outcome == v1alpha1.OutcomeChanged:
		return "skipped as changed"
	case outcome == v1alpha1.OutcomeRestored:
		return "deleted and restored"
	case outcome == v1alpha1.OutcomeUncertain:
		return "possibly deleted by this run"
	case outcome == v1alpha1.OutcomeGone:
		return "removed by someone else"
	default:
		return string(outcome)
	}
}

func (m message) countLine() string {
	counts := fmt.Sprintf("Action: %s. %d new, %d resolved, %d in total.", m.action(), m.report.New, m.report.Resolved, len(m.findings))
	if m.partial {
		counts = fmt.Sprintf("Action: %s. %d new, %d in total.", m.action(), m.report.New, len(m.findings))
		if !m.isTeam() {
			counts += " These counts leave out the findings that go to a team."
		}
	}
	if m.total.Sized() {
		counts += " Together: " + m.total.Amounts() + "."
	}
	first := m.firstActionDate()
	if first == nil {
		return counts
	}
	noun := "change"
	if m.action() == v1alpha1.ActionDelete {
		noun = "deletion"
	}
	return fmt.Sprintf("%s The first pending %s is due from %s.", counts, noun, formatTime(first.Time))
}

func hasActionDate(finding *v1alpha1.ResourceInfo) bool {
	return finding.Outcome.Waits() && finding.ActAt != nil
}

// firstActionDate returns the earliest actAt of the pending findings, or nil.
func (m message) firstActionDate() *metav1.Time {
	var first *metav1.Time
	for _, finding := range m.findings {
		if hasActionDate(finding) && (first == nil || finding.ActAt.Before(first)) {
			first = finding.ActAt
		}
	}
	return first
}

func formatTime(at time.Time) string { return at.UTC().Format("2006-01-02 15:04 UTC") }

func (m message) pickColour() int {
	switch {
	case m.failed() || m.action() == v1alpha1.ActionDelete:
		return red
	case m.action() == v1alpha1.ActionTransform:
		return yellow
	default:
		return green
	}
}

func (m message) undoAndKeepCommands() []command {
	var commands []command
	if m.report.Backup != "" {
		commands = append(commands, command{"Undo", reports.UndoCommand(m.cleaner, m.report.Backup)})
	}
	if m.outcomes[v1alpha1.OutcomePending]+m.outcomes[v1alpha1.OutcomeQuarantined] > 0 {
		commands = append(commands, anyKeepCommand())
	}
	return commands
}

func (m message) listBackupsCommand() string {
	if m.cleaner.Namespace != "" {
		return "gleaner backups -n " + text.ShellWord(m.cleaner.Namespace)
	}
	return "gleaner backups"
}

func (m message) reportAndRunCommands() []command {
	name, rerun := text.ShellWord(m.cleaner.Name), "Scan again"
	if m.cleaner.Namespace != "" {
		return []command{{"Full report", "gleaner report " + name + " -n " + text.ShellWord(m.cleaner.Namespace)}}
	}
	if m.cleaner.Spec.Acts() {
		rerun = "Run again, with its " + string(m.cleaner.Spec.Action) + " action"
	}
	return []command{{"Full report", "gleaner report " + name}, {rerun, "gleaner run " + name}}
}

// describe names a finding's object, as in "Secret shop/db".
func describe(finding *v1alpha1.ResourceInfo) string {
	name := finding.Name
	if finding.Namespace != "" {
		name = finding.Namespace + "/" + name
	}
	return text.Clip(text.Line(finding.Kind+" "+name), 400)
}

// explain gives the reason and the evidence of a finding, and what became of it.
func (m message) explain(finding *v1alpha1.ResourceInfo) string {
	return m.explainAs(finding, m.isNew(finding))
}

func (m message) explainAs(finding *v1alpha1.ResourceInfo, isNew bool) string {
	var marks, words []string
	if isNew {
		marks = append(marks, "new")
	}
	if finding.Confidence == v1alpha1.ConfidenceLow {
		marks = append(marks, "low confidence")
	}
	if finding.Outcome != "" && finding.Outcome != v1alpha1.OutcomeReported {
		marks = append(marks, m.explainOutcome(finding))
	}
	if len(marks) > 0 {
		words = append(words, "("+strings.Join(marks, ", ")+")")
	}
	return joinNonEmpty(" ", append(words, joinNonEmpty(": ", clipLine(finding.Reason, 64), clipLine(finding.Message, 240)), facts(finding))...)
}

func (m message) explainOutcome(finding *v1alpha1.ResourceInfo) string {
	outcome, detail := m.outcomeWords(finding.Outcome), finding.OutcomeDetail
	switch {
	case reports.IsUnrestored(finding):
		// The rest of the detail is the restore command, which has a line of its own so that it is never cut.
		detail = reports.UnrestoredDetail
	case hasActionDate(finding):
		outcome += " from " + formatTime(finding.ActAt.Time)
		if strings.Contains(detail, finding.ActAt.UTC().Format(time.RFC3339)) {
			detail = "" // It only repeats the date.
		}
	}
	return joinNonEmpty(": ", outcome, clipLine(detail, 160))
}

func clipLine(words string, limit int) string {
	return text.Clip(text.Line(text.Clip(words, limit+1)), limit)
}

// joinNonEmpty joins the parts that are not empty.
func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
