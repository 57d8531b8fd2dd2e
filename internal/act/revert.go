package act

import (
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/text"
)

// revertAttempts allows for a controller that keeps writing to the object.
const revertAttempts = 5

// revert undoes a transform. It touches only the fields that the transform changed, and only if they have not changed since.
func (r *restore) revert(ctx context.Context, saved *saved, entry backup.Entry) (RestoreState, string) {
	for attempt := 1; ; attempt++ {
		live, err := r.api.get(ctx, saved.at)
		switch {
		case apierrors.IsNotFound(err):
			return StateFailed, "it has been deleted since the transform"
		case err != nil:
			return StateFailed, text.Brief(err.Error())
		case metadataOf(live, "uid") != saved.UID:
			saved.NameTaken = true
			return StateExists, "another object has its name, and was left as it is"
		}
		changes, err := undoChanges(entry, live, r.archive.ID)
		switch {
		case err != nil:
			return StateFailed, text.Brief(err.Error())
		case len(changes) == 0 && attempt > 1:
			return StateRestored, ""
		case len(changes) == 0:
			if r.cameFromThisBackup(live) {
				saved.BackSince = creationOf(live)
			}
			return StateExists, "it is already as it was"
		}
		patch, err := jsonPatch(saved.UID, metadataOf(live, "resourceVersion"), changes)
		if err == nil {
			_, err = r.api.do(ctx, r.api.patchRequest(saved.at, patch))
		}
		switch {
		case err == nil:
			return StateRestored, ""
		case !apierrors.IsConflict(err) || attempt == revertAttempts:
			return StateFailed, describe(err, saved.ID, live, changes)
		}
	}
}

// undoChanges returns what turns the live object back, and marks it as restored. It is empty if there is nothing to undo.
func undoChanges(entry backup.Entry, live, backupID string) ([]backup.Change, error) {
	var documents [3]document
	for i, body := range []string{string(entry.Object), live, live} {
		var err error
		if documents[i], err = parseDocument(body); err != nil {
			return nil, err
		}
	}
	before, current, wanted := documents[0], documents[1], documents[2]
	var edited []string
	undone := false
	for _, change := range entry.Changes {
		switch {
		case len(change.Path) == 0 || current.agrees(before, change.Path...):
		case current.holds(change):
			wanted.take(before, change.Path...)
			undone = true
		default:
			edited = append(edited, strings.Join(change.Path, "."))
		}
	}
	if len(edited) > 0 {
		return nil, fmt.Errorf("%s changed again after the transform, so the object was left as it is", text.Some(edited, 3))
	}
	if !undone {
		return nil, nil
	}
	wanted.set(backupID, "metadata", "annotations", v1alpha1.RestoredAnnotation)
	return diff(current, wanted), nil
}
