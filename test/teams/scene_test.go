// Package teams_test has three teams and an administrator share one Gleaner, installed from the chart.
package teams_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testchart"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/internal/testing/testslack"
)

// values let the controller read and delete everything, so that any use of its rights for a team shows.
const values = `
web: {enabled: true}
rbac: {allowDelete: true}
namespacedCleaners: {enabled: true, minInterval: 1s, allowedHosts: [127.0.0.1]}
policyDefaults:
  enabled: false
  namespacedReports: true
  notifications: [{name: slack, type: Slack, perTeam: true, notificationRef: {name: slack}}]
policies:
  unused-configmaps: {action: Delete, schedule: "@every 1000h", minAge: 0s, occurrenceThreshold: 0, actAfter: 3d}
`

type scene struct {
	testchart.Release
	controller testchart.Controller
	slack      *testslack.Server
	teams      []team
}

// team is a namespace, and a developer who has the role edit there and nothing else.
type team struct {
	*scene
	name, token, kubeconfig string
}

func start(t *testing.T) *scene {
	s := &scene{Release: testchart.Start(t), slack: testslack.Start(t)}
	s.ControllerManager(t, "--controllers=clusterrole-aggregation,serviceaccount,root-ca-cert-publisher")
	s.Install(t, values)
	s.addSlackSecret(t, s.Namespace, "#platform")
	s.Kubectl(t, "create", "namespace", "unowned")
	s.Kubectl(t, "create", "configmap", "unowned-old", "-n", "unowned", "--from-literal=a=b")
	for _, name := range []string{"checkout", "billing", "warehouse"} {
		s.teams = append(s.teams, s.addTeam(t, name))
	}
	s.controller = s.Run(t, "gleaner")
	return s
}

func (s *scene) addSlackSecret(t *testing.T, namespace, channel string) {
	t.Helper()
	args := []string{"create", "secret", "generic", "slack", "-n", namespace}
	for key, value := range s.slack.Secret(channel) {
		args = append(args, "--from-literal", key+"="+value)
	}
	s.Kubectl(t, args...)
}

func (s *scene) addTeam(t *testing.T, name string) team {
	t.Helper()
	manifests, err := os.ReadFile(filepath.Join("testdata", "team.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	s.Apply(t, strings.ReplaceAll(string(manifests), "TEAM", name))
	token := s.tokenOf(t, name, "developer")
	m := team{scene: s, name: name, token: token, kubeconfig: s.KubeconfigWith(t, token)}
	for _, right := range []string{"create namespacedcleaners", "list namespacedreports"} {
		testcluster.Eventually(t, func() error { return m.try(name, "kubectl auth can-i "+right).Err })
	}
	return m
}

func (s *scene) tokenOf(t *testing.T, namespace, account string) string {
	t.Helper()
	return testchart.Release{Cluster: s.Cluster, Namespace: namespace}.Token(t, account)
}

// eachTeam runs a step for one team after another.
func (s *scene) eachTeam(step func(team, *testing.T)) func(*testing.T) {
	return func(t *testing.T) {
		for _, m := range s.teams {
			t.Run(m.name, func(t *testing.T) { step(m, t) })
		}
	}
}

func (s *scene) admin(t *testing.T, line string) string {
	t.Helper()
	words := strings.Fields(line)
	return s.Must(t, testcluster.Command{Tool: words[0], Args: words[1:]})
}

// awaitMessages returns a channel's messages once it has that many.
func (s *scene) awaitMessages(t *testing.T, channel string, count int) []string {
	t.Helper()
	testcluster.Eventually(t, func() error {
		if messages := s.slack.Messages(channel); len(messages) < count {
			return fmt.Errorf("%s has %q, want %d messages", channel, messages, count)
		}
		return nil
	})
	return s.slack.Messages(channel)
}

func (m team) command(namespace, line string) testcluster.Command {
	words := strings.Fields(strings.ReplaceAll(line, "TEAM", m.name))
	return testcluster.Command{Tool: words[0], Args: append(words[1:], "-n", namespace), Env: []string{"KUBECONFIG=" + m.kubeconfig}}
}

// try runs a command line with the developer's token, in any namespace. TEAM stands for the team's name.
func (m team) try(namespace, line string) testcluster.Output {
	return m.Exec(m.command(namespace, line))
}

// do is try at home, for a command that has to succeed.
func (m team) do(t *testing.T, line string) string {
	t.Helper()
	return m.Must(t, m.command(m.name, line))
}

func (m team) apply(t *testing.T, manifests string) {
	t.Helper()
	command := m.command(m.name, "kubectl apply -f -")
	command.Stdin = manifests
	m.Must(t, command)
}

func (m team) neighbour() team {
	return m.teams[(slices.Index(m.teams, m)+1)%len(m.teams)]
}

// wantOnlyOwn fails unless the text has the team's objects with those suffixes, and nothing of anyone else.
func (m team) wantOnlyOwn(t *testing.T, where, text string, suffixes ...string) {
	t.Helper()
	for _, suffix := range suffixes {
		testkit.Holds(t, where, text, m.name+"-"+suffix)
	}
	testkit.Lacks(t, where, text, "unowned", "hunter2")
	for _, other := range m.teams {
		if other != m {
			testkit.Lacks(t, where, text, other.name)
		}
	}
}

// wantRefused runs a command in the neighbour's namespace.
func (m team) wantRefused(t *testing.T, line string) {
	t.Helper()
	other := m.neighbour().name
	output := m.try(other, line)
	said := output.Stdout + output.Stderr
	if output.Err == nil || !strings.Contains(strings.ToLower(said), "forbidden") {
		t.Errorf("%s in %s is not refused: %+v", line, other, output)
	}
	testkit.Lacks(t, line, said, other+"-export", other+"-scratch")
}
