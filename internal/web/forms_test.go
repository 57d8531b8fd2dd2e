package web

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func TestFormsThatAreSentTwiceOrLate(t *testing.T) {
	s := startSite(t)
	replicas := []*site{s, s.serve(t, Options{})}
	twice := func(t *testing.T, line, form string, status int, texts ...string) {
		t.Helper()
		for _, replica := range replicas {
			replica.call(t, s.admin, line, form).expect(t, status, texts...)
		}
	}

	t.Run("enable, reschedule and run", func(t *testing.T) {
		twice(t, "POST /library/unused-secrets/enable", "schedule=@hourly", http.StatusSeeOther)
		s.call(t, s.admin, "POST /library/unused-secrets/enable", "schedule=@daily").expect(t, http.StatusConflict, "already exists")
		twice(t, "POST /cleaners/unused-secrets/schedule", "schedule=@weekly&generation=1", http.StatusSeeOther)
		asked := s.call(t, s.admin, "GET /cleaners/unused-secrets", "").field(t, "request")
		twice(t, "POST /cleaners/unused-secrets/run", "request="+asked, http.StatusSeeOther)
		testkit.Same(t, asked, s.cleaner(t, "unused-secrets").Annotations[v1alpha1.RunNowAnnotation])
	})

	t.Run("restore", func(t *testing.T) {
		id := s.addBackup(t, "old", "one", "two")
		shown := s.call(t, s.admin, "GET /backups/"+id, "").field(t, "shown")
		twice(t, "POST /backups/"+id+"/restore", "shown="+shown, http.StatusOK, ">2 objects restored.<")
		twice(t, "POST /backups/"+id+"/restore", fmt.Sprint("shown=", time.Now().Add(time.Hour).Unix()), http.StatusOK, "2 objects restored earlier.")

		s.Kubectl(t, "create", "secret", "generic", "taken")
		s.saveReport(t, s.addCleaner(t, "other"))
		id = s.addBackup(t, "other", "taken")
		twice(t, "POST /backups/"+id+"/restore", "", http.StatusOK, "1 object not restored.", "another object has its name")
		testkit.Same(t, "[false]", s.call(t, s.admin, "POST /api/v1/reports/other/rollback", "").json("#.success"))
	})

	t.Run("restore without the right to list the objects", func(t *testing.T) {
		token := s.account(t, "restorer", `{"apiGroups": [""], "resources": ["secrets", "namespaces"], "verbs": ["get", "create"]},
			{"apiGroups": ["apps.projectsveltos.io"], "resources": ["reports"], "verbs": ["get", "list"]}`)
		s.Kubectl(t, "create", "role", "backups", "-n", testcluster.Namespace, "--verb=list", "--resource=secrets")
		s.Kubectl(t, "create", "rolebinding", "backups", "-n", testcluster.Namespace, "--role=backups", "--serviceaccount=default:restorer")
		testcluster.Eventually(t, func() error {
			return s.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "secrets", "-n", testcluster.Namespace, "--as=system:serviceaccount:default:restorer"}}).Err
		})
		s.saveReport(t, s.addCleaner(t, "unlisted"))
		id := s.addBackup(t, "unlisted", "three")
		shown := s.call(t, token, "GET /backups/"+id, "").field(t, "shown")
		for _, replica := range replicas {
			replica.call(t, token, "POST /backups/"+id+"/restore", "shown="+shown).expect(t, http.StatusOK, ">1 object restored.<")
		}
		testkit.Same(t, "[true]", s.call(t, token, "POST /api/v1/reports/unlisted/rollback", "").json("#.success"))
	})

	t.Run("the address of a form leads to its page", func(t *testing.T) {
		for form, page := range map[string]string{"/sign-in": "/", "/keep": "/", "/cleaners/a/run": "/cleaners/a", "/backups/a/restore?namespace=b": "/backups/a?namespace=b"} {
			testkit.Same(t, page, s.call(t, "", "GET "+form, "").expect(t, http.StatusSeeOther).header.Get("Location"))
		}
	})

	t.Run("a Cleaner turns to Delete only with the plan and the spec that were shown", func(t *testing.T) {
		s.Kubectl(t, "create", "namespace", "shop")
		s.Kubectl(t, "create", "configmap", "first", "-n", "shop")
		s.addDeleter(t, func(c *v1alpha1.Cleaner) {
			c.Spec.Action, c.Spec.ActAfter = v1alpha1.ActionScan, &v1alpha1.Duration{Duration: time.Hour}
		})
		review := func(texts ...string) string {
			page := s.call(t, s.admin, "GET /cleaners/sweep/delete", "").expect(t, http.StatusOK, texts...).lacks(t, `id="rights"`, `id="helm"`)
			return fmt.Sprintf("uid=%s&generation=%s&plan=%s", page.field(t, "uid"), page.field(t, "generation"), page.field(t, "plan"))
		}
		form := review("shop/first")
		s.Kubectl(t, "create", "configmap", "second", "-n", "shop")
		twice(t, "POST /cleaners/sweep/delete", form, http.StatusConflict, "has changed since it was shown")

		form = review("shop/second")
		s.Kubectl(t, "patch", "cleaner", "sweep", "--type=merge", "-p", `{"spec": {"backup": false}}`)
		s.markScheduled(t, s.cleaner(t, "sweep"))
		twice(t, "POST /cleaners/sweep/delete", form, http.StatusConflict, "was edited")
		testkit.Same(t, v1alpha1.ActionScan, s.cleaner(t, "sweep").Spec.Action)

		twice(t, "POST /cleaners/sweep/delete", review("makes no backup"), http.StatusSeeOther)
		testkit.Same(t, v1alpha1.ActionDelete, s.cleaner(t, "sweep").Spec.Action)
		twice(t, "POST /cleaners/sweep/scan", "", http.StatusSeeOther)
		testkit.Same(t, v1alpha1.ActionScan, s.cleaner(t, "sweep").Spec.Action)
	})

	t.Run("a run that the limit stopped still shows after an edit", func(t *testing.T) {
		stopped := entry("ConfigMap", "shop", "first")
		stopped.Outcome, stopped.OutcomeDetail = v1alpha1.OutcomeBlocked, "blastRadiusLimit: maxCount is 1"
		s.saveReport(t, s.addDeleter(t, nil, readyCondition(metav1.ConditionTrue, "Scheduled", "Waits for its next run")), stopped)
		s.call(t, s.admin, "GET /cleaners", "").expect(t, http.StatusOK, `data-is="failing"`, "maxCount is 1")
	})
}
