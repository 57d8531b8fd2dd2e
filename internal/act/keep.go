package act

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/keepmark"
	"gleaner.dev/gleaner/internal/scan/quarantine"
)

// MaxReasonLength bounds the reason of a keep mark, in characters.
const MaxReasonLength = 1000

// Keep is a person's wish to keep an object. NewKeep makes one.
type Keep struct {
	// Reason says why, and Until is the date to store. Without a date the mark never ends.
	Reason, Until string
}

// NewKeep checks a reason and a date as a person typed them. The date may be empty, or a duration from now.
func NewKeep(reason, until string, now time.Time) (wish Keep, err error) {
	wish.Reason = strings.TrimSpace(reason)
	switch {
	case wish.Reason == "":
		return Keep{}, errors.New("the reason is empty: say why the object is wanted, for whoever finds it later")
	case strings.EqualFold(wish.Reason, "false"):
		return Keep{}, fmt.Errorf("the reason %q would read as \"not kept\": say why the object is wanted", wish.Reason)
	case utf8.RuneCountInString(wish.Reason) > MaxReasonLength:
		return Keep{}, fmt.Errorf("the reason is longer than %d characters", MaxReasonLength)
	case until != "":
		wish.Until, err = keepmark.NewDate(until, now)
	}
	return wish, err
}

// Kept tells what Keep or Unkeep did to an object.
type Kept struct {
	// Changed is false if the object was already as asked.
	Changed bool
	// QuarantineLifted means that the object was quarantined, and SwitchedOn that it has its replicas or schedule back.
	QuarantineLifted, SwitchedOn bool
	// OtherMark is the key of another tool's mark, which keeps the object whatever Gleaner's own says.
	OtherMark string
	// CopiesLeft is why a Deployment's ReplicaSets may still have its earlier mark.
	CopiesLeft error
}

// Keep marks an object as wanted, records who asked, and ends its quarantine. It replaces an earlier reason and date.
// It needs the rights to get and patch the object. If the Ref has a UID, an object with another is refused.
func (a *Actor) Keep(ctx context.Context, ref Ref, wish Keep) (Kept, error) {
	user := a.userName(ctx)
	replaces := false
	kept, err := a.editMarks(ctx, ref, func(obj *object.Object, wanted document, kept *Kept) error {
		ref.UID, replaces = obj.UID, obj.Annotations.Has(v1alpha1.IgnoreKey)
		if obj.Terminating {
			return errors.New("its deletion has begun, and a mark cannot stop that")
		}
		for key, value := range map[string]string{v1alpha1.IgnoreKey: wish.Reason, v1alpha1.IgnoreUntilAnnotation: wish.Until, keepmark.ByAnnotation: user} {
			if wanted.remove("metadata", "annotations", key); value != "" {
				wanted.set(value, "metadata", "annotations", key)
			}
		}
		kept.QuarantineLifted, kept.SwitchedOn = liftQuarantine(obj, wanted)
		return nil
	})
	if err == nil && replaces {
		kept.CopiesLeft = a.removeCopiedMarks(ctx, ref)
	}
	return kept, err
}

// Unkeep removes Gleaner's keep mark from an object, with its date.
func (a *Actor) Unkeep(ctx context.Context, ref Ref) (Kept, error) {
	kept, err := a.editMarks(ctx, ref, func(obj *object.Object, wanted document, _ *Kept) error {
		ref.UID = obj.UID
		wanted.remove("metadata", "labels", v1alpha1.IgnoreKey)
		removeMarkAnnotations(wanted)
		return nil
	})
	if err == nil {
		kept.CopiesLeft = a.removeCopiedMarks(ctx, ref)
	}
	return kept, err
}

func removeMarkAnnotations(wanted document) {
	for _, key := range []string{v1alpha1.IgnoreKey, v1alpha1.IgnoreUntilAnnotation, keepmark.ByAnnotation} {
		wanted.remove("metadata", "annotations", key)
	}
}

// liftQuarantine removes the quarantine's mark. It switches the object on only while it is as the quarantine left it.
func liftQuarantine(obj *object.Object, wanted document) (lifted, switchedOn bool) {
	mark := quarantine.MarkOf(obj)
	if mark == nil {
		return false, false
	}
	field, off := switchOf(obj.GroupKind())
	if current, _ := wanted.lookup("spec", field); field != "" && current == off {
		withoutQuarantine(wanted)
		current, _ = wanted.lookup("spec", field)
		switchedOn = current != off
	}
	for _, key := range quarantine.Annotations() {
		wanted.remove("metadata", "annotations", key)
	}
	return true, switchedOn
}

// editMarks reads an object, and patches in what edit changes. It starts again if someone else writes in between.
func (a *Actor) editMarks(ctx context.Context, ref Ref, edit func(obj *object.Object, wanted document, kept *Kept) error) (Kept, error) {
	at := addressOf(&ref.Head, ref.Resource)
	if a.options.ReadOnly {
		return Kept{}, errors.New("nothing is changed in read-only mode")
	}
	if err := at.validate(); err != nil {
		return Kept{}, err
	}
	for attempt := 1; ; attempt++ {
		live, err := a.api.get(ctx, at)
		if err != nil {
			return Kept{}, err
		}
		obj, err := object.Parse(live)
		if err != nil {
			return Kept{}, err
		}
		if ref.UID != "" && obj.UID != ref.UID {
			return Kept{}, errors.New("another object has taken its name")
		}
		current, _ := parseDocument(live) // It has just been parsed as an object.
		wanted, _ := parseDocument(live)
		kept := Kept{OtherMark: keepmark.OtherToolsKey(&obj)}
		if err := edit(&obj, wanted, &kept); err != nil {
			return Kept{}, err
		}
		changes := diff(current, wanted)
		if kept.Changed = len(changes) > 0; !kept.Changed {
			return kept, nil
		}
		patch, err := jsonPatch(obj.UID, obj.ResourceVersion, changes)
		if err == nil {
			_, err = a.api.do(ctx, a.api.patchRequest(at, patch))
		}
		switch {
		case err == nil:
			// A write that stays in managedFields looks like use, and would delay the finding's return.
			ref.UID = obj.UID
			_ = a.ForgetOwnWrite(ctx, ref)
			return kept, nil
		case apierrors.IsConflict(err) && attempt < revertAttempts:
		case ref.IsCore("Secret") && !deniedByRBAC(err):
			return Kept{}, errors.New(describe(err, ref.ID, live, nil))
		default:
			return Kept{}, err
		}
	}
}

// userName asks the API server whom it takes the caller for. It returns "" if the server does not say.
func (a *Actor) userName(ctx context.Context) string {
	request := a.api.request(http.MethodPost, address{group: "authentication.k8s.io", version: "v1", resource: "selfsubjectreviews"})
	answer, _ := a.api.do(ctx, request.SetHeader("Content-Type", "application/json").
		Body([]byte(`{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}`)))
	return gjson.Get(answer, "status.userInfo.username").Str
}
