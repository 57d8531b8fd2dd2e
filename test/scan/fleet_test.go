package scan_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// testSlowCluster holds the first context's list of Secrets until the findings of all others have been read. There are
// more contexts than run at once.
func testSlowCluster(t *testing.T, cluster *testcluster.Cluster) {
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	config, err := clientcmd.LoadFromFile(cluster.Proxy(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		var slow bool
		if r.URL.Path, slow = strings.CutPrefix(r.URL.Path, "/slow"); slow && strings.HasSuffix(r.URL.Path, "/secrets") {
			<-held
		}
		server.ServeHTTP(w, r)
	}))
	if err != nil {
		t.Fatal(err)
	}
	config.Clusters["slow"] = &clientcmdapi.Cluster{Server: config.Clusters["proxy"].Server + "/slow"}
	kubeconfig := filepath.Join(t.TempDir(), "fleet")
	args := []string{cleanerFile(t, "{kind: Secret, fieldSelector: metadata.name=old-token}", ""), "--kubeconfig", kubeconfig}
	var want []string
	for i := range 6 {
		name := fmt.Sprint("c", i)
		config.Contexts[name] = &clientcmdapi.Context{Cluster: "proxy"}
		args, want = append(args, "--context", name), append(want, name+" mine Secret shop/old-token high")
	}
	config.Contexts["c0"].Cluster = "slow"
	if err := clientcmd.WriteToFile(*config, kubeconfig); err != nil {
		t.Fatal(err)
	}

	process, err := cluster.Prepare(testcluster.Command{Tool: "gleaner", Args: append([]string{"scan", "-o", "json", "--fail-on-findings"}, args...)})
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	process.Stderr = &stderr
	pipe, err := process.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	// This only ends a test that is broken.
	defer time.AfterFunc(3*time.Minute, func() { _ = process.Process.Kill() }).Stop()
	for lines, seen := bufio.NewScanner(io.TeeReader(pipe, &stdout)), 0; lines.Scan(); {
		if strings.Contains(lines.Text(), `"name": "old-token"`) {
			if seen++; seen == len(want)-1 {
				release()
			}
		}
	}
	_ = process.Wait() // The exit code is checked below.
	got := result{Output: testcluster.Output{Code: process.ProcessState.ExitCode(), Stderr: stderr.String()}}
	if err := json.Unmarshal([]byte(stdout.String()), &got); err != nil {
		t.Fatalf("%v in:\n%s\n%s", err, &stdout, &stderr)
	}
	got.expect(t, 1, want...)
	testkit.Same(t, len(want)-1, slices.Index(got.contexts(), "c0"))

	// The streamed document is a baseline, whether or not the next scan gathers.
	args = append(args, "--baseline", testkit.File(t, "known.json", stdout.String()))
	scan(t, cluster, args...).expect(t, 0, want...)
	ordered := scan(t, cluster, append(args, "--ordered")...)
	ordered.expect(t, 0, want...)
	testkit.Same(t, []string{"c0", "c1", "c2", "c3", "c4", "c5"}, ordered.contexts())
}

func (r result) contexts() (names []string) {
	for _, finding := range r.Findings {
		names = append(names, finding.Context)
	}
	return names
}
