package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// These are the numbers of objects in each namespace. Every hundredth Pod in the cluster runs an image tagged latest.
// In every tenth namespace, an abandoned app takes the place of as many Pods as it has objects.
const (
	pods, deployments, fluxDeployments = 30, 10, 8
	configs, referencedConfigs         = 30, 15 // Of ConfigMaps, and again of Secrets.
	objectsPerNamespace                = pods + deployments + 2*configs
	namespacePrefix                    = "bench-"
	// period is the number of namespaces after which all but the random values repeat.
	period           = 10
	abandonedObjects = 8
)

// generator makes the objects of one namespace. It is seeded with the namespace's number, so every run gets the same
// objects.
type generator struct {
	*rand.Rand
	namespace string
}

// namespaceObjects returns the many objects of the four large kinds, and the few others, with the Namespace first.
func namespaceObjects(n int) (many, few []client.Object) {
	g := generator{Rand: rand.New(rand.NewPCG(uint64(n), 0)), namespace: fmt.Sprintf("%s%04d", namespacePrefix, n)}
	few = []client.Object{&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: g.namespace}}}
	for i := range configs {
		many = append(many, g.configMap(i), g.secret(i))
	}
	for i := range deployments {
		many = append(many, g.deployment(i))
	}
	if n%period == 0 {
		few = append(few, g.abandonedApp()...)
	}
	for i := range pods - len(few[1:]) {
		many = append(many, g.pod(i, (n*pods+i)%100 == 0))
	}
	return many, few
}

func appName(i int) string { return fmt.Sprintf("app-%02d", i%deployments) }

func configName(kind string, i int) string {
	if i >= referencedConfigs {
		kind = "stale-" + kind
	}
	return fmt.Sprintf("%s-%02d", kind, i)
}

func appLabels(i int) map[string]string {
	return map[string]string{"app.kubernetes.io/name": appName(i), "app.kubernetes.io/part-of": "shop"}
}

func (g generator) meta(name string, i int) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: g.namespace, Name: name, Labels: appLabels(i)}
}

func (g generator) configMap(i int) client.Object {
	var text strings.Builder
	for line := 0; text.Len() < 1400; line++ {
		fmt.Fprintf(&text, "upstream.%d.url=https://svc-%08x.example.invalid/v1\n", line, g.Uint32())
	}
	return &corev1.ConfigMap{ObjectMeta: g.meta(configName("config", i), i), Data: map[string]string{"LOG_LEVEL": "info", "app.properties": text.String()}}
}

func (g generator) secret(i int) client.Object {
	random := func(size int) []byte {
		data := make([]byte, size)
		for j := range data {
			data[j] = byte(g.Uint32())
		}
		return data
	}
	return &corev1.Secret{ObjectMeta: g.meta(configName("secret", i), i), Data: map[string][]byte{"password": random(24), "keystore": random(1050)}}
}

func (g generator) deployment(i int) client.Object {
	meta := g.meta(appName(i), i)
	if i < fluxDeployments {
		controller := []string{"helm", "kustomize"}[i%2]
		meta.Labels[controller+".toolkit.fluxcd.io/name"] = appName(i)
		meta.Labels[controller+".toolkit.fluxcd.io/namespace"] = "flux-system"
	}
	return &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(pods / deployments)),
		Selector: &metav1.LabelSelector{MatchLabels: appLabels(i)},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: appLabels(i)}, Spec: podSpec(i, g.version())},
	}}
}

func (g generator) pod(i int, latest bool) client.Object {
	tag := g.version()
	if latest {
		tag = "latest"
	}
	meta := g.meta(fmt.Sprintf("%s-%08x-%02d", appName(i), g.Uint32(), i), i)
	meta.Annotations = map[string]string{"checksum/config": fmt.Sprintf("%016x%016x", g.Uint64(), g.Uint64())}
	return &corev1.Pod{ObjectMeta: meta, Spec: podSpec(i, tag)}
}

func (g generator) version() string { return fmt.Sprintf("1.%d.%d", g.IntN(30), g.IntN(10)) }

// podSpec refers to ConfigMaps and Secrets 0 to 9 through volumes, and to 10 to 14 through the environment.
func podSpec(i int, tag string) corev1.PodSpec {
	mounted, injected := i%deployments, deployments+i%(referencedConfigs-deployments)
	named := func(kind string, i int) corev1.LocalObjectReference {
		return corev1.LocalObjectReference{Name: configName(kind, i)}
	}
	requests := func(cpu, memory string) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
	}
	probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromString("http")}}}
	app := corev1.Container{
		Name:  "app",
		Image: "images.example.invalid/shop/" + appName(i) + ":" + tag,
		Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: 8080}},
		Env: []corev1.EnvVar{
			{Name: "SERVICE_NAME", Value: appName(i)},
			{Name: "POD_NAME", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}},
			{Name: "LOG_LEVEL", ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{LocalObjectReference: named("config", injected), Key: "LOG_LEVEL"}}},
			{Name: "DB_PASSWORD", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: named("secret", injected), Key: "password"}}},
		},
		Resources:      corev1.ResourceRequirements{Requests: requests("100m", "128Mi"), Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("256Mi")}},
		LivenessProbe:  probe,
		ReadinessProbe: probe,
		VolumeMounts:   []corev1.VolumeMount{{Name: "config", MountPath: "/etc/app"}, {Name: "keys", MountPath: "/etc/keys", ReadOnly: true}},
	}
	proxy := corev1.Container{
		Name:      "proxy",
		Image:     "images.example.invalid/mesh/proxy:2.4.1",
		Args:      []string{"--listen=:15001", "--upstream=127.0.0.1:8080"},
		Resources: corev1.ResourceRequirements{Requests: requests("10m", "32Mi")},
	}
	return corev1.PodSpec{Containers: []corev1.Container{app, proxy}, Volumes: []corev1.Volume{
		{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: named("config", mounted)}}},
		{Name: "keys", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: configName("secret", mounted)}}},
	}}
}
