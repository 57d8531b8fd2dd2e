package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"

	"gleaner.dev/gleaner/controllers"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/k8scleaner"
)

type controllerFlags struct {
	plain                    controllers.Options
	selector, resourceFormat string
	luaMemory, backupMaxSize byteSize
	qps                      float32
	burst, webPort           int
	impact                   impactFlags
	tenants                  tenantFlags
	knowledge                []string
	webHost                  string
	enableWeb, webReadOnly   bool
}

func (f *controllerFlags) add(flags *pflag.FlagSet) {
	o := &f.plain
	flags.BoolVar(&o.ReadOnly, "read-only", false, "Run every Cleaner as Scan, whatever its action")
	flags.BoolVar(&o.LeaderElect, "leader-elect", false, "Run Cleaners only while holding a lease, so that several replicas are safe")
	flags.DurationVar(&o.LeaseDuration, "leader-elect-lease-duration", 15*time.Second, "How long the other replicas wait for a leader that has died")
	flags.StringVar(&f.selector, "cleaner-selector", "", "Serve only the Cleaners that match this label `SELECTOR`; each selector has its own lease")
	flags.BoolVar(&o.UpdateCRDs, "update-crds", true, "Bring Gleaner's CRDs up to date at start")
	flags.StringVar(&o.ClusterName, "cluster-name", "", "The `NAME` of this cluster in notifications")
	flags.Var(&f.luaMemory, "lua-memory", "Memory budget of one script, such as 1Gi (default 256Mi)")
	addKnowledgeFlag(flags, &f.knowledge)
	flags.StringVar(&f.resourceFormat, "report-resource-format", "string", "How a Report names each object in its resource field: string (of JSON) or object")
	flags.BoolVar(&o.PolicyReports, "policy-reports", false, "Also write findings as PolicyReports")
	f.impact.add(flags)
	o.BackupRetention = backup.DefaultRetention
	flags.Var((*longDuration)(&o.BackupRetention), "backup-retention", "How long backups are kept, such as 30d")
	f.backupMaxSize = byteSize(backup.DefaultMaxBytes)
	flags.Var(&f.backupMaxSize, "backup-max-size", "Total size of all backups; a full store blocks actions")
	f.tenants.add(flags)

	flags.StringVar(&o.HealthAddress, "health-addr", ":9440", "The `ADDRESS` of /healthz and /readyz; 0 turns them off")
	flags.StringVar(&o.MetricsAddress, "diagnostics-address", ":8443", "The `ADDRESS` of /metrics, served over HTTPS to those whom RBAC allows; 0 turns it off")
	flags.BoolVar(&o.InsecureMetrics, "insecure-diagnostics", false, "Serve /metrics over HTTP to anyone")
	flags.BoolVar(&f.enableWeb, "enable-web", false, "Serve the dashboard")
	flags.StringVar(&f.webHost, "web-host", "", "The `IP` address of the dashboard (default: all of them)")
	flags.IntVar(&f.webPort, "web-port", 9080, "The `PORT` of the dashboard")
	flags.BoolVar(&f.webReadOnly, "web-read-only", false, "Refuse every change through the dashboard")

	flags.Float32Var(&f.qps, "kube-api-qps", defaultQPS, "Requests per second to the API server")
	flags.IntVar(&f.burst, "kube-api-burst", defaultBurst, "Requests that may exceed that rate at once")
	flags.IntVar(&o.ReportWriters, "worker-number", 5, "How many Reports are read or written at once")
	flags.IntVar(&o.Reconciles, "concurrent-reconciles", 10, "How many Cleaners are checked and scheduled at once")
	flags.DurationVar(&o.SyncPeriod, "sync-period", 10*time.Minute, "How often every Cleaner is checked without cause")
	flags.AddFlagSet(k8scleaner.IgnoredFlags())
}

func (f *controllerFlags) options() (controllers.Options, error) {
	options := f.plain
	options.ResourceAsObject = f.resourceFormat == "object"
	options.MaxHeld, options.BackupMaxBytes = int64(f.luaMemory), int64(f.backupMaxSize)
	options.TeamLabel = f.impact.teamLabel
	var err error
	if options.Prices, err = f.impact.load(); err != nil {
		return options, err
	}
	if options.Tenants, err = f.tenants.options(); err != nil {
		return options, err
	}
	if options.Selector, err = labels.Parse(f.selector); err != nil {
		return options, fmt.Errorf("--cleaner-selector %q: %w", f.selector, err)
	}
	switch {
	case f.resourceFormat != "string" && f.resourceFormat != "object":
		err = fmt.Errorf("--report-resource-format is %q: use string or object", f.resourceFormat)
	case options.BackupRetention <= 0:
		err = errors.New("--backup-retention must be positive, such as 14d")
	case options.LeaseDuration < time.Second:
		err = errors.New("--leader-elect-lease-duration must be at least 1s")
	case f.qps <= 0 || f.burst < 1:
		err = errors.New("--kube-api-qps and --kube-api-burst must be positive")
	case options.ReportWriters < 1 || options.Reconciles < 1:
		err = errors.New("--worker-number and --concurrent-reconciles must be at least 1")
	case f.webPort < 1 || f.webPort > 65535:
		err = fmt.Errorf("--web-port %d is not a port", f.webPort)
	}
	return options, err
}
