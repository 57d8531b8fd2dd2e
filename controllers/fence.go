package controllers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// fence keeps an account's requests within its namespace, even if its roles reach further. It answers the others as the API
// server would answer an account without those roles.
type fence struct {
	next http.RoundTripper
	// root is the path in the server's address, which a proxy in front of it may have.
	root, namespace string
}

// RoundTrip implements http.RoundTripper.
func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	if f.allows(request.Method, request.URL.Path) {
		return f.next.RoundTrip(request)
	}
	if request.Body != nil {
		request.Body.Close()
	}
	body, err := json.Marshal(metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   metav1.StatusFailure, Reason: metav1.StatusReasonForbidden, Code: http.StatusForbidden,
		Message: "forbidden: a NamespacedCleaner reaches nothing outside its namespace " + f.namespace,
	})
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: http.StatusForbidden, Status: "403 Forbidden", Header: http.Header{"Content-Type": {"application/json"}},
		Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)), Request: request,
	}, nil
}

// WrappedRoundTripper lets client-go reach the connection, as it does through its own wrappers.
func (f fence) WrappedRoundTripper() http.RoundTripper { return f.next }

func (f fence) allows(method, target string) bool {
	target, underRoot := strings.CutPrefix(path.Clean(target), strings.TrimSuffix(path.Clean("/"+f.root), "/")+"/")
	steps := strings.Split(target, "/")
	var resource []string
	switch {
	case !underRoot:
		return false
	case steps[0] == "api":
		resource = steps[min(2, len(steps)):]
	case steps[0] == "apis":
		resource = steps[min(3, len(steps)):]
	default:
		return method == http.MethodGet && target == "version"
	}
	switch {
	case len(resource) == 0:
		return method == http.MethodGet // Discovery.
	case len(resource) == 1:
		return target == "apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
	case resource[0] != "namespaces" || resource[1] != f.namespace:
		return false
	case len(resource) == 2:
		return method == http.MethodGet // The Namespace object is not the team's to change.
	}
	return !slices.Contains([]string{"status", "finalize"}, resource[2])
}
