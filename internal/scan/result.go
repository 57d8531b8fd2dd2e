// Package scan turns Cleaners and a source of objects into findings. It only reads.
package scan

import (
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
)

// Result is what one Cleaner found.
type Result struct {
	// Policy is the Cleaner's name.
	Policy  string
	Started time.Time
	// Findings are sorted by identity, and each object appears once.
	Findings []Finding
	// Errors make the result incomplete. Each is one line that names the cause and the place.
	Errors []Error
	// Warnings tell what was assumed, or what looks like a mistake. Notes come from scripts.
	Warnings, Notes []string
	// SkippedKinds are the kinds and groups that spec.skipKinds left out.
	SkippedKinds []string
	// Selected counts the objects of each kind that the selectors matched before any script ran. Evidence is not counted.
	Selected map[object.GroupKind]int
	// Explanation is set when Options.Explain is.
	Explanation *Explanation

	// forbidden has the kinds that RBAC did not allow to be listed, and lacking has what a dump does not hold.
	forbidden, lacking []string
	// unlisted has the forbidden kinds that a scan of one namespace accepts.
	unlisted []string
}

// Complete reports whether everything was read and evaluated. Nothing may be acted on otherwise.
func (r *Result) Complete() bool { return len(r.Errors) == 0 }

// Cause classifies an error. It becomes the reason of the Cleaner's Ready condition.
type Cause string

// These are the causes.
const (
	CauseInvalid     Cause = "InvalidSpec"
	CauseUnknownKind Cause = "UnknownKind"
	CauseForbidden   Cause = "Forbidden"
	CauseUnreadable  Cause = "ReadFailed"
	CauseScript      Cause = "ScriptError"
	CauseTimeout     Cause = "Timeout"
	CauseCanceled    Cause = "Canceled"
)

// Error is one reason for an incomplete result.
type Error struct {
	Cause   Cause
	Message string
}

func (e Error) Error() string { return e.Message }

// Explanation is one Cleaner's verdict on one object.
type Explanation struct {
	// Selected is false when no selector offers the object as a candidate.
	Selected bool
	Flagged  bool
	// Reason and Message name the rule that decided: a script's flag or keep, an ignore mark, or an exclusion.
	Reason, Message string
	Confidence      v1alpha1.Confidence
	// Referrers are known when the Cleaner sets references.
	Referrers []object.Reference
}
