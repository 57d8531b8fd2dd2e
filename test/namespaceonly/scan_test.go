package namespaceonly

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func testBuiltInRoles(t *testing.T, cluster *testcluster.Cluster) {
	shop := newTeam(t, cluster, "shop")
	shop.apply(t, configMap("name: spare")+configMap("name: templated")+`---
apiVersion: v1
kind: PodTemplate
metadata: {name: batch}
template: {spec: {containers: [{name: c, image: c, envFrom: [{configMapRef: {name: templated}}]}]}}
`)
	// No built-in role lists PodTemplates, so the two ConfigMaps look alike.
	unsure := map[string]string{"ConfigMap/spare": "low", "ConfigMap/templated": "low"}
	admin := shop.member(t, "admin", "admin")
	admin.finds(t, only, 0, unsure, "forbidden to list [^\"]*PodTemplate[^\"]* here, and one may use it")
	admin.run(t, "clean unused-configmaps --min-age 0 --yes"+only, 0, "Nothing to clean")
	admin.run(t, "explain cm/spare"+only, 0, "unused-configmaps: flagged")
	for _, line := range []string{"scan", "scan -n NS", "clean unused-configmaps --yes -n NS", "explain cm/spare -n NS"} {
		admin.run(t, line, 2, "pass -n NAMESPACE --namespace-only")
	}
	admin.run(t, "scan --namespace-only", 2, "--namespace-only needs -n")
	admin.run(t, "scan -n default --namespace-only", 2, "forbidden")
	shop.member(t, "edit", "edit").finds(t, only, 0, unsure, "forbidden to list [^\"]*Role")

	viewer := shop.member(t, "view", "view")
	viewer.finds(t, "unused-configmaps leaks --skip-kinds Secret"+only, 0, unsure)
	viewer.run(t, "scan unused-secrets"+only, 2, "forbidden to list every Secret")

	shop.member(t, "reader", "edit", listsAll).finds(t, only, 0, map[string]string{"ConfigMap/spare": "high"})
}

func binding(name, role, subject string) string {
	return fmt.Sprintf("---\napiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: %s}\nroleRef: {apiGroup: rbac.authorization.k8s.io, %s}\nsubjects: [{%s}]\n", name, role, subject)
}

