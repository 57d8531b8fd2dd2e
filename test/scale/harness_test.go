// Package scale measures Gleaner on clusters and fleets that are large in one direction each. It needs Linux.
package scale

import (
	"fmt"
	"io"
	"iter"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/policies"
	"gleaner.dev/gleaner/reports"
)

// rarely is a schedule with no slot of its own during a benchmark.
const rarely = "@every 1000h"

// world is a benchmark on a cluster.
type world struct {
	*testing.B
	cluster *testcluster.Cluster
}

func newWorld(b *testing.B) world {
	options := testcluster.Options{CRDs: true, Etcd: testcluster.Tool(b, "bench-etcd"), EtcdFlags: map[string]string{"quota-backend-bytes": "8000000000"}}
	return world{b, testcluster.Start(b, options)}
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// create sends count objects through the API server.
func (w world) create(count int, build func(i int) client.Object) {
	w.Helper()
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error { return w.cluster.Client.Create(w.Context(), build(i)) })
	}
	w.must(group.Wait())
}

func (w world) namespaces(count int) {
	w.create(count, func(i int) client.Object { return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: app(i)}} })
}

// seed returns once the API server has caught up with etcd.
func (w world) seed(objects iter.Seq[client.Object]) {
	w.Helper()
	w.must(w.cluster.Seed(w.Context(), objects))
	for _, list := range []client.ObjectList{&corev1.ConfigMapList{}, &corev1.SecretList{}, &corev1.PodList{}, &appsv1.DeploymentList{}, &appsv1.ReplicaSetList{}} {
		testcluster.Eventually(w, func() error { return w.cluster.Client.List(w.Context(), list, client.InNamespace("default")) })
	}
}

func each(count int, build func(i int) client.Object) iter.Seq[client.Object] {
	return func(yield func(client.Object) bool) {
		for i := 0; i < count && yield(build(i)); i++ {
		}
	}
}

func app(i int) string { return fmt.Sprintf("app-%d", i) }

// applied is the metadata of an object that somebody made with kubectl.
func applied(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, ManagedFields: managedBy("kubectl-create", `{"f:data":{}}`)}
}

func managedBy(manager, fields string) []metav1.ManagedFieldsEntry {
	return []metav1.ManagedFieldsEntry{{
		Manager: manager, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: "v1", Time: new(metav1.NewTime(time.Now().AddDate(-1, 0, 0))),
		FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(fields),
	}}
}

// builtIn returns policies as Cleaners: those of the default scan, unless some are named.
func (w world) builtIn(names ...string) (cleaners []*v1alpha1.Cleaner) {
	selected, err := policies.Select(names...)
	w.must(err)
	for _, policy := range selected {
		cleaners = append(cleaners, policy.Cleaner())
	}
	return cleaners
}

// perObject returns a Cleaner that flags the ConfigMaps for which a Lua expression holds.
func perObject(name, condition string) *v1alpha1.Cleaner {
	cleaner := &v1alpha1.Cleaner{ObjectMeta: metav1.ObjectMeta{Name: name}}
	cleaner.Spec.Action = v1alpha1.ActionScan
	cleaner.Spec.ResourcePolicySet.ResourceSelectors = []v1alpha1.ResourceSelector{
		{Version: "v1", Kind: "ConfigMap", Evaluate: "function evaluate() return {matching = " + condition + "} end"},
	}
	return cleaner
}

// install replaces all Cleaners.
func (w world) install(cleaners ...*v1alpha1.Cleaner) {
	w.must(w.cluster.Client.DeleteAllOf(w.Context(), &v1alpha1.Cleaner{}))
	w.create(len(cleaners), func(i int) client.Object {
		cleaners[i].Spec.Schedule = rarely
		return cleaners[i]
	})
}

// outcome is what a benchmark expects of a Cleaner: this many findings, all with the prefix in their names.
type outcome struct {
	findings int
	prefix   string
	// low is the findings' confidence, in place of high.
	low bool
}

// measure has all Cleaners fall due in one second. Those without an outcome must find nothing.
func (w world) measure(name string, want map[string]outcome, further ...func(w world, metricsURL string)) {
	w.Run(name, func(b *testing.B) {
		w := world{b, w.cluster}
		for b.Loop() {
			names, due := w.makeDue()
			address := testcluster.FreeAddress(b)
			controller := w.cluster.Controller(b, "--diagnostics-address", address)
			w.follow(controller, len(names), due)
			for _, name := range names {
				w.check(name, want[name])
			}
			for _, check := range further {
				check(w, "http://"+address+"/metrics")
			}
			controller.Terminate()
		}
	})
}

