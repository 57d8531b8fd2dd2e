package notify

import (
	"errors"
	"fmt"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/schedule"
)

// CheckPerTeam returns why a notification's spec cannot route by team, or nil.
func CheckPerTeam(channel v1alpha1.Notification) error {
	switch kind := channel.Type; {
	case !channel.PerTeam, kind == v1alpha1.NotificationSlack, kind == v1alpha1.NotificationWebhook:
		return nil
	case kind != v1alpha1.NotificationSMTP:
		return errors.New("perTeam works only with the types Slack, SMTP and Webhook")
	case len(channel.AllowedDomains) == 0:
		return errors.New("perTeam needs allowedDomains for mail; until then, all findings go to SMTP_RECIPIENTS")
	}
	return nil
}

// CheckSecret returns why a notification cannot route by team with a Secret's data, or nil.
func CheckSecret(channel v1alpha1.Notification, name string, data map[string][]byte) error {
	return checkBot(channel, newSecret(name, data))
}

func checkBot(channel v1alpha1.Notification, settings secret) error {
	if !channel.PerTeam || channel.Type != v1alpha1.NotificationSlack || settings.values["SLACK_TOKEN"] != "" {
		return nil
	}
	return fmt.Errorf("perTeam needs a bot token, and the Secret %s has no SLACK_TOKEN: a webhook posts all findings to its one channel", settings.name)
}

// DigestSchedule parses a notification's digest. Its zone is that of its own prefix, or else the Cleaner's.
func DigestSchedule(spec *v1alpha1.CleanerSpec, channel v1alpha1.Notification) (schedule.Schedule, error) {
	if channel.Type == v1alpha1.NotificationEvent || channel.Type == v1alpha1.NotificationCleanerReport {
		return schedule.Schedule{}, errors.New("digest does not work with the types Event and CleanerReport")
	}
	return schedule.Parse(zonedDigest(spec, channel), "")
}

// zonedDigest spells out a digest's zone, so that equal schedules have equal text.
func zonedDigest(spec *v1alpha1.CleanerSpec, channel v1alpha1.Notification) string {
	cron := strings.Join(strings.Fields(channel.Digest), " ")
	switch {
	case strings.HasPrefix(cron, "TZ="):
		cron = "CRON_" + cron
	case !strings.HasPrefix(cron, "CRON_TZ=") && spec.TimeZone != "":
		cron = "CRON_TZ=" + spec.TimeZone + " " + cron
	}
	return strings.TrimPrefix(cron, "CRON_TZ=UTC ")
}
