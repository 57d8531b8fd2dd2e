package tenant_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// digests has two teams whose Cleaners, Secrets and schedules have the same names.
func (s *scene) digests(t *testing.T) {
	const channel = `notifications: [{name: hook, type: Webhook, digest: "@every 5s", notificationRef: {name: hook}}]`
	teams := []team{s.team(t, "digest-east", "edit"), s.team(t, "digest-west", "edit")}
	for _, own := range teams {
		s.Kubectl(t, "create", "role", "lister", "-n", own.name, "--verb=list", "--resource=*.*")
		s.Kubectl(t, "create", "rolebinding", "lister", "-n", own.name, "--role=lister", "--serviceaccount="+own.name+":gleaner")
		own.secret("hook", "WEBHOOK_URL="+s.allowed.url+"/"+own.name)
		own.write("tidy", junk, "action: Delete", channel)
		own.settled("tidy")
		s.Kubectl(t, "annotate", "namespacedcleaner", "tidy", "-n", own.name, v1alpha1.RunNowAnnotation+"=1")
	}
	for i, own := range teams {
		var got []string
		testcluster.Eventually(t, func() error {
			got = slices.DeleteFunc(strings.Split(s.allowed.log(), "\n"), func(line string) bool { return !strings.HasPrefix(line, "/"+own.name) })
			if len(got) != 1 {
				return fmt.Errorf("%s got %q", own.name, got)
			}
			return nil
		})
		testkit.Holds(t, "the digest", got[0], `"digest":true`, "ConfigMap "+own.name+"/junk", "gleaner restore "+own.report("tidy").Backup+" -n "+own.name)
		testkit.Lacks(t, "the digest", got[0], teams[1-i].name)
		s.Kubectl(t, "get", "secret", "gleaner-digests-"+own.name, "-n", "gleaner-system")
	}
}
