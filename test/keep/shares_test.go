package keep_test

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/internal/testing/testslack"
	"gleaner.dev/gleaner/reports"
)

// shares returns the namespace of each NamespacedReport that a Cleaner owns, parts included.
func (w world) shares(cleaner string) gjson.Result {
	w.Helper()
	return w.get("namespacedreports", "-A").Get(fmt.Sprintf("items.#(metadata.ownerReferences.0.name==%q)#.metadata.namespace", cleaner))
}

func (w world) awaitNoShares(cleaner string) {
	w.Helper()
	testcluster.Eventually(w, func() error {
		if left := w.shares(cleaner).Array(); len(left) > 0 {
			return fmt.Errorf("%d shares are left", len(left))
		}
		return nil
	})
}

func teamReadsItsShare(w world) {
	w.team("seen", "shop", "cart", "till")
	w.team("seen", "billing", "ledger")
	w.team("seen", "tidy")
	sam, tia := w.member("sam", "view", "shop"), w.member("tia", "edit", "tidy")
	w.cleaner("seen", configMapsOf("seen"), "namespacedReports: true")
	w.run("seen")
	w.same(`["billing","shop"]`, w.shares("seen"))
	testkit.Holds(w, "the table", w.kubectl("get", "namespacedreports", "-n", "shop", sam), "FINDINGS", "COMPLETE", "cluster-seen")
	testkit.Lacks(w, "the share", w.kubectl("get", "namespacedreports", "-n", "shop", "-o", "yaml", sam), "billing", "ledger")
	mayWrite := w.release.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"auth", "can-i", "update", "namespacedreports", "-n", "tidy", tia}})
	testkit.Same(w, "no\n", mayWrite.Stdout)

	// The report of a team's own Cleaner is stored as the controller would.
	own := &tenancy.NamespacedCleaner{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "own", UID: "own"}}
	store := reports.NewNamespacedStore(w.release.Client, "shop", reports.Options{})
	if err := store.Save(w.Context(), own.Cleaner(), &v1alpha1.Report{Spec: v1alpha1.ReportSpec{
		Action: v1alpha1.ActionScan, ScanTime: new(metav1.Now()), Complete: true, ResourceInfo: []v1alpha1.ResourceInfo{{Kind: "Pod", Namespace: "shop", Name: "job"}},
	}}); err != nil {
		w.Fatal(err)
	}
	report := func(code int, args ...string) gjson.Result {
		w.Helper()
		return gjson.Parse(w.gleaner(code, append([]string{"report", "-o", "json"}, args...)...).Stdout)
	}
	for _, who := range [][]string{{"-n", "shop", sam}, {"-n", "shop"}} {
		w.same(`["cart","till"]`, report(0, append(who, "seen")...).Get("findings.#.name"))
		w.same(`["job"]`, report(0, append(who, "own")...).Get("findings.#.name"))
		w.same(`[["own","job"],["seen","cart"],["seen","till"]]`, report(0, append(who, "seen", "own")...).Get("findings.#.[policy,name]"))
	}
	w.same(`["job","cart","till"]`, report(0, "-n", "shop", sam).Get("findings.#.name"))
	w.same(`[]`, report(0, "-n", "tidy", tia).Get("findings"))
	testkit.Holds(w, "the warning", w.gleaner(0, "report", "sen", "-n", "shop", sam).Stderr, `did you mean "seen"`)
	testkit.Holds(w, "the error", w.gleaner(2, "report", "-n", "billing", sam).Stderr, "you may read neither")
	testkit.Holds(w, "the error", w.gleaner(2, "report", sam).Stderr, "pass -n")

	// An edited share is put right, and an empty one goes.
	w.kubectl("patch", "namespacedreport/cluster-seen", "-n", "shop", "--type=merge", "-p", `{"spec":{"resourceInfo":[]}}`)
	w.kubectl("delete", "cm/ledger", "-n", "billing")
	w.run("seen")
	w.same(`["shop"]`, w.shares("seen"))
	w.same(`["cart","till"]`, report(0, "seen", "-n", "shop", sam).Get("findings.#.name"))

	w.cleaner("seen", configMapsOf("seen")+", {group: absent.example, version: v1, kind: Ledger}", "namespacedReports: true")
	w.gleaner(2, "run", "seen")
	incomplete := report(2, "seen", "-n", "shop", sam)
	w.same("false", incomplete.Get("complete"))
	testkit.Lacks(w, "the report", incomplete.Raw, "Ledger")

	w.cleaner("seen", configMapsOf("seen"), "namespacedReports: false")
	w.awaitNoShares("seen")
	w.same(`["shop"]`, w.shares("own"))
}

func (w world) limitReports(namespace string, most int) {
	w.Helper()
	const resource = "count/namespacedreports.gleaner.dev"
	w.kubectl("create", "quota", "reports", "-n", namespace, fmt.Sprintf("--hard=%s=%d", resource, most))
	// No quota controller runs, so the test fills in the status that admission reads.
	w.kubectl("patch", "quota/reports", "-n", namespace, "--subresource=status", "--type=merge", "-p",
		fmt.Sprintf(`{"status":{"hard":{%[1]q:"%d"},"used":{%[1]q:"0"}}}`, resource, most))
}

