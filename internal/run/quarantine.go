package run

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/closure"
	"gleaner.dev/gleaner/internal/scan/quarantine"
	"gleaner.dev/gleaner/internal/scan/refs"
	"gleaner.dev/gleaner/internal/text"
)

// quarantinePeriod is zero for a Plan that deletes at once, or does not delete.
func (p *Plan) quarantinePeriod() time.Duration {
	if period := p.spec().Quarantine; period != nil && p.spec().Action == v1alpha1.ActionDelete {
		return max(period.Duration, 0)
	}
	return 0
}

// joinsQuarantine reports whether the target is about to be quarantined, and the other finding already is.
func (p *Plan) joinsQuarantine(target, other *scan.Finding) bool {
	return p.SwitchOff[target.UID] && other.Outcome == v1alpha1.OutcomeQuarantined
}

// objectIsQuarantined holds back a target until its own quarantine has ended. This applies to every Cleaner, even one
// without spec.quarantine.
func (g guards) objectIsQuarantined(target *scan.Finding, mark *quarantine.Mark) *scan.Fate {
	if mark == nil {
		return nil
	}
	due := mark.Since.Add(g.plan.quarantinePeriod())
	// An object that was marked but left running can come back into use. If it is found again later, its quarantine
	// period starts again from then.
	if mark.Generation == 0 && mark.Cleaner == g.plan.Cleaner.Name && target.FirstSeen.After(mark.Since) && g.plan.quarantinePeriod() > 0 {
		due = target.FirstSeen.Add(g.plan.quarantinePeriod())
	}
	if mark.Until.After(due) {
		due = mark.Until
	}
	// A quarantine that a keep mark interrupted starts again when the finding returns.
	if target.KeptUntil.After(mark.Since) {
		returned := slices.MaxFunc([]time.Time{target.KeptUntil, target.FirstSeen}, time.Time.Compare)
		due = slices.MaxFunc([]time.Time{due, returned.Add(max(g.plan.quarantinePeriod(), mark.Until.Sub(mark.Since)))}, time.Time.Compare)
	}
	// With --quarantine, the CLI only switches objects off. It does not delete one whose quarantine has ended, as the
	// controller does.
	onlySwitchesOff := g.plan.quarantinePeriod() > 0 && !g.hasHistory
	switch {
	case mark.Spared:
		target.ActAt = time.Time{}
		return blockedBy(GuardQuarantine, "it was switched on or edited during its quarantine; remove its annotation %s to allow actions again", quarantine.RecordAnnotation)
	case !g.now.Before(due) && !onlySwitchesOff:
		return nil
	case g.plan.quarantinePeriod() > 0 || mark.Cleaner == g.plan.Cleaner.Name:
		target.ActAt = due
		return heldBy(GuardQuarantine, v1alpha1.OutcomeQuarantined, "until %s. To undo: %s", due.UTC().Format(time.RFC3339), text.Brief(mark.Undo))
	}
	return heldBy(GuardQuarantine, v1alpha1.OutcomePending, "%s has quarantined it until %s", text.Brief(mark.Cleaner), due.UTC().Format(time.RFC3339))
}

// userIsQuarantined keeps what a quarantined object needs in order to be switched on again.
func (g guards) userIsQuarantined(user closure.User) *scan.Fate {
	switch mark := user.Quarantine; {
	case mark == nil:
		return nil
	case mark.Spared:
		return blockedBy(GuardQuarantine, "%s needs it, and was switched on again during its quarantine", user.ID)
	case g.now.Before(mark.Until) && (mark.Cleaner != g.plan.Cleaner.Name || g.plan.quarantinePeriod() == 0):
		return heldBy(GuardQuarantine, v1alpha1.OutcomePending, "%s needs it, and is quarantined until %s", user.ID, mark.Until.UTC().Format(time.RFC3339))
	}
	return nil
}

// spareAppsThatAreOnAgain handles an app whose workload someone has switched on again. It holds back the app's objects
// that the workload needs but does not refer to, such as its Service, Ingress and bindings. It leaves out other
// workloads, which can be switched on themselves, and ConfigMaps and Secrets, which stay only if they are used.
func (g guards) spareAppsThatAreOnAgain() {
	spared := map[string]*scan.Finding{}
	for i := range g.plan.Scan.Findings {
		finding := &g.plan.Scan.Findings[i]
		if finding.App != "" && act.HasSwitch(finding.GroupKind()) && (finding.Restored || g.plan.markOf(finding) != nil && g.plan.markOf(finding).Spared) {
			spared[finding.App] = finding
		}
	}
	for _, target := range g.plan.Targets() {
		workload, kind := spared[target.App], target.GroupKind()
		quarantined := g.plan.markOf(target) != nil || g.plan.SwitchOff[target.UID]
		if workload != nil && quarantined && !act.HasSwitch(kind) && kind.String() != "ConfigMap" && kind.String() != "Secret" {
			target.Fate = *blockedBy(GuardQuarantine, "it may serve %s of the same app, which was switched on again", workload.ID)
		}
	}
}

