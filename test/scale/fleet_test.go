package scale

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// BenchmarkFleet scans one cluster with 3,000 findings under many contexts. Four are in flight at a time, so 50 must need
// little more memory than four do. --ordered gathers, and shows what streaming saves.
func BenchmarkFleet(b *testing.B) {
	const findings, inFlight, contexts = 3000, 4, 50
	w := newWorld(b)
	w.namespaces(1)
	w.configMaps(findings, 64)
	config, err := clientcmd.LoadFromFile(w.cluster.Kubeconfig)
	w.must(err)
	var flags []string
	for i := range contexts {
		// Each cluster has a connection of its own, as in a real fleet.
		name, own := fmt.Sprintf("cluster-%02d", i), config.Contexts[config.CurrentContext].DeepCopy()
		config.Clusters[name] = config.Clusters[own.Cluster].DeepCopy()
		config.Clusters[name].CertificateAuthorityData = append(config.Clusters[name].CertificateAuthorityData, strings.Repeat("\n", i)...)
		own.Cluster, config.Contexts[name], flags = name, own, append(flags, "--context="+name)
	}
	kubeconfig := filepath.Join(b.TempDir(), "fleet")
	w.must(clientcmd.WriteToFile(*config, kubeconfig))

	scan := func(name string, clusters int, further ...string) (peak int64) {
		w.Run(name, func(b *testing.B) {
			args := append(append([]string{"scan", unusedConfigMaps, "-o", "json", "--kubeconfig", kubeconfig}, flags[:clusters]...), further...)
			for b.Loop() {
				process := w.cluster.Background(b, testcluster.Command{Tool: "gleaner", Args: args})
				peak = peakUntilEnd(process)
				if code, found := process.Terminate(), strings.Count(process.Log(), `"policy": `); code != 0 || found != clusters*findings {
					b.Fatalf("exit code %d and %d findings, want %d", code, found, clusters*findings)
				}
				b.ReportMetric(float64(peak>>20), "peak-MiB")
				b.ReportMetric(process.TotalCPU().Seconds(), "cpu-s")
			}
		})
		return peak
	}
	few, all := scan("contexts=4", inFlight), scan("contexts=50", contexts)
	scan("contexts=50-ordered", contexts, "--ordered")
	if few > 0 && all > few*3/2 {
		b.Errorf("%d contexts took %d MiB, and the %d in flight %d MiB", contexts, all>>20, inFlight, few>>20)
	}
}

// peakUntilEnd counts the Lua workers too, and the binary's pages once.
func peakUntilEnd(process *testcluster.Process) (peak int64) {
	for samples := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-samples:
			peak = max(peak, testcluster.Resident(process.Pid()).Once)
		case <-process.Done():
			return peak
		}
	}
}
