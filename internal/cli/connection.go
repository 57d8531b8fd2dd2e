package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/internal/version"
)

const defaultGleanerNamespace = "gleaner-system"

// The request rate of the CLI and of the controller, unless their flags set another.
const (
	defaultQPS   = 100
	defaultBurst = 300
)

// restConfig connects as kubectl would, but never falls back to localhost:8080.
func (a *app) restConfig() (*rest.Config, error) {
	if err := a.checkOneContext(); err != nil {
		return nil, err
	}
	return connect(a.kube)
}

func connect(flags *genericclioptions.ConfigFlags) (*rest.Config, error) {
	loader := flags.ToRawKubeConfigLoader()
	raw, err := loader.RawConfig()
	if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	config, err := loader.ClientConfig()
	fellBack := err == nil && *flags.APIServer == "" && config.Host == clientcmd.ClusterDefaults.Server
	switch {
	case clientcmd.IsEmptyConfig(err) || fellBack && len(raw.Clusters) == 0:
		return nil, errors.New("no kubeconfig found: set KUBECONFIG or pass --kubeconfig")
	case fellBack && raw.CurrentContext == "" && *flags.Context == "":
		return nil, errors.New("the kubeconfig has no current context: pass --context")
	case *flags.Context != "" && raw.Contexts[*flags.Context] == nil:
		return nil, fmt.Errorf("the kubeconfig has no context %q%s", *flags.Context, text.Suggest(*flags.Context, slices.Sorted(maps.Keys(raw.Contexts))))
	case err != nil:
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	config.QPS, config.Burst = defaultQPS, defaultBurst
	config.UserAgent = "gleaner/" + version.String()
	// A scan lists deprecated kinds too, and the API server's warnings about them would only be noise.
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

// newClient returns an uncached client that knows the built-in kinds, Cleaner and Report.
func newClient(config *rest.Config) (client.WithWatch, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), tenancy.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	// With no logger of its own, a client prints a stack trace about the missing global one.
	return client.NewWithWatch(config, client.Options{Scheme: scheme, Log: logr.New(log.NullLogSink{})})
}

// namespace returns -n. Empty means all namespaces, whatever the context says.
func (a *app) namespace() string { return *a.kube.Namespace }

// storeFlags finds the controller's namespace, which holds backups and recorded sets.
type storeFlags struct{ namespace string }

func (f *storeFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.namespace, "gleaner-namespace", "", "Namespace of the controller (default: from a Cleaner's status, else "+defaultGleanerNamespace+")")
}

func (f *storeFlags) resolve(ctx context.Context, reader client.Reader) string {
	if f.namespace != "" {
		return f.namespace
	}
	var cleaners v1alpha1.CleanerList
	// Without the CRD, or the right to list Cleaners, the default is the best answer there is.
	if err := reader.List(ctx, &cleaners, client.Limit(50)); err == nil {
		for _, cleaner := range cleaners.Items {
			if cleaner.Status.Namespace != "" {
				return cleaner.Status.Namespace
			}
		}
	}
	return defaultGleanerNamespace
}
