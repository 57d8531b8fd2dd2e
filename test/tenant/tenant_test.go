package tenant_test

import (
	"fmt"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testchart"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

const (
	controllerUser = "system:serviceaccount:gleaner-system:gleaner"
	minInterval    = 3 * time.Second
)

func TestNamespacedCleaners(t *testing.T) {
	s := &scene{Release: testchart.Start(t), other: newServer(t, "")}
	s.allowed = newServer(t, s.other.url)
	s.ControllerManager(t, "--controllers=clusterrole-aggregation,serviceaccount,root-ca-cert-publisher")
	s.upgradeToTeams(t)

	for name, run := range map[string]func(*testing.T){
		"it has the rights of its account":      s.accountsRights,
		"it stays in its namespace":             s.staysHome,
		"it deletes, and the team restores":     s.deletes,
		"the status names the missing rights":   s.missingRights,
		"what is refused":                       s.refusals,
		"who may write one":                     s.authors,
		"it calls only allowed hosts":           s.hosts,
		"it routes by its own Namespace":        s.routes,
		"a digest has one account's news":       s.digests,
		"a namespace has only so many":          s.limit,
		"runs keep their distance":              s.interval,
		"a busy team holds up nobody":           s.fairness,
		"its metrics are apart from the others": s.metrics,
	} {
		t.Run(name, run)
	}
	testkit.Lacks(t, "the controller's log", s.controller.Log(), "hunter2", "Reconciler error", "panic")
}

// upgradeToTeams starts with the CRDs of a release that had no NamespacedCleaners, as helm upgrade leaves them.
func (s *scene) upgradeToTeams(t *testing.T) {
	s.Kubectl(t, "create", "-f", testcluster.Path(t, "charts/gleaner/crds/cleaners.yaml"), "-f", testcluster.Path(t, "charts/gleaner/crds/reports.yaml"))
	s.AwaitCRDs(t)
	if output := s.Helm(t, "install", "{policyDefaults: {enabled: false}, crds: {install: false}}", "--create-namespace", "--skip-crds"); output.Err != nil {
		t.Fatal(output.Err)
	}
	testkit.Same(t, "no\n", s.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"auth", "can-i", "impersonate", "serviceaccounts", "-A", "--as", controllerUser}}).Stdout)
	without := s.Run(t, "gleaner")
	s.Apply(t, `{apiVersion: apps.projectsveltos.io/v1alpha1, kind: Cleaner, metadata: {name: junk},
  spec: {schedule: "@every 1000h", resourcePolicySet: {resourceSelectors: [{`+junk+`, evaluate: "function evaluate() return {matching = true} end"}]}}}`)
	s.AwaitReport(t, "junk")
	without.Terminate()

	notes := s.Install(t, fmt.Sprintf(`
policyDefaults: {enabled: false}
rbac: {allowDelete: true}
controller: {args: {insecure-diagnostics: true, cleaner-selector: "shard!=other"}}
namespacedCleaners: {enabled: true, allowedHosts: [%q], minInterval: %s, concurrentRuns: 2}`, s.allowed.host, minInterval))
	testkit.Holds(t, "the notes", notes, "may impersonate EVERY ServiceAccount")
	s.controller = s.Run(t, "gleaner")
	s.AwaitCRDs(t)
	testkit.Same(t, "no\n", s.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"auth", "can-i", "create", "crd/widgets.example.com", "--as", controllerUser}}).Stdout)
}

