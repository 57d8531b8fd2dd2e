package reports_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/reports"
)

func reportWith(cleaner *v1alpha1.Cleaner, findings int, message string) *v1alpha1.Report {
	result := &scan.Result{Started: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)}
	for i := range findings {
		id := object.ID{Kind: "ConfigMap", Namespace: "shop", Name: fmt.Sprintf("cm-%06d", i)}
		result.Findings = append(result.Findings, scan.Finding{
			Head: object.Head{ID: id, Version: "v1", UID: "uid-" + id.Name}, Confidence: v1alpha1.ConfidenceHigh, Message: message,
			History: scan.History{FirstSeen: result.Started, Occurrences: 1},
		})
	}
	return reports.Build(cleaner, result, reports.Trend{New: findings})
}

func cleanerNamed(name string) *v1alpha1.Cleaner {
	return &v1alpha1.Cleaner{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID("uid-" + name)}, Spec: v1alpha1.CleanerSpec{OccurrenceThreshold: 3}}
}

// threeParts returns a Report with few findings that is stored as three objects. Each message repeats one letter.
func threeParts(cleaner *v1alpha1.Cleaner, letter string) *v1alpha1.Report {
	return reportWith(cleaner, 150, strings.Repeat(letter, 10_000))
}

type fixture struct {
	*testing.T
	client client.WithWatch
	store  *reports.Store
}

func (f fixture) save(cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) {
	f.Helper()
	if err := f.store.Save(f.Context(), cleaner, report); err != nil {
		f.Fatal(err)
	}
}

func (f fixture) load(name string) *v1alpha1.Report {
	f.Helper()
	report, err := f.store.Load(f.Context(), name)
	if err != nil {
		f.Fatal(err)
	}
	return report
}

// objects returns the resourceVersion of each stored object that the Cleaner owns.
func (f fixture) objects(cleaner *v1alpha1.Cleaner) map[string]string {
	f.Helper()
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1alpha1.GroupVersion().WithKind("ReportList"))
	if err := f.client.List(f.Context(), &list, client.HasLabels{v1alpha1.CleanerLabel}); err != nil {
		f.Fatal(err)
	}
	versions := map[string]string{}
	for _, item := range list.Items {
		if metav1.IsControlledBy(&item, cleaner) {
			versions[item.Name] = item.ResourceVersion
		}
	}
	return versions
}

