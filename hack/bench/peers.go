package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/source/manifest"
)

const cleanerBinary = "bin/manager"

func (b *bench) peers() error {
	if b.cleaner == "" && b.kor == "" {
		return nil
	}
	if err := b.growTo(b.namespaces); err != nil {
		return err
	}
	var errs []error
	if b.cleaner != "" {
		errs = append(errs, b.againstCleaner())
	}
	if b.kor != "" {
		_, err := b.rows(1, workload{name: rowW3 + ", run by kor", objects: b.objects(), run: b.runKor})
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// againstCleaner compares W3 with k8s-cleaner's two examples for the same job, which Gleaner runs as well.
func (b *bench) againstCleaner() error {
	checkout, err := filepath.Abs(b.cleaner)
	if err != nil {
		return err
	}
	var theirs time.Duration
	for _, kind := range []string{"configmaps", "secrets"} {
		name, path := "k8s-cleaner's script for "+kind, filepath.Join(checkout, "examples-unused-resources", kind, "orphaned_"+kind+".yaml")
		rows, err := b.rows(1,
			workload{name: name + ", run by k8s-cleaner", objects: b.objects(), run: func(m *meter) error { return b.runCleaner(m, path) }},
			// The scripts read only Pods, so they also find what the abandoned apps use.
			b.scan(name, unreferenced(b.loaded)/2+b.loaded/period, path, "--lua-memory=2Gi"),
		)
		if err != nil {
			return err
		}
		theirs += rows[0].wall
	}
	rows, err := b.rows(b.runs, b.scan(rowW3, unreferenced(b.loaded), w3()...))
	if err != nil {
		return err
	}
	faster := ratio(theirs, rows[0].wall)
	b.targets.peer.record(faster >= 15, "%.1fx faster at %d objects", faster, b.objects())
	return nil
}

// runCleaner measures k8s-cleaner from the log line that starts a run to the one that ends it, so start-up is not counted.
func (b *bench) runCleaner(m *meter, path string) (err error) {
	saved, err := manifest.ReadCleaners([]string{path}, nil)
	if err != nil {
		return err
	}
	cleaner := &saved[0].Cleaner
	cleaner.Spec.Action, cleaner.Spec.Schedule = v1alpha1.ActionScan, "0 0 1 1 *"
	cleaner.Spec.Notifications = []v1alpha1.Notification{{Name: "report", Type: v1alpha1.NotificationCleanerReport}}
	if err := b.cluster.Client.Create(b.ctx, cleaner); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.removeCleaner(cleaner)) }()
	// A run that is overdue starts at once.
	cleaner.Status.NextScheduleTime = new(metav1.Now())
	if err := b.cluster.Client.Status().Update(b.ctx, cleaner); err != nil {
		return err
	}

	logs, logWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer logs.Close()
	command := b.command(filepath.Join(b.cleaner, cleanerBinary),
		"--disable-telemetry", "--insecure-diagnostics", "--health-addr=127.0.0.1:0", "--diagnostics-address=127.0.0.1:0", "--v=5")
	command.Stderr = logWriter
	running, err := watch(command)
	logWriter.Close()
	if err != nil {
		return err
	}
	defer running.stop()
	if err := logs.SetReadDeadline(time.Now().Add(10 * time.Minute)); err != nil {
		return err
	}
	lines := bufio.NewReader(logs)
	if err := awaitLine(lines, "processing request"); err != nil {
		return err
	}
	if err := m.during(running, func() error { return awaitLine(lines, "request processed") }); err != nil {
		return err
	}
	var report v1alpha1.Report
	err = b.cluster.Client.Get(b.ctx, client.ObjectKeyFromObject(cleaner), &report)
	m.findings = len(report.Spec.ResourceInfo)
	return client.IgnoreNotFound(err) // It cannot write a Report of more than some 8,000 findings.
}

// removeCleaner also takes off the finalizer and removes the Report, because no controller is left to do that.
func (b *bench) removeCleaner(cleaner *v1alpha1.Cleaner) error {
	return errors.Join(
		b.cluster.Client.Patch(b.ctx, cleaner, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))),
		b.cluster.Client.Delete(b.ctx, cleaner),
		b.cluster.Client.DeleteAllOf(b.ctx, &v1alpha1.Report{}),
	)
}

func awaitLine(lines *bufio.Reader, words string) error {
	for {
		line, err := lines.ReadString('\n')
		if strings.Contains(line, words) {
			return nil
		}
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("it ended before it logged %q", words)
		}
		if err != nil {
			return err
		}
	}
}

func (b *bench) runKor(m *meter) error {
	output, err := m.process(b.command(b.kor, "configmap,secret", "-o", "json"))
	if err != nil {
		return err
	}
	var byNamespaceAndKind map[string]map[string][]string
	if err := json.Unmarshal(output, &byNamespaceAndKind); err != nil {
		return err
	}
	for _, byKind := range byNamespaceAndKind {
		for _, names := range byKind {
			m.findings += len(names)
		}
	}
	return nil
}
