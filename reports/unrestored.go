package reports

import (
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

// UnrestoredDetail begins the outcomeDetail of a deleted object that is in use, and that the run could not put back.
const UnrestoredDetail = "it came into use while it was being deleted, and is not back"

// IsUnrestored reports whether an entry's object is in use and missing, so that a person has to restore it.
func IsUnrestored(entry *v1alpha1.ResourceInfo) bool {
	return strings.HasPrefix(entry.OutcomeDetail, UnrestoredDetail)
}

// MembersRestoredDetail begins the outcomeDetail of a deleted object that stays deleted, while what went with it was put back.
const MembersRestoredDetail = "another object has its name; what went with it and came into use was put back"

// HasRestoredMembers reports whether only the dependents of an entry's object were put back.
func HasRestoredMembers(entry *v1alpha1.ResourceInfo) bool {
	return strings.HasPrefix(entry.OutcomeDetail, MembersRestoredDetail)
}

// UndoCommand returns the command that undoes a run. A NamespacedCleaner has a namespace, which holds its backups.
func UndoCommand(cleaner *v1alpha1.Cleaner, backup string) string {
	command := "gleaner restore " + text.ShellWord(text.Line(backup))
	if cleaner.Namespace != "" {
		command += " -n " + text.ShellWord(cleaner.Namespace)
	}
	return command
}

// RestoreCommand returns the shell command that restores one object from a backup.
func RestoreCommand(backup string, id object.ID) string {
	command := "gleaner restore " + text.ShellWord(backup) + " " + text.ShellWord(id.GroupKind().String()+"/"+id.Name)
	if id.Namespace != "" {
		command += " -n " + text.ShellWord(id.Namespace)
	}
	return command
}

// AlreadyTerminatingDetail is the detail of a terminating object that the run did not delete.
const AlreadyTerminatingDetail = "its deletion had already begun"
