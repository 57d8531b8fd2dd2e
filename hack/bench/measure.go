package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// sample is the measurement of one run.
type sample struct {
	wall time.Duration
	// These are the CPU times of the client and of the two servers.
	cpu, apiServer, etcd time.Duration
	peak                 testcluster.Memory
	lists, findings      int
}

// meter takes a sample.
type meter struct {
	sample
	apiServerID, etcdID int
}

func (m *meter) servers(work func() error) error {
	apiServer, etcd, started := testcluster.CPUTime(m.apiServerID), testcluster.CPUTime(m.etcdID), time.Now()
	err := work()
	m.wall, m.apiServer, m.etcd = time.Since(started), testcluster.CPUTime(m.apiServerID)-apiServer, testcluster.CPUTime(m.etcdID)-etcd
	return err
}

func (m *meter) client(id int, work func() error) error {
	before := testcluster.CPUTime(id)
	defer func() { m.cpu = testcluster.CPUTime(id) - before }()
	return m.servers(work)
}

// here measures work that this process does.
func (m *meter) here(work func() error) error { return m.client(os.Getpid(), work) }

// during measures a running process until wait returns.
func (m *meter) during(running *monitoredProcess, wait func() error) error {
	running.peak.Store(&testcluster.Memory{})
	defer func() { m.peak = *running.peak.Load() }()
	return m.client(running.command.Process.Pid, wait)
}

// process runs a command to its end, and returns its output. Its CPU time includes the children that it waited for.
func (m *meter) process(command *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	err := m.servers(func() error {
		running, err := watch(command)
		if err != nil {
			return err
		}
		if <-running.done; running.err != nil {
			return fmt.Errorf("%w: %s", running.err, &stderr)
		}
		m.cpu, m.peak = command.ProcessState.UserTime()+command.ProcessState.SystemTime(), *running.peak.Load()
		return nil
	})
	return stdout.Bytes(), err
}

// monitoredProcess is a running process whose peak memory is being sampled.
type monitoredProcess struct {
	command *exec.Cmd
	peak    atomic.Pointer[testcluster.Memory]
	done    chan struct{}
	err     error
}

func watch(command *exec.Cmd) (*monitoredProcess, error) {
	if err := command.Start(); err != nil {
		return nil, err
	}
	w := &monitoredProcess{command: command, done: make(chan struct{})}
	w.peak.Store(&testcluster.Memory{})
	go func() {
		w.err = command.Wait()
		close(w.done)
	}()
	go func() {
		for {
			select {
			case <-w.done:
				return
			case <-time.After(20 * time.Millisecond):
				peak, now := w.peak.Load(), testcluster.Resident(command.Process.Pid)
				w.peak.CompareAndSwap(peak, &testcluster.Memory{Once: max(peak.Once, now.Once), Summed: max(peak.Summed, now.Summed)})
			}
		}
	}()
	return w, nil
}

func (w *monitoredProcess) stop() {
	_ = w.command.Process.Kill() // It may have ended already.
	<-w.done
}
