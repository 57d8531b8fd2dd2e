// Package layout_test holds the rules that docs/architecture.md gives for the source tree.
package layout_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

const module = "gleaner.dev/gleaner/"

// layers lists folders from the top down. A package may import its own layer and those below.
func layers() [][]string {
	return [][]string{
		{"hack", "test", "internal/testing"},
		{"cmd", "internal/cli", "internal/web", "controllers"},
		{"internal/authoring"},
		{"internal/k8scleaner"},
		{"internal/run"},
		{"reports", "internal/output"},
		{"internal/act"},
		{"internal/scan"},
		{"policies", "lua"},
		{"knowledge"},
		{"internal/source", "internal/schedule"},
		{"api", "config", "charts"},
		{"internal/object", "internal/rawjson", "internal/yamlfault", "internal/text", "internal/duration", "internal/retry", "internal/pacer", "internal/version"},
	}
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func layerOf(path string) int {
	return slices.IndexFunc(layers(), func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
	})
}

// list returns a field of "go list" for each of the module's packages.
func list(t *testing.T, field string) map[string][]string {
	command := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...")
	command.Dir = testcluster.Path(t)
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		packages[strings.TrimPrefix(words[0], module)] = words[1:]
	}
	return packages
}

func TestImportsPointDown(t *testing.T) {
	for path, imports := range list(t, "Imports") {
		if layerOf(path) < 0 {
			t.Errorf("%s has no layer: add it here and in docs/architecture.md", path)
		}
		for _, imported := range imports {
			if own, ok := strings.CutPrefix(imported, module); ok && layerOf(own) < layerOf(path) {
				t.Errorf("%s imports %s, which is above it", path, own)
			}
		}
	}
}

func TestEngineAndSandboxStayApartFromTheCluster(t *testing.T) {
	dependencies := list(t, "Deps")
	for path, banned := range map[string]string{"internal/scan": "sigs.k8s.io/controller-runtime", "lua": "k8s.io"} {
		if len(dependencies[path]) == 0 {
			t.Errorf("%s is not a package", path)
		}
		for _, dependency := range dependencies[path] {
			if within(dependency, banned) {
				t.Errorf("%s depends on %s", path, dependency)
			}
		}
	}
}
