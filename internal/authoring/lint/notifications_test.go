package lint

import (
	"fmt"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestNotificationsForTeams(t *testing.T) {
	const webhook, bot = "stringData: {SLACK_WEBHOOK_URL: 'https://slack.test/hidden'}", "data: {SLACK_TOKEN: eG94Yg==}"
	for _, c := range []struct{ fields, secret, want string }{
		{"type: Slack, perTeam: true", bot, ""},
		{"type: Slack, perTeam: true", webhook, "7: error: spec.notifications[0].perTeam: perTeam needs a bot token"},
		{"type: Slack, digest: 'CRON_TZ=Europe/Oslo 0 9 * * 1'", webhook, ""},
		{"type: Slack, digest: '61 * * * *'", bot, "error: spec.notifications[0].digest"},
		{"type: Slack, digest: '@daily', everyRun: true", bot, "warning: spec.notifications[0].everyRun"},
		{"type: Teams, perTeam: true", bot, "error: spec.notifications[0].perTeam: perTeam works only with"},
		{"type: SMTP, perTeam: true", bot, "needs allowedDomains"},
		{"type: SMTP, perTeam: true, allowedDomains: [Example.com]", bot, ""},
		{"type: SMTP, perTeam: true, allowedDomains: ['*.example.com']", bot, "allows nothing"},
	} {
		linter := newLinter(t)
		cleaner := strings.Replace(clean, "action: Scan", "notifications: [{name: a, notificationRef: {name: chat}, "+c.fields+"}]", 1)
		first, _, _ := linter.Path(t.Context(), "-", strings.NewReader(cleaner))
		second, _, _ := linter.Path(t.Context(), testkit.File(t, "secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: chat, namespace: ops}\n"+c.secret), nil)
		all := append(append(first, second...), linter.SecretsInFiles()...)
		if got := fmt.Sprint(all); len(all) != min(len(c.want), 1) || !strings.Contains(got, c.want) || strings.Contains(got, "hidden") {
			t.Errorf("%s: got %s, want %q", c.fields, got, c.want)
		}
	}
}
