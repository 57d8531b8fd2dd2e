package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/reports"
)

type rollbackBody struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Success   bool   `json:"success"`
	Message   string `json:"message,omitempty"`
}

// apiRollback undoes the last run that acted, even if runs with nothing to do have followed it.
func (h *handler) apiRollback(r request) ([]rollbackBody, error) {
	name := r.PathValue("name")
	if err := checkName("Report", name); err != nil {
		return nil, err
	}
	report, err := reports.NewStore(r.client, reports.Options{}).Load(r.Context(), name)
	if err != nil && !errors.Is(err, reports.ErrMissingPart) {
		return nil, err
	}
	archive, bodies, err := h.archiveToRestore(r, report)
	if err != nil {
		return nil, err
	}
	objects, err := h.restore(r, archive, act.RestoreOptions{}, time.Now())
	if len(objects) == 0 {
		return nil, err
	}
	// If the restore stopped early, each object that it did not reach has that in its own message.
	for _, object := range objects {
		bodies = append(bodies, rollbackBody{object.Kind, object.Namespace, object.Name, object.succeeded(), object.Detail})
	}
	return bodies, nil
}

// archiveToRestore returns the backup that undoes a run, and failures for the objects that it is known to lack.
func (h *handler) archiveToRestore(r request, report *v1alpha1.Report) (*backup.Archive, []rollbackBody, error) {
	touched := slices.DeleteFunc(report.Spec.ResourceInfo, func(entry v1alpha1.ResourceInfo) bool {
		return !entry.Outcome.Acted() || entry.Outcome == v1alpha1.OutcomeRestored
	})
	id := report.Spec.Backup
	switch {
	case id != "":
	// The Report's copies can undo only a Delete. They do not show which changes a Transform made, and which came later.
	case report.Spec.Action == v1alpha1.ActionDelete && slices.ContainsFunc(touched, func(entry v1alpha1.ResourceInfo) bool { return len(entry.FullResource) > 0 }):
		return archiveOfCopies(r, report.Name, touched)
	case len(touched) > 0:
		return nil, nil, refuse(http.StatusBadRequest, "the last run of %s acted without a backup, so it cannot be undone here", report.Name)
	default:
		all, err := h.backupStore(r, "").List(r.Context())
		if err != nil {
			return nil, nil, fmt.Errorf("list the backups: %w", err)
		}
		newest := slices.IndexFunc(all, func(info backup.Info) bool { return info.Cleaner == report.Name })
		if newest < 0 {
			return nil, nil, refuse(http.StatusBadRequest, "%s has no backup: it has not acted, or its backups have expired", report.Name)
		}
		id = all[newest].ID
	}
	archive, err := h.openBackup(r, id, "")
	return archive, nil, err
}

// archiveOfCopies makes a backup of the objects that spec.rollback put into a Report, so that the usual restore can bring them back.
func archiveOfCopies(r request, cleaner string, deleted []v1alpha1.ResourceInfo) (*backup.Archive, []rollbackBody, error) {
	cluster, err := source.NewCluster(r.config)
	if err != nil {
		return nil, nil, err
	}
	catalog, err := cluster.Catalog(r.Context())
	if err != nil {
		return nil, nil, err
	}
	var lost []rollbackBody
	header := backup.Header{ID: backup.NewID(time.Now()), Cleaner: cleaner, Action: v1alpha1.ActionDelete, Created: time.Now()}
	archive, err := backup.InMemory(r.Context(), header, func(add func(backup.Entry) error) error {
		for i := range deleted {
			if entry, err := copyOf(&deleted[i], catalog); err != nil {
				lost = append(lost, rollbackBody{deleted[i].Kind, deleted[i].Namespace, deleted[i].Name, false, err.Error()})
			} else if err := add(entry); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if len(lost) == len(deleted) {
		return nil, nil, refuse(http.StatusBadRequest, "no object can come back: %s %s: %s", lost[0].Kind, lost[0].Name, lost[0].Message)
	}
	return archive, lost, nil
}

func copyOf(entry *v1alpha1.ResourceInfo, catalog *source.Catalog) (backup.Entry, error) {
	if !json.Valid(entry.FullResource) {
		return backup.Entry{}, errors.New("the Report has no copy of it")
	}
	copied, err := object.Parse(string(entry.FullResource))
	if err != nil || copied.Kind != entry.Kind || copied.Namespace != entry.Namespace || copied.Name != entry.Name {
		return backup.Entry{}, errors.New("its copy in the Report is not of that object")
	}
	kinds, err := catalog.Resolve(copied.Group, copied.Version, copied.Kind)
	if err != nil || len(kinds) != 1 {
		return backup.Entry{}, fmt.Errorf("the cluster does not serve %s %s", copied.APIVersion(), copied.Kind)
	}
	return backup.Entry{Resource: kinds[0].Resource, Object: entry.FullResource}, nil
}
