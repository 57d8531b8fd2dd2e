package cli

import (
	"fmt"
	"maps"
	"slices"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/authoring/lint"
	"gleaner.dev/gleaner/internal/text"
)

// ineffective describes each flag that looks as if it narrowed the findings and does not. Call it before override.
func (f *scanFlags) ineffective(cleaners []*v1alpha1.Cleaner) []string {
	if len(f.desired) == 0 && f.selector == "" && len(f.params) == 0 {
		return nil
	}
	var complaints, ignoreDesired, knownParams []string
	inputs := make([]lint.Inputs, len(cleaners))
	for i, cleaner := range cleaners {
		inputs[i] = lint.InputsOf(cleaner)
		knownParams = append(knownParams, inputs[i].Params...)
		if !inputs[i].Desired {
			ignoreDesired = append(ignoreDesired, cleaner.Name)
		}
	}
	switch {
	case len(f.desired) > 0 && len(ignoreDesired) == len(cleaners):
		complaints = append(complaints, fmt.Sprintf("--desired and -l have no effect on %s: they give prune-leftovers its manifests", text.Some(ignoreDesired, 3)))
	case len(f.desired) == 0 && f.selector != "" && len(ignoreDesired) > 0:
		complaints = append(complaints, fmt.Sprintf("-l does not filter the findings of %s: it gives prune-leftovers its selector", text.Some(ignoreDesired, 3)))
	}
	params, _ := f.paramMap() // A malformed --param is reported by override.
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.ContainsFunc(inputs, func(each lint.Inputs) bool { return each.MayRead(name) }) {
			complaints = append(complaints, fmt.Sprintf("--param %s has no effect, as no policy of this run reads it%s", name, text.Suggest(name, knownParams)))
		}
	}
	return complaints
}
