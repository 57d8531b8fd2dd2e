package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/policies"
)

type scanOptions struct {
	scanFlags
	reportFlags
	baseline string
	ordered  bool
}

func (a *app) scanCommand() *cobra.Command {
	var options scanOptions
	command := &cobra.Command{
		Use:   "scan [POLICY|GROUP|FILE]...",
		Short: "Find leaked and unused objects, and change nothing",
		Long: `Runs built-in policies or Cleaner files against a cluster, or against files. With no argument it runs the leak
policies and those for unused ConfigMaps and Secrets. It needs nothing installed in the cluster, and only reads,
whatever action a Cleaner has.

Exit codes: 0 done, 1 findings with --fail-on-findings or new findings with --baseline, 2 error or incomplete.`,
		Example: `  gleaner scan
  gleaner scan unused --sort impact --group-by team --prices prices.yaml
  gleaner scan unused-secrets -n shop -o json
  gleaner scan -n shop --namespace-only
  gleaner scan prune-leftovers --desired overlays/prod -l app=shop
  gleaner scan my-cleaner.yaml --from dump.yaml
  gleaner scan --context staging --context prod --baseline known.json`,
		ValidArgsFunction: completePoliciesAndFiles,
		RunE:              func(command *cobra.Command, args []string) error { return a.scan(command.Context(), &options, args) },
	}
	flags := command.Flags()
	options.scanFlags.add(flags)
	options.reportFlags.add(flags)
	flags.StringVar(&options.baseline, "baseline", "", "Exit with 1 only for findings that this earlier -o json `FILE` lacks")
	flags.BoolVar(&options.kept.show, "show-kept", false, "Also list the objects that are marked to be kept: by whom, why and until when")
	flags.BoolVar(&options.ordered, "ordered", false, "With several contexts, write nothing until all are scanned, and then in the order of their names")
	return command
}

func (a *app) scan(ctx context.Context, options *scanOptions, args []string) error {
	if err := errors.Join(options.checkOutput(), options.kept.check(options.output), a.checkScanInputs(options, args)); err != nil {
		return err
	}
	var baseline render.Baseline
	if options.baseline != "" {
		var err error
		if baseline, err = render.ReadBaseline(options.baseline); err != nil {
			return err
		}
	}
	cleaners, err := a.loadCleaners(args, &options.scanFlags)
	if err != nil {
		return err
	}
	for _, complaint := range options.ineffective(cleaners) {
		a.warn("%s", complaint)
	}
	if err := options.override(cleaners); err != nil {
		return err
	}

	mark := func(result render.Result) render.Result { return result }
	if options.baseline != "" {
		mark, options.failOnFindings = func(result render.Result) render.Result { return result.Against(baseline) }, true
	}
	options.kept.allKinds = len(args) == 0
	notRun := ""
	if len(args) == 0 {
		notRun = groupsNotRun()
	}
	if len(a.contexts) > 1 && !options.ordered && !options.kept.show && options.streams() {
		return a.streamResults(&options.reportFlags, notRun, func(write func(render.Result) error) error {
			return a.scanFleet(ctx, &options.scanFlags, cleaners, func(result render.Result) error { return write(mark(result)) })
		})
	}
	result, err := a.scanContexts(ctx, &options.scanFlags, cleaners)
	if err != nil {
		return err
	}
	result.NotRun = notRun
	return a.printResult(&options.reportFlags, mark(result))
}

// groupsNotRun names what a default scan leaves out, so that nobody takes its findings for all that there are.
func groupsNotRun() string {
	left, ran := map[string]bool{}, map[string]bool{}
	for _, policy := range policies.All() {
		left[policy.Group], ran[policy.Group] = left[policy.Group] || !policy.Default, ran[policy.Group] || policy.Default
	}
	var groups []string
	for _, group := range policies.Groups() {
		switch {
		case left[group] && ran[group]:
			groups = append(groups, "the rest of "+group)
		case left[group]:
			groups = append(groups, group)
		}
	}
	return "Not run: " + strings.Join(groups, ", ") + `. For idle claims, volumes and load balancers, run "gleaner scan unused".`
}

func (a *app) checkScanInputs(options *scanOptions, args []string) error {
	switch {
	case slices.Contains(args, "-") && slices.Contains(slices.Concat(options.from, options.desired, options.auditLogs), "-"):
		return errors.New("only one of the Cleaner files, --from, --desired and --audit-log can be stdin")
	case len(a.contexts) > 1 && len(options.auditLogs) > 0:
		return errors.New("an audit log belongs to one cluster: with several contexts, store each one's with gleaner record --audit-log")
	case len(a.contexts) > 1 && len(options.from) > 0:
		return errors.New("--from reads files, so it takes no --context")
	case len(a.contexts) > 1 && slices.Contains(options.desired, "-"):
		return errors.New("with several contexts, --desired takes a path, not stdin")
	case len(a.contexts) > 1 && (*a.kube.APIServer != "" || *a.kube.ClusterName != ""):
		return errors.New("with several contexts, each names its own cluster: leave out --server and --cluster")
	}
	return cmp.Or(options.check(), a.checkNamespaceOnly(options.namespaceOnly))
}

// scanContexts scans one cluster, or gathers the results of a fleet.
func (a *app) scanContexts(ctx context.Context, flags *scanFlags, cleaners []*v1alpha1.Cleaner) (render.Result, error) {
	if len(a.contexts) <= 1 {
		return a.scanOne(ctx, flags, a.kube, cleaners, nil)
	}
	var results []render.Result
	err := a.scanFleet(ctx, flags, cleaners, func(result render.Result) error {
		results = append(results, result)
		return nil
	})
	slices.SortFunc(results, func(a, b render.Result) int { return strings.Compare(a.Context, b.Context) })
	return render.Merge(results...), err
}

// scanOne shows its own progress unless it is given a function for that.
func (a *app) scanOne(ctx context.Context, flags *scanFlags, kube *genericclioptions.ConfigFlags, cleaners []*v1alpha1.Cleaner, progress func(scan.Progress)) (render.Result, error) {
	s, err := a.openScannerOn(ctx, flags, kube)
	if err != nil {
		return render.Result{}, err
	}
	defer s.close()
	if progress != nil {
		s.options.Progress = progress
	}
	result := render.FromScan(s.adviseNamespaceOnly(s.engine.Scan(ctx, s.options, cleaners...)...)...)
	result.Warnings = append(result.Warnings, s.missingNamespace(ctx)...)
	flags.kept.addTo(ctx, &result, s, cleaners)
	return result, nil
}
