package scale

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	releases, revisions, perRelease = 500, 10, 20
	fluxGroup                       = "kustomize.toolkit.fluxcd.io"
)

// member returns the name of an app's object number i. Object 0 is the leak, which its tool has dropped.
func member(tool string, i int) string {
	if i == 0 {
		return "dropped-" + tool
	}
	return fmt.Sprintf("%s-%d", tool, i)
}

func fromHelm(release string, i int) client.Object {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: release, Name: member("chart", i), Labels: map[string]string{"app.kubernetes.io/managed-by": "Helm"},
		Annotations: map[string]string{"meta.helm.sh/release-name": release, "meta.helm.sh/release-namespace": release},
		ManagedFields: managedBy("helm", `{"f:metadata":{"f:annotations":{"f:meta.helm.sh/release-name":{},"f:meta.helm.sh/release-namespace":{}},`+
			`"f:labels":{"f:app.kubernetes.io/managed-by":{}}}}`),
	}}
}

func fromFlux(namespace string, i int) client.Object {
	managers := managedBy("kustomize-controller", `{"f:metadata":{"f:labels":{"f:`+fluxGroup+`/name":{},"f:`+fluxGroup+`/namespace":{}}}}`)
	managers[0].Operation = metav1.ManagedFieldsOperationApply
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: member("overlay", i), ManagedFields: managers,
		Labels: map[string]string{fluxGroup + "/name": "main", fluxGroup + "/namespace": namespace},
	}}
}

// releaseBody has a manifest of 50 KiB. With the chart's files it packs to about 30 KiB.
func (w world) releaseBody(release string, revision int, status string) []byte {
	var manifest strings.Builder
	for i := 1; i < perRelease; i++ {
		fmt.Fprintf(&manifest, "---\n# Source: app/templates/settings.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n", member("chart", i))
		for line := range 64 {
			fmt.Fprintf(&manifest, "  setting-%d: a value of an ordinary length\n", line)
		}
	}
	var packed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	w.must(err)
	fmt.Fprintf(writer, `{"name":%q,"namespace":%[1]q,"version":%d,"info":{"status":%q},"chart":{"templates":[{"data":%q}]},"manifest":%q}`,
		release, revision, status, noise(revision, 28<<10), manifest.String())
	w.must(writer.Close())
	return base64.StdEncoding.AppendEncode(nil, packed.Bytes())
}

func (w world) releaseRecord(release string, revision int) client.Object {
	status := "superseded"
	if revision == revisions {
		status = "deployed"
	}
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: release, Name: fmt.Sprintf("sh.helm.release.v1.%s.v%d", release, revision), ManagedFields: managedBy("helm", `{"f:data":{}}`),
			Labels: map[string]string{"owner": "helm", "name": release, "status": status, "version": strconv.Itoa(revision)},
		},
		Type: "helm.sh/release.v1", Data: map[string][]byte{"release": w.releaseBody(release, revision, status)},
	}
}

// BenchmarkManaged has 500 namespaces, each with a release of ten revisions, a Kustomization, and 20 objects from either.
func BenchmarkManaged(b *testing.B) {
	w := newWorld(b)
	w.create(1, func(int) client.Object { return definition(fluxGroup, "Kustomization", "kustomizations") })
	w.namespaces(releases)
	w.seed(each(releases*perRelease, func(i int) client.Object { return fromHelm(app(i/perRelease), i%perRelease) }))
	w.seed(each(releases*perRelease, func(i int) client.Object { return fromFlux(app(i/perRelease), i%perRelease) }))
	w.seed(each(releases*revisions, func(i int) client.Object { return w.releaseRecord(app(i/revisions), i%revisions+1) }))
	for a := range releases {
		var entries []any
		for i := 1; i < perRelease; i++ {
			entries = append(entries, map[string]any{"id": app(a) + "_" + member("overlay", i) + "__ConfigMap", "v": "v1"})
		}
		w.custom(fluxGroup, "Kustomization", app(a), "main", map[string]any{"status": map[string]any{
			"observedGeneration": 1, "conditions": []any{map[string]any{"type": "Ready", "status": "True"}}, "inventory": map[string]any{"entries": entries},
		}})
	}
	w.install(w.builtIn()...)
	w.measure("default", map[string]outcome{
		"helm-leaks": {findings: releases, prefix: "dropped-chart"}, "flux-leaks": {findings: releases, prefix: "dropped-overlay"},
		// No Pod uses any of them, but only their tools' own policies can be sure.
		unusedConfigMaps: {findings: 2 * releases * perRelease, low: true},
	})
}
