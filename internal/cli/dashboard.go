package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/internal/web"
	"gleaner.dev/gleaner/lua"
)

func (a *app) dashboardCommand() *cobra.Command {
	var (
		store    storeFlags
		impact   impactFlags
		address  string
		port     uint16
		readOnly bool
	)
	command := &cobra.Command{
		Use:   "dashboard",
		Short: "Browse findings, Cleaners and backups in a browser",
		Long: `Serves the dashboard on this machine, with the rights of your kubeconfig, until you press Ctrl-C.
It shows the Reports that the controller has written. The link that it prints lets one browser in, once.`,
		Example: "  gleaner dashboard\n  gleaner dashboard --context production --read-only",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			prices, err := impact.load()
			if err != nil {
				return err
			}
			config, err := a.restConfig()
			if err != nil {
				return err
			}
			reader, err := newClient(config)
			if err != nil {
				return err
			}
			// Only an unreachable cluster stops the command. The pages explain other errors, such as a missing right.
			if err := reader.List(command.Context(), &v1alpha1.CleanerList{}, client.Limit(1)); err != nil {
				if unreachable, ok := errors.AsType[*url.Error](err); ok {
					return fmt.Errorf("cannot reach the cluster at %s: %w", config.Host, unreachable.Err)
				}
			}
			pool := lua.NewPool(lua.Options{})
			defer pool.Close()
			options := web.Options{
				Address: net.JoinHostPort(address, strconv.Itoa(int(port))), ReadOnly: readOnly,
				Namespace: store.resolve(command.Context(), reader), Lua: pool, TeamLabel: impact.teamLabel, Prices: prices,
			}
			options.HomeNamespace, _, _ = a.kube.ToRawKubeConfigLoader().Namespace() // Without one, a team member types it in.
			options.Context, options.ClusterFlags = a.clusterInUse()
			return web.ServeLocal(command.Context(), config, options, func(link string) {
				fmt.Fprintln(a.stderr, "Open this link, which works once. Ctrl-C stops the dashboard.")
				fmt.Fprintln(a.stdout, link)
			})
		},
	}
	flags := command.Flags()
	store.add(flags)
	impact.add(flags)
	flags.StringVar(&address, "address", "127.0.0.1", "Loopback address to listen on")
	flags.Uint16Var(&port, "port", 0, "Port to listen on (default: a free one)")
	flags.BoolVar(&readOnly, "read-only", false, "Refuse every write")
	return command
}

// clusterInUse returns the context, and the flags that lead a pasted command to the same cluster after the user has switched to another.
func (a *app) clusterInUse() (context, flags string) {
	raw, _ := a.kube.ToRawKubeConfigLoader().RawConfig() // The kubeconfig cannot fail to load here, because the command has connected with it.
	context = cmp.Or(*a.kube.Context, raw.CurrentContext)
	kubeconfig := *a.kube.KubeConfig
	if absolute, err := filepath.Abs(kubeconfig); err == nil && kubeconfig != "" {
		kubeconfig = absolute
	}
	for _, flag := range [][2]string{{"kubeconfig", kubeconfig}, {"context", context}, {"cluster", *a.kube.ClusterName}, {"server", *a.kube.APIServer}} {
		if flag[1] != "" {
			flags += " --" + flag[0] + "=" + text.ShellWord(flag[1])
		}
	}
	return cmp.Or(*a.kube.APIServer, *a.kube.ClusterName, context), flags
}
