package act

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/source"
)

// With v1alpha1.HeldUntilAnnotation, these annotations record a hold on the volume itself, so it survives a crash.
const (
	// heldPolicyAnnotation is the reclaim policy from before the hold.
	heldPolicyAnnotation = "gleaner.dev/held-reclaim-policy"
	// heldClaimAnnotation is the UID of the claim that the volume is held for.
	heldClaimAnnotation = "gleaner.dev/held-for-claim"
	// heldBackupsAnnotation lists the IDs of the backups that have the claim, separated by commas.
	heldBackupsAnnotation = "gleaner.dev/held-for-backups"
	// heldByAnnotation is the namespace of the controller that ends the hold. The CLI does not set it.
	heldByAnnotation = "gleaner.dev/held-by"
)

// Hold keeps a claim's volume, and so its data, after the claim is deleted.
type Hold struct {
	// Volume is the PersistentVolume's name, and ClaimUID the claim that it must be bound to.
	Volume, ClaimUID string
	Until            time.Time
	// Backup is the ID of the backup that has the claim.
	Backup string
	// Controller is the namespace of the controller that ends the hold. It is empty for the CLI.
	Controller string
}

// HoldVolume sets the reclaim policy Retain and the hold's annotations. It is safe to repeat.
func (a *Actor) HoldVolume(ctx context.Context, hold Hold, dryRun bool) error {
	err := a.editVolume(ctx, hold.Volume, dryRun, func(volume *corev1.PersistentVolume) error {
		switch {
		case hold.ClaimUID == "" || claimUIDOf(volume) != hold.ClaimUID:
			return errors.New("it is not bound to this claim")
		case volume.DeletionTimestamp != nil:
			return errors.New("it is being deleted")
		}
		retain(volume)
		backups := heldBackups(volume)
		if hold.Backup != "" && !slices.Contains(backups, hold.Backup) {
			volume.Annotations[heldBackupsAnnotation] = strings.Join(append(backups, hold.Backup), ",")
		}
		// A second hold never shortens the first.
		if scan.IsHeld(volume.Annotations, hold.Until) {
			return nil
		}
		volume.Annotations[v1alpha1.HeldUntilAnnotation] = hold.Until.UTC().Format(time.RFC3339)
		delete(volume.Annotations, heldByAnnotation)
		if hold.Controller != "" {
			volume.Annotations[heldByAnnotation] = hold.Controller
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("hold volume %s: %w", hold.Volume, err)
	}
	return nil
}

// CancelHold gives a volume its reclaim policy back when its claim was not deleted after all.
// The hold stays if the claim has gone anyway, or if another run holds the volume too.
func (a *Actor) CancelHold(ctx context.Context, hold Hold) error {
	err := a.editVolume(ctx, hold.Volume, false, func(volume *corev1.PersistentVolume) error {
		if !heldForItsClaim(volume) || claimUIDOf(volume) != hold.ClaimUID {
			return nil
		}
		claim, err := a.claimNamedBy(ctx, volume)
		if err != nil || string(claim.UID) != hold.ClaimUID || claim.DeletionTimestamp != nil {
			return err
		}
		if others := slices.DeleteFunc(heldBackups(volume), func(id string) bool { return id == hold.Backup }); len(others) > 0 {
			volume.Annotations[heldBackupsAnnotation] = strings.Join(others, ",")
		} else {
			endHold(volume)
		}
		return nil
	})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("cancel the hold on volume %s: %w", hold.Volume, err)
	}
	return nil
}

// EndExpiredHolds restores the original reclaim policy of each volume that this controller holds and whose hold has
// expired.
func (a *Actor) EndExpiredHolds(ctx context.Context, controller string, now time.Time) error {
	if controller == "" || a.options.ReadOnly {
		return nil
	}
	holds, err := a.Holds(ctx)
	if apierrors.IsForbidden(err) {
		return nil
	}
	for _, hold := range holds {
		if hold.Controller != controller || hold.Until.IsZero() || hold.Until.After(now) {
			continue
		}
		failure := a.editVolume(ctx, hold.Volume, false, func(volume *corev1.PersistentVolume) error {
			if !mayExpire(volume, controller, now) {
				return nil
			}
			// Keep the hold if a new claim names the volume. That claim comes from a restore that has not bound it yet.
			claim, err := a.claimNamedBy(ctx, volume)
			if err == nil && (claim.Spec.VolumeName != volume.Name || string(claim.UID) == claimUIDOf(volume)) {
				endHold(volume)
			}
			return err
		})
		if failure != nil && !apierrors.IsNotFound(failure) {
			err = errors.Join(err, fmt.Errorf("end the hold on volume %s: %w", hold.Volume, failure))
		}
	}
	return err
}

// Holds lists the volumes that carry a hold, expired or not, once for each backup. Until is zero if the date is unreadable.
func (a *Actor) Holds(ctx context.Context) ([]Hold, error) {
	kind := source.Kind{GroupKind: object.GroupKind{Kind: "PersistentVolume"}, Version: "v1", Resource: "persistentvolumes"}
	var holds []Hold
	err := a.source.List(ctx, source.Query{Kind: kind, MetadataOnly: true}, func(page []object.Object) error {
		for i := range page {
			annotation := func(key string) string { return strings.Clone(page[i].Annotations.Get(key)) }
			if !page[i].Annotations.Has(v1alpha1.HeldUntilAnnotation) {
				continue
			}
			hold := Hold{Volume: strings.Clone(page[i].Name), ClaimUID: annotation(heldClaimAnnotation), Controller: annotation(heldByAnnotation)}
			if until, err := time.Parse(time.RFC3339, annotation(v1alpha1.HeldUntilAnnotation)); err == nil {
				hold.Until = until
			}
			for hold.Backup = range strings.SplitSeq(annotation(heldBackupsAnnotation), ",") {
				holds = append(holds, hold)
			}
		}
		return nil
	})
	return holds, err
}

// mayExpire reports whether this controller may end a hold: the date has passed, and nobody has marked the volume to be
// kept, changed its reclaim policy or given it to another claim.
func mayExpire(volume *corev1.PersistentVolume, controller string, now time.Time) bool {
	_, dated := volume.Annotations[v1alpha1.HeldUntilAnnotation]
	// Accept Bound as well as Released. The volume is still Bound if the controller stopped between holding it and
	// deleting its claim.
	settled := volume.Status.Phase == corev1.VolumeReleased || volume.Status.Phase == corev1.VolumeBound
	return dated && !scan.IsHeld(volume.Annotations, now) && volume.Annotations[heldByAnnotation] == controller &&
		settled && heldForItsClaim(volume) && !hasKeepMark(volume, now)
}

func hasKeepMark(volume *corev1.PersistentVolume, now time.Time) bool {
	body, err := json.Marshal(volume)
	if err != nil {
		return true
	}
	parsed, err := object.Parse(string(body))
	return err != nil || keepmark.Of(&parsed, now).Keeps()
}

// heldForItsClaim is false once someone has changed the volume's reclaim policy or given it to another claim.
func heldForItsClaim(volume *corev1.PersistentVolume) bool {
	return volume.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimRetain &&
		claimUIDOf(volume) != "" && volume.Annotations[heldClaimAnnotation] == claimUIDOf(volume)
}

// retain sets the reclaim policy Retain and records the present one, unless a hold for the same claim has done so.
func retain(volume *corev1.PersistentVolume) {
	if heldForItsClaim(volume) {
		return
	}
	removeHoldAnnotations(volume)
	if volume.Annotations == nil {
		volume.Annotations = map[string]string{}
	}
	volume.Annotations[heldPolicyAnnotation] = string(volume.Spec.PersistentVolumeReclaimPolicy)
	volume.Annotations[heldClaimAnnotation] = claimUIDOf(volume)
	volume.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimRetain
}

// endHold undoes retain. Kubernetes may then erase the disk at once, unless the volume is bound to a live claim.
func endHold(volume *corev1.PersistentVolume) {
	before := corev1.PersistentVolumeReclaimPolicy(volume.Annotations[heldPolicyAnnotation])
	volume.Spec.PersistentVolumeReclaimPolicy = cmp.Or(before, corev1.PersistentVolumeReclaimRetain)
	removeHoldAnnotations(volume)
}

func removeHoldAnnotations(volume *corev1.PersistentVolume) {
	for _, key := range []string{v1alpha1.HeldUntilAnnotation, heldPolicyAnnotation, heldClaimAnnotation, heldBackupsAnnotation, heldByAnnotation} {
		delete(volume.Annotations, key)
	}
}

func heldBackups(volume *corev1.PersistentVolume) []string {
	return strings.FieldsFunc(volume.Annotations[heldBackupsAnnotation], func(r rune) bool { return r == ',' })
}

func claimUIDOf(volume *corev1.PersistentVolume) string {
	if volume.Spec.ClaimRef == nil {
		return ""
	}
	return string(volume.Spec.ClaimRef.UID)
}
