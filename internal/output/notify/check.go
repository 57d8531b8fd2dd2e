package notify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/schedule"
)

// secretCheckTimeout is short, because a reconcile waits for it.
const secretCheckTimeout = 10 * time.Second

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

// checkRouting returns why a notification cannot route by team now, or "". A Secret that cannot be read is left for a post to report.
func (n *Notifier) checkRouting(ctx context.Context, channel v1alpha1.Notification) string {
	cause := CheckPerTeam(channel)
	if channel.PerTeam && channel.Type == v1alpha1.NotificationSlack {
		ctx, cancel := context.WithTimeout(ctx, secretCheckTimeout)
		defer cancel()
		if settings, err := n.readSecret(ctx, channel.NotificationRef); err == nil {
			cause = checkBot(channel, settings)
		}
	}
	if cause == nil {
		return ""
	}
	return cause.Error()
}

// ShowRouting makes a Cleaner's status say which notifications cannot route by team, without waiting for a run. Unless the
// Cleaner has been edited, it looks only at those of which the status says so. Gather does the same for digests.
func (n *Notifier) ShowRouting(ctx context.Context, cleaner *v1alpha1.Cleaner, edited bool) {
	statuses := &cleaner.Status.Notifications
	for _, channel := range channelsOf(cleaner) {
		last := lastStatus(cleaner, channel.Name)
		// An error of a delivery stays until a message arrives.
		shown := strings.HasPrefix(last.Error, "perTeam ") && !slices.ContainsFunc(last.Teams, isOwed)
		if channel.Digest != "" || !shown && (!edited || last.Error != "") {
			continue
		}
		last.Error = n.checkRouting(ctx, channel)
		if place := slices.IndexFunc(*statuses, func(stored v1alpha1.NotificationStatus) bool { return stored.Name == channel.Name }); place >= 0 {
			(*statuses)[place] = last
		} else if last.Error != "" {
			*statuses = append(*statuses, last)
		}
	}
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
