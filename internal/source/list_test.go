package source

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func testSizes(t *testing.T, server *testcluster.Cluster, query Query) {
	var limit atomic.Int64
	cluster := behind(t, server.Config, func(w http.ResponseWriter, r *http.Request, real http.Handler) {
		limit.Store(must(strconv.ParseInt(r.FormValue("limit"), 10, 64)))
		real.ServeHTTP(w, r)
	})
	const objectBytes = 8000 // Each is a little larger.
	must(0, cluster.List(t.Context(), query, func(page []object.Object) error {
		if (len(page)-1)*objectBytes > pageBytes {
			t.Errorf("a page has %d objects", len(page))
		}
		return nil
	}))
	if got := limit.Load(); got == firstLimit || got*objectBytes > responseBytes {
		t.Errorf("the second answer was limited to %d objects", got)
	}
}

func testFaults(t *testing.T, config *rest.Config, query Query, bulk []string) {
	type fault func(w http.ResponseWriter, body string)
	status := func(code int) fault { return func(w http.ResponseWriter, _ string) { w.WriteHeader(code) } }
	send := func(change func(string) string) fault {
		return func(w http.ResponseWriter, body string) { fmt.Fprint(w, change(body)) }
	}
	lateCut := send(func(body string) string {
		if end := strings.LastIndex(body, `,{"metadata"`); end >= 0 {
			return body[:end]
		}
		return body[:len(body)-100]
	})
	anyError := errors.New("any")
	for name, c := range map[string]struct {
		fault fault
		// The fault hits the requests from first to last, counted from 1.
		first, last int64
		want        error
	}{
		"throttled":                      {status(429), 1, 8, nil},
		"unavailable for a moment":       {status(503), 2, 3, nil},
		"a token that has just expired":  {status(401), 2, 2, nil},
		"unavailable":                    {status(503), 2, 99, anyError},
		"protobuf is refused":            {status(406), 2, 2, nil},
		"every format is refused":        {status(406), 2, 99, anyError},
		"expired":                        {status(410), 2, 2, ErrRestart},
		"cut early":                      {send(func(body string) string { return body[:100] }), 1, 1, nil},
		"first answer cut between items": {lateCut, 1, 1, ErrRestart},
		"later answer cut":               {lateCut, 2, 3, nil},
		"always cut":                     {lateCut, 2, 99, anyError},
		"empty":                          {send(func(string) string { return "" }), 1, 99, anyError},
		"an empty object":                {send(func(string) string { return "{}" }), 2, 99, anyError},
		"a login page":                   {send(func(string) string { return "<html>" }), 1, 99, anyError},
		"a Status":                       {send(func(string) string { return `{"kind":"Status","code":500}` }), 1, 99, anyError},
		"text after the list":            {send(func(body string) string { return body + "{}" }), 2, 99, anyError},
		"damage inside an item":          {send(func(body string) string { return strings.Replace(body, `"data":{`, `"data":{,`, 1) }), 1, 99, anyError},
		"a dropped connection":           {func(http.ResponseWriter, string) { panic(http.ErrAbortHandler) }, 2, 2, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int64
			cluster := behind(t, config, func(w http.ResponseWriter, r *http.Request, real http.Handler) {
				if n := requests.Add(1); n < c.first || n > c.last {
					real.ServeHTTP(w, r)
					return
				}
				answer := httptest.NewRecorder()
				real.ServeHTTP(answer, r)
				c.fault(w, answer.Body.String())
			})
			all, err := listAll(t.Context(), cluster, query)
			if !errors.Is(err, c.want) && (!errors.Is(c.want, anyError) || err == nil) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			if !slices.Equal(names(all), bulk[:len(all)]) || err == nil && len(all) != len(bulk) {
				t.Errorf("got %d objects that are not the list's", len(all))
			}
		})
	}
	t.Run("a stalled answer", func(t *testing.T) {
		cluster := behind(t, config, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			fmt.Fprint(w, `{"items":[`)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		})
		cluster.timing.silence = 50 * time.Millisecond
		if _, err := listAll(t.Context(), cluster, query); !errors.Is(err, errSilent) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("Retry-After is obeyed", func(t *testing.T) {
		var requests atomic.Int64
		cluster := behind(t, config, func(w http.ResponseWriter, r *http.Request, real http.Handler) {
			if requests.Add(1) > 1 {
				real.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		// Only the header can make this retry happen before the test times out.
		cluster.timing.backoff = time.Hour
		must(cluster.Get(t.Context(), query.Kind, "bulk", "c000"))
	})
}

func testConcurrency(t *testing.T, config *rest.Config) {
	cluster := must(NewCluster(config))
	query := Query{Kind: configMaps(), Namespace: "bulk", FieldSelector: "metadata.name=c000"}
	run := func(visit func() error) {
		var lists sync.WaitGroup
		for range 3 * concurrentLists {
			lists.Go(func() {
				if err := cluster.List(t.Context(), query, func([]object.Object) error { return visit() }); err != nil {
					t.Error(err)
				}
			})
		}
		lists.Wait()
	}
	cluster.timing.slowVisit = time.Hour
	var visiting atomic.Int64
	run(func() error {
		defer visiting.Add(-1)
		if visiting.Add(1) > concurrentLists {
			return errors.New("too many lists at once")
		}
		_, err := cluster.Get(t.Context(), query.Kind, "bulk", "c000")
		return err
	})
	cluster.timing.slowVisit = time.Millisecond
	run(func() error { _, err := listAll(t.Context(), cluster, query); return err })
	if len(cluster.slots) > 0 {
		t.Errorf("%d slots were never given back", len(cluster.slots))
	}
}

// BenchmarkList measures the client alone: the answer is ready-made.
func BenchmarkList(b *testing.B) {
	fields := strings.Repeat(`"k:{\"name\":\"app\"}":{".":{},"f:image":{},"f:name":{}},`, 40)
	env := strings.Repeat(`{"name":"DATABASE_HOST","value":"db.shop.svc.cluster.local"},`, 40)
	item := fmt.Sprintf(`{"metadata":{"name":"a","namespace":"shop","managedFields":[{"fieldsV1":{%s".":{}}}]},"spec":{"env":[%s{}]}}`, fields, env)
	body := []byte(`{"kind":"PodList","metadata":{},"items":[` + strings.Repeat(item+",", 4999) + item + "]}")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { must(w.Write(body)) }))
	defer server.Close()
	cluster := must(NewCluster(&rest.Config{Host: server.URL}))
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		must(0, cluster.List(b.Context(), Query{Kind: configMaps()}, func([]object.Object) error { return nil }))
	}
}
