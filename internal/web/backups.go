package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/text"
)

type backupsPage struct {
	Backups []listedBackup
	// Where names the namespaces that were read. Teams means that some of the backups are a team's.
	Where string
	Teams bool
	// Namespace is the one that the address chose. OnlyTeams means that the controller's backups are not listed.
	Namespace string
	OnlyTeams bool
	Search    search
	// All counts the backups before the search, and Unreadable has those that it could not look into.
	All        int
	Unreadable []string
	Pager      pager
}

type listedBackup struct {
	backup.Info
	Link string
	// Matches counts the objects that the search found in it.
	Matches int
}

// backupLink returns the address of a backup's page. The namespace is empty for one of the controller's.
func backupLink(id, namespace, suffix string, pairs ...string) string {
	return link("/backups/"+url.PathEscape(id)+suffix, append(pairs, "namespace", namespace)...)
}

// backupStore returns a team's store, or for an empty namespace the controller's.
func (h *handler) backupStore(r request, namespace string) *backup.SecretStore {
	if namespace == "" {
		return backup.NewSecretStore(r.client, h.Namespace, backup.StoreOptions{})
	}
	return backup.NewTeamStore(r.client, namespace, backup.StoreOptions{})
}

// teamBackupNamespaces returns the namespaces whose own backups the visitor's list has. A visitor who can read every
// namespace chooses one, rather than have each of them searched.
func (h *handler) teamBackupNamespaces(r request) ([]string, error) {
	mayList := func(namespace string) bool { return r.may(listSecrets(namespace)) }
	if chosen := r.URL.Query().Get("namespace"); isNamespaceName(chosen) && mayList(chosen) {
		return []string{chosen}, nil
	}
	if r.seesCluster() {
		return nil, nil
	}
	namespaces, err := h.ownNamespaces(r)
	if err != nil || namespaces[0] == metav1.NamespaceAll {
		return nil, err
	}
	return those(namespaces, mayList), nil
}

// backupStores returns the namespaces of the stores that an address refers to, as backupStore takes them.
func (h *handler) backupStores(r request) ([]string, error) {
	chosen := r.URL.Query().Get("namespace")
	namespaces, err := h.teamBackupNamespaces(r)
	switch {
	case chosen == "" && (r.seesCluster() || r.may(listSecrets(h.Namespace))):
		return append(namespaces, ""), nil
	case err != nil:
		return nil, err
	case len(namespaces) == 0 || chosen != "" && !slices.Contains(namespaces, chosen):
		problem := refuse(http.StatusForbidden, "%s may not read the backups there", r.who())
		problem.advice = "A team's backups are Secrets in its own namespace. The roles edit and admin may read those, and view may not."
		return nil, problem
	}
	return namespaces, nil
}

// openBackup looks for a backup in stores that backupStore knows.
func (h *handler) openBackup(r request, id string, stores ...string) (*backup.Archive, error) {
	for _, namespace := range stores {
		if !backup.IsID(id) {
			break
		}
		if archive, err := backup.Open(r.Context(), h.backupStore(r, namespace), id); !errors.Is(err, backup.ErrNotFound) {
			return archive, err
		}
	}
	return nil, refuse(http.StatusNotFound, "there is no backup %q; it may have expired", text.Clip(id, 100))
}

// requestedBackup opens the backup that the address names.
func (h *handler) requestedBackup(r request) (*backup.Archive, error) {
	if r.URL.Query().Get("namespace") == "" && r.may(right{verb: "get", resource: "secrets", namespace: h.Namespace}) {
		// The controller's store comes first, so that a team cannot put a backup of its own in the place of one there.
		return h.openBackup(r, r.PathValue("id"), "")
	}
	stores, err := h.backupStores(r)
	if err != nil {
		return nil, err
	}
	return h.openBackup(r, r.PathValue("id"), stores...)
}

func (h *handler) backups(r request) (view, error) {
	stores, err := h.backupStores(r)
	if err != nil {
		return view{}, err
	}
	each, err := inParallel(stores, func(namespace string) ([]backup.Info, error) { return h.backupStore(r, namespace).List(r.Context()) })
	if err != nil {
		return view{}, err
	}
	all := slices.Concat(each...)
	backup.SortNewestFirst(all)
	own := slices.Index(stores, "")
	if own >= 0 {
		stores[own] = h.Namespace
	}
	page := backupsPage{Where: text.Some(stores, 6), Namespace: r.URL.Query().Get("namespace"), OnlyTeams: own < 0, Search: r.search(), All: len(all)}
	var listed []listedBackup
	for _, info := range all {
		entry := listedBackup{Info: info, Link: backupLink(info.ID, info.Namespace, "", "q", page.Search.Text)}
		if page.Search.Active() {
			// Backups are opened one at a time, since each may be large.
			if entry.Matches, err = h.countMatches(r, info, page.Search); err != nil {
				page.Unreadable = append(page.Unreadable, info.ID)
			}
			if entry.Matches == 0 {
				continue
			}
		}
		listed, page.Teams = append(listed, entry), page.Teams || info.Namespace != ""
	}
	page.Pager = newPager("/backups", r.URL.Query(), len(listed))
	page.Backups = onPage(listed, page.Pager)
	return view{template: "backups", title: "Backups", section: "backups", data: page}, nil
}

func (h *handler) countMatches(r request, info backup.Info, wanted search) (int, error) {
	archive, err := h.openBackup(r, info.ID, info.Namespace)
	if err != nil {
		return 0, err
	}
	contents, err := readContents(r.Context(), archive)
	return len(contents.matching(wanted)), err
}
