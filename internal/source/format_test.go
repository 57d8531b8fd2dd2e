package source

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func testProtobuf(t *testing.T, server *testcluster.Cluster) {
	for _, name := range []string{"a", "b"} {
		server.Kubectl(t, "run", name, "--image=app", "--env=A=<é>", "--port=80")
		server.Kubectl(t, "create", "deployment", name, "--image=app")
		server.Kubectl(t, "create", "cronjob", name, "--image=app", "--schedule=@daily")
		server.Kubectl(t, "create", "secret", "generic", name, "--from-literal=key=value", "--from-literal=empty=")
		server.Kubectl(t, "create", "service", "clusterip", name, "--tcp=80:http")
	}
	asJSON := onlyJSON(t, server)
	var inProtobuf, laterInJSON atomic.Int64
	cluster := behind(t, server.Config, func(w http.ResponseWriter, r *http.Request, real http.Handler) {
		if !r.URL.Query().Has("continue") {
			r.URL.RawQuery = "limit=1"
			real.ServeHTTP(w, r)
		} else if real.ServeHTTP(w, r); strings.HasPrefix(w.Header().Get("Content-Type"), runtime.ContentTypeProtobuf) {
			inProtobuf.Add(1)
		} else if !strings.Contains(r.URL.Path, "/apiextensions.") && !strings.Contains(r.URL.Path, "/apiregistration.") {
			laterInJSON.Add(1)
		}
	})
	for _, kind := range must(asJSON.Catalog(t.Context())).Kinds {
		for _, metadataOnly := range []bool{false, true} {
			query := Query{Kind: kind, MetadataOnly: metadataOnly}
			// The server's own controllers may change an object between the two lists.
			testcluster.Eventually(t, func() error { return sameObjects(t, asJSON, cluster, query) })
		}
	}
	if inProtobuf.Load() < 20 || laterInJSON.Load() > 0 {
		t.Errorf("%d later answers were protobuf, and %d were JSON", inProtobuf.Load(), laterInJSON.Load())
	}
}

func testUnknownField(t *testing.T, server *testcluster.Cluster, bulk Query) {
	var changed atomic.Int64
	cluster := behind(t, server.Config, func(w http.ResponseWriter, r *http.Request, real http.Handler) {
		answer := httptest.NewRecorder()
		real.ServeHTTP(answer, r)
		body := answer.Body.Bytes()
		if answer.Header().Get("Content-Type") == runtime.ContentTypeProtobuf {
			// The last item's data gets the number 15. Its tag and two bytes of length come before its key.
			const keyOfData = "\x0a\x01a\x12"
			body[bytes.LastIndex(body, []byte(keyOfData))-3] = 15<<3 | 2
			changed.Add(1)
		}
		must(w.Write(body))
	})
	if err := sameObjects(t, onlyJSON(t, server), cluster, bulk); err != nil || changed.Load() != 1 {
		t.Errorf("after %d answers in protobuf: %v", changed.Load(), err)
	}
}

func onlyJSON(t *testing.T, server *testcluster.Cluster) *Cluster {
	return behind(t, server.Config, func(w http.ResponseWriter, r *http.Request, real http.Handler) {
		r.Header.Set("Accept", strings.ReplaceAll(r.Header.Get("Accept"), runtime.ContentTypeProtobuf, runtime.ContentTypeJSON))
		real.ServeHTTP(w, r)
	})
}

func sameObjects(t *testing.T, want, got *Cluster, query Query) error {
	if diff := cmp.Diff(must(listAll(t.Context(), want, query)), must(listAll(t.Context(), got, query))); diff != "" {
		return fmt.Errorf("%s: %s", query.Kind.Kind, diff)
	}
	return nil
}
