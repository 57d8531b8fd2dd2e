package act

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/retry"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// Grace is how long a stopped run may take to learn what became of the writes that it has sent.
const Grace = 5 * time.Second

// errCutOff means that the API server answered with a success, and that the rest of the answer was lost.
var errCutOff = errors.New("the API server's answer was cut off")

// Write is a delete or a patch. It applies only to the UID and the resourceVersion in its Ref.
type Write struct {
	Ref
	// Changes make it a patch.
	Changes       []backup.Change
	DeleteOptions *v1alpha1.DeleteOptions
	// DryRun has the API server check the write without making it.
	DryRun bool
}

func (w *Write) deletes() bool { return len(w.Changes) == 0 }

// Written is what became of a Write.
type Written struct {
	scan.Fate
	// Touched means that the write took effect, or may have.
	Touched bool
	// Forbidden means that RBAC refused it.
	Forbidden bool
	// Changes are the values that the API server stored for a patch, with its defaults filled in.
	Changes []backup.Change
}

func (w *Written) end(outcome v1alpha1.Outcome, format string, args ...any) {
	w.Fate = scan.Fate{Outcome: outcome, OutcomeDetail: fmt.Sprintf(format, args...)}
}

// Send makes a write, for which the caller has called AwaitTurn, and finds out what became of it.
// mayRetry is asked before each further attempt; the preconditions make it safe to send the same write again.
func (a *Actor) Send(ctx context.Context, write Write, mayRetry func(context.Context) error) Written {
	written := Written{Changes: write.Changes}
	request, err := a.writeRequest(&write)
	if err != nil {
		written.end(v1alpha1.OutcomeFailed, "%v", err)
		return written
	}
	lasting, cancel := Outlast(ctx, Grace)
	defer cancel()
	var answer string
	var after Fetched
	// accepted means that an attempt was answered with a success, of which the rest was lost. A timeout does not count,
	// because someone else may have removed the object just before.
	accepted := false
	_ = retry.Do(ctx, func() error {
		if err != nil && (a.api.wait(ctx) != nil || mayRetry(ctx) != nil) {
			return nil
		}
		if answer, err = sendWrite(lasting, request); err == nil || deniedByRBAC(err) && !written.Touched {
			return nil
		}
		// An error alone does not tell whether the write landed. Look at once, before anyone else changes the object.
		after = a.FetchOne(lasting, write.Ref)
		unchanged := after.Err == nil && metadataOf(after.Body, "resourceVersion") == write.ResourceVersion
		accepted = (accepted || errors.Is(err, errCutOff)) && !unchanged
		if !retry.Refused(err) {
			written.Touched = !write.DryRun
		}
		if after.Gone() || after.Err == nil && !unchanged {
			return nil
		}
		return err
	})
	switch {
	case deniedByRBAC(err) && !written.Touched:
		written.Forbidden = true
		written.end(v1alpha1.OutcomeFailed, "%s", text.Brief(err.Error()))
	case err != nil:
		written.explainFailure(&write, err, after, accepted)
	case write.deletes():
		written.Touched = !write.DryRun
		written.recordDelete(&write, answer)
	default:
		written.Touched = !write.DryRun
		written.recordPatch(&write, answer)
	}
	return written
}

// sendWrite makes one attempt. It streams the answer, because Request.Do drops the status of one that breaks off.
func sendWrite(ctx context.Context, request *rest.Request) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := request.Stream(ctx)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	body, err := io.ReadAll(stream)
	if err != nil || !gjson.ValidBytes(body) {
		return "", errCutOff
	}
	return string(body), nil
}

func (a *Actor) writeRequest(write *Write) (*rest.Request, error) {
	at := addressOf(&write.Head, write.Resource)
	if !write.deletes() {
		patch, err := jsonPatch(write.UID, write.ResourceVersion, write.Changes)
		// A misspelt field is refused, where the server would otherwise drop it and report success.
		request := a.api.patchRequest(at, patch).Param("fieldValidation", metav1.FieldValidationStrict)
		if write.DryRun {
			request.Param("dryRun", metav1.DryRunAll)
		}
		return request, err
	}
	given := cmp.Or(write.DeleteOptions, &v1alpha1.DeleteOptions{})
	options := metav1.DeleteOptions{
		TypeMeta:           metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		Preconditions:      &metav1.Preconditions{UID: new(types.UID(write.UID)), ResourceVersion: &write.ResourceVersion},
		GracePeriodSeconds: given.GracePeriodSeconds,
		// Default to Background, because the server's own default for a Job orphans its Pods.
		PropagationPolicy: cmp.Or(given.PropagationPolicy, new(metav1.DeletePropagationBackground)),
	}
	if write.DryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	body, err := json.Marshal(options)
	return a.api.request(http.MethodDelete, at).SetHeader("Content-Type", "application/json").Body(body), err
}

