package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func (b *bench) report() error {
	output, err := b.goBenchmark("./reports", "BenchmarkSave100000")
	if err != nil {
		return err
	}
	seconds, err := metric(output, "wall-s")
	if err == nil {
		b.targets.report.record(seconds <= 10, "%.1f s", seconds)
	}
	return err
}

func (b *bench) deletions() error {
	output, err := b.goBenchmark("./internal/run", "BenchmarkDelete10000")
	if err != nil {
		return err
	}
	times, err := metric(output, "x-rate-limit")
	if err == nil {
		b.targets.deletions.record(times <= 1.15, "%.2fx", times)
	}
	return err
}

// goBenchmark runs a benchmark that has a control plane of its own, and shows and returns what it prints.
func (b *bench) goBenchmark(pkg, name string) (string, error) {
	if !b.keep {
		if err := b.stopCluster(); err != nil {
			return "", err
		}
	}
	root, err := testcluster.Root()
	if err != nil {
		return "", err
	}
	var output bytes.Buffer
	command := exec.Command("go", "test", pkg, "-run", "^$", "-bench", "^"+name+"$", "-benchtime", "1x", "-timeout", "20m")
	command.Dir, command.Stdout, command.Stderr = root, io.MultiWriter(&output, os.Stderr), os.Stderr
	// These would change the sizes that the targets are stated for.
	command.Env = append(os.Environ(), "FINDINGS=", "DELETIONS=")
	err = command.Run()
	return output.String(), err
}

// metric returns the figure before a unit, in a benchmark's result.
func metric(output, unit string) (float64, error) {
	for line := range strings.Lines(output) {
		words := strings.Fields(line)
		for i := 1; i < len(words); i++ {
			if words[i] == unit {
				return strconv.ParseFloat(words[i-1], 64)
			}
		}
	}
	return 0, fmt.Errorf("the benchmark reported no %s", unit)
}
