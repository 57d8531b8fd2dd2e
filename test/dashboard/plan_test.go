package dashboard

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/internal/testing/testbrowser"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// addSweep creates the Cleaner "sweep", which deletes every Secret in a namespace, and removes it when the step ends.
// settings are further fields of its spec.
func (s *scene) addSweep(t *testing.T, namespace, settings string) {
	t.Helper()
	s.applySweep(t, namespace, settings)
	t.Cleanup(func() { s.Kubectl(t, "delete", "cleaner", "sweep") })
}

// applySweep returns once the controller has picked up the new spec.
func (s *scene) applySweep(t *testing.T, namespace, settings string) {
	t.Helper()
	s.Apply(t, fmt.Sprintf(`{apiVersion: apps.projectsveltos.io/v1alpha1, kind: Cleaner, metadata: {name: sweep}, spec: {
		schedule: "@every 6h", action: Delete, resourcePolicySet: {resourceSelectors: [{group: "", kind: Secret, namespace: %s}]}, %s}}`, namespace, settings))
	generation := s.Kubectl(t, "get", "cleaner", "sweep", "-o", "jsonpath={.metadata.generation}")
	s.Kubectl(t, "wait", "--for=jsonpath={.status.observedGeneration}="+generation, "--timeout=5m", "cleaner/sweep")
}

func (s *scene) addNamespace(t *testing.T, name string, secrets int) {
	t.Helper()
	s.create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	s.addUnused(t, name, 0, secrets)
}

// secrets returns "namespace/name" for each Secret outside the controller's namespace, sorted.
func (s *scene) secrets(t *testing.T) []string {
	t.Helper()
	var list corev1.SecretList
	if err := s.Client.List(t.Context(), &list); err != nil {
		t.Fatal(err)
	}
	names := []string{}
	for _, secret := range list.Items {
		if secret.Namespace != testcluster.Namespace {
			names = append(names, secret.Namespace+"/"+secret.Name)
		}
	}
	slices.Sort(names)
	return names
}

// comparePlanWithRun reads the pages, then starts a run that no review limits, as the schedule would.
func comparePlanWithRun(t *testing.T, s *scene, b *testbrowser.Browser, want int) {
	t.Helper()
	b.Open(t, "/")
	testkit.Same(t, fmt.Sprint(want), b.Text(t, "#next strong"))
	onOverview := b.Texts(t, "#deletions .item .name")
	b.Open(t, "/cleaners/sweep")
	onCleanerPage := b.Texts(t, "#plan .items .name")
	b.Open(t, "/cleaners/sweep/plan")
	toConfirm := b.Texts(t, "#plan .items .name")

	before := s.secrets(t)
	lastRun := func() string {
		return s.Kubectl(t, "get", "report", "sweep", "--ignore-not-found", "-o", "jsonpath={.spec.run}")
	}
	// The exit code says whether there were findings or a blocked action, so the Report has to show that a run took place.
	if earlier, output := lastRun(), s.Gleaner("run", "sweep"); lastRun() == earlier {
		t.Fatalf("there was no run: %s", output.Stderr)
	}
	after := s.secrets(t)
	deleted := slices.DeleteFunc(before, func(name string) bool { return slices.Contains(after, name) })
	testkit.Same(t, want, len(deleted))
	for _, shown := range [][]string{onOverview, onCleanerPage, toConfirm} {
		testkit.Same(t, deleted, shown)
	}
}

// runOverTheLimit leaves a Report in which the blast radius limit has blocked every finding.
func (s *scene) runOverTheLimit(t *testing.T) {
	t.Helper()
	testkit.Holds(t, "gleaner run", s.Gleaner("run", "sweep").Stderr, "maxCount")
}

func planOfNewCleaner(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.addNamespace(t, "fresh", 3)
	s.addSweep(t, "fresh", "")
	comparePlanWithRun(t, s, b, 3)
}

