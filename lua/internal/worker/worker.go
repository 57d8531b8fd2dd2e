// Package worker is the process that runs scripts. It is the program's own binary, started again.
package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"

	"gleaner.dev/gleaner/lua/internal/gopherlua/compile"
	"gleaner.dev/gleaner/lua/internal/wire"
)

// A worker starts here instead of in main, so that any binary which imports the pool can serve as one. It also skips the
// initialisation of the Kubernetes packages, because Go initialises packages in the order of their import paths as far as
// their dependencies allow.
func init() {
	budget, err := strconv.ParseInt(os.Getenv(wire.WorkerVariable), 10, 64)
	if err != nil {
		return
	}
	// During init the main goroutine is locked to its thread, which would make every switch to the watchdog expensive.
	// The work therefore runs on another goroutine.
	go func() {
		runtime.GOMAXPROCS(1)
		if err := serve(os.Stdin, os.Stdout, watch(budget, os.Stderr)); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}()
	select {}
}

// server holds the state that a worker keeps from one job to the next.
type server struct {
	conn     *wire.Conn
	watchdog *watchdog
	modules  map[string]*compile.Program
	// source and program cache the last job's script. The next job usually runs the same script on the next page of a
	// list.
	source  string
	program *compile.Program
}

// serve runs jobs until the pool closes the pipe.
func serve(in io.Reader, out io.Writer, w *watchdog) error {
	s := &server{conn: wire.NewConn(in, out), watchdog: w, modules: map[string]*compile.Program{}}
	for {
		_, payload, err := s.conn.Receive(nil)
		if errors.Is(err, io.EOF) {
			return nil
		}
		var request wire.Job
		if err == nil {
			err = json.Unmarshal(payload, &request)
		}
		if err != nil {
			return err
		}
		j := newJob(s, &request)
		w.startJob(j)
		done := j.run()
		done.Grown = w.endJob()
		if err := s.conn.SendJSON(wire.TypeDone, done); err != nil {
			return err
		}
	}
}
