package web

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

// keepForm asks for the reason and the date of a keep mark.
type keepForm struct {
	object.ID
	// Element is the form's ID in the page, and Next the address to return to.
	Element, Next string
	// Today is the earliest date.
	Today     string
	MaxLength int
}

// offerKeep gives a form to each row whose object the visitor may mark, and returns the forms.
func (r request) offerKeep(rows []*liveRow) []*keepForm {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *liveRow) bool { return row.Gone() || row.Missing })
	if r.readOnly || len(rows) == 0 {
		return nil
	}
	kinds := r.kinds()
	var forms []*keepForm
	for _, row := range those(rows, func(row *liveRow) bool {
		kind, served := kinds.Find(row.GroupKind())
		may := func(verb string) bool {
			wanted := right{verb: verb, group: kind.Group, resource: kind.Resource, namespace: row.Namespace}
			if len(rows) == 1 {
				wanted.name = row.Name
			}
			return r.may(wanted)
		}
		return served && may("patch") && may("get")
	}) {
		if row.Keep == nil {
			row.Keep = &keepForm{
				ID: row.ID, Element: fmt.Sprint("keep-", len(forms)), Next: r.URL.RequestURI(),
				Today: time.Now().UTC().Format(time.DateOnly), MaxLength: act.MaxReasonLength,
			}
			forms = append(forms, row.Keep)
		}
	}
	return forms
}

// keep can be repeated: the same wish changes nothing the second time.
func (h *handler) keep(r request) (view, error) {
	wish, err := act.NewKeep(r.field("reason"), r.field("until"), time.Now())
	if err != nil {
		return view{}, refuse(http.StatusBadRequest, "%v", err)
	}
	return h.editMark(r, "keep", func(actor *act.Actor, ref act.Ref) (act.Kept, error) { return actor.Keep(r.Context(), ref, wish) })
}

func (h *handler) unkeep(r request) (view, error) {
	return h.editMark(r, "unkeep", func(actor *act.Actor, ref act.Ref) (act.Kept, error) { return actor.Unkeep(r.Context(), ref) })
}

func (h *handler) editMark(r request, done string, edit func(*act.Actor, act.Ref) (act.Kept, error)) (view, error) {
	seen, err := r.cluster()
	if err != nil {
		return view{}, err
	}
	id := idIn(r.PostForm)
	kind, served := seen.kinds.Find(id.GroupKind())
	switch {
	case !served:
		return view{}, refuse(http.StatusBadRequest, "the cluster has no kind %q", text.Clip(id.GroupKind().String(), 100))
	case id.Name == "" || kind.Namespaced != isNamespaceName(id.Namespace):
		return view{}, refuse(http.StatusBadRequest, "the form does not name a %s", kind.Kind)
	}
	actor, err := act.New(r.config, act.Options{ReadOnly: h.ReadOnly})
	if err != nil {
		return view{}, err
	}
	kept, err := edit(actor, act.Ref{Head: object.Head{ID: id, Version: kind.Version}, Resource: kind.Resource})
	switch {
	case apierrors.IsNotFound(err):
		return view{}, refuse(http.StatusNotFound, "%s is no longer in the cluster. If a run has deleted it, a backup can bring it back", id)
	case err != nil:
		problem := asHTTPError(fmt.Errorf("mark %s: %w", id, err))
		if problem.status == http.StatusInternalServerError {
			problem = refuse(http.StatusConflict, "%s", problem.message)
		}
		return view{}, problem
	case done == "unkeep" && kept.OtherMark != "":
		return view{}, refuse(http.StatusConflict, "%s is kept by %s, another tool's mark: remove that with kubectl", id, kept.OtherMark)
	}
	next, _ := url.Parse(localPath(r.PostFormValue("next"))) // localPath has parsed it.
	query := next.Query()
	query.Set("done", done)
	next.RawQuery = query.Encode()
	return view{redirect: next.String()}, nil
}

// idIn returns the object that a form or an address names.
func idIn(values url.Values) object.ID {
	return object.ID{Group: values.Get("group"), Kind: values.Get("kind"), Namespace: values.Get("namespace"), Name: values.Get("name")}
}
