package main

import (
	"fmt"
	"log"
)

// target is a figure that the project aims for.
type target struct {
	what, goal        string
	measured, verdict string
}

type targets struct {
	wall, serverCPU, peer, file, largest, report, deletions target
	wallFromEtcd, serverCPUFromEtcd                         target
}

func newTargets() targets {
	return targets{
		wall:              target{what: "Default scan against the JSON read, wall time", goal: "1.5x"},
		serverCPU:         target{what: "The API server's CPU for it, against the same read", goal: "1.0x"},
		wallFromEtcd:      target{what: "Wall time, when later pages come from etcd", goal: "1.5x"},
		serverCPUFromEtcd: target{what: "The API server's CPU, when later pages come from etcd", goal: "1.0x"},
		peer:              target{what: "Unused ConfigMaps and Secrets against k8s-cleaner", goal: "15x faster"},
		file:              target{what: "Peak memory, objects from a file", goal: "300 MiB"},
		largest:           target{what: "Default scan of the largest cluster", goal: "linear within 20%, in 400 MiB"},
		report:            target{what: "Writing a Report with 100,000 new findings", goal: "10 s"},
		deletions:         target{what: "10,000 deletions with closure, backup and verification", goal: "1.15x the rate limit's time"},
	}
}

// record also logs the figure at once, since the table of targets comes only at the end.
func (t *target) record(met bool, format string, args ...any) {
	t.measured, t.verdict = fmt.Sprintf(format, args...), "missed"
	if met {
		t.verdict = "met"
	}
	log.Printf("%s: %s; the target of %s is %s", t.what, t.measured, t.goal, t.verdict)
}

func (t *targets) print() {
	fmt.Println("\n| Measure | Measured | Target | |\n|---|---|---|---|")
	for _, row := range []target{t.wall, t.serverCPU, t.wallFromEtcd, t.serverCPUFromEtcd, t.peer, t.file, t.largest, t.report, t.deletions} {
		if row.measured == "" {
			row.measured = "not measured"
		}
		fmt.Printf("| %s | %s | %s | %s |\n", row.what, row.measured, row.goal, row.verdict)
	}
}
