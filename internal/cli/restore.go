package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/text"
)

type restoreFlags struct {
	places  backupPlaces
	consent consent
	dryRun  dryRunFlag
	wait    time.Duration
}

func (a *app) restoreCommand() *cobra.Command {
	var flags restoreFlags
	command := &cobra.Command{
		Use:   "restore ID|FILE [KIND/NAME]...",
		Short: "Undo a deletion or a transform, whole or by object",
		Long: `Bring back the objects of a backup: all of them, those that you name, or with -n those of one namespace.
An object comes back with all that its deletion took, and a claim with its volume.

A live object is never overwritten. A restored one gets the annotation ` + v1alpha1.RestoredAnnotation + `,
and no Cleaner acts on it until you remove that. If a restore is interrupted, run it again.

A team's own backup is looked for in the namespace of -n or of the context, and restores only objects of that namespace.`,
		Example: `  gleaner restore 20260102-030405-k3xq7m --dry-run
  gleaner restore 20260102-030405-k3xq7m --yes
  gleaner restore 20260102-030405-k3xq7m secret/db -n shop`,
		Args:              needArguments(`name the backup to restore; "gleaner backups" lists them`),
		ValidArgsFunction: a.completeBackups(&flags.places),
		RunE: func(command *cobra.Command, args []string) error {
			return a.restore(command.Context(), &flags, args[0], args[1:])
		},
	}
	flags.places.add(command.Flags())
	command.Flags().BoolVar(&flags.places.trusted, trustFlag, false,
		"Restore a backup in --gleaner-namespace whole, although the controller is elsewhere now. Never use it for a team's namespace")
	flags.consent.add(command.Flags())
	flags.dryRun.add(command.Flags(), "List the objects, and restore none")
	command.Flags().DurationVar(&flags.wait, "wait", act.DefaultRestoreWait, "Wait up to this `DURATION` for terminating objects to go, and for claims to bind")
	return command
}

func (a *app) restore(ctx context.Context, flags *restoreFlags, handle string, names []string) error {
	if flags.wait <= 0 {
		return fmt.Errorf("--wait must be more than zero, not %s", flags.wait)
	}
	if flags.places.trusted && flags.places.store.namespace == "" {
		return fmt.Errorf("--%s needs --gleaner-namespace", trustFlag)
	}
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	progress := a.newProgress()
	options := act.RestoreOptions{Namespace: a.namespace(), Wait: flags.wait, Progress: func(p act.Progress) { progress.show("%s: %d of %d", p.Step, p.Done, p.Total) }}
	if options.Only, err = restoreNames(ctx, config, names); err != nil {
		return err
	}
	archive, err := a.openBackup(ctx, &flags.places, config, handle)
	if err != nil {
		return err
	}
	if proceed, err := a.restorePreview(ctx, flags, archive, options, config.Host); err != nil || !proceed {
		return err
	}
	actor, err := act.New(config, act.Options{})
	if err != nil {
		return err
	}
	restored, err := actor.Restore(ctx, archive, options)
	progress.clear()
	if len(restored) == 0 {
		return err
	}
	if failed := a.restoreOutcome(restored); (failed || len(archive.Refused) > 0) && err == nil {
		return exitFailure
	}
	return err
}

// openBackup takes the path of a file, or the ID of a backup on this machine or in the cluster.
func (a *app) openBackup(ctx context.Context, p *backupPlaces, config *rest.Config, handle string) (*backup.Archive, error) {
	if !backup.IsID(handle) {
		if _, err := os.Stat(handle); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf(`%q is neither the ID of a backup nor a file; "gleaner backups" lists the IDs`, handle)
		}
		return backup.OpenFile(ctx, handle)
	}
	if folder, err := p.folder.resolve(); err == nil {
		if _, err := os.Stat(folder.Path(handle)); err == nil {
			return backup.OpenFile(ctx, folder.Path(handle))
		}
	}
	stores, err := a.clusterBackups(ctx, p, config)
	if err != nil {
		return nil, err
	}
	archive, err := stores.open(ctx, handle)
	if errors.Is(err, backup.ErrNotFound) {
		return nil, fmt.Errorf(`%w or on this machine; "gleaner backups" lists those that are, and with -n a team's`, err)
	}
	// A team's backup in an unconfirmed namespace is confined all the same, and has a warning of its own.
	if stores.standing == contradicted || stores.standing == unconfirmed && err == nil && archive.Namespace == "" {
		a.warn("%s", stores.caution())
	}
	return archive, err
}

