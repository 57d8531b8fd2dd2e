// Package testchart installs the chart with the real helm, and runs the controller as its Deployment would.
package testchart

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// Release is the chart in one namespace of a cluster.
type Release struct {
	*testcluster.Cluster
	Name, Namespace string
}

// Controller is a running controller, and the address of its metrics.
type Controller struct {
	*testcluster.Process
	Metrics string
	// Web is the URL of the dashboard, if the release has one and leaves its host open.
	Web string
}

// Start launches an empty cluster for a release with the usual names.
func Start(t testing.TB) Release {
	t.Helper()
	return Release{Cluster: testcluster.Start(t, testcluster.Options{}), Name: "gleaner", Namespace: testcluster.Namespace}
}

// Helm runs a helm command for this release and the chart, with values given as YAML.
func (r Release) Helm(t testing.TB, verb, values string, flags ...string) testcluster.Output {
	t.Helper()
	args := []string{verb, r.Name, testcluster.Path(t, "charts", "gleaner"), "--namespace", r.Namespace, "--values", "-"}
	return r.Exec(testcluster.Command{Tool: "helm", Args: append(args, flags...), Stdin: values + "\n"})
}

// Install installs or upgrades the release, and returns the notes.
func (r Release) Install(t testing.TB, values string) string {
	t.Helper()
	output := r.Helm(t, "upgrade", values, "--install", "--create-namespace", "--reset-values")
	if output.Err != nil {
		t.Fatal(output.Err)
	}
	return output.Stdout
}

// Deployment reads a Deployment from the release's namespace.
func (r Release) Deployment(t testing.TB, name string) *appsv1.Deployment {
	t.Helper()
	var deployment appsv1.Deployment
	if err := r.Client.Get(t.Context(), client.ObjectKey{Namespace: r.Namespace, Name: name}, &deployment); err != nil {
		t.Fatal(err)
	}
	return &deployment
}

// Token returns a token of a ServiceAccount in the release's namespace.
func (r Release) Token(t testing.TB, account string) string {
	t.Helper()
	return strings.TrimSpace(r.Kubectl(t, "create", "token", account, "--namespace", r.Namespace))
}

// Run stands in for the kubelet: it starts a Deployment's container with its arguments, environment and ServiceAccount.
// Only the listening addresses are changed, to free ones on loopback. It returns once the readiness probe passes.
func (r Release) Run(t testing.TB, deployment string) Controller {
	t.Helper()
	pod := r.Deployment(t, deployment).Spec.Template.Spec
	container := pod.Containers[0]
	addresses := map[string]string{"--diagnostics-address": testcluster.FreeAddress(t), "--health-addr": testcluster.FreeAddress(t)}
	for i, arg := range container.Args {
		if flag, _, _ := strings.Cut(arg, "="); addresses[flag] != "" {
			container.Args[i] = flag + "=" + addresses[flag]
		}
	}
	var web string
	hostIsChosen := slices.ContainsFunc(container.Args, func(arg string) bool { return strings.HasPrefix(arg, "--web-host=") })
	if slices.Contains(container.Args, "--enable-web") && !hostIsChosen {
		address := testcluster.FreeAddress(t)
		host, port, _ := strings.Cut(address, ":")
		web, container.Args = "http://"+address, append(container.Args, "--web-host="+host, "--web-port="+port)
	}
	env := []string{"KUBECONFIG=" + r.KubeconfigWith(t, r.Token(t, pod.ServiceAccountName))}
	for _, variable := range container.Env {
		if source := variable.ValueFrom; source != nil && source.FieldRef != nil && source.FieldRef.FieldPath == "metadata.namespace" {
			variable.Value = r.Namespace
		}
		env = append(env, variable.Name+"="+variable.Value)
	}
	process := r.Background(t, testcluster.Command{Tool: "gleaner", Args: container.Args, Env: env})
	testcluster.Eventually(t, func() error {
		select {
		case <-process.Done():
			t.Fatal("the controller ended")
		default:
		}
		_, err := Get("http://" + addresses["--health-addr"] + container.ReadinessProbe.HTTPGet.Path)
		return err
	})
	if _, err := Get("http://" + addresses["--health-addr"] + container.LivenessProbe.HTTPGet.Path); err != nil {
		t.Fatalf("the liveness probe fails: %v", err)
	}
	if web != "" {
		testcluster.Eventually(t, func() error {
			_, err := Get(web + "/api/v1/health")
			return err
		})
	}
	return Controller{Process: process, Metrics: addresses["--diagnostics-address"], Web: web}
}

// KubeconfigWith returns the path of a kubeconfig that has only a token.
func (r Release) KubeconfigWith(t testing.TB, token string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	err := clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: r.Config.Host, CertificateAuthorityData: r.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Cleaner reads the Cleaner with the given name.
func (r Release) Cleaner(t testing.TB, name string) *v1alpha1.Cleaner {
	t.Helper()
	var cleaner v1alpha1.Cleaner
	if err := r.Client.Get(t.Context(), client.ObjectKey{Name: name}, &cleaner); err != nil {
		t.Fatal(err)
	}
	return &cleaner
}

// AwaitReport waits for a Cleaner's first run, which must leave it Ready, and returns the Report.
func (r Release) AwaitReport(t testing.TB, name string) *v1alpha1.Report {
	t.Helper()
	testcluster.Eventually(t, func() error {
		if r.Cleaner(t, name).Status.LastRunTime == nil {
			return fmt.Errorf("%s has not run", name)
		}
		return nil
	})
	if conditions := r.Cleaner(t, name).Status.Conditions; !meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionReady) {
		t.Errorf("%s is not Ready: %+v", name, conditions)
	}
	var report v1alpha1.Report
	if err := r.Client.Get(t.Context(), client.ObjectKey{Name: name}, &report); err != nil {
		t.Fatal(err)
	}
	return &report
}
