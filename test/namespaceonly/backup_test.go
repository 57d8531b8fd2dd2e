package namespaceonly

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

func testCleanAndRestore(t *testing.T, cluster *testcluster.Cluster) {
	bank := newTeam(t, cluster, "bank")
	cluster.Kubectl(t, "label", "namespace", "bank", "old=x")
	bank.apply(t, configMap("name: spare"))
	editor := bank.member(t, "editor", "edit", listsAll)
	plan := filepath.Join(t.TempDir(), "plan.json")
	editor.run(t, "clean unused-configmaps --min-age 0 --max-percentage 100 --plan "+plan+only, 0, "Wrote 1 item")
	output := editor.run(t, "clean --yes --apply "+plan, 0, "--namespace-only=true", "1 deleted")
	undo := regexp.MustCompile(`To undo: gleaner (restore (\S+) -n bank)`).FindStringSubmatch(output.Stdout)
	if undo == nil || bank.has("configmap/spare") || !bank.has("secret/gleaner-backup-"+undo[2]) {
		t.Fatalf("not deleted, or not backed up in the namespace: %s", output.Stdout)
	}
	editor.run(t, "backups -n NS -o wide", 0, undo[2]+" .* namespace/bank")
	editor.run(t, "backups", 2, "pass -n")
	newTeam(t, cluster, "rival").member(t, "admin", "admin").run(t, undo[1]+" --yes", 2, "Secrets in namespace bank")

	// The backup is no finding, keeps nothing that is named like its Cleaner, and is not the controller's.
	bank.apply(t, configMap("name: unused-configmaps"))
	bank.administrator().finds(t, "-n NS", 0, map[string]string{"ConfigMap/unused-configmaps": "high"})
	bank.administrator().run(t, "clean --dry-run "+cleanerOf(t, "Namespace"), 0, "would end with 1 terminating")
	if listed, err := backup.NewSecretStore(cluster.Client, "bank", backup.StoreOptions{}).List(t.Context()); err != nil || len(listed) > 0 {
		t.Errorf("a controller's store lists %v, %v", listed, err)
	}

	editor.run(t, undo[1]+" --yes", 0, "1 restored")
	if got := cluster.Kubectl(t, "get", "configmap/spare", "-n", "bank", "-o", "jsonpath={.data.k}"); got != "v" {
		t.Errorf("restored with %q", got)
	}
}

func testBlockedDeletions(t *testing.T, cluster *testcluster.Cluster) {
	vault := newTeam(t, cluster, "vault")
	vault.apply(t, configMap("name: plain, labels: {old: x}")+`---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, labels: {old: x}}, spec: {volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
`)
	configMaps := "clean --yes " + cleanerOf(t, "ConfigMap") + only
	vault.member(t, "no-secrets", "", listsAll, deletesAll).run(t, configMaps, 2, "backups need the rights to .* Secrets in namespace vault")
	vault.member(t, "admin", "admin").run(t, configMaps, 0, "unknown without the right to list csistoragecapacities.* podtemplates.* in namespace vault")
	editor := vault.member(t, "editor", "edit", listsAll)
	editor.run(t, "clean --yes "+cleanerOf(t, "PersistentVolumeClaim")+only, 0, "the volume of .*data cannot be held")

	owner := cluster.Kubectl(t, "get", "configmap/plain", "-n", "vault", "-o", "jsonpath={.metadata.uid}")
	vault.apply(t, secret("name: tls, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: plain, uid: "+owner+"}]"))
	editor.run(t, configMaps, 0, "it would take Secret vault/tls, which .* from outside the namespace")
	if !vault.has("configmap/plain") || cluster.Kubectl(t, "get", "pvc/data", "-n", "vault", "-o", "jsonpath={.metadata.deletionTimestamp}") != "" {
		t.Error("a blocked object was deleted")
	}
}

func testOrphanAndQuarantine(t *testing.T, cluster *testcluster.Cluster) {
	mill := newTeam(t, cluster, "mill")
	mill.apply(t, configMap("name: plain, labels: {old: x}")+`---
{apiVersion: v1, kind: Service, metadata: {name: web, labels: {old: x}}, spec: {selector: {app: web}, ports: [{port: 80}]}}
`)
	editor := mill.member(t, "editor", "edit")
	editor.run(t, "clean --yes "+cleanerOf(t, "ConfigMap", "deleteOptions: {propagationPolicy: Orphan}")+only, 0, "1 (deleted|terminating)")

	// These are the commands of the manual.
	cluster.Kubectl(t, "create", "role", "gleaner-lister", "-n", "mill", "--verb=list", "--resource=*.*")
	cluster.Kubectl(t, "create", "rolebinding", "gleaner-lister", "-n", "mill", "--role=gleaner-lister", "--user=mill-editor")
	output := editor.run(t, "clean --yes --quarantine "+cleanerOf(t, "Service")+only, 0, "1 quarantined")
	editor.run(t, regexp.MustCompile(`restore \S+ -n mill`).FindString(output.Stdout)+" --yes", 0, "1 restored")
}

