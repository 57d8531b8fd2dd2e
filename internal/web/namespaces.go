package web

import (
	"context"
	"crypto/sha256"
	"fmt"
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
	// searchAgainAfterNone is shorter, since a visitor who has no namespace is waiting for one.
	searchAgainAfterNone = 5 * time.Second
	// listAgainAfter bounds how often visitors can make the controller list the Namespaces.
	listAgainAfter = time.Second
	maxRemembered  = 2000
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
	if age := time.Since(last.at); age > searchAgainAfter || len(last.found) == 0 && age > searchAgainAfterNone {
		next = namespaceSearch{at: time.Now()}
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
	// Other requests share the remembered slice.
	next.found = slices.Clone(next.found)
	for i, name := range candidates {
		if allowed[i] {
			next.found = append(next.found, name)
		}
	}
	slices.Sort(next.found)
	h.namespaces.remember(r.config.BearerToken, next)
	if len(next.found) == 0 {
		return nil, h.notYours(r, "Gleaner found no namespace whose findings %s may read", r.who())
	}
	return next.found, nil
}

// namespacesCreatedSince returns names that no page may show before the visitor has proved a right in them.
func (h *handler) namespacesCreatedSince(r request, since time.Time) ([]string, error) {
	lister := h.controller
	if lister == nil {
		// A local dashboard has only one visitor.
		lister = r.client
	}
	all, err := h.allNamespaces.get(r.Context(), lister)
	if err != nil {
		// The status may be about the controller's credentials, so it must not send the visitor to the sign-in form.
		return nil, refuse(http.StatusBadGateway, "look for your namespaces: %v", err)
	}
	// The last search may have had a list that was a moment old, and creation times are in whole seconds.
	since = since.Add(-listAgainAfter).Truncate(time.Second)
	var names []string
	for name, created := range all {
		if !created.Before(since) {
			names = append(names, name)
		}
	}
	return names, nil
}

// namespaceList has the creation time of every Namespace, by name. Requests share it, and never change it.
type namespaceList struct {
	mu      sync.Mutex
	created map[string]time.Time
	at      time.Time
}

// get returns none if the client may not list Namespaces.
func (l *namespaceList) get(ctx context.Context, c client.Client) (map[string]time.Time, error) {
	asked := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if asked.Sub(l.at) < listAgainAfter {
		return l.created, nil
	}
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NamespaceList"))
	started := time.Now()
	if err := c.List(ctx, &list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}); err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	l.created, l.at = make(map[string]time.Time, len(list.Items)), started
	for i := range list.Items {
		l.created[list.Items[i].Name] = list.Items[i].CreationTimestamp.Time
	}
	return l.created, nil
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
	problem.advice = "You need get and list on namespacedreports.gleaner.dev in your team's namespace. A RoleBinding to view, edit or admin gives that, " +
		"if the chart's roles are installed; otherwise ask for a Role there."
	problem.asksForNamespace = h.controller == nil && !r.seesCluster()
	return problem
}
