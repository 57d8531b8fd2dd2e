// Package notify tells people about a finished run: in chat, by mail, through a webhook or as Kubernetes Events.
package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
)

const (
	// DefaultTimeout is how long one delivery may take, retries included.
	DefaultTimeout    = 90 * time.Second
	defaultRetryPause = time.Second
	// postGrace lets a request that is under way get its answer when the controller stops. Without one, it would be posted again.
	postGrace     = 3 * time.Second
	maxErrorBytes = 500
)

// Options configure a Notifier. The zero value works.
type Options struct {
	// ClusterName appears in each message's headline.
	ClusterName string
	// Namespace holds the Secrets whose reference names no namespace.
	Namespace string
	// TeamLabel is the Namespace's label by which a webhook with perTeam is split. The default is "team".
	TeamLabel string
	// Timeout limits one delivery, retries included. The default is 90 seconds.
	Timeout time.Duration
	// RetryPause is the wait before the first retry, when the service asks for none. It doubles. The default is a second.
	RetryPause time.Duration
	// TLS replaces the system's settings, such as its trusted roots.
	TLS *tls.Config
	// CheckHost, if set, must accept the host and port of each request and each mail server.
	CheckHost func(*url.URL) error
}

// Notifier posts to the channels of Cleaners. It is safe for concurrent use.
type Notifier struct {
	client  client.Client
	options Options
	http    *http.Client
	pacer   pacer
}

// Delivery is the result of posting to one channel.
type Delivery struct {
	// Status replaces the entry of the same name in the Cleaner's status.
	Status v1alpha1.NotificationStatus
	Type   v1alpha1.NotificationType
	// Sent is false when there was nothing new to say, or when nobody got the message.
	Sent bool
	// Err never contains a value from the channel's Secret. With Sent, it names the recipients who were refused.
	Err error
}

// New returns a Notifier. The client reads Secrets and Namespaces and creates Events, so it should not be a cached one.
func New(c client.Client, options Options) *Notifier {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.RetryPause = cmp.Or(options.RetryPause, defaultRetryPause)
	return &Notifier{client: c, options: options, http: newHTTPClient(options)}
}

// Notify posts a whole Report to each of the Cleaner's channels that has not heard its news, all at the same time.
// The message includes the runs that the channel has missed. If the post fails, this run's changes join them in the status.
// It returns one Delivery per channel, in the order of the spec. CleanerReport is not a channel, and digests are left to Gather.
func (n *Notifier) Notify(ctx context.Context, cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) []Delivery {
	channels := slices.DeleteFunc(channelsOf(cleaner), func(channel v1alpha1.Notification) bool { return channel.Digest != "" })
	if len(channels) == 0 {
		return nil
	}
	news, summary := fingerprintOf(&report.Spec), summarise(n.options.ClusterName, cleaner, &report.Spec)
	deliveries := make([]Delivery, len(channels))
	var group sync.WaitGroup
	for i, channel := range channels {
		group.Go(func() {
			if channel.PerTeam {
				deliveries[i] = n.deliverPerTeam(ctx, channel, summary)
			} else {
				deliveries[i] = n.deliver(ctx, channel, news, summary)
			}
		})
	}
	group.Wait()
	return deliveries
}

// Expect returns the statuses with the fingerprints that Notify will give if every post succeeds.
// A caller that stores them first, and then gives Notify the old statuses, never repeats a message after a crash.
// Missed runs stay in the statuses until they are really delivered. Teams and digests keep their status until they are posted to.
func Expect(cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) []v1alpha1.NotificationStatus {
	channels := channelsOf(cleaner)
	if len(channels) == 0 {
		return nil
	}
	news := fingerprintOf(&report.Spec).String()
	statuses := make([]v1alpha1.NotificationStatus, len(channels))
	for i, channel := range channels {
		if statuses[i] = lastStatus(cleaner, channel.Name); !channel.PerTeam && channel.Digest == "" {
			statuses[i].Digest, statuses[i].Error = news, ""
		}
	}
	return statuses
}

