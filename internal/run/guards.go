package run

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/closure"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// The names of the guards that cancel a whole action. GuardBackup can also hold back one finding.
const (
	GuardReadOnly    = reports.GuardReadOnly
	GuardIncomplete  = "incomplete"
	GuardBlastRadius = "blastRadiusLimit"
	GuardBackup      = "backup"
	GuardConfirm     = "confirm"
	GuardStopped     = "stopped"
)

// The names of the guards that hold back one finding.
const (
	GuardIdentity        = "identity"
	GuardOnly            = "only"
	GuardActOn           = "actOn"
	GuardRestored        = reports.GuardRestored
	GuardConfidence      = "confidence"
	GuardWildcard        = "wildcard"
	GuardSystemNamespace = "system namespace"
	GuardVolume          = "volume"
	GuardActAfter        = "actAfter"
	GuardMinAge          = "minAge"
	GuardThreshold       = "occurrenceThreshold"
	GuardReview          = "review"
	GuardClosure         = "closure"
	GuardQuarantine      = reports.GuardQuarantine
	GuardInUse           = reports.GuardInUse
	GuardApp             = reports.GuardApp
	GuardMaxPerRun       = "maxPerRun"
)

// guards holds all that a guard may look at. A guard makes no request, and returns nil to let the action go on.
type guards struct {
	plan         *Plan
	spec         *v1alpha1.CleanerSpec
	ownNamespace string
	readOnly     bool
	// hasHistory means that findings carry a History from earlier Reports. It is true in the controller and false in
	// the CLI.
	hasHistory bool
	// now is when the scan started, so that nothing becomes due while a person is reading the Plan.
	now time.Time
}

func (r *Runner) guardsOf(plan *Plan) guards {
	return guards{
		plan: plan, spec: plan.spec(), ownNamespace: r.options.Namespace, readOnly: r.options.ReadOnly,
		hasHistory: r.options.Reports != nil, now: plan.Scan.Started,
	}
}

// findingGuards returns the guards in the order in which they are tried. The first that objects decides.
// Guards that waiting cannot satisfy come first, so that a finding is "pending" only if it needs nothing but time.
// To add a guard, write a function like these, list it here, and describe it in docs/reference/deletion.md.
func findingGuards() []func(guards, *scan.Finding) *scan.Fate {
	return []func(guards, *scan.Finding) *scan.Fate{
		actionIsScan, findingWasNotNamed, reasonIsNotActedOn, objectWasRestored, confidenceIsLow, kindIsTooRiskyForAWildcard,
		systemNamespaceIsNotNamed, namespaceHoldsTheBackups, volumeIsHeld, objectIsTerminating,
		waitIsNotOver, objectIsTooYoung, objectWasNotFoundOftenEnough, findingWasNotReviewed,
	}
}

func (g guards) holdBack(finding *scan.Finding) *scan.Fate {
	for _, guard := range findingGuards() {
		if held := guard(g, finding); held != nil {
			return held
		}
	}
	return nil
}

func (g guards) holdBackFindings() {
	targets := g.plan.Targets()
	findingsPerUID := map[string]int{}
	if g.plan.Action != v1alpha1.ActionScan {
		for _, finding := range targets {
			findingsPerUID[finding.UID]++
		}
	}
	for _, finding := range targets {
		held := g.holdBack(finding)
		if findingsPerUID[finding.UID] > 1 {
			// Block findings that share a UID. Backups are keyed by UID, so only one of the objects would be saved.
			held = blockedBy(GuardIdentity, "another finding has the same UID, or both have none; select only one of their kinds")
		}
		if held == nil {
			continue
		}
		if finding.Fate = *held; held.Outcome != v1alpha1.OutcomePending {
			finding.ActAt = time.Time{}
		}
	}
}

// beforeClosures runs the guards that need only the scan: those of each finding, and those that cancel the whole action.
func (g guards) beforeClosures() {
	g.holdBackFindings()
	if blocked := cmp.Or(modeIsReadOnly(g), cleanerIsSuspended(g), scanIsIncomplete(g)); blocked != nil {
		g.cancel(blocked)
	}
}

