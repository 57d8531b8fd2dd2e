package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"k8s.io/apimachinery/pkg/util/duration"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// showRemarks reports whether the scan was complete.
func (c *cleaning) showRemarks(plans []*run.Plan) bool {
	results := make([]*scan.Result, len(plans))
	for i, plan := range plans {
		results[i] = plan.Scan
	}
	joined := render.FromScan(c.scanner.adviseNamespaceOnly(results...)...)
	for _, note := range joined.Notes {
		fmt.Fprintln(c.stderr, "note:", text.Line(note))
	}
	for _, warning := range joined.Warnings {
		c.warn("%s", warning)
	}
	for _, failure := range joined.Errors {
		fmt.Fprintln(c.stderr, "error:", text.Line(failure))
	}
	return joined.Complete
}

// showPlans lists the targets, what goes with them, and what is held back. A policy over its limit stops the whole command.
func (c *cleaning) showPlans(plans []*run.Plan) (err error) {
	out := c.stdout
	if c.flags.plan == "-" {
		out = c.stderr
	}
	var rows []scan.Finding
	for _, plan := range plans {
		for _, target := range plan.Targets() {
			rows = append(rows, *target)
		}
	}
	if len(rows) > 0 {
		if err := render.WriteList(out, rows); err != nil {
			return err
		}
	}
	for _, item := range run.Items(plans) {
		showClosure(out, &item)
	}
	for _, plan := range plans {
		showHeldBack(out, plan)
		if plan.Blocked != nil {
			err = fmt.Errorf("%s is over its limit, so nothing was changed", plan.Cleaner.Name)
		}
	}
	return err
}

func showClosure(out io.Writer, item *run.Item) {
	var lines []string
	for _, member := range item.Closure {
		if member.Held {
			lines = append(lines, fmt.Sprintf("%s, which is held with its data for %s", member.Head().ID, duration.HumanDuration(backup.DefaultRetention)))
		} else {
			lines = append(lines, member.Head().String())
		}
	}
	if len(item.Remade) > 0 {
		lines = append(lines, strings.Join(item.Remade, ", ")+", which a restore leaves to their controllers")
	}
	for _, lost := range item.CannotBeUndone {
		lines = append(lines, "cannot be undone: "+lost)
	}
	if len(lines) == 0 {
		return
	}
	fmt.Fprintln(out, text.Line(fmt.Sprintf("With %s goes:", item.Head().ID)))
	for _, line := range lines {
		fmt.Fprintln(out, " ", text.Line(line))
	}
	fmt.Fprintln(out)
}

// writeRow leaves no cell empty, so that awk can count fields.
func writeRow(table *tabwriter.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = cmp.Or(text.Line(cell), "-")
	}
	fmt.Fprintln(table, strings.Join(cells, "\t"))
}

// showHeldBack groups findings by guard. It is silent about those that --only or a plan leaves out.
func showHeldBack(out io.Writer, plan *run.Plan) {
	held := map[string][]*scan.Finding{}
	for i := range plan.Scan.Findings {
		finding := &plan.Scan.Findings[i]
		if finding.Outcome != "" && finding.Guard != run.GuardOnly && (plan.Review == nil || plan.Review.HasFinding(&finding.Head)) {
			held[finding.Guard] = append(held[finding.Guard], finding)
		}
	}
	for _, guard := range slices.Sorted(maps.Keys(held)) {
		var names []string
		for _, finding := range held[guard] {
			names = append(names, finding.String())
		}
		fmt.Fprintln(out, text.Line(fmt.Sprintf("%s holds back %s (%s)", plan.Cleaner.Name, text.Count(len(names), "object"), text.Some(names, 5))))
		if !slices.Contains([]string{run.GuardClosure, run.GuardQuarantine, run.GuardInUse}, guard) {
			fmt.Fprintln(out, " ", text.Line(cleanAdvice(&plan.Cleaner.Spec, held[guard])))
			continue
		}
		for _, finding := range held[guard] {
			fmt.Fprintln(out, " ", text.Line(fmt.Sprintf("%s: %s: %s.", finding.ID, finding.Outcome, finding.OutcomeDetail)))
		}
	}
}

