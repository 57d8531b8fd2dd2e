package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/k8scleaner"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

const (
	defaultPlanTimeout = time.Minute
	// concurrentPlans is how many Cleaners of one page share a read. Each of them then reads its own closures.
	concurrentPlans = 8
)

// These are reasons that the controller gives in a Cleaner's Ready condition.
const (
	reasonReadOnly      = "ReadOnly"
	reasonActionBlocked = "ActionBlocked"
)

func (h *handler) planRunsNow(r request, states ...cleanerState) []*runPlan {
	return h.planRuns(r, time.Time{}, states...)
}

// planRuns works out, with the visitor's credentials, what a run of each Cleaner would do. A zero time means now;
// any other is the time that scripts and guards see. Nothing is cached, so no visitor ever sees another's Plan.
func (h *handler) planRuns(r request, at time.Time, states ...cleanerState) []*runPlan {
	plans := make([]*runPlan, len(states))
	var needScan []*runPlan
	for i, state := range states {
		plans[i] = &runPlan{cleanerState: state}
		if !plans[i].decideFromStatus(h.Namespace) {
			needScan = append(needScan, plans[i])
		}
	}
	if len(needScan) == 0 {
		return plans
	}
	if err := h.scanFor(r, at, needScan); err != nil {
		for _, plan := range needScan {
			plan.Unknown = err.Error()
		}
	}
	return plans
}

// decideFromStatus handles the Cleaners for which a scan is needless or useless, and reports whether this is one.
func (p *runPlan) decideFromStatus(controllerNamespace string) bool {
	status, withheld := &p.Status, p.withheld()
	hasMetricSource := func(selector v1alpha1.ResourceSelector) bool { return selector.MetricSource != nil }
	switch {
	case p.Spec.Suspend:
		p.Stopped = "the Cleaner is suspended"
	case status.ObservedGeneration != p.Generation:
		p.Unknown = "the controller has not picked up this version of the Cleaner yet. If that lasts, check that it is running with Gleaner's CRDs"
	case withheld != "":
		p.Withheld = withheld
	case p.Waiting():
		p.Unknown = "a run is under way, or is about to start. Reload the page when it has ended"
	case status.NextScheduleTime == nil:
		p.Stopped = "the controller does not run the Cleaner until its errors are fixed"
	case status.Namespace != controllerNamespace:
		p.Unknown = fmt.Sprintf("the Cleaner's controller keeps its recorded sets in the namespace %q, but this dashboard reads those in %q", status.Namespace, controllerNamespace)
	case slices.ContainsFunc(p.Spec.ResourcePolicySet.ResourceSelectors, hasMetricSource):
		p.Unknown = "the Cleaner has a metricSource, and the dashboard never calls one with your credentials"
	default:
		return false
	}
	return true
}

// withheld returns why the controller runs the Cleaner as Scan in spite of its action, or "" if it does not.
func (s cleanerState) withheld() string {
	ready := meta.FindStatusCondition(s.Status.Conditions, v1alpha1.ConditionReady)
	switch {
	case ready != nil && slices.Contains([]string{reasonReadOnly, k8scleaner.ReasonUnconfirmed, k8scleaner.ReasonLegacyCRD}, ready.Reason):
		return ready.Message
	// After a run that failed, the condition names that failure instead.
	case k8scleaner.Unconfirmed(s.Cleaner, k8scleaner.CRD{}):
		return "runs as Scan until its action is confirmed with: " + k8scleaner.ConfirmCommand(s.Name)
	}
	return ""
}

