package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	retries "gleaner.dev/gleaner/internal/retry"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// fewNamespaces is how many are read one by one. More take one list.
const fewNamespaces = 5

// routes says where each namespace's findings go. Only the Namespace decides: whoever may edit an object in it may not.
type routes struct {
	// to has the channel, mailbox or team of each namespace that does not go to the Secret's own channel.
	to map[string]string
	// unreadable Namespaces go nowhere until they can be read.
	unreadable map[string]error
	// warning names the Namespaces whose annotation was refused.
	warning string
	// misconfigured is why the notification cannot route at all, so that everything goes to the Secret's own channel.
	misconfigured error
}

// route reads the Namespaces. The empty name stands for what belongs to none.
func (n *Notifier) route(ctx context.Context, channel v1alpha1.Notification, settings secret, namespaces []string) routes {
	found := routes{to: map[string]string{}}
	if !channel.PerTeam {
		return found
	}
	if found.misconfigured = cmp.Or(CheckPerTeam(channel), checkBot(channel, settings)); found.misconfigured != nil {
		return found
	}
	var read map[string]metav1.ObjectMeta
	read, found.unreadable = n.readNamespaces(ctx, slices.DeleteFunc(slices.Clone(namespaces), func(name string) bool { return name == "" }))
	pick, own := n.picker(channel), destinationKey(channel.Type, settings.values[destinationSetting(channel.Type)])
	var refused []string
	for _, name := range slices.Sorted(maps.Keys(read)) {
		if to, err := pick(read[name]); err != nil {
			refused = append(refused, fmt.Sprintf("%s: %v", name, err))
		} else if to != "" && destinationKey(channel.Type, to) != own {
			found.to[name] = to
		}
	}
	if len(refused) > 0 {
		found.warning = "These Namespaces' findings go to the Secret's own channel. " + text.Some(refused, 5)
	}
	return found
}

// readNamespaces returns the metadata of those that exist, and the error of each one that it cannot tell about.
func (n *Notifier) readNamespaces(ctx context.Context, names []string) (map[string]metav1.ObjectMeta, map[string]error) {
	ctx, cancel := context.WithTimeout(ctx, n.options.Timeout/3)
	defer cancel()
	read, unreadable := map[string]metav1.ObjectMeta{}, map[string]error{}
	if len(names) <= fewNamespaces {
		for _, name := range names {
			var namespace corev1.Namespace
			if err := retries.Do(ctx, func() error { return n.client.Get(ctx, client.ObjectKey{Name: name}, &namespace) }); err == nil {
				read[name] = namespace.ObjectMeta
			} else if client.IgnoreNotFound(err) != nil {
				unreadable[name] = fmt.Errorf("read the Namespace: %w", err)
			}
		}
		return read, unreadable
	}
	var list corev1.NamespaceList
	err := retries.Do(ctx, func() error { return n.client.List(ctx, &list) })
	all := map[string]*metav1.ObjectMeta{}
	for i := range list.Items {
		all[list.Items[i].Name] = &list.Items[i].ObjectMeta
	}
	for _, name := range names {
		if err != nil {
			unreadable[name] = fmt.Errorf("list the Namespaces: %w", err)
		} else if all[name] != nil {
			read[name] = *all[name]
		}
	}
	return read, unreadable
}

// picker returns the function that reads a Namespace's destination, which is empty if it names none.
// Its errors do not quote the annotation, in which someone may have put a credential.
func (n *Notifier) picker(channel v1alpha1.Notification) func(metav1.ObjectMeta) (string, error) {
	switch channel.Type {
	case v1alpha1.NotificationSlack:
		name := regexp.MustCompile(`^#?[\pL\pN_][\pL\pN._-]{0,79}$`)
		// Slack would also take the ID of a person or of a direct conversation.
		personOrToken := regexp.MustCompile(`^[UWD][A-Z0-9]{8,}$|^#?(xox[a-z]|xapp)[-.]`)
		return func(namespace metav1.ObjectMeta) (string, error) {
			to := strings.TrimSpace(namespace.Annotations[v1alpha1.SlackChannelAnnotation])
			if to != "" && (!name.MatchString(to) || personOrToken.MatchString(to)) {
				return "", errors.New(v1alpha1.SlackChannelAnnotation + " is not a channel's name or ID")
			}
			return to, nil
		}
	case v1alpha1.NotificationSMTP:
		// Quotes, "%" and "!" are left out, because some servers read them as a route to another domain.
		mailbox := regexp.MustCompile(`^\w[\w+'-]*(?:\.[\w+'-]+)*@([A-Za-z0-9.-]+)$`)
		return func(namespace metav1.ObjectMeta) (string, error) {
			to := strings.TrimSpace(namespace.Annotations[v1alpha1.EmailAnnotation])
			switch parts := mailbox.FindStringSubmatch(to); {
			case to == "":
			case parts == nil || len(to) > 254:
				return "", errors.New(v1alpha1.EmailAnnotation + " is not one plain mail address")
			case !slices.ContainsFunc(channel.AllowedDomains, func(domain string) bool { return strings.EqualFold(domain, parts[1]) }):
				return "", errors.New(v1alpha1.EmailAnnotation + " is outside allowedDomains")
			}
			return to, nil
		}
	default:
		return func(namespace metav1.ObjectMeta) (string, error) {
			return namespace.Labels[cmp.Or(n.options.TeamLabel, scan.DefaultTeamLabel)], nil
		}
	}
}

// destinationKey is the same for two spellings of one destination.
func destinationKey(kind v1alpha1.NotificationType, to string) string {
	if kind == v1alpha1.NotificationWebhook {
		return to
	}
	return strings.ToLower(strings.TrimPrefix(to, "#"))
}

// destinationSetting is the only key of a Secret that a Namespace can replace.
func destinationSetting(kind v1alpha1.NotificationType) string {
	return map[v1alpha1.NotificationType]string{v1alpha1.NotificationSlack: "SLACK_CHANNEL_ID", v1alpha1.NotificationSMTP: "SMTP_RECIPIENTS"}[kind]
}

// destination is where one message goes.
type destination struct {
	// to is empty for the Secret's own channel.
	to         string
	namespaces []string
}

func (d destination) String() string {
	if d.to == "" {
		return "the Secret's channel"
	}
	return fmt.Sprintf("%s (%s)", d.to, text.Some(d.namespaces, 3))
}

// destinations groups the readable ones of some sorted namespaces by where they go.
func (r routes) destinations(kind v1alpha1.NotificationType, namespaces []string) []destination {
	var all []destination
	places := map[string]int{}
	for _, namespace := range namespaces {
		if r.unreadable[namespace] != nil {
			continue
		}
		key := destinationKey(kind, r.to[namespace])
		if _, known := places[key]; !known {
			places[key], all = len(all), append(all, destination{to: r.to[namespace]})
		}
		all[places[key]].namespaces = append(all[places[key]].namespaces, namespace)
	}
	return all
}

// settings returns the Secret's settings, changed to post to the destination.
func (d destination) settings(kind v1alpha1.NotificationType, own secret) secret {
	if key := destinationSetting(kind); key != "" && d.to != "" {
		own.values = maps.Clone(own.values)
		own.values[key] = d.to
		// These reach the Secret's own audience.
		for _, other := range []string{"SLACK_WEBHOOK_URL", "SMTP_CC", "SMTP_BCC"} {
			delete(own.values, other)
		}
	}
	return own
}