// recordDelete reads the answer to a delete: a Status, or the object, which may or may not be gone.
func (w *Written) recordDelete(write *Write, answer string) {
	var finalizers []string
	paths := []string{"metadata.finalizers"}
	if write.IsCore("Namespace") {
		paths = append(paths, "spec.finalizers")
	}
	for _, path := range paths {
		for _, finalizer := range gjson.Get(answer, path).Array() {
			finalizers = append(finalizers, finalizer.Str)
		}
	}
	switch seconds := gjson.Get(answer, "metadata.deletionGracePeriodSeconds").Int(); {
	case len(finalizers) > 0:
		w.end(v1alpha1.OutcomeTerminating, "it waits for the finalizer %s", text.Brief(text.Some(finalizers, 3)))
	case seconds > 0:
		w.end(v1alpha1.OutcomeTerminating, "it has a grace period of %d seconds", seconds)
	default:
		w.end(v1alpha1.OutcomeDeleted, "")
	}
}

// recordPatch notes the values that the server stored. They include the server's defaults, which an undo must not
// mistake for someone's later change.
func (w *Written) recordPatch(write *Write, answer string) {
	if !write.DryRun && metadataOf(answer, "resourceVersion") == write.ResourceVersion && metadataOf(answer, "deletionTimestamp") == "" {
		w.Touched = false
		w.end(v1alpha1.OutcomeReported, "the API server ignored the change, as it does one to status")
		return
	}
	if stored, err := parseDocument(answer); err == nil {
		w.Changes = stored.valuesAt(write.Changes)
	}
	w.end(v1alpha1.OutcomeTransformed, "")
}

// explainFailure sets the outcome of a write that returned an error, from the object as it was read after the last
// attempt.
func (w *Written) explainFailure(write *Write, cause error, after Fetched, accepted bool) {
	mayHaveLanded := w.Touched
	switch {
	case after.Gone() && write.deletes() && mayHaveLanded && accepted:
		w.end(v1alpha1.OutcomeDeleted, "")
	case after.Gone() && write.deletes() && mayHaveLanded:
		w.end(v1alpha1.OutcomeUncertain, "it is gone, and a request that failed may or may not have removed it")
	case after.Gone():
		w.Touched, w.Fate = false, after.Loss()
	case after.Err != nil && mayHaveLanded:
		w.end(v1alpha1.OutcomeFailed, "the write may or may not have been made: %s", describe(cause, write.ID, "", nil))
	case after.Err != nil:
		w.end(v1alpha1.OutcomeFailed, "%s", describe(cause, write.ID, "", nil))
	case metadataOf(after.Body, "resourceVersion") == write.ResourceVersion:
		w.end(v1alpha1.OutcomeFailed, "%s", describe(cause, write.ID, after.Body, write.Changes))
	case write.deletes() && after.Terminating() && mayHaveLanded && accepted:
		w.end(v1alpha1.OutcomeTerminating, "its deletion has begun")
	case write.deletes() && after.Terminating() && mayHaveLanded:
		w.end(v1alpha1.OutcomeUncertain, "it is terminating, and a request that failed may or may not be the cause")
	case after.Terminating() && !write.Terminating:
		w.Touched, w.Fate = false, after.Loss()
	case !write.deletes() && mayHaveLanded && Holds(after.Body, write.Changes):
		w.recordPatch(write, after.Body)
	default:
		// The object still exists with a new resourceVersion, so a delete did not take effect and no longer can. A
		// patch may have.
		w.Touched = w.Touched && !write.deletes()
		w.end(v1alpha1.OutcomeChanged, "it changed after the confirming read")
	}
}
