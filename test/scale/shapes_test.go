package scale

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// noise returns random text that compresses as badly as keys and archives do.
func noise(seed, size int) string {
	raw := make([]byte, size/4*3)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(raw) // It never fails.
	return base64.StdEncoding.EncodeToString(raw)
}

// usedOrSpare names every tenth object spare. The benchmarks give the others a referrer.
func usedOrSpare(i int) string {
	if i%10 == 0 {
		return fmt.Sprintf("spare-%d", i)
	}
	return fmt.Sprintf("used-%d", i)
}

// mount creates Pods in the first namespace. Each Pod covers 50 objects, and refers to those of them that are not
// spare.
func (w world) mount(objects int, source func(name string) corev1.EnvFromSource) {
	const perPod = 50
	w.create(objects/perPod, func(p int) client.Object {
		container := corev1.Container{Name: "main", Image: "app:1"}
		for i := p * perPod; i < (p+1)*perPod; i++ {
			if i%10 != 0 {
				container.EnvFrom = append(container.EnvFrom, source(usedOrSpare(i)))
			}
		}
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: app(0), GenerateName: "pod-"}, Spec: corev1.PodSpec{Containers: []corev1.Container{container}}}
	})
}

func fromConfigMap(name string) corev1.EnvFromSource {
	return corev1.EnvFromSource{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
}

func fromSecret(name string) corev1.EnvFromSource {
	return corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
}

func (w world) configMaps(count, size int) {
	w.seed(each(count, func(i int) client.Object {
		return &corev1.ConfigMap{ObjectMeta: applied(app(0), usedOrSpare(i)), Data: map[string]string{"blob": noise(i, size)}}
	}))
}

func (w world) secrets(count, size int) {
	w.seed(each(count, func(i int) client.Object {
		return &corev1.Secret{ObjectMeta: applied(app(0), usedOrSpare(i)), Type: corev1.SecretTypeOpaque, Data: map[string][]byte{"key": []byte(noise(i, size))}}
	}))
	w.mount(count, fromSecret)
}

func definition(group, kind, plural string) client.Object {
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: group, Scope: apiextensionsv1.NamespaceScoped, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: "v1", Served: true, Storage: true,
				Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
			}},
		},
	}
}

// custom creates an object as soon as its CRD is served.
func (w world) custom(group, kind, namespace, name string, content map[string]any) {
	obj := &unstructured.Unstructured{Object: content}
	obj.SetAPIVersion(group + "/v1")
	obj.SetKind(kind)
	obj.SetNamespace(namespace)
	obj.SetName(name)
	testcluster.Eventually(w, func() error { return w.cluster.Client.Create(w.Context(), obj) })
}

// BenchmarkCRDs has 300 CRDs in 30 groups. Each used ConfigMap is named by an object of another one.
func BenchmarkCRDs(b *testing.B) {
	const count = 300
	w := newWorld(b)
	group := func(i int) string { return fmt.Sprintf("g%d.example.com", i/10) }
	w.create(count, func(i int) client.Object {
		return definition(group(i), fmt.Sprintf("Widget%d", i), fmt.Sprintf("widget%ds", i))
	})
	w.namespaces(1)
	w.configMaps(count, 64)
	for i := range count {
		spec := map[string]any{"configMapRef": map[string]any{"name": fmt.Sprintf("used-%d", i)}}
		w.custom(group(i), fmt.Sprintf("Widget%d", i), app(0), "main", map[string]any{"spec": spec})
	}
	w.install(w.builtIn()...)
	w.measure("default", map[string]outcome{"unused-configmaps": {findings: count / 10, prefix: "spare-"}})
}

// BenchmarkCleaners has 200 Cleaners on 2,000 ConfigMaps and 2,000 Secrets. Half are copies of the default policies.
func BenchmarkCleaners(b *testing.B) {
	const count, objects = 200, 2000
	w := newWorld(b)
	w.namespaces(1)
	w.configMaps(objects, 256)
	w.mount(objects, fromConfigMap)
	w.secrets(objects, 256)
	var cleaners []*v1alpha1.Cleaner
	want, defaults := map[string]outcome{}, w.builtIn()
	for i := range count / 2 {
		policy := defaults[i%len(defaults)].DeepCopy()
		name := fmt.Sprintf("team-%d-%s", i, policy.Name)
		if policy.Name == "unused-configmaps" || policy.Name == "unused-secrets" {
			want[name] = outcome{findings: objects / 10, prefix: "spare-"}
		}
		policy.Name = name
		script := perObject(fmt.Sprintf("team-%d-script", i), fmt.Sprintf("obj.metadata.name == %q", usedOrSpare(i)))
		want[script.Name] = outcome{findings: 1, prefix: usedOrSpare(i)}
		cleaners = append(cleaners, policy, script)
	}
	w.install(cleaners...)
	w.measure("mixed", want)
}

// BenchmarkSecrets has 20,000 Secrets of 2 KiB in one namespace.
func BenchmarkSecrets(b *testing.B) {
	const count = 20_000
	w := newWorld(b)
	w.namespaces(1)
	w.secrets(count, 2<<10)
	w.install(w.builtIn()...)
	w.measure("default", map[string]outcome{"unused-secrets": {findings: count / 10, prefix: "spare-"}})
}

// BenchmarkLargeObjects has 300 ConfigMaps of 1 MiB.
func BenchmarkLargeObjects(b *testing.B) {
	const count, size = 300, 1<<20 - 16
	w := newWorld(b)
	w.namespaces(1)
	w.configMaps(count, size)
	w.mount(count, fromConfigMap)
	w.install(w.builtIn()...)
	w.measure("default", map[string]outcome{"unused-configmaps": {findings: count / 10, prefix: "spare-"}})

	for _, scripts := range []int{1, 10} {
		var cleaners []*v1alpha1.Cleaner
		want := map[string]outcome{}
		for i := range scripts {
			ending := noise(i, size)[size-32:]
			cleaners = append(cleaners, perObject(app(i), fmt.Sprintf("obj.data ~= nil and string.sub(obj.data.blob or '', -32) == %q", ending)))
			want[app(i)] = outcome{findings: 1, prefix: usedOrSpare(i)}
		}
		w.install(cleaners...)
		w.measure(fmt.Sprintf("scripts=%d", scripts), want)
	}
}
