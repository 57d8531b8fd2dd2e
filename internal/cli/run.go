package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/reports"
)

const (
	runPollEvery = 250 * time.Millisecond
	// runPickupTimeout is how long an idle Cleaner may go without the controller answering.
	runPickupTimeout = time.Minute
)

func (a *app) runCommand() *cobra.Command {
	var (
		flags   reportFlags
		timeout time.Duration
	)
	command := &cobra.Command{
		Use:   "run NAME",
		Short: "Have the controller run a Cleaner now, and print its Report",
		Long: "Have the controller run a Cleaner now, wait for it, and print its Report.\n" +
			"The run takes the Cleaner's action, Delete included. To look without acting, use gleaner scan.\n" +
			"With -n, NAME is a NamespacedCleaner of that namespace. Its run may have to wait for its turn.",
		Example: "  gleaner run unused-configmaps\n  gleaner run old-jobs -n shop",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`name one Cleaner to run; "kubectl get cleaners" lists them`)
			}
			return nil
		},
		ValidArgsFunction: a.completeCleanerNames,
		RunE: func(command *cobra.Command, args []string) error {
			kube, err := a.reportClient(&flags)
			if err != nil {
				return err
			}
			return a.runAndPrint(command.Context(), kube, args[0], &flags, timeout)
		},
	}
	flags.add(command.Flags())
	command.Flags().Var((*longDuration)(&timeout), "timeout", "How long to wait (default: twice the Cleaner's own timeout, and a minute)")
	return command
}

func (a *app) runAndPrint(ctx context.Context, kube client.Client, name string, flags *reportFlags, timeout time.Duration) error {
	cleaner, err := getRunnable(ctx, kube, a.namespace(), name)
	if err != nil {
		return err
	}
	if cleaner.Spec.Suspend {
		return fmt.Errorf("%s is suspended: set spec.suspend to false first", name)
	}
	if timeout <= 0 {
		// The default allows for two runs, because one that is under way must end before ours starts.
		timeout = 2*cleaner.Spec.RunTimeout() + runPickupTimeout
	}
	wait := &runWait{kube: kube, cleaner: cleaner, progress: a.newProgress(), timeout: timeout, started: time.Now()}
	err = wait.perform(ctx)
	wait.progress.clear()
	if err != nil {
		return err
	}

	var failure error
	if ready := meta.FindStatusCondition(wait.cleaner.Status.Conditions, v1alpha1.ConditionReady); ready != nil && ready.Status == metav1.ConditionFalse {
		failure = errors.New(ready.Message)
	}
	report, err := reportOfRun(ctx, kube, cleaner)
	if err != nil || failure != nil && report.Spec.ScanTime.Before(wait.cleaner.Status.LastRunTime) {
		return fmt.Errorf("the run left no Report: %w", cmp.Or(failure, err))
	}
	err = a.printReports(flags, report)
	if failure != nil {
		return failure
	}
	return err
}

// getRunnable reads a Cleaner, or with a namespace a NamespacedCleaner.
func getRunnable(ctx context.Context, kube client.Reader, namespace, name string) (*v1alpha1.Cleaner, error) {
	if namespace == "" {
		cleaner, err := getCleaner(ctx, kube, name)
		if apierrors.IsForbidden(err) {
			err = fmt.Errorf("%w; for a NamespacedCleaner, pass -n NAMESPACE", err)
		}
		return cleaner, err
	}
	var stored tenancy.NamespacedCleaner
	err := kube.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &stored)
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("the namespace %s has no NamespacedCleaner %q, and -n cannot narrow a run of a Cleaner, whose selectors say where it looks and acts", namespace, name)
	}
	return stored.Cleaner(), err
}

