package v1alpha1

import corev1 "k8s.io/api/core/v1"

// NotificationType is a kind of channel.
// +kubebuilder:validation:Enum=CleanerReport;Event;Slack;Teams;Discord;Webex;Telegram;SMTP;Webhook
type NotificationType string

// The channels. CleanerReport adds nothing: every run writes its Report.
const (
	NotificationCleanerReport NotificationType = "CleanerReport"
	NotificationEvent         NotificationType = "Event"
	NotificationSlack         NotificationType = "Slack"
	NotificationTeams         NotificationType = "Teams"
	NotificationDiscord       NotificationType = "Discord"
	NotificationWebex         NotificationType = "Webex"
	NotificationTelegram      NotificationType = "Telegram"
	NotificationSMTP          NotificationType = "SMTP"
	NotificationWebhook       NotificationType = "Webhook"
)

// Notification is one channel that the results of a Cleaner's runs are sent to.
// +kubebuilder:validation:XValidation:rule="!has(self.perTeam) || !self.perTeam || self.type in ['Slack', 'SMTP', 'Webhook']",message="perTeam works only with the types Slack, SMTP and Webhook"
// +kubebuilder:validation:XValidation:rule="!has(self.digest) || size(self.digest) == 0 || !(self.type in ['Event', 'CleanerReport'])",message="digest does not work with the types Event and CleanerReport"
type Notification struct {
	// Name is unique within the Cleaner.
	Name string `json:"name"`
	// Type is the kind of channel.
	Type NotificationType `json:"type"`
	// NotificationRef names the Secret with the channel's address and credentials.
	// +optional
	NotificationRef *corev1.ObjectReference `json:"notificationRef,omitempty"`
	// EveryRun posts after every run. By default a message is sent only when the findings have changed, or the run
	// acted or failed.
	// +optional
	EveryRun bool `json:"everyRun,omitempty"`
	// PerTeam sends each namespace's findings to the Slack channel or the mailbox in its annotation gleaner.dev/slack-channel
	// or gleaner.dev/email, and the rest to the Secret's own. Slack needs a bot token, and mail needs allowedDomains.
	// A webhook is called once for each value of the Namespaces' team label.
	// +optional
	PerTeam bool `json:"perTeam,omitempty"`
	// AllowedDomains are the mail domains that a Namespace's annotation may name, such as "example.com".
	// +listType=atomic
	// +optional
	AllowedDomains []string `json:"allowedDomains,omitempty"`
	// Digest is a cron schedule. Instead of a message after each run, each destination then gets one message with the
	// news of all Cleaners that have the same digest and Secret. Its zone is that of its CRON_TZ= prefix, or else timeZone.
	// +optional
	Digest string `json:"digest,omitempty"`
}
