package act

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/retry"
)

var errNameInUse = errors.New("an object of that name exists, and could not be read")

// recreate undoes the deletion of one object, and records the result on it.
func (r *restore) recreate(ctx context.Context, saved *saved, entry backup.Entry) {
	if err := r.checkNamespace(ctx, saved); err != nil {
		saved.fail("%v", err)
		return
	}
	live, created, refusal := r.tryCreate(ctx, saved, entry)
	if !created && live != "" && r.isGoingAway(ctx, live, saved) {
		r.await(ctx, func() bool {
			now, err := r.api.get(ctx, saved.at)
			return apierrors.IsNotFound(err) || err == nil && !r.isGoingAway(ctx, now, saved)
		})
		live, created, refusal = r.tryCreate(ctx, saved, entry)
	}
	if live == "" && errors.Is(refusal, errNameInUse) {
		// Try again, because the object that had the name may have been removed between the create and the read.
		live, created, refusal = r.tryCreate(ctx, saved, entry)
	}
	switch {
	case created:
		saved.State = StateRestored
		r.finish(ctx, saved, entry, live)
	case live == "" && errors.Is(refusal, errNameInUse):
		saved.State, saved.Detail, saved.NameTaken = StateExists, refusal.Error(), true
	case live == "":
		saved.fail("%v", refusal)
	default:
		r.handleLiveObject(ctx, saved, entry, live)
	}
}

// tryCreate returns the object that now has the name, if there is one, and whether this call created it.
func (r *restore) tryCreate(ctx context.Context, saved *saved, entry backup.Entry) (live string, created bool, err error) {
	saved.Detail = ""
	mayHaveLanded := false
	object, err := r.prepareCopy(ctx, saved, entry)
	if err == nil {
		live, mayHaveLanded, err = r.create(ctx, saved, object)
		for saved.isKind("Service") && apierrors.IsInvalid(err) && !mayHaveLanded {
			note := releaseTakenAddresses(object, err)
			if note == "" {
				break
			}
			saved.note("%s", note)
			live, mayHaveLanded, err = r.create(ctx, saved, object)
		}
		if err == nil {
			return live, true, nil
		}
		err = whyNotCreated(err, saved, entry)
	}
	// Look for a live object of this name after any refusal. The server checks the name last, so another error can hide
	// AlreadyExists.
	live, _ = r.api.get(ctx, saved.at) // If it cannot be read, the refusal is the better message.
	if mayHaveLanded && r.cameFromThisBackup(live) {
		return live, true, nil
	}
	saved.Detail = ""
	return live, false, err
}

// prepareCopy returns the object to create, or the reason why it must not be created.
func (r *restore) prepareCopy(ctx context.Context, saved *saved, entry backup.Entry) (document, error) {
	if err := cmp.Or(r.checkDefinition(ctx, saved), r.checkOwners(ctx, saved), r.checkClaims(saved)); err != nil {
		return nil, err
	}
	object, err := parseDocument(string(entry.Object))
	if err != nil {
		return nil, err
	}
	makeCreatable(object, saved.GroupKind())
	object.set(r.archive.ID, "metadata", "annotations", v1alpha1.RestoredAnnotation)
	if err := r.relinkOwners(ctx, object, saved); err != nil {
		return nil, err
	}
	return object, r.adapt(ctx, object, saved, entry)
}

// handleLiveObject decides about an object whose name is in use.
func (r *restore) handleLiveObject(ctx context.Context, saved *saved, entry backup.Entry, live string) {
	saved.State = StateExists
	switch {
	case isTerminating(live):
		saved.fail("it is still terminating; restore again when it is gone")
	case r.isGoingAway(ctx, live, saved):
		saved.fail("the garbage collector has yet to delete it; restore again when it is gone")
	case metadataOf(live, "uid") == saved.UID:
		saved.note("it was never deleted")
	case r.cameFromThisBackup(live) && !inheritedRestoreMark(live):
		saved.note("it was restored earlier")
		saved.BackSince = creationOf(live)
		r.finish(ctx, saved, entry, live)
	case r.wasRemadeByKubernetes(ctx, saved, live):
		r.returnAdditions(ctx, saved, entry, live)
	default:
		saved.note("another object has its name, and was left as it is")
		saved.NameTaken = true
		if volume, err := r.volumeOf(ctx, saved); err == nil && claimUIDOf(volume) == saved.UID {
			saved.note("the old claim's data is still on volume %s", volume.Name)
		}
	}
}