// cleanAdvice says why a guard holds objects back, and what overrides it.
func cleanAdvice(spec *v1alpha1.CleanerSpec, findings []*scan.Finding) string {
	detail := findings[0].OutcomeDetail
	switch findings[0].Guard {
	case run.GuardApp:
		return fmt.Sprintf("%s. To choose a whole app, pass --app %s.", detail, text.ShellWord(findings[0].App))
	case run.GuardMaxPerRun:
		return fmt.Sprintf("%s. To include them, pass --max-count %d.", detail, *spec.MaxPerRun+len(findings))
	case run.GuardMinAge:
		return fmt.Sprintf("minAge: younger than %s. To include them, pass --min-age 0 or a shorter time.", duration.HumanDuration(spec.MinAge.Duration))
	case run.GuardActOn:
		reasons := slices.Clone(spec.ActOn)
		for _, finding := range findings {
			if finding.Reason != "" && !slices.Contains(reasons, finding.Reason) {
				reasons = append(reasons, finding.Reason)
			}
		}
		return fmt.Sprintf("actOn: the policy acts only on %s, and these may still be in use. To include them, pass --act-on %s.",
			strings.Join(spec.ActOn, ", "), text.ShellWord(strings.Join(reasons, ",")))
	case run.GuardBlastRadius:
		var flags []string
		if limit := spec.BlastRadiusLimit; limit.MaxCount != nil && len(findings) > *limit.MaxCount {
			flags = append(flags, fmt.Sprintf("--max-count %d", len(findings)))
		}
		if limit := spec.BlastRadiusLimit; limit.MaxPercentage != nil && *limit.MaxPercentage < 100 {
			flags = append(flags, "--max-percentage 100")
		}
		return fmt.Sprintf("%s. To go ahead, pass %s.", detail, strings.Join(flags, " "))
	case run.GuardSystemNamespace:
		return "system namespace: no flag overrides this. Name the namespace in a selector of your own copy of the policy."
	case run.GuardConfidence:
		return detail + `. No flag overrides this; "gleaner scan" says what is in doubt.`
	case run.GuardWildcard:
		return detail + ". No flag overrides this."
	}
	return detail + "."
}

// cleanQuestion is empty if the plans have no target.
func cleanQuestion(plans []*run.Plan) string {
	actions := map[string]v1alpha1.Action{}
	for _, plan := range plans {
		actions[plan.Cleaner.Name] = plan.Action
	}
	counts, members := map[string]int{}, 0
	for _, item := range run.Items(plans) {
		verb := strings.ToLower(string(actions[item.Policy]))
		if item.Quarantine {
			verb = "quarantine"
		}
		counts[verb]++
		members += len(item.Closure)
	}
	var parts []string
	for _, verb := range slices.Sorted(maps.Keys(counts)) {
		part := verb + " " + text.Count(counts[verb], "object")
		if verb == "delete" && members > 0 {
			part += fmt.Sprintf(" (and %d more with them)", members)
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return ""
	}
	return "Back up and " + strings.Join(parts, " and ")
}

func (c *cleaning) showResult(result *run.Result, targets []*scan.Finding) {
	counts := map[v1alpha1.Outcome]int{}
	for _, target := range targets {
		counts[target.Outcome]++
		if target.OutcomeDetail != "" && (result.Blocked == nil || target.Fate != *result.Blocked) {
			fmt.Fprintln(c.stdout, text.Line(fmt.Sprintf("%s: %s: %s", target.ID, target.Outcome, target.OutcomeDetail)))
		}
	}
	var totals []string
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		word := string(outcome)
		if outcome == v1alpha1.OutcomeChanged {
			word = "changed meanwhile"
		}
		totals = append(totals, fmt.Sprintf("%d %s", counts[outcome], word))
	}
	for _, failure := range result.Errors {
		fmt.Fprintln(c.stderr, "error:", text.Line(failure))
	}
	name := text.Line(result.Cleaner.Name)
	if c.flags.dryRun {
		fmt.Fprintf(c.stdout, "%s: dry run, nothing was changed. A real run would end with %s.\n", name, strings.Join(totals, ", "))
		return
	}
	fmt.Fprintf(c.stdout, "%s: %s.\n", name, strings.Join(totals, ", "))
	id := cmp.Or(result.Backup, result.QuarantineBackup)
	if id == "" {
		return
	}
	place, handle := c.folder.Path(id), text.ShellWord(id)
	switch {
	case c.backsUpInNamespace():
		place, handle = id+" in namespace "+c.namespace(), handle+" -n "+text.ShellWord(c.namespace())
	case c.flags.folder.path != "":
		handle = text.ShellWord(place)
	}
	fmt.Fprintln(c.stdout, "Backup:", text.Line(place))
	fmt.Fprintln(c.stdout, "To undo: gleaner restore", text.Line(handle+c.clusterFlags()))
}

// clusterFlags repeats the flags that chose the cluster, for a command that the user will paste.
func (c *cleaning) clusterFlags() string {
	var flags string
	if path := *c.kube.KubeConfig; path != "" {
		flags += " --kubeconfig " + text.ShellWord(path)
	}
	if name := *c.kube.Context; name != "" {
		flags += " --context " + text.ShellWord(name)
	}
	return flags
}
