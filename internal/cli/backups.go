package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/text"
)

// backupFolderFlag finds the folder of local backups. The default is not the working directory,
// which is often a repository: a backup can hold Secrets.
type backupFolderFlag struct{ path string }

func (f *backupFolderFlag) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.path, "backup-dir", "", "`FOLDER` of local backups (default: gleaner/backups in $XDG_STATE_HOME or ~/.local/state)")
}

func (f *backupFolderFlag) resolve() (backup.Folder, error) {
	if f.path != "" {
		path, err := filepath.Abs(f.path)
		return backup.Folder(path), err
	}
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("there is no folder for backups (%w): pass --backup-dir", err)
		}
		state = filepath.Join(home, ".local", "state")
	}
	return backup.Folder(filepath.Join(state, "gleaner", "backups")), nil
}

// backupPlaces are the flags that say where backups are.
type backupPlaces struct {
	store  storeFlags
	folder backupFolderFlag
	// trusted means that the user vouches for --gleaner-namespace.
	trusted bool
}

func (p *backupPlaces) add(flags *pflag.FlagSet) {
	p.store.add(flags)
	p.folder.add(flags)
}

func backupFormats() []string { return []string{"table", "wide", "json"} }

func (a *app) backupsCommand() *cobra.Command {
	var places backupPlaces
	var output string
	command := &cobra.Command{
		Use:   "backups",
		Short: "List the backups that restore takes, newest first",
		Long: `List the backups that the controller stored in the cluster, and those that "gleaner clean" wrote on this machine for this cluster.
Those of a team, from its NamespacedCleaners or --namespace-only, are listed for the namespace of -n or of the context.
Volumes that are held so that their claims can be restored follow in a second table.`,
		Example: `  gleaner backups
  gleaner restore "$(gleaner backups -o json | jq -r '.[0].id')"`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !slices.Contains(backupFormats(), output) {
				return fmt.Errorf("unknown output format %q (use table, wide or json)", output)
			}
			return a.backups(command.Context(), &places, output)
		},
	}
	places.add(command.Flags())
	command.Flags().StringVarP(&output, "output", "o", "table", "Output `FORMAT`: table, wide (adds size and place) or json")
	return command
}

func (a *app) backups(ctx context.Context, places *backupPlaces, output string) error {
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	stores, err := a.clusterBackups(ctx, places, config)
	if err != nil {
		return err
	}
	stored, unlisted := stores.list(ctx)
	if caution := stores.caution(); caution != "" && len(stored) > 0 {
		a.warn("%s", caution)
	}
	all := slices.Concat(stored, a.backupsOnDisk(ctx, places, config.Host))
	backup.SortNewestFirst(all)
	if len(all) == 0 && unlisted != nil {
		return unlisted
	}
	holds := a.heldVolumes(ctx, config)
	switch {
	case output == "json":
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		return errors.Join(encoder.Encode(withHeldVolumes(all, holds)), unlisted)
	case len(all) == 0:
		fmt.Fprintf(a.stderr, "No backups in namespace %s or on this machine.\n", text.Line(stores.where()))
	default:
		err = a.backupsTable(all, stores.controllerNamespace, output == "wide")
	}
	return errors.Join(err, a.heldVolumesTable(holds), unlisted)
}

// listedBackup is a backup in the JSON output.
type listedBackup struct {
	backup.Info
	HeldVolumes []heldVolume `json:"heldVolumes,omitempty"`
}

type heldVolume struct {
	Name string `json:"name"`
	// Until is absent if the date cannot be read, which holds the volume for ever.
	Until time.Time `json:"until,omitzero"`
}

func withHeldVolumes(backups []backup.Info, holds []act.Hold) []listedBackup {
	held := map[string][]heldVolume{}
	for _, hold := range holds {
		held[hold.Backup] = append(held[hold.Backup], heldVolume{Name: hold.Volume, Until: hold.Until})
	}
	listed := make([]listedBackup, len(backups))
	for i, info := range backups {
		listed[i] = listedBackup{Info: info, HeldVolumes: held[info.ID]}
	}
	return listed
}

// heldVolumes never fails, because the list of backups is useful to someone who may not list volumes.
func (a *app) heldVolumes(ctx context.Context, config *rest.Config) []act.Hold {
	var holds []act.Hold
	actor, err := act.New(config, act.Options{})
	if err == nil {
		holds, err = actor.Holds(ctx)
	}
	switch {
	case apierrors.IsForbidden(err):
		fmt.Fprintln(a.stderr, "note: held volumes are not shown, because you may not list persistentvolumes")
	case err != nil:
		a.warn("held volumes are not shown: %v", err)
	}
	return holds
}

func (a *app) heldVolumesTable(holds []act.Hold) error {
	if len(holds) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nHELD VOLUME\tBACKUP\tHOLD ENDS")
	for _, hold := range holds {
		ends := "in " + duration.ShortHumanDuration(time.Until(hold.Until))
		if hold.Until.IsZero() {
			ends = "never"
		} else if time.Now().After(hold.Until) {
			ends = "expired"
		}
		writeRow(table, hold.Volume, hold.Backup, ends)
	}
	return table.Flush()
}

func (a *app) backupsOnDisk(ctx context.Context, places *backupPlaces, server string) []backup.Info {
	folder, err := places.folder.resolve()
	if err != nil {
		return nil
	}
	local, err := folder.List(ctx)
	if err != nil {
		a.warn("%v", err)
	}
	found := len(local)
	// A cluster behind a tunnel changes its address, so the user should hear of the others.
	if local = slices.DeleteFunc(local, func(info backup.Info) bool { return info.Server != server }); len(local) < found {
		fmt.Fprintf(a.stderr, "note: %s also has %s taken on other server addresses\n", text.Line(string(folder)), text.Count(found-len(local), "backup"))
	}
	return local
}

// backupsTable prints a table that fits 80 columns with the names of built-in policies. If wide is true, it adds more columns.
func (a *app) backupsTable(backups []backup.Info, namespace string, wide bool) error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		if !wide {
			cells = cells[:len(cells)-2]
		}
		writeRow(table, cells...)
	}
	row("ID", "CLEANER", "ACTION", "OBJECTS", "AGE", "EXPIRES", "SIZE", "PLACE")
	for _, info := range backups {
		expires, place := "never", info.File
		if info.File == "" {
			expires, place = "in "+duration.ShortHumanDuration(max(0, time.Until(info.Expires))), "namespace/"+cmp.Or(info.Namespace, namespace)
		}
		row(info.ID, info.Cleaner, string(info.Action), strconv.Itoa(info.Objects), duration.ShortHumanDuration(max(0, time.Since(info.Created))),
			expires, fmt.Sprintf("%dKi", (info.Bytes+1023)/1024), place)
	}
	return table.Flush()
}
