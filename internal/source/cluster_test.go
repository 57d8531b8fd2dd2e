package source

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

const bulkObjects = 640

func configMaps() Kind {
	return Kind{GroupKind: object.GroupKind{Kind: "ConfigMap"}, Version: "v1", Resource: "configmaps", Namespaced: true}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func listAll(ctx context.Context, from Source, query Query) (all []object.Object, err error) {
	err = from.List(ctx, query, func(page []object.Object) error { all = append(all, page...); return nil })
	return all, err
}

func names(objects []object.Object) []string {
	var all []string
	for _, obj := range objects {
		all = append(all, obj.Namespace+"/"+obj.Name)
	}
	return all
}

func crd(plural, kind, scope string) string {
	return fmt.Sprintf(`{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"%[1]s.example.com"},
"spec":{"group":"example.com","scope":%[3]q,"names":{"plural":%[1]q,"kind":%[2]q,"shortNames":["x%[1]s"]},"versions":[
{"name":"v1beta1","served":true,"storage":false,"schema":{"openAPIV3Schema":{"type":"object"}}},
{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":{"type":"object"}}}]}}`, plural, kind, scope)
}

func deadAPIService(group string) string {
	return fmt.Sprintf(`{"apiVersion":"apiregistration.k8s.io/v1","kind":"APIService","metadata":{"name":"v1.%s"},
"spec":{"group":%[1]q,"version":"v1","groupPriorityMinimum":100,"versionPriority":100,"insecureSkipTLSVerify":true,"service":{"namespace":"default","name":"gone"}}}`, group)
}

// behind puts a handler between a Cluster and the real server.
func behind(t *testing.T, real *rest.Config, handle func(http.ResponseWriter, *http.Request, http.Handler)) *Cluster {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(real.Host)))
	proxy.Transport = must(rest.TransportFor(real))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Accept-Encoding") // The handlers edit the body as text.
		handle(w, r, proxy)
	}))
	t.Cleanup(server.Close)
	cluster := must(NewCluster(&rest.Config{Host: server.URL, DisableCompression: true}))
	cluster.timing.backoff = time.Millisecond
	return cluster
}

