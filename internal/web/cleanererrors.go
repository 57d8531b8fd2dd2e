package web

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gleaner.dev/gleaner/internal/text"
)

// cleanerError is one fault, however many objects it was met on.
type cleanerError struct {
	Message string
	// Script and Line are set for an error on a line of a script. Script is named as in definition.Scripts.
	Script string
	Line   int
	// Objects are those that the run named, and More counts the others.
	Objects []string
	More    int
}

// Where names the objects that the script failed on.
func (e cleanerError) Where() string {
	if len(e.Objects) == 0 {
		return ""
	}
	if total := len(e.Objects) + e.More; total > 1 {
		return "On " + count(total, "object") + ", such as " + e.Objects[0]
	}
	return "On " + e.Objects[0]
}

// String gives the error on one line.
func (e cleanerError) String() string {
	if e.Line > 0 {
		return e.Script + ", line " + strconv.Itoa(e.Line) + ": " + e.Message
	}
	return strings.TrimPrefix(e.Script+": ", ": ") + e.Message
}

// groupErrors merges the errors of one line of a script. Statuses and Reports store them as text, in the forms of
// lua.Error and scan.Problem.
func groupErrors(messages []string) []cleanerError {
	if len(messages) == 0 {
		return nil
	}
	const script = `^(?:spec\.)?(?:resourcePolicySet\.)?(resourceSelectors\[\d+\]\.evaluate|aggregatedSelection|transform)`
	inScript := regexp.MustCompile(script + `(?:[,:] line (\d+))?(?:[,:] on (\S+ \S+?))?: (?s:(.*))$`)
	others := regexp.MustCompile(`^(\d+) more objects? failed too$`)
	var grouped []cleanerError
	for _, message := range messages {
		found := cleanerError{Message: message}
		if parts := inScript.FindStringSubmatch(message); parts != nil {
			found.Script, found.Message = parts[1], parts[4]
			found.Line, _ = strconv.Atoi(parts[2]) // Without a line it is 0.
			if parts[3] != "" {
				found.Objects = []string{text.Line(parts[3])}
			}
		}
		same := slices.IndexFunc(grouped, func(known cleanerError) bool {
			return known.Script == found.Script && known.Line == found.Line && (found.Line > 0 || known.Message == found.Message)
		})
		// The run does not say which error the further objects had, so they are counted only if there is just one.
		switch more := others.FindStringSubmatch(message); {
		case more != nil && len(grouped) == 1 && len(grouped[0].Objects) > 0:
			grouped[0].More, _ = strconv.Atoi(more[1])
		case same >= 0:
			grouped[same].Objects = append(grouped[same].Objects, found.Objects...)
		default:
			grouped = append(grouped, found)
		}
	}
	return grouped
}
