// Package controllers runs Cleaners on their schedules, and keeps their status, Reports and metrics.
package controllers

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	runtimesource "sigs.k8s.io/controller-runtime/pkg/source"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/k8scleaner"
	"gleaner.dev/gleaner/internal/output/metrics"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/signals"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/source/audit"
	"gleaner.dev/gleaner/internal/source/desired"
	"gleaner.dev/gleaner/reports"
)

const (
	// shutdownTimeout fits in a Pod's default grace period.
	shutdownTimeout = 25 * time.Second
	pruneEvery      = time.Hour
)

// Run serves Cleaners until the context ends or the lease is lost. A process may call it once, and must exit when it returns.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	if options.Namespace == "" || options.Lua == nil {
		return errors.New("the controller needs a namespace and a Lua pool")
	}
	if options.Selector == nil {
		options.Selector = labels.Everything()
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), tenancy.AddToScheme(scheme)); err != nil {
		return err
	}
	direct, err := client.New(config, client.Options{Scheme: scheme, FieldOwner: "gleaner"})
	if err != nil {
		return err
	}
	if options.UpdateCRDs {
		if err := updateCRDs(ctx, direct, options.Tenants != nil); err != nil {
			return err
		}
	}
	if err := checkCRDs(direct, options.Tenants != nil); err != nil {
		return err
	}
	mgr, err := manager.New(config, managerOptions(direct, options))
	if err != nil {
		return err
	}
	if err := register(mgr, direct, options); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func managerOptions(direct client.Client, options Options) manager.Options {
	lease := cmp.Or(options.LeaseDuration, 15*time.Second)
	managed := manager.Options{
		Scheme: direct.Scheme(),
		Cache: cache.Options{
			DefaultLabelSelector: options.Selector, SyncPeriod: new(cmp.Or(options.SyncPeriod, 10*time.Hour)),
		},
		HealthProbeBindAddress:  options.HealthAddress,
		Metrics:                 metricsserver.Options{BindAddress: cmp.Or(options.MetricsAddress, "0"), SecureServing: !options.InsecureMetrics},
		GracefulShutdownTimeout: new(shutdownTimeout),

		LeaderElection:                options.LeaderElect,
		LeaderElectionID:              leaseName(options.Selector),
		LeaderElectionNamespace:       options.Namespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 &lease,
		RenewDeadline:                 new(lease * 2 / 3),
		RetryPeriod:                   new(lease * 2 / 15),
	}
	if options.Tenants != nil {
		managed.Cache.ByObject = tenantCache()
	}
	if !options.InsecureMetrics {
		managed.Metrics.FilterProvider = func(*rest.Config, *http.Client) (metricsserver.Filter, error) {
			return func(log logr.Logger, next http.Handler) (http.Handler, error) {
				return metrics.RequireAuthorization(direct, log, next), nil
			}, nil
		}
	}
	return managed
}

func leaseName(selector labels.Selector) string {
	if selector.Empty() {
		return "gleaner"
	}
	digest := sha256.Sum256([]byte(selector.String()))
	return fmt.Sprintf("gleaner-%x", digest[:5])
}

func register(mgr manager.Manager, direct client.Client, options Options) error {
	backups := backup.NewSecretStore(direct, options.Namespace, backup.StoreOptions{Retention: options.BackupRetention, MaxBytes: options.BackupMaxBytes})
	series := metrics.New(runtimemetrics.Registry, k8scleaner.NewMetrics(runtimemetrics.Registry))
	r, err := newReconciler(mgr, direct, backups, series, options)
	if err != nil {
		return err
	}
	takeover := k8scleaner.NewTakeover(mgr.GetCache(), direct, r.reports, options.Namespace)
	r.cleaners = takeover
	err = newController(mgr, options.Reconciles).
		For(&v1alpha1.Cleaner{}).
		WatchesRawSource(runtimesource.Func(r.runs.connect)).
		Complete(takeover.Wrap(&clusterWide{reconciler: r, cache: takeover, series: series, exported: map[string]types.UID{}}, r.runs.running))
	err = errors.Join(err, mgr.Add(r.runs), mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping))
	if !options.ReadOnly {
		err = errors.Join(err, mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			return expire(ctx, backups, r.runner, cmp.Or(options.BackupRetention, backup.DefaultRetention))
		})))
	}
	if options.Tenants != nil {
		err = errors.Join(err, registerTenants(mgr, direct, options))
	}
	if options.Dashboard != nil {
		err = errors.Join(err, mgr.Add(everyReplica(options.Dashboard)))
	}
	return err
}

