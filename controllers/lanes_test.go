package controllers

import (
	"context"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestLanes(t *testing.T) {
	var l *lanes
	var queue []reconcile.Request
	var ended []string
	work := func(namespace, name string) {
		if _, err := l.Reconcile(t.Context(), reconcile.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}}); err != nil {
			t.Fatal(err)
		}
	}
	l = newLanes(reconcile.Func(func(_ context.Context, request reconcile.Request) (reconcile.Result, error) {
		// Other workers take these while the slow one is under way.
		if request.Name == "slow" {
			work("busy", "second")
			work("busy", "third")
			work("busy", "second")
			work("quiet", "only")
		}
		ended = append(ended, request.String())
		return reconcile.Result{}, nil
	}), func(request reconcile.Request) { queue = append(queue, request) })

	work("busy", "slow")
	for ; len(queue) > 0; queue = queue[1:] {
		work(queue[0].Namespace, queue[0].Name)
	}
	testkit.Same(t, []string{"quiet/only", "busy/slow", "busy/second", "busy/third"}, ended)
	testkit.Same(t, 0, len(l.busy)+len(l.parked))
}
