package act

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

// These kinds need special care in a restore. They are spelled as object.GroupKind prints them.
const (
	kindClaim       = "PersistentVolumeClaim"
	kindVolume      = "PersistentVolume"
	kindPod         = "Pod"
	kindJob         = "Job.batch"
	kindReplicaSet  = "ReplicaSet.apps"
	kindRevision    = "ControllerRevision.apps"
	kindStatefulSet = "StatefulSet.apps"
	kindDefinition  = "CustomResourceDefinition.apiextensions.k8s.io"
)

// saved is what a restore keeps in memory of a backup's entry.
type saved struct {
	Restored
	at     address
	owners []metav1.OwnerReference
	// with and held are those of backup.Entry.
	with string
	held bool
	// volume is the name of the PersistentVolume that a claim was bound to.
	volume string
	// claimPrefixes are the names of a StatefulSet's claims, without their ordinals.
	claimPrefixes []string
	// claims are the claims in the backup that this object owned, or that it would create if they were missing.
	claims []*saved
	// schema is a digest of a CRD's scope and versions.
	schema [sha256.Size]byte

	// named is set if the user asked for this very object.
	named bool
	stage stage
	// liveUID is the UID of the restored copy.
	liveUID string
	// awaitsOwners and awaitsBinding mark the steps that remain after the create.
	awaitsOwners, awaitsBinding bool
}

func (s *saved) isKind(kind string) bool { return s.GroupKind().String() == kind }

// note adds to what the user is told about the object.
func (s *saved) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); note != "" {
		s.Detail = text.Brief(strings.TrimPrefix(s.Detail+"; "+note, "; "))
	}
}

func (s *saved) fail(format string, args ...any) {
	s.State, s.Detail = StateFailed, text.Brief(fmt.Sprintf(format, args...))
}

// backupIndex has a summary of every entry in a backup, and knows which of them to restore.
type backupIndex struct {
	// entries is in the order of the backup.
	entries []*saved
	// byUID and chosen are keyed by the UID that an object had.
	byUID, chosen map[string]*saved
	// namespaces, definitions and volumes are keyed by name.
	namespaces, definitions, volumes map[string]*saved
}

func readIndex(ctx context.Context, archive *backup.Archive) (*backupIndex, error) {
	index := &backupIndex{
		byUID: map[string]*saved{}, chosen: map[string]*saved{},
		namespaces: map[string]*saved{}, definitions: map[string]*saved{}, volumes: map[string]*saved{},
	}
	position := 0
	err := archive.Each(ctx, func(entry backup.Entry) error {
		position++
		object, err := summarizeEntry(entry)
		switch {
		case err != nil:
			return fmt.Errorf("backup %s is damaged at object %d: %w", archive.ID, position, err)
		case index.byUID[object.UID] != nil:
			return nil
		case object.IsCore("Namespace"):
			index.namespaces[object.Name] = object
		case object.isKind(kindDefinition):
			index.definitions[object.Name] = object
		case object.isKind(kindVolume):
			index.volumes[object.Name] = object
		}
		index.entries, index.byUID[object.UID] = append(index.entries, object), object
		return nil
	})
	index.assignClaims()
	return index, err
}

func summarizeEntry(entry backup.Entry) (*saved, error) {
	body := string(entry.Object)
	parsed, err := object.Parse(body)
	if err != nil {
		return nil, err
	}
	if parsed.UID == "" {
		return nil, errors.New("the object has no metadata.uid")
	}
	summary := &saved{
		Restored: Restored{ID: parsed.ID, APIVersion: parsed.APIVersion(), UID: parsed.UID},
		at:       addressOf(&parsed.Head, entry.Resource), owners: ownersOf(body), with: entry.With, held: entry.Held,
	}
	switch summary.GroupKind().String() {
	case kindClaim:
		summary.volume = strings.Clone(gjson.Get(body, "spec.volumeName").Str)
	case kindStatefulSet:
		for _, template := range gjson.Get(body, "spec.volumeClaimTemplates.#.metadata.name").Array() {
			summary.claimPrefixes = append(summary.claimPrefixes, template.Str+"-"+summary.Name+"-")
		}
	case kindDefinition:
		summary.schema = schemaDigest(body)
	}
	return summary, summary.at.validate()
}

// assignClaims gives each claim to its owners, and to the StatefulSet whose template it is named after.
func (index *backupIndex) assignClaims() {
	type prefix struct{ namespace, name string }
	sets := map[prefix]*saved{}
	for _, set := range index.entries {
		for _, name := range set.claimPrefixes {
			sets[prefix{set.Namespace, name}] = set
		}
	}
	for _, claim := range index.entries {
		if !claim.isKind(kindClaim) {
			continue
		}
		set := sets[prefix{claim.Namespace, strings.TrimRight(claim.Name, "0123456789")}]
		if set != nil {
			set.claims = append(set.claims, claim)
		}
		for _, reference := range claim.owners {
			if owner := index.byUID[string(reference.UID)]; owner != nil && owner != set {
				owner.claims = append(owner.claims, claim)
			}
		}
	}
}

// definitionOf returns the CRD of an object's kind, if that is in the backup.
func (index *backupIndex) definitionOf(object *saved) *saved {
	return index.definitions[object.at.resource+"."+object.Group]
}
