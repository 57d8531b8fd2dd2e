package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// httpError is an error with the HTTP status of its response.
type httpError struct {
	status  int
	message string
	// advice, if set, replaces the page's usual one. asksForNamespace adds a field for the name of the visitor's namespace.
	advice           string
	asksForNamespace bool
}

func (p *httpError) Error() string { return p.message }

func refuse(status int, format string, args ...any) *httpError {
	return &httpError{status: status, message: fmt.Sprintf(format, args...)}
}

var (
	errNoToken      = refuse(http.StatusUnauthorized, "a Kubernetes token is required: send it as Authorization: Bearer TOKEN")
	errReadOnly     = refuse(http.StatusForbidden, "this dashboard is read-only")
	errCrossOrigin  = refuse(http.StatusForbidden, "a request from another site is refused")
	errNotInstalled = refuse(http.StatusServiceUnavailable, `Gleaner's CRDs are not installed in this cluster. Install the controller, or use "gleaner scan", which needs nothing installed`)
)

// asHTTPError chooses the status for any error. A refusal by the API server keeps its own status and message.
func asHTTPError(err error) *httpError {
	if known, ok := errors.AsType[*httpError](err); ok {
		return known
	}
	status := http.StatusInternalServerError
	var refusal apierrors.APIStatus
	switch _, unreachable := errors.AsType[*url.Error](err); {
	case apierrors.IsInvalid(err):
		status = http.StatusBadRequest
	case errors.As(err, &refusal) && refusal.Status().Code >= 400 && refusal.Status().Code < 500:
		status = int(refusal.Status().Code)
	case errors.Is(err, context.DeadlineExceeded):
		status = http.StatusGatewayTimeout
	case unreachable || refusal != nil:
		status = http.StatusBadGateway
	}
	return &httpError{status: status, message: err.Error()}
}

// listError reports a 404 from a list request as missing CRDs, since an empty list is no error.
func listError(kind string, err error) error {
	if apierrors.IsNotFound(err) {
		return errNotInstalled
	}
	return fmt.Errorf("list %s: %w", kind, err)
}

// forAudience rewords the API server's refusal of something cluster-wide. A team member should not ask for that right,
// which would show every team's findings.
func (r request) forAudience(err error) error {
	if err == nil {
		return nil
	}
	if problem := asHTTPError(err); problem.status != http.StatusForbidden || !strings.Contains(problem.message, "at the cluster scope") || r.seesCluster() {
		return err
	}
	problem := refuse(http.StatusForbidden, "this is for the cluster's administrators, and %s is not one", r.who())
	problem.advice = "A team's own findings are on the start page, and need a right only in its namespace."
	return problem
}

type errorPage struct {
	Heading, Message, Advice string
	AsksForNamespace         bool
}

func (p *httpError) page() errorPage {
	page := errorPage{Heading: "Something went wrong", Message: p.message, AsksForNamespace: p.asksForNamespace}
	switch {
	case p == errNotInstalled:
		page.Heading = "Gleaner is not installed here"
	case p == errReadOnly || p == errCrossOrigin:
		page.Heading = "Nothing was changed"
	case p.status == http.StatusUnauthorized:
		page.Heading = "You are not signed in"
	case p.status == http.StatusForbidden:
		page.Heading = "You do not have access"
		page.Advice = "The dashboard can do only what you can do with kubectl. Ask an administrator for the right named above."
	case p.status == http.StatusNotFound:
		page.Heading = "Not found"
	case p.status == http.StatusBadGateway || p.status == http.StatusGatewayTimeout:
		page.Heading, page.Advice = "The cluster did not answer", "Reload the page to try again."
	case p.status < http.StatusInternalServerError:
		page.Heading, page.Advice = "Nothing was changed", "Use the browser's Back button to return to the form."
	}
	page.Advice = cmp.Or(p.advice, page.Advice)
	return page
}
