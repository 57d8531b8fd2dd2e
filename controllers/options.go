package controllers

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/scan/signals"
	"gleaner.dev/gleaner/knowledge"
	"gleaner.dev/gleaner/lua"
)

// Options configure the controller. Namespace and Lua are required.
type Options struct {
	// Namespace is the controller's own. It holds backups, recorded sets and the lease.
	Namespace string
	// Lua runs the scripts. The caller closes it.
	Lua *lua.Pool
	// Knowledge is what is known of other projects. Nil means the built-in packs.
	Knowledge *knowledge.Base
	// MaxHeld limits the compressed bytes that all runs together keep for scripts. It is at least 256 MiB.
	MaxHeld int64
	// Selector chooses the Cleaners to serve. Nil means all. Each selector has a lease of its own.
	Selector    labels.Selector
	LeaderElect bool
	// LeaseDuration is how long a dead leader goes unnoticed. Zero means 15 seconds.
	LeaseDuration time.Duration
	// ReadOnly runs every Cleaner as Scan.
	ReadOnly bool
	// UpdateCRDs brings the CRDs to this build's schema at start.
	UpdateCRDs bool

	// Tenants, if set, has the controller serve NamespacedCleaners too.
	Tenants *TenantOptions

	// TeamLabel and Prices are those of scan.Engine.
	TeamLabel string
	Prices    *impact.Prices
	// ClusterName heads each notification.
	ClusterName string
	// ResourceAsObject writes a finding's resource as an object instead of a JSON string.
	ResourceAsObject bool
	// PolicyReports also writes findings as PolicyReports.
	PolicyReports bool
	// BackupRetention and BackupMaxBytes bound the backups. Zero means the default.
	BackupRetention time.Duration
	BackupMaxBytes  int64

	// HealthAddress serves /healthz and /readyz, and MetricsAddress /metrics. Empty or "0" turns one off.
	HealthAddress, MetricsAddress string
	// InsecureMetrics serves plain HTTP to anyone, instead of HTTPS to those whom RBAC allows.
	InsecureMetrics bool
	// Dashboard, if set, runs on every replica until its context ends.
	Dashboard func(context.Context) error

	// Reconciles and ReportWriters bound how many Cleaners are reconciled, and Reports read or written, at once. The least is 1.
	Reconciles, ReportWriters int
	// SyncPeriod is how often every Cleaner is reconciled even if nothing has changed. Zero means ten hours.
	SyncPeriod time.Duration
}

// TenantOptions limit NamespacedCleaners. MaxCleaners, ConcurrentRuns and Timeout must be positive.
type TenantOptions struct {
	// AllowedHosts are those that their notifications and metric sources may call. The zero value allows none.
	AllowedHosts signals.AllowedHosts
	// MaxCleaners is how many run in one namespace, and ConcurrentRuns how many namespaces have a run at the same time.
	MaxCleaners, ConcurrentRuns int
	// MinInterval is the least time between the starts of one Cleaner's runs, and Timeout the most that spec.timeout gives.
	MinInterval, Timeout time.Duration
	// LuaMemory is the budget of one script, and of the compressed objects that one run keeps for its scripts.
	LuaMemory int64
	// BackupMaxBytes bounds the backups of one namespace. Zero means the default.
	BackupMaxBytes int64
}

// WorkerMemory returns the most memory that the Lua workers of all NamespacedCleaners use together.
func (o *TenantOptions) WorkerMemory() int64 {
	if o == nil {
		return 0
	}
	return int64(o.ConcurrentRuns)*lua.SingleSize(o.LuaMemory) + lua.SingleSize(0)
}

func (o *TenantOptions) allowedHosts() signals.AllowedHosts {
	return o.AllowedHosts.WithAdvice("an administrator can add it to the controller's --namespaced-allowed-hosts")
}
