package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func open(t testing.TB, text string) *Files {
	t.Helper()
	files, err := OpenFiles([]string{"-"}, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { files.Close() })
	return files
}

func decoded(objects []object.Object) map[object.ID]any {
	all := map[object.ID]any{}
	for _, obj := range objects {
		var content any
		must(0, json.Unmarshal(obj.AppendJSON(nil), &content))
		all[obj.ID] = content
	}
	return all
}

func testDump(t *testing.T, server *testcluster.Cluster, cluster *Cluster) {
	server.Kubectl(t, "delete", "--raw", "/api/v1/namespaces/bulk/configmaps?labelSelector=even%3Dtrue")
	server.Apply(t, `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"w"}}
{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p","labels":{"on":"yes"}},"spec":{"containers":[{"name":"c","image":"i"}]}}
{"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"}}
{"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"j"},"spec":{"template":{"spec":{"restartPolicy":"Never","containers":[{"name":"c","image":"i"}]}}}}
{"apiVersion":"v1","kind":"Event","metadata":{"name":"e"},"involvedObject":{"kind":"Pod","name":"p","namespace":"default"},"source":{"component":"x"}}`)
	live := must(cluster.Catalog(t.Context()))
	var resources []string
	for _, kind := range live.Kinds {
		resources = append(resources, kind.Resource+"."+kind.Version+"."+kind.Group)
	}
	all := strings.Join(resources, ",")
	for _, format := range []string{"json", "yaml"} {
		files := open(t, server.Kubectl(t, "get", all, "-A", "--show-managed-fields", "-o", format))
		want := *live
		want.Dump = &Dump{Whole: true, Lacks: map[object.GroupKind]bool{}}
		if diff := cmp.Diff(&want, files.catalog, anyErrors()); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
		for _, kind := range live.Kinds {
			// The server keeps renewing its Lease, and retrying the APIServices that are down.
			if kind.Kind != "Lease" && kind.Kind != "APIService" {
				compareLists(t, cluster, files, Query{Kind: kind})
			}
		}
		for _, kind := range live.Kinds {
			for _, field := range append(builtInFields(kind.GroupKind), "spec.other") {
				for _, value := range []string{"", "0", "false", "x", "Opaque", "Pending", "Pod"} {
					if format == "json" && (field != "spec.other" || value == "") {
						compareLists(t, cluster, files, Query{Kind: kind, FieldSelector: field + "=" + value})
					}
				}
			}
		}
		compareLists(t, cluster, files, Query{Kind: configMaps(), Namespace: "bulk", LabelSelector: "even in (false),!other", MetadataOnly: true})
	}
	for name, args := range map[string][]string{
		"one namespace":  {all, "-n", "kube-system"},
		"the usual ones": {"all,configmaps,secrets,namespaces,clusterroles", "-A"},
		"without CRDs":   {strings.Replace(all, "customresourcedefinitions.v1.apiextensions.k8s.io,", "", 1), "-A"},
	} {
		dump := open(t, server.Kubectl(t, append([]string{"get", "-o", "json"}, args...)...)).catalog.Dump
		if dump.Whole || !dump.NoManagedFields || !dump.Lacks[object.GroupKind{Group: "batch", Kind: "CronJob"}] || dump.Lacks[configMaps().GroupKind] {
			t.Errorf("%s: %+v", name, dump)
		}
	}
	for _, format := range []string{"json", "yaml"} {
		files := open(t, server.Kubectl(t, "cluster-info", "dump", "-A", "-o", format))
		lacks := files.catalog.Dump.Lacks
		if len(files.objects[object.GroupKind{Kind: "Pod"}]) != 1 || lacks[object.GroupKind{Group: "apps", Kind: "DaemonSet"}] || !lacks[object.GroupKind{Kind: "Secret"}] {
			t.Errorf("cluster-info dump -o %s: %d kinds, lacks %v", format, len(files.objects), lacks)
		}
	}
}

func compareLists(t *testing.T, cluster *Cluster, files *Files, query Query) {
	t.Helper()
	want, wantErr := listAll(t.Context(), cluster, query)
	got, err := listAll(t.Context(), files, query)
	if diff := cmp.Diff(decoded(want), decoded(got)); diff != "" || apierrors.IsBadRequest(err) != (wantErr != nil) {
		t.Errorf("%+v: got %v, want %v; %s", query, err, wantErr, diff)
	}
}

func configMap(metadata, content string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {%s}\ndata: {a: %s}\n", metadata, content)
}

