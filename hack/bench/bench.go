package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

const (
	rowW3      = "W3, unused ConfigMaps and Secrets"
	rowDefault = "Default scan"
)

type bench struct {
	*options
	ctx     context.Context
	targets targets

	// These are set while a cluster is up.
	cluster         *testcluster.Cluster
	dir             string
	apiServer, etcd int
	served          servedObjects
	// loaded counts the namespaces in the cluster.
	loaded int
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func w3() []string { return []string{"unused-configmaps", "unused-secrets"} }

// unreferenced is the number of findings that W3 and the default scan must have.
func unreferenced(namespaces int) int { return namespaces * 2 * (configs - referencedConfigs) }

func (b *bench) small() error {
	if err := b.growTo(b.namespaces / 10); err != nil {
		return err
	}
	_, err := b.rows(b.runs, b.scan(rowDefault, unreferenced(b.loaded)))
	return err
}

// againstFloorFromEtcd has a cluster of its own, which reads all but the first page of a list from etcd. So does any API
// server before 1.34, and a later one for a kind that has not changed since etcd was last compacted.
func (b *bench) againstFloorFromEtcd() error {
	if err := b.startCluster(map[string]string{"feature-gates": "ListFromCacheSnapshot=false"}); err != nil {
		return err
	}
	return errors.Join(b.compareWithFloor(rowDefault+", later pages from etcd", &b.targets.wallFromEtcd, &b.targets.serverCPUFromEtcd), b.stopCluster())
}

func (b *bench) againstFloor() error {
	return b.compareWithFloor(rowDefault, &b.targets.wall, &b.targets.serverCPU)
}

func (b *bench) compareWithFloor(name string, wallTarget, cpuTarget *target) error {
	if err := b.growTo(b.namespaces * 2 / 5); err != nil {
		return err
	}
	// These runs are short, so a collection of the API server's garbage weighs much in the one that it falls into.
	rows, err := b.rows(3*b.runs, b.floor("JSON", acceptJSON), b.floor("protobuf", acceptProtobuf), b.scan(name, unreferenced(b.loaded)))
	if err != nil {
		return err
	}
	floor, protobuf, scan := rows[0], rows[1], rows[2]
	const figures = "%.2fx at %d objects (%.2fx the protobuf read)"
	wall, cpu := ratio(scan.wall, floor.wall), ratio(scan.apiServer, floor.apiServer)
	wallTarget.record(wall <= 1.5, figures, wall, b.objects(), ratio(scan.wall, protobuf.wall))
	cpuTarget.record(cpu <= 1, figures, cpu, b.objects(), ratio(scan.apiServer, protobuf.apiServer))
	return nil
}

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }

func (b *bench) workloads() error {
	if err := b.growTo(b.namespaces); err != nil {
		return err
	}
	withApp := b.loaded / period
	_, err := b.rows(b.runs,
		b.floor("JSON", acceptJSON), b.floor("protobuf", acceptProtobuf),
		b.scan("W1, Pods on latest", b.loaded*pods/100, b.path("w1.yaml")),
		b.scan("W2, Deployments outside Flux", b.loaded*(deployments-fluxDeployments)+withApp, b.path("w2.yaml")),
		b.scan(rowW3, unreferenced(b.loaded), w3()...),
		b.scan("Abandoned apps", withApp*abandonedObjects, "abandoned-apps", "--param", "idleFor=0s"),
	)
	return err
}

func (b *bench) withLatency() error {
	if err := b.growTo(b.namespaces); err != nil {
		return err
	}
	link, err := newSlowLink(b.cluster.Config, b.latency)
	if err != nil {
		return err
	}
	defer link.close()
	_, err = b.rows(b.runs, b.scan(fmt.Sprintf("%s, %s latency", rowW3, b.latency), unreferenced(b.loaded), append(w3(), "--server", link.config.Host)...))
	return err
}

func (b *bench) fromFile() error {
	if err := b.growTo(b.namespaces); err != nil {
		return err
	}
	const copies = 10
	dump := b.path("dump.json")
	defer os.Remove(dump)
	if err := b.writeDump(dump, copies); err != nil {
		return err
	}
	scan := b.scan("W3 from a JSON file", unreferenced(copies*b.loaded), append(w3(), "--from", dump)...)
	scan.objects *= copies
	rows, err := b.rows(1, scan)
	if err != nil {
		return err
	}
	peak := rows[0].peak.Once >> 20
	b.targets.file.record(peak <= 300, "%d MiB for %d objects", peak, scan.objects)
	return nil
}

func (b *bench) largest() error {
	var sizes []sample
	for _, namespaces := range []int{b.namespaces, 10 * b.namespaces} {
		if err := b.growTo(namespaces); err != nil {
			return err
		}
		rows, err := b.rows(b.runs, b.scan(rowDefault, unreferenced(b.loaded)))
		if err != nil {
			return err
		}
		sizes = append(sizes, rows[0])
	}
	growth, peak := ratio(sizes[1].wall, sizes[0].wall), sizes[1].peak.Once>>20
	b.targets.largest.record(growth <= 12 && peak <= 400, "%d Pods take %.1fx the time of %d, in %d MiB", b.loaded*pods, growth, b.namespaces*pods, peak)
	return nil
}

// scan is the whole process of "gleaner scan", which must have the findings that were planted.
func (b *bench) scan(name string, planted int, args ...string) workload {
	return workload{name: name, objects: b.objects(), run: func(m *meter) error {
		command, err := b.gleanerCommand(append([]string{"scan", "-o", "json"}, args...))
		if err != nil {
			return err
		}
		output, err := m.process(command)
		if err != nil {
			return err
		}
		var result struct{ Findings []struct{} }
		if err := json.Unmarshal(output, &result); err != nil {
			return err
		}
		if m.findings = len(result.Findings); m.findings != planted {
			return fmt.Errorf("there are %d findings, but %d were planted", m.findings, planted)
		}
		return nil
	}}
}

func (b *bench) gleanerCommand(args []string) (*exec.Cmd, error) {
	if b.gleaner != "" {
		return b.command(b.gleaner, args...), nil
	}
	return b.cluster.Prepare(testcluster.Command{Tool: "gleaner", Args: args})
}

func (b *bench) command(path string, args ...string) *exec.Cmd {
	command := exec.CommandContext(b.ctx, path, args...)
	command.Env = append(append(os.Environ(), b.cluster.Env()...), "NAMESPACE="+testcluster.Namespace)
	return command
}

func (b *bench) stopCluster() error {
	if b.cluster == nil {
		return nil
	}
	defer func() { b.cluster, b.served, b.loaded = nil, nil, 0 }()
	return errors.Join(b.cluster.Stop(), os.RemoveAll(b.dir))
}
