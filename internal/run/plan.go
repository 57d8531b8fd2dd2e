package run

import (
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/retry"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/closure"
	"gleaner.dev/gleaner/reports"
)

// Request asks for one run of one Cleaner.
type Request struct {
	Cleaner *v1alpha1.Cleaner
	// Withheld, if set, says why the Cleaner runs as Scan whatever its action.
	Withheld string
	// Only, if set, limits the action to these findings. An empty Group or Namespace stands for any.
	Only []object.ID
	// Apps, if set, limits the action to the findings of these apps, and those in Only.
	Apps []string
	// Review, if set, limits the action to what someone has seen.
	Review *Review
	// Run is set by the controller. It identifies the run, and tells whether an earlier attempt was interrupted.
	Run *v1alpha1.ActiveRun
	// PriorCounts, by UID, stand in for the occurrences of objects that the last Report lacks.
	PriorCounts map[string]int
}

// Plan is what a run would do.
type Plan struct {
	Request
	// Action is Scan if the Cleaner's action is withheld.
	Action v1alpha1.Action
	// Scan has every finding. Those that passed all guards have no Fate yet.
	Scan  *scan.Result
	Trend reports.Trend
	// Closures has, by UID, what each deletion takes with it.
	Closures map[string]*closure.Closure
	// SwitchOff has the UIDs of the targets that are quarantined now, and deleted by a later run.
	SwitchOff map[string]bool
	// Blocked is set when a guard cancels the whole action.
	Blocked *scan.Fate
	// Interrupted is what an earlier attempt at this run had done, if anything. Scan lists those objects too.
	Interrupted *Interrupted
	// Err means that the last Report could not be read. Such a Plan has no targets, and that Report must not be
	// overwritten.
	Err error
}

// Targets returns the findings that Apply would act on. They point into the Plan.
func (p *Plan) Targets() []*scan.Finding {
	var targets []*scan.Finding
	for i := range p.Scan.Findings {
		if finding := &p.Scan.Findings[i]; finding.Outcome == "" {
			targets = append(targets, finding)
		}
	}
	return targets
}

func (p *Plan) spec() *v1alpha1.CleanerSpec { return &p.Cleaner.Spec }

func (p *Plan) deletes() bool { return p.Action == v1alpha1.ActionDelete }

// Plan scans and applies the guards. It returns a Plan for each request, and changes nothing.
// An object that several of the Cleaners would delete is left to the first.
func (r *Runner) Plan(ctx context.Context, requests ...Request) []*Plan {
	plans := make([]*Plan, len(requests))
	taken := map[string]bool{}
	for i, result := range r.scan(ctx, requests) {
		if len(taken) > 0 {
			result.Findings = slices.DeleteFunc(result.Findings, func(finding scan.Finding) bool { return taken[finding.UID] })
		}
		plans[i] = newPlan(requests[i], result)
		r.recall(ctx, plans[i])
		r.applyGuards(ctx, plans[i])
		for _, target := range plans[i].Targets() {
			taken[target.UID] = taken[target.UID] || plans[i].deletes()
		}
	}
	return plans
}

func (r *Runner) scan(ctx context.Context, requests []Request) []*scan.Result {
	if r.batcher != nil && len(requests) == 1 {
		return []*scan.Result{r.batcher.Scan(ctx, requests[0].Cleaner)}
	}
	cleaners := make([]*v1alpha1.Cleaner, len(requests))
	for i, request := range requests {
		cleaners[i] = request.Cleaner
	}
	return r.options.Engine.Scan(ctx, r.options.Scan, cleaners...)
}

func newPlan(request Request, result *scan.Result) *Plan {
	if request.Withheld != "" {
		result.Notes = append(result.Notes, request.Withheld)
	}
	return &Plan{Request: request, Action: actionOf(request), Scan: result, Closures: map[string]*closure.Closure{}, SwitchOff: map[string]bool{}}
}

func actionOf(request Request) v1alpha1.Action {
	if spec := &request.Cleaner.Spec; spec.Acts() && request.Withheld == "" {
		return spec.Action
	}
	return v1alpha1.ActionScan
}

// recall adds what earlier runs know: the findings' histories, and what an interrupted attempt had done.
func (r *Runner) recall(ctx context.Context, plan *Plan) {
	if r.options.Reports == nil {
		return
	}
	var previous *v1alpha1.Report
	if plan.Err = retry.ThroughOutage(ctx, func() (err error) {
		previous, err = r.options.Reports.Latest(ctx, plan.Cleaner)
		return err
	}); plan.Err != nil {
		plan.Scan.Findings = nil
		return
	}
	if plan.Run != nil && plan.Run.Interruptions > 0 {
		r.recallInterrupted(ctx, plan, previous)
	}
	plan.continueHistory(previous)
}

// applyGuards gives a Fate to every finding that must not be acted on. The order matters: a closure is read only for what
// is otherwise due, the limits count only what could really go, and a blocked finding takes up no place in maxPerRun.
func (r *Runner) applyGuards(ctx context.Context, plan *Plan) {
	guards := r.guardsOf(plan)
	guards.beforeClosures()
	if targets := plan.Targets(); len(targets) > 0 {
		ctx, cancel := context.WithTimeout(ctx, plan.spec().RunTimeout())
		defer cancel()
		maps.Copy(plan.Closures, r.readClosures(ctx, r.options.Engine, plan, targets))
	}
	guards.afterClosures()
	if r.options.ReadOnly {
		plan.Action = v1alpha1.ActionScan
	}
}

func (r *Runner) readClosures(ctx context.Context, engine *scan.Engine, plan *Plan, roots []*scan.Finding) map[string]*closure.Closure {
	rules, engine := r.closureRules(plan.Cleaner), r.confine(engine)
	if !plan.deletes() {
		return closure.ReadQuarantines(ctx, engine, roots, rules)
	}
	rules.Findings = plan.findingsThatMayUseEachOther()
	return r.blockWhatOutsidersMayUse(closure.Read(ctx, engine, roots, rules))
}

func (r *Runner) closureRules(cleaner *v1alpha1.Cleaner) closure.Rules {
	options := cleaner.Spec.DeleteOptions
	return closure.Rules{
		Orphan:          options != nil && options.PropagationPolicy != nil && *options.PropagationPolicy == metav1.DeletePropagationOrphan,
		Disuse:          findsDisuse(cleaner),
		Exclude:         cleaner.Spec.Exclude,
		SystemNamespace: func(namespace string) bool { return IsSystemNamespace(namespace, r.options.Namespace) },
	}
}

// findsDisuse tells a Cleaner that says "nothing needs this" from one that deletes on purpose, as by age or by label.
// The annotation gleaner.dev/group decides. Without it, a Cleaner finds disuse if it uses references or desired sets.
func findsDisuse(cleaner *v1alpha1.Cleaner) bool {
	if group := cleaner.Annotations[v1alpha1.GroupAnnotation]; slices.Contains([]string{"leaks", "unused", "finished", "broken"}, group) {
		return group == "leaks" || group == "unused"
	}
	set := &cleaner.Spec.ResourcePolicySet
	return set.References || slices.ContainsFunc(set.ResourceSelectors, func(selector v1alpha1.ResourceSelector) bool { return selector.DesiredSets })
}