func refusedShares(w world) {
	name := strings.Repeat("long-", 50) + "end"
	for _, namespace := range []string{"r-clash", "r-full", "r-going", "r-squat", "r-well"} {
		w.team("refused", namespace, "a")
	}
	w.limitReports("r-full", 0)
	w.kubectl("delete", "namespace", "r-going", "--wait=false")
	for namespace, owners := range map[string]string{"r-clash": "{apiVersion: v1, kind: Secret, name: other, uid: x, controller: true}", "r-squat": ""} {
		w.release.Apply(w, fmt.Sprintf("apiVersion: gleaner.dev/v1alpha1\nkind: NamespacedReport\nmetadata: {name: %s, namespace: %s, ownerReferences: [%s]}\nspec: {action: Scan, resourceInfo: []}",
			reports.ShareName(name), namespace, owners))
	}
	w.cleaner(name, configMapsOf("refused"), "namespacedReports: true")
	w.run(name)
	w.same(`["r-squat","r-well"]`, w.shares(name))
	w.release.AwaitReport(w, name)
	testkit.Holds(w, "the log", w.controller.Log(), "2 namespaces (r-clash, r-full)", "belongs to Secret other")

	w.kubectl("delete", "cleaner", name)
	w.awaitNoShares(name)
	w.same(`["r-clash"]`, w.shares("other"))
}

func largeShare(w world) {
	for _, namespace := range []string{"large", "large-limited"} {
		w.manyConfigMaps("large", 300, func(int) string { return namespace })
	}
	w.limitReports("large-limited", 1)
	lee, liv := w.member("lee", "view", "large"), w.member("liv", "view", "large-limited")
	script := `evaluate: 'function evaluate() return {matching = true, message = string.rep("old ", 1000) .. math.floor(require("gleaner").age(obj)) .. "s ago."} end'`
	w.cleaner("large", strings.Replace(configMapsOf("large"), "}", ", "+script+"}", 1), "namespacedReports: true")
	w.run("large")
	w.same("300", gjson.Get(w.gleaner(0, "report", "-n", "large", "-o", "json", lee).Stdout, "findings.#"))
	if parts := w.get("namespacedreports", "-n", "large").Get("items.#").Int(); parts < 2 {
		w.Fatalf("the share has %d parts", parts)
	}
	testkit.Holds(w, "the error", w.gleaner(2, "report", "-n", "large-limited", liv).Stderr, "ResourceQuota")

	versions := func() string {
		return w.get("namespacedreports", "-n", "large").Get("items.#.metadata.resourceVersion").Raw
	}
	before := versions()
	time.Sleep(time.Second) // The ages in the messages grow.
	w.run("large")
	testkit.Same(w, before, versions())
	w.kubectl("delete", "cleaner", "large")
	w.awaitNoShares("large")
}

// writes counts the requests that could have changed a NamespacedReport, as the API server saw them.
func (w world) writes() (count int) {
	w.Helper()
	pattern := regexp.MustCompile(`(?m)^apiserver_request_total\{.*resource="namespacedreports".*verb="(?:POST|PUT|PATCH|APPLY|DELETE)".*\} (\d+)$`)
	for _, match := range pattern.FindAllStringSubmatch(w.kubectl("get", "--raw", "/metrics"), -1) {
		requests, _ := strconv.Atoi(match[1])
		count += requests
	}
	return count
}

func (w world) manyConfigMaps(set string, count int, namespaceOf func(int) string) {
	w.Helper()
	var creates errgroup.Group
	creates.SetLimit(16)
	for i := range count {
		creates.Go(func() error {
			name := namespaceOf(i)
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{v1alpha1.SlackChannelAnnotation: fmt.Sprint("crew-", i%4)}}}
			if err := w.release.Client.Create(w.Context(), namespace); client.IgnoreAlreadyExists(err) != nil {
				return err
			}
			return w.release.Client.Create(w.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: fmt.Sprint("cm-", i), Labels: map[string]string{"set": set}}})
		})
	}
	if err := creates.Wait(); err != nil {
		w.Fatal(err)
	}
}

func quietRuns(w world, restart func()) {
	const namespaces = 500
	w.manyConfigMaps("many", namespaces, func(i int) string { return fmt.Sprint("many-", i) })
	// Each run raises the findings' count of occurrences, and the age in their messages. A share must follow neither.
	script := `evaluate: 'function evaluate() return {matching = true, message = "Made " .. math.floor(require("gleaner").age(obj)) .. "s ago."} end'`
	slack := testslack.Start(w)
	if err := w.release.Client.Create(w.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.release.Namespace, Name: "slack"}, StringData: slack.Secret("ops")}); err != nil {
		w.Fatal(err)
	}
	w.cleaner("many", strings.Replace(configMapsOf("many"), "}", ", "+script+"}", 1),
		"namespacedReports: true, action: Delete, occurrenceThreshold: 10, notifications: [{name: teams, type: Slack, perTeam: true, notificationRef: {name: slack}}]")
	// A run starts only after the one before has posted, so each check also covers the end of that one.
	want := func(writes int, posts map[string]int) {
		w.Helper()
		before := w.writes()
		w.run("many")
		testkit.Same(w, writes, w.writes()-before)
		testcluster.Eventually(w, func() error {
			if got := slack.Counts(); !maps.Equal(got, posts) {
				return fmt.Errorf("the channels have %v, want %v", got, posts)
			}
			return nil
		})
	}
	posts := map[string]int{"crew-0": 1, "crew-1": 1, "crew-2": 1, "crew-3": 1}
	want(namespaces, posts)
	want(0, posts)
	restart()
	want(0, posts)
	w.kubectl("create", "configmap", "b", "-n", "many-7")
	w.kubectl("label", "configmap", "b", "-n", "many-7", "set=many")
	posts["crew-3"]++
	want(1, posts)
	want(0, posts)
}