// accountsRights fails if the controller does not impersonate.
func (s *scene) accountsRights(t *testing.T) {
	m := s.team(t, "viewers", "view")
	m.write("secrets", "kind: Secret")
	testkit.Holds(t, "Ready", m.settled("secrets"), "Forbidden")
	testkit.Same(t, nil, m.findings("secrets"))

	// With Orphan, no guard needs more than view gives.
	const orphan = "deleteOptions: {propagationPolicy: Orphan}"
	m.write("delete", junk, "action: Delete", orphan, "backup: false")
	testkit.Holds(t, "Ready", m.settled("delete"), "MissingPermission: The ServiceAccount gleaner may not delete configmaps")
	m.as("gleaner", "run", "delete")
	testkit.Same(t, true, m.hasJunk())

	// The account may now delete, but not store the backup.
	m.Kubectl(t, "create", "role", "deleter", "-n", m.name, "--verb=delete", "--resource=configmaps")
	m.Kubectl(t, "create", "rolebinding", "deleter", "-n", m.name, "--role=deleter", "--serviceaccount", m.name+":gleaner")
	m.write("backed-up", junk, "action: Delete", orphan)
	m.as("gleaner", "run", "backed-up")
	testkit.Holds(t, "Ready", m.settled("backed-up"), "ActionBlocked", "Secrets in namespace viewers")
	testkit.Same(t, true, m.hasJunk())

	m.secret("hook", "WEBHOOK_URL="+s.allowed.url+"/viewers", "token=viewers-token")
	m.write("tell", junk, "notifications: [{name: hook, type: Webhook, notificationRef: {name: hook}}, {name: events, type: Event}]")
	status := m.await("tell", func(status *v1alpha1.CleanerStatus) bool {
		return len(status.Notifications) == 2 && (status.Notifications[0].Error != "" || status.Notifications[0].LastSentTime != nil)
	})
	for _, channel := range status.Notifications {
		testkit.Holds(t, channel.Name, channel.Error, `"system:serviceaccount:viewers:gleaner" cannot`)
	}
	m.write("ask", junk+metricSource(s.allowed.url+"/viewers", "{name: hook}"))
	testkit.Holds(t, "Ready", m.settled("ask"), `"system:serviceaccount:viewers:gleaner" cannot get`)
	testkit.Lacks(t, "what the host got", s.allowed.log(), "/viewers")
	testkit.Same(t, "", m.Kubectl(t, "get", "events", "-n", m.name, "-o", "name"))
}

func metricSource(url, secretRef string) string {
	if secretRef != "" {
		secretRef = ", secretRef: " + secretRef
	}
	return fmt.Sprintf(`, metricSource: {url: %q%s}, metricQueries: [{name: one, query: "1"}], evaluate: "function evaluate() return {matching = metrics.one == 1} end"`, url, secretRef)
}

func (s *scene) staysHome(t *testing.T) {
	m, neighbour := s.team(t, "mighty", ""), s.team(t, "neighbour", "")
	m.Kubectl(t, "create", "clusterrolebinding", "mighty", "--clusterrole=cluster-admin", "--serviceaccount=mighty:gleaner")
	m.write("namespaces", "kind: Namespace", "action: Delete")
	m.as("gleaner", "run", "namespaces")
	testkit.Same(t, nil, m.findings("namespaces"))
	m.write("junk", junk, "action: Delete")
	m.as("gleaner", "run", "junk")
	testkit.Same(t, []string{"mighty/junk deleted"}, m.findings("junk"))
	testkit.Same(t, true, neighbour.hasJunk())
	testkit.Holds(t, "a neighbour's read", m.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "namespacedreports", "-n", m.name, "--as=neighbour-developer"}}).Stderr, "Forbidden")
}

