package refs

import (
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/knowledge"
)

// IsCustom reports whether a kind is not one of Kubernetes's own.
func IsCustom(kind object.GroupKind) bool { return !isBuiltIn(kind.Group) }

// MayUseOthers reports whether an object of a kind that was not read could be the user of another. It is false only for
// reports, and for the records that Kubernetes keeps of nodes, locks and requests.
func MayUseOthers(packs *knowledge.Base, kind object.GroupKind) bool {
	switch kind.Kind {
	case "CSIStorageCapacity", "PodCertificateRequest", "Lease", "LeaseCandidate", "Eviction", "EvictionRequest":
		if isBuiltIn(kind.Group) {
			return false
		}
	}
	return packs.OfKind(kind).Role != knowledge.Report
}

// IsUndescribed reports whether a kind is a custom one of which neither the index nor a pack knows what it uses.
func IsUndescribed(packs *knowledge.Base, kind object.GroupKind) bool {
	return IsCustom(kind) && newKindInfo(packs, kind).guessesPods()
}
