package scale

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const appsPerNamespace, replicas = 10, 3

// BenchmarkLargest runs the default policies on the 150,000 Pods that Kubernetes allows, or on PODS of them. A namespace has
// ten apps, each a Deployment, a ReplicaSet, three Pods, a ConfigMap and a Secret. It also has a spare ConfigMap and Secret.
func BenchmarkLargest(b *testing.B) {
	const podsPerNamespace = appsPerNamespace * replicas
	pods, err := strconv.Atoi(cmp.Or(os.Getenv("PODS"), "150000"))
	if err != nil || pods <= 0 || pods%podsPerNamespace != 0 {
		b.Fatalf("PODS is %q: give a multiple of %d", os.Getenv("PODS"), podsPerNamespace)
	}
	w, namespaces := newWorld(b), pods/podsPerNamespace
	models := make([]workload, appsPerNamespace)
	for i := range models {
		models[i] = w.servedWorkload(fmt.Sprint("service-", i))
	}
	w.namespaces(namespaces)
	w.seed(func(yield func(client.Object) bool) {
		configs := func(n, i int, name string) bool {
			data := noise(n*(appsPerNamespace+1)+i, 1024)
			return yield(&corev1.ConfigMap{ObjectMeta: applied(app(n), name), Data: map[string]string{"app.properties": data}}) &&
				yield(&corev1.Secret{ObjectMeta: applied(app(n), name), Type: corev1.SecretTypeOpaque, Data: map[string][]byte{"key": []byte(data)}})
		}
		for n := range namespaces {
			for i, model := range models {
				if !configs(n, i, model.deployment.Name) || !model.copyTo(app(n), yield) {
					return
				}
			}
			if !configs(n, appsPerNamespace, "spare-old") {
				return
			}
		}
	})
	w.install(w.builtIn()...)
	w.measure(fmt.Sprint("pods=", pods), map[string]outcome{"unused-configmaps": {findings: namespaces, prefix: "spare-"}, "unused-secrets": {findings: namespaces, prefix: "spare-"}})
}

// workload is one app as the API server would store it, with its defaults and managedFields.
type workload struct {
	deployment *appsv1.Deployment
	replicaSet *appsv1.ReplicaSet
	pod        *corev1.Pod
}

func (w world) servedWorkload(name string) workload {
	meta := metav1.ObjectMeta{Namespace: "default", Name: name, Labels: map[string]string{"app.kubernetes.io/name": name, "app.kubernetes.io/part-of": "shop"}}
	selector, template := &metav1.LabelSelector{MatchLabels: meta.Labels}, corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: meta.Labels}, Spec: podSpec(name)}
	model := workload{
		deployment: &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: new(int32(replicas)), Selector: selector, Template: template}},
		replicaSet: &appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{Replicas: new(int32(replicas)), Selector: selector, Template: template}},
		pod:        &corev1.Pod{ObjectMeta: meta, Spec: template.Spec},
	}
	model = workload{model.deployment.DeepCopy(), model.replicaSet.DeepCopy(), model.pod.DeepCopy()}
	for _, obj := range []client.Object{model.deployment, model.replicaSet, model.pod} {
		w.must(w.cluster.Client.Create(w.Context(), obj, client.DryRunAll, client.FieldOwner("kubectl-create")))
	}
	status := &model.pod.Status
	status.Phase, status.PodIP, status.StartTime = corev1.PodRunning, "10.0.0.1", new(metav1.Now())
	for _, condition := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: condition, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()})
	}
	for i, container := range template.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, Ready: true, ContainerID: "containerd://" + noise(i, 64),
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}},
		})
	}
	return model
}

// copyTo relies on Seed, which gives an owner its UID before it asks for the next object.
func (m workload) copyTo(namespace string, yield func(client.Object) bool) bool {
	deployment, replicaSet := m.deployment.DeepCopy(), m.replicaSet.DeepCopy()
	if deployment.Namespace = namespace; !yield(deployment) {
		return false
	}
	replicaSet.Namespace, replicaSet.Name = namespace, deployment.Name+"-6d4cf56db6"
	replicaSet.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(deployment, appsv1.SchemeGroupVersion.WithKind("Deployment"))}
	more := yield(replicaSet)
	for i := 0; more && i < replicas; i++ {
		pod := m.pod.DeepCopy()
		pod.Namespace, pod.Name = namespace, fmt.Sprint(replicaSet.Name, "-", i)
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(replicaSet, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
		more = yield(pod)
	}
	return more
}

func podSpec(name string) corev1.PodSpec {
	requests := corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("128Mi")}}
	probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromInt32(8080)}}}
	return corev1.PodSpec{
		Containers: []corev1.Container{{
			Name: "app", Image: "images.example.invalid/shop/" + name + ":1.4.2", Resources: requests, LivenessProbe: probe, ReadinessProbe: probe,
			Env: []corev1.EnvVar{{Name: "SERVICE_NAME", Value: name}}, EnvFrom: []corev1.EnvFromSource{fromConfigMap(name)},
			VolumeMounts: []corev1.VolumeMount{{Name: "keys", MountPath: "/etc/keys", ReadOnly: true}},
		}, {
			Name: "proxy", Image: "images.example.invalid/mesh/proxy:2.4.1", Args: []string{"--listen=:15001"}, Resources: requests,
		}},
		Volumes: []corev1.Volume{{Name: "keys", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}}},
	}
}
