// Package policies holds the built-in policies. Each is a folder with an ordinary Cleaner (cleaner.yaml), its
// aggregatedSelection (policy.lua) and the cases that "gleaner test" runs. Adding a folder adds a policy.
package policies

import (
	"cmp"
	"embed"
	"fmt"
	"path"
	"slices"
	"sync"

	"sigs.k8s.io/yaml"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
)

const (
	descriptionAnnotation = "gleaner.dev/description"
	defaultAnnotation     = "gleaner.dev/default"
)

//go:embed */cleaner.yaml */policy.lua
var folders embed.FS

// Policy is a built-in Cleaner.
type Policy struct {
	Name        string
	Group       string
	Description string
	// Default means that a scan which names no policy runs this one.
	Default bool

	manifest []byte
	cleaner  *v1alpha1.Cleaner
}

// Cleaner returns a copy that the caller may change.
func (p Policy) Cleaner() *v1alpha1.Cleaner { return p.cleaner.DeepCopy() }

// YAML returns the Cleaner as one document for kubectl apply, with its comments and its Lua as they were written.
func (p Policy) YAML() []byte { return slices.Clone(p.manifest) }

// Groups returns the names of the groups, in the order in which they are listed.
func Groups() []string { return []string{"leaks", "unused", "finished", "gitops", "broken"} }

// All returns every policy, sorted by group and name.
func All() []Policy { return slices.Clone(parsed()) }

var parsed = sync.OnceValue(parseAll) //nolint:gochecknoglobals // It never changes, and a command may ask several times.

func parseAll() []Policy {
	// The files are compiled in, so an error here is a fault of the build, and any test of this package shows it.
	entries, err := folders.ReadDir(".")
	if err != nil {
		panic(err)
	}
	all := make([]Policy, len(entries))
	for i, entry := range entries {
		if all[i], err = load(entry.Name()); err != nil {
			panic(fmt.Errorf("built-in policy %s: %w", entry.Name(), err))
		}
	}
	slices.SortStableFunc(all, func(a, b Policy) int {
		return cmp.Compare(slices.Index(Groups(), a.Group), slices.Index(Groups(), b.Group))
	})
	return all
}

// Select returns the policies with these names, and those in the groups with these names, each once and in the
// order asked for. No names select the policies of the default scan.
func Select(names ...string) ([]Policy, error) {
	all := All()
	if len(names) == 0 {
		return slices.DeleteFunc(all, func(p Policy) bool { return !p.Default }), nil
	}
	known := Groups()
	for _, policy := range all {
		known = append(known, policy.Name)
	}
	var selected []Policy
	taken := map[string]bool{}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no policy or group %q%s", name,
				cmp.Or(text.Suggest(name, known), `; "gleaner policies" lists them`))
		}
		for _, policy := range all {
			if (policy.Name == name || policy.Group == name) && !taken[policy.Name] {
				selected, taken[policy.Name] = append(selected, policy), true
			}
		}
	}
	return selected, nil
}

func load(name string) (Policy, error) {
	manifest, err := folders.ReadFile(path.Join(name, "cleaner.yaml"))
	if err != nil {
		return Policy{}, err
	}
	script, err := folders.ReadFile(path.Join(name, "policy.lua"))
	if err != nil {
		return Policy{}, err
	}
	cleaner := &v1alpha1.Cleaner{}
	if err := yaml.UnmarshalStrict(manifest, cleaner); err != nil {
		return Policy{}, err
	}
	cleaner.Spec.ResourcePolicySet.AggregatedSelection = string(script)
	whole, err := withScript(string(manifest), string(script))
	if err != nil {
		return Policy{}, err
	}
	return Policy{
		Name:        name,
		Group:       cleaner.Annotations[v1alpha1.GroupAnnotation],
		Description: cleaner.Annotations[descriptionAnnotation],
		Default:     cleaner.Annotations[defaultAnnotation] == "true",
		manifest:    []byte(whole),
		cleaner:     cleaner,
	}, nil
}
