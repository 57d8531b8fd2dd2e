package reports

import (
	"slices"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// The guards whose blocks are intended, by the names that an entry's guard has.
const (
	// A person brought the object back, or switched the action off.
	GuardRestored   = "restored"
	GuardQuarantine = "quarantine"
	GuardReadOnly   = "read-only"
	GuardSuspended  = "suspended"
	// The hold ends by itself.
	GuardHeldVolume = "held volume"
	// The finding stays with another one, which counts if it needs a person.
	GuardApp   = "app"
	GuardInUse = "in use"
)

// NeedsPerson reports whether a finding is blocked by something that nobody chose and that time does not end.
func NeedsPerson(entry *v1alpha1.ResourceInfo) bool {
	intended := []string{GuardRestored, GuardQuarantine, GuardReadOnly, GuardSuspended, GuardHeldVolume, GuardApp, GuardInUse}
	return entry.Outcome == v1alpha1.OutcomeBlocked && !slices.Contains(intended, entry.Guard)
}
