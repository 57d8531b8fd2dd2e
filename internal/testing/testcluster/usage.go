package testcluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"k8s.io/client-go/kubernetes"
)

// Lists returns how many LIST requests the API server has answered.
func (c *Cluster) Lists(ctx context.Context) (int, error) {
	metrics, err := c.apiServerMetrics(ctx)
	if err != nil {
		return 0, err
	}
	total, err := sumSamples(metrics, "apiserver_request_total{", `verb="LIST"`)
	return int(total), err
}

func (c *Cluster) apiServerMetrics(ctx context.Context) ([]byte, error) {
	clients, err := kubernetes.NewForConfig(c.Config)
	if err != nil {
		return nil, err
	}
	return clients.RESTClient().Get().AbsPath("/metrics").DoRaw(ctx)
}

// sumSamples adds up the lines of Prometheus metrics that have a prefix and hold a label.
func sumSamples(metrics []byte, prefix, label string) (float64, error) {
	total := 0.0
	for line := range strings.Lines(string(metrics)) {
		if strings.HasPrefix(line, prefix) && strings.Contains(line, label) {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			if err != nil {
				return 0, err
			}
			total += value
		}
	}
	return total, nil
}

// procFields reads a file of /proc. A process that has ended has no fields.
func procFields(path string) []string {
	text, _ := os.ReadFile(path)
	return strings.Fields(string(text))
}

func procNumber(fields []string, position int) int64 {
	if position >= len(fields) {
		return 0
	}
	number, _ := strconv.ParseInt(fields[position], 10, 64)
	return number
}

// Memory is the resident size of a process and its children. Lua workers map the same binary as their parent. Once counts
// the binary's pages one time, and Summed counts them for every process, as adding up RSS does.
type Memory struct{ Once, Summed int64 }

// Resident measures a running process. It needs Linux.
func Resident(id int) Memory {
	pid := strconv.Itoa(id)
	pids := []string{pid}
	threads, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, thread := range threads {
		for _, child := range procFields(thread) {
			// Skip a child that is between fork and exec, because it still shows its parent's memory as its own.
			if !bytes.Equal(commandLine(child), commandLine(pid)) {
				pids = append(pids, child)
			}
		}
	}
	var private, mapped, mostMapped int64
	for _, pid := range pids {
		statm := procFields("/proc/" + pid + "/statm")
		files := procNumber(statm, 2)
		private, mapped, mostMapped = private+procNumber(statm, 1)-files, mapped+files, max(mostMapped, files)
	}
	page := int64(os.Getpagesize())
	return Memory{Once: (private + mostMapped) * page, Summed: (private + mapped) * page}
}

func commandLine(pid string) []byte {
	line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	return line
}

// CPUTime returns what a running process has used, without its children.
func CPUTime(pid int) time.Duration {
	const utime, stime, tick = 13, 14, 10 * time.Millisecond
	fields := procFields(fmt.Sprintf("/proc/%d/stat", pid))
	return time.Duration(procNumber(fields, utime)+procNumber(fields, stime)) * tick
}
