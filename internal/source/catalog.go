package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

// These errors say why a name could not be resolved to a kind.
var (
	ErrUnknownKind = errors.New("unknown kind")
	ErrUnreachable = errors.New("unreachable API group")
)

// APIVersion returns the kind's group and version.
func (k Kind) APIVersion() string { return object.JoinAPIVersion(k.Group, k.Version) }

// Find returns a kind in its preferred version.
func (c *Catalog) Find(kind object.GroupKind) (Kind, bool) {
	for _, kinds := range [][]Kind{c.Kinds, c.Others} {
		if i := slices.IndexFunc(kinds, func(k Kind) bool { return k.GroupKind == kind }); i >= 0 {
			return kinds[i], true
		}
	}
	return Kind{}, false
}

// Groups returns the names of all API groups, including the unreachable ones.
func (c *Catalog) Groups() []string {
	groups := slices.Collect(maps.Keys(c.Unreachable))
	for _, kind := range slices.Concat(c.Kinds, c.Others) {
		groups = append(groups, kind.Group)
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// Misspelt detects a kind that no API server would accept, such as "Configmap" or a Deployment in the core group. It
// returns the kind that was probably meant.
func (c *Catalog) Misspelt(kind object.GroupKind) (meant object.GroupKind, found bool) {
	for _, known := range slices.Concat(c.Kinds, c.Others) {
		if known.GroupKind == kind {
			return meant, false
		}
		// The group of a CRD always has a dot, so a group without one can only be a mistake for a built-in group.
		if !found && strings.EqualFold(known.Kind, kind.Kind) && (known.Group == kind.Group || !strings.Contains(kind.Group, ".")) {
			meant, found = known.GroupKind, true
		}
	}
	return meant, found
}

// Serves reports whether a kind that Resolve did not find is in fact installed, in another version or with this name as
// its plural.
func (c *Catalog) Serves(group, kind string) bool {
	return len(c.named(group, kind)) > 0 || slices.ContainsFunc(c.Kinds, func(k Kind) bool {
		return (group == v1alpha1.Wildcard || group == k.Group) && strings.EqualFold(kind, k.Resource)
	})
}

// Resolve returns the kinds that a selector names. The error wraps ErrUnknownKind or ErrUnreachable. For the group "*" it
// returns the kinds that are known, and the caller must check Unreachable for groups that may have more.
func (c *Catalog) Resolve(group, version, kind string) ([]Kind, error) {
	var found []Kind
	for _, candidate := range c.named(group, kind) {
		if inVersion, served := c.inVersion(candidate, version); served {
			found = append(found, inVersion)
		}
	}
	cause := c.Unreachable[group]
	switch {
	case cause != nil && (len(found) == 0 || kind == v1alpha1.Wildcard):
		return found, fmt.Errorf("%w %s: %w", ErrUnreachable, group, cause)
	case len(found) > 0:
		return found, nil
	case group == v1alpha1.Wildcard && len(c.Unreachable) > 0:
		return nil, fmt.Errorf("%w: %s may be in %s", ErrUnreachable, kind, text.Some(slices.Sorted(maps.Keys(c.Unreachable)), 3))
	}
	return nil, c.unknown(group, version, kind)
}

// named returns the preferred version of each kind that the group and kind stand for.
func (c *Catalog) named(group, kind string) []Kind {
	matches := func(k Kind) bool {
		if group != v1alpha1.Wildcard && group != k.Group {
			return false
		}
		if kind == v1alpha1.Wildcard {
			return !NeverWild(k.GroupKind)
		}
		return strings.EqualFold(kind, k.Kind)
	}
	found := preferred(c.Kinds, matches)
	if len(found) == 0 && kind != v1alpha1.Wildcard {
		return preferred(c.Others, matches)
	}
	return found
}

// NeverWild reports whether a wildcard selector always leaves a kind out. Events and Reports only describe other objects.
func NeverWild(kind object.GroupKind) bool {
	return kind == object.GroupKind{Kind: "Event"} || kind == object.GroupKind{Group: v1alpha1.Group, Kind: "Report"} ||
		kind == object.GroupKind{Group: tenancy.Group, Kind: "NamespacedReport"}
}

// preferred returns the first version of each kind that matches. The versions of a kind are next to each other.
func preferred(kinds []Kind, matches func(Kind) bool) []Kind {
	var found []Kind
	for _, kind := range kinds {
		if matches(kind) && (len(found) == 0 || found[len(found)-1].GroupKind != kind.GroupKind) {
			found = append(found, kind)
		}
	}
	return found
}

func (c *Catalog) inVersion(kind Kind, version string) (Kind, bool) {
	if version == "" || version == v1alpha1.Wildcard || version == kind.Version {
		return kind, true
	}
	kind.Version = version
	// A partial dump does not show which versions its cluster serves, so any version is accepted.
	return kind, slices.Contains(c.Others, kind) || c.Dump != nil && !c.Dump.Whole
}

func (c *Catalog) unknown(group, version, kind string) error {
	all := slices.Concat(c.Kinds, c.Others)
	var versions, kindsInGroup []string
	for _, k := range all {
		if k.Group == group || group == v1alpha1.Wildcard {
			kindsInGroup = append(kindsInGroup, k.Kind)
			if (kind == v1alpha1.Wildcard || strings.EqualFold(k.Kind, kind)) && !slices.Contains(versions, k.Version) {
				versions = append(versions, k.Version)
			}
		}
	}
	err := fmt.Errorf("%w %s", ErrUnknownKind, object.GroupKind{Group: group, Kind: kind})
	if len(versions) > 0 && version != "" {
		return fmt.Errorf("%w in version %s; it is served in %s", err, version, text.Some(versions, 4))
	}
	similar := preferred(all, func(k Kind) bool { return c.isCalled(k, kind) })
	if i := slices.IndexFunc(similar, func(k Kind) bool { return k.Group == group || group == v1alpha1.Wildcard }); i >= 0 {
		return fmt.Errorf("%w; did you mean %q?", err, similar[i].Kind)
	}
	switch {
	case len(similar) > 0:
		return fmt.Errorf("%w; did you mean %q in the group %q?", err, similar[0].Kind, similar[0].Group)
	case len(kindsInGroup) == 0:
		return fmt.Errorf("%w: there is no API group %s%s", err, group, text.Suggest(group, c.Groups()))
	}
	return fmt.Errorf("%w%s", err, text.Suggest(kind, kindsInGroup))
}

func (c *Catalog) isCalled(kind Kind, name string) bool {
	return strings.EqualFold(name, kind.Kind) || strings.EqualFold(name, kind.Resource) || c.ShortNames[strings.ToLower(name)] == kind.GroupKind
}

// Called returns every kind that a word may mean, in any of kubectl's spellings.
func (c *Catalog) Called(word string) []Kind {
	return preferred(slices.Concat(c.Kinds, c.Others), c.exactMatcher(word))
}

func (c *Catalog) exactMatcher(word string) func(Kind) bool {
	name, qualifier, qualified := strings.Cut(word, ".")
	qualifier = strings.ToLower(qualifier)
	return func(k Kind) bool {
		return c.isCalled(k, name) && (!qualified || qualifier == k.Group || qualifier == k.Version+"."+k.Group)
	}
}

// Lookup finds a kind as kubectl does: "cm", "configmaps", "Role.rbac.authorization.k8s.io" or "deployments.v1.apps".
// A name that several groups use means the built-in kind if there is one, and is refused otherwise.
func (c *Catalog) Lookup(word string) (Kind, error) {
	name, qualifier, qualified := strings.Cut(word, ".")
	qualifier = strings.ToLower(qualifier)
	exact := c.exactMatcher(word)
	abbreviated := func(k Kind) bool { return qualified && c.isCalled(k, name) && strings.HasPrefix(k.Group, qualifier) }
	for _, found := range [][]Kind{preferred(c.Kinds, exact), preferred(c.Others, exact), preferred(c.Kinds, abbreviated)} {
		if len(found) > 0 {
			return disambiguate(word, found)
		}
	}
	if cause := c.Unreachable[qualifier]; qualified && cause != nil {
		return Kind{}, fmt.Errorf("%w %s: %w", ErrUnreachable, qualifier, cause)
	}
	var names []string
	for _, kind := range c.Kinds {
		names = append(names, kind.Kind, kind.Resource, kind.String())
	}
	return Kind{}, fmt.Errorf("%w %s%s", ErrUnknownKind, word, text.Suggest(word, names))
}

func disambiguate(word string, kinds []Kind) (Kind, error) {
	var names []string
	for _, kind := range kinds {
		if len(kinds) == 1 || isBuiltIn(kind.GroupKind) {
			return kind, nil
		}
		names = append(names, kind.String())
	}
	return Kind{}, fmt.Errorf("%s is ambiguous: it may be %s", word, strings.Join(names, " or "))
}

// catalogBuilder assembles a Catalog. The first version that is added for a kind becomes its preferred version.
type catalogBuilder struct {
	Catalog
	seen map[object.GroupKind][]string
}

func newCatalogBuilder() *catalogBuilder {
	return &catalogBuilder{
		Catalog: Catalog{ShortNames: map[string]object.GroupKind{}, Unreachable: map[string]error{}},
		seen:    map[object.GroupKind][]string{},
	}
}

func (b *catalogBuilder) add(kind Kind, stores bool, shortNames []string) {
	versions := b.seen[kind.GroupKind]
	if slices.Contains(versions, kind.Version) {
		return
	}
	b.seen[kind.GroupKind] = append(versions, kind.Version)
	if len(versions) == 0 && stores && !storesNothing(kind.Group) && !isView(kind.GroupKind) {
		b.Kinds = append(b.Kinds, kind)
	} else {
		b.Others = append(b.Others, kind)
	}
	for _, name := range shortNames {
		if _, taken := b.ShortNames[name]; !taken {
			b.ShortNames[name] = kind.GroupKind
		}
	}
}

func (b *catalogBuilder) markUnreachable(group string, cause error) {
	if !storesNothing(group) {
		b.Unreachable[group] = cause
	}
}

func (b *catalogBuilder) build() *Catalog {
	byName := func(x, y Kind) int { return cmp.Or(cmp.Compare(x.Group, y.Group), cmp.Compare(x.Kind, y.Kind)) }
	slices.SortStableFunc(b.Kinds, byName)
	slices.SortStableFunc(b.Others, byName)
	return new(b.Catalog)
}

// storesNothing reports whether a group is an aggregated API that computes its responses. An outage of such a group
// cannot hide an object from a scan.
func storesNothing(group string) bool {
	switch group {
	case "metrics.k8s.io", "packages.operators.coreos.com", "subresources.kubevirt.io", "upload.cdi.kubevirt.io",
		"tap.linkerd.io", "visibility.kueue.x-k8s.io", "controlplane.antrea.io", "stats.antrea.io", "system.antrea.io",
		"metrics.eks.amazonaws.com", "webhook.cert-manager.io":
		return true
	}
	return strings.HasSuffix(group, ".metrics.k8s.io")
}

// isView reports whether a kind has no stored objects of its own, usually because it mirrors another kind.
func isView(kind object.GroupKind) bool {
	switch kind.String() {
	case "ComponentStatus", "Event.events.k8s.io", "Project.project.openshift.io", "ProjectRequest.project.openshift.io",
		"Role.authorization.openshift.io", "RoleBinding.authorization.openshift.io",
		"ClusterRole.authorization.openshift.io", "ClusterRoleBinding.authorization.openshift.io",
		"ImageStreamTag.image.openshift.io", "ImageTag.image.openshift.io", "UserOAuthAccessToken.oauth.openshift.io":
		return true
	}
	return false
}
