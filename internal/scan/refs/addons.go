package refs

import (
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/object"
)

// linkOperators links each CustomResourceDefinition to a program that has RBAC rights to its API group. It does the
// same for each role whose rules are all about custom API groups.
func (b *builder) linkOperators() {
	byGroup, byWord := map[string]origin{}, map[string]origin{}
	for _, program := range b.rbac.programs {
		for _, granted := range b.rbac.bindings[program.account] {
			for _, group := range b.rbac.groups[granted.role] {
				if group != anyGroup {
					b.prefer(byGroup, group, program.origin)
					continue
				}
				// A rule for all API groups does not show which group the program operates. Match by name instead:
				// the program velero operates velero.io.
				for _, name := range [...]string{program.name, program.account.namespace} {
					for part := range parts(name) {
						b.prefer(byWord, part, program.origin)
					}
				}
			}
		}
	}
	link := func(to int32, group string) bool {
		operator, found := byGroup[group]
		for words := strings.Split(group, "."); !found && len(words) > 1; words = words[1:] {
			operator, found = byWord[words[0]]
		}
		if found {
			b.relations = append(b.relations, relation{to: to, origin: operator, kind: operates})
		}
		return found
	}
	for kind, definition := range b.definitions {
		link(definition, kind.Group)
	}
	for role, groups := range b.rbac.groups {
		// Link only a role that grants nothing but custom groups, as operators ship those for users to bind. A role
		// that also grants built-in groups may be the role of a removed operator.
		if !b.rbac.grantsBuiltIn[role] && !slices.Contains(groups, anyGroup) {
			_ = slices.ContainsFunc(groups, func(group string) bool { return link(role, group) })
		}
	}
}

// prefer keeps the program that sorts first, so that messages do not depend on the order in which lists arrive.
func (b *builder) prefer(programs map[string]origin, key string, program origin) {
	if known, found := programs[key]; !found || b.id(program.from).Compare(b.id(known.from)) < 0 {
		programs[key] = program
	}
}

// addOns indexes the programs that have RBAC rights, by the labels, namespaces and names that can show that an
// object belongs to one of them.
type addOns struct {
	// byMark is keyed by "namespace/key=value", and for cluster-scoped objects by "/key=value".
	byMark map[string]origin
	// Both are keyed by the program's namespace without the suffix "-system". bySystemNamespace has only the
	// namespaces that had this suffix.
	byNamespace, bySystemNamespace map[string]origin
	// byNameStart has "local" and "local-path" for the program "local-path-provisioner".
	byNameStart map[string]origin
}

func (b *builder) findAddOns() addOns {
	found := addOns{map[string]origin{}, map[string]origin{}, map[string]origin{}, map[string]origin{}}
	for _, program := range b.rbac.programs {
		for _, mark := range program.marks {
			b.prefer(found.byMark, "/"+mark, program.origin)
			b.prefer(found.byMark, program.account.namespace+"/"+mark, program.origin)
		}
		if name, isSystem := strings.CutSuffix(program.account.namespace, "-system"); name != "default" && name != "kube" {
			if b.prefer(found.byNamespace, name, program.origin); isSystem {
				b.prefer(found.bySystemNamespace, name, program.origin)
			}
		}
		for start := range starts(program.name) {
			b.prefer(found.byNameStart, start, program.origin)
		}
	}
	return found
}

// linkCompanions links what an add-on ships for later use to one of its workloads. Such an object has a label that
// names the same application, or is named after the add-on.
func (b *builder) linkCompanions() {
	addOns := b.findAddOns()
	for _, subject := range b.subjects {
		kind := subject.kind
		isNamespace := kind.GroupKind == object.GroupKind{Kind: "Namespace"}
		if !isNamespace && kind.Group != rbacGroup && kind.target&(serviceAccount|classes) == 0 {
			continue
		}
		id := b.id(subject.number)
		link := func(programs map[string]origin, key string, byName bool) {
			if program, found := programs[key]; found {
				b.relations = append(b.relations, relation{to: subject.number, origin: program, kind: accompanies, guessed: byName})
			}
		}
		for key, value := range object.Pairs(b.labelSets.values[subject.labels]).All() {
			link(addOns.byMark, id.Namespace+"/"+key+"="+value, false)
		}
		if kind.target&classes != 0 {
			link(addOns.byNameStart, id.Name, true)
		}
		for start := range starts(id.Name) {
			if isNamespace {
				link(addOns.bySystemNamespace, start, true)
			} else if id.Namespace == "" {
				link(addOns.byNamespace, start, true)
			}
		}
	}
}