// makeDue schedules all Cleaners for the same second, far enough ahead for the controller to start first.
func (w world) makeDue() (names []string, due time.Time) {
	testcluster.Binary(w)
	var all v1alpha1.CleanerList
	w.must(w.cluster.Client.List(w.Context(), &all))
	due = time.Now().Add(4*time.Second + time.Duration(len(all.Items))*75*time.Millisecond).Truncate(time.Second)
	patch := fmt.Appendf(nil, `{"status":{"observedGeneration":1,"lastRunTime":null,"nextScheduleTime":%q}}`, due.Format(time.RFC3339))
	for i := range all.Items {
		w.must(w.cluster.Client.Status().Patch(w.Context(), &all.Items[i], client.RawPatch(types.MergePatchType, patch)))
		names = append(names, all.Items[i].Name)
	}
	return names, due
}

// awaitRuns returns each controller's peak memory, once this many Cleaners have ended a run.
func (w world) awaitRuns(runs int, controllers ...*testcluster.Process) []int64 {
	changes, err := w.cluster.Client.Watch(w.Context(), &v1alpha1.CleanerList{})
	w.must(err)
	defer changes.Stop()
	samples, giveUp := time.Tick(20*time.Millisecond), time.After(15*time.Minute)
	peaks := make([]int64, len(controllers))
	for ended := map[string]bool{}; len(ended) < runs; {
		select {
		case <-samples:
			for i, controller := range controllers {
				select {
				case <-controller.Done():
					w.Fatal("a controller ended")
				default:
					peaks[i] = max(peaks[i], testcluster.Resident(controller.Pid()).Summed)
				}
			}
		case change := <-changes.ResultChan():
			cleaner, ok := change.Object.(*v1alpha1.Cleaner)
			if !ok {
				w.Fatalf("the watch of Cleaners ended: %v", change.Object)
			}
			if cleaner.Status.LastRunTime != nil && cleaner.Status.ActiveRun == nil {
				ended[cleaner.Name] = true
			}
		case <-giveUp:
			w.Fatalf("only %d of %d runs ended", len(ended), runs)
		}
	}
	return peaks
}

// follow reports the controller's resource use from the scheduled time until all its runs have ended. The CPU time
// leaves out the Lua workers.
func (w world) follow(controller *testcluster.Process, runs int, due time.Time) {
	listsBefore, err := w.cluster.Lists(w.Context())
	w.must(err)
	peak := w.awaitRuns(runs, controller)[0]
	w.ReportMetric(0, "ns/op")
	w.ReportMetric(time.Since(due).Seconds(), "wall-s")
	w.ReportMetric(testcluster.CPUTime(controller.Pid()).Seconds(), "controller-cpu-s")
	w.ReportMetric(float64(peak>>20), "peak-MiB")
	lists, err := w.cluster.Lists(w.Context())
	w.must(err)
	w.ReportMetric(float64(lists-listsBefore), "LISTs")
	if limit := w.memoryLimit(); peak == 0 || peak > limit {
		w.Errorf("the peak is %d MiB, and the chart's limit %d MiB", peak>>20, limit>>20)
	}
}

// memoryLimit reads the manifest that is generated from the chart.
func (w world) memoryLimit() int64 {
	manifest, err := os.ReadFile(testcluster.Path(w, "config", "default", "controller.yaml"))
	w.must(err)
	match := regexp.MustCompile(`limits:\s+memory: (\w+)`).FindSubmatch(manifest)
	if match == nil {
		w.Fatal("the controller's manifest has no memory limit")
	}
	return new(resource.MustParse(string(match[1]))).Value()
}

func (w world) metrics(url string) string {
	request, err := http.NewRequestWithContext(w.Context(), http.MethodGet, url, nil)
	w.must(err)
	response, err := http.DefaultClient.Do(request)
	w.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	w.must(err)
	return string(body)
}

func (w world) report(name string) *v1alpha1.ReportSpec {
	report, err := reports.NewStore(w.cluster.Client, reports.Options{}).Load(w.Context(), name)
	w.must(err)
	return &report.Spec
}

func (w world) check(name string, want outcome) {
	report, distinct := w.report(name), map[string]bool{}
	for _, info := range report.ResourceInfo {
		if distinct[info.UID] = true; !strings.HasPrefix(info.Name, want.prefix) || (info.Confidence == v1alpha1.ConfidenceLow) != want.low {
			w.Fatalf("%s has a wrong finding: %+v", name, info)
		}
	}
	if !report.Complete || report.Findings != want.findings || len(report.ResourceInfo) != want.findings || len(distinct) != want.findings {
		w.Errorf("%s counts %d findings and holds %d, want %d; errors: %q", name, report.Findings, len(distinct), want.findings, report.Errors)
	}
}