func planAfterCapIsRaised(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.addNamespace(t, "capped", 4)
	s.addSweep(t, "capped", "blastRadiusLimit: {maxCount: 2}")
	s.runOverTheLimit(t)
	comparePlanWithRun(t, s, b, 0)
	b.Expect(t, "#plan", "maxCount is 2")
	testkit.Same(t, 0, len(b.Texts(t, "#run")))
	s.applySweep(t, "capped", "blastRadiusLimit: {maxCount: 10}")
	comparePlanWithRun(t, s, b, 4)
}

func planWithMinAge(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.addNamespace(t, "young", 3)
	s.addSweep(t, "young", "minAge: 3h")
	s.run(t, "sweep")
	comparePlanWithRun(t, s, b, 0)
	b.Expect(t, "#pending", "3 pending", "young/db-password-2021", "due in 3h", "before the next run")
	b.Open(t, "/cleaners/sweep")
	b.Expect(t, "#next-run", "it will delete 3 objects", "young/db-password-2021")
	b.CheckLayout(t, "cleaner-pending")
}

func planAfterSelectorIsEdited(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.addNamespace(t, "first", 3)
	s.addNamespace(t, "second", 2)
	s.addSweep(t, "first", "actAfter: 7d")
	s.run(t, "sweep")
	b.Open(t, "/findings?policy=sweep")
	b.Expect(t, "#findings", "pending due in 7d")
	s.applySweep(t, "second", "")
	comparePlanWithRun(t, s, b, 2)
}

func confirmedRunStaysWithinTheList(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.addNamespace(t, "reviewed", 3)
	addDependent := func(name, owner string) {
		parent := &corev1.Secret{}
		if err := s.Client.Get(t.Context(), client.ObjectKey{Namespace: "reviewed", Name: owner}, parent); err != nil {
			t.Fatal(err)
		}
		owners := []metav1.OwnerReference{{APIVersion: "v1", Kind: "Secret", Name: owner, UID: parent.UID}}
		s.create(t, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "reviewed", Name: name, OwnerReferences: owners}})
	}
	addDependent("rotation-log", "db-password-2021")
	s.addSweep(t, "reviewed", "")

	b.Open(t, "/cleaners/sweep/plan")
	s.applySweep(t, "reviewed", "minAge: 0s")
	testkit.Same(t, http.StatusConflict, b.Follow(t, "#run button"))
	b.Expect(t, "#error", "was edited after its list was shown")

	b.Open(t, "/cleaners/sweep/plan")
	b.Expect(t, "#plan .members", "ConfigMap reviewed/rotation-log")
	b.Expect(t, "#run", "Run, and delete 3 objects")
	b.CheckLayout(t, "plan")
	s.create(t, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "reviewed", Name: "latecomer"}})
	addDependent("late-dependent", "db-password-2023")
	b.Follow(t, "#run button")
	b.Await(t, "#last", "Backup")
	testkit.Same(t, "secret/db-password-2023\nsecret/latecomer\n", s.Kubectl(t, "get", "secrets", "-n", "reviewed", "-o", "name"))

	b.Follow(t, `#last a[href^="/backups/"]`)
	b.Expect(t, "#objects .member", "rotation-log went with Secret reviewed/db-password-2021")
	b.CheckLayout(t, "backup-closure")
}

func planWithoutRights(t *testing.T, s *scene, b *testbrowser.Browser) {
	s.Kubectl(t, "create", "clusterrolebinding", "viewer", "--clusterrole=gleaner-viewer", "--serviceaccount=default:guest")
	testcluster.Eventually(t, func() error {
		return s.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "reports", "--as=system:serviceaccount:default:guest"}}).Err
	})
	b.SwitchTo(t, s.token(t, "guest"))
	b.Open(t, "/")
	testkit.Same(t, "?", b.Text(t, "#next strong"))
	b.Expect(t, "#deletions", "cannot know what closed-previews would delete", "forbidden")
	b.CheckLayout(t, "overview-unknown")
	b.Open(t, "/cleaners/closed-previews/plan")
	b.Expect(t, "#plan", "No run is offered")
	testkit.Same(t, 0, len(b.Texts(t, "#run")))
	b.Open(t, "/cleaners/unused-secrets")
	b.ExpectNone(t, "main button, main .button")
	b.SwitchTo(t, s.token(t, "ops"))
}
