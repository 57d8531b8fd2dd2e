package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
)

// A team can forge its backups. These bound the memory that one's page holds, and the rights that it asks about.
const (
	maxTeamNameBytes = 16 << 20
	maxTeamKinds     = 200
)

type backupPage struct {
	backup.Info
	Objects []backupObject
	// All counts the objects before the search. Restorable leaves out held volumes, which were never deleted.
	All, Restorable int
	Search          search
	Pager           pager
	// Warning and Refused are those of a team's backup.
	Warning string
	Refused []string

	// RestoreAll means that the visitor may restore every object, and RestoreSome one of those on this page.
	RestoreAll, RestoreSome bool
	// Form is the address of the forms. Digest and Shown tell it what the visitor saw, and when.
	Form, Digest string
	Shown        int64
}

// backupObject is a finding in a backup, or a member of a finding's closure.
type backupObject struct {
	object.ID
	// With is the finding whose deletion took a member. It is nil for a finding.
	With *object.ID
	// Held marks a volume that was kept, with its data, when its claim was deleted.
	Held bool
	// Restored means that it is back, and Replaced that another object has its name.
	Restored, Replaced bool
	CanRestore         bool

	uid string
	// needs is the right that restoring it takes.
	needs right
}

// backupContents lists each finding of a backup, followed by the members of its closure.
type backupContents struct {
	objects []backupObject
	digest  string
}

func (c backupContents) matching(wanted search) []backupObject {
	return slices.DeleteFunc(slices.Clone(c.objects), func(o backupObject) bool { return wanted.Active() && !wanted.matches(o.ID, searchText(o.ID)) })
}

func (h *handler) backup(r request) (view, error) {
	archive, err := h.requestedBackup(r)
	if err != nil {
		return view{}, err
	}
	contents, err := readContents(r.Context(), archive)
	if err != nil {
		return view{}, err
	}
	page := backupPage{
		Info: archive.Info, All: len(contents.objects), Search: r.search(), Warning: archive.Warning(), Refused: firstPage(archive.Refused),
		Form: backupLink(archive.ID, archive.Namespace, "/restore"), Shown: time.Now().Unix(),
	}
	if archive.Namespace != "" {
		page.Digest = contents.digest
	}
	needed := map[right]bool{}
	for _, listed := range contents.objects {
		if !listed.Held {
			page.Restorable++
			needed[listed.needs] = true
		}
	}
	allowed := those(slices.Collect(maps.Keys(needed)), r.mayWrite)
	page.RestoreAll = len(allowed) == len(needed)

	matching := contents.matching(page.Search)
	page.Pager = newPager(backupLink(archive.ID, "", ""), r.URL.Query(), len(matching))
	page.Objects = onPage(matching, page.Pager)
	var ids []object.ID
	for _, listed := range page.Objects {
		ids = append(ids, listed.ID)
	}
	live := r.readLive(ids)
	for i := range page.Objects {
		listed := &page.Objects[i]
		if now, known := live[listed.ID]; known && !now.missing && !listed.Held {
			listed.Restored = now.restoredFrom == archive.ID
			listed.Replaced = !listed.Restored && now.uid != listed.uid
		}
		listed.CanRestore = !listed.Held && slices.Contains(allowed, listed.needs)
		page.RestoreSome = page.RestoreSome || listed.CanRestore
	}
	return view{template: "backup", title: "Backup " + archive.ID, section: "backups", data: page}, nil
}

func readContents(ctx context.Context, archive *backup.Archive) (backupContents, error) {
	var objects []backupObject
	var takenBy []string
	nameBytes, kinds := 0, map[right]bool{}
	position, digest, verb := map[string]int{}, sha256.New(), "create"
	if archive.Action == v1alpha1.ActionTransform {
		verb = "patch"
	}
	err := archive.Each(ctx, func(entry backup.Entry) error {
		saved, err := object.Parse(string(entry.Object))
		if err != nil {
			return fmt.Errorf("backup %s is damaged at object %d: %w", archive.ID, len(objects)+1, err)
		}
		if archive.Namespace != "" {
			fmt.Fprintf(digest, "%q %q %q %q %q\n", verb, entry.Resource, entry.Object, entry.With, entry.Changes)
		}
		if _, listed := position[saved.UID]; listed {
			return nil
		}
		// Without copies, the names would keep every object of the backup in memory.
		id := object.ID{Group: strings.Clone(saved.Group), Kind: strings.Clone(saved.Kind), Namespace: strings.Clone(saved.Namespace), Name: strings.Clone(saved.Name)}
		listed := backupObject{ID: id, Held: entry.Held, uid: strings.Clone(saved.UID), needs: right{verb: verb, group: id.Group, resource: entry.Resource, namespace: id.Namespace}}
		position[listed.uid], kinds[listed.needs] = len(objects), true
		objects, takenBy = append(objects, listed), append(takenBy, entry.With)
		nameBytes += len(id.Group) + len(id.Kind) + len(id.Name) + len(listed.uid) + len(entry.Resource) + len(entry.With)
		if archive.Namespace != "" && (nameBytes > maxTeamNameBytes || len(kinds) > maxTeamKinds) {
			return refuse(http.StatusUnprocessableEntity, `backup %s has too many kinds or too long names for the dashboard: look at it with "gleaner restore --dry-run"`, archive.ID)
		}
		return nil
	})
	groups := make([][]backupObject, len(objects))
	for i, listed := range objects {
		if finding, found := position[takenBy[i]]; found && takenBy[i] != "" {
			listed.With = &objects[finding].ID
			groups[finding] = append(groups[finding], listed)
		} else {
			groups[i] = slices.Insert(groups[i], 0, listed)
		}
	}
	return backupContents{slices.Concat(groups...), fmt.Sprintf("%x", digest.Sum(nil))}, err
}