func TestCluster(t *testing.T) {
	server := testcluster.Start(t, testcluster.Options{})
	cluster := must(NewCluster(server.Config))
	server.Kubectl(t, "create", "namespace", "bulk")
	var bulk []string
	for i := range bulkObjects {
		meta := metav1.ObjectMeta{Namespace: "bulk", Name: fmt.Sprintf("c%03d", i), Labels: map[string]string{"even": fmt.Sprint(i%2 == 0)}}
		if err := server.Client.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{"a": strings.Repeat(`"é`, 2000)}}); err != nil {
			t.Fatal(err)
		}
		bulk = append(bulk, "bulk/"+meta.Name)
	}
	query := Query{Kind: configMaps(), Namespace: "bulk"}

	t.Run("the built-in table is what the server serves", func(t *testing.T) {
		if diff := cmp.Diff(must(FromObjects(nil)).catalog, must(cluster.Catalog(t.Context()))); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("lists", func(t *testing.T) { testLists(t, cluster, query, bulk) })
	t.Run("pages and answers are sized by their bytes", func(t *testing.T) { testSizes(t, server, query) })
	t.Run("refusals", func(t *testing.T) {
		config, _ := server.User(t, "nobody")
		if _, err := listAll(t.Context(), must(NewCluster(config)), query); !apierrors.IsForbidden(err) || !strings.Contains(err.Error(), `"nobody" cannot list`) {
			t.Errorf("list: %v", err)
		}
		for _, name := range []string{"absent", "", "../secrets", "c000?x=", "c000/"} {
			if _, err := cluster.Get(t.Context(), configMaps(), "bulk", name); !apierrors.IsNotFound(err) {
				t.Errorf("get %q: %v", name, err)
			}
		}
	})
	t.Run("faults", func(t *testing.T) { testFaults(t, server.Config, query, bulk) })
	t.Run("a field of a later release makes the list go on in JSON", func(t *testing.T) { testUnknownField(t, server, query) })
	t.Run("lists in visits neither deadlock nor exceed the bound", func(t *testing.T) { testConcurrency(t, server.Config) })
	t.Run("discovery", func(t *testing.T) { testDiscovery(t, server, cluster) })
	t.Run("a full dump is the cluster", func(t *testing.T) { testDump(t, server, cluster) })
	t.Run("protobuf gives the objects that JSON gives", func(t *testing.T) { testProtobuf(t, server) })
}

func testLists(t *testing.T, cluster *Cluster, query Query, bulk []string) {
	all := must(listAll(t.Context(), cluster, query))
	if !slices.Equal(names(all), bulk) {
		t.Fatalf("got %d objects, want %d in order", len(all), len(bulk))
	}
	got := must(cluster.Get(t.Context(), query.Kind, "bulk", "c007"))
	if diff := cmp.Diff(must(object.Parse(string(got.AppendJSON(nil)))), all[7]); diff != "" {
		t.Error(diff)
	}
	query.LabelSelector, query.FieldSelector, query.MetadataOnly = "even=true", "metadata.name!=c000", true
	some := must(listAll(t.Context(), cluster, query))
	if len(some) != bulkObjects/2-1 || some[0].ID != all[2].ID || len(some[0].Fields) > 0 {
		t.Errorf("got %d objects, from %v with %d fields", len(some), some[0].ID, len(some[0].Fields))
	}
	stop := errors.New("stop")
	if err := cluster.List(t.Context(), query, func([]object.Object) error { return stop }); !errors.Is(err, stop) {
		t.Errorf("visit's error became %v", err)
	}
}

func testDiscovery(t *testing.T, server *testcluster.Cluster, cluster *Cluster) {
	server.Apply(t, crd("widgets", "Widget", "Namespaced")+crd("gadgets", "Gadget", "Cluster")+deadAPIService("down.example.com")+deadAPIService("metrics.k8s.io"))
	var catalog *Catalog
	testcluster.Eventually(t, func() error {
		catalog = must(cluster.Catalog(t.Context()))
		_, widgetErr := catalog.Resolve("example.com", "v1beta1", "Widget")
		_, gadgetErr := catalog.Resolve("example.com", "v1beta1", "Gadget")
		if _, err := catalog.Resolve("down.example.com", "", "Thing"); !errors.Is(err, ErrUnreachable) {
			return fmt.Errorf("a group that is down gives: %w", err)
		}
		return errors.Join(widgetErr, gadgetErr)
	})
	if len(catalog.Unreachable) != 1 {
		t.Errorf("unreachable: %v", catalog.Unreachable)
	}
	older := behind(t, server.Config, func(w http.ResponseWriter, r *http.Request, real http.Handler) {
		r.Header.Set("Accept", "application/json")
		real.ServeHTTP(w, r)
	})
	if diff := cmp.Diff(catalog, must(older.Catalog(t.Context())), anyErrors()); diff != "" {
		t.Errorf("without aggregated discovery: %s", diff)
	}
	var unchanged atomic.Int64
	watched := behind(t, server.Config, func(w http.ResponseWriter, r *http.Request, real http.Handler) {
		if r.Header.Get("If-None-Match") != "" {
			unchanged.Add(1)
		}
		real.ServeHTTP(w, r)
	})
	if diff := cmp.Diff(must(watched.Catalog(t.Context())), must(watched.Catalog(t.Context())), anyErrors()); diff != "" || unchanged.Load() != 2 {
		t.Errorf("%d requests were conditional; %s", unchanged.Load(), diff)
	}
}

func anyErrors() cmp.Option {
	return cmp.Comparer(func(a, b error) bool { return (a == nil) == (b == nil) })
}

func TestAnUnreachableClusterIsOneLine(t *testing.T) {
	website := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>\n") }))
	defer website.Close()
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	for scheme, want := range map[string]error{"http://": errSilent, "https://": errNoConnection} {
		cluster := must(NewCluster(&rest.Config{Host: scheme + silent.Addr().String()}))
		cluster.timing = timing{connect: time.Hour, discovery: 20 * time.Millisecond}
		if errors.Is(want, errNoConnection) {
			cluster.timing = timing{connect: 20 * time.Millisecond, discovery: time.Hour}
		}
		if _, err := cluster.Catalog(t.Context()); !errors.Is(err, want) {
			t.Errorf("%s: got %v", scheme, err)
		}
	}
	closed := "http://" + testcluster.FreeAddress(t)
	for host, want := range map[string]string{closed: "cannot reach the cluster at " + closed + ": dial tcp", website.URL: website.URL + " does not answer like a Kubernetes API server"} {
		cluster := must(NewCluster(&rest.Config{Host: host}))
		cluster.timing.backoff = time.Millisecond
		if _, err := cluster.Catalog(t.Context()); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEmptyDiscoveryIsAnErrorAndNotAnEmptyCluster(t *testing.T) {
	const core, groups = `{"kind":"APIVersions","versions":["v1"]}`, `{"kind":"APIGroupList","groups":[{"name":"apps"},{"name":"batch"}]}`
	for name, documents := range map[string]map[string]string{
		"any JSON":        {"/api": "{}", "/apis": "{}"},
		"no core group":   {"/apis": groups},
		"no other groups": {"/api": core, "/apis": "{}"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if documents[r.URL.Path] == "" {
				http.NotFound(w, r)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, documents[r.URL.Path])
		}))
		cluster := must(NewCluster(&rest.Config{Host: server.URL}))
		cluster.timing.backoff = time.Millisecond
		if _, err := cluster.Catalog(t.Context()); !errors.Is(err, errNotDiscovery) {
			t.Errorf("%s: got %v", name, err)
		}
		server.Close()
	}
}

func TestAProxysErrorPageIsNotQuoted(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<html>\nSign in\n</html>", http.StatusForbidden)
	}))
	defer proxy.Close()
	_, err := listAll(t.Context(), must(NewCluster(&rest.Config{Host: proxy.URL})), Query{Kind: configMaps()})
	if !apierrors.IsForbidden(err) || err.Error() != "the server answered 403 Forbidden" {
		t.Errorf("got %v", err)
	}
}
