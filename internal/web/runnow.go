package web

import (
	"net/http"
	"strconv"
	"time"

	"k8s.io/client-go/util/retry"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
)

// reviewPart is the whole list of a run, with the form that confirms it.
type reviewPart struct {
	*runPlan
	// Review is the encoded list. It is empty if no run is offered, and Refusal may then say why.
	Review, Refusal string
	// NotAllowed means that the visitor may not start a run.
	NotAllowed bool
	// Request identifies the run that the form asks for.
	Request string
}

// reviewRun shows all that a run would act on, and offers a run that is limited to that list.
func (h *handler) reviewRun(r request) (view, error) {
	state, err := h.state(r, r.PathValue("name"))
	if err != nil {
		return view{}, err
	}
	if !state.Spec.Acts() {
		return view{redirect: cleanerLink(state.Name)}, nil
	}
	if state.Invalid() {
		return view{redirect: cleanerLink(state.Name, "follow", "run")}, nil
	}
	late := func(send sendPart) {
		part := reviewPart{runPlan: h.planRunsNow(r, state)[0], Request: newRunRequest()}
		review := part.review
		if part.Withheld != "" {
			// An empty review keeps the run harmless, even if the controller is allowed to act in the meantime.
			review = &run.Review{}
		}
		part.NotAllowed = !r.mayWrite(onCleaners("patch", state.Name))
		if review != nil && !part.NotAllowed {
			var err error
			if part.Review, err = review.Encode(); err != nil {
				part.Refusal = err.Error()
			}
		}
		send("review", part)
	}
	return view{template: "plan", title: "Plan of " + state.Name, section: "cleaners", data: state, late: late}, nil
}

// runCleaner always sends a review along. For a Scan it is empty, so an edit to Delete just after the click deletes nothing.
func (h *handler) runCleaner(r request) (view, error) {
	review, err := run.ParseReview(r.PostFormValue("review")).Encode()
	if err != nil {
		return view{}, refuse(http.StatusBadRequest, "%v", err)
	}
	// A form that is sent twice names the same run twice. A second run would replace the Report of the first.
	name, asked := r.PathValue("name"), r.PostFormValue("request")
	if _, err := time.Parse(time.RFC3339Nano, asked); err != nil {
		asked = newRunRequest()
	}
	// The patch fails with a conflict if the Cleaner changes after the checks, which then start again.
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		cleaner, err := r.getCleaner(r.Context(), name)
		if err != nil {
			return err
		}
		switch {
		case cleaner.Annotations[v1alpha1.RunNowAnnotation] == asked:
			return nil
		case !cleaner.Spec.Acts():
		case !r.PostForm.Has("review"):
			return refuse(http.StatusConflict, "the action of %s is now %s: reload its page, and review what the run would do", name, cleaner.Spec.Action)
		case !r.formMatches(cleaner) || r.PostFormValue("uid") != string(cleaner.UID):
			return refuse(http.StatusConflict, "%s was edited after its list was shown: reload the page, and review the new list", name)
		}
		return r.runReviewed(r.Context(), cleaner, asked, review)
	})
	return view{redirect: cleanerLink(name, "follow", "run")}, err
}

// formMatches reports whether the posted form was made for the Cleaner's current spec.
func (r request) formMatches(cleaner *v1alpha1.Cleaner) bool {
	return r.PostFormValue("generation") == strconv.FormatInt(cleaner.Generation, 10)
}
