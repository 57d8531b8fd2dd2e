package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

var errNoReports = errors.New("there are no Reports: no Cleaner has run yet")

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	command := &cobra.Command{
		Use:   "report [NAME]...",
		Short: "Print the Report of a Cleaner's last run",
		Long: "Print the Report of a Cleaner's last run, with all its parts. Without a name, print every Report.\n" +
			"-n keeps the findings of one namespace, and adds those of its NamespacedCleaners. The role \"view\" in that\n" +
			"namespace is enough: without the right to read Reports, it prints the namespace's NamespacedReports.\n" +
			"The exit code is 2 if the run was incomplete or its action failed.",
		Example:           "  gleaner report unused-secrets\n  gleaner report -n shop\n  gleaner report -o html > findings.html",
		ValidArgsFunction: a.completeCleanerNames,
		RunE: func(command *cobra.Command, names []string) error {
			kube, err := a.reportClient(&flags)
			if err != nil {
				return err
			}
			found, err := a.loadVisibleReports(command.Context(), kube, names)
			if err != nil {
				return err
			}
			a.warnOfMissingNamespace(command.Context())
			return a.printReports(&flags, found...)
		},
	}
	flags.add(command.Flags())
	return command
}

func (a *app) reportClient(flags *reportFlags) (client.Client, error) {
	if err := flags.checkOutput(); err != nil {
		return nil, err
	}
	config, err := a.restConfig()
	if err != nil {
		return nil, err
	}
	return newClient(config)
}

func loadReports(ctx context.Context, kube client.Client, names []string) ([]*v1alpha1.Report, error) {
	store := reports.NewStore(kube, reports.Options{})
	if len(names) == 0 {
		all, err := store.List(ctx)
		if err != nil {
			return nil, explainMissingCRDs(err)
		}
		if len(all) == 0 {
			return nil, errNoReports
		}
		for i := range all {
			names = append(names, all[i].Name)
		}
	}
	var found []*v1alpha1.Report
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		report, err := store.Load(ctx, name)
		switch {
		case errors.Is(err, reports.ErrMissingPart):
			report.Spec.Complete = false
			reports.AddErrors(report, err.Error())
		case apierrors.IsNotFound(err):
			if _, err := getCleaner(ctx, kube, name); err != nil {
				return nil, err
			}
			return nil, fmt.Errorf("%s has no Report yet; to run it now: gleaner run %s", name, text.ShellWord(name))
		case err != nil:
			return nil, explainMissingCRDs(err)
		}
		found = append(found, report)
	}
	return found, nil
}

func (a *app) printReports(flags *reportFlags, found ...*v1alpha1.Report) error {
	results := make([]render.Result, len(found))
	for i, report := range found {
		results[i] = render.FromReport(report)
	}
	result := render.Merge(results...)
	if namespace := a.namespace(); namespace != "" {
		result.Findings = slices.DeleteFunc(result.Findings, func(finding scan.Finding) bool { return finding.Namespace != namespace })
	}
	return a.printResult(flags, result)
}

// getCleaner reads a Cleaner from the cluster, and suggests the nearest name for one that is not there.
func getCleaner(ctx context.Context, kube client.Reader, name string) (*v1alpha1.Cleaner, error) {
	cleaner := &v1alpha1.Cleaner{}
	switch err := kube.Get(ctx, client.ObjectKey{Name: name}, cleaner); {
	case apierrors.IsNotFound(err):
		if isBuiltIn(name) {
			return nil, fmt.Errorf(`the cluster has no Cleaner %q: "gleaner scan %[1]s" runs it from here, and "gleaner policies %[1]s | kubectl apply -f -" installs it`, name)
		}
		return nil, fmt.Errorf("the cluster has no Cleaner %q%s", name, text.Suggest(name, installedCleanerNames(ctx, kube)))
	case err != nil:
		return nil, explainMissingCRDs(err)
	default:
		return cleaner, nil
	}
}

func explainMissingCRDs(err error) error {
	if meta.IsNoMatchError(err) {
		return errors.New("this cluster has no Cleaner and Report CRDs; gleaner scan works without them")
	}
	return err
}
