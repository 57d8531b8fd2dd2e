package testcluster

import (
	"context"
	"io"
	"net/http"
	"os"
	"testing"
	"time"
)

// TotalCPU waits for the program's end, and returns its CPU time with that of the children which it has waited for.
func (p *Process) TotalCPU() time.Duration {
	<-p.done
	return p.command.ProcessState.UserTime() + p.command.ProcessState.SystemTime()
}

// MeasureCPU starts to count the CPU time of this process, the API server and etcd. The function that it returns reports
// them as the benchmark's metrics. It needs Linux.
func (c *Cluster) MeasureCPU(b *testing.B) (report func()) {
	b.Helper()
	before := c.cpuSeconds(b)
	return func() {
		b.Helper()
		for unit, now := range c.cpuSeconds(b) {
			b.ReportMetric(now-before[unit], unit)
		}
	}
}

func (c *Cluster) cpuSeconds(b *testing.B) map[string]float64 {
	b.Helper()
	used := map[string]float64{"client-cpu-s": CPUTime(os.Getpid()).Seconds()}
	for unit, read := range map[string]func(context.Context) ([]byte, error){"apiserver-cpu-s": c.apiServerMetrics, "etcd-cpu-s": c.etcdMetrics} {
		metrics, err := read(b.Context())
		if err == nil {
			used[unit], err = sumSamples(metrics, "process_cpu_seconds_total ", "")
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return used
}

func (c *Cluster) etcdMetrics(ctx context.Context) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.env.ControlPlane.Etcd.URL.JoinPath("metrics").String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
