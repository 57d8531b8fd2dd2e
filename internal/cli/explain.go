package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/authoring/explain"
	"gleaner.dev/gleaner/internal/source"
)

type explainOptions struct {
	scanFlags
	output string
}

func (a *app) explainCommand() *cobra.Command {
	var options explainOptions
	command := &cobra.Command{
		Use:   "explain KIND/NAME [POLICY|GROUP|FILE]...",
		Short: "Show who applied an object, what refers to it, and each policy's verdict",
		Long: `Shows which tool applied an object and whether that tool still tracks it, every field that refers to it, and each
policy's verdict with the rule that decided it. By default it runs the policies of the default scan and every other
built-in policy that names the kind. Without -n it looks for the name in all namespaces. It only reads.

Exit codes: 0 done, 2 error or incomplete.`,
		Example: `  gleaner explain secret/db-password -n shop
  gleaner explain role/reader -n shop --desired overlays/prod -l app=shop
  gleaner explain cm/settings my-cleaner.yaml --from dump.yaml -o json`,
		ValidArgsFunction: func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if _, _, policies, err := explainTarget(args); err == nil {
				return completePoliciesAndFiles(command, policies, typed)
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error { return a.explain(command.Context(), &options, args) },
	}
	options.add(command.Flags())
	command.Flags().StringVarP(&options.output, "output", "o", "text", "Output `FORMAT`: text or json")
	_ = command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp)) // This fails only for a flag that is not defined.
	return command
}

// explainTarget takes "KIND/NAME" or, as kubectl does, "KIND NAME" off the arguments.
func explainTarget(args []string) (kind, name string, rest []string, err error) {
	if len(args) > 0 {
		kind, name, _ = strings.Cut(args[0], "/")
		if rest = args[1:]; kind == args[0] && len(rest) > 0 {
			name, rest = rest[0], rest[1:]
		}
	}
	switch {
	case kind == "" || name == "":
		err = errors.New("name an object as KIND/NAME, such as secret/db-password")
	case strings.Contains(name, "/"):
		err = fmt.Errorf("%q is not an object's name: give its namespace with -n", name)
	}
	return kind, name, rest, err
}

func (a *app) explain(ctx context.Context, options *explainOptions, args []string) error {
	kind, name, policies, err := explainTarget(args)
	switch {
	case err != nil:
		return err
	case options.output != "text" && options.output != "json":
		return fmt.Errorf("-o %q is not text or json", options.output)
	case slices.Contains(policies, "-") && slices.Contains(slices.Concat(options.from, options.desired, options.auditLogs), "-"):
		return errors.New("only one input can be read from stdin")
	}
	var cleaners []*v1alpha1.Cleaner
	if len(policies) > 0 {
		if cleaners, err = a.loadCleaners(policies, &options.scanFlags); err != nil {
			return err
		}
	}
	scanner, err := a.openScanner(ctx, &options.scanFlags)
	if err != nil {
		return err
	}
	defer scanner.close()
	objects := scanner.engine.Source
	if options.namespaceOnly {
		objects = source.Within(objects, a.namespace())
	}
	obj, err := explain.Find(ctx, objects, kind, a.namespace(), name)
	if err != nil {
		if missing := scanner.missingNamespace(ctx); len(missing) > 0 {
			return errors.New(missing[0])
		}
		if options.namespaceOnly && errors.Is(err, source.ErrUnknownKind) {
			return fmt.Errorf("%w (--namespace-only knows no cluster-scoped kind)", err)
		}
		return err
	}
	if cleaners == nil {
		cleaners = explain.Policies(obj.GroupKind())
	}
	for _, complaint := range options.ineffective(cleaners) {
		a.warn("%s", complaint)
	}
	if err := options.override(cleaners); err != nil {
		return err
	}
	explanation := explain.Object(ctx, scanner.engine, scanner.options, obj, cleaners)
	scanner.progress.clear()
	for i, failure := range explanation.Errors {
		explanation.Errors[i] = scanner.withAdvice(failure)
	}
	return a.explainPrint(explanation, options.output)
}

func (a *app) explainPrint(explanation *explain.Explanation, format string) error {
	for _, remark := range slices.Concat(explanation.Warnings, explanation.Errors) {
		a.warn("%s", remark)
	}
	var err error
	if format == "json" {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(explanation)
	} else {
		err = explanation.WriteText(a.stdout)
	}
	if err == nil && !explanation.Complete {
		return exitFailure
	}
	return err
}
