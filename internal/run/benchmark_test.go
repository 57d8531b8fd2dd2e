package run

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/policies"
)

// BenchmarkDelete10000 has the policy unused-secrets delete 10,000 Secrets of 4 KiB, or DELETIONS of them, as the controller
// does by default: 100 a second, with a backup and a journal in the cluster. The time runs from the first scan to the end of
// the verifying read. Every tenth Secret owns a ConfigMap, and a tenth as many again are in use.
func BenchmarkDelete10000(b *testing.B) {
	const qps, burst = 100, 300
	count, err := strconv.Atoi(cmp.Or(os.Getenv("DELETIONS"), "10000"))
	if err != nil || count <= 0 || count%100 != 0 {
		b.Fatalf("DELETIONS is %q: give a multiple of 100", os.Getenv("DELETIONS"))
	}
	cluster := testcluster.Start(b, testcluster.Options{Etcd: testcluster.Tool(b, "bench-etcd")})
	for b.Loop() {
		b.StopTimer()
		f := newFixture(b, cluster)
		f.seedSecrets(count)
		f.config.QPS, f.config.Burst = qps, burst
		f.options.Backups, f.options.Scan.Namespace = backup.NewSecretStore(cluster.Client, "default", backup.StoreOptions{}), f.namespace
		// A closure lists Pods by their metadata, and a scan needs them whole for its references.
		var sent, closureReads, scans, scansAfterwards atomic.Int64
		f.beforeList(func(query source.Query) error {
			switch {
			case query.Kind.String() != "Pod":
			case query.MetadataOnly:
				closureReads.Add(1)
			case sent.Load() == int64(count):
				scansAfterwards.Add(1)
			default:
				scans.Add(1)
			}
			return nil
		})
		var heap uint64
		progress := func(progress act.Progress) {
			if progress.Step == "deleting" {
				sent.Store(int64(progress.Done))
			}
			if progress.Done%500 == 0 {
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				heap = max(heap, memory.HeapInuse)
			}
		}
		report := cluster.MeasureCPU(b)
		b.StartTimer()

		started := time.Now()
		request := f.plan(Request{Cleaner: f.deleting("unused-secrets"), Run: &v1alpha1.ActiveRun{ID: "bench"}})
		request.Progress = progress
		result := f.act(request, nil)
		took := time.Since(started).Seconds()

		b.StopTimer()
		report()
		outcomes := map[v1alpha1.Outcome]int{}
		for _, finding := range result.Scan.Findings {
			outcomes[finding.Outcome]++
		}
		if outcomes[v1alpha1.OutcomeDeleted] != count || len(outcomes) != 1 || len(result.Errors) > 0 {
			b.Fatalf("the outcomes are %v, want %d deleted; errors: %q, notes: %q", outcomes, count, result.Errors, result.Scan.Notes)
		}
		archive := f.open(result.Backup)
		if archive.Objects != count+count/10 || closureReads.Load() < 2 || scans.Load() < 2 || scansAfterwards.Load() == 0 {
			b.Fatalf("a step was left out: %d objects in the backup, %d closure reads, %d scans before the last delete and %d after",
				archive.Objects, closureReads.Load(), scans.Load(), scansAfterwards.Load())
		}
		b.ReportMetric(took, "wall-s")
		b.ReportMetric(took/(float64(count)/qps), "x-rate-limit")
		b.ReportMetric(float64(closureReads.Load()), "closure-reads")
		b.ReportMetric(float64(scans.Load()+scansAfterwards.Load()), "scans")
		b.ReportMetric(float64(heap>>20), "peak-heap-MiB")
		b.ReportMetric(float64(archive.Bytes>>20), "backup-MiB")
		b.StartTimer()
	}
}

// deleting returns a built-in policy that deletes all its findings in one run.
func (f *fixture) deleting(policy string) *v1alpha1.Cleaner {
	selected, err := policies.Select(policy)
	f.must(err)
	cleaner := selected[0].Cleaner()
	cleaner.Spec.Action, cleaner.Spec.MaxPerRun, cleaner.Spec.BlastRadiusLimit = v1alpha1.ActionDelete, nil, nil
	return cleaner
}

func (f *fixture) seedSecrets(spare int) {
	meta := func(prefix string, i int) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: f.namespace, Name: fmt.Sprint(prefix, i), ManagedFields: []metav1.ManagedFieldsEntry{{
			Manager: "kubectl-create", Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: "v1", Time: new(metav1.NewTime(time.Now().AddDate(-1, 0, 0))),
			FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(`{"f:data":{}}`),
		}}}
	}
	secret := func(prefix string, i int) *corev1.Secret {
		data := map[string][]byte{"key": []byte(rand.String(2048)), "config": []byte(strings.Repeat("a = b\n", 341))}
		return &corev1.Secret{ObjectMeta: meta(prefix, i), Type: corev1.SecretTypeOpaque, Data: data}
	}
	f.must(f.cluster.Seed(f.Context(), func(yield func(client.Object) bool) {
		for i := range spare {
			owner := secret("spare-", i)
			if !yield(owner) {
				return
			}
			if i%10 != 0 {
				continue
			}
			owned := &corev1.ConfigMap{ObjectMeta: meta("owned-", i)}
			owned.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Secret", Name: owner.Name, UID: owner.UID}}
			if !yield(owned) || !yield(secret("used-", i/10)) {
				return
			}
		}
	}))
	for p := range spare / 100 {
		container := corev1.Container{Name: "main", Image: "app:1"}
		for i := range 10 {
			used := corev1.LocalObjectReference{Name: fmt.Sprint("used-", p*10+i)}
			container.EnvFrom = append(container.EnvFrom, corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: used}})
		}
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, GenerateName: "pod-"}, Spec: corev1.PodSpec{Containers: []corev1.Container{container}}}
		f.must(f.cluster.Client.Create(f.Context(), pod))
	}
	// A list is answered once the API server has caught up with etcd.
	testcluster.Eventually(f, func() error {
		return f.cluster.Client.List(f.Context(), &corev1.SecretList{}, client.InNamespace("default"))
	})
}
