// Package testcluster runs a real control plane on loopback, for tests, the demo and benchmarks.
package testcluster

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
)

// Namespace is the controller's namespace. It exists when Options.CRDs is set.
const Namespace = "gleaner-system"

// Options describe a control plane. The zero value is an empty cluster with nothing of Gleaner's installed.
type Options struct {
	// CRDs installs Cleaner and Report, and creates Namespace.
	CRDs bool
	// APIServerFlags are set on kube-apiserver, without their dashes.
	APIServerFlags map[string]string
	// Etcd is the path of an etcd to use in place of the pinned one.
	Etcd string
	// EtcdFlags are set on etcd, without their dashes.
	EtcdFlags map[string]string
}

// Cluster is a running etcd and kube-apiserver, with clients that have administrator rights.
type Cluster struct {
	Config *rest.Config
	// Client is uncached, and knows the built-in kinds, CRDs, Cleaner and Report.
	Client client.WithWatch
	// Kubeconfig is the path of a file.
	Kubeconfig string

	env    *envtest.Environment
	dir    string
	binary func() (string, error)
}

// Start launches a control plane that ends with the test. If that fails, so does the test. Only -short skips it.
func Start(t testing.TB, options Options) *Cluster {
	t.Helper()
	skipIfShort(t)
	cluster, err := Launch(options)
	if err != nil {
		t.Fatalf("start a control plane: %v", err)
	}
	t.Cleanup(func() {
		if err := cluster.Stop(); err != nil {
			t.Errorf("stop the control plane: %v", err)
		}
	})
	return cluster
}

// Launch starts a control plane that the caller stops.
func Launch(options Options) (*Cluster, error) {
	// With no logger, controller-runtime prints a stack trace once the process is 30 seconds old.
	log.SetLogger(logr.New(log.NullLogSink{}))
	env, err := environment(options)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "gleaner-cluster-")
	if err != nil {
		return nil, err
	}
	cluster := &Cluster{env: env, dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig"), binary: sync.OnceValues(BuildBinary)}
	if err := cluster.start(options); err != nil {
		return nil, errors.Join(err, cluster.Stop())
	}
	return cluster, nil
}

func environment(options Options) (*envtest.Environment, error) {
	paths := map[string]string{}
	for _, name := range []string{"etcd", "kube-apiserver", "kubectl"} {
		path, err := FindTool(name)
		if err != nil {
			return nil, err
		}
		paths[name] = path
	}
	if options.Etcd != "" {
		paths["etcd"] = options.Etcd
	}
	server := &envtest.APIServer{Path: paths["kube-apiserver"]}
	for flag, value := range options.APIServerFlags {
		server.Configure().Set(flag, value)
	}
	etcd := &envtest.Etcd{Path: paths["etcd"]}
	for flag, value := range options.EtcdFlags {
		etcd.Configure().Set(flag, value)
	}
	const startTimeout = 5 * time.Minute
	env := &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{APIServer: server, Etcd: etcd, KubectlPath: paths["kubectl"]},
		ControlPlaneStartTimeout: startTimeout,
		ControlPlaneStopTimeout:  startTimeout,
		// USE_EXISTING_CLUSTER must never point tests that delete things at a real cluster.
		UseExistingCluster: new(false),
	}
	if options.CRDs {
		root, err := Root()
		if err != nil {
			return nil, err
		}
		env.CRDInstallOptions = envtest.CRDInstallOptions{Paths: []string{filepath.Join(root, "config", "crd", "bases")}, ErrorIfPathMissing: true, MaxTime: startTimeout}
	}
	return env, nil
}

func (c *Cluster) start(options Options) error {
	var err error
	if c.Config, err = c.env.Start(); err != nil {
		return err
	}
	if err := os.WriteFile(c.Kubeconfig, c.env.KubeConfig, 0o600); err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), tenancy.AddToScheme(scheme)); err != nil {
		return err
	}
	c.Config.WarningHandler = rest.NoWarnings{}
	if c.Client, err = client.NewWithWatch(c.Config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	if options.CRDs {
		if output := c.Exec(Command{Tool: "kubectl", Args: []string{"create", "namespace", Namespace}}); output.Err != nil {
			return output.Err
		}
	}
	return nil
}

// Stop ends the control plane and removes its files.
func (c *Cluster) Stop() error {
	return errors.Join(c.env.Stop(), os.RemoveAll(c.dir))
}

// User returns the connection and the kubeconfig path of a new user, who has no rights until a binding grants some.
func (c *Cluster) User(t testing.TB, name string) (*rest.Config, string) {
	t.Helper()
	user, err := c.env.AddUser(envtest.User{Name: name}, &rest.Config{QPS: c.Config.QPS, Burst: c.Config.Burst})
	if err != nil {
		t.Fatal(err)
	}
	kubeconfig, err := user.KubeConfig()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), fmt.Sprintf("kubeconfig-%x", name))
	if err := os.WriteFile(path, kubeconfig, 0o600); err != nil {
		t.Fatal(err)
	}
	return user.Config(), path
}
