package web

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
)

const restoreTimeout = 30 * time.Minute

// restoreResult is what a restore means for one object, in the words of the page.
type restoreResult string

const (
	resultFailed      restoreResult = "failed"
	resultNotRestored restoreResult = "not restored"
	resultRestored    restoreResult = "restored"
	resultEarlier     restoreResult = "restored earlier"
	resultUnchanged   restoreResult = "left as it is"
)

type restoredObject struct {
	object.ID
	Result restoreResult
	Detail string
}

func (o restoredObject) succeeded() bool {
	return o.Result != resultFailed && o.Result != resultNotRestored
}

type restoredPage struct {
	backup.Info
	Link string
	// Summary counts the results. Bad means that some object is not back.
	Summary string
	Bad     bool
	// Objects lists failures first. More counts the objects that are not shown.
	Objects []restoredObject
	More    int
	Error   string
}

func (h *handler) restoreBackup(r request) (view, error) {
	archive, err := h.requestedBackup(r)
	if err == nil {
		err = checkSeen(r, archive)
	}
	if err != nil {
		return view{}, err
	}
	var options act.RestoreOptions
	if r.PostForm.Has("name") {
		options.Only = []object.ID{idIn(r.PostForm)}
	}
	asked := time.Now()
	if shown, err := strconv.ParseInt(r.PostFormValue("shown"), 10, 64); err == nil {
		asked = time.Unix(shown, 0)
	}
	objects, err := h.restore(r, archive, options, asked)
	if err != nil && len(objects) == 0 {
		return view{}, err
	}
	page := restoredPage{Info: archive.Info, Link: backupLink(archive.ID, archive.Namespace, ""), Summary: summarizeRestore(objects), Bad: err != nil}
	if err != nil {
		page.Error = err.Error()
	}
	order := []restoreResult{resultFailed, resultNotRestored, resultRestored, resultEarlier, resultUnchanged}
	slices.SortStableFunc(objects, func(a, b restoredObject) int { return slices.Index(order, a.Result) - slices.Index(order, b.Result) })
	page.Bad = page.Bad || len(objects) > 0 && !objects[0].succeeded()
	page.Objects = objects[:min(len(objects), 10*pageSize)]
	page.More = len(objects) - len(page.Objects)
	return view{template: "restored", title: "Restore of " + archive.ID, section: "backups", data: page}, nil
}

// checkSeen refuses a team's backup that is not the one on the page, since the team can replace it at any time.
// An administrator must have seen that page, with its warning.
func checkSeen(r request, archive *backup.Archive) error {
	if archive.Namespace == "" || !r.PostForm.Has("digest") && !r.seesCluster() {
		return nil
	}
	contents, err := readContents(r.Context(), archive)
	if err == nil && contents.digest != r.PostFormValue("digest") {
		return refuse(http.StatusConflict, "this is not the backup that its page showed: reload that page, and look at it again")
	}
	return err
}

func summarizeRestore(objects []restoredObject) string {
	counts := map[restoreResult]int{}
	for _, restored := range objects {
		counts[restored.Result]++
	}
	var parts []string
	for _, result := range []restoreResult{resultRestored, resultEarlier, resultUnchanged, resultNotRestored, resultFailed} {
		switch n := counts[result]; {
		case n == 0 && (result != resultRestored || counts[resultFailed] == 0):
		case len(parts) == 0:
			parts = append(parts, count(n, "object")+" "+string(result))
		default:
			parts = append(parts, number(n)+" "+string(result))
		}
	}
	return strings.Join(parts, ", ")
}

// restore continues if the visitor closes the page, so that no backup is left half restored.
//
// A double click sends the form twice, perhaps to two replicas, and the browser shows the second answer. So the result is
// taken from the objects themselves: one that came back from this backup since the visitor asked counts as restored.
func (h *handler) restore(r request, archive *backup.Archive, options act.RestoreOptions, asked time.Time) ([]restoredObject, error) {
	actor, err := act.New(r.config, act.Options{ReadOnly: h.ReadOnly})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), restoreTimeout)
	defer cancel()
	outcomes, err := actor.Restore(ctx, archive, options)
	objects := make([]restoredObject, len(outcomes))
	for i, outcome := range outcomes {
		objects[i] = restoredObject{ID: outcome.ID, Detail: outcome.Detail}
		switch {
		case outcome.State == act.StateFailed:
			objects[i].Result = resultFailed
		case outcome.State == act.StateRestored:
			objects[i].Result = resultRestored
		case outcome.NameTaken:
			objects[i].Result = resultNotRestored
		case outcome.BackSince.IsZero():
			objects[i].Result = resultUnchanged
		// An object that a Transform changed keeps its creation time, so nothing tells when it was restored.
		case archive.Action == v1alpha1.ActionTransform || !outcome.BackSince.Before(asked.Truncate(time.Second)):
			objects[i].Result, objects[i].Detail = resultRestored, ""
		default:
			objects[i].Result = resultEarlier
		}
	}
	return objects, err
}