func newController(mgr manager.Manager, workers int) *builder.Builder {
	return builder.ControllerManagedBy(mgr).
		WithLogConstructor(func(request *reconcile.Request) logr.Logger {
			switch {
			case request == nil:
				return mgr.GetLogger()
			case request.Namespace != "":
				return mgr.GetLogger().WithValues("namespace", request.Namespace, "cleaner", request.Name)
			}
			return mgr.GetLogger().WithValues("cleaner", request.Name)
		}).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			// After an error the retry replaces the timer for the next scheduled run, so a long back-off would delay that run.
			RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](100*time.Millisecond, recheckAfter),
		})
}

func newReconciler(mgr manager.Manager, direct client.Client, backups backup.Store, series observer, options Options) (*reconciler, error) {
	cluster, err := source.NewCluster(mgr.GetConfig())
	if err != nil {
		return nil, err
	}
	engine := &scan.Engine{Source: cluster, Lua: options.Lua, Knowledge: options.Knowledge, MaxHeld: options.MaxHeld, MetricHosts: signals.AllowAllHosts()}
	engine.TeamLabel, engine.Prices = options.TeamLabel, options.Prices
	engine.Audit = audit.Stored(cluster, options.Namespace)
	scanOptions := scan.Options{Desired: desired.NewStore(direct, options.Namespace).List}
	if prints := mgr.GetLogger().V(1); prints.Enabled() {
		scanOptions.Print = func(cleaner, line string) { prints.Info("Script printed", "cleaner", cleaner, "line", line) }
	}
	core, err := corev1client.NewForConfig(mgr.GetConfig())
	if err != nil {
		return nil, err
	}
	store := reports.NewStore(direct, reports.Options{ResourceAsObject: options.ResourceAsObject, AtOnce: options.ReportWriters, API: core.RESTClient()})
	runner, err := run.New(mgr.GetConfig(), run.Options{
		Engine: engine, Scan: scanOptions, ShareReads: true, Namespace: options.Namespace, ReadOnly: options.ReadOnly,
		Backups: backups, HoldVolumesFor: options.BackupRetention, Reports: store,
	})
	if err != nil {
		return nil, err
	}
	recorder := mgr.GetEventRecorder("gleaner")
	return &reconciler{
		options: options,
		now:     engine.Time,
		client:  direct,
		events: func(_ context.Context, cleaner *v1alpha1.Cleaner, eventType, reason, note string) {
			recorder.Eventf(cleaner, nil, eventType, reason, "Run", "%s", note)
		},
		runs:     newRuns(),
		engine:   engine,
		runner:   runner,
		reports:  store,
		notifier: notify.New(direct, notify.Options{ClusterName: options.ClusterName, Namespace: options.Namespace, TeamLabel: options.TeamLabel}),
		peers:    clusterPeers(direct, options.Namespace, store),
		metrics:  series,
	}, nil
}

// expire removes old backups, and ends the holds on volumes that belonged to them.
func expire(ctx context.Context, backups *backup.SecretStore, runner *run.Runner, retention time.Duration) error {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := backups.Prune(ctx); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot remove expired backups")
		}
		if err := runner.EndExpiredHolds(ctx); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot end the expired holds on volumes")
		}
	}, min(pruneEvery, max(retention/10, time.Second)))
	return nil
}

// everyReplica is a task that runs on every replica, not only on the leader.
type everyReplica func(context.Context) error

func (f everyReplica) Start(ctx context.Context) error { return f(ctx) }

func (everyReplica) NeedLeaderElection() bool { return false }