func (s *scene) deletes(t *testing.T) {
	m := s.team(t, "shop", "edit")
	m.Kubectl(t, "create", "role", "lister", "-n", m.name, "--verb=list", "--resource=*.*")
	m.Kubectl(t, "create", "rolebinding", "lister", "-n", m.name, "--role=lister", "--serviceaccount=shop:gleaner")
	m.secret("hook", "WEBHOOK_URL="+s.allowed.url+"/shop")
	m.write("junk", junk, "action: Delete", "notifications: [{name: hook, type: Webhook, notificationRef: {name: hook}}]")
	if output := m.as("gleaner", "run", "junk"); output.Err != nil || m.hasJunk() {
		t.Fatalf("the run deleted nothing: %+v", output)
	}
	id := m.report("junk").Backup
	testkit.Holds(t, "what the host got", s.allowed.log(), "/shop", id)
	testkit.Holds(t, "Ready", m.settled("junk"), "gleaner restore "+id+" -n shop")
	testkit.Holds(t, "the team's Secrets", m.Kubectl(t, "get", "secrets", "-n", m.name), id)
	testkit.Lacks(t, "the controller's Secrets", m.Kubectl(t, "get", "secrets", "-n", s.Namespace), id)
	if output := m.as("gleaner", "restore", "--yes", id); output.Err != nil || !m.hasJunk() {
		t.Errorf("the team could not restore: %+v", output)
	}
	testcluster.Eventually(t, func() error {
		if events := m.Kubectl(t, "get", "events", "-n", m.name); !strings.Contains(events, "namespacedcleaner/junk") {
			return fmt.Errorf("the Events are %q", events)
		}
		return nil
	})

	// The role view reads the report, but no Secret.
	m.write("secrets", `kind: Secret, labelSelector: junk, evaluate: "function evaluate() return {matching = true, message = obj.data.password} end"`, "action: Delete", "rollback: {}")
	m.as("gleaner", "run", "secrets")
	m.Kubectl(t, "create", "rolebinding", "reader", "-n", m.name, "--clusterrole=view", "--user=reader")
	testkit.Same(t, []string{"shop/db deleted"}, m.findings("secrets"))
	testkit.Same(t, 0, len(m.report("secrets").ResourceInfo[0].FullResource))
	testkit.Lacks(t, "what view reads", m.Kubectl(t, "get", "namespacedreports,namespacedcleaners", "-n", m.name, "-o", "yaml", "--as=reader"), "hunter2", "aHVudGVyMi1vZi1z")

	m.as("kubectl", "delete", "namespacedcleaner", "junk")
	m.Kubectl(t, "wait", "--for=delete", "namespacedreport/junk", "-n", m.name, "--timeout=3m")
}

func (s *scene) missingRights(t *testing.T) {
	m := s.team(t, "lacking", "")
	m.Kubectl(t, "create", "role", "own", "-n", m.name, "--verb=get,list,delete", "--resource=configmaps,namespaces,secrets")
	m.Kubectl(t, "create", "rolebinding", "own", "-n", m.name, "--role=own", "--serviceaccount=lacking:gleaner")
	m.write("junk", junk, "action: Delete")
	testkit.Holds(t, "Ready before a run", m.settled("junk"), "MissingPermission", "the right to create, update Secrets", "may not list every kind")

	m.Kubectl(t, "create", "rolebinding", "edit", "-n", m.name, "--clusterrole=edit", "--serviceaccount=lacking:gleaner")
	m.as("gleaner", "run", "junk")
	ready := m.settled("junk")
	testkit.Holds(t, "Ready after a run", ready, "ActionBlocked", "podtemplates", "roles.rbac.authorization.k8s.io")
	for _, command := range regexp.MustCompile(`kubectl ([^;]+)`).FindAllStringSubmatch(strings.ReplaceAll(ready, "'", ""), -1) {
		m.Kubectl(t, strings.Fields(command[1])...)
	}
	m.as("gleaner", "run", "junk")
	testkit.Same(t, []string{"lacking/junk deleted"}, m.findings("junk"))
}

