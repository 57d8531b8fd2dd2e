package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/authoring/explain"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/text"
)

type keepOptions struct {
	reason, until string
	undo          bool
}

func (a *app) keepCommand() *cobra.Command {
	var options keepOptions
	command := &cobra.Command{
		Use:   "keep KIND/NAME... --reason TEXT [--until DATE]",
		Short: "Keep an object out of all findings, with a reason and a date",
		Long: `Marks objects as wanted: no policy reports them, and nothing deletes them. Keeping a Namespace keeps all that it
holds. A quarantined object is switched on again. When the date passes the finding returns, and its wait starts again.
Keeping an object again replaces its reason and its date. "gleaner scan --show-kept" lists what is kept.

It needs the rights to get and patch the object. Without -n it takes the context's namespace or, if that has none, looks
for the name in all namespaces.

Exit codes: 0 done, 2 an object could not be changed.`,
		Example: `  gleaner keep secret/db-password -n shop --reason "read by the nightly export"
  gleaner keep cm/old pvc/data -n shop --reason "rollback for the migration" --until 90d
  gleaner keep cm/old -n shop --undo`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			wish, err := options.wish(command.Flags())
			if err != nil {
				return err
			}
			return a.keep(command.Context(), wish, args)
		},
	}
	command.Flags().StringVar(&options.reason, "reason", "", "Why the object is wanted, as `TEXT` for whoever finds it later")
	command.Flags().StringVar(&options.until, "until", "", "Keep it through this `DATE`: YYYY-MM-DD in UTC, an RFC 3339 time, or a duration such as 90d (default: for good)")
	command.Flags().BoolVar(&options.undo, "undo", false, "Remove the mark instead")
	return command
}

// wish returns nil for --undo.
func (o *keepOptions) wish(flags *pflag.FlagSet) (*act.Keep, error) {
	for _, name := range []string{"until", "namespace", "context"} {
		if flag := flags.Lookup(name); flag.Changed && flag.Value.String() == "" {
			return nil, fmt.Errorf("--%s is empty; is a variable not set?", name)
		}
	}
	switch {
	case o.undo && (flags.Changed("reason") || flags.Changed("until")):
		return nil, errors.New("--undo takes no --reason and no --until")
	case o.undo:
		return nil, nil
	case !flags.Changed("reason"):
		return nil, errors.New("say why the object is wanted, with --reason TEXT")
	}
	if _, err := act.NewKeep(o.reason, "", time.Now()); err != nil {
		return nil, fmt.Errorf("--reason: %w", err)
	}
	wish, err := act.NewKeep(o.reason, o.until, time.Now())
	if err != nil {
		return nil, fmt.Errorf("--until: %w", err)
	}
	return &wish, nil
}

func (a *app) keep(ctx context.Context, wish *act.Keep, args []string) error {
	type target struct{ kind, name string }
	var targets []target
	for len(args) > 0 || len(targets) == 0 {
		kind, name, rest, err := explainTarget(args)
		if err != nil {
			return err
		}
		targets, args = append(targets, target{kind, name}), rest
	}
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	cluster, err := source.NewCluster(config)
	if err != nil {
		return err
	}
	actor, err := act.New(config, act.Options{})
	if err != nil {
		return err
	}
	catalog, err := cluster.Catalog(ctx)
	if err != nil {
		return err
	}
	k := keeper{actor: actor, cluster: cluster, catalog: catalog, namespace: cmp.Or(a.namespace(), a.contextNamespace()), wish: wish}
	var failed error
	for _, each := range targets {
		id, kept, err := k.mark(ctx, each.kind, each.name)
		if err != nil {
			fmt.Fprintln(a.stderr, "error:", text.Line(err.Error()))
			failed = exitFailure
			continue
		}
		fmt.Fprintln(a.stdout, text.Line(id.String()+" "+describeKept(wish, kept)))
		if kept.CopiesLeft != nil {
			a.warn("the ReplicaSets of %s may still have its earlier mark, which blocks its deletion: %s", id, text.Line(kept.CopiesLeft.Error()))
		}
		if kept.OtherMark != "" && (wish == nil || wish.Until != "") {
			a.warn("%s also has the mark %s, which keeps it for good", id, kept.OtherMark)
		}
	}
	return failed
}

// contextNamespace returns the namespace of the kubeconfig's context, or "" if it names none.
func (a *app) contextNamespace() string {
	if namespace, _, err := a.kube.ToRawKubeConfigLoader().Namespace(); err == nil && namespace != metav1.NamespaceDefault {
		return namespace
	}
	return ""
}

// keeper finds the objects that the command names, and sets their mark or, without a wish, removes it.
type keeper struct {
	actor     *act.Actor
	cluster   source.Source
	catalog   *source.Catalog
	namespace string
	wish      *act.Keep
}

func (k keeper) mark(ctx context.Context, kindWord, name string) (id object.ID, kept act.Kept, err error) {
	kind, err := k.catalog.Lookup(kindWord)
	if err != nil {
		return id, kept, err
	}
	id = object.ID{Group: kind.Group, Kind: kind.Kind, Name: name}
	if kind.Namespaced {
		id.Namespace = k.namespace
	}
	if kind.Namespaced && id.Namespace == "" {
		found, err := explain.Find(ctx, k.cluster, kindWord, "", name)
		if err != nil {
			return id, kept, err
		}
		id.Namespace = found.Namespace
	}
	ref := act.Ref{Head: object.Head{ID: id, Version: kind.Version}, Resource: kind.Resource}
	if k.wish != nil {
		kept, err = k.actor.Keep(ctx, ref, *k.wish)
	} else {
		kept, err = k.actor.Unkeep(ctx, ref)
	}
	if apierrors.IsNotFound(err) {
		// Find suggests the nearest name.
		if _, err := explain.Find(ctx, k.cluster, kindWord, id.Namespace, name); errors.Is(err, explain.ErrNotFound) {
			return id, kept, err
		}
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", id, err)
	}
	return id, kept, err
}

func describeKept(wish *act.Keep, kept act.Kept) string {
	switch {
	case wish == nil && kept.Changed:
		return "is no longer kept"
	case wish == nil:
		return "had no mark to remove"
	}
	said := "is kept, with no end date"
	if wish.Until != "" {
		said = "is kept until " + wish.Until
	}
	switch {
	case kept.SwitchedOn:
		said += "; its quarantine has ended, and it is switched on again"
	case kept.QuarantineLifted:
		said += "; its quarantine has ended"
	}
	return said
}
