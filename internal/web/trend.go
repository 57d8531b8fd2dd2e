package web

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// trend is the number of findings over recent runs, drawn in a box of 100 by 100.
type trend struct {
	// Line holds the points of an SVG polyline. It is empty until there are runs at two different times.
	Line             string
	From, To         time.Time
	First, Last, Top int
}

// newTrend sums the Reports' histories. They start at different times, so each Report's oldest count also stands for the time
// before it. That way the line moves only when findings came or went.
func newTrend(reports []*report) trend {
	type change struct {
		time  time.Time
		delta int
	}
	var chart trend
	var changes []change
	for _, report := range reports {
		// An incomplete run may have missed findings, so its count is left out.
		runs := slices.DeleteFunc(slices.Clone(report.Spec.History), func(run v1alpha1.RunSummary) bool { return !run.Complete })
		if len(runs) == 0 {
			chart.First += len(report.rows)
			continue
		}
		// The line ends at what is open now, as the overview's other numbers do.
		if report.Spec.Complete {
			runs[len(runs)-1].Findings -= report.Removed()
		}
		chart.First += runs[0].Findings
		for i, run := range runs[1:] {
			changes = append(changes, change{run.Time.Time, run.Findings - runs[i].Findings})
		}
		if chart.From.IsZero() || runs[0].Time.Time.Before(chart.From) {
			chart.From = runs[0].Time.Time
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return a.time.Compare(b.time) })
	if len(changes) == 0 || !changes[len(changes)-1].time.After(chart.From) {
		return trend{}
	}
	times, totals := []time.Time{chart.From}, []int{chart.First}
	for _, change := range changes {
		if last := len(times) - 1; last == 0 || change.time.After(times[last]) {
			times, totals = append(times, change.time), append(totals, totals[last])
		}
		totals[len(totals)-1] += change.delta
	}
	chart.To, chart.Last, chart.Top = times[len(times)-1], totals[len(totals)-1], max(1, slices.Max(totals))
	points := make([]string, len(times))
	for i := range times {
		x := 100 * times[i].Sub(chart.From).Seconds() / chart.To.Sub(chart.From).Seconds()
		points[i] = fmt.Sprintf("%.1f,%.1f", x, 100-100*float64(totals[i])/float64(chart.Top))
	}
	chart.Line = strings.Join(slices.Compact(points), " ")
	return chart
}
