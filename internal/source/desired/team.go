package desired

import (
	"cmp"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/internal/object"
)

// teamStoreValue differs from storeValue, so that a team's record is never read as the controller's, wherever it is.
const teamStoreValue = "team-desired-set"

// NewTeamStore returns the records in a team's own namespace, for scans that read only that namespace. The team can
// forge them, so each says nothing of any other place. The client must not be cached.
func NewTeamStore(kube client.Client, namespace string) *Store {
	return &Store{client: kube, namespace: namespace, label: teamStoreValue}
}

func (s *Store) isTeams() bool { return s.label == teamStoreValue }

// Confine returns a set that covers one namespace, and has no member outside it.
func Confine(set object.DesiredSet, namespace string) object.DesiredSet {
	var members []object.ID
	for _, member := range set.Members {
		// A member whose kind was not installed has no namespace, and would stand for its name in any.
		if member.Namespace = cmp.Or(member.Namespace, namespace); member.Namespace == namespace {
			members = append(members, member)
		}
	}
	slices.SortFunc(members, object.ID.Compare)
	set.Members = slices.Compact(members)
	set.Namespace, set.Namespaces, set.Dropped = namespace, []string{namespace}, nil
	return set
}

func confineAll(sets []object.DesiredSet, namespace string) []object.DesiredSet {
	for i := range sets {
		sets[i] = Confine(sets[i], namespace)
	}
	return sets
}
