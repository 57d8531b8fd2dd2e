package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/text"
)

const namesShown = 4

// unifyGapMessages gives all results of one scan the same message for forbidden kinds, and the same for what a dump
// lacks. Each message is then shown once, however many policies ran.
func unifyGapMessages(results []*Result) {
	unifyUnlisted(results)
	var forbidden, lacking []string
	for _, result := range results {
		forbidden, lacking = append(forbidden, result.forbidden...), append(lacking, result.lacking...)
	}
	for _, result := range results {
		if i := slices.Index(result.Errors, Error{Cause: CauseForbidden, Message: forbiddenError(result.forbidden)}); i >= 0 {
			result.Errors[i].Message = forbiddenError(forbidden)
		}
		if i := slices.Index(result.Warnings, lackingWarning(result.lacking)); i >= 0 {
			result.Warnings[i] = lackingWarning(lacking)
		}
	}
}

func forbiddenError(kinds []string) string {
	if kinds = sortedSet(kinds); slices.Equal(kinds, []string{recordedSet}) {
		return "forbidden to read the recorded sets: grant list on ConfigMaps in the controller's namespace"
	}
	return fmt.Sprintf("forbidden to list every %s: grant list on them, or accept the gap with skipKinds", text.Some(kinds, namesShown))
}

func lackingWarning(lacking []string) string {
	var parts []string
	if kinds := slices.DeleteFunc(sortedSet(lacking), func(name string) bool { return name == managedFields }); len(kinds) > 0 {
		parts = append(parts, text.Some(kinds, namesShown)+" (assumed not to exist)")
	}
	if slices.Contains(lacking, managedFields) {
		parts = append(parts, "managedFields (dump with --show-managed-fields)")
	}
	return "the files lack " + strings.Join(parts, " and ") + "; findings that depend on them are low"
}

// sortedSet sorts names and removes duplicates. The best-known kinds go first, because a message shows only a few.
func sortedSet(names []string) []string {
	rank := func(name string) int {
		kind, _, _ := strings.Cut(name, ".")
		return -slices.Index([]string{"ServiceAccount", "CronJob", "Deployment", "ConfigMap", "Secret", "Pod"}, kind)
	}
	names = slices.Clone(names)
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
	return slices.Compact(names)
}
