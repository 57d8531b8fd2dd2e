package refs

import (
	"cmp"
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/object"
)

// maxResourcesPerRule is far above what real rules with resourceNames list. It keeps their cost linear in the names.
const maxResourcesPerRule = 128

// rbac collects roles, bindings and the workloads that use them. Its maps are keyed by the roles' object numbers.
type rbac struct {
	// grants are the names in the rules of ClusterRoles, which hold where the role is bound.
	grants map[int32][]mention
	bound  map[int32][]string
	// readsAll has the kinds of which a role may read any object.
	readsAll    map[int32]targets
	createsPods map[int32]bool
	// scales has the kinds of which a role may scale any object.
	scales map[int32]targets
	// groups has the API groups in a role's rules that are not built in, and grantsBuiltIn tells whether it has others.
	groups        map[int32][]string
	grantsBuiltIn map[int32]bool
	bindings      map[placedName][]binding
	noted         []notedProgram
	// programs is set when the index is sealed.
	programs []program
}

// binding gives a ServiceAccount a role in a namespace, or everywhere.
type binding struct {
	role      int32
	namespace string
}

func newRBAC() rbac {
	return rbac{
		grants: map[int32][]mention{}, bound: map[int32][]string{}, groups: map[int32][]string{}, grantsBuiltIn: map[int32]bool{},
		readsAll: map[int32]targets{}, createsPods: map[int32]bool{}, scales: map[int32]targets{}, bindings: map[placedName][]binding{},
	}
}

func (b *builder) readRole(obj *object.Object, root value) {
	for rule := range root.get("rules").children() {
		if mayCreate(rule, "", "pods") || mayCreate(rule, "batch", "jobs") {
			b.rbac.createsPods[b.selfNumber()] = true
		}
		b.readScaling(rule)
		b.readGroups(rule)
		b.readRightsByName(rule)
		var kinds targets
		if rule.get("resources").contains("secrets", "*") {
			kinds |= secret
		}
		if rule.get("resources").contains("configmaps", "*") {
			kinds |= configMap
		}
		if kinds == 0 || !rule.get("apiGroups").contains("", "*") {
			continue
		}
		named := false
		for name := range rule.get("resourceNames").children() {
			named = true
			if obj.Kind == "ClusterRole" {
				b.rbac.grants[b.selfNumber()] = append(b.rbac.grants[b.selfNumber()], mention{kinds, strings.Clone(name.text()), b.origin(name)})
				continue
			}
			for kind := range kinds.each() {
				b.refer(kind, name, optional)
			}
		}
		if !named && rule.get("verbs").contains("get", "list", "watch", "*") {
			b.rbac.readsAll[b.selfNumber()] |= kinds
		}
	}
	if obj.Kind == "ClusterRole" && strings.Contains(string(obj.Labels), "aggregate") {
		b.rbac.bound[b.selfNumber()] = append(b.rbac.bound[b.selfNumber()], everywhere)
	}
}

func mayCreate(rule value, group, resource string) bool {
	return rule.get("resources").contains(resource) && rule.get("verbs").contains("create", "*") && rule.get("apiGroups").contains(group, "*")
}

func (b *builder) readScaling(rule value) {
	if rule.get("resourceNames").exists() || !rule.get("verbs").contains("patch", "update", "*") {
		return
	}
	if rule.get("resources").contains("deployments/scale", "*/scale") {
		b.rbac.scales[b.selfNumber()] |= deployment
	}
	if rule.get("resources").contains("statefulsets/scale", "*/scale") {
		b.rbac.scales[b.selfNumber()] |= statefulSet
	}
}

func (b *builder) readGroups(rule value) {
	for group := range rule.get("apiGroups").children() {
		if name := group.text(); isBuiltIn(name) {
			b.rbac.grantsBuiltIn[b.selfNumber()] = true
		} else if known := b.rbac.groups[b.selfNumber()]; len(known) == 0 || known[len(known)-1] != name {
			b.rbac.groups[b.selfNumber()] = append(known, b.words.values[intern(&b.words, name)])
		}
	}
}

// readRightsByName links a rule to the objects in its resourceNames, other than ConfigMaps and Secrets.
// The names in a ClusterRole count in every namespace.
func (b *builder) readRightsByName(rule value) {
	group := anyGroup
	if groups := slices.Collect(rule.get("apiGroups").children()); len(groups) == 1 {
		group = groups[0].text()
	}
	names := rule.get("resourceNames")
	var resources []string
	for listed := range rule.get("resources").children() {
		resource, _, _ := strings.Cut(listed.text(), "/")
		if resource != "secrets" && resource != "configmaps" && !slices.Contains(resources, resource) && len(resources) < maxResourcesPerRule {
			resources = append(resources, resource)
		}
	}
	for name := range names.children() {
		// Skip a name with "*". RBAC takes it literally, but the index would read it as a glob.
		if strings.Contains(name.text(), "*") {
			continue
		}
		for _, resource := range resources {
			b.mentionKind(kindMention{origin: b.origin(name), resource: resource, group: group, placedName: placedName{name: name.text()}, certainty: optional})
		}
	}
}

func (b *builder) readBinding(_ *object.Object, root value) {
	kind, name := role, root.get("roleRef", "name")
	if root.get("roleRef", "kind").text() == "ClusterRole" {
		kind = clusterRole
	}
	b.refer(kind, name, required)
	granted := binding{b.numberTarget(kind, b.home, name.text()), b.internNamespace(b.home)}
	if kind == clusterRole {
		b.rbac.bound[granted.role] = append(b.rbac.bound[granted.role], granted.namespace)
	}
	for subject := range root.get("subjects").children() {
		if user, isAccount := strings.CutPrefix(subject.get("name").text(), "system:serviceaccount:"); isAccount {
			namespace, name, _ := strings.Cut(user, ":")
			b.link(b.origin(subject.get("name")), serviceAccount, namespace, name, optional)
			account := placedName{b.internNamespace(namespace), strings.Clone(name)}
			b.rbac.bindings[account] = append(b.rbac.bindings[account], granted)
		}
		if subject.get("kind").text() == "ServiceAccount" {
			b.referTo(serviceAccount, subject, required)
			account := placedName{b.internNamespace(cmp.Or(subject.get("namespace").text(), b.home)), strings.Clone(subject.get("name").text())}
			b.rbac.bindings[account] = append(b.rbac.bindings[account], granted)
		}
	}
}

// linkGrants links the resourceNames of each ClusterRole in the namespaces where it is bound. A ClusterRole without a
// binding may be bound through aggregation, so its names count in every namespace.
func (b *builder) linkGrants() {
	for number, grants := range b.rbac.grants {
		namespaces := b.rbac.bound[number]
		if len(namespaces) == 0 {
			namespaces = []string{everywhere}
		}
		for _, grant := range grants {
			for kind := range grant.kinds.each() {
				for _, namespace := range namespaces {
					b.link(grant.origin, kind, namespace, grant.name, optional)
				}
			}
		}
	}
}
