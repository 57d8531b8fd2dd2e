package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// grant binds a role in a namespace to a ServiceAccount that lives elsewhere, so that its name gives no hint.
func (s *site) grant(t *testing.T, account, role, namespace string) {
	t.Helper()
	s.Kubectl(t, "create", "rolebinding", account, "-n", namespace, "--clusterrole="+role, "--serviceaccount=default:"+account)
	testcluster.Eventually(t, func() error {
		return s.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "namespacedreports", "-n", namespace, "--as=system:serviceaccount:default:" + account}}).Err
	})
}

func (s *site) addTeamReport(t *testing.T, namespace, name string, entries ...v1alpha1.ResourceInfo) {
	t.Helper()
	must(t, s.Client.Create(t.Context(), &tenancy.NamespacedReport{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       v1alpha1.ReportSpec{Action: v1alpha1.ActionDelete, ScanTime: new(metav1.Now()), Complete: true, Findings: len(entries), ResourceInfo: entries},
	}))
}

// putTeamBackup stores a backup of ConfigMaps, given as NAMESPACE/NAME, in a team's namespace.
func (s *site) putTeamBackup(t *testing.T, id, namespace string, objects ...string) {
	t.Helper()
	header := backup.Header{ID: id, Cleaner: "own", Action: v1alpha1.ActionDelete, Created: time.Now()}
	_, err := backup.Write(t.Context(), backup.NewTeamStore(s.Client, namespace, backup.StoreOptions{}), header, func(add func(backup.Entry) error) error {
		for _, each := range objects {
			namespace, name, _ := strings.Cut(each, "/")
			must(t, add(backup.Entry{Resource: "configmaps", Object: fmt.Appendf(nil, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":%q,"namespace":%q,"uid":%[1]q}}`, name, namespace)}))
		}
		return nil
	})
	must(t, err)
}

// field returns the value of a page's first hidden field of that name.
func (a answer) field(t *testing.T, name string) string {
	t.Helper()
	found := regexp.MustCompile(`name="` + name + `" value="([^"]*)"`).FindStringSubmatch(a.body)
	if found == nil {
		t.Fatalf("no field %s in: %s", name, a.body)
	}
	return found[1]
}

// countingTransport counts the requests whose path has a suffix.
type countingTransport struct {
	http.RoundTripper
	suffix string
	count  *atomic.Int64
}

func (c countingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.HasSuffix(r.URL.Path, c.suffix) {
		c.count.Add(1)
	}
	return c.RoundTripper.RoundTrip(r)
}

// serveCounted starts a dashboard that counts its visitors' questions about rights, and the controller's lists of Namespaces.
func (s site) serveCounted(t *testing.T) (counted *site, reviews, lists *atomic.Int64) {
	t.Helper()
	reviews, lists = &atomic.Int64{}, &atomic.Int64{}
	auth := newTokenAuthenticator(s.Config)
	auth.anonymous.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return countingTransport{next, "/selfsubjectaccessreviews", reviews}
	})
	controller := rest.CopyConfig(s.Config)
	controller.Wrap(func(next http.RoundTripper) http.RoundTripper { return countingTransport{next, "/namespaces", lists} })
	return s.serveWith(t, auth, Options{controllerConfig: controller}), reviews, lists
}

func TestTeams(t *testing.T) {
	s := startSite(t)
	_, err := inParallel(make([]int, 500), func(int) (bool, error) {
		return true, s.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "stranger-"}})
	})
	must(t, err)
	s.Kubectl(t, "create", "clusterrole", "member", "--verb=*", "--resource=namespacedreports,configmaps,secrets")
	s.Kubectl(t, "create", "clusterrole", "onlooker", "--verb=get,list", "--resource=namespacedreports,configmaps")
	pending := func(namespace, name string, wait time.Duration) v1alpha1.ResourceInfo {
		s.Kubectl(t, "create", "configmap", name, "-n", namespace)
		found := entry("ConfigMap", namespace, name)
		found.Outcome, found.ActAt = v1alpha1.OutcomePending, new(metav1.NewTime(time.Now().Add(wait)))
		return found
	}
	for _, namespace := range []string{"apples", "pears", "rivals", "quiet"} {
		s.Kubectl(t, "create", "namespace", namespace)
	}
	s.addTeamReport(t, "apples", "cluster-old", pending("apples", "soon", 48*time.Hour), pending("apples", "later", 9*24*time.Hour), entry("ConfigMap", "rivals", "planted"))
	s.addTeamReport(t, "pears", "cluster-old", entry("Secret", "pears", "pear-key"))
	s.addTeamReport(t, "pears", "own", entry("Secret", "pears", "pear-cert"))
	s.addTeamReport(t, "rivals", "cluster-old", pending("rivals", "rival-plan", time.Hour))
	s.saveReport(t, s.addCleaner(t, "old"), entry("ConfigMap", "apples", "soon"), entry("ConfigMap", "rivals", "rival-plan"))
	ann, vic, rob := s.account(t, "ann", ""), s.account(t, "vic", ""), s.account(t, "rob", "")
	s.grant(t, "ann", "member", "apples")
	s.grant(t, "ann", "member", "pears")
	s.grant(t, "vic", "onlooker", "apples")
	s.grant(t, "rob", "member", "rivals")
	ownBackup, rivalBackup := backup.NewID(time.Now()), backup.NewID(time.Now())
	s.putTeamBackup(t, ownBackup, "apples", "apples/lost")
	s.putTeamBackup(t, rivalBackup, "rivals", "rivals/rival-lost")
	clusterBackup := s.addBackup(t, "old", "rival-secret")
	const keepSoon = "kind=ConfigMap&namespace=apples&name=soon&next=/findings"

	t.Run("a member of two namespaces sees those, after others have loaded theirs", func(t *testing.T) {
		s.call(t, s.admin, "GET /findings", "").expect(t, http.StatusOK, "rival-plan")
		s.call(t, s.admin, "GET /team", "").expect(t, http.StatusOK, "rival-plan", "pear-cert").lacks(t, "planted")
		s.call(t, rob, "GET /", "").expect(t, http.StatusOK, "rival-plan").lacks(t, "apples", "pears")
		for _, path := range []string{"/", "/findings", "/team", "/api/v1/reports"} {
			s.call(t, ann, "GET "+path, "").expect(t, http.StatusOK, "soon", "pear-key", "pear-cert").lacks(t, "rival", "stranger", "planted", "/cleaners")
		}
		s.call(t, ann, "GET /api/v1/summary", "").expect(t, http.StatusOK, `"totalCleaners":2,"totalFlaggedResources":4`)
		for _, name := range []string{"old", "cluster-old"} {
			testkit.Same(t, `["later","soon","pear-key"]`, s.call(t, ann, "GET /api/v1/reports/"+name, "").json("resources.#.name"))
		}
		s.call(t, ann, "GET /finding?policy=old&kind=ConfigMap&namespace=apples&name=soon", "").expect(t, http.StatusOK, `id="keep"`).lacks(t, "cluster scope")
	})

	t.Run("a refusal names no cluster-wide right, and does not tell whether a namespace exists", func(t *testing.T) {
		for _, line := range []string{
			"GET /cleaners", "GET /cleaners/old", "GET /cleaners/old/delete", "GET /library", "POST /cleaners/old/run", "GET /api/v1/cleaners", "POST /api/v1/reports/old/rollback",
			"GET /?namespace=rivals", "GET /finding?policy=old&kind=ConfigMap&namespace=rivals&name=rival-plan", "GET /finding?policy=old&kind=Node&name=a",
			"GET /backups?namespace=rivals", "GET /backups/" + rivalBackup + "?namespace=rivals", "POST /backups/" + rivalBackup + "/restore?namespace=rivals",
		} {
			s.call(t, ann, line, "").expect(t, http.StatusForbidden).lacks(t, "cluster scope", "named above", "rival", testcluster.Namespace)
		}
		testkit.Same(t, s.call(t, ann, "GET /?namespace=rivals", "").body, s.call(t, ann, "GET /?namespace=nowhere", "").body)
		for _, id := range []string{rivalBackup, clusterBackup} {
			s.call(t, ann, "GET /backups/"+id, "").expect(t, http.StatusNotFound)
		}
		s.call(t, s.nobody, "GET /", "").expect(t, http.StatusForbidden, "RoleBinding").lacks(t, "cluster scope", "stranger")
	})

	t.Run("the namespaces are searched once, and a lost right shows at once", func(t *testing.T) {
		// The namespaces must be older than the search, which counts in whole seconds.
		time.Sleep(listAgainAfter + time.Second)
		counted, reviews, _ := s.serveCounted(t)
		token := s.account(t, "mover", "")
		s.grant(t, "mover", "onlooker", "quiet")
		counted.call(t, token, "GET /", "").expect(t, http.StatusOK, "No findings")
		first := reviews.Swap(0)
		s.grant(t, "mover", "onlooker", "pears")
		counted.call(t, token, "GET /?namespace=pears", "").expect(t, http.StatusOK, "pear-key")
		if again := reviews.Load(); first < 500 || again > 30 {
			t.Errorf("the first page asked %d questions, and the second %d", first, again)
		}
		s.Kubectl(t, "delete", "rolebinding", "mover", "-n", "pears")
		testcluster.Eventually(t, func() error {
			if s.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", "namespacedreports", "-n", "pears", "--as=system:serviceaccount:default:mover"}}).Err == nil {
				return errors.New("the right is still there")
			}
			return nil
		})
		counted.call(t, token, "GET /", "").expect(t, http.StatusOK).lacks(t, "pear-key")
	})

	t.Run("a token without rights cannot start a search or a list with every page", func(t *testing.T) {
		counted, reviews, lists := s.serveCounted(t)
		started := time.Now()
		for range 10 {
			counted.call(t, s.nobody, "GET /", "").expect(t, http.StatusForbidden, "namespacedreports.gleaner.dev")
		}
		took := time.Since(started)
		if searches := reviews.Load() / 500; searches > 1+int64(took/searchAgainAfterNone) || lists.Load() > 1+int64(took/listAgainAfter) {
			t.Errorf("%d searches and %d lists in %s", searches, lists.Load(), took)
		}
	})

	t.Run("a Role that only lists shows the first part of a large report", func(t *testing.T) {
		s.Kubectl(t, "create", "namespace", "narrow")
		s.Kubectl(t, "create", "clusterrole", "lister", "--verb=list", "--resource=namespacedreports")
		s.addTeamReport(t, "narrow", "cluster-old", pending("narrow", "first-part", time.Hour))
		s.Kubectl(t, "patch", "namespacedreport", "cluster-old", "-n", "narrow", "--type=merge", "-p", `{"spec": {"parts": ["second-part"]}}`)
		token := s.account(t, "lister", "")
		s.grant(t, "lister", "lister", "narrow")
		s.call(t, token, "GET /?namespace=narrow", "").expect(t, http.StatusOK, "first-part", "only the first findings").lacks(t, "popovertarget", "/backups")
		s.call(t, token, "GET /finding?policy=old&kind=ConfigMap&namespace=narrow&name=first-part", "").expect(t, http.StatusOK).lacks(t, `id="keep"`)
		s.Kubectl(t, "delete", "configmap", "first-part", "-n", "narrow")
		s.call(t, s.admin, "GET /team?namespace=narrow", "").expect(t, http.StatusOK, " · no longer in the cluster")
	})

	t.Run("a forged backup cannot make its page ask about thousands of kinds", func(t *testing.T) {
		header := backup.Header{ID: backup.NewID(time.Now()), Cleaner: "own", Action: v1alpha1.ActionDelete, Created: time.Now()}
		_, err := backup.Write(t.Context(), backup.NewTeamStore(s.Client, "quiet", backup.StoreOptions{}), header, func(add func(backup.Entry) error) error {
			for i := range maxTeamKinds + 1 {
				forged := fmt.Appendf(nil, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a","namespace":"quiet","uid":"%d"}}`, i)
				must(t, add(backup.Entry{Resource: fmt.Sprint("kind", i), Object: forged}))
			}
			return nil
		})
		must(t, err)
		s.call(t, s.admin, "GET /backups/"+header.ID+"?namespace=quiet", "").expect(t, http.StatusUnprocessableEntity, "too many kinds")
	})

	t.Run("a kept object leaves the week's list at once, on every replica", func(t *testing.T) {
		s.call(t, ann, "GET /", "").expect(t, http.StatusOK, "<strong>1</strong>To be deleted this week", `aria-label="Keep ConfigMap apples/soon"`)
		s.call(t, vic, "GET /", "").expect(t, http.StatusOK, "soon").lacks(t, "popovertarget", "/backups")
		s.call(t, vic, "POST /keep", keepSoon+"&reason=mine").expect(t, http.StatusForbidden)
		s.call(t, rob, "POST /keep", keepSoon+"&reason=mine").expect(t, http.StatusForbidden)
		for form, why := range map[string]string{"&reason=+": "reason is empty", "&reason=a&until=2001-01-01": "in the past", "&reason=a&until=soon": "not a date"} {
			s.call(t, ann, "POST /keep", keepSoon+form).expect(t, http.StatusBadRequest, why)
		}
		s.call(t, ann, "POST /keep", "kind=ConfigMap&namespace=apples&name=none&reason=a").expect(t, http.StatusNotFound, "no longer in the cluster")
		for range 2 {
			kept := s.call(t, ann, "POST /keep", keepSoon+"&until=2999-01-01&reason="+url.QueryEscape("<b>audit</b>")).expect(t, http.StatusSeeOther)
			testkit.Same(t, "/findings?done=keep", kept.header.Get("Location"))
		}
		other := s.serve(t, Options{})
		other.call(t, vic, "GET /", "").expect(t, http.StatusOK, "<strong>0</strong>To be deleted this week", "&lt;b&gt;audit&lt;/b&gt; · until 2999-01-01 · by system:serviceaccount:default:ann")
		other.call(t, vic, "GET /?due=week", "").expect(t, http.StatusOK, "Nothing matches")
		other.call(t, s.admin, "GET /findings", "").expect(t, http.StatusOK, "until 2999-01-01", `aria-label="Keep ConfigMap rivals/rival-plan"`)
		s.call(t, ann, "POST /unkeep", keepSoon).expect(t, http.StatusSeeOther)
		other.call(t, vic, "GET /", "").expect(t, http.StatusOK, "<strong>1</strong>To be deleted this week")
	})

	t.Run("a team restores its own backups", func(t *testing.T) {
		s.call(t, ann, "GET /backups", "").expect(t, http.StatusOK, ownBackup).lacks(t, rivalBackup, clusterBackup)
		s.call(t, ann, "GET /backups?q=cm/lost", "").expect(t, http.StatusOK, ownBackup, "1 found")
		s.call(t, ann, "GET /backups?q=cm/other", "").expect(t, http.StatusOK, "Nothing matches")
		s.call(t, vic, "GET /backups", "").expect(t, http.StatusForbidden, "edit and admin")
		s.call(t, ann, "POST /backups/"+ownBackup+"/restore?namespace=apples", "").expect(t, http.StatusOK, "1 object restored.")
		s.Kubectl(t, "get", "configmap", "lost", "-n", "apples")
	})

	t.Run("an administrator restores only the team's backup that the page showed", func(t *testing.T) {
		page, form := "GET /backups/"+rivalBackup+"?namespace=rivals", "POST /backups/"+rivalBackup+"/restore?namespace=rivals"
		seen := s.call(t, s.admin, page, "").expect(t, http.StatusOK, "could have forged it").field(t, "digest")
		s.putTeamBackup(t, rivalBackup, "rivals", "rivals/swapped", "apples/smuggled")
		s.call(t, s.admin, form, "digest="+seen).expect(t, http.StatusConflict)
		s.call(t, s.admin, form, "").expect(t, http.StatusConflict)
		seen = s.call(t, s.admin, page, "").expect(t, http.StatusOK, "Left out", "smuggled").field(t, "digest")
		s.call(t, s.admin, form, "digest="+seen).expect(t, http.StatusOK, "1 object restored.")
		testkit.Same(t, "", s.Kubectl(t, "get", "configmap", "smuggled", "-n", "apples", "--ignore-not-found"))
	})

	t.Run("on a laptop, a member names the namespace once", func(t *testing.T) {
		config := rest.AnonymousClientConfig(s.Config)
		config.BearerToken = vic
		base, key := startLocal(t, config)
		cookies := send(t, base, "GET /?key="+key, "").cookies()
		send(t, base, "GET /", "", "Cookie", cookies).expect(t, http.StatusForbidden, `id="ask-namespace"`)
		send(t, base, "GET /team?namespace=apples", "", "Cookie", cookies).expect(t, http.StatusOK, "soon")
		send(t, base, "GET /", "", "Cookie", cookies).expect(t, http.StatusOK, "soon")
	})
}
