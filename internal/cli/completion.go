package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/policies"
)

// completionTimeout keeps a dead cluster from hanging the shell.
const completionTimeout = 5 * time.Second

// completeFlags registers what the flags of several commands have in common. Registering fails only for a missing flag.
func (a *app) completeFlags(root *cobra.Command) {
	_ = root.RegisterFlagCompletionFunc("context", a.completeContexts)
	_ = root.RegisterFlagCompletionFunc("namespace", a.completeNamespaces)
	for _, command := range root.Commands() {
		switch command.Name() {
		case "scan", "preview", "run", "report":
			_ = command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(render.Formats(), cobra.ShellCompDirectiveNoFileComp))
		case "record", "controller", "dashboard", "version":
			command.ValidArgsFunction = cobra.NoFileCompletions
		case "backups":
			_ = command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(backupFormats(), cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

func (a *app) completeContexts(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	raw, err := a.kube.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.Sorted(maps.Keys(raw.Contexts)), cobra.ShellCompDirectiveNoFileComp
}

// completeFromCluster offers the names that list finds, except those already on the command line.
func (a *app) completeFromCluster(list func(context.Context, client.Reader) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		config, err := a.restConfig()
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		config.Timeout = completionTimeout
		kube, err := newClient(config)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return slices.DeleteFunc(list(ctx, kube), func(name string) bool { return slices.Contains(args, name) }), cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeNamespaces(command *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completeFromCluster(namespaceNames)(command, nil, typed)
}

func (a *app) completeCleanerNames(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completeFromCluster(installedCleanerNames)(command, args, typed)
}

// completePoliciesAndFiles offers the built-in policies and their groups, and files when none of them fits.
func completePoliciesAndFiles(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var offers []string
	for _, policy := range policies.All() {
		for _, offer := range []string{policy.Group + "\tA group of policies", policy.Name + "\t" + policy.Description} {
			name, _, _ := strings.Cut(offer, "\t")
			if strings.HasPrefix(name, typed) && !slices.Contains(args, name) && !slices.Contains(offers, offer) {
				offers = append(offers, offer)
			}
		}
	}
	return offers, cobra.ShellCompDirectiveDefault
}

func completePolicies(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	offers, _ := completePoliciesAndFiles(command, args, typed)
	return offers, cobra.ShellCompDirectiveNoFileComp
}

// completeBackups offers IDs, and files when none of them fits.
func (a *app) completeBackups(places *backupPlaces) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		config, err := a.restConfig()
		if err != nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		config.Timeout = completionTimeout
		all := a.backupsOnDisk(ctx, places, config.Host)
		if stores, err := a.clusterBackups(ctx, places, config); err == nil {
			stored, _ := stores.list(ctx) // If the cluster's backups cannot be listed, the local ones are still offered.
			all = append(all, stored...)
		}
		backup.SortNewestFirst(all)
		offers := make([]cobra.Completion, len(all))
		for i, info := range all {
			offers[i] = cobra.CompletionWithDesc(text.Line(info.ID), text.Line(info.Cleaner+", "+text.Count(info.Objects, "object")))
		}
		return offers, cobra.ShellCompDirectiveKeepOrder
	}
}