func (s *scene) refusals(t *testing.T) {
	m := s.team(t, "refused", "edit")
	for want, bad := range map[string]string{
		`unknown field "spec.storeResourcePath"`: manifest("a", "gleaner", junk, "storeResourcePath: /tmp"),
		`unknown field "spec.namespacedReports"`: manifest("a", "gleaner", junk, "namespacedReports: true"),
		"spec.serviceAccountName":                manifest("a", "", junk),
		"start with cluster-":                    manifest("cluster-junk", "gleaner", junk),
	} {
		testkit.Holds(t, "the API server's answer", m.tryApply("refused-developer", bad).Stderr, want)
	}

	m.write("selector", junk+", namespace: default")
	m.write("channel", junk, "notifications: [{name: hook, type: Webhook, notificationRef: {name: hook, namespace: gleaner-system}}]")
	m.write("source", junk+metricSource(s.allowed.url, "{name: hook, namespace: gleaner-system}"))
	for name, field := range map[string]string{"selector": "[0].namespace", "channel": "notificationRef.namespace", "source": "secretRef.namespace"} {
		testkit.Holds(t, "Ready", m.settled(name), field, "only its own namespace")
	}

	m.write("hasty", junk, `notifications: [{name: hook, type: Webhook, notificationRef: {name: hook}, digest: "@every 1s"}]`)
	testkit.Holds(t, "Ready", m.settled("hasty"), "digest: must leave at least 3s")
	testkit.Holds(t, "lint", m.as("gleaner", "lint", "--cluster").Stdout, "namespacedcleaner/selector -n refused: error", "4 Cleaners checked: 3 errors")

	// A binding outlives its account.
	m.Kubectl(t, "delete", "serviceaccount", "gleaner", "-n", m.name)
	m.write("early", junk)
	testkit.Holds(t, "Ready", m.settled("early"), "ServiceAccountNotFound")
	testkit.Same(t, "", m.Kubectl(t, "get", "namespacedreports", "-n", m.name, "-o", "name"))
	m.Kubectl(t, "create", "serviceaccount", "gleaner", "-n", m.name)
	m.awaitReason("early", "Succeeded")

	for _, namespace := range []string{s.Namespace, "kube-system"} {
		m.Must(t, testcluster.Command{Tool: "kubectl", Args: []string{"apply", "-f", "-", "-n", namespace}, Stdin: manifest("junk", "default", junk)})
		testkit.Holds(t, "Ready", team{scene: s, t: t, name: namespace}.settled("junk"), "NamespaceRefused")
	}
}

func (s *scene) authors(t *testing.T) {
	m := s.team(t, "authors", "edit")
	m.write("junk", junk)
	for _, write := range [][]string{{"update", "namespacedcleaners", "--subresource=status"}, {"create", "namespacedreports"}, {"patch", "namespacedreports"}} {
		testkit.Same(t, "no\n", m.as("kubectl", append([]string{"auth", "can-i"}, write...)...).Stdout)
	}

	// The intern may write NamespacedCleaners, and may impersonate only the account default.
	m.Kubectl(t, "create", "rolebinding", "intern", "-n", m.name, "--clusterrole=gleaner-namespacedcleaners-editor", "--user=intern")
	m.Kubectl(t, "create", "role", "default", "-n", m.name, "--verb=impersonate", "--resource=serviceaccounts", "--resource-name=default")
	m.Kubectl(t, "create", "rolebinding", "default", "-n", m.name, "--role=default", "--user=intern")
	testcluster.Eventually(t, func() error { return m.tryApply("intern", manifest("own", "default", junk)).Err })
	const refusal = "you need the verb impersonate on the ServiceAccount gleaner in authors"
	for _, name := range []string{"new", "own", "junk"} {
		testkit.Holds(t, "applying "+name, m.tryApply("intern", manifest(name, "gleaner", junk, "action: Delete")).Stderr, refusal)
	}
	change := func(args ...string) testcluster.Output {
		return m.Exec(testcluster.Command{Tool: "kubectl", Args: append(args, "-n", m.name, "--as=intern")})
	}
	testkit.Holds(t, "asking for a run", change("annotate", "namespacedcleaner/junk", v1alpha1.RunNowAnnotation+"=now").Stderr, refusal)
	testkit.Holds(t, "choosing a shard", change("label", "namespacedcleaner/junk", "shard=other").Stderr, refusal)
	// The garbage collector makes such changes.
	testkit.Same(t, "", change("patch", "namespacedcleaner/junk", "--type=merge", "-p", `{"metadata": {"finalizers": ["example.com/hold"]}}`).Stderr)
}

