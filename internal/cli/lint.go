package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/authoring/lint"
	"gleaner.dev/gleaner/internal/k8scleaner"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/lua"
)

func (a *app) lintCommand() *cobra.Command {
	var cluster bool
	command := &cobra.Command{
		Use:   "lint (FILE... | --cluster)",
		Short: "Check Cleaners and knowledge packs for mistakes",
		Long: `Check the Cleaners in files, in folders or on stdin (-), with no cluster, and give the file and line of each mistake.
Knowledge packs in files and folders are checked as --knowledge reads them.

Errors are what the API server or the controller would refuse: the schema, unknown fields, schedules, selectors and
Lua syntax. Warnings are likely mistakes, such as an undefined global, a misspelt result key or a Delete with no guard.

--cluster checks the installed Cleaners instead. It lists each one that deletes or transforms, marks those whose
Delete may be k8s-cleaner's default rather than someone's choice, and prints the command that confirms each.
It also checks the NamespacedCleaners that you may list: those of -n, or of all namespaces.

The exit code is 2 if there is an error. Warnings leave it at 0.`,
		Example: `  gleaner lint cleaner.yaml policies/
  gleaner lint --cluster`,
		RunE: func(command *cobra.Command, paths []string) error {
			switch {
			case !cluster && len(paths) == 0:
				return errors.New("give the files to check, or --cluster for the installed Cleaners")
			case cluster && len(paths) > 0:
				return errors.New("give the files to check, or --cluster, but not both")
			}
			return a.lintRun(command.Context(), paths)
		},
	}
	command.Flags().BoolVar(&cluster, "cluster", false, "Check the Cleaners in the cluster, and list those that act")
	return command
}

// lintTally prints findings and counts them.
type lintTally struct{ cleaners, packs, errors, warnings int }

func (a *app) lintShow(tally *lintTally, findings []lint.Diagnostic, cleaners int) {
	tally.cleaners += cleaners
	for _, finding := range findings {
		if finding.Warning {
			tally.warnings++
		} else {
			tally.errors++
		}
		fmt.Fprintln(a.stdout, text.Line(finding.String()))
	}
}

func (a *app) lintRun(ctx context.Context, paths []string) error {
	pool := lua.NewPool(lua.Options{})
	defer pool.Close()
	linter, err := lint.New(ctx, pool)
	if err != nil {
		return err
	}
	var tally lintTally
	for _, path := range paths {
		findings, cleaners, packs := linter.Path(ctx, path, a.stdin)
		tally.packs += packs
		if ctx.Err() != nil {
			return errInterrupted
		}
		a.lintShow(&tally, findings, cleaners)
	}
	a.lintShow(&tally, linter.SecretsInFiles(), 0)
	if len(paths) == 0 {
		if err := a.lintCluster(ctx, linter, &tally); err != nil {
			return err
		}
	}
	checked := text.Count(tally.cleaners, "Cleaner")
	if tally.packs > 0 {
		checked += " and " + text.Count(tally.packs, "knowledge pack")
	}
	fmt.Fprintf(a.stdout, "%s checked: %s, %s\n", checked, text.Count(tally.errors, "error"), text.Count(tally.warnings, "warning"))
	if tally.errors > 0 {
		return exitFailure
	}
	return nil
}

func (a *app) lintCluster(ctx context.Context, linter *lint.Linter, tally *lintTally) error {
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	cluster, err := newClient(config)
	if err != nil {
		return err
	}
	var cleaners v1alpha1.CleanerList
	err = cluster.List(ctx, &cleaners)
	// A team that may not list Cleaners still gets its own checked.
	teamOnly := a.namespace() != "" && apierrors.IsForbidden(err)
	if teamErr := a.lintNamespaced(ctx, cluster, linter, tally); teamOnly || teamErr != nil && !apierrors.IsForbidden(teamErr) {
		return teamErr
	}
	if meta.IsNoMatchError(err) {
		return errors.New("the cluster has no Cleaner CRD, and so no Cleaners")
	} else if err != nil {
		return fmt.Errorf("list the Cleaners: %w", err)
	}
	crd, err := k8scleaner.ReadCRD(ctx, cluster)
	if err != nil {
		return err
	}
	for i := range cleaners.Items {
		a.lintShow(tally, linter.Stored(ctx, &cleaners.Items[i]), 1)
		a.lintShow(tally, lint.SecretsInCluster(ctx, cluster, &cleaners.Items[i]), 0)
	}
	if tally.errors+tally.warnings > 0 {
		fmt.Fprintln(a.stdout)
	}
	return a.lintShowActing(cleaners.Items, crd)
}

// lintNamespaced checks the NamespacedCleaners of -n, or of all namespaces.
func (a *app) lintNamespaced(ctx context.Context, cluster client.Reader, linter *lint.Linter, tally *lintTally) error {
	var list tenancy.NamespacedCleanerList
	if err := cluster.List(ctx, &list, client.InNamespace(a.namespace())); err != nil && !meta.IsNoMatchError(err) {
		return fmt.Errorf("list the NamespacedCleaners: %w", err)
	}
	for i := range list.Items {
		cleaner := list.Items[i].Cleaner()
		a.lintShow(tally, append(linter.Stored(ctx, cleaner), lint.SecretsInCluster(ctx, cluster, cleaner)...), 1)
	}
	return nil
}

func (a *app) lintShowActing(cleaners []v1alpha1.Cleaner, crd k8scleaner.CRD) error {
	var rows, commands []string
	for i := range cleaners {
		cleaner := &cleaners[i]
		if !cleaner.Spec.Acts() {
			continue
		}
		origin, guards := "written", lint.Guards(&cleaner.Spec)
		if k8scleaner.Unconfirmed(cleaner, crd) {
			origin, commands = "inherited", append(commands, k8scleaner.ConfirmCommand(cleaner.Name))
		}
		if len(guards) == 0 {
			guards = []string{"none"}
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%t\t%s", text.Line(cleaner.Name), cleaner.Spec.Action, origin, cleaner.Spec.Suspend, strings.Join(guards, ",")))
	}
	if len(rows) == 0 {
		fmt.Fprintln(a.stdout, "No Cleaner deletes or transforms.")
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "CLEANER\tACTION\tORIGIN\tSUSPENDED\tGUARDS\n%s\n\n", strings.Join(rows, "\n"))
	if err := table.Flush(); err != nil {
		return err
	}
	if len(commands) > 0 {
		fmt.Fprintf(a.stdout, "k8s-cleaner stores Delete on a Cleaner that names no action, so Gleaner runs an inherited Delete as Scan.\n"+
			"Confirm each one that is meant to delete:\n\n  %s\n\n", strings.Join(commands, "\n  "))
	}
	if crd.Legacy {
		fmt.Fprint(a.stdout, "k8s-cleaner's CRD is installed. Gleaner acts on nothing until its own has replaced it.\n\n")
	}
	return nil
}
