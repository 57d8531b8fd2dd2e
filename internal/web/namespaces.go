package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// searchAgainAfter is how long a new RoleBinding in an old namespace can go unnoticed.
	searchAgainAfter = time.Minute
	maxRemembered    = 2000
)

// namespaceMemory saves asking about every namespace for every page. An entry belongs to one token, holds only the names
// of that token's own namespaces, and grants nothing: each page reads with the token again.
type namespaceMemory struct {
	mu      sync.Mutex
	byToken map[[sha256.Size]byte]namespaceSearch
}

type namespaceSearch struct {
	found []string
	// at is when all namespaces were last tried.
	at time.Time
}

func (m *namespaceMemory) recall(token string) namespaceSearch {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.byToken[sha256.Sum256([]byte(token))]
}

func (m *namespaceMemory) remember(token string, search namespaceSearch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byToken == nil || len(m.byToken) >= maxRemembered {
		m.byToken = map[[sha256.Size]byte]namespaceSearch{}
	}
	m.byToken[sha256.Sum256([]byte(token))] = search
}

// ownNamespaces returns, sorted, the namespaces whose findings the visitor may read, and fails if there is none.
// For a visitor who may read those of all, it returns the one name metav1.NamespaceAll.
func (h *handler) ownNamespaces(r request) ([]string, error) {
	if r.namespaces == nil {
		r.namespaces = sync.OnceValues(func() ([]string, error) { return h.searchNamespaces(r) })
	}
	return r.namespaces()
}

// searchNamespaces asks about each namespace in turn, because Kubernetes cannot list those in which a user has a right.
func (h *handler) searchNamespaces(r request) ([]string, error) {
	if everywhere, err := r.ask(listNamespacedReports(metav1.NamespaceAll)); everywhere || err != nil {
		return []string{metav1.NamespaceAll}, err
	}
	last := h.namespaces.recall(r.config.BearerToken)
	next, candidates := last, []string{r.URL.Query().Get("namespace")}
	if len(last.found) == 0 || time.Since(last.at) > searchAgainAfter {
		// Creation times are in whole seconds.
		next = namespaceSearch{at: time.Now().Truncate(time.Second)}
		candidates = slices.Concat(candidates, last.found, []string{h.HomeNamespace, accountNamespace(r.name)})
		last.at = time.Time{}
	}
	created, err := h.namespacesCreatedSince(r, last.at)
	if err != nil {
		return nil, err
	}
	candidates = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(append(candidates, created...)))), func(name string) bool {
		return !isNamespaceName(name) || slices.Contains(next.found, name)
	})
	allowed, err := inParallel(candidates, func(name string) (bool, error) { return r.ask(listNamespacedReports(name)) })
	if err != nil {
		return nil, fmt.Errorf("ask the cluster for your namespaces: %w", err)
	}
	found := map[string]bool{}
	for _, name := range next.found {
		found[name] = true
	}
	for i, name := range candidates {
		if allowed[i] {
			found[name] = true
		}
	}
	next.found = slices.Sorted(maps.Keys(found))
	h.namespaces.remember(r.config.BearerToken, next)
	if len(found) == 0 {
		return nil, h.notYours(r, "Gleaner found no namespace whose findings %s may read", r.who())
	}
	return next.found, nil
}

// namespacesCreatedSince returns names that no page may show before the visitor has proved a right in them.
func (h *handler) namespacesCreatedSince(r request, since time.Time) ([]string, error) {
	lister := h.controller
	if lister == nil {
		lister = r.client
	}
	all, err := listNamespaces(r.Context(), lister)
	switch {
	case apierrors.IsForbidden(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("look for your namespaces: %w", err)
	}
	var names []string
	for i := range all {
		if !all[i].CreationTimestamp.Time.Before(since) {
			names = append(names, all[i].Name)
		}
	}
	return names, nil
}

func listNamespaces(ctx context.Context, c client.Client) ([]metav1.PartialObjectMetadata, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NamespaceList"))
	err := c.List(ctx, &list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	return list.Items, err
}

// accountNamespace returns the namespace of a ServiceAccount's user name, or "".
func accountNamespace(user string) string {
	rest, isAccount := strings.CutPrefix(user, "system:serviceaccount:")
	if namespace, _, _ := strings.Cut(rest, ":"); isAccount {
		return namespace
	}
	return ""
}

func isNamespaceName(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }

// checkNamespace gives the same refusal for another team's namespace as for one that does not exist.
func (h *handler) checkNamespace(r request, namespace string) error {
	if !isNamespaceName(namespace) || !r.may(listNamespacedReports(namespace)) {
		return h.notYours(r, "%s may not read the findings of that namespace", r.who())
	}
	return nil
}

// notYours refuses a team member. Its advice names only rights within a namespace.
func (h *handler) notYours(r request, format string, args ...any) *httpError {
	problem := refuse(http.StatusForbidden, format, args...)
	problem.advice = "A RoleBinding to view, edit or admin in your team's namespace is enough: it must allow listing NamespacedReports there."
	problem.asksForNamespace = h.controller == nil && !r.seesCluster()
	return problem
}