func (s *scene) hosts(t *testing.T) {
	m := s.team(t, "callers", "edit")
	host, port, _ := net.SplitHostPort(s.other.host)
	url := s.other.url
	m.secret("other", "WEBHOOK_URL="+url, "SLACK_TOKEN=xoxb-1", "SLACK_CHANNEL_ID=C1", "SLACK_API_URL="+url, "TEAMS_WEBHOOK_URL="+url,
		"DISCORD_TOKEN=discord", "DISCORD_CHANNEL_ID=1", "DISCORD_API_URL="+url, "WEBEX_TOKEN=webex", "WEBEX_ROOM_ID=room", "WEBEX_API_URL="+url,
		"TELEGRAM_TOKEN=1:telegram", "TELEGRAM_CHAT_ID=1", "TELEGRAM_API_URL="+url,
		"SMTP_HOST="+host, "SMTP_PORT="+port, "SMTP_SENDER=a@example.com", "SMTP_RECIPIENTS=b@example.com")
	m.secret("moved", "WEBHOOK_URL="+s.allowed.url+"/moved", "token=callers-token")
	channels := []string{"{name: moved, type: Webhook, notificationRef: {name: moved}}"}
	for _, kind := range []string{"Webhook", "Slack", "Teams", "Discord", "Webex", "Telegram", "SMTP"} {
		channels = append(channels, fmt.Sprintf("{name: %s, type: %[1]s, notificationRef: {name: other}}", kind))
	}
	m.write("tell", junk, "notifications: ["+strings.Join(channels, ", ")+"]")
	status := m.await("tell", func(status *v1alpha1.CleanerStatus) bool {
		return len(status.Notifications) > 0 && status.Notifications[0].Error != ""
	})
	for _, channel := range status.Notifications[1:] {
		testkit.Holds(t, channel.Name, channel.Error, "not allowed", "--namespaced-allowed-hosts")
	}

	m.write("direct", junk+metricSource(url, ""))
	m.write("redirected", junk+metricSource(s.allowed.url+"/moved", ""))
	m.write("allowed", junk+metricSource(s.allowed.url+"/callers", "{name: moved}"))
	testkit.Holds(t, "Ready", m.settled("direct"), "not allowed", "--namespaced-allowed-hosts")
	testkit.Holds(t, "Ready", m.settled("redirected"), "redirects to", "not allowed")
	testkit.Holds(t, "Ready", m.settled("allowed"), "Succeeded: 1 finding")
	testkit.Holds(t, "what the allowed host got", s.allowed.log(), "/callers/api/v1/query Bearer callers-token")
	testkit.Same(t, "", s.other.log())
}

func (s *scene) routes(t *testing.T) {
	m, neighbour := s.team(t, "routed", "edit"), s.team(t, "unrouted", "")
	m.Kubectl(t, "label", "namespace", m.name, "team=ours")
	m.Kubectl(t, "label", "namespace", neighbour.name, "team=theirs")
	for _, hook := range []string{"each", "digest"} {
		m.secret(hook, "WEBHOOK_URL="+s.allowed.url+"/routed-"+hook)
	}
	m.write("junk", junk, `notifications: [{name: each, type: Webhook, perTeam: true, notificationRef: {name: each}},
    {name: digest, type: Webhook, digest: "@every 3s", notificationRef: {name: digest}}]`)
	defer m.as("kubectl", "delete", "namespacedcleaner", "junk")
	for _, want := range []string{`/routed-each .*"ours"`, `/routed-digest .*"routed"`} {
		testcluster.Eventually(t, func() error {
			if !regexp.MustCompile(want).MatchString(s.allowed.log()) {
				return fmt.Errorf("no request matches %s in %s", want, s.allowed.log())
			}
			return nil
		})
	}
	testkit.Lacks(t, "what the host got", s.allowed.log(), "theirs", "unrouted")
}

