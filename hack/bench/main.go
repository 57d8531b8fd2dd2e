// Bench fills a temporary control plane with objects, and measures Gleaner against its targets. It needs Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	namespaces, runs int
	latency          time.Duration
	only             []string
	keep             bool
	// gleaner is a binary to measure in place of the checkout's. cleaner and kor are the other tools, if they are given.
	gleaner, cleaner, kor string
}

// step measures rows that belong together.
type step struct {
	name string
	run  func(*bench) error
}

// steps are in order of size, because one cluster grows through them. The first and the last two have their own.
func steps() []step {
	return []step{
		{"floor-etcd", (*bench).againstFloorFromEtcd},
		{"small", (*bench).small}, {"floor", (*bench).againstFloor}, {"workloads", (*bench).workloads}, {"slow-link", (*bench).withLatency},
		{"peers", (*bench).peers}, {"file", (*bench).fromFile}, {"largest", (*bench).largest},
		{"report", (*bench).report}, {"deletions", (*bench).deletions},
	}
}

func main() {
	log.SetFlags(log.Ltime)
	var o options
	var names []string
	for _, s := range steps() {
		names = append(names, s.name)
	}
	flag.IntVar(&o.namespaces, "namespaces", 500, "namespaces of 100 objects each; small has a tenth of them, floor two fifths, and file and largest ten times as many")
	flag.IntVar(&o.runs, "runs", 3, "runs of each row, of which the median is shown; floor has three times as many")
	flag.DurationVar(&o.latency, "latency", 50*time.Millisecond, "round trip that slow-link adds")
	flag.Func("only", "run only these `steps`, separated by commas: "+strings.Join(names, ", "), func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			if !slices.Contains(names, name) {
				return fmt.Errorf("no step is called %q", name)
			}
			o.only = append(o.only, name)
		}
		return nil
	})
	flag.BoolVar(&o.keep, "keep", false, "keep the cluster up until Ctrl-C, to profile against it")
	flag.StringVar(&o.gleaner, "gleaner", "", "`path` of a gleaner binary to scan with, in place of this checkout's")
	flag.StringVar(&o.cleaner, "k8s-cleaner", "", "`path` of a checkout of k8s-cleaner, in which "+cleanerBinary+" has been built")
	flag.StringVar(&o.kor, "kor", "", "`path` of a kor binary, which takes seven minutes")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, &o)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// run goes on after a step has failed, so that one fault does not cost the figures of the others.
func run(ctx context.Context, o *options) error {
	if o.namespaces < 100 || o.namespaces%100 != 0 || o.runs < 1 {
		return errors.New("-namespaces must be a multiple of 100, and -runs at least 1")
	}
	b := &bench{options: o, ctx: ctx, targets: newTargets()}
	var errs []error
	printHeader()
	for _, s := range steps() {
		if ctx.Err() != nil || o.only != nil && !slices.Contains(o.only, s.name) {
			continue
		}
		if err := s.run(b); err != nil {
			log.Printf("%s failed: %v", s.name, err)
			errs = append(errs, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	b.targets.print()
	if o.keep && b.cluster != nil {
		log.Printf("up until Ctrl-C: KUBECONFIG=%s", b.cluster.Kubeconfig)
		<-ctx.Done()
	}
	return errors.Join(append(errs, b.stopCluster())...)
}
