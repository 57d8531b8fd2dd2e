package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"gleaner.dev/gleaner/controllers"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/scan/signals"
)

// tenantFlags are the controller's switch and limits for NamespacedCleaners.
type tenantFlags struct {
	enabled                  bool
	plain                    controllers.TenantOptions
	hosts                    []string
	luaMemory, backupMaxSize byteSize
}

func (f *tenantFlags) add(flags *pflag.FlagSet) {
	o := &f.plain
	flags.BoolVar(&f.enabled, "namespaced-cleaners", false, "Also run NamespacedCleaners, each by impersonating a ServiceAccount of its namespace")
	flags.StringSliceVar(&f.hosts, "namespaced-allowed-hosts", nil, "The `HOSTS`, each HOST or HOST:PORT, that their notifications and metric sources may call (default: none)")
	flags.IntVar(&o.MaxCleaners, "namespaced-max-cleaners", 10, "How many NamespacedCleaners run in one namespace; the oldest do")
	flags.DurationVar(&o.MinInterval, "namespaced-min-interval", time.Minute, "The least time between two runs of one NamespacedCleaner")
	flags.DurationVar(&o.Timeout, "namespaced-timeout", 2*time.Minute, "The most that a NamespacedCleaner's spec.timeout gives it")
	flags.IntVar(&o.ConcurrentRuns, "namespaced-concurrent-runs", 3, "How many NamespacedCleaners run at once; a namespace has one run at a time")
	f.luaMemory, f.backupMaxSize = 64<<20, byteSize(backup.DefaultTeamMaxBytes)
	flags.Var(&f.luaMemory, "namespaced-lua-memory", "Memory budget of one script of a NamespacedCleaner")
	flags.Var(&f.backupMaxSize, "namespaced-backup-max-size", "Total size of the backups in one team's namespace")
}

// options returns nil without the switch.
func (f *tenantFlags) options() (*controllers.TenantOptions, error) {
	options := f.plain
	options.LuaMemory, options.BackupMaxBytes = int64(f.luaMemory), int64(f.backupMaxSize)
	var err error
	switch options.AllowedHosts, err = signals.AllowHosts(f.hosts...); {
	case err != nil:
		return nil, fmt.Errorf("--namespaced-allowed-hosts: %w", err)
	case options.MaxCleaners < 1 || options.ConcurrentRuns < 1:
		return nil, errors.New("--namespaced-max-cleaners and --namespaced-concurrent-runs must be at least 1")
	case options.MinInterval < 0:
		return nil, errors.New("--namespaced-min-interval must not be negative")
	case options.Timeout <= 0:
		return nil, errors.New("--namespaced-timeout must be positive, such as 2m")
	case !f.enabled:
		return nil, nil
	}
	return &options, nil
}
