package scale

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

const (
	manyFindings, findingNamespaces = 100_000, 100
	unusedConfigMaps                = "unused-configmaps"
)

// BenchmarkFindings has 100,000 unused ConfigMaps. Their counts reach the threshold in the second run, so the third changes nothing.
func BenchmarkFindings(b *testing.B) {
	w := newWorld(b)
	w.namespaces(findingNamespaces)
	w.seed(each(manyFindings, func(i int) client.Object {
		return &corev1.ConfigMap{ObjectMeta: applied(app(i%findingNamespaces), fmt.Sprintf("spare-%d", i))}
	}))
	cleaner := w.builtIn(unusedConfigMaps)[0]
	cleaner.Spec.OccurrenceThreshold = 2
	totals := w.webhook(cleaner)
	w.install(cleaner)

	versions, runs := map[string]string{}, 0
	for _, name := range []string{"first", "second", "unchanged"} {
		w.measure(name, map[string]outcome{unusedConfigMaps: {findings: manyFindings, prefix: "spare-"}}, func(w world, metricsURL string) {
			runs++
			report, written := w.report(unusedConfigMaps), w.written(versions)
			if i := slices.IndexFunc(report.ResourceInfo, func(info v1alpha1.ResourceInfo) bool { return info.Occurrences != min(runs, 2) }); i >= 0 {
				w.Errorf("a wrong count after run %d: %+v", runs, report.ResourceInfo[i])
			}
			if len(versions) != len(report.Parts)+1 {
				w.Errorf("%d Reports are stored for %d parts", len(versions), len(report.Parts)+1)
			}
			if w.ReportMetric(float64(written>>10), "written-KiB"); runs > 2 && written > 512<<10 {
				w.Errorf("an unchanged run wrote %d KiB", written>>10)
			}
			if got := totals(); !slices.Equal(got, []int{manyFindings}) {
				w.Errorf("the webhook was told the totals %v, want one message", got)
			}
			w.checkGauges(metricsURL)
		})
	}
}

// webhook gives the Cleaner a channel, and returns the totals in the messages so far.
func (w world) webhook(cleaner *v1alpha1.Cleaner) func() []int {
	var mu sync.Mutex
	var totals []int
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		var message struct{ Total int }
		if err := json.NewDecoder(http.MaxBytesReader(out, r.Body, 1<<20)).Decode(&message); err != nil {
			http.Error(out, err.Error(), http.StatusBadRequest)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		totals = append(totals, message.Total)
	}))
	w.Cleanup(server.Close)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: testcluster.Namespace, Name: "hook"}, StringData: map[string]string{"WEBHOOK_URL": server.URL}}
	w.must(w.cluster.Client.Create(w.Context(), secret))
	cleaner.Spec.Notifications = []v1alpha1.Notification{{
		Name: "hook", Type: v1alpha1.NotificationWebhook,
		NotificationRef: &corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: secret.Namespace, Name: secret.Name},
	}}
	return func() []int {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(totals)
	}
}

// written returns the size of the Reports whose resource versions are not the given ones, and updates those.
func (w world) written(versions map[string]string) (size int) {
	var all v1alpha1.ReportList
	w.must(w.cluster.Client.List(w.Context(), &all))
	for i := range all.Items {
		if report := &all.Items[i]; versions[report.Name] != report.ResourceVersion {
			encoded, err := json.Marshal(report)
			w.must(err)
			size += len(encoded)
		}
	}
	clear(versions)
	for _, report := range all.Items {
		versions[report.Name] = report.ResourceVersion
	}
	return size
}

func (w world) checkGauges(url string) {
	body := w.metrics(url)
	for i := range findingNamespaces {
		want := fmt.Sprintf("gleaner_findings{cleaner=%q,confidence=\"high\",kind=\"ConfigMap\",namespace=%q} %d\n", unusedConfigMaps, app(i), manyFindings/findingNamespaces)
		if !strings.Contains(body, want) {
			w.Fatalf("the metrics lack %s", want)
		}
	}
}
