package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
)

// authenticator finds the credentials that belong to a request. Handlers get their connection to the cluster only from it,
// so they always act as the visitor.
type authenticator interface {
	// middleware wraps all routes.
	middleware(next http.Handler) http.Handler
	// connection returns the visitor's own connection, or a *problem with status 401.
	connection(r *http.Request) (*rest.Config, error)
}

// visitor is the user who made a request, with a client that has that user's credentials.
type visitor struct {
	name   string
	config *rest.Config
	client client.Client
	// readOnly is that of the dashboard.
	readOnly bool

	// These hold what the request has learnt from the cluster. They end with it.
	rights     rights
	discover   func() (cluster, error)
	namespaces func() ([]string, error)
}

// who names the visitor in a message.
func (v *visitor) who() string { return cmp.Or(v.name, "your token") }

// clientOptions list the kinds that the pages read in a static RESTMapper, so that no request needs API discovery.
func clientOptions() (client.Options, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme),
		authorizationv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), tenancy.AddToScheme(scheme)); err != nil {
		return client.Options{}, err
	}
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(v1alpha1.GroupVersion().WithKind("Cleaner"), meta.RESTScopeRoot)
	mapper.Add(v1alpha1.GroupVersion().WithKind("Report"), meta.RESTScopeRoot)
	mapper.Add(tenancy.GroupVersion().WithKind("NamespacedCleaner"), meta.RESTScopeNamespace)
	mapper.Add(tenancy.GroupVersion().WithKind("NamespacedReport"), meta.RESTScopeNamespace)
	mapper.Add(authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectAccessReview"), meta.RESTScopeRoot)
	mapper.Add(authorizationv1.SchemeGroupVersion.WithKind("SubjectAccessReview"), meta.RESTScopeRoot)
	mapper.Add(appsv1.SchemeGroupVersion.WithKind("Deployment"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Namespace"), meta.RESTScopeRoot)
	mapper.Add(authenticationv1.SchemeGroupVersion.WithKind("SelfSubjectReview"), meta.RESTScopeRoot)
	mapper.Add(schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}, meta.RESTScopeRoot)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Secret"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("ConfigMap"), meta.RESTScopeNamespace)
	// The client needs its own logger: controller-runtime prints a stack trace if the program has set no global one.
	return client.Options{Scheme: scheme, Mapper: mapper, FieldOwner: "gleaner-dashboard", Log: logr.New(log.NullLogSink{})}, nil
}

// identify asks the API server for the user's name, which also proves that the credentials are valid.
func (h *handler) identify(ctx context.Context, config *rest.Config) (*visitor, error) {
	c, err := h.newClient(config)
	if err != nil {
		return nil, err
	}
	var review authenticationv1.SelfSubjectReview
	switch err := c.Create(ctx, &review); {
	case apierrors.IsUnauthorized(err):
		return nil, refuse(http.StatusUnauthorized, "the cluster does not accept these credentials; they may have expired")
	case apierrors.IsNotFound(err):
		// Kubernetes before 1.28 has no SelfSubjectReview. Only an authenticated user gets the 404, so the credentials are valid.
	case err != nil:
		return nil, fmt.Errorf("ask the cluster who you are: %w", err)
	}
	return &visitor{name: review.Status.UserInfo.Username, config: config, client: c, readOnly: h.ReadOnly, rights: rights{answers: map[right]func() (bool, error){}}}, nil
}

// newClient sets no rate limit: a page may ask about hundreds of namespaces, and concurrentRequests bounds that.
func (h *handler) newClient(config *rest.Config) (client.Client, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.RateLimiter = -1, nil
	return client.New(config, h.clientOptions)
}

func (h *handler) authenticate(r *http.Request) (*visitor, error) {
	config, err := h.authenticator.connection(r)
	if err != nil {
		return nil, err
	}
	return h.identify(r.Context(), config)
}
