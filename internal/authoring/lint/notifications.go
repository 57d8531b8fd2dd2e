package lint

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/source/manifest"
	"gleaner.dev/gleaner/internal/text"
)

func checkNotifications(spec *v1alpha1.CleanerSpec) (problems []scan.Problem) {
	for i, notification := range spec.Notifications {
		field := fmt.Sprintf("spec.notifications[%d]", i)
		local := notification.Type == v1alpha1.NotificationCleanerReport || notification.Type == v1alpha1.NotificationEvent
		if ref := notification.NotificationRef; !local && (ref == nil || ref.Name == "") {
			problems = append(problems, warning(field, "needs a notificationRef that names the channel's Secret"))
		}
		if err := notify.CheckPerTeam(notification); err != nil {
			problems = append(problems, invalid(field+".perTeam", "%v", err))
		}
		if len(notification.AllowedDomains) > 0 && (!notification.PerTeam || notification.Type != v1alpha1.NotificationSMTP) {
			problems = append(problems, warning(field+".allowedDomains", "is used only by the type SMTP with perTeam"))
		}
		for j, domain := range notification.AllowedDomains {
			if len(validation.IsDNS1123Subdomain(strings.ToLower(domain))) > 0 {
				problems = append(problems, warning(fmt.Sprintf("%s.allowedDomains[%d]", field, j),
					`%q allows nothing: give a whole domain such as example.com, without "@" or "*"`, text.Clip(domain, 80)))
			}
		}
		if notification.Digest == "" {
			continue
		}
		if _, err := notify.DigestSchedule(spec, notification); err != nil {
			problems = append(problems, invalid(field+".digest", "%v", err))
		}
		if notification.EveryRun {
			problems = append(problems, warning(field+".everyRun", "has no effect with digest"))
		}
	}
	return problems
}

func needsBot(notification v1alpha1.Notification) bool {
	return notification.PerTeam && notification.Type == v1alpha1.NotificationSlack && notification.NotificationRef != nil && notification.NotificationRef.Name != ""
}

// noteSecret remembers which of Slack's keys a Secret in a file has. The values may be encrypted, and are not needed.
func (l *Linter) noteSecret(document manifest.Document) {
	root := gjson.ParseBytes(document.JSON)
	if root.Get("kind").Str != "Secret" {
		return
	}
	secret := corev1.Secret{Data: map[string][]byte{}}
	for _, key := range []string{"SLACK_TOKEN", "SLACK_WEBHOOK_URL"} {
		if cmp.Or(root.Get("data."+key).Str, root.Get("stringData."+key).Str) != "" {
			secret.Data[key] = []byte("set")
		}
	}
	if len(secret.Data) > 0 && json.Unmarshal([]byte(root.Get("metadata").Raw), &secret.ObjectMeta) == nil {
		l.secrets = append(l.secrets, secret)
	}
}

// SecretsInFiles checks the Cleaners that Path has read against the Secrets that it met in any path.
func (l *Linter) SecretsInFiles() (diagnostics []Diagnostic) {
	for _, file := range l.routed {
		for _, problem := range checkSecrets(&file.Cleaner, l.secretFor) {
			diagnostics = append(diagnostics, Diagnostic{Place: file.Path, Line: file.LineOf(problem.Field), Message: problem.Field + ": " + problem.Message})
		}
	}
	return diagnostics
}

// secretFor finds a Secret among the files. A namespace that is left out on either side may be any, so of several one with a token wins.
func (l *Linter) secretFor(ref *corev1.ObjectReference) (found *corev1.Secret, _ error) {
	for i := range l.secrets {
		secret := &l.secrets[i]
		named := secret.Name == ref.Name && (ref.Namespace == "" || secret.Namespace == "" || secret.Namespace == ref.Namespace)
		if named && (found == nil || secret.Data["SLACK_TOKEN"] != nil) {
			found = secret
		}
	}
	return found, nil
}

// SecretsInCluster checks a stored Cleaner against the Secrets that it names.
func SecretsInCluster(ctx context.Context, cluster client.Reader, cleaner *v1alpha1.Cleaner) (diagnostics []Diagnostic) {
	for _, problem := range checkSecrets(cleaner, func(ref *corev1.ObjectReference) (*corev1.Secret, error) {
		// Until a controller has seen the Cleaner, its namespace is taken to be the usual one.
		key, secret := client.ObjectKey{Namespace: cmp.Or(cleaner.Namespace, ref.Namespace, cleaner.Status.Namespace, "gleaner-system"), Name: ref.Name}, &corev1.Secret{}
		return secret, cluster.Get(ctx, key, secret)
	}) {
		diagnostics = append(diagnostics, Diagnostic{Place: placeOf(cleaner), Message: problem.String(), Warning: problem.Warning})
	}
	return diagnostics
}

// checkSecrets skips a Secret for which find returns nil.
func checkSecrets(cleaner *v1alpha1.Cleaner, find func(*corev1.ObjectReference) (*corev1.Secret, error)) (problems []scan.Problem) {
	for i, notification := range cleaner.Spec.Notifications {
		if !needsBot(notification) {
			continue
		}
		field := fmt.Sprintf("spec.notifications[%d].perTeam", i)
		if secret, err := find(notification.NotificationRef); err != nil {
			problems = append(problems, warning(field, "needs a bot token, which cannot be checked: %v", err))
		} else if secret != nil {
			if err := notify.CheckSecret(notification, secret.Name, secret.Data); err != nil {
				problems = append(problems, invalid(field, "%v", err))
			}
		}
	}
	return problems
}