func (s *scene) limit(t *testing.T) {
	m := s.team(t, "many", "view")
	// The oldest is another shard's. It counts, but does not run here.
	all := []string{strings.Replace(manifest("c0", "gleaner", junk), "{name: c0}", "{name: c0, labels: {shard: other}}", 1)}
	for i := 1; i <= 10; i++ {
		all = append(all, manifest(fmt.Sprint("c", i), "gleaner", junk))
	}
	testkit.Same(t, "", m.tryApply("many-developer", strings.Join(all, "---\n")).Stderr)
	m.awaitReason("c9", "Succeeded")
	testkit.Holds(t, "Ready", m.settled("c10"), "TooManyCleaners: Only the 10 oldest")
	testkit.Same(t, "", m.Kubectl(t, "get", "namespacedcleaner", "c0", "-n", m.name, "-o", "jsonpath={.status}"))
	m.as("kubectl", "delete", "namespacedcleaner", "c0")
	m.awaitReason("c10", "Succeeded")
}

func (s *scene) interval(t *testing.T) {
	m := s.team(t, "eager", "view")
	var last time.Time
	for i, start := range []func(){
		func() { m.write("junk", junk) },
		func() { m.as("gleaner", "run", "junk") },
		func() { m.write("junk", junk, "minAge: 1h") },
		func() { m.as("kubectl", "delete", "namespacedcleaner", "junk"); m.write("junk", junk) },
	} {
		start()
		ran := m.await("junk", func(status *v1alpha1.CleanerStatus) bool { return status.LastRunTime != nil && status.ActiveRun == nil }).LastRunTime.Time
		// The status has whole seconds.
		if ran.Sub(last) < minInterval-time.Second {
			t.Errorf("run %d started %s after the one before", i, ran.Sub(last))
		}
		last = ran
	}
}

func (s *scene) fairness(t *testing.T) {
	busy, quiet := s.team(t, "busy", "view"), s.team(t, "quiet", "view")
	for i := range 4 {
		busy.write(fmt.Sprint("endless", i), junk+`, evaluate: "function evaluate() while true do end end"`)
	}
	defer busy.as("kubectl", "delete", "namespacedcleaners", "--all")
	busy.await("endless3", func(status *v1alpha1.CleanerStatus) bool { return status.ActiveRun != nil })
	quiet.write("junk", junk+`, evaluate: "function evaluate() return {matching = true} end"`)
	testkit.Holds(t, "Ready", quiet.settled("junk"), "Succeeded: 1 finding")
	s.Must(t, testcluster.Command{Tool: "gleaner", Args: []string{"run", "junk"}})
	testkit.Same(t, "", s.Kubectl(t, "get", "namespacedreports", "-n", busy.name, "-o", "name"))

	quiet.write("greedy", junk+`, evaluate: "function evaluate() local all = {} for i = 1, 1e9 do all[i] = {i} end end"`)
	testkit.Holds(t, "Ready", quiet.settled("greedy"), "its limit is 64 MiB", "--namespaced-lua-memory")
}

func (s *scene) metrics(t *testing.T) {
	good, bad := s.team(t, "good", "view"), s.team(t, "bad", "")
	good.write("junk", junk)
	bad.write("junk", junk)
	good.settled("junk")
	bad.settled("junk")
	testcluster.Eventually(t, func() error {
		page, err := testchart.Get("http://" + s.controller.Metrics + "/metrics")
		for _, series := range []string{
			`gleaner_cleaner_ready{cleaner="junk"} 1`, `gleaner_namespaced_findings{cleaner="junk",namespace="good"} 1`,
			`gleaner_namespaced_cleaner_ready{cleaner="junk",namespace="good"} 1`, `gleaner_namespaced_cleaner_ready{cleaner="junk",namespace="bad"} 0`,
		} {
			if err == nil && !strings.Contains(page, series) {
				err = fmt.Errorf("the metrics lack %s", series)
			}
		}
		if count := strings.Count(page, "\ngleaner_cleaner_ready{"); err == nil && count != 1 {
			err = fmt.Errorf("the administrator's alerts see %d Cleaners", count)
		}
		return err
	})
}
