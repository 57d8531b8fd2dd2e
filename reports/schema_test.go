package reports_test

import (
	"errors"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/reports"
)

// useLeanSchema returns once the API server has stopped checking findings.
func useLeanSchema(t testing.TB, cluster *testcluster.Cluster) {
	t.Helper()
	definition := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}}
	testcluster.Eventually(t, func() error {
		err := cluster.Client.Get(t.Context(), client.ObjectKey{Name: "reports." + v1alpha1.Group}, definition)
		return errors.Join(err, reports.LeanSchema(definition), cluster.Client.Update(t.Context(), definition))
	})
	testcluster.Eventually(t, func() error {
		spec := v1alpha1.ReportSpec{Action: v1alpha1.ActionScan, ResourceInfo: []v1alpha1.ResourceInfo{{Confidence: "not in the enum"}}}
		return cluster.Client.Create(t.Context(), &v1alpha1.Report{ObjectMeta: metav1.ObjectMeta{Name: "probe"}, Spec: spec}, client.DryRunAll)
	})
}

func apiOf(t testing.TB, cluster *testcluster.Cluster) rest.Interface {
	t.Helper()
	core, err := corev1client.NewForConfig(cluster.Config)
	if err != nil {
		t.Fatal(err)
	}
	return core.RESTClient()
}

func TestTheLeanSchemaStoresTheSameFindings(t *testing.T) {
	cluster := testcluster.Start(t, testcluster.Options{CRDs: true})
	store, result := reports.NewStore(cluster.Client, reports.Options{}), unusedConfigMaps(3)
	save := func(name string) {
		cleaner := &v1alpha1.Cleaner{ObjectMeta: metav1.ObjectMeta{Name: name, UID: "1"}}
		if err := store.Save(t.Context(), cleaner, reports.Build(cleaner, result, reports.Trend{})); err != nil {
			t.Fatal(err)
		}
	}
	spec := func(name string) string { return cluster.Kubectl(t, "get", "report", name, "-o", "jsonpath={.spec}") }
	save("before")
	want := spec("before")
	testkit.Holds(t, "the Report", want, "spare-000002")
	useLeanSchema(t, cluster)
	save("after")
	testkit.Same(t, want, spec("before"))
	testkit.Same(t, want, spec("after"))
}