// afterClosures runs the guards that need to know what else each deletion would take.
func (g guards) afterClosures() {
	for _, target := range g.plan.Targets() {
		taken := g.plan.Closures[target.UID]
		if taken == nil {
			continue
		}
		if taken.Quarantine == nil && g.plan.quarantinePeriod() > 0 {
			g.plan.SwitchOff[target.UID] = true
		}
		if held := cmp.Or(g.objectIsQuarantined(target, taken.Quarantine), g.closureIsRefused(target, taken), g.memberWasKept(target, taken)); held != nil {
			target.Fate = *held
		}
	}
	g.spareAppsThatAreOnAgain()
	g.holdBackDependents(g.plan.Closures)
	g.limitBlastRadius()
	g.limitPace()
}

// cancel blocks the whole action, if there is anything to block.
func (g guards) cancel(blocked *scan.Fate) {
	for _, target := range g.plan.Targets() {
		target.Fate, g.plan.Blocked = *blocked, blocked
	}
}

func heldBy(guard string, outcome v1alpha1.Outcome, format string, args ...any) *scan.Fate {
	return &scan.Fate{Outcome: outcome, Guard: guard, OutcomeDetail: guard + ": " + fmt.Sprintf(format, args...)}
}

func blockedBy(guard, format string, args ...any) *scan.Fate {
	return heldBy(guard, v1alpha1.OutcomeBlocked, format, args...)
}

func fate(outcome v1alpha1.Outcome, format string, args ...any) scan.Fate {
	return scan.Fate{Outcome: outcome, OutcomeDetail: fmt.Sprintf(format, args...)}
}

func actionIsScan(g guards, _ *scan.Finding) *scan.Fate {
	if g.plan.Action != v1alpha1.ActionScan {
		return nil
	}
	return &scan.Fate{Outcome: v1alpha1.OutcomeReported}
}

func findingWasNotNamed(g guards, finding *scan.Finding) *scan.Fate {
	if len(g.plan.Only)+len(g.plan.Apps) == 0 || slices.Contains(g.plan.Apps, finding.App) ||
		slices.ContainsFunc(g.plan.Only, func(name object.ID) bool { return isNamed(finding.ID, name) }) {
		return nil
	}
	return heldBy(GuardOnly, v1alpha1.OutcomeReported, "the run is limited to other findings")
}

func actsOnReason(spec *v1alpha1.CleanerSpec, finding *scan.Finding) bool {
	return len(spec.ActOn) == 0 || slices.Contains(spec.ActOn, finding.Reason)
}

func reasonIsNotActedOn(g guards, finding *scan.Finding) *scan.Fate {
	if actsOnReason(g.spec, finding) {
		return nil
	}
	return heldBy(GuardActOn, v1alpha1.OutcomeReported, "the action applies to %s, not to %q", text.Some(g.spec.ActOn, 5), finding.Reason)
}

func objectWasRestored(_ guards, finding *scan.Finding) *scan.Fate {
	if !finding.Restored {
		return nil
	}
	return blockedBy(GuardRestored, "it came back from a backup; remove its annotation %s to allow actions again", v1alpha1.RestoredAnnotation)
}

func confidenceIsLow(_ guards, finding *scan.Finding) *scan.Fate {
	if finding.Confidence == v1alpha1.ConfidenceHigh {
		return nil
	}
	return blockedBy(GuardConfidence, "only findings of high confidence are acted on")
}

// kindIsTooRiskyForAWildcard blocks the deletion of a Namespace, CRD, Node, volume or claim that only a wildcard
// selected. Each of these holds other objects or data, so a selector must name its kind.
func kindIsTooRiskyForAWildcard(g guards, finding *scan.Finding) *scan.Fate {
	risky := []string{"Node", "PersistentVolume", "PersistentVolumeClaim"}
	if !g.plan.deletes() || !finding.Wildcard || !closure.IsContainer(finding.ID) && !slices.Contains(risky, finding.GroupKind().String()) {
		return nil
	}
	return blockedBy(GuardWildcard, "a %s is deleted only when a selector names that kind", finding.Kind)
}

func systemNamespaceIsNotNamed(g guards, finding *scan.Finding) *scan.Fate {
	namespace := finding.Namespace
	if finding.IsCore("Namespace") {
		namespace = finding.Name
	}
	if !IsSystemNamespace(namespace, g.ownNamespace) || namesNamespace(g.spec, finding) {
		return nil
	}
	return blockedBy(GuardSystemNamespace, "%s is acted on only when a selector names it", namespace)
}

func namespaceHoldsTheBackups(g guards, finding *scan.Finding) *scan.Fate {
	if !g.plan.deletes() || !finding.IsCore("Namespace") || finding.Name != g.ownNamespace || !wantsBackup(g.spec) {
		return nil
	}
	return blockedBy(GuardBackup, "this namespace holds the backups")
}

