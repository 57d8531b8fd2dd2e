package scan

import (
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/impact"
)

// Finding is one object that one Cleaner flagged. The scan creates it, and later steps of the run fill in the rest.
type Finding struct {
	object.Head
	// Resource is the kind's plural name in URLs.
	Resource string
	// Policy is the Cleaner's name.
	Policy string
	// Context is the kubeconfig context, in a scan of several clusters.
	Context    string
	Reason     string
	Message    string
	Confidence v1alpha1.Confidence
	// Team is the value of the team label on the object, or else on its namespace.
	Team string
	// App names the application that the object belongs to, as the script's verdict gave it.
	App    string
	Impact impact.Impact
	// LastUsed is the latest use that an audit log or the object's status shows. It is zero if none is known.
	LastUsed time.Time
	// Wildcard means that no selector names the object's kind.
	Wildcard bool
	// NamespaceNamed means that a selector's namespace field names the object's namespace.
	NamespaceNamed bool
	// Restored means that the object came back from a backup.
	Restored bool
	// Held means that the object is a PersistentVolume whose held-until date is in the future or cannot be read.
	Held bool
	// KeptUntil is when the keep mark of the object or its namespace ended. It is zero if there was none with a date.
	KeptUntil time.Time
	// New tells whether a baseline lacks the finding. It is nil without a baseline.
	New *bool

	History
	Fate
}

// History is what earlier runs of the controller know of a finding. The fields are those of v1alpha1.ResourceInfo.
type History struct {
	FirstSeen    time.Time
	WaitingSince time.Time
	ActAt        time.Time
	Occurrences  int
	Backlog      bool
	OverLimit    bool
}

// Fate is what became of a finding. It is zero until a guard or an action has decided.
type Fate struct {
	Outcome v1alpha1.Outcome
	// OutcomeDetail says why. When a guard held the object back, it starts with the guard's name.
	OutcomeDetail string
	// Guard is the name of the guard that held the object back.
	Guard string
}

// Gone reports whether the object was deleted by the end of the run that found it.
func (f *Finding) Gone() bool { return f.Outcome.Removed() }

// Low reports whether the finding has low confidence.
func (f *Finding) Low() bool { return f.Confidence == v1alpha1.ConfidenceLow }

// InBaseline reports whether a baseline lists the finding already.
func (f *Finding) InBaseline() bool { return f.New != nil && !*f.New }

// Counted tells for each finding whether its impact belongs in a total of them all. See impact.Counted.
func Counted(findings []Finding) []bool {
	return impact.Counted(len(findings), func(i int) impact.Item {
		return impact.Item{Cluster: findings[i].Context, ID: findings[i].ID, Impact: findings[i].Impact}
	})
}

// Total adds up the numbers of the findings' impact, counting nothing twice.
func Total(findings []Finding) impact.Impact {
	var total impact.Impact
	for i, counted := range Counted(findings) {
		if counted {
			total = total.Plus(findings[i].Impact)
		}
	}
	return total
}
