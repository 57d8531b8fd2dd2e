package scale

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// BenchmarkShards runs the same Cleaners on one controller and then on two, over 5,000 ConfigMaps and 5,000 Secrets.
// Scripts that are sharded by kind split the reads too. The default policies need references, for which each shard reads everything.
func BenchmarkShards(b *testing.B) {
	const objects, scripts = 5000, 16
	w := newWorld(b)
	w.namespaces(1)
	w.configMaps(objects, 256)
	w.mount(objects, fromConfigMap)
	w.secrets(objects, 256)

	var byKind []*v1alpha1.Cleaner
	want := map[string]outcome{"unused-configmaps": {findings: objects / 10, prefix: "spare-"}, "unused-secrets": {findings: objects / 10, prefix: "spare-"}}
	for i := range scripts {
		script := perObject(fmt.Sprint("script-", i), fmt.Sprintf("obj.metadata.name == %q", usedOrSpare(i)))
		script.Spec.ResourcePolicySet.ResourceSelectors[0].Kind = []string{"ConfigMap", "Secret"}[i%2]
		byKind, want[script.Name] = append(byKind, script), outcome{findings: 1, prefix: usedOrSpare(i)}
	}
	w.compareShards("scripts", byKind, want)
	w.compareShards("default", w.builtIn(), want)
}

// compareShards gives the Cleaners to two shards in turn.
func (w world) compareShards(name string, cleaners []*v1alpha1.Cleaner, want map[string]outcome) {
	for i, cleaner := range cleaners {
		cleaner.Labels = map[string]string{"shard": fmt.Sprint(i % 2)}
	}
	for _, selectors := range [][]string{{"shard"}, {"shard=0", "shard=1"}} {
		w.Run(fmt.Sprintf("%s/controllers=%d", name, len(selectors)), func(b *testing.B) {
			for b.Loop() {
				world{b, w.cluster}.runOnShards(selectors, cleaners, want)
			}
		})
	}
}

func (w world) runOnShards(selectors []string, cleaners []*v1alpha1.Cleaner, want map[string]outcome) {
	var copies []*v1alpha1.Cleaner
	for _, cleaner := range cleaners {
		copies = append(copies, cleaner.DeepCopy())
	}
	w.install(copies...)
	w.makeDue()
	var controllers []*testcluster.Process
	addresses, reads := make([]string, len(selectors)), make([]traffic, len(selectors))
	for i, selector := range selectors {
		addresses[i] = testcluster.FreeAddress(w)
		controllers = append(controllers, w.cluster.Controller(w, "--cleaner-selector", selector, "--leader-elect",
			"--diagnostics-address", addresses[i], "--kubeconfig", w.cluster.Proxy(w, reads[i].count)))
	}
	peaks := w.awaitRuns(len(cleaners), controllers...)

	runs := regexp.MustCompile(`(?m)^gleaner_run_duration_seconds_count\{cleaner="([^"]+)"[^}]*\} ([1-9]\d*)$`)
	ranOn := map[string][]string{}
	for i, controller := range controllers {
		for _, match := range runs.FindAllStringSubmatch(w.metrics("http://"+addresses[i]+"/metrics"), -1) {
			ranOn[match[1]] = append(ranOn[match[1]], match[2]+" on "+selectors[i])
		}
		controller.Terminate()
		unit := func(name string) string { return fmt.Sprintf("%c-%s", 'a'+i, name) }
		w.ReportMetric(controller.TotalCPU().Seconds(), unit("cpu-s"))
		w.ReportMetric(float64(peaks[i]>>20), unit("peak-MiB"))
		w.ReportMetric(float64(reads[i].lists.Load()), unit("LISTs"))
		w.ReportMetric(float64(reads[i].bytes.Load()>>10), unit("listed-KiB"))
	}
	w.ReportMetric(0, "ns/op")
	for i, cleaner := range cleaners {
		w.check(cleaner.Name, want[cleaner.Name])
		got, history := strings.Join(ranOn[cleaner.Name], ", "), w.report(cleaner.Name).History
		if once := "1 on " + selectors[i%len(selectors)]; got != once || len(history) != 1 {
			w.Errorf("the runs of %s are %q, and its Report knows of %d; want %q", cleaner.Name, got, len(history), once)
		}
	}
}

// traffic counts one client's lists, and the bytes of their answers.
type traffic struct{ lists, bytes atomic.Int64 }

func (t *traffic) count(out http.ResponseWriter, r *http.Request, server http.Handler) {
	collection := regexp.MustCompile(`^/(api|apis/[^/]+)/[^/]+(/namespaces/[^/]+)?/[^/]+$`)
	if r.Method == http.MethodGet && !r.URL.Query().Has("watch") && collection.MatchString(r.URL.Path) {
		t.lists.Add(1)
		out = countingWriter{out, &t.bytes}
	}
	server.ServeHTTP(out, r)
}

type countingWriter struct {
	http.ResponseWriter
	bytes *atomic.Int64
}

func (c countingWriter) Write(data []byte) (int, error) {
	c.bytes.Add(int64(len(data)))
	return c.ResponseWriter.Write(data)
}
