package keep_test

import (
	"fmt"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestADeploymentsMarkDoesNotOutliveItOnItsReplicaSets(t *testing.T) {
	cluster := testcluster.Start(t, testcluster.Options{})
	cluster.ControllerManager(t, "--controllers=deployment,replicaset,serviceaccount,root-ca-cert-publisher")
	keep := func(args ...string) {
		t.Helper()
		if result := cluster.Gleaner(append([]string{"keep", "-n", "default"}, args...)...); result.Code != 0 || result.Stderr != "" {
			t.Fatalf("keep %v gave %+v", args, result)
		}
	}
	// marks lists the image and the mark of each ReplicaSet.
	marks := func() string {
		return strings.TrimSpace(cluster.Kubectl(t, "get", "rs", "--sort-by=.spec.template.spec.containers[0].image", "-o",
			`jsonpath={range .items[*]}{.spec.template.spec.containers[0].image}={.metadata.annotations.gleaner\.dev/ignore} {end}`))
	}
	await := func(want string) {
		t.Helper()
		testcluster.Eventually(t, func() error {
			if got := marks(); got != want {
				return fmt.Errorf("the marks are %q, not %q", got, want)
			}
			return nil
		})
	}
	cluster.Kubectl(t, "create", "deployment", "web", "--image=v1", "--replicas=0")
	cluster.Kubectl(t, "create", "deployment", "other", "--image=other", "--replicas=0")
	keep("deployment/web", "deployment/other", "--reason", "standby")
	await("other=standby v1=standby")
	cluster.Kubectl(t, "set", "image", "deployment/web", "*=v2")
	await("other=standby v1=standby v2=standby")

	keep("deployment/web", "--reason", "soon", "--until", "1d")
	await("other=standby v1= v2=soon")

	old := cluster.Kubectl(t, "get", "rs", "-o", `jsonpath={.items[?(@.spec.template.spec.containers[0].image=="v1")].metadata.name}`)
	keep("rs/"+strings.TrimSpace(old), "--reason", "soon")
	keep("deployment/web", "--undo")
	testkit.Same(t, "other=standby v1=soon v2=", marks())
}
