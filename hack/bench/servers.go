package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

//go:embed *.yaml
var cleaners embed.FS

func (b *bench) startCluster(apiServerFlags map[string]string) error {
	// With etcd 3.4 the API server reads every list from etcd, not from its watch cache.
	etcd, err := testcluster.FindTool("bench-etcd")
	if err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "gleaner-bench-"); err != nil {
		return err
	}
	b.cluster, err = testcluster.Launch(testcluster.Options{
		CRDs: true, APIServerFlags: apiServerFlags, Etcd: etcd, EtcdFlags: map[string]string{"quota-backend-bytes": "8000000000"},
	})
	if err != nil {
		return errors.Join(err, os.RemoveAll(b.dir))
	}
	var apiServerErr, etcdErr error
	b.apiServer, apiServerErr = childNamed("kube-apiserver")
	b.etcd, etcdErr = childNamed("etcd")
	return errors.Join(apiServerErr, etcdErr, os.CopyFS(b.dir, cleaners))
}

// childNamed returns the ID of a program that this process has started.
func childNamed(name string) (int, error) {
	threads, _ := filepath.Glob("/proc/self/task/*/children") // The pattern is valid.
	for _, thread := range threads {
		children, _ := os.ReadFile(thread) // A thread that has ended has none.
		for child := range strings.FieldsSeq(string(children)) {
			if program, err := os.ReadFile("/proc/" + child + "/comm"); err == nil && strings.TrimSpace(string(program)) == name {
				return strconv.Atoi(child)
			}
		}
	}
	return 0, fmt.Errorf("/proc shows no %s among the benchmark's processes", name)
}

// settle waits until the servers have done what earlier work left for them, such as collecting garbage.
func (b *bench) settle() {
	const window, idle = 200 * time.Millisecond, 20 * time.Millisecond
	used := func() time.Duration { return testcluster.CPUTime(b.apiServer) + testcluster.CPUTime(b.etcd) }
	for deadline := time.Now().Add(time.Minute); b.ctx.Err() == nil && time.Now().Before(deadline); {
		before := used()
		if time.Sleep(window); used()-before <= idle {
			return
		}
	}
}
