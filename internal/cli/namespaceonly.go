package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/source/desired"
	"gleaner.dev/gleaner/internal/text"
)

// namespaceOnlyAdvice ends the errors that an account of one namespace gets without the flag.
const namespaceOnlyAdvice = "with rights in one namespace only, pass -n NAMESPACE --namespace-only"

func addNamespaceOnlyFlag(flags *pflag.FlagSet, only *bool, usage string) {
	flags.BoolVar(only, "namespace-only", false, "With -n: "+usage)
}

func (a *app) checkNamespaceOnly(only bool) error {
	switch name := a.namespace(); {
	case !only:
	case name == "":
		return errors.New("--namespace-only needs -n")
	case len(validation.IsDNS1123Label(name)) > 0:
		return fmt.Errorf("-n %q is not a valid name for a namespace", text.Clip(name, 80))
	}
	return nil
}

// adviseNamespaceOnly names the flag in each refusal that a scan without it has met.
func (s *scanner) adviseNamespaceOnly(results ...*scan.Result) []*scan.Result {
	for _, result := range results {
		for i := range result.Errors {
			if failure := &result.Errors[i]; failure.Cause == scan.CauseForbidden {
				failure.Message = s.withAdvice(failure.Message)
			}
		}
	}
	return results
}

// withAdvice names the flag if the message is about a list that RBAC refused, and the flag is not set.
func (s *scanner) withAdvice(message string) string {
	if s.options.NamespaceOnly || !strings.HasPrefix(message, "forbidden to ") {
		return message
	}
	return message + "; " + namespaceOnlyAdvice
}

// teamRecords returns the sets that "record --namespace-only" has stored in the scanned namespace.
func (s *scanner) teamRecords(ctx context.Context) ([]object.DesiredSet, error) {
	if s.config == nil {
		return desired.TeamsInDump(ctx, s.engine.Source, s.options.Namespace)
	}
	kube, err := newClient(s.config)
	if err != nil {
		return nil, err
	}
	return desired.NewTeamStore(kube, s.options.Namespace).List(ctx)
}

// leaveOutOthers removes the manifests that a team's record cannot name, and says so.
func (a *app) leaveOutOthers(set *object.DesiredSet, catalog *source.Catalog) error {
	var outside []string
	set.Members = slices.DeleteFunc(set.Members, func(member object.ID) bool {
		_, installed := catalog.Find(member.GroupKind())
		leaves := member.Namespace != a.namespace() && (installed || member.Namespace != "")
		if leaves {
			outside = append(outside, member.String())
		}
		return leaves
	})
	switch {
	case len(set.Members) == 0:
		return fmt.Errorf("no manifest is in the namespace %s, and --namespace-only records nothing outside it", a.namespace())
	case len(outside) > 0:
		a.warn("--namespace-only records nothing outside %s, so it leaves out %s", a.namespace(), text.Some(outside, 5))
	}
	return nil
}
