package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
)

type cleanerPage struct {
	cleanerState
	Definition definition
	Trend      trend
	// Plans means that the page ends with the Plans of a run now and of the next scheduled run.
	Plans  bool
	Errors []cleanerError
	// Marked means that the lines which the Errors name are marked in the scripts.
	Marked bool
	// Refused means that the visitor has asked for a run of a Cleaner that cannot run.
	Refused  bool
	Outcomes []outcomeCount
	// CanEdit means that the visitor may change the Cleaner. Request identifies the run that this page's form asks for.
	CanEdit bool
	Request string
	// BackupLink is set if the last run made a backup that the visitor may open.
	BackupLink string
}

// definition has a Cleaner's selectors, guards and scripts. The pages of Cleaners and of library policies both show it.
type definition struct {
	Selectors []v1alpha1.ResourceSelector
	Settings  []setting
	Params    map[string]string
	Scripts   []script
}

type setting struct{ Label, Value string }

type script struct {
	Field string
	Lines []scriptLine
}

type scriptLine struct {
	Text string
	// Fault is the number of the error on this line, counted from 1, or 0.
	Fault int
}

func (h *handler) cleaners(r request) (view, error) {
	states, _, err := h.states(r)
	return view{template: "cleaners", title: "Cleaners", section: "cleaners", data: states}, err
}

func (h *handler) cleaner(r request) (view, error) {
	state, err := h.state(r, r.PathValue("name"))
	if err != nil {
		return view{}, err
	}
	page := cleanerPage{cleanerState: state, Definition: newDefinition(&state.Spec)}
	page.CanEdit, page.Request = r.mayWrite(onCleaners("patch", state.Name)), newRunRequest()
	page.Refused = state.Invalid() && r.FormValue("follow") != ""
	page.showErrors()
	if last := state.Report; last != nil {
		page.Trend, page.Outcomes = newTrend([]*report{last}), tally(rowsOf([]*report{last}), url.Values{"policy": {state.Name}})
		if last.Spec.Backup != "" && r.may(listSecrets(h.Namespace)) {
			page.BackupLink = backupLink(last.Spec.Backup, "", "")
		}
	}
	answer := view{template: "cleaner", title: state.Name, section: "cleaners"}
	switch {
	// The page reloads itself only during a run that the visitor started, because a reload wipes a form that is being filled in.
	case state.Waiting() && r.FormValue("follow") != "":
		answer.refresh = r.URL.RequestURI()
	case state.Spec.Acts():
		page.Plans = true
		answer.late = func(send sendPart) { h.sendPlans(r, state, send) }
	}
	answer.data = page
	return answer, nil
}

func (h *handler) sendPlans(r request, state cleanerState, send sendPart) {
	now := h.planRunsNow(r, state)[0]
	send("plan-now", now)
	if now.Unknown == "" && now.Withheld == "" && !state.Spec.Suspend && state.NextRun().After(time.Now()) {
		send("planning-next-run", nil)
		send("plan-next-run", h.planNextRun(r, now))
	}
}

// showErrors lists the errors, and marks their lines unless the scripts have been edited since.
func (p *cleanerPage) showErrors() {
	p.Errors = append(p.faults(), groupErrors(p.channelErrors())...)
	if p.Marked = p.Invalid() || p.Report != nil && run.SameSelection(&p.Report.Spec, &p.Spec); !p.Marked {
		return
	}
	for i, fault := range p.Errors {
		for _, script := range p.Definition.Scripts {
			if script.Field == fault.Script && fault.Line > 0 {
				// Lua puts a missing "end" on the line after the last.
				script.Lines[min(fault.Line, len(script.Lines))-1].Fault = i + 1
			}
		}
	}
}

func cleanerLink(name string, pairs ...string) string {
	return link("/cleaners/"+url.PathEscape(name), pairs...)
}

func (h *handler) rescheduleCleaner(r request) (view, error) {
	cleaner, err := r.getCleaner(r.Context(), r.PathValue("name"))
	if err != nil {
		return view{}, err
	}
	schedule, timeZone, suspend := r.field("schedule"), r.field("timeZone"), r.field("suspend") != ""
	switch spec := &cleaner.Spec; {
	case r.formMatches(cleaner):
		err = r.reschedule(r.Context(), cleaner, schedule, timeZone, suspend)
	// A form that was loaded before someone else suspended the Cleaner must not resume it. One that is sent twice has nothing left to do.
	case spec.Schedule != schedule || spec.TimeZone != timeZone || spec.Suspend != suspend:
		err = refuse(http.StatusConflict, "%s was edited after its page was loaded: reload it", cleaner.Name)
	}
	return view{redirect: cleanerLink(cleaner.Name, "done", "schedule")}, err
}

func (r request) field(name string) string { return strings.TrimSpace(r.PostFormValue(name)) }

func newDefinition(spec *v1alpha1.CleanerSpec) definition {
	d := definition{Selectors: spec.ResourcePolicySet.ResourceSelectors, Params: spec.Params, Settings: settings(spec)}
	add := func(field, source string) {
		if source != "" {
			d.Scripts = append(d.Scripts, script{field, scriptLines(source)})
		}
	}
	for i, selector := range d.Selectors {
		add(fmt.Sprintf("resourceSelectors[%d].evaluate", i), selector.Evaluate)
	}
	add("aggregatedSelection", spec.ResourcePolicySet.AggregatedSelection)
	add("transform", spec.Transform)
	return d
}

// settings returns the guards that hold an action back.
func settings(spec *v1alpha1.CleanerSpec) []setting {
	maxPerRun, backup := "no limit", "before every action"
	if spec.MaxPerRun != nil {
		maxPerRun = count(*spec.MaxPerRun, "object") + ", oldest first"
	}
	if spec.Backup != nil && !*spec.Backup {
		backup = "off: an action cannot be undone"
	}
	var limits []string
	if limit := spec.BlastRadiusLimit; limit != nil {
		if limit.MaxCount != nil {
			limits = append(limits, count(*limit.MaxCount, "object"))
		}
		if limit.MaxPercentage != nil {
			limits = append(limits, fmt.Sprintf("%d%% of a kind", *limit.MaxPercentage))
		}
	}
	return []setting{
		{"Acts on", cmp.Or(strings.Join(spec.ActOn, ", "), "every reason")},
		{"Minimum age", formatDuration(spec.MinAge)},
		{"Wait before acting", formatDuration(spec.ActAfter)},
		{"Runs in a row", strconv.Itoa(max(1, spec.OccurrenceThreshold))},
		{"Most in one run", maxPerRun},
		{"Stops above", cmp.Or(strings.Join(limits, ", "), "no limit")},
		{"Exclusions", count(len(spec.Exclude), "rule")},
		{"Backup", backup},
	}
}