// restoreNames reads KIND/NAME as kubectl does. A kind that the cluster no longer knows is taken as written.
func restoreNames(ctx context.Context, config *rest.Config, names []string) ([]object.ID, error) {
	var ids []object.ID
	for _, word := range names {
		kind, name, _ := strings.Cut(word, "/")
		if kind == "" || name == "" || strings.Contains(name, "/") {
			return nil, fmt.Errorf("%q is not KIND/NAME, such as secret/db; use -n to choose a namespace", word)
		}
		id := object.ID{Name: name}
		id.Kind, id.Group, _ = strings.Cut(kind, ".")
		ids = append(ids, id)
	}
	if len(ids) == 0 {
		return nil, nil
	}
	cluster, err := source.NewCluster(config)
	if err != nil {
		return nil, err
	}
	catalog, err := cluster.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	for i, word := range names {
		written, _, _ := strings.Cut(word, "/")
		if kind, err := catalog.Lookup(written); err == nil {
			ids[i].Kind = kind.Kind
			if ids[i].Group != "" {
				ids[i].Group = kind.Group
			}
		}
	}
	return ids, nil
}

// restorePreview shows what would come back and asks. It reports whether to go on.
func (a *app) restorePreview(ctx context.Context, flags *restoreFlags, archive *backup.Archive, options act.RestoreOptions, server string) (bool, error) {
	// The controller reaches its cluster under another address than its users do, so only files can be compared.
	if archive.File != "" && archive.Server != server {
		a.warn("this backup was taken on %s, and you are connected to %s", archive.Server, server)
	}
	if warning := archive.Warning(); warning != "" {
		a.warn("%s", warning)
	}
	if len(archive.Refused) > 0 {
		a.warn("a backup in namespace %s restores nothing outside it, so it leaves out %s", archive.Namespace, text.Some(archive.Refused, 10))
	}
	if flags.consent.yes && !bool(flags.dryRun) {
		return true, nil
	}
	contents, err := act.Contents(ctx, archive, options)
	if err != nil {
		return false, err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAMESPACE\tKIND\tNAME")
	for _, object := range contents {
		writeRow(table, object.Namespace, object.Kind, object.Name)
	}
	if err := table.Flush(); err != nil || bool(flags.dryRun) {
		return false, err
	}
	if err := flags.consent.possible(a); err != nil {
		return false, err
	}
	if !flags.consent.given(ctx, a, text.Line(fmt.Sprintf("Restore %s on %s?", text.Count(len(contents), "object"), server))) {
		fmt.Fprintln(a.stdout, "Nothing was changed.")
		return false, nil
	}
	return true, nil
}

// restoreOutcome reports whether any object failed.
func (a *app) restoreOutcome(restored []act.Restored) bool {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAMESPACE\tKIND\tNAME\tRESULT\tNOTE")
	counts := map[act.RestoreState]int{}
	for _, object := range restored {
		counts[object.State]++
		writeRow(table, object.Namespace, object.Kind, object.Name, string(object.State), object.Detail)
	}
	_ = table.Flush() // The restore is done, whether or not anybody reads about it.
	totals := fmt.Sprintf("%d restored", counts[act.StateRestored])
	if n := counts[act.StateExists]; n > 0 {
		totals += fmt.Sprintf(", %d left as found", n)
	}
	if n := counts[act.StateFailed]; n > 0 {
		totals += fmt.Sprintf(", %d failed", n)
	}
	fmt.Fprintf(a.stdout, "\n%s.\n", totals)
	if counts[act.StateRestored] > 0 {
		fmt.Fprintf(a.stdout, "No Cleaner acts on a restored object until you remove its annotation %s.\n", v1alpha1.RestoredAnnotation)
	}
	return counts[act.StateFailed] > 0
}