// scanFor fills in the plans. An error means that none of them could be started.
func (h *handler) scanFor(r request, at time.Time, plans []*runPlan) error {
	release, err := h.awaitScanSlot(r.Context())
	if err != nil {
		return err
	}
	defer release()

	var forbidden atomic.Bool
	config := rest.CopyConfig(r.config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return forbiddenWatcher{next, &forbidden} })
	engine, err := h.newEngine(config)
	if err != nil {
		return err
	}
	if !at.IsZero() {
		engine.Now = func() time.Time { return at }
	}
	runner, err := run.New(config, run.Options{
		Engine: engine, Scan: h.scanOptions(r), ShareReads: len(plans) > 1,
		Namespace: h.Namespace, Reports: reports.NewStore(r.client, reports.Options{}),
	})
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(r.Context(), h.planTimeout)
	defer cancel()
	var planning errgroup.Group
	planning.SetLimit(concurrentPlans)
	for _, plan := range plans {
		planning.Go(func() error {
			// Each Cleaner is planned alone, as in the controller. A joint Plan would leave a shared object to the first Cleaner,
			// and so change what the limits of the others count.
			planned := runner.Plan(ctx, run.Request{Cleaner: plan.DeepCopy()})[0]
			if ctx.Err() != nil {
				plan.Unknown = "reading the cluster takes longer than the dashboard allows"
			} else if failed := planned.Scan.Errors; len(failed) > 0 && failed[0].Cause == scan.CauseScript && len(plan.lastRunErrors()) > 0 {
				// The page already has that error.
				plan.Unknown = "its script fails, and an incomplete scan acts on nothing"
			} else if err := checkComplete(planned, forbidden.Load()); err != nil {
				plan.Unknown = err.Error()
			} else {
				plan.fill(planned)
			}
			return nil
		})
	}
	return planning.Wait()
}

// checkComplete fails if the visitor could not see all that the controller may see.
func checkComplete(plan *run.Plan, anyReadForbidden bool) error {
	switch {
	case plan.Err != nil:
		return fmt.Errorf("the last Report cannot be read: %w", plan.Err)
	case !plan.Scan.Complete():
		// The advice to set skipKinds is meant for a controller that lacks a right. A visitor should not weaken the Cleaner to see its Plan.
		cause, _, _ := strings.Cut(plan.Scan.Errors[0].Message, ", or accept the gap")
		return errors.New("a scan with your rights is incomplete: " + cause)
	case anyReadForbidden && len(plan.Scan.SkippedKinds) > 0:
		return errors.New("you may not read everything, and skipKinds hides whether that matters for " + text.Some(plan.Scan.SkippedKinds, 5))
	}
	for i := range plan.Scan.Findings {
		finding := &plan.Scan.Findings[i]
		if closure := plan.Closures[finding.UID]; closure != nil && closure.Unreadable {
			return fmt.Errorf("what would go with %s cannot be read with your rights: %s", finding.ID, closure.Blocked)
		}
	}
	return nil
}

// whyControllerMayDiffer returns "" unless the Cleaner's status or its last Report suggests that the controller,
// with its own rights, would not come to the visitor's Plan.
func (s cleanerState) whyControllerMayDiffer(plan *run.Plan) string {
	ready := meta.FindStatusCondition(s.Status.Conditions, v1alpha1.ConditionReady)
	// The Plan applies the blast radius limit again, so a run that stopped at that limit is no cause for doubt.
	overLimit := ready != nil && ready.Reason == reasonActionBlocked && strings.HasPrefix(ready.Message, run.GuardBlastRadius)
	switch {
	case s.statusFailure() != "" && !overLimit:
		return "the controller reports a problem that a scan with your rights does not have: " + s.Failure()
	case s.Spec.OccurrenceThreshold > 1 && s.Status.Findings == nil && s.Status.LastRunTime != nil:
		return "the controller's first run continues the occurrence counts of k8s-cleaner, which the dashboard does not read"
	case s.Report == nil:
		return ""
	}
	// An edit resets the Ready condition, but gives the controller no new rights.
	for _, message := range s.Report.Spec.Errors {
		if strings.Contains(message, "forbidden") {
			return "the controller lacked a right in its last run: " + message
		}
	}
	for _, target := range plan.Targets() {
		last := s.Report.find(target.ID)
		if last != nil && last.UID == target.UID && last.Outcome == v1alpha1.OutcomeBlocked && strings.HasPrefix(last.OutcomeDetail, run.GuardClosure) {
			return fmt.Sprintf("the controller blocked %s in its last run, and a scan with your rights does not: %s", target.ID, last.OutcomeDetail)
		}
	}
	return ""
}

// forbiddenWatcher records whether the API server has answered any request with 403.
type forbiddenWatcher struct {
	next http.RoundTripper
	seen *atomic.Bool
}

func (w forbiddenWatcher) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusForbidden {
		w.seen.Store(true)
	}
	return response, err
}