func TestCopiesOfAnObject(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"equal":              {configMap("name: a", "x") + configMap("namespace: default, name: a", "x"), "x"},
		"the later one wins": {configMap(`name: a, uid: u, resourceVersion: "10"`, "new") + configMap(`name: a, uid: u, resourceVersion: "9"`, "older"), "new"},
	} {
		all := must(listAll(t.Context(), open(t, c.text), Query{Kind: configMaps()}))
		if len(all) != 1 || all[0].Field("data").Get("a").Str != c.want || all[0].Namespace != "default" {
			t.Errorf("%s: got %+v", name, all)
		}
	}
	for _, text := range []string{
		configMap("name: a", "x") + configMap("name: a", "z"),
		configMap(`name: a, uid: u, resourceVersion: "1"`, "x") + configMap(`name: a, uid: v, resourceVersion: "2"`, "x"),
	} {
		if _, err := OpenFiles([]string{"-"}, strings.NewReader(text)); err == nil || err.Error() != "stdin:7: ConfigMap default/a is also at stdin:2, with other content" {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnEmptyListIsADumpThatLacksEverything(t *testing.T) {
	dump := open(t, `{"apiVersion": "v1", "items": [], "kind": "List"}`).catalog.Dump
	if dump.Whole || !dump.Lacks[configMaps().GroupKind] {
		t.Errorf("got %+v", dump)
	}
}

func TestFilesWithoutUsableObjectsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"apiVersion: v1\nkind: Configmap\nmetadata: {name: a}\n": "stdin:1: the kind Configmap must be written ConfigMap",
		configMap("name: a, namespace: 'shop '", "x"):            "stdin:2: metadata.namespace is not a valid name for a namespace",
		"# nothing\n":                            "stdin: there is no Kubernetes object in it",
		"apiVersion: v1\nkind: Pod\n":            "stdin:1: the Pod has no metadata.name",
		"apiVersion: v1\nkind: Pod\nmetadata:\n": "stdin:1: the Pod has no metadata.name",
	} {
		if _, err := OpenFiles([]string{"-"}, strings.NewReader(text)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALargeDumpIsSpooledEncrypted(t *testing.T) {
	for _, folder := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		t.Setenv("TMPDIR", folder)
		l := newLoader()
		l.spool.memoryLeft = 1000
		var text strings.Builder
		var want []string
		for i := 999; i >= 0; i-- {
			text.WriteString(configMap(fmt.Sprintf("name: c%03d, namespace: n%d", i, i/100), fmt.Sprintf("hunter%03d", i)))
			want = append(want, fmt.Sprintf("n%d/c%03d", i/100, i))
		}
		must(0, l.readAll([]string{"-"}, strings.NewReader(text.String())))
		slices.Sort(want)
		if got := names(must(listAll(t.Context(), l, Query{Kind: configMaps(), Namespace: "n3"}))); !slices.Equal(got, want[300:400]) {
			t.Errorf("got %v", got)
		}
		if obj := must(l.Get(t.Context(), configMaps(), "n0", "c042")); obj.Field("data").Get("a").Str != "hunter042" {
			t.Errorf("got %+v", obj)
		}
		if _, err := os.Stat(folder); err == nil {
			onDisk := make([]byte, l.spool.end)
			must(l.spool.file.ReadAt(onDisk, 0))
			if len(onDisk) < 50000 || strings.Contains(string(onDisk), "hunter") {
				t.Errorf("%d bytes are on disk, or some are plain", len(onDisk))
			}
		}
		must(0, l.Close())
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

func TestResolveAndLookup(t *testing.T) {
	catalog := must(FromObjects([][]byte{
		[]byte(crd("widgets", "Widget", "Namespaced")),
		[]byte(`{"apiVersion":"other.io/v1","kind":"Widget","metadata":{"name":"w"}}`),
		[]byte(`{"apiVersion":"a.io/v1","kind":"Role","metadata":{"name":"r"}}`),
		[]byte(`{"apiVersion":"apps.projectsveltos.io/v1alpha1","kind":"Report","metadata":{"name":"r"}}`),
	})).catalog
	catalog.Unreachable["down.io"] = errors.New("it is down")
	describe := func(kinds []Kind, err error) string {
		if err != nil {
			return err.Error()
		}
		var all []string
		for _, kind := range kinds {
			all = append(all, kind.APIVersion()+" "+kind.Kind)
		}
		return strings.Join(all, ", ")
	}
	for selector, want := range map[[3]string]string{
		{"", "v1", "pod"}:               "v1 Pod",
		{"autoscaling", "", "*"}:        "autoscaling/v2 HorizontalPodAutoscaler",
		{"example.com", "v1beta1", "*"}: "example.com/v1beta1 Widget",
		{"*", "", "Widget"}:             "example.com/v1 Widget, other.io/v1 Widget",
		{"*", "", "Event"}:              "v1 Event",
		{"events.k8s.io", "", "Event"}:  "events.k8s.io/v1 Event",
		{"", "v1", "Pods"}:              `unknown kind Pods; did you mean "Pod"?`,
		{"", "", "ConfgMap"}:            `unknown kind ConfgMap; did you mean "ConfigMap"?`,
		{"", "v1", "Deployment"}:        `unknown kind Deployment; did you mean "Deployment" in the group "apps"?`,
		{"example.com", "v2", "Widget"}: "unknown kind Widget.example.com in version v2; it is served in v1, v1beta1",
		{"exmple.com", "", "Thing"}:     `unknown kind Thing.exmple.com: there is no API group exmple.com; did you mean "example.com"?`,
		{"down.io", "", "Thing"}:        "unreachable API group down.io: it is down",
		{"*", "", "Thing"}:              "unreachable API group: Thing may be in down.io",
	} {
		if got := describe(catalog.Resolve(selector[0], selector[1], selector[2])); got != want {
			t.Errorf("%q: got %s, want %s", selector, got, want)
		}
	}
	if all := describe(catalog.Resolve("*", "", "*")); strings.Contains(all, "Event") || strings.Contains(all, "Report") || strings.Contains(all, "ComponentStatus") || strings.Count(all, "Autoscaler") != 1 {
		t.Errorf("the wildcard gives %s", all)
	}
	for word, want := range map[string]string{
		"cm": "v1 ConfigMap", "ConfigMaps": "v1 ConfigMap", "ev": "v1 Event", "xwidgets": "example.com/v1 Widget",
		"role": "rbac.authorization.k8s.io/v1 Role", "Role.a.io": "a.io/v1 Role", "roles.rbac": "rbac.authorization.k8s.io/v1 Role",
		"widgets.v1beta1.example.com": "example.com/v1beta1 Widget",
		"widget":                      "widget is ambiguous: it may be Widget.example.com or Widget.other.io",
		"secrte":                      `unknown kind secrte; did you mean "Secret"?`,
	} {
		kind, err := catalog.Lookup(word)
		if got := describe([]Kind{kind}, err); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}
