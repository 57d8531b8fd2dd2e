package impact

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"gleaner.dev/gleaner/internal/object"
)

func TestOf(t *testing.T) {
	const template = "template: {spec: {containers: [{resources: {requests: {cpu: 500m}}}]}}"
	prices := &Prices{StorageGiBMonth: 1, StorageClasses: map[string]float64{"fast": 3, "local": 0}}
	for _, c := range []struct{ kind, body, want string }{
		{"v1 PersistentVolumeClaim", "spec: {storageClassName: fast, resources: {requests: {storage: 1Gi}}}, status: {capacity: {storage: 2Gi}}", "storage=2Gi,cost=6.00"},
		{"v1 PersistentVolumeClaim", "spec: {resources: {requests: {storage: 1536Gi}}}, status: {phase: Pending}", "storage=1.5Ti"},
		{"v1 PersistentVolume", "spec: {storageClassName: local, capacity: {storage: 1073741824}}", "storage=1Gi"},
		{"v1 PersistentVolume", "spec: {capacity: {storage: '1e-999999999'}}", ""},
		{"v1 PersistentVolume", "spec: {capacity: {storage: -1Gi}}", ""},
		{"v1 PersistentVolume", "spec: {capacity: {storage: NaN}}", ""},
		{"v1 Service", "spec: {type: NodePort}", ""},
		{"serving.knative.dev/v1 Service", "spec: {type: LoadBalancer}", ""},
		{"v1 Pod", "spec: {containers: [{resources: {limits: {cpu: 2, memory: 1Gi}, requests: {cpu: 1}}}]}", "cpu=1,memory=1Gi"},
		{"v1 Pod", "spec: {containers: [{resources: {requests: {cpu: 1}}}]}, status: {phase: Failed}", ""},
		{"v1 Pod", "spec: {resources: {requests: {cpu: 4}}, overhead: {cpu: 250m}, containers: [{resources: {requests: {cpu: 1, memory: 1Mi}}}]}", "cpu=4.3,memory=1Mi"},
		{"v1 Pod", `spec: {containers: [{resources: {requests: {cpu: 1, memory: 4Gi}}}], initContainers: [
			{restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1Gi}}}, {resources: {requests: {cpu: 5, memory: 1Gi}}}]}`, "cpu=6,memory=5Gi"},
		{"apps/v1 Deployment", "spec: {" + template + "}", "cpu=0.5"},
		{"apps/v1 Deployment", "spec: {replicas: 0, " + template + "}", ""},
		{"apps/v1 DaemonSet", "spec: {" + template + "}, status: {desiredNumberScheduled: 6}", "cpu=3"},
		{"batch/v1 Job", "spec: {parallelism: 8, completions: 5, " + template + "}, status: {succeeded: 1}", "cpu=2"},
		{"batch/v1 Job", "spec: {suspend: true, " + template + "}", ""},
		{"batch/v1 Job", "spec: {" + template + "}, status: {conditions: [{type: FailureTarget, status: 'True'}, {type: Failed, status: 'True'}]}", ""},
	} {
		version, kind, _ := strings.Cut(c.kind, " ")
		text, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, metadata: {name: a}, %s}", version, kind, c.body))
		if err != nil {
			t.Fatal(err)
		}
		obj, err := object.Parse(string(text))
		if got := Of(&obj, prices).Compact(); err != nil || got != c.want {
			t.Errorf("%s %s: got %q, %v; want %q", c.kind, c.body, got, err, c.want)
		}
	}
}

func TestCountedKeepsWhatNoOtherItemIncludes(t *testing.T) {
	set, claim := object.ID{Kind: "StatefulSet", Namespace: "n", Name: "db"}, object.ID{Kind: "PersistentVolumeClaim", Namespace: "n", Name: "c"}
	items := []Item{
		{ID: set, Impact: Impact{CPUCores: 1}},
		{ID: claim, Impact: Impact{StorageBytes: 1, PartOf: "StatefulSet/n/db"}},
		{ID: object.ID{Kind: "Pod", Namespace: "n", Name: "db-0"}, Impact: Impact{CPUCores: 1, PartOf: "StatefulSet/n/db"}},
		{ID: claim, Impact: Impact{StorageBytes: 1}},
		{ID: claim, Impact: Impact{StorageBytes: 1}, Cluster: "other"},
	}
	if got := Counted(len(items), func(i int) Item { return items[i] }); !slices.Equal(got, []bool{true, true, false, false, true}) {
		t.Errorf("got %v", got)
	}
	if sum := (Impact{StorageBytes: math.MaxInt64 - 1}).Plus(Impact{StorageBytes: 5}); sum.StorageBytes != math.MaxInt64 {
		t.Errorf("the sum overflows to %d", sum.StorageBytes)
	}
}

func TestPricesReadAsPeopleSaveThem(t *testing.T) {
	const clean = "storageGiBMonth: 0.08\nstorageClasses:\n  fast: 0.2\nloadBalancerMonth: 18\n"
	want := &Prices{StorageGiBMonth: 0.08, LoadBalancerMonth: 18, StorageClasses: map[string]float64{"fast": 0.2}}
	for _, file := range []string{
		clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "---\n# USD\n" + clean + "---\n",
		`{"storageGiBMonth": "0.08", "storageClasses": {"fast": 2e-1}, "loadBalancerMonth": 18}`,
	} {
		if got, err := parsePrices(strings.NewReader(file)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", file, got, err)
		}
	}
}

func TestBadPricesNameTheLine(t *testing.T) {
	for file, want := range map[string]string{
		"# nothing\n":                             "no prices",
		"cpuCoreMonth: 1\nstorageGBMonth: 1":      `line 2: unknown key "storageGBMonth"`,
		"cpuCoreMonth: 0,08":                      `line 1: the price of "cpuCoreMonth" is "0,08"`,
		"```yaml\ncpuCoreMonth: 1\n```":           "line 1: this is not valid YAML: remove the Markdown fence",
		"storageClasses:\n\tfast: 1":              "line 2: this is not valid YAML: indent with spaces",
		"cpuCoreMonth: $5":                        "no currency",
		"cpuCoreMonth: -1":                        "from 0 to",
		"cpuCoreMonth: NaN":                       "from 0 to",
		"cpuCoreMonth:":                           "from 0 to",
		"cpuCoreMonth: 1\ncpuCoreMonth: 2":        "line 2: \"cpuCoreMonth\" is there twice",
		"cpuCoreMonth: 1\n---\nmemoryGiBMonth: 2": "second document",
		"storageClasses: [fast]":                  "NAME: PRICE",
		"storageClasses:\n  cpuCoreMonth: 1":      "line 2: cpuCoreMonth is not a storage class",
		strings.Repeat("#", maxPriceBytes+1):      "limit of 1 MiB",
	} {
		if _, err := parsePrices(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", file, err, want)
		}
	}
}