// finish takes the steps that follow a create. Each is safe to repeat, in case an earlier restore was interrupted.
func (r *restore) finish(ctx context.Context, saved *saved, entry backup.Entry, live string) {
	saved.liveUID = metadataOf(live, "uid")
	saved.awaitsOwners = annotationOf(live, awaitsOwnersAnnotation) == r.archive.ID
	r.rememberOwner(saved.UID, saved.liveUID)
	switch saved.GroupKind().String() {
	case kindClaim:
		// Rebind the volume before any patch of the claim, because such a patch makes Kubernetes try to bind the two
		// again.
		r.rebindVolume(ctx, saved, live)
	case kindJob, kindPod:
		r.returnFinishedStatus(ctx, saved, entry)
	case kindStatefulSet:
		r.resumePartitioned(ctx, saved, entry, live)
	case kindDefinition:
		r.awaitEstablished(ctx, saved.at)
	}
	r.returnFields(ctx, saved, entry, live)
}

func (r *restore) cameFromThisBackup(live string) bool {
	return live != "" && annotationOf(live, v1alpha1.RestoredAnnotation) == r.archive.ID
}

func creationOf(live string) time.Time { return gjson.Get(live, "metadata.creationTimestamp").Time() }

func isTerminating(live string) bool { return metadataOf(live, "deletionTimestamp") != "" }

// isGoingAway reports whether a live object is terminating, or is about to follow an owner that the run deleted.
func (r *restore) isGoingAway(ctx context.Context, live string, saved *saved) bool {
	return isTerminating(live) || saved.with != "" && metadataOf(live, "uid") == saved.UID && r.hasLostAllOwners(ctx, live, map[string]bool{})
}

func (r *restore) create(ctx context.Context, saved *saved, object document) (created string, mayHaveLanded bool, err error) {
	body, err := json.Marshal(object)
	if err != nil {
		return "", false, err
	}
	request := r.api.request(http.MethodPost, saved.at).SetHeader("Content-Type", "application/json").Param("fieldManager", fieldManager).Body(body)
	err = retry.Do(ctx, func() error {
		if err := r.api.wait(ctx); err != nil {
			return err
		}
		created, err = send(ctx, request)
		mayHaveLanded = mayHaveLanded || !retry.Refused(err)
		return err
	})
	return created, mayHaveLanded, err
}

// returnFields restores the object's original managedFields. A create makes Gleaner the manager of every field, and the
// next server-side apply would conflict with that. The object is complete without this step, so a failure does not fail
// the restore.
func (r *restore) returnFields(ctx context.Context, saved *saved, entry backup.Entry, live string) {
	var managers []json.RawMessage
	present, due := map[string]bool{}, false
	identity := func(manager gjson.Result) string { return manager.Get("[manager,operation,subresource]").Raw }
	for _, manager := range gjson.Get(live, "metadata.managedFields").Array() {
		if manager.Get("manager").Str == fieldManager && strings.Contains(manager.Raw, v1alpha1.RestoredAnnotation) {
			due = true
			continue
		}
		present[identity(manager)] = true
		managers = append(managers, json.RawMessage(manager.Raw))
	}
	for _, manager := range gjson.GetBytes(entry.Object, "metadata.managedFields").Array() {
		if manager.Get("subresource").Str != "status" && !present[identity(manager)] {
			managers = append(managers, json.RawMessage(manager.Raw))
		}
	}
	if !due || len(managers) == len(present) {
		return
	}
	patch, err := json.Marshal([]operation{{Op: "test", Path: "/metadata/uid", Value: saved.liveUID}, {Op: "add", Path: "/metadata/managedFields", Value: managers}})
	if err == nil {
		_, _ = r.api.do(ctx, r.api.patchRequest(saved.at, patch))
	}
}

func whyNotCreated(err error, saved *saved, entry backup.Entry) error {
	switch {
	case deniedByRBAC(err) && strings.Contains(err.Error(), " cannot create resource "):
		return fmt.Errorf("the right to create %s is missing: %s", saved.at.resource, describe(err, saved.ID, string(entry.Object), nil))
	case apierrors.IsAlreadyExists(err):
		return errNameInUse
	case apierrors.IsNotFound(err) && strings.HasPrefix(err.Error(), "namespaces "):
		return fmt.Errorf("namespace %s is gone; restore or create it, and restore again", saved.Namespace)
	case apierrors.IsNotFound(err):
		return fmt.Errorf("the cluster does not serve %s in %s; install it and restore again", saved.Kind, saved.APIVersion)
	}
	return errors.New(describe(err, saved.ID, string(entry.Object), nil))
}

// awaitEstablished waits until the CRD's kind is served. If that never happens, restoring the objects of that kind
// fails and reports the error.
func (r *restore) awaitEstablished(ctx context.Context, at address) {
	_ = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		crd, err := r.api.get(ctx, at)
		return gjson.Get(crd, `status.conditions.#(type=="Established").status`).Str == "True", err
	})
}
