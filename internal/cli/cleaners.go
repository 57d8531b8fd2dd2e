package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/source/manifest"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/policies"
)

// loadCleaners takes names of built-in policies and groups, and paths. No argument means the default scan.
// A name wins over a folder of that name: "./leaks" is the folder.
func (a *app) loadCleaners(args []string, flags *scanFlags) ([]*v1alpha1.Cleaner, error) {
	builtIn, saved, err := a.readPolicies(args)
	if errors.Is(err, manifest.ErrNoCleaner) {
		return nil, fmt.Errorf("%w; an argument is a policy, and each file of objects or manifests needs its own --from or --desired", err)
	} else if err != nil {
		return nil, err
	}
	var cleaners []*v1alpha1.Cleaner
	for _, policy := range builtIn {
		cleaners = append(cleaners, policy.Cleaner())
	}
	for i := range saved {
		file := &saved[i]
		// A misspelt filter or guard would silently widen what is found, and what "clean" deletes.
		if len(file.UnknownFields) > 0 {
			return nil, fmt.Errorf("%s:%d: unknown field %s", file.Path, file.LineOf(file.UnknownFields[0]), text.Some(file.UnknownFields, 3))
		}
		if err := a.confineToItsNamespace(file, flags); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(cleaners, func(other *v1alpha1.Cleaner) bool { return other.Name == file.Name }) {
			return nil, fmt.Errorf("%s:%d: another Cleaner of this scan is named %q", file.Path, file.Line, file.Name)
		}
		cleaners = append(cleaners, &file.Cleaner)
	}
	return cleaners, nil
}

// confineToItsNamespace refuses to run a NamespacedCleaner on more than the controller would. Its selectors name no
// namespace, so without the flags they would cover the whole cluster.
func (a *app) confineToItsNamespace(file *manifest.Cleaner, flags *scanFlags) error {
	if !file.Namespaced() {
		return nil
	}
	if file.Namespace = cmp.Or(file.Namespace, a.namespace()); !flags.namespaceOnly || file.Namespace != a.namespace() {
		return fmt.Errorf("%s:%d: %s is a NamespacedCleaner, which reads one namespace: pass -n %s --namespace-only",
			file.Path, file.Line, file.Name, text.ShellWord(cmp.Or(file.Namespace, "NAMESPACE")))
	}
	if problems := scan.ValidateNamespaced(&file.Cleaner); len(problems) > 0 {
		return fmt.Errorf("%s:%d: %s", file.Path, file.LineOf(problems[0].Field), problems[0])
	}
	return nil
}

// readPolicies takes names and paths. No arguments stand for the default scan.
func (a *app) readPolicies(args []string) (builtIn []policies.Policy, saved []manifest.Cleaner, err error) {
	var names, paths []string
	for _, arg := range args {
		if looksLikePath(arg) && !isBuiltIn(arg) {
			paths = append(paths, arg)
		} else {
			names = append(names, arg)
		}
	}
	if len(names) > 0 || len(paths) == 0 {
		if builtIn, err = policies.Select(names...); err != nil {
			return nil, nil, err
		}
	}
	saved, err = manifest.ReadCleaners(paths, a.stdin)
	return builtIn, saved, err
}

func isBuiltIn(name string) bool {
	_, unknown := policies.Select(name)
	return unknown == nil
}

func looksLikePath(arg string) bool {
	_, err := os.Stat(arg)
	return err == nil || arg == "-" || strings.ContainsAny(arg, `/\.`)
}
