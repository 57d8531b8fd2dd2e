package lint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/schedule"
	"gleaner.dev/gleaner/internal/source"
)

func invalid(field, format string, args ...any) scan.Problem {
	return scan.Problem{Field: field, Message: fmt.Sprintf(format, args...)}
}

func warning(field, format string, args ...any) scan.Problem {
	return scan.Problem{Field: field, Message: fmt.Sprintf(format, args...), Warning: true}
}

func checkName(name string) []scan.Problem {
	if len(validation.IsDNS1123Subdomain(name)) == 0 {
		return nil
	}
	return []scan.Problem{invalid("metadata.name", `must be at most 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end`)}
}

func checkTimes(spec *v1alpha1.CleanerSpec) (problems []scan.Problem) {
	if _, err := schedule.Parse(spec.Schedule, spec.TimeZone); errors.Is(err, schedule.ErrTimeZone) {
		problems = append(problems, invalid("spec.timeZone", "%v", err))
	} else if err != nil {
		problems = append(problems, invalid("spec.schedule", "%v", err))
	}
	if spec.Timeout != nil && spec.Timeout.Duration <= 0 {
		problems = append(problems, invalid("spec.timeout", "must be a positive duration such as 30s or 10m"))
	}
	if spec.MinAge != nil && spec.MinAge.Duration < 0 {
		problems = append(problems, invalid("spec.minAge", "must not be negative"))
	}
	if spec.ActAfter != nil && spec.ActAfter.Duration < 0 {
		problems = append(problems, invalid("spec.actAfter", "must not be negative"))
	}
	if spec.Quarantine != nil && spec.Quarantine.Duration < 0 {
		problems = append(problems, invalid("spec.quarantine", "must not be negative"))
	}
	return problems
}

// checkKinds warns of unknown kinds in the built-in API groups. They are not errors, because a cluster may be newer than
// this program.
func (l *Linter) checkKinds(spec *v1alpha1.CleanerSpec) (problems []scan.Problem) {
	for i, selector := range spec.ResourcePolicySet.ResourceSelectors {
		if selector.Kind == "" || selector.Optional || !slices.ContainsFunc(l.builtIn.Kinds, func(kind source.Kind) bool { return kind.Group == selector.Group }) {
			continue
		}
		if _, err := l.builtIn.Resolve(selector.Group, "", selector.Kind); err != nil {
			problems = append(problems, warning(fmt.Sprintf("spec.resourcePolicySet.resourceSelectors[%d].kind", i), "%v", err))
		}
	}
	return problems
}

// Guards returns the names of the guards that a Cleaner sets on its action.
func Guards(spec *v1alpha1.CleanerSpec) (guards []string) {
	if spec.MinAge != nil && spec.MinAge.Duration > 0 {
		guards = append(guards, "minAge")
	}
	if spec.ActAfter != nil && spec.ActAfter.Duration > 0 {
		guards = append(guards, "actAfter")
	}
	if spec.Quarantine != nil && spec.Quarantine.Duration > 0 {
		guards = append(guards, "quarantine")
	}
	if spec.OccurrenceThreshold > 1 {
		guards = append(guards, "occurrenceThreshold")
	}
	if limit := spec.BlastRadiusLimit; limit != nil && (limit.MaxCount != nil || limit.MaxPercentage != nil && *limit.MaxPercentage < 100) {
		guards = append(guards, "blastRadiusLimit")
	}
	return guards
}

func checkAction(spec *v1alpha1.CleanerSpec) (problems []scan.Problem) {
	if spec.Action == v1alpha1.ActionDelete && len(Guards(spec)) == 0 {
		problems = append(problems, warning("spec.action", "Delete has no guard; set minAge, actAfter, occurrenceThreshold or blastRadiusLimit"))
	}
	if spec.Acts() && spec.Backup != nil && !*spec.Backup {
		problems = append(problems, warning("spec.backup", "is false, so the %s cannot be undone", spec.Action))
	}
	switch transforms := strings.TrimSpace(spec.Transform) != ""; {
	case spec.Action == v1alpha1.ActionTransform && !transforms:
		problems = append(problems, warning("spec.action", "is Transform, but there is no spec.transform"))
	case spec.Action == v1alpha1.ActionDelete && transforms:
		problems = append(problems, warning("spec.transform", "is not used: the action is Delete"))
	}
	return problems
}
