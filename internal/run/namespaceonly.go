package run

import (
	"fmt"

	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/closure"
)

// confine returns the engine for the reads around a scan: closures, and the users of what is quarantined. If the Runner
// reads one namespace, no volume can be seen, which blocks the deletion of a bound claim.
func (r *Runner) confine(engine *scan.Engine) *scan.Engine {
	if only := r.options.Scan.Only(); only != "" {
		return engine.Within(only)
	}
	return engine
}

// blockWhatOutsidersMayUse blocks each closure with a member whose users a read of one namespace cannot know.
func (r *Runner) blockWhatOutsidersMayUse(closures map[string]*closure.Closure) map[string]*closure.Closure {
	if r.options.Scan.Only() == "" {
		return closures
	}
	for _, taken := range closures {
		for _, member := range taken.Lasting() {
			if users := scan.OutsideUsers(member.GroupKind()); users != "" && taken.Blocked == "" {
				taken.Blocked = fmt.Sprintf("it would take %s, which %s may use from outside the namespace", member.ID, users)
			}
		}
	}
	return closures
}
