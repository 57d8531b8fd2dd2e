package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// workload is one row of the table. Its run calls one of the meter's methods around the part that counts.
type workload struct {
	name    string
	objects int
	run     func(*meter) error
}

// rows runs the workloads in turn, several times over, so that a slow spell of the machine touches all alike. It prints
// and returns the medians of each.
func (b *bench) rows(runs int, workloads ...workload) ([]sample, error) {
	samples := make([][]sample, len(workloads))
	for range runs {
		for i, w := range workloads {
			measured, err := b.once(w)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", w.name, err)
			}
			samples[i] = append(samples[i], measured)
		}
	}
	medians := make([]sample, len(workloads))
	for i, w := range workloads {
		medians[i] = medianSample(samples[i])
		printRow(w, medians[i])
	}
	return medians, nil
}

func (b *bench) once(w workload) (sample, error) {
	before, err := b.cluster.Lists(b.ctx)
	if err != nil {
		return sample{}, err
	}
	b.settle()
	m := meter{apiServerID: b.apiServer, etcdID: b.etcd}
	if err := w.run(&m); err != nil {
		return sample{}, err
	}
	after, err := b.cluster.Lists(b.ctx)
	m.lists = after - before
	return m.sample, err
}

func medianSample(all []sample) sample {
	return sample{
		wall:      median(all, func(s sample) time.Duration { return s.wall }),
		cpu:       median(all, func(s sample) time.Duration { return s.cpu }),
		apiServer: median(all, func(s sample) time.Duration { return s.apiServer }),
		etcd:      median(all, func(s sample) time.Duration { return s.etcd }),
		peak: testcluster.Memory{
			Once: median(all, func(s sample) int64 { return s.peak.Once }), Summed: median(all, func(s sample) int64 { return s.peak.Summed }),
		},
		lists:    median(all, func(s sample) int { return s.lists }),
		findings: median(all, func(s sample) int { return s.findings }),
	}
}

func median[T cmp.Ordered](all []sample, of func(sample) T) T {
	values := make([]T, len(all))
	for i, s := range all {
		values[i] = of(s)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func printHeader() {
	fmt.Println("| Objects | Workload | Wall s | CPU s | API server CPU s | etcd CPU s | Peak MiB | Summed RSS | LISTs | Findings |")
	fmt.Println("|--:|---|--:|--:|--:|--:|--:|--:|--:|--:|")
}

func printRow(w workload, s sample) {
	peak, findings := " | ", ""
	if s.peak.Once > 0 {
		peak, findings = fmt.Sprintf("%d | %d", s.peak.Once>>20, s.peak.Summed>>20), fmt.Sprint(s.findings)
	}
	fmt.Printf("| %d | %s | %.2f | %.2f | %.2f | %.2f | %s | %d | %s |\n",
		w.objects, w.name, s.wall.Seconds(), s.cpu.Seconds(), s.apiServer.Seconds(), s.etcd.Seconds(), peak, s.lists, findings)
}
