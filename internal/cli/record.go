package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/source/desired"
	"gleaner.dev/gleaner/internal/text"
)

type recordFlags struct {
	files, kustomizations []string
	auditLogs             []string
	selector              string
	list, remove          bool
	namespaceOnly         bool
	store                 storeFlags
}

func (a *app) recordCommand() *cobra.Command {
	var flags recordFlags
	command := &cobra.Command{
		Use:   "record (NAME -f PATH -l SELECTOR | --audit-log PATH)",
		Short: "Store what a pipeline just applied, or what an audit log shows in use",
		Long: `Store the kinds, namespaces and names of manifests in the controller's namespace. Their content is not stored.

Run it after "kubectl apply", with the same manifests, selector and -n. The policy prune-leftovers then reports
the objects that match the selector, were applied before the record, and are not in it.

With -n, the record covers that namespace and those that its manifests name or have named, and a match elsewhere
is at most a low finding. Without -n it covers the whole cluster. Each installation of an application needs a name of its own.

With --namespace-only, the record is stored in the namespace of -n and names nothing outside it. It counts only for
--namespace-only and for that namespace's NamespacedCleaners.

With --audit-log, merge the uses that API server audit events show into a summary in the controller's namespace.
Every scan then keeps what was used in the last 30 days. Run it regularly; logs may overlap.`,
		Example: `  kubectl apply --prune -n shop -l app=shop -f deploy/
  gleaner record shop -n shop -l app=shop -f deploy/

  gleaner record --list
  gleaner record --audit-log /var/log/kubernetes/audit/
  gleaner record --remove shop`,
		Args: func(_ *cobra.Command, args []string) error { return flags.check(args) },
		RunE: func(command *cobra.Command, args []string) error {
			err := a.runRecord(command.Context(), &flags, args)
			if apierrors.IsForbidden(err) && !flags.namespaceOnly && len(flags.auditLogs) == 0 {
				return fmt.Errorf("%w; %s", err, namespaceOnlyAdvice)
			}
			return err
		},
	}
	command.Flags().StringArrayVarP(&flags.files, "filename", "f", nil, "Manifests: a file, a folder, a kustomization, or - for standard input; repeatable")
	command.Flags().StringArrayVarP(&flags.kustomizations, "kustomize", "k", nil, "The same as -f, for those who apply with -k")
	command.Flags().StringVarP(&flags.selector, "selector", "l", "", "The label selector that the manifests were applied with")
	command.Flags().BoolVar(&flags.list, "list", false, "List the recorded sets")
	command.Flags().BoolVar(&flags.remove, "remove", false, "Forget the named set; its objects stay")
	command.Flags().StringArrayVar(&flags.auditLogs, "audit-log", nil, auditLogUsage)
	addNamespaceOnlyFlag(command.Flags(), &flags.namespaceOnly, "use the records in that namespace, which need no rights outside it")
	flags.store.add(command.Flags())
	return command
}

func (f *recordFlags) paths() []string { return slices.Concat(f.files, f.kustomizations) }

func (f *recordFlags) check(args []string) error {
	saves := len(f.paths()) > 0 || f.selector != ""
	switch {
	case f.namespaceOnly && (len(f.auditLogs) > 0 || f.store.namespace != ""):
		return errors.New("--namespace-only stores sets in the namespace of -n, so it takes no --audit-log or --gleaner-namespace")
	case len(f.auditLogs) > 0 && (f.list || f.remove || saves || len(args) > 0):
		return errors.New("--audit-log takes no name, manifests, selector, --list or --remove (each path needs its own --audit-log)")
	case len(f.auditLogs) > 0:
		return nil
	case f.list && (f.remove || saves || len(args) > 0):
		return errors.New("--list takes no name, manifests or selector")
	case f.list:
		return nil
	case len(args) != 1:
		return errors.New("name one set, as in: gleaner record NAME -f PATH -l SELECTOR (each path needs its own -f)")
	case f.remove && saves:
		return errors.New("--remove takes only a name")
	case f.remove:
		return nil
	case len(f.paths()) == 0:
		return errors.New("pass the manifests with -f; to see or forget sets, use --list or --remove")
	case f.selector == "":
		return errors.New("pass -l with the label selector that you give to kubectl apply --prune")
	}
	return desired.CheckName(args[0])
}

func (a *app) runRecord(ctx context.Context, flags *recordFlags, args []string) error {
	if len(flags.auditLogs) > 0 {
		return a.recordAuditLogs(ctx, flags)
	}
	if err := a.checkNamespaceOnly(flags.namespaceOnly); err != nil {
		return err
	}
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	catalog, err := recordCatalog(ctx, config)
	if err != nil {
		return err
	}
	kube, err := newClient(config)
	if err != nil {
		return err
	}
	namespace, newStore := a.namespace(), desired.NewTeamStore
	if !flags.namespaceOnly {
		namespace, newStore = flags.store.resolve(ctx, kube), desired.NewStore
	}
	store := newStore(kube, namespace)
	switch {
	case flags.list:
		return a.listRecords(ctx, store, namespace)
	case flags.remove:
		if err := store.Remove(ctx, args[0], a.namespace()); err != nil {
			return err
		}
		_, err := fmt.Fprintf(a.stdout, "Removed the recorded set %s.\n", text.Line(args[0]))
		return err
	}
	manifests, err := desired.Read(flags.paths(), a.stdin, flags.selector, a.namespace(), catalog)
	if err != nil {
		return err
	}
	if flags.namespaceOnly {
		if err := a.leaveOutOthers(&manifests.Set, catalog); err != nil {
			return err
		}
	}
	if manifests.Matching == 0 {
		a.warn("no manifest has labels that match %s; is that the selector that you apply with?", flags.selector)
	}
	manifests.Set.Name = args[0]
	contextNamespace, _, err := a.kube.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return err
	}
	if err := store.Save(ctx, manifests.Set, contextNamespace); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "Recorded %s as %s in %s.\n", text.Count(len(manifests.Set.Members), "object"), args[0], text.Line(namespace))
	return err
}

func recordCatalog(ctx context.Context, config *rest.Config) (*source.Catalog, error) {
	cluster, err := source.NewCluster(config)
	if err != nil {
		return nil, err
	}
	return cluster.Catalog(ctx)
}

func (a *app) listRecords(ctx context.Context, store *desired.Store, namespace string) error {
	sets, err := store.List(ctx)
	if len(sets) == 0 {
		if err == nil {
			fmt.Fprintf(a.stderr, "No set is recorded in %s.\n", text.Line(namespace))
		}
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "NAME\tSELECTOR\tOBJECTS\tRECORDED\tCOVERS")
	for _, set := range sets {
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", set.Name, text.Line(set.Selector), len(set.Members), set.RecordedAt.Format(time.RFC3339), describeCoverage(set.Namespaces))
	}
	return cmp.Or(table.Flush(), err)
}

func describeCoverage(namespaces []string) string {
	switch {
	case namespaces == nil:
		return "the whole cluster"
	case len(namespaces) == 0:
		return "no namespace (record it again)"
	default:
		return text.Line(strings.Join(namespaces, ","))
	}
}
