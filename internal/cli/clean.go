package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/text"
)

func (a *app) cleanCommand() *cobra.Command {
	var flags cleanFlags
	command := &cobra.Command{
		Use:   "clean POLICY|FILE...",
		Short: "Show what a policy finds, ask, back it up and delete it",
		Long: `Scan with a built-in policy or a Cleaner file, list what would be deleted and all that would go with it, and ask.
Then write a backup file that only you can read, scan again, and delete what both scans found.
With --namespace-only, the backup is stored in Secrets in that namespace, unless you pass --backup-dir.

To have the list reviewed first, write it with --plan, remove the items that should stay, and pass it to --apply.

The policy's minAge, actOn, maxPerRun and blastRadiusLimit apply unless a flag overrides them. Its actAfter and
occurrenceThreshold do not. A Cleaner whose action is Transform is transformed, not deleted. "gleaner restore" undoes either.`,
		Example: `  gleaner clean unused-configmaps -n shop --dry-run
  gleaner clean applyset-leaks --only deployment/old-web -n shop
  gleaner clean unused-secrets --plan plan.json
  gleaner clean --apply plan.json --yes`,
		Args: func(command *cobra.Command, args []string) error {
			if flags.apply != "" {
				return nil
			}
			return needArguments(`name the policy or Cleaner file to clean with; "gleaner policies" lists the built-in ones`)(command, args)
		},
		ValidArgsFunction: completePoliciesAndFiles,
		RunE: func(command *cobra.Command, args []string) error {
			return (&cleaning{app: a, flags: &flags}).clean(command.Context(), args)
		},
	}
	flags.add(command.Flags())
	return command
}

// cleaning is one run of the command.
type cleaning struct {
	*app
	flags   *cleanFlags
	scanner *scanner
	runner  *run.Runner
	folder  backup.Folder
	// file is the plan that --apply has read, or that --plan will write.
	file *run.PlanFile
}

func (c *cleaning) clean(ctx context.Context, args []string) error {
	cleaners, err := c.loadPolicies(args)
	if err != nil {
		return err
	}
	if err := c.flags.check(); err != nil {
		return err
	}
	// Whoever passes such a flag expects less to be deleted than would be.
	if complaints := c.flags.scan.ineffective(cleaners); len(complaints) > 0 {
		return errors.New(complaints[0])
	}
	if err := c.flags.override(cleaners); err != nil {
		return err
	}
	if c.flags.changesCluster() {
		if err := c.flags.consent.possible(c.app); err != nil {
			return err
		}
	}
	if c.scanner, err = c.openScanner(ctx, &c.flags.scan); err != nil {
		return err
	}
	defer c.scanner.close()
	if err := c.connect(ctx); err != nil {
		return err
	}
	plans, err := c.plan(ctx, cleaners)
	switch {
	case err != nil:
		return err
	case c.flags.plan != "":
		return c.writePlan(plans)
	}
	return c.apply(ctx, plans)
}

func (c *cleaning) connect(ctx context.Context) (err error) {
	if c.folder, err = c.flags.folder.resolve(); err != nil && c.flags.changesCluster() && !c.backsUpInNamespace() {
		return err
	}
	kube, err := newClient(c.scanner.config)
	if err != nil {
		return err
	}
	config := rest.CopyConfig(c.scanner.config)
	config.QPS, config.Burst = c.flags.qps, max(1, int(c.flags.qps))
	options := run.Options{Engine: c.scanner.engine, Scan: c.scanner.options, Backups: c.folder}
	if options.Namespace = cmp.Or(c.flags.scan.store.namespace, defaultGleanerNamespace); !options.Scan.NamespaceOnly {
		options.Namespace = c.flags.scan.store.resolve(ctx, kube)
	}
	if c.backsUpInNamespace() {
		options.Backups = backup.NewTeamStore(kube, c.namespace(), backup.StoreOptions{})
	}
	if err := c.addControllerPacks(ctx, kube, options.Namespace); err != nil {
		return err
	}
	if c.runner, err = run.New(config, options); err != nil {
		return err
	}
	return c.matchCluster(ctx)
}

// backsUpInNamespace reports whether the backup is a Secret in the team's namespace, where the whole team can restore it.
func (c *cleaning) backsUpInNamespace() bool {
	return c.flags.scan.namespaceOnly && c.flags.folder.path == ""
}

// plan shows what would be changed, and what is held back.
func (c *cleaning) plan(ctx context.Context, cleaners []*v1alpha1.Cleaner) ([]*run.Plan, error) {
	only, err := restoreNames(ctx, c.scanner.config, c.flags.only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	requests := make([]run.Request, len(cleaners))
	for i, cleaner := range cleaners {
		requests[i] = run.Request{Cleaner: cleaner, Only: only, Apps: c.flags.apps}
		if c.flags.apply != "" {
			requests[i].Review = c.file.Review(cleaner.Name)
		}
	}
	plans := c.runner.Plan(ctx, requests...)
	c.scanner.progress.clear()
	if !c.showRemarks(plans) {
		return nil, errors.New("the scan is incomplete, so nothing was changed")
	}
	for _, warning := range c.scanner.missingNamespace(ctx) {
		c.warn("%s", warning)
	}
	if err := run.CheckOnly(plans, only); err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	if err := run.CheckApps(plans, c.flags.apps); err != nil {
		return nil, fmt.Errorf("--app: %w", err)
	}
	if err := c.showUnfound(ctx, plans); err != nil {
		return nil, err
	}
	return plans, c.showPlans(plans)
}

func (c *cleaning) apply(ctx context.Context, plans []*run.Plan) (err error) {
	question := cleanQuestion(plans)
	switch {
	case question == "":
		fmt.Fprintln(c.stdout, "Nothing to clean.")
		return nil
	case c.flags.changesCluster() && !c.flags.consent.given(ctx, c.app, text.Line(fmt.Sprintf("%s on %s?", question, c.scanner.config.Host))):
		fmt.Fprintln(c.stdout, "Nothing was changed.")
		return nil
	}
	for _, plan := range plans {
		if len(plan.Targets()) > 0 && !c.applyOne(ctx, plan) {
			err = exitFailure
		}
	}
	return err
}

// applyOne reports whether all went well.
func (c *cleaning) applyOne(ctx context.Context, plan *run.Plan) bool {
	ctx, cancel := context.WithTimeout(ctx, plan.Cleaner.Spec.RunTimeout())
	defer cancel()
	targets := plan.Targets()
	result := c.runner.Apply(ctx, plan, run.ApplyOptions{
		DryRun:   bool(c.flags.dryRun),
		Progress: func(p act.Progress) { c.scanner.progress.show("%s: %d of %d", p.Step, p.Done, p.Total) },
	})
	c.scanner.progress.clear()
	c.showResult(result, targets)
	return len(result.Errors) == 0 && result.Blocked == nil
}
