package notify

import (
	"slices"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// audience is who reads a message. The zero value is an administrator who gets the whole Report.
type audience struct {
	// team is a team's channel, mailbox or name, and namespaces are those that name it.
	team       string
	namespaces []string
	// partial means that other findings go elsewhere. How many of these ones were resolved is then not known.
	partial bool
	// elsewhere counts what the run's backup undoes in the namespaces of teams, who do not get its ID.
	elsewhere map[v1alpha1.Outcome]int
}

func (a audience) isTeam() bool { return len(a.namespaces) > 0 }

// keepCommand returns the command that keeps a finding's object, or "" if its name cannot be shown unchanged.
func keepCommand(finding *v1alpha1.ResourceInfo) string {
	id := reports.Finding("", finding).ID
	name := id.GroupKind().String() + "/" + id.Name
	if text.Line(name) != name || strings.Contains(name, "`") || withoutMentions(name) != name {
		return ""
	}
	command := "gleaner keep " + text.ShellWord(name)
	if id.Namespace != "" {
		command += " -n " + text.ShellWord(id.Namespace)
	}
	return command + " --reason TEXT"
}

// keepLines offers to keep a finding's object.
func keepLines(finding *v1alpha1.ResourceInfo) []line {
	if command := keepCommand(finding); command != "" {
		return []line{{before: "To keep it:", code: command}}
	}
	return nil
}

func anyKeepCommand() command {
	return command{"Keep an object (sets " + v1alpha1.IgnoreKey + ")", "gleaner keep KIND/NAME -n NAMESPACE --reason TEXT [--until DATE]"}
}

func isThere(finding *v1alpha1.ResourceInfo) bool { return !finding.Outcome.Removed() }

// teamCommands are the next steps that work with a team's rights.
func (m message) teamCommands() (commands, hints []command) {
	if slices.ContainsFunc(m.findings, isThere) {
		commands = []command{anyKeepCommand()}
	}
	if m.cleaner.Spec.NamespacedReports || m.cleaner.Namespace != "" {
		for _, namespace := range m.namespaces[:min(len(m.namespaces), 3)] {
			hints = append(hints, command{"Full report", "gleaner report -n " + text.ShellWord(namespace)})
		}
	}
	return commands, hints
}
