package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"gleaner.dev/gleaner/internal/output/render"
)

// reportFlags are the flags of the commands that print findings.
type reportFlags struct {
	output         string
	failOnFindings bool
	order          render.Order
}

func (f *reportFlags) add(flags *pflag.FlagSet) {
	flags.StringVarP(&f.output, "output", "o", render.Formats()[0], "Output `FORMAT`: "+strings.Join(render.Formats(), ", "))
	flags.BoolVar(&f.failOnFindings, "fail-on-findings", false, "Exit with 1 when there are findings")
	flags.StringVar(&f.order.Sort, "sort", "", "List every finding in this `ORDER`: impact (risks, then cost, storage, load balancers, CPU and memory)")
	flags.StringVar(&f.order.GroupBy, "group-by", "", "List every finding, with totals for each `GROUP`: "+strings.Join(render.Groupings(), ", "))
}

func (f *reportFlags) checkOutput() error {
	return errors.Join(render.CheckFormat(f.output), f.order.Check())
}

// streams reports whether findings can be written before all are known.
func (f *reportFlags) streams() bool { return f.order == render.Order{} && render.Streams(f.output) }

// printResult writes the findings, and returns the exit code that they call for.
func (a *app) printResult(flags *reportFlags, result render.Result) error {
	result.Order = flags.order
	a.printRemarks(flags, result)
	if err := render.Write(a.stdout, flags.output, result); err != nil {
		return err
	}
	return flags.exitCode(result).orNil()
}

// streamResults is printResult for results that come one after another. produce calls write for each.
func (a *app) streamResults(flags *reportFlags, notRun string, produce func(write func(render.Result) error) error) error {
	stream, err := render.NewStream(a.stdout, flags.output)
	if err != nil {
		return err
	}
	var worst exitCode
	err = produce(func(result render.Result) error {
		worst = max(worst, flags.exitCode(result))
		a.printRemarks(flags, result)
		return stream.Add(result)
	})
	if err == nil {
		err = stream.Close(notRun)
	}
	if err != nil {
		return err
	}
	return worst.orNil()
}

func (a *app) printRemarks(flags *reportFlags, result render.Result) {
	for _, line := range render.Remarks(flags.output, result) {
		fmt.Fprintln(a.stderr, line)
	}
}

func (f *reportFlags) exitCode(result render.Result) exitCode {
	switch {
	case !result.Complete || len(result.Errors) > 0:
		return exitFailure
	case f.failOnFindings && len(result.New()) > 0:
		return exitFindings
	}
	return 0
}

func (c exitCode) orNil() error {
	if c == 0 {
		return nil
	}
	return c
}