func (m member) client(t *testing.T) client.Client {
	kube, err := client.New(m.config, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return kube
}

func store(t *testing.T, into backup.Store, action v1alpha1.Action, created time.Time, entries ...backup.Entry) (string, error) {
	header := backup.Header{ID: backup.NewID(created), Cleaner: "tidy", Action: action, Created: created}
	_, err := backup.Write(t.Context(), into, header, func(add func(backup.Entry) error) (err error) {
		for _, entry := range entries {
			err = errors.Join(err, add(entry))
		}
		return err
	})
	return header.ID, err
}

func entry(resource, apiVersion, kind, metadata, rest string) backup.Entry {
	if !strings.Contains(metadata, `"uid"`) {
		metadata += `,"uid":"` + rand.Text() + `"`
	}
	return backup.Entry{Resource: resource, Object: fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{%s}%s}`, apiVersion, kind, metadata, rest)}
}

func testForgedBackup(t *testing.T, cluster *testcluster.Cluster) {
	forge, victim := newTeam(t, cluster, "forge"), newTeam(t, cluster, "victim")
	victim.apply(t, configMap("name: settings"))
	cluster.Apply(t, `{apiVersion: v1, kind: PersistentVolume, metadata: {name: released}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce],
  hostPath: {path: /data}, claimRef: {namespace: forge, name: data, uid: former}}}`)
	kube, admin := forge.member(t, "editor", "edit").client(t), forge.administrator()
	const rbac = "rbac.authorization.k8s.io/v1"
	const grant = `,"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"view"},"subjects":[{"kind":"User","name":"forge-editor"}]`
	entries := []backup.Entry{
		entry("configmaps", "v1", "ConfigMap", `"name":"own","namespace":"forge"`, ""),
		entry("rolebindings", rbac, "RoleBinding", `"name":"more","namespace":"forge"`, grant),
		entry("configmaps", "v1", "ConfigMap", `"name":"planted","namespace":"victim"`, ""),
		entry("configmaps", "v1", "ConfigMap", `"name":"twice","namespace":"forge","namespace":"victim"`, ""),
		entry("clusterrolebindings", rbac, "ClusterRoleBinding", `"name":"forged"`, grant),
		entry("clusterrolebindings", rbac, "ClusterRoleBinding", `"name":"disguised","namespace":"forge"`, grant),
		entry("namespaces", "v1", "Namespace", `"name":"forged","namespace":"forge"`, ""),
		entry("persistentvolumeclaims", "v1", "PersistentVolumeClaim", `"name":"data","namespace":"forge","uid":"former"`,
			`,"spec":{"volumeName":"released","accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"1Gi"}}}`),
	}
	// The second store writes Secrets that look exactly like the controller's.
	for _, into := range []backup.Store{backup.NewTeamStore(kube, "forge", backup.StoreOptions{}), backup.NewSecretStore(kube, "forge", backup.StoreOptions{})} {
		id, err := store(t, into, v1alpha1.ActionDelete, time.Now(), entries...)
		if err != nil {
			t.Fatal(err)
		}
		const warning = "could have forged it.* writes .*rolebindings.* with your rights"
		admin.run(t, "restore "+id+" -n NS --dry-run", 0, warning, "leaves out .*victim/planted")
		admin.run(t, "restore "+id+" --gleaner-namespace NS --yes", 2, warning)
		admin.run(t, "restore "+id+" --yes", 2, "no such backup")
	}
	if !forge.has("configmap/own") {
		t.Error("the namespace's own object was not restored")
	}
	for _, object := range []string{"configmap/planted", "configmap/twice", "clusterrolebinding/forged", "clusterrolebinding/disguised", "namespace/forged"} {
		if victim.has(object) {
			t.Errorf("%s was created", object)
		}
	}
	if got := cluster.Kubectl(t, "get", "pv/released", "-o", "jsonpath={.spec.claimRef.uid}"); got != "former" || forge.has("pvc/data") {
		t.Errorf("the volume was claimed, by %s", got)
	}

	uid := cluster.Kubectl(t, "get", "configmap/settings", "-n", "victim", "-o", "jsonpath={.metadata.uid}")
	patch := entry("configmaps", "v1", "ConfigMap", `"name":"settings","namespace":"victim","uid":"`+uid+`"`, `,"data":{"k":"forged"}`)
	patch.Changes = []backup.Change{{Path: []string{"data", "k"}, Value: []byte(`"v"`)}}
	id, err := store(t, backup.NewTeamStore(kube, "forge", backup.StoreOptions{}), v1alpha1.ActionTransform, time.Now(), patch)
	if err != nil {
		t.Fatal(err)
	}
	admin.run(t, "restore "+id+" --gleaner-namespace NS --yes", 2, "restores only objects of that namespace")
	if got := cluster.Kubectl(t, "get", "configmap/settings", "-n", "victim", "-o", "jsonpath={.data.k}"); got != "v" {
		t.Errorf("another namespace's object was patched to %q", got)
	}
}

