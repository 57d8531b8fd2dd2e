package closure

import (
	"fmt"
	"slices"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/source/audit"
)

// recentUse describes a member's latest use from outside the closure, according to the audit log. It returns "" if there is none.
func (g *graph) recentUse(root *scan.Finding, member edge, inside map[object.ID]bool, takesPods bool) string {
	n := member.to
	// When a Namespace is deleted on purpose, only uses of its Secrets, ConfigMaps and ServiceAccounts count. People
	// look at the workloads of a preview Namespace, and that must not block its deletion.
	if root.IsCore("Namespace") && !g.rules.Disuse && !n.IsCore("Secret") && !n.IsCore("ConfigMap") && !n.IsCore("ServiceAccount") {
		return ""
	}
	at := slices.IndexFunc(n.uses, func(use object.Use) bool {
		account, isAccount := audit.Account(use.User)
		fromInside := use.ForPod && (takesPods || !g.rules.Disuse) || isAccount && inside[account] && account != n.ID
		// Routine updates of an owned object are not use, because an operator makes them for as long as the owner
		// exists.
		upkeep := use.Maintains && len(n.owners) > 0
		return use.Recent(g.now) && !fromInside && !upkeep
	})
	if at < 0 {
		return ""
	}
	return fmt.Sprintf("it would take %s, which was used at %s", n.ID, n.uses[at])
}