// markOf returns nil for a finding that is not quarantined, or that a guard held back before its mark was read.
func (p *Plan) markOf(finding *scan.Finding) *quarantine.Mark {
	if taken := p.Closures[finding.UID]; taken != nil {
		return taken.Quarantine
	}
	return nil
}

// confirmQuarantine takes a target out of the run if its quarantine mark has changed since the Plan.
func (g guards) confirmQuarantine(target *scan.Finding, now *closure.Closure) {
	switch held := g.objectIsQuarantined(target, now.Quarantine); {
	case held != nil:
		target.Fate = *held
	case now.Quarantine == nil && g.plan.quarantinePeriod() > 0 && !g.plan.SwitchOff[target.UID]:
		target.Fate = fate(v1alpha1.OutcomeChanged, "its quarantine was lifted during the run")
	}
}

// switchOff quarantines the targets that have no mark yet. That is a Transform with a backup of its own, so that one
// restore undoes it. It needs no journal: after a crash, the marks say what was done.
func (a *application) switchOff(ctx context.Context) {
	if len(a.SwitchOff) == 0 {
		return
	}
	plan := *a.Result.Plan
	plan.Action, plan.Run, plan.Interrupted = v1alpha1.ActionTransform, nil, nil
	step := newApplication(a.Runner, &plan, a.ApplyOptions)
	targets := plan.Targets()
	engine := a.confine(a.options.Engine)
	references := func() (*refs.Index, error) { return closure.NearbyReferences(ctx, engine, targets) }
	step.quarantine = &quarantineStep{effects: map[string]string{}, references: sync.OnceValues(references)}
	for _, finding := range targets {
		if plan.SwitchOff[finding.UID] {
			step.targets = append(step.targets, &target{Finding: finding})
		}
	}
	step.carryOut(ctx)
	for _, target := range step.targets {
		if target.Outcome != v1alpha1.OutcomeTransformed {
			continue
		}
		target.ActAt = a.quarantineEnd()
		target.Fate = *heldBy(GuardQuarantine, v1alpha1.OutcomeQuarantined, "until %s; %s", target.ActAt.UTC().Format(time.RFC3339), step.quarantine.effects[target.UID])
		if !a.DryRun {
			_ = a.actor.ForgetOwnWrite(ctx, refOf(target.Finding)) // If the write shows, policies only become more careful.
		}
	}
	a.QuarantineBackup, a.Errors, a.Forbidden, a.Blocked = step.Backup, step.Errors, step.Forbidden, plan.Blocked
	a.guardsOf(a.Result.Plan).holdBackDependents(a.Closures)
}

// quarantineStep is the state of the Transform that switches objects off.
type quarantineStep struct {
	references func() (*refs.Index, error)
	// effects says, by UID, whether each object was switched off, and how to undo that.
	effects map[string]string
}

func (a *application) quarantineEnd() time.Time {
	return a.Scan.Started.Truncate(time.Second).Add(a.quarantinePeriod())
}

// lastingBackup returns "" if there is no backup, or if it expires before the quarantine ends.
func (a *application) lastingBackup() string {
	if a.header == nil || a.options.Reports != nil && a.quarantinePeriod() > a.options.HoldVolumesFor {
		return ""
	}
	return a.header.ID
}

func (w *backupWriter) quarantineChanges(target *target, body string) ([]backup.Change, error) {
	request := act.Quarantine{Cleaner: w.Cleaner.Name, Since: w.Scan.Started, Until: w.quarantineEnd(), Backup: w.lastingBackup()}
	if act.HasSwitch(target.GroupKind()) {
		parsed, err := object.Parse(body)
		if err != nil {
			return nil, err
		}
		request.LeaveOn = w.whoWouldSwitchItOn(&parsed)
	}
	changes, effect, err := request.Changes(body)
	w.quarantine.effects[target.UID] = effect
	return changes, err
}

// whoWouldSwitchItOn describes the controller or tool that would switch the object on again, or returns "". Such an
// object is left on, because that change would be mistaken for a person who wants to keep it.
func (w *backupWriter) whoWouldSwitchItOn(obj *object.Object) string {
	if owner := gjson.Get(obj.Metadata, "ownerReferences.#(controller==true).kind"); owner.Exists() {
		return "its " + owner.Str + " would undo that"
	}
	// Skip this check for a leak, because its tool no longer applies it.
	if w.Cleaner.Annotations[v1alpha1.GroupAnnotation] != "leaks" {
		for _, tool := range w.options.Engine.Packs().Tools {
			if tool.Reconciles && (tool.Field == "labels" && obj.Labels.Has(tool.Key) || tool.Field == "annotations" && obj.Annotations.Has(tool.Key)) {
				return tool.Name + " would undo that"
			}
		}
	}
	index, err := w.quarantine.references()
	if err != nil {
		return "it is unknown whether an autoscaler would undo that"
	}
	for _, reference := range index.Referrers(obj.ID) {
		// A HorizontalPodAutoscaler leaves a workload at zero alone.
		if strings.Contains(reference.Path, "scaleTargetRef") && reference.From.Kind != "HorizontalPodAutoscaler" {
			return reference.From.String() + " would undo that"
		}
	}
	return ""
}
