package reports

import (
	"context"
	"crypto/sha256"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
)

const (
	cleanerKind           = "Cleaner"
	namespacedCleanerKind = "NamespacedCleaner"
)

// NewNamespacedStore returns a Store over the NamespacedReports of one namespace, which it presents as Reports.
//
// A Cleaner that has a namespace stands for a NamespacedCleaner, whose report has its own name. For a Cleaner without one,
// the Store holds this namespace's share, under ShareName. With metav1.NamespaceAll, only List works.
func NewNamespacedStore(c client.Client, namespace string, options Options) *Store {
	store := NewStore(c, options)
	store.client, store.namespaced = namespacedClient{client: c, namespace: namespace}, true
	return store
}

// ShareName returns the name of the NamespacedReports that hold the shares of a Cleaner.
func ShareName(cleaner string) string {
	name := tenancy.SharePrefix + cleaner
	if len(name) <= validation.DNS1123SubdomainMaxLength {
		return name
	}
	digest := sha256.Sum256([]byte(cleaner))
	return withSuffix(name, fmt.Sprintf("-%x", digest[:6]), validation.DNS1123SubdomainMaxLength)
}

// subject is the name of a stored report, and the owner of all its parts.
type subject struct {
	name  string
	owner metav1.OwnerReference
	// isShare means that a part keeps its name when only the ages in its messages grow.
	isShare bool
}

func ownerOf(cleaner *v1alpha1.Cleaner) metav1.OwnerReference {
	owner := metav1.OwnerReference{
		APIVersion: v1alpha1.GroupVersion().String(), Kind: cleanerKind, Name: cleaner.Name, UID: cleaner.UID, Controller: new(true),
	}
	if cleaner.Namespace != "" {
		owner.APIVersion, owner.Kind = tenancy.GroupVersion().String(), namespacedCleanerKind
	}
	return owner
}

func (s *Store) subjectOf(cleaner *v1alpha1.Cleaner) subject {
	owner := ownerOf(cleaner)
	return subject{name: s.nameFor(&owner), owner: owner, isShare: s.namespaced && owner.Kind == cleanerKind}
}

// nameFor returns the name of an owner's report. It is empty for an owner that has no report in this Store.
func (s *Store) nameFor(owner *metav1.OwnerReference) string {
	switch {
	case owner == nil:
		return ""
	case s.namespaced && owner.Kind == cleanerKind:
		return ShareName(owner.Name)
	case s.namespaced && owner.Kind == namespacedCleanerKind, owner.Kind == cleanerKind:
		return owner.Name
	}
	return ""
}

// kind names the stored resource in messages.
func (s *Store) kind() string {
	if s.namespaced {
		return "NamespacedReport"
	}
	return "Report"
}

// reportClient is the part of a client that a Store uses. Every method needs its counterpart in namespacedClient.
type reportClient interface {
	client.Reader
	Create(ctx context.Context, obj client.Object, opts ...client.CreateOption) error
	Update(ctx context.Context, obj client.Object, opts ...client.UpdateOption) error
	Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error
	Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error
}

// namespacedClient turns requests for Reports into requests for the NamespacedReports of one namespace.
type namespacedClient struct {
	client    client.Client
	namespace string
}

// view returns the same memory as a NamespacedReport, so that an answer lands in the caller's object.
func (n namespacedClient) view(obj client.Object) client.Object {
	obj.SetNamespace(n.namespace)
	if report, whole := obj.(*v1alpha1.Report); whole {
		report.SetGroupVersionKind(schema.GroupVersionKind{})
		return (*tenancy.NamespacedReport)(report)
	}
	obj.GetObjectKind().SetGroupVersionKind(tenancy.GroupVersion().WithKind("NamespacedReport"))
	return obj
}

func (n namespacedClient) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	return n.client.Get(ctx, client.ObjectKey{Namespace: n.namespace, Name: key.Name}, n.view(obj), opts...)
}

func (n namespacedClient) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	opts = append([]client.ListOption{client.InNamespace(n.namespace)}, opts...)
	reports, whole := list.(*v1alpha1.ReportList)
	if !whole {
		list.GetObjectKind().SetGroupVersionKind(tenancy.GroupVersion().WithKind("NamespacedReportList"))
		return n.client.List(ctx, list, opts...)
	}
	var stored tenancy.NamespacedReportList
	if err := n.client.List(ctx, &stored, opts...); err != nil {
		return err
	}
	reports.ListMeta, reports.Items = stored.ListMeta, make([]v1alpha1.Report, len(stored.Items))
	for i := range stored.Items {
		reports.Items[i] = v1alpha1.Report(stored.Items[i])
	}
	return nil
}

func (n namespacedClient) Create(ctx context.Context, obj client.Object, opts ...client.CreateOption) error {
	// The label keeps a report out of the findings. A Cleaner that selects all kinds would otherwise report its own share.
	obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{v1alpha1.StoreLabel: "report"}))
	return n.client.Create(ctx, n.view(obj), opts...)
}

func (n namespacedClient) Update(ctx context.Context, obj client.Object, opts ...client.UpdateOption) error {
	return n.client.Update(ctx, n.view(obj), opts...)
}

func (n namespacedClient) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	return n.client.Patch(ctx, n.view(obj), patch, opts...)
}

func (n namespacedClient) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	return n.client.Delete(ctx, n.view(obj), opts...)
}