func TestStore(t *testing.T) {
	cluster := testcluster.Start(t, testcluster.Options{CRDs: true})
	run := func(name string, test func(fixture)) {
		t.Run(name, func(t *testing.T) {
			test(fixture{t, cluster.Client, reports.NewStore(cluster.Client, reports.Options{API: apiOf(t, cluster)})})
		})
	}

	run("impact goes from a scan of metadata into a Report and back", func(t fixture) {
		cluster.Kubectl(t, "create", "namespace", "sized")
		cluster.Kubectl(t, "label", "namespace", "sized", "team=payments")
		cluster.Kubectl(t, "create", "service", "loadbalancer", "edge", "--tcp=80", "-n", "sized")
		cluster.Kubectl(t, "create", "deployment", "web", "--image=web", "--replicas=3", "-n", "sized")
		cluster.Kubectl(t, "set", "resources", "deployment", "web", "--requests=cpu=100m,memory=1Gi", "-n", "sized")
		live, err := source.NewCluster(cluster.Config)
		if err != nil {
			t.Fatal(err)
		}
		cleaner := cleanerNamed("sized")
		cleaner.Spec.Schedule = "@daily"
		cleaner.Spec.ResourcePolicySet.ResourceSelectors = []v1alpha1.ResourceSelector{
			{Group: "apps", Kind: "Deployment", Namespace: "sized"}, {Kind: "Service", Namespace: "sized"},
		}
		engine := &scan.Engine{Source: live, Prices: &impact.Prices{CPUCoreMonth: 5, LoadBalancerMonth: 20}}
		t.save(cleaner, reports.Build(cleaner, engine.Scan(t.Context(), scan.Options{}, cleaner)[0], reports.Trend{}))
		stored := t.load("sized").Spec
		var got []string
		for i := range stored.ResourceInfo {
			found := reports.Finding("sized", &stored.ResourceInfo[i])
			got = append(got, fmt.Sprint(found.Name, " ", found.Team, " ", found.Impact.Compact(), " ", !found.Created.IsZero()))
		}
		if want := "web payments cpu=0.3,memory=3Gi,cost=1.50 true; edge payments lb=1,cost=20.00 true"; strings.Join(got, "; ") != want {
			t.Errorf("got %q and the errors %q, want %q", got, stored.Errors, want)
		}
	})

	run("a part that is named again and again is read once", func(t fixture) {
		cleaner := cleanerNamed("repeated")
		t.save(cleaner, threeParts(cleaner, "a"))
		for _, name := range []string{t.load("repeated").Spec.Parts[0], "repeated"} {
			cluster.Kubectl(t, "patch", "report", "repeated", "--type=json", "-p", `[{"op": "add", "path": "/spec/parts/-", "value": "`+name+`"}]`)
		}
		if got := len(t.load("repeated").Spec.ResourceInfo); got != 150 {
			t.Errorf("read %d findings, want 150", got)
		}
	})

	run("an empty Report, in both formats", func(t fixture) {
		cleaner := cleanerNamed("formats")
		get := func(path string) string {
			return cluster.Kubectl(t, "get", "report", "formats", "-o", "jsonpath={.spec."+path+"}")
		}
		t.save(cleaner, reportWith(cleaner, 0, ""))
		if got := get("resourceInfo"); got != "[]" {
			t.Errorf("resourceInfo is %q", got)
		}
		t.save(cleaner, reportWith(cleaner, 1, ""))
		if got := get("resourceInfo"); !strings.Contains(got, `"resource":"{\"apiVersion\":\"v1\"`) {
			t.Errorf("resource is no string: %s", got)
		}
		t.store = reports.NewStore(cluster.Client, reports.Options{ResourceAsObject: true})
		t.save(cleaner, reportWith(cleaner, 1, ""))
		if got := get("resourceInfo[0].resource.name"); got != "cm-000000" {
			t.Errorf("resource.name is %q", got)
		}
	})

	run("stored samples open", func(t fixture) {
		cluster.Kubectl(t, "create", "-f", testcluster.Path(t, "reports", "testdata"))
		var got []string
		for _, info := range t.load("sample").Spec.ResourceInfo {
			got = append(got, fmt.Sprintf("%s@%dx%d", info.Name, info.FirstSeen.UTC().Hour(), info.Occurrences))
		}
		if !slices.Equal(got, []string{"a@0x1", "b@0x0"}) {
			t.Errorf("the sample reads as %s", got)
		}
		namesake := cleanerNamed("made-again")
		t.save(namesake, reportWith(namesake, 1, ""))
		namesake.UID = "another"
		if other, err := t.store.Latest(t.Context(), namesake); other != nil || err != nil {
			t.Errorf("a new Cleaner of that name gets the Report %v, %v", other, err)
		}
		inherited := t.load("inherited")
		if spec := inherited.Spec; !spec.Complete || spec.Findings != 1 || spec.ResourceInfo[0].Kind != "ConfigMap" {
			t.Errorf("k8s-cleaner's Report reads as %+v", spec)
		}
		all, err := t.store.List(t.Context())
		if err != nil || len(all) < 2 || slices.ContainsFunc(all, func(report v1alpha1.Report) bool { return strings.Contains(report.Name, ".part-") }) {
			t.Errorf("listed %d Reports, or a part: %v", len(all), err)
		}
	})

	run("a reader never gets a mix of two runs", func(t fixture) {
		cleaner := cleanerNamed("racing")
		t.save(cleaner, threeParts(cleaner, "a"))
		gets := 0
		reader := reports.NewStore(interceptor.NewClient(cluster.Client, interceptor.Funcs{
			Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, options ...client.GetOption) error {
				if gets++; gets == 3 {
					t.save(cleaner, threeParts(cleaner, "b"))
				}
				return c.Get(ctx, key, obj, options...)
			},
		}), reports.Options{})
		report, err := reader.Load(t.Context(), cleaner.Name)
		if err != nil || len(report.Spec.ResourceInfo) != 150 ||
			slices.ContainsFunc(report.Spec.ResourceInfo, func(info v1alpha1.ResourceInfo) bool { return info.Message[0] != 'b' }) {
			t.Fatalf("got a torn Report: %v", err)
		}
		if objects := t.objects(cleaner); len(objects) != 3 {
			t.Errorf("old parts are left: %v", objects)
		}
	})

	run("a failed write leaves the old Report whole", func(t fixture) {
		cleaner := cleanerNamed("failing")
		t.save(cleaner, threeParts(cleaner, "a"))
		broken := reports.NewStore(interceptor.NewClient(cluster.Client, interceptor.Funcs{
			Update: func(context.Context, client.WithWatch, client.Object, ...client.UpdateOption) error {
				return errors.New("cut off")
			},
		}), reports.Options{})
		if err := broken.Save(t.Context(), cleaner, threeParts(cleaner, "b")); err == nil {
			t.Fatal("the failure was not reported")
		}
		if last := t.load(cleaner.Name).Spec.ResourceInfo[149]; last.Message[0] != 'a' || len(t.objects(cleaner)) != 3 {
			t.Errorf("the last message starts with %c, and there are %v", last.Message[0], t.objects(cleaner))
		}
	})

	run("a missing part is told, and mended by the next run", func(t fixture) {
		cleaner := cleanerNamed("torn")
		t.save(cleaner, threeParts(cleaner, "a"))
		cluster.Kubectl(t, "delete", "report", t.load(cleaner.Name).Spec.Parts[0])
		if rest, err := t.store.Load(t.Context(), cleaner.Name); !errors.Is(err, reports.ErrMissingPart) || len(rest.Spec.ResourceInfo) == 0 {
			t.Errorf("got %v", err)
		}
		t.save(cleaner, threeParts(cleaner, "a"))
		if got := len(t.load(cleaner.Name).Spec.ResourceInfo); got != 150 {
			t.Errorf("%d findings", got)
		}
	})

	run("long names that share a beginning stay apart", func(t fixture) {
		one, two := cleanerNamed(strings.Repeat("a.", 126)+"1"), cleanerNamed(strings.Repeat("a.", 126)+"2")
		t.save(one, threeParts(one, "a"))
		t.save(two, threeParts(two, "a"))
		if err := t.store.Remove(t.Context(), one.Name); err != nil {
			t.Fatal(err)
		}
		if len(t.objects(one)) != 0 || len(t.load(two.Name).Spec.ResourceInfo) != 150 {
			t.Errorf("left %v and %v", t.objects(one), t.objects(two))
		}
	})

	run("a part and a Report never overwrite each other", func(t fixture) {
		cleaner := cleanerNamed("host")
		t.save(cleaner, threeParts(cleaner, "a"))
		namesake := cleanerNamed(t.load(cleaner.Name).Spec.Parts[0])
		if err := t.store.Save(t.Context(), namesake, reportWith(namesake, 1, "")); err == nil || !strings.Contains(err.Error(), "rename the Cleaner") {
			t.Errorf("writing over a part: %v", err)
		}
		if _, err := t.store.Load(t.Context(), namesake.Name); !apierrors.IsNotFound(err) {
			t.Errorf("a part loaded as a Report: %v", err)
		}
		t.save(cleaner, reportWith(cleaner, 0, ""))
		t.save(namesake, reportWith(namesake, 1, ""))
		if err := t.store.Save(t.Context(), cleaner, threeParts(cleaner, "a")); !apierrors.IsAlreadyExists(err) || t.load(namesake.Name).Spec.Findings != 1 {
			t.Errorf("writing a part over a Report: %v", err)
		}
	})

	run("only the parts that change are written again", func(t fixture) {
		cleaner := cleanerNamed("huge")
		cleaner.Spec.OccurrenceThreshold = 1
		report := reportWith(cleaner, 15_000, "nothing refers to it")
		t.save(cleaner, report)
		before, stored := t.objects(cleaner), t.load(cleaner.Name)
		if !slices.EqualFunc(stored.Spec.ResourceInfo, report.Spec.ResourceInfo, func(a, b v1alpha1.ResourceInfo) bool { return a.UID == b.UID }) {
			t.Fatalf("%d findings came back", len(stored.Spec.ResourceInfo))
		}

		same := &scan.Result{Started: stored.Spec.ScanTime.Add(time.Hour)}
		for i := range stored.Spec.ResourceInfo {
			same.Findings = append(same.Findings, reports.Finding(cleaner.Name, &stored.Spec.ResourceInfo[i]))
		}
		t.save(cleaner, reports.Build(cleaner, same, reports.Trend{Earlier: stored.Spec.History}))
		for name, version := range t.objects(cleaner) {
			if rewritten := before[name] != version; rewritten != (name == cleaner.Name) {
				t.Errorf("%s rewritten: %t", name, rewritten)
			}
		}

		before, report = t.objects(cleaner), t.load(cleaner.Name)
		report.Spec.ResourceInfo = report.Spec.ResourceInfo[1:]
		t.save(cleaner, report)
		kept := 0
		for name, version := range t.objects(cleaner) {
			if before[name] == version {
				kept++
			}
		}
		if kept < len(before)/2 || len(t.load(cleaner.Name).Spec.ResourceInfo) != len(report.Spec.ResourceInfo) {
			t.Errorf("one finding less left %d of %d objects as they were", kept, len(before))
		}

		t.save(cleaner, reportWith(cleaner, 2, ""))
		if objects := t.objects(cleaner); len(objects) != 1 {
			t.Errorf("old parts are left: %v", objects)
		}
	})
}