func testWhatIsOutside(t *testing.T, cluster *testcluster.Cluster) {
	blog := newTeam(t, cluster, "blog")
	blog.apply(t, configMap("name: spare")+secret("name: tls")+`---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}
---
{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {selector: {app: none}, ports: [{port: 443}]}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: scratch}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: unbound}}
`)
	reader := blog.member(t, "reader", "edit", listsAll)
	want := map[string]string{
		"ConfigMap/spare": "high", "Role/unbound": "high",
		"Secret/tls": "high", "ServiceAccount/robot": "high", "Service/hook": "high", "PersistentVolumeClaim/scratch": "high",
	}
	const policies = "unused-configmaps unused-roles unused-secrets unused-serviceaccounts unused-services unused-claims unused-bindings"
	blog.administrator().finds(t, policies+" -n NS", 0, want)
	for _, nameable := range []string{"Secret/tls", "ServiceAccount/robot", "Service/hook", "PersistentVolumeClaim/scratch"} {
		want[nameable] = "low"
	}
	// The bindings to ClusterRoles are not called broken, and every other built-in policy runs.
	reader.finds(t, "unused leaks finished broken gitops"+only, 0, want, "only this namespace was read, and a ClusterRoleBinding")

	blog.apply(t, binding("guest", "kind: ClusterRole, name: view", "kind: ServiceAccount, name: default, namespace: default"))
	reader.finds(t, "unused-configmaps unused-bindings"+only, 0, map[string]string{"ConfigMap/spare": "low"}, "blog/guest lets a program of another namespace")

	wiki := newTeam(t, cluster, "wiki")
	cluster.Apply(t, "{apiVersion: v1, kind: Node, metadata: {name: machine}}")
	// A dump with a Node and no Pods counts as partial, which would lower the findings of another test.
	defer cluster.Kubectl(t, "delete", "node", "machine")
	node := cluster.Kubectl(t, "get", "node", "machine", "-o", "jsonpath={.metadata.uid}")
	wiki.apply(t, configMap("name: of-node, ownerReferences: [{apiVersion: v1, kind: Node, name: machine, uid: "+node+"}]"))
	helm := func(name, namespace string) {
		manifest := configMap("name: " + name + ", annotations: {meta.helm.sh/release-name: app, meta.helm.sh/release-namespace: " + namespace + "}")
		cluster.Must(t, testcluster.Command{Tool: "kubectl", Args: []string{"create", "-n", "wiki", "--field-manager", "helm", "-f", "-"}, Stdin: manifest})
	}
	helm("released-elsewhere", "blog")
	helm("released-here", "wiki")
	// kubectl puts an ApplySet's parent in the namespace of -n, wherever its members are.
	cluster.Must(t, testcluster.Command{
		Tool: "kubectl", Args: []string{"apply", "-n", "blog", "--prune", "--applyset", "set", "-f", "-"}, Env: []string{"KUBECTL_APPLYSET=true"},
		Stdin: configMap("name: member"),
	})
	id := cluster.Kubectl(t, "get", "secret", "set", "-n", "blog", "-o", `jsonpath={.metadata.labels.applyset\.kubernetes\.io/id}`)
	wiki.apply(t, configMap("name: member, labels: {applyset.kubernetes.io/part-of: "+id+"}"))
	wiki.member(t, "reader", "edit", listsAll).finds(t, "leaks dangling-owners"+only, 0, map[string]string{"ConfigMap/released-here": "low", "ConfigMap/member": "low"})

	// A parent in the namespace still proves a leak: made anew, it does not list the kinds that it had.
	sets := newTeam(t, cluster, "sets")
	applySet := func(manifest string) {
		cluster.Must(t, testcluster.Command{
			Tool: "kubectl", Args: []string{"apply", "-n", "sets", "--prune", "--applyset", "set", "-f", "-"}, Env: []string{"KUBECTL_APPLYSET=true"}, Stdin: manifest,
		})
	}
	applySet(configMap("name: lost"))
	cluster.Kubectl(t, "delete", "secret", "set", "-n", "sets")
	applySet(secret("name: member"))
	sets.member(t, "reader", "edit", listsAll).finds(t, "leaks"+only, 0, map[string]string{"ConfigMap/lost": "high"}, "KindNotListed")

	// A script that was written for the whole cluster takes every owner that it does not see for missing.
	unaware := file(t, "apiVersion: "+apiVersion+`
kind: Cleaner
metadata: {name: orphans}
spec:
  schedule: 0 0 * * *
  resourcePolicySet:
    resourceSelectors: [{group: "", kind: ConfigMap}, {name: all, group: "*", kind: "*", evidence: true}]
    aggregatedSelection: |
      local gleaner = require("gleaner")
      function evaluate()
        local seen = {}
        for obj in gleaner.objects("all") do seen[obj.metadata.uid] = true end
        return gleaner.judge(function(obj)
          local owner = gleaner.get(obj, "metadata", "ownerReferences", 1)
          if owner and not seen[owner.uid] then return gleaner.flag("Orphan", "Its owner is gone.") end
        end)
      end
`)
	wiki.administrator().finds(t, unaware+" -n NS", 0, map[string]string{})
	wiki.administrator().finds(t, unaware+only, 0, map[string]string{"ConfigMap/of-node": "low"})
}

// An administrator's credentials would hide a request outside the namespace from the other tests.
func testRequests(t *testing.T, cluster *testcluster.Cluster) {
	lab := newTeam(t, cluster, "lab")
	lab.apply(t, configMap("name: spare"))
	var mu sync.Mutex
	var inside, outside []string
	watched := member{team: lab, kubeconfig: cluster.Proxy(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		path := r.URL.Path + "/"
		discovery := strings.Count(path, "/") <= 3 || strings.HasPrefix(path, "/apis/") && strings.Count(path, "/") <= 4
		mu.Lock()
		if strings.Contains(path, "/namespaces/lab/") {
			inside = append(inside, path)
		} else if !discovery {
			outside = append(outside, path)
		}
		mu.Unlock()
		server.ServeHTTP(w, r)
	})}
	watched.run(t, "scan unused leaks finished broken gitops"+only, 0)
	watched.run(t, "explain cm/spare"+only, 0)
	watched.run(t, "clean unused-configmaps --min-age 0 --max-percentage 100 --yes"+only, 0, "1 deleted")
	mu.Lock()
	defer mu.Unlock()
	if len(outside) > 0 || len(inside) == 0 {
		t.Errorf("%d requests in the namespace, and outside it: %v", len(inside), outside)
	}
}

func testUnreadableNamespace(t *testing.T, cluster *testcluster.Cluster) {
	dark := newTeam(t, cluster, "dark")
	dark.apply(t, configMap("name: spare, labels: {old: x}"))
	narrow := dark.member(t, "narrow", "", `{apiGroups: ["*"], resources: ["*"], verbs: [list, delete]}`)
	old := cleanerOf(t, "ConfigMap")
	narrow.finds(t, old+only, 2, map[string]string{"ConfigMap/spare": "high"}, "forbidden to get the Namespace dark")
	narrow.run(t, "clean --yes "+old+only, 2, "the scan is incomplete")
}

