package controller_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
	"gleaner.dev/gleaner/internal/testing/testslack"
)

// teams gives each namespace the ConfigMap "old" and a channel of its name, and returns a notification that routes to them.
func (w world) teams(namespaces ...string) (*testslack.Server, v1alpha1.Notification) {
	slack := testslack.Start(w)
	w.configMaps(testcluster.Namespace)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: testcluster.Namespace, GenerateName: "slack-"}, StringData: slack.Secret("ops")}
	w.must(w.cluster.Client.Create(w.Context(), secret))
	for _, namespace := range namespaces {
		w.configMaps(namespace, "old")
		w.cluster.Kubectl(w, "annotate", "namespace", namespace, v1alpha1.SlackChannelAnnotation+"=#"+namespace)
	}
	return slack, v1alpha1.Notification{Name: "teams", Type: v1alpha1.NotificationSlack, PerTeam: true, NotificationRef: &corev1.ObjectReference{Name: secret.Name}}
}

func tells(channel v1alpha1.Notification, shard string, namespaces ...string) change {
	return func(c *v1alpha1.Cleaner) {
		c.Labels, c.Spec.Notifications, c.Spec.ResourcePolicySet.ResourceSelectors = map[string]string{"shard": shard}, []v1alpha1.Notification{channel}, nil
		for _, namespace := range namespaces {
			c.Spec.ResourcePolicySet.ResourceSelectors = append(c.Spec.ResourcePolicySet.ResourceSelectors,
				v1alpha1.ResourceSelector{Version: "v1", Kind: "ConfigMap", Namespace: namespace})
		}
	}
}

func (w world) awaitPosts(slack *testslack.Server, want map[string]int) {
	w.Helper()
	w.eventually(func() error {
		if got := slack.Counts(); !maps.Equal(got, want) {
			return fmt.Errorf("the channels have %v, want %v", got, want)
		}
		return nil
	})
}

func channelOf(c *v1alpha1.Cleaner) v1alpha1.NotificationStatus {
	if len(c.Status.Notifications) == 0 {
		return v1alpha1.NotificationStatus{}
	}
	return c.Status.Notifications[0]
}

func TestTeamsHearOfTheirOwn(t *testing.T) {
	w := newWorld(t)
	first, _ := w.controller("--cleaner-selector=shard=a")
	w.controller("--cleaner-selector=shard=b")

	w.run("after each run, and again only where it failed", func(w world) {
		slack, channel := w.teams("shop", "billing")
		w.configMaps("unowned", "old")
		w.cluster.Kubectl(w, "annotate", "configmap", "old", "-n", "unowned", v1alpha1.SlackChannelAnnotation+"=#shop")
		slack.Break("billing", "not_in_channel")
		channel.EveryRun = true
		w.create("routed", deletes, tells(channel, "a", "shop", "billing", "unowned"))
		w.runNow("routed")
		w.contains(channelOf(w.get("routed")).Error, "#billing (billing): not_in_channel")
		slack.Break("billing", "")
		w.await("routed", func(c *v1alpha1.Cleaner) bool { return channelOf(c).Error == "" })
		testkit.Same(w, map[string]int{"shop": 1, "billing": 1, "ops": 1}, slack.Counts())
		w.contains(slack.Messages("billing")[0], "ConfigMap billing/old")
		w.contains(slack.Messages("ops")[0], "ConfigMap unowned/old", w.report("routed").Backup)
		testkit.Lacks(w, "#shop", slack.Messages("shop")[0], "billing", "unowned", w.report("routed").Backup)
	})

	w.run("the status says before any run that a webhook cannot route", func(w world) {
		_, channel := w.teams()
		w.cluster.Kubectl(w, "patch", "secret", channel.NotificationRef.Name, "-n", testcluster.Namespace, "-p", `{"stringData": {"SLACK_TOKEN": "", "SLACK_WEBHOOK_URL": "unused"}}`)
		for name, digest := range map[string]string{"hooked": "", "hooked-digest": rarely} {
			channel.Digest = digest
			w.create(name, deletes, tells(channel, "a", "shop"))
			w.await(name, func(c *v1alpha1.Cleaner) bool {
				return strings.Contains(channelOf(c).Error, "perTeam needs a bot token")
			})
			w.edit(name, func(c *v1alpha1.Cleaner) { c.Spec.Notifications[0].PerTeam = false })
			w.await(name, func(c *v1alpha1.Cleaner) bool { return channelOf(c).Error == "" })
			w.neverRan(name)
		}
	})

	w.run("a digest that is no schedule stops the Cleaner", func(w world) {
		w.create("mistyped", tells(v1alpha1.Notification{Name: "teams", Type: v1alpha1.NotificationSlack, Digest: "61 * * * *"}, "a", "shop"))
		w.settles("mistyped", "False/InvalidSchedule", "spec.notifications[0].digest", "61")
		w.neverRan("mistyped")
	})

	w.run("one digest from two shards, across a crash", func(w world) {
		slack, channel := w.teams("north", "south")
		w.configMaps("south-dev", "stale")
		w.cluster.Kubectl(w, "annotate", "namespace", "south-dev", v1alpha1.SlackChannelAnnotation+"=south")
		channel.Digest = rarely
		w.create("finder", tells(channel, "a", "north", "south"))
		w.create("remover", deletes, tells(channel, "b", "south-dev"))
		w.runNow("remover")
		w.runNow("remover")
		w.reported("remover")
		w.await("finder", func(c *v1alpha1.Cleaner) bool {
			return channelOf(c).NextDigestTime != nil && c.Status.LastRunTime != nil
		})
		testkit.Same(w, map[string]int{}, slack.Counts())

		// Each Cleaner takes what it has to tell to its new schedule. The Secret is withheld until both have arrived.
		w.cluster.Kubectl(w, "patch", "secret", channel.NotificationRef.Name, "-n", testcluster.Namespace, "-p", `{"stringData": {"SLACK_TOKEN": "revoked"}}`)
		for _, name := range []string{"finder", "remover"} {
			w.edit(name, func(c *v1alpha1.Cleaner) { c.Spec.Notifications[0].Digest = "@every 2s" })
		}
		for _, name := range []string{"finder", "remover"} {
			w.await(name, func(c *v1alpha1.Cleaner) bool { return strings.Contains(channelOf(c).Error, "invalid_auth") })
		}
		w.cluster.Kubectl(w, "patch", "secret", channel.NotificationRef.Name, "-n", testcluster.Namespace, "-p", `{"stringData": {"SLACK_TOKEN": "`+testslack.Token+`"}}`)
		w.awaitPosts(slack, map[string]int{"north": 1, "south": 1, "ops": 1})
		w.contains(slack.Messages("ops")[0], "Undo a run of remover")
		w.contains(slack.Messages("south")[0], "south/old", "south-dev/stale", "1 deleted", "gleaner keep ConfigMap/old -n south")

		w.await("finder", func(c *v1alpha1.Cleaner) bool { return channelOf(c).Error == "" })
		first.Kill()
		w.controller("--cleaner-selector=shard=a")
		w.configMaps("north", "newer")
		w.runNow("finder")
		w.awaitPosts(slack, map[string]int{"north": 2, "south": 1, "ops": 1})
		testkit.Lacks(w, "the second digest", slack.Messages("north")[1], "north/old")
		passed := time.Now().Add(2 * time.Second)
		w.await("finder", func(c *v1alpha1.Cleaner) bool { return channelOf(c).NextDigestTime.After(passed) })
		testkit.Same(w, map[string]int{"north": 2, "south": 1, "ops": 1}, slack.Counts())
	})
}