func channelsOf(cleaner *v1alpha1.Cleaner) []v1alpha1.Notification {
	return slices.DeleteFunc(slices.Clone(cleaner.Spec.Notifications), func(notification v1alpha1.Notification) bool {
		return notification.Type == v1alpha1.NotificationCleanerReport
	})
}

func (n *Notifier) deliver(ctx context.Context, channel v1alpha1.Notification, news fingerprint, m message) Delivery {
	delivery := Delivery{Type: channel.Type, Status: withoutTeams(lastStatus(m.cleaner, channel.Name))}
	status := &delivery.Status
	// A channel that failed is tried again even without news, because only a delivery shows that it has recovered.
	if channel.EveryRun || status.Error != "" || len(status.Missed) > 0 || news.isNewsAfter(status.Digest) {
		delivery.Err = n.send(ctx, channel, m.withMissed(status.Missed))
		if !arrived(delivery.Err) {
			status.Error, status.Missed = delivery.Err.Error(), appendMissed(status.Missed, m.changes())
			return delivery
		}
		delivery.Sent, *status = true, v1alpha1.NotificationStatus{Name: channel.Name, LastSentTime: new(metav1.Now())}
	}
	status.Digest = news.String()
	return delivery
}

func lastStatus(cleaner *v1alpha1.Cleaner, name string) v1alpha1.NotificationStatus {
	for _, status := range cleaner.Status.Notifications {
		if status.Name == name {
			return status
		}
	}
	return v1alpha1.NotificationStatus{Name: name}
}

func (n *Notifier) send(ctx context.Context, channel v1alpha1.Notification, m message) error {
	settings, err := n.settingsOf(ctx, channel)
	if err != nil {
		return err
	}
	return n.sendWith(ctx, channel.Type, settings, m)
}

func (n *Notifier) settingsOf(ctx context.Context, channel v1alpha1.Notification) (secret, error) {
	if channel.Type == v1alpha1.NotificationEvent {
		return secret{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, n.options.Timeout)
	defer cancel()
	return n.readSecret(ctx, channel.NotificationRef)
}

// sendWith posts one message. Every delivery error passes through it, and it removes the Secret's values from them.
func (n *Notifier) sendWith(ctx context.Context, kind v1alpha1.NotificationType, settings secret, m message) error {
	// The wait is outside the timeout, so that the last message of a burst has as much time as the first.
	err := cmp.Or(n.pacer.wait(ctx, limitsOf(kind, settings)), ctx.Err())
	if err != nil {
		return err
	}
	posting, cancel := context.WithTimeout(context.WithoutCancel(ctx), n.options.Timeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(postGrace, cancel) })()
	if err = n.post(posting, kind, settings, m); arrived(err) {
		return err
	}
	return errors.New(text.Clip(text.Line(settings.scrub(err)), maxErrorBytes))
}

func (n *Notifier) post(ctx context.Context, kind v1alpha1.NotificationType, settings secret, m message) error {
	switch kind {
	case v1alpha1.NotificationEvent:
		return n.postEvents(ctx, m)
	case v1alpha1.NotificationSlack:
		return n.postSlack(ctx, settings, m)
	case v1alpha1.NotificationTeams:
		return n.postTeams(ctx, settings, m)
	case v1alpha1.NotificationDiscord:
		return n.postDiscord(ctx, settings, m)
	case v1alpha1.NotificationWebex:
		return n.postWebex(ctx, settings, m)
	case v1alpha1.NotificationTelegram:
		return n.postTelegram(ctx, settings, m)
	case v1alpha1.NotificationSMTP:
		return n.postMail(ctx, settings, m)
	case v1alpha1.NotificationWebhook:
		return n.postWebhook(ctx, settings, m)
	default:
		return fmt.Errorf("unknown notification type %q", kind)
	}
}
