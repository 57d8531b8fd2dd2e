package act

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/object"
)

// Kubernetes before 1.34 writes the null, and today's Go types do not.
const olderSpec = `{"selector":null,"template":{"metadata":{"creationTimestamp":null},"spec":{"containers":null}},"strategy":{}}`

// olderServer lists Deployments: none in the first page, and all in the second.
func olderServer(t *testing.T, items []string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text := `{"apiVersion":"apps/v1","kind":"DeploymentList","metadata":{},"items":[` + strings.Join(items, ",") + `]}`
		var list appsv1.DeploymentList
		switch {
		case !r.URL.Query().Has("continue"):
			fmt.Fprint(w, `{"metadata":{"continue":"next"},"items":[]}`)
		case !strings.Contains(r.Header.Get("Accept"), runtime.ContentTypeProtobuf):
			fmt.Fprint(w, text)
		case json.Unmarshal([]byte(text), &list) != nil || protobuf.NewSerializer(scheme.Scheme, scheme.Scheme).Encode(&list, w) != nil:
			t.Error("the list could not be encoded")
		}
	}))
}

func TestFetchGivesTheServersOwnJSON(t *testing.T) {
	var items []string
	var refs []Ref
	for i := range listFrom {
		id := object.ID{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: fmt.Sprint("app-", i)}
		items = append(items, fmt.Sprintf(`{"metadata":{"name":%q,"namespace":"shop"},"spec":%s}`, id.Name, olderSpec))
		refs = append(refs, Ref{Head: object.Head{ID: id, Version: "v1"}, Resource: "deployments"})
	}
	server := olderServer(t, items)
	defer server.Close()
	actor, err := New(&rest.Config{Host: server.URL}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	fetched := 0
	err = actor.Fetch(t.Context(), refs, func(current Fetched) error {
		if fetched++; !strings.Contains(current.Body, olderSpec) {
			return fmt.Errorf("got %s", current.Body)
		}
		return current.Err
	})
	if err != nil || fetched != len(refs) {
		t.Errorf("after %d objects: %v", fetched, err)
	}
}
