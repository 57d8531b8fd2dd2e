package act

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

// choose indexes a backup and picks the objects to restore. A name that matches none is an error.
func choose(ctx context.Context, archive *backup.Archive, options RestoreOptions) (*backupIndex, error) {
	index, err := readIndex(ctx, archive)
	if err != nil {
		return nil, err
	}
	wanted, err := index.requested(options)
	if err != nil {
		return nil, fmt.Errorf("backup %s %w", archive.ID, err)
	}
	var companions map[*saved][]*saved
	if archive.Action != v1alpha1.ActionTransform {
		companions = index.companions()
	}
	for len(wanted) > 0 {
		next := wanted[0]
		wanted = wanted[1:]
		// Volumes pass the namespace filter, because they are cluster-scoped and their claims need them.
		if !next.held && index.chosen[next.UID] == nil && (next.isIn(options.Namespace) || next.isKind(kindVolume)) {
			index.chosen[next.UID] = next
			wanted = append(wanted, companions[next]...)
		}
	}
	if len(index.chosen) == 0 {
		return nil, fmt.Errorf("backup %s holds no object%s", archive.ID, inNamespace(options.Namespace))
	}
	return index, nil
}

// requested returns the objects that the options name, or all of them if they name none.
func (index *backupIndex) requested(options RestoreOptions) ([]*saved, error) {
	candidates := slices.DeleteFunc(slices.Clone(index.entries), func(object *saved) bool { return !object.isIn(options.Namespace) })
	if len(options.Only) == 0 {
		return candidates, nil
	}
	var wanted []*saved
	for _, only := range options.Only {
		before := len(wanted)
		for _, object := range candidates {
			switch {
			case !object.is(only):
			case object.held:
				return nil, fmt.Errorf("lists volume %s as held, not deleted; restore its claim instead", object.Name)
			default:
				object.named = true
				wanted = append(wanted, object)
			}
		}
		if len(wanted) == before {
			name := only.Kind + "/" + only.Name
			return nil, fmt.Errorf("holds no %s%s%s", name, inNamespace(options.Namespace), text.Suggest(name, index.namesOtherThan(name)))
		}
	}
	return wanted, nil
}

// companions maps each object to those that come back with it: what its deletion took, and the claims and volumes that it needs.
func (index *backupIndex) companions() map[*saved][]*saved {
	companions := map[*saved][]*saved{}
	add := func(leader, follower *saved) {
		if leader != nil && follower != nil {
			companions[leader] = append(companions[leader], follower)
		}
	}
	for _, object := range index.entries {
		add(index.byUID[object.with], object)
		add(index.namespaces[object.Namespace], object)
		add(index.definitionOf(object), object)
		add(object, index.volumes[object.volume])
		for _, claim := range object.claims {
			add(object, claim)
		}
		// Also restore an object with its owners. Entry.With names only the finding, such as a Namespace, so a
		// Deployment that is restored alone would otherwise lack its ReplicaSets.
		if object.with != "" {
			for _, reference := range object.owners {
				add(index.byUID[string(reference.UID)], object)
			}
		}
	}
	return companions
}

func (index *backupIndex) namesOtherThan(name string) []string {
	var names []string
	for _, object := range index.entries {
		if other := object.Kind + "/" + object.Name; !object.held && !strings.EqualFold(other, name) {
			names = append(names, other)
		}
	}
	return names
}

func inNamespace(namespace string) string {
	if namespace == "" {
		return ""
	}
	return " in namespace " + namespace
}

// isIn reports whether the object is in the namespace or is that Namespace. An empty name stands for the whole cluster.
func (s *saved) isIn(namespace string) bool {
	return namespace == "" || s.Namespace == namespace || s.IsCore("Namespace") && s.Name == namespace
}

func (s *saved) is(only object.ID) bool {
	return only.Name == s.Name && cmp.Or(only.Namespace, s.Namespace) == s.Namespace && cmp.Or(only.Group, s.Group) == s.Group &&
		(strings.EqualFold(only.Kind, s.Kind) || strings.EqualFold(only.Kind, s.at.resource))
}