func testFormerController(t *testing.T, cluster *testcluster.Cluster) {
	former, served := newTeam(t, cluster, "former"), newTeam(t, cluster, "served")
	admin := former.administrator()
	backUp := func(into backup.Store, name string) string {
		id, err := store(t, into, v1alpha1.ActionDelete, time.Now(), entry("configmaps", "v1", "ConfigMap", `"name":"`+name+`","namespace":"served"`, ""))
		if err != nil {
			t.Fatal(err)
		}
		return "restore " + id + " --yes --gleaner-namespace NS"
	}
	controllers := backup.NewSecretStore(cluster.Client, "former", backup.StoreOptions{})
	install := func(namespace string) {
		cluster.Kubectl(t, "create", "clusterrolebinding", namespace, "--clusterrole=gleaner-namespacedreports-writer", "--serviceaccount", namespace+":gleaner")
		t.Cleanup(func() { cluster.Kubectl(t, "delete", "clusterrolebinding", namespace) })
	}

	install("present")
	restore := backUp(controllers, "moved")
	admin.run(t, "backups --gleaner-namespace NS", 0, strings.Fields(restore)[1], "--trust-gleaner-namespace")
	admin.run(t, restore, 2, "restore with --trust-gleaner-namespace")
	admin.run(t, backUp(backup.NewTeamStore(cluster.Client, "former", backup.StoreOptions{}), "planted")+" --trust-gleaner-namespace", 2, "restores only objects of that namespace")
	if served.has("configmap/moved") || served.has("configmap/planted") {
		t.Error("a backup that nobody vouched for reached another namespace")
	}
	admin.run(t, restore+" --trust-gleaner-namespace", 0, "could have forged it", "1 restored")
	admin.run(t, "restore "+strings.Fields(restore)[1]+" --trust-gleaner-namespace", 2, "needs --gleaner-namespace")

	// A second controller is known by its role, even if it has no Cleaners.
	install("former")
	if output := admin.run(t, backUp(controllers, "second"), 0, "1 restored"); output.Stderr != "" {
		t.Errorf("a controller's backup came with a warning: %s", output.Stderr)
	}
}

func testStoreLimits(t *testing.T, cluster *testcluster.Cluster) {
	now := time.Now()
	kube := newTeam(t, cluster, "small").member(t, "editor", "edit").client(t)
	limited := backup.NewTeamStore(kube, "small", backup.StoreOptions{MaxBackups: 2, MaxBytes: 4 << 10, Now: func() time.Time { return now }})
	put := func(words int) (string, error) {
		var data strings.Builder
		for range words {
			data.WriteString(rand.Text())
		}
		return store(t, limited, v1alpha1.ActionDelete, now, entry("configmaps", "v1", "ConfigMap", `"name":"a","namespace":"small"`, `,"data":{"k":"`+data.String()+`"}`))
	}
	if _, err := put(1000); !errors.Is(err, backup.ErrFull) {
		t.Errorf("over the size: %v", err)
	}
	first, firstErr := put(1)
	_, secondErr := put(1)
	if _, err := put(1); firstErr != nil || secondErr != nil || !errors.Is(err, backup.ErrFull) {
		t.Fatalf("three backups in a store for two: %v, %v, %v", firstErr, secondErr, err)
	}
	if err := backup.Revise(t.Context(), limited, backup.Header{ID: first, Created: now}, func(*backup.Entry) bool { return true }); err != nil {
		t.Errorf("rewriting a backup of a full store: %v", err)
	}
	hasty := backup.NewTeamStore(kube, "small", backup.StoreOptions{Retention: time.Second, Now: func() time.Time { return now.Add(time.Hour) }})
	if err := hasty.Prune(t.Context()); err != nil {
		t.Error(err)
	}
	if _, err := backup.Open(t.Context(), limited, first); err != nil {
		t.Errorf("after pruning by a writer with a shorter retention: %v", err)
	}
	// What a team's store would refuse to read, it must refuse to write. Only a forger can store it.
	huge := entry("configmaps", "v1", "ConfigMap", `"name":"a","namespace":"small"`, `,"data":{"k":"`+strings.Repeat("x", 9<<20)+`"}`)
	roomy := backup.NewTeamStore(kube, "small", backup.StoreOptions{})
	if _, err := store(t, roomy, v1alpha1.ActionDelete, now, huge); !errors.Is(err, backup.ErrFull) {
		t.Errorf("writing a huge object: %v", err)
	}
	forged, forgeErr := store(t, backup.NewSecretStore(kube, "small", backup.StoreOptions{}), v1alpha1.ActionDelete, now, huge)
	if _, err := backup.Open(t.Context(), roomy, forged); forgeErr != nil || !errors.Is(err, backup.ErrFull) {
		t.Errorf("reading a huge object: %v, %v", forgeErr, err)
	}
	now = now.Add(backup.DefaultRetention + time.Hour)
	last, err := put(1)
	if listed, listErr := limited.List(t.Context()); err != nil || listErr != nil || len(listed) != 1 || listed[0].ID != last {
		t.Errorf("after the retention: %v, %v, %v", listed, err, listErr)
	}
}
