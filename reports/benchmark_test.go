package reports_test

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/reports"
)

// BenchmarkSave100000 builds and writes a Report with 100,000 new findings, or FINDINGS of them, on a new cluster.
func BenchmarkSave100000(b *testing.B) {
	count, err := strconv.Atoi(cmp.Or(os.Getenv("FINDINGS"), "100000"))
	if err != nil || count <= 0 {
		b.Fatalf("FINDINGS is %q: give a positive number", os.Getenv("FINDINGS"))
	}
	result := unusedConfigMaps(count)
	cluster := testcluster.Start(b, testcluster.Options{CRDs: true, Etcd: testcluster.Tool(b, "bench-etcd")})
	store := reports.NewStore(cluster.Client, reports.Options{API: apiOf(b, cluster)})
	// The first request for a new kind waits until the API server has set up its storage.
	if _, err := store.List(b.Context()); err != nil {
		b.Fatal(err)
	}
	var cleaner *v1alpha1.Cleaner
	for b.Loop() {
		uid := uuid.NewUUID()
		cleaner = &v1alpha1.Cleaner{ObjectMeta: metav1.ObjectMeta{Name: "unused-" + string(uid), UID: uid}}
		report, started := cluster.MeasureCPU(b), time.Now()
		if err := store.Save(b.Context(), cleaner, reports.Build(cleaner, result, reports.Trend{New: count})); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(time.Since(started).Seconds(), "wall-s")
		report()
	}
	stored, err := store.Load(b.Context(), cleaner.Name)
	if err != nil || len(stored.Spec.ResourceInfo) != count || stored.Spec.ResourceInfo[count-1].UID != result.Findings[count-1].UID {
		b.Fatalf("the Report did not come back whole: %v", err)
	}
	b.ReportMetric(float64(len(stored.Spec.Parts)+1), "parts")
}

func apiOf(t testing.TB, cluster *testcluster.Cluster) rest.Interface {
	t.Helper()
	core, err := corev1client.NewForConfig(cluster.Config)
	if err != nil {
		t.Fatal(err)
	}
	return core.RESTClient()
}

func unusedConfigMaps(count int) *scan.Result {
	now := time.Now()
	result := &scan.Result{Policy: "unused-configmaps", Started: now, Findings: make([]scan.Finding, count)}
	for i := range result.Findings {
		id := object.ID{Kind: "ConfigMap", Namespace: fmt.Sprintf("app-%03d", i/1000), Name: fmt.Sprintf("spare-%06d", i)}
		result.Findings[i] = scan.Finding{
			Head:   object.Head{ID: id, Version: "v1", UID: string(uuid.NewUUID()), Created: now.AddDate(-1, 0, 0)},
			Reason: "Unreferenced", Confidence: v1alpha1.ConfidenceHigh, History: scan.History{FirstSeen: now, Occurrences: 1},
			Message: "No Pod, workload or custom resource refers to it. It was last written by kubectl-create, 365 days ago.",
		}
	}
	return result
}
