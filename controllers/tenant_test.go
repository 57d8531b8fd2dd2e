package controllers

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestFence(t *testing.T) {
	for request, want := range map[string]bool{
		"GET /api": true, "GET /apis": true, "GET /apis/apps/v1": true, "GET /api/v1": true, "GET /version": true,
		"GET /api/v1/namespaces/shop":                                 true,
		"GET /api/v1/namespaces/shop/pods/web/log":                    true,
		"DELETE /apis/apps/v1/namespaces/shop/deployments/web":        true,
		"POST /apis/authorization.k8s.io/v1/selfsubjectaccessreviews": true,
		"GET /api/v1/secrets":                                         false,
		"GET /api/v1/namespaces":                                      false,
		"GET /api/v1/namespaces/shop2/secrets":                        false,
		"GET /api/v1/namespaces/shop/../billing/secrets":              false,
		"GET /api/v1/nodes/shop":                                      false,
		"GET /metrics":                                                false,
		"DELETE /api/v1/namespaces/shop":                              false,
		"PUT /api/v1/namespaces/shop/finalize":                        false,
		"PATCH /api/v1/persistentvolumes/data":                        false,
		"POST /apis/rbac.authorization.k8s.io/v1/clusterrolebindings": false,
	} {
		method, path, _ := strings.Cut(request, " ")
		for _, root := range []string{"", "/", "/k8s/clusters/one"} {
			if got := (fence{root: root, namespace: "shop"}).allows(method, strings.TrimSuffix(root, "/")+path); got != want {
				t.Errorf("%s under %q: allowed is %t", request, root, got)
			}
		}
	}
}

// The clock in these tests is synctest's, so the times are exact.
func TestTurns(t *testing.T) {
	// starts asks for a turn for each "namespace/name" in order, holds each for a while, and returns when they began.
	starts := func(turns *turns, hold time.Duration, lastRun *metav1.Time, cleaners ...string) []string {
		zero, began := time.Now(), make(chan string, len(cleaners))
		for _, cleaner := range cleaners {
			namespace, name, _ := strings.Cut(cleaner, "/")
			go func() {
				_, end, _ := turns.await(context.Background(), client.ObjectKey{Namespace: namespace, Name: name}, lastRun)
				began <- cleaner + " " + time.Since(zero).Round(time.Second).String()
				time.Sleep(hold)
				end()
			}()
			synctest.Wait()
		}
		var all []string
		for range cleaners {
			all = append(all, <-began)
		}
		time.Sleep(hold)
		synctest.Wait()
		return all
	}
	test := func(name string, maxCleaners int, body func(*testing.T, *turns)) {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				turns := newTurns(TenantOptions{MaxCleaners: maxCleaners, ConcurrentRuns: 1, MinInterval: time.Minute})
				defer turns.close()
				body(t, turns)
			})
		})
	}
	test("namespaces alternate", 10, func(t *testing.T, turns *turns) {
		testkit.Same(t, []string{"a/1 0s", "b/1 1s", "a/2 2s", "a/3 3s"}, starts(turns, time.Second, nil, "a/1", "a/2", "a/3", "b/1"))
	})
	test("one run a minute, over a restart too", 10, func(t *testing.T, turns *turns) {
		testkit.Same(t, []string{"a/1 40s"}, starts(turns, 0, new(metav1.NewTime(time.Now().Add(-20*time.Second))), "a/1"))
		testkit.Same(t, []string{"a/1 1m0s"}, starts(turns, 0, nil, "a/1"))
	})
	test("new names do not lift the limit", 2, func(t *testing.T, turns *turns) {
		testkit.Same(t, []string{"a/1 0s", "a/2 0s", "a/3 30s", "a/4 1m0s"}, starts(turns, 0, nil, "a/1", "a/2", "a/3", "a/4"))
	})
	test("a canceled wait gives its place up", 10, func(t *testing.T, turns *turns) {
		_, end, _ := turns.await(t.Context(), client.ObjectKey{Namespace: "a", Name: "1"}, nil)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, _, err := turns.await(ctx, client.ObjectKey{Namespace: "b", Name: "1"}, nil); err == nil {
			t.Fatal("two runs got the one slot")
		}
		end()
		testkit.Same(t, []string{"b/1 0s"}, starts(turns, 0, nil, "b/1"))
	})
}
