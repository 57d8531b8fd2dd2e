package web

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan/impact"
)

// topBars is how many bars a chart of the overview has.
const topBars = 8

type overviewPage struct {
	Cleaners, Open, New, Resolved, Removed int
	Total                                  impact.Impact
	LastRun                                time.Time
	Attention                              []failingCleaner
	Policies, Namespaces                   barChart
	Trend                                  trend
}

// failingCleaner is an entry under "Needs attention".
type failingCleaner struct {
	Name     string
	Problems []string
}

type barChart struct {
	Bars []bar
	// More counts the bars that are not shown.
	More int
}

type bar struct {
	Label, Link    string
	Count, Percent int
}

func (h *handler) overview(r request) (view, error) {
	states, reports, err := h.states(r)
	if err != nil {
		return view{}, err
	}
	page := overviewPage{Cleaners: len(states), Trend: newTrend(reports)}
	page.countFindings(reports)
	var deleters []cleanerState
	for _, state := range states {
		if problems := state.problems(); len(problems) > 0 {
			page.Attention = append(page.Attention, failingCleaner{state.Name, problems})
		}
		if state.Spec.Action == v1alpha1.ActionDelete {
			deleters = append(deleters, state)
		}
	}
	answer := view{template: "overview", title: "Overview", section: "overview", data: page}
	if !page.Empty() {
		answer.late = func(send sendPart) { send("deletions", newDeletionsPart(h.planRunsNow(r, deleters...))) }
	}
	return answer, nil
}

// Empty reports whether the cluster has neither Cleaners nor findings.
func (p overviewPage) Empty() bool { return p.Cleaners == 0 && p.Open == 0 }

func (p *overviewPage) countFindings(reports []*report) {
	policies, namespaces := map[string]int{}, map[string]int{}
	var sized []*row
	for _, report := range reports {
		p.Open, p.New, p.Resolved = p.Open+report.Open, p.New+report.Spec.New, p.Resolved+report.Spec.Resolved
		p.Removed += report.Removed()
		if scanned := timeOf(report.Spec.ScanTime); scanned.After(p.LastRun) {
			p.LastRun = scanned
		}
		for i := range report.rows {
			if finding := &report.rows[i]; !finding.Gone() {
				if finding.Impact.Sized() {
					sized = append(sized, finding)
				}
				policies[report.Name]++
				namespaces[cmp.Or(finding.Namespace, clusterScope)]++
			}
		}
	}
	p.Total = openTotal(sized)
	p.Policies, p.Namespaces = newBarChart("policy", policies), newBarChart("namespace", namespaces)
}

func newBarChart(filter string, counts map[string]int) barChart {
	var bars []bar
	for label, count := range counts {
		bars = append(bars, bar{Label: label, Count: count})
	}
	slices.SortFunc(bars, func(a, b bar) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Label, b.Label)) })
	chart := barChart{Bars: bars[:min(len(bars), topBars)], More: max(0, len(bars)-topBars)}
	for i := range chart.Bars {
		bars[i].Link = link("/findings", "show", "open", filter, bars[i].Label)
		bars[i].Percent = max(1, 100*bars[i].Count/bars[0].Count)
	}
	return chart
}

// problems returns the Cleaner's failure, and the errors of its notification channels.
func (s cleanerState) problems() []string {
	if failure := s.Failure(); failure != "" {
		return slices.Insert(s.channelErrors(), 0, failure)
	}
	return s.channelErrors()
}
