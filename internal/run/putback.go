package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/scan/closure"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/reports"
)

// restoreWhatIsInUse restores each deleted target that, according to the fresh read, should not have been deleted.
func (a *application) restoreWhatIsInUse(ctx context.Context, read *freshRead, deleted []*target) {
	wanted := map[string]*target{}
	var refs []act.Ref
	for _, target := range deleted {
		again, taken := read.findings[target.UID], read.closures[target.UID]
		target.verified = taken == nil || !taken.Unreadable
		if again == nil || again.Low() || !actsOnReason(a.spec(), again) || taken != nil && taken.Blocked != "" && !taken.Unreadable {
			wanted[target.UID], refs = target, append(refs, refOf(target.Finding))
		}
	}
	if len(refs) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), a.repairTimeout())
	defer cancel()
	var missing []*target
	begun, replaced := map[string][]*target{}, []*target{}
	_ = a.actor.Fetch(ctx, refs, func(current act.Fetched) error { // If the time runs out, the restore says so.
		switch target := wanted[current.Ref.UID]; {
		case current.Replaced() && current.Restored():
			id := gjson.Get(current.Body, "metadata.annotations."+gjson.Escape(v1alpha1.RestoredAnnotation)).Str
			begun[id] = append(begun[id], target)
		case current.Replaced():
			replaced = append(replaced, target)
		case current.Err != nil || current.Terminating():
			missing = append(missing, target)
		}
		return nil
	})
	a.putBack(ctx, missing, "")
	for id, targets := range begun {
		a.putBack(ctx, targets, id)
	}
	for _, target := range replaced {
		a.putBackUsedMembers(ctx, target, read.closures[target.UID])
	}
}

// putBack restores targets with their closures. To finish a restore that has already begun, pass as begunAs the backup
// ID in its objects' restored-from annotation.
func (a *application) putBack(ctx context.Context, targets []*target, begunAs string) {
	results := a.restoreSaved(ctx, a.savedWith(targets), begunAs)
	for _, each := range targets {
		// If the object turns out to be there after all, or someone has just taken its name, nothing was put back.
		if failure := firstFailure(results, a.savedWith([]*target{each})); failure != "" || begunAs != "" || results[each.UID].State != act.StateExists {
			a.notePutBack(ctx, each, failure)
		}
	}
}

// putBackUsedMembers handles a deleted target whose name another object has taken. The target cannot be restored, so it
// restores only the closure members that are in use.
func (a *application) putBackUsedMembers(ctx context.Context, root *target, taken *closure.Closure) {
	var used []*savedObject
	for _, saved := range a.savedWith([]*target{root}) {
		if taken != nil && slices.Contains(taken.Used, saved.UID) {
			used = append(used, saved)
		}
	}
	if failure := firstFailure(a.restoreSaved(ctx, used, ""), used); failure != "" {
		a.notePutBack(ctx, root, failure)
	} else if len(used) > 0 {
		root.OutcomeDetail = fmt.Sprintf("%s, such as %s", reports.MembersRestoredDetail, used[0].ID)
	}
}

// restoreSaved restores from the bytes that this run read, never from the store. It returns the results by UID.
func (a *application) restoreSaved(ctx context.Context, objects []*savedObject, id string) map[string]act.Restored {
	if len(objects) == 0 {
		return nil
	}
	header := backup.Header{ID: cmp.Or(id, a.backupID(), backup.NewID(a.now())), Cleaner: a.Cleaner.Name, Action: a.Action}
	archive, err := backup.InMemory(ctx, header, func(add func(backup.Entry) error) error {
		for _, saved := range objects {
			entry, err := saved.unpack()
			if err = cmp.Or(err, add(entry)); err != nil {
				return err
			}
		}
		return nil
	})
	var restored []act.Restored
	if err == nil {
		restored, err = a.actor.Restore(ctx, archive, act.RestoreOptions{})
	}
	results := map[string]act.Restored{}
	for _, each := range restored {
		results[each.UID] = each
	}
	for _, saved := range objects {
		if err != nil && results[saved.UID].State != act.StateFailed {
			results[saved.UID] = act.Restored{ID: saved.ID, State: act.StateFailed, Detail: err.Error()}
		}
	}
	return results
}

func firstFailure(results map[string]act.Restored, objects []*savedObject) string {
	for _, saved := range objects {
		if result := results[saved.UID]; result.State == act.StateFailed {
			return fmt.Sprintf("%s: %s", result.ID, result.Detail)
		}
	}
	return ""
}

func (a *application) notePutBack(ctx context.Context, target *target, failure string) {
	if failure == "" {
		target.Fate = fate(v1alpha1.OutcomeRestored, "it came into use while it was being deleted, and was put back")
		a.journal.record(ctx, target)
		return
	}
	advice := "There is no backup"
	if id := a.backupID(); id != "" {
		advice = "Run: " + reports.RestoreCommand(id, target.ID)
	}
	// Add the error only once, because a later read of this run may retry the restore and fail again.
	message := reports.UnrestoredDetail + ". " + advice
	if !strings.HasPrefix(target.OutcomeDetail, message) {
		a.Errors = append(a.Errors, text.Line(fmt.Sprintf("%s: %s", target.ID, message)))
	}
	target.OutcomeDetail = fmt.Sprintf("%s (%s)", message, text.Brief(failure))
}