func reportOfRun(ctx context.Context, kube client.Client, cleaner *v1alpha1.Cleaner) (*v1alpha1.Report, error) {
	if cleaner.Namespace != "" {
		return reports.NewNamespacedStore(kube, cleaner.Namespace, reports.Options{}).Load(ctx, cleaner.Name)
	}
	found, err := loadReports(ctx, kube, []string{cleaner.Name})
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// runWait asks for one run and follows it through the Cleaner's status.
type runWait struct {
	kube     client.Client
	cleaner  *v1alpha1.Cleaner
	progress *progress
	timeout  time.Duration
	started  time.Time
}

func (w *runWait) perform(ctx context.Context) error {
	// The controller ignores run-now on a Cleaner that it has not reconciled yet, so wait for that first.
	if err := w.until(ctx, "Waiting for the controller", func() bool { return w.cleaner.Status.ObservedGeneration == w.cleaner.Generation }); err != nil {
		return err
	}
	if status := w.cleaner.Status; status.NextScheduleTime == nil && status.FailureMessage != nil {
		return fmt.Errorf("%s cannot run: %s", w.cleaner.Name, *status.FailureMessage)
	}

	generation := w.cleaner.Generation
	if err := w.annotate(ctx, time.Now().UTC().Format(time.RFC3339Nano)); err != nil {
		return fmt.Errorf("ask for the run: %w", err)
	}
	// The live annotation is compared, not our value, so that a run which someone else asks for at the same time counts too.
	if err := w.until(ctx, "Waiting for the run to start", func() bool {
		return w.cleaner.Status.LastRunNow == w.cleaner.Annotations[v1alpha1.RunNowAnnotation]
	}); err != nil {
		return errors.Join(err, w.withdraw(ctx))
	}
	mine := w.cleaner.Status.ActiveRun
	if err := w.until(ctx, "Running", func() bool {
		active := w.cleaner.Status.ActiveRun
		return mine == nil || active == nil || active.ID != mine.ID && active.Interruptions == 0
	}); err != nil {
		return err
	}
	if w.cleaner.Generation != generation {
		return fmt.Errorf("%s was edited, which cancels its run", w.cleaner.Name)
	}
	return nil
}

// withdraw takes back a request that was not served, so that it does not fire when a controller turns up days later.
func (w *runWait) withdraw(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	return client.IgnoreNotFound(w.annotate(ctx, ""))
}

// annotate sets the request for a run, or with "" removes it.
func (w *runWait) annotate(ctx context.Context, request string) error {
	var stored client.Object = w.cleaner
	namespaced := &tenancy.NamespacedCleaner{ObjectMeta: w.cleaner.ObjectMeta}
	if namespaced.Namespace != "" {
		stored = namespaced
	}
	patch := client.MergeFrom(stored.DeepCopyObject().(client.Object))
	annotations := map[string]string{}
	maps.Copy(annotations, stored.GetAnnotations())
	if annotations[v1alpha1.RunNowAnnotation] = request; request == "" {
		delete(annotations, v1alpha1.RunNowAnnotation)
	}
	stored.SetAnnotations(annotations)
	err := w.kube.Patch(ctx, stored, patch)
	if namespaced.Namespace != "" {
		w.cleaner = namespaced.Cleaner()
	}
	return err
}

func (w *runWait) until(ctx context.Context, doing string, done func() bool) error {
	for idleSince := time.Now(); !done(); {
		w.progress.show("%s (%s)", doing, time.Since(w.started).Round(time.Second))
		running := w.cleaner.Status.ActiveRun != nil
		switch {
		case running && time.Since(w.started) > w.timeout:
			return fmt.Errorf("%s is still running after %s; gleaner report will have the result", w.cleaner.Name, w.timeout)
		case running:
			idleSince = time.Now()
		case time.Since(w.started) > w.timeout || time.Since(idleSince) > runPickupTimeout:
			needs := "on Gleaner's CRDs, with"
			if w.cleaner.Namespace != "" {
				needs = "with --namespaced-cleaners and"
			}
			return fmt.Errorf("no controller has taken up %s: is one running, %s a --cleaner-selector that matches it?", w.cleaner.Name, needs)
		}
		select {
		case <-ctx.Done():
			return errors.New("stopped waiting; a run that has started goes on")
		case <-time.After(runPollEvery):
		}
		current, err := getRunnable(ctx, w.kube, w.cleaner.Namespace, w.cleaner.Name)
		if err != nil {
			return err
		}
		w.cleaner = current
	}
	return nil
}
