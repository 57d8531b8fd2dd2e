package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/source"
)

func addKnowledgeFlag(flags *pflag.FlagSet, paths *[]string) {
	flags.StringArrayVar(paths, "knowledge", nil, "Also use the knowledge packs in this `PATH`, a file or a folder; may repeat")
}

// addControllerPacks makes clean keep what the installed controller would keep.
func (c *cleaning) addControllerPacks(ctx context.Context, kube client.Reader, namespace string) error {
	engine := c.scanner.engine
	catalog, err := engine.Source.Catalog(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(catalog.Kinds, func(kind source.Kind) bool { return kind.Group == v1alpha1.Group && kind.Kind == "Cleaner" }) {
		return nil
	}
	if c.flags.scan.namespaceOnly {
		c.warn("--namespace-only does not read the installed controller's knowledge packs. If it has any, pass them with --knowledge")
		return nil
	}
	packs, err := run.ControllerPacks(ctx, kube, namespace)
	switch {
	case err == nil:
	case errors.Is(err, run.ErrControllerUnknown):
		c.warn("%v. If it has, pass them with --knowledge", err)
	case len(c.flags.scan.knowledge) > 0:
		c.warn("%v. Those from --knowledge are used in their place", err)
	default:
		return fmt.Errorf("%w. Pass them with --knowledge; nothing was changed", err)
	}
	engine.Knowledge = engine.Packs().With(packs, nil)
	return nil
}