func wantsBackup(spec *v1alpha1.CleanerSpec) bool { return spec.Backup == nil || *spec.Backup }

// volumeIsHeld blocks any action on a held volume. That includes a Transform, which could set the reclaim policy that
// erases the disk.
func volumeIsHeld(_ guards, finding *scan.Finding) *scan.Fate {
	if !finding.Held {
		return nil
	}
	held := blockedBy(GuardVolume, "it holds the data of a deleted claim until the date in its annotation %s", v1alpha1.HeldUntilAnnotation)
	held.Guard = reports.GuardHeldVolume
	return held
}

// objectIsTerminating skips the delete of an object that is already being deleted. It allows the delete if the Cleaner
// sets gracePeriodSeconds, because that is how a stuck Pod is forced out.
func objectIsTerminating(g guards, finding *scan.Finding) *scan.Fate {
	forced := g.spec.DeleteOptions != nil && g.spec.DeleteOptions.GracePeriodSeconds != nil
	if !g.plan.deletes() || !finding.Terminating || forced {
		return nil
	}
	return new(fate(v1alpha1.OutcomeTerminating, "%s", reports.AlreadyTerminatingDetail))
}

func waitIsNotOver(g guards, finding *scan.Finding) *scan.Fate {
	if finding.ActAt.IsZero() || !g.now.Before(finding.WaitingSince.Add(g.spec.ActAfter.Duration)) {
		return nil
	}
	return heldBy(GuardActAfter, v1alpha1.OutcomePending, `waits until %s; to keep it, use "gleaner keep", or annotate it %s=true`,
		finding.ActAt.UTC().Format(time.RFC3339), v1alpha1.IgnoreKey)
}

func objectIsTooYoung(g guards, finding *scan.Finding) *scan.Fate {
	switch {
	case g.spec.MinAge == nil || g.spec.MinAge.Duration <= 0:
		return nil
	case finding.Created.IsZero():
		return blockedBy(GuardMinAge, "its age is unknown")
	case g.now.Sub(finding.Created) >= g.spec.MinAge.Duration:
		return nil
	}
	// The message gives a date rather than an age, so that it stays the same from run to run.
	return heldBy(GuardMinAge, v1alpha1.OutcomePending, "younger than %s until %s",
		duration.HumanDuration(g.spec.MinAge.Duration), finding.Created.Add(g.spec.MinAge.Duration).UTC().Format(time.RFC3339))
}

func objectWasNotFoundOftenEnough(g guards, finding *scan.Finding) *scan.Fate {
	if !g.hasHistory || g.spec.OccurrenceThreshold <= 1 || finding.Occurrences >= g.spec.OccurrenceThreshold {
		return nil
	}
	return heldBy(GuardThreshold, v1alpha1.OutcomePending, "found in %d of %d runs in a row", finding.Occurrences, g.spec.OccurrenceThreshold)
}

func findingWasNotReviewed(g guards, finding *scan.Finding) *scan.Fate {
	if g.plan.Review == nil || g.plan.Review.HasFinding(&finding.Head) {
		return nil
	}
	return heldBy(GuardReview, v1alpha1.OutcomePending, "it is not on the list that was reviewed")
}

func (g guards) closureIsRefused(target *scan.Finding, taken *closure.Closure) *scan.Fate {
	if taken.Blocked != "" {
		return blockedBy(GuardClosure, "%s", text.Brief(taken.Blocked))
	}
	for _, member := range taken.Lasting() {
		if g.plan.Review != nil && !g.plan.SwitchOff[target.UID] && !member.Scheduled && !g.plan.Review.hasMember(&member.Head) {
			return heldBy(GuardClosure, v1alpha1.OutcomeChanged, "it would now take %s, which was not reviewed", member.ID)
		}
	}
	return nil
}

func modeIsReadOnly(g guards) *scan.Fate {
	if !g.readOnly {
		return nil
	}
	return blockedBy(GuardReadOnly, "the controller runs with --read-only")
}

func cleanerIsSuspended(g guards) *scan.Fate {
	if !g.spec.Suspend {
		return nil
	}
	held := blockedBy(GuardStopped, "the Cleaner is suspended")
	held.Guard = reports.GuardSuspended
	return held
}

func scanIsIncomplete(g guards) *scan.Fate {
	if g.plan.Scan.Complete() {
		return nil
	}
	return blockedBy(GuardIncomplete, "an incomplete scan acts on nothing")
}
