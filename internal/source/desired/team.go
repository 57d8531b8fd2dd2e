package desired

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/internal/object"
)

// teamStoreValue differs from storeValue, so that a team's record is never read as the controller's, wherever it is.
const teamStoreValue = "team-desired-set"

// These bound all records of one namespace together, because the controller holds them in its memory.
const (
	maxTeamRecords    = 50
	maxTeamPlainBytes = 2 << 20
)

// NewTeamStore returns the records in a team's own namespace, for scans that read only that namespace. The team can
// forge them, so each says nothing of any other place. The client must not be cached.
func NewTeamStore(kube client.Client, namespace string) *Store {
	return &Store{client: kube, namespace: namespace, label: teamStoreValue}
}

func (s *Store) isTeams() bool { return s.label == teamStoreValue }

// checkTeamLimits refuses records that are too many or too large, without holding what they unpack to.
func checkTeamLimits(records []corev1.ConfigMap) error {
	left := int64(maxTeamPlainBytes)
	for i := range records {
		for _, packed := range records[i].BinaryData {
			// Decoding reports what is damaged.
			if plain, err := gzip.NewReader(bytes.NewReader(packed)); err == nil && left >= 0 {
				size, _ := io.Copy(io.Discard, io.LimitReader(plain, left+1))
				left -= size
			}
		}
	}
	if left < 0 || len(records) > maxTeamRecords {
		return fmt.Errorf("the records are over the limit of one namespace, %d sets with %d MiB of names: remove some", maxTeamRecords, maxTeamPlainBytes>>20)
	}
	return nil
}

// checkRoomFor refuses a set that would put the namespace's records over their limit.
func (s *Store) checkRoomFor(ctx context.Context, set object.DesiredSet) error {
	records, err := s.records(ctx)
	if err != nil {
		return err
	}
	added, err := encode(record{DesiredSet: set})
	if err != nil {
		return err
	}
	records = slices.DeleteFunc(records, func(old corev1.ConfigMap) bool { return setName(&old) == set.Name })
	return checkTeamLimits(append(records, *added))
}

// confine returns a set that covers one namespace, and has no member outside it.
func confine(set object.DesiredSet, namespace string) object.DesiredSet {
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
		sets[i] = confine(sets[i], namespace)
	}
	return sets
}