func testRecords(t *testing.T, cluster *testcluster.Cluster) {
	mail, other := newTeam(t, cluster, "mail"), newTeam(t, cluster, "other")
	wanted, dropped := configMap("name: wanted, labels: {app: mail}"), configMap("name: dropped, labels: {app: mail}")
	mail.apply(t, wanted+dropped)
	other.apply(t, dropped)
	editor := mail.member(t, "editor", "edit", listsAll)
	foreign := configMap("name: foreign, namespace: other") + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: mail}}\n"
	record := "record mail -l app=mail -f " + file(t, wanted+foreign)

	editor.run(t, record+" -n NS", 2, "pass -n NAMESPACE --namespace-only")
	editor.run(t, "record mail -l app=mail -f "+file(t, foreign)+only, 2, "no manifest is in the namespace mail")
	editor.run(t, record+only, 0, "leaves out .*other/foreign", "Recorded 1 object as mail in mail")
	editor.finds(t, "prune-leftovers"+only, 0, map[string]string{"ConfigMap/dropped": "high"})
	editor.finds(t, "prune-leftovers --from "+cluster.Dump(t, "--show-managed-fields")+only, 0, map[string]string{"ConfigMap/dropped": "high"})

	// An empty namespace makes a record of the controller's cover the whole cluster.
	cluster.Kubectl(t, "patch", "configmap", "gleaner-set-mail", "-n", "mail", "-p", `{"data":{"namespace":"","formerNamespaces":"other"}}`)
	editor.run(t, "record --list"+only, 0, `\nmail +app=mail +1 +\S+ +mail\n`)
	for _, line := range []string{"", " -n NS", " --gleaner-namespace NS", " -n other --namespace-only"} {
		mail.administrator().finds(t, "prune-leftovers"+line, 0, map[string]string{})
	}
	var many strings.Builder
	for i := range 8000 {
		many.WriteString(configMap(fmt.Sprintf("labels: {app: big}, name: %s%d", strings.Repeat("n", 245), i)))
	}
	editor.run(t, "record big -l app=big -f "+file(t, many.String())+only, 2, "over the limit")
	editor.run(t, "record --remove mail"+only, 0, "Removed")
	editor.finds(t, "prune-leftovers"+only, 0, map[string]string{})
}

func definition(group, kind, scope string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[4]ss.%[1]s}
spec:
  group: %[1]s
  scope: %[3]s
  names: {kind: %[2]s, plural: %[4]ss}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`, group, kind, scope, strings.ToLower(kind))
}

func testCustomKinds(t *testing.T, cluster *testcluster.Cluster) {
	install := func(definitions, last string) {
		cluster.Apply(t, definitions)
		cluster.AwaitCRDs(t)
		testcluster.Eventually(t, func() error {
			return cluster.Exec(testcluster.Command{Tool: "kubectl", Args: []string{"get", last}}).Err
		})
	}
	install(definition("cert-manager.io", "ClusterIssuer", "Cluster")+definition("kustomize.toolkit.fluxcd.io", "Kustomization", "Namespaced")+
		definition("example.com", "Widget", "Namespaced"), "clusterissuers,kustomizations,widgets")
	toys := newTeam(t, cluster, "toys")
	toys.apply(t, configMap("name: spare")+configMap("name: paint")+"---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {configMap: paint}}")
	cluster.Must(t, testcluster.Command{
		Tool: "kubectl", Args: []string{"apply", "-n", "toys", "--server-side", "--field-manager", "kustomize-controller", "-f", "-"},
		Stdin: configMap("name: from-git, labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux-system}"),
	})
	const policies = "unused-configmaps flux-leaks --param trust=KustomizationMissing"
	toys.member(t, "admin", "admin", `{apiGroups: [""], resources: [podtemplates], verbs: [list]}`).
		finds(t, policies+only, 0, map[string]string{"ConfigMap/spare": "low", "ConfigMap/paint": "low", "ConfigMap/from-git": "low"})
	reader := toys.member(t, "reader", "", listsAll)
	reader.finds(t, policies+only, 0, map[string]string{"ConfigMap/spare": "high", "ConfigMap/from-git": "low"})
	reader.finds(t, "flux-leaks"+only, 0, map[string]string{})

	install(definition("example.com", "Gadget", "Cluster"), "gadgets")
	reader.finds(t, policies+only, 0, map[string]string{"ConfigMap/spare": "low", "ConfigMap/from-git": "low"}, "a cluster-scoped Gadget.example.com")
	reader.finds(t, policies+" --skip-kinds Gadget"+only, 0, map[string]string{"ConfigMap/spare": "high", "ConfigMap/from-git": "low"})
}
