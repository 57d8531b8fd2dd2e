package lint_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func cleaner(name, spec string) string {
	return fmt.Sprintf("apiVersion: apps.projectsveltos.io/v1alpha1\nkind: Cleaner\nmetadata: {name: %s}\nspec: {%s}\n", name, spec)
}

const pods = `schedule: "@daily", resourcePolicySet: {resourceSelectors: [{kind: Pod}]}`

func TestLint(t *testing.T) {
	cluster := testcluster.Start(t, testcluster.Options{CRDs: true})

	t.Run("refuses what the API server refuses", func(t *testing.T) {
		for spec, valid := range map[string]bool{
			pods:                               true,
			pods + ", action: Delete":          true,
			pods + ", minAge: 0s, backup: ":    true,
			pods + ", action: ''":              false,
			pods + ", timeout: 0s":             false,
			pods + ", minAge: -1h":             false,
			pods + ", exclude: [{}]":           false,
			pods + ", occurrenceThreshold: -1": false,
			pods + ", notifications: [{}]":     false,
			pods + ", notifications: [{name: a, type: Slack, perTeam: true, digest: '@daily'}]":    true,
			pods + ", notifications: [{name: a, type: Discord, perTeam: false, digest: '@daily'}]": true,
			pods + ", notifications: [{name: a, type: Discord, perTeam: true}]":                    false,
			pods + ", notifications: [{name: a, type: Event, digest: '@daily'}]":                   false,
			pods + ", nonsense: 1":                                                       false,
			strings.Replace(pods, "@daily", "0 0 * * * *", 1):                            false,
			strings.Replace(pods, "Pod", "Pod, metricQueries: [{name: a, query: b}]", 1): false,
		} {
			document := cleaner("trial", spec)
			server := cluster.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"create", "--dry-run=server", "-f", "-"}, Stdin: document})
			linted := cluster.Exec(testcluster.Command{Tool: "gleaner", Args: []string{"lint", "-"}, Stdin: document})
			if (server.Code == 0) != valid || linted.Code != map[bool]int{true: 0, false: 2}[valid] {
				t.Errorf("%s\nthe server: %+v\nlint: %+v", spec, server, linted)
			}
		}
	})

	t.Run("marks an inherited Delete until it is confirmed", func(t *testing.T) {
		inherited := cleaner("from-before, finalizers: [projectsveltos.io/cleaner-finalizer]", pods+", action: Delete")
		cluster.Must(t, testcluster.Command{Tool: "kubectl", Args: []string{"create", "-f", "-"}, Stdin: inherited})
		cluster.Apply(t, cleaner("chosen", pods+", action: Delete, minAge: 1h")+"---\n"+cleaner("harmless", pods))
		lint := func(want ...string) string {
			output := cluster.Must(t, testcluster.Command{Tool: "gleaner", Args: []string{"lint", "--cluster"}})
			for _, pattern := range want {
				if !regexp.MustCompile(pattern).MatchString(output) || strings.Contains(output, "harmless") {
					t.Errorf("want %q, and no Scan, in:\n%s", pattern, output)
				}
			}
			return output
		}
		output := lint(`chosen +Delete +written +false +minAge`, `from-before +Delete +inherited +false +none`, `cleaner/from-before: warning: .*no guard`)
		commands := regexp.MustCompile(`kubectl (.*)`).FindAllStringSubmatch(output, -1)
		if len(commands) != 1 {
			t.Fatalf("want one command in:\n%s", output)
		}
		cluster.Kubectl(t, strings.Fields(commands[0][1])...)
		lint(`from-before +Delete +written`, `3 Cleaners checked: 0 errors, 1 warning`)
	})

	t.Run("perTeam with a webhook, in the cluster", func(t *testing.T) {
		cluster.Kubectl(t, "create", "secret", "generic", "slack", "--from-literal=SLACK_WEBHOOK_URL=https://slack.test/hook")
		cluster.Apply(t, cleaner("routed", pods+", notifications: [{name: a, type: Slack, perTeam: true, notificationRef: {name: slack, namespace: default}}]"))
		if output := cluster.Gleaner("lint", "--cluster"); output.Code != 2 || !strings.Contains(output.Stdout, "cleaner/routed: error: spec.notifications[0].perTeam: perTeam needs a bot token") {
			t.Errorf("%+v", output)
		}
		cluster.Kubectl(t, "patch", "secret", "slack", "-p", `{"stringData": {"SLACK_TOKEN": "xoxb-1"}}`)
		cluster.Must(t, testcluster.Command{Tool: "gleaner", Args: []string{"lint", "--cluster"}})
	})
}
