package cli

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"os"
	"strconv"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/controllers"
	"gleaner.dev/gleaner/internal/version"
	"gleaner.dev/gleaner/internal/web"
	"gleaner.dev/gleaner/knowledge"
	"gleaner.dev/gleaner/lua"
)

// maxLogLevel stays below the levels at which client-go logs request bodies, and with them Secret values.
const maxLogLevel = 6

func (a *app) controllerCommand() *cobra.Command {
	var flags controllerFlags
	command := &cobra.Command{
		Use:   "controller",
		Short: "Run Cleaners on their schedules",
		Long: "Run Cleaners on their schedules, and write their Reports.\n\n" +
			"Backups, recorded sets and the lease are in the namespace that NAMESPACE names, else in " + defaultGleanerNamespace + ".\n" +
			"Every flag of k8s-cleaner is accepted, klog's included. Those that are not listed here have no effect.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.runController(command.Context(), &flags) },
	}
	flags.add(command.Flags())
	return command
}

func (a *app) runController(ctx context.Context, flags *controllerFlags) error {
	options, err := flags.options()
	if err != nil {
		return err
	}
	if a.namespace() != "" {
		a.warn("-n has no effect on the controller: NAMESPACE names its own namespace, and each Cleaner those to scan")
	}
	options.Namespace = cmp.Or(os.Getenv("NAMESPACE"), defaultGleanerNamespace)
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	config.QPS, config.Burst = flags.qps, flags.burst

	logger := logr.FromSlogHandler(slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: slog.Level(-min(a.verbosity, maxLogLevel))}))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	options.Knowledge = knowledge.Load(flags.knowledge...)
	for _, fault := range options.Knowledge.Faults {
		logger.Error(fault, "Cannot read a knowledge pack, so every run is incomplete until it is mended and the controller restarts")
	}
	options.Lua = lua.NewPool(lua.Options{Memory: int64(flags.luaMemory), Reserved: options.Tenants.WorkerMemory()})
	defer options.Lua.Close()
	keepHeapWithin(options.Lua.Spare())
	if flags.enableWeb {
		dashboard := web.Options{
			Address:  net.JoinHostPort(flags.webHost, strconv.Itoa(flags.webPort)),
			ReadOnly: flags.webReadOnly || options.ReadOnly, Namespace: options.Namespace, Lua: options.Lua, Knowledge: options.Knowledge,
		}
		dashboard.TeamLabel, dashboard.Prices = options.TeamLabel, options.Prices
		options.Dashboard = func(ctx context.Context) error { return web.Serve(ctx, config, dashboard) }
	}
	logger.Info("Starting", "version", version.String(), "namespace", options.Namespace, "readOnly", options.ReadOnly, "selector", flags.selector)
	if err := controllers.Run(ctx, config, options); err != nil && ctx.Err() == nil {
		return err
	}
	return nil
}
