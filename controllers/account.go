package controllers

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/notify"
)

const eventTimeout = 10 * time.Second

// account is a connection as one ServiceAccount, which reaches only that account's namespace.
type account struct {
	config *rest.Config
	client client.Client
	// notifier lasts, so that the account's Cleaners keep to a channel's rate limit together.
	notifier *notify.Notifier
}

// accounts holds the accounts that NamespacedCleaners use.
type accounts struct {
	// controller is the controller's own connection. It leaves this file only with an impersonation.
	controller *rest.Config
	scheme     *runtime.Scheme
	options    Options

	mu sync.Mutex
	// open has each namespace's accounts by name, and used the name that each of its Cleaners uses.
	open map[client.ObjectKey]*account
	used map[string]map[string]string
}

func newAccounts(controller *rest.Config, scheme *runtime.Scheme, options Options) *accounts {
	return &accounts{controller: controller, scheme: scheme, options: options, open: map[client.ObjectKey]*account{}, used: map[string]map[string]string{}}
}

// of returns the account with the given name in a Cleaner's namespace.
func (a *accounts) of(cleaner client.ObjectKey, name string) (*account, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.used[cleaner.Namespace][cleaner.Name] != name {
		a.drop(cleaner)
	}
	key := client.ObjectKey{Namespace: cleaner.Namespace, Name: name}
	if a.open[key] == nil {
		connected, err := a.connect(key)
		if err != nil {
			return nil, err
		}
		a.open[key] = connected
	}
	if a.used[cleaner.Namespace] == nil {
		a.used[cleaner.Namespace] = map[string]string{}
	}
	a.used[cleaner.Namespace][cleaner.Name] = name
	return a.open[key], nil
}

// release forgets a Cleaner's account, unless another Cleaner uses it.
func (a *accounts) release(cleaner client.ObjectKey) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.drop(cleaner)
}

func (a *accounts) drop(cleaner client.ObjectKey) {
	used := a.used[cleaner.Namespace]
	name := used[cleaner.Name]
	if delete(used, cleaner.Name); !slices.Contains(slices.Collect(maps.Values(used)), name) {
		delete(a.open, client.ObjectKey{Namespace: cleaner.Namespace, Name: name})
	}
	if len(used) == 0 {
		delete(a.used, cleaner.Namespace)
	}
}

func (a *accounts) connect(key client.ObjectKey) (*account, error) {
	config := rest.CopyConfig(a.controller)
	// With no groups named, the API server adds those of a ServiceAccount of that namespace.
	config.Impersonate = rest.ImpersonationConfig{UserName: fmt.Sprintf("system:serviceaccount:%s:%s", key.Namespace, key.Name)}
	config.RateLimiter = nil
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return fence{next: next, root: server.Path, namespace: key.Namespace}
	})
	kube, err := client.New(config, client.Options{Scheme: a.scheme, Mapper: accountKinds(), FieldOwner: "gleaner"})
	if err != nil {
		return nil, err
	}
	notifier := notify.New(kube, notify.Options{
		ClusterName: a.options.ClusterName, Namespace: key.Namespace, TeamLabel: a.options.TeamLabel, CheckHost: a.options.Tenants.allowedHosts().Check,
	})
	return &account{config: config, client: kube, notifier: notifier}, nil
}

// accountKinds lists what an account's client handles, so that no account keeps a copy of the discovery documents.
func accountKinds() meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper([]schema.GroupVersion{corev1.SchemeGroupVersion, authorizationv1.SchemeGroupVersion})
	for _, kind := range []string{"Secret", "ConfigMap", "Event"} {
		mapper.Add(corev1.SchemeGroupVersion.WithKind(kind), meta.RESTScopeNamespace)
	}
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Namespace"), meta.RESTScopeRoot)
	mapper.Add(authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectAccessReview"), meta.RESTScopeRoot)
	return mapper
}

// recordEvent creates an Event on a NamespacedCleaner, if the account may. The status and the log say the same.
func (a *account) recordEvent(ctx context.Context, cleaner *v1alpha1.Cleaner, eventType, reason, note string) {
	timed, cancel := context.WithTimeout(context.WithoutCancel(ctx), eventTimeout)
	defer cancel()
	now := metav1.Now()
	err := a.client.Create(timed, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "gleaner-", Namespace: cleaner.Namespace},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: tenancy.GroupVersion().String(), Kind: "NamespacedCleaner", Namespace: cleaner.Namespace, Name: cleaner.Name, UID: cleaner.UID,
		},
		Type: eventType, Reason: reason, Action: "Run", Message: note, FirstTimestamp: now, LastTimestamp: now, Count: 1,
		Source: corev1.EventSource{Component: "gleaner"}, ReportingController: "gleaner",
	})
	if err != nil {
		log.FromContext(ctx).V(1).Info("Cannot record an Event", "cause", err.Error())
	}
}
