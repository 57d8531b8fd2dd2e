package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source"
)

// RestoreState is what became of one object of a backup.
type RestoreState string

// The states.
const (
	StateRestored RestoreState = "restored"
	// StateExists means that a live object was left as it is.
	StateExists RestoreState = "exists"
	StateFailed RestoreState = "failed"
)

// Restored is one object of a backup.
type Restored struct {
	object.ID
	APIVersion string
	// UID is the one that the object had when it was backed up.
	UID string
	// State is empty in the answer of Contents.
	State RestoreState
	// Detail says why the object did not come back, or how it differs from what it was.
	Detail string
	// NameTaken explains a StateExists: the object is not back, because another has its name.
	NameTaken bool
	// BackSince is set if an earlier restore from the same backup has brought the object back. It is the live object's creation time.
	BackSince time.Time
}

// DefaultRestoreWait is long enough for a Namespace whose Pods use the default grace period to go.
const DefaultRestoreWait = time.Minute

// RestoreOptions narrow a restore. The zero value restores everything.
type RestoreOptions struct {
	// Only names objects. A Kind may be in any case or in the plural; an empty Group or Namespace stands for any.
	// Each comes back with all that its deletion took.
	Only []object.ID
	// Namespace limits the restore to the objects in one namespace, and that Namespace itself. It also allows them into
	// a Namespace of that name that someone has created since.
	Namespace string
	// Wait limits each wait for terminating objects to go, and for claims to bind. Zero means DefaultRestoreWait.
	Wait time.Duration
	// Progress may be nil. Calls do not overlap.
	Progress func(Progress)
}

// Contents lists the objects that Restore would bring back.
func Contents(ctx context.Context, archive *backup.Archive, options RestoreOptions) ([]Restored, error) {
	contents, err := choose(ctx, archive, options)
	if err != nil {
		return nil, err
	}
	return outcomesOf(contents.chosen), nil
}

// Restore undoes the run that a backup belongs to. It never overwrites an object, or a field that has changed since.
// An object that cannot come back does not stop the others. With an error, the list tells how far it got,
// and calling Restore again finishes the job.
func (a *Actor) Restore(ctx context.Context, archive *backup.Archive, options RestoreOptions) ([]Restored, error) {
	if a.options.ReadOnly {
		return nil, errors.New("nothing is restored in read-only mode")
	}
	contents, err := choose(ctx, archive, options)
	if err != nil {
		return nil, err
	}
	r := &restore{Actor: a, backupIndex: contents, archive: archive, request: options, ownerUIDs: map[string]string{}}
	for _, stage := range assignStages(r.chosen) {
		if stage.rank == rankAdmission {
			// End the holds before webhooks are restored. A restored webhook could refuse these patches until its
			// server is up.
			r.endHoldsOfBoundClaims(ctx)
		}
		if err = r.restoreStage(ctx, stage); err != nil {
			break
		}
		r.linkLateOwners(ctx)
	}
	r.endHoldsOfBoundClaims(ctx)
	for _, object := range r.chosen {
		if object.State == "" {
			object.fail("the restore ended before its turn")
		}
	}
	return outcomesOf(r.chosen), cmp.Or(err, ctx.Err())
}

// restore is the state of one call of Restore.
type restore struct {
	*Actor
	*backupIndex
	archive *backup.Archive
	request RestoreOptions

	mu    sync.Mutex
	done  int
	kinds *source.Catalog
	// ownerUIDs maps the UID that an owner had to the one that it has. It is empty for an owner that is gone.
	ownerUIDs map[string]string
	// lookups caches the live Namespaces, CRDs and owners for one stage.
	lookups map[*saved]func() (string, error)
	// waitEnds is the deadline for all waits of one stage, so that a thousand stuck objects delay the stage no longer
	// than one does.
	waitEnds time.Time
}

// restoreStage restores the objects of one stage. It streams the backup again each time, so that only a few objects are
// ever in memory.
func (r *restore) restoreStage(ctx context.Context, current stage) error {
	r.lookups, r.waitEnds = map[*saved]func() (string, error){}, time.Time{}
	var writes errgroup.Group
	writes.SetLimit(concurrency)
	started := map[string]bool{}
	err := r.archive.Each(ctx, func(entry backup.Entry) error {
		object := r.chosen[gjson.GetBytes(entry.Object, "metadata.uid").Str]
		if object == nil || object.stage != current || started[object.UID] {
			return nil
		}
		started[object.UID] = true
		writes.Go(func() error {
			if r.archive.Action == v1alpha1.ActionTransform {
				object.State, object.Detail = r.revert(ctx, object, entry)
			} else {
				r.recreate(ctx, object, entry)
			}
			r.countProgress()
			return nil
		})
		return nil
	})
	return errors.Join(writes.Wait(), err)
}

// forEachChosen runs step for the chosen objects that match, several at a time.
func (r *restore) forEachChosen(matches func(*saved) bool, step func(*saved)) {
	var due []*saved
	for _, object := range r.chosen {
		if matches(object) {
			due = append(due, object)
		}
	}
	var steps errgroup.Group
	steps.SetLimit(concurrency)
	for _, object := range due {
		steps.Go(func() error { step(object); return nil })
	}
	_ = steps.Wait() // A step records its failure on its object.
}

func (r *restore) countProgress() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.done++; r.request.Progress != nil {
		r.request.Progress(Progress{Step: "restoring", Done: r.done, Total: len(r.chosen)})
	}
}

// await polls until done is true or the stage's time for waiting is used up. It always asks at least once.
func (r *restore) await(ctx context.Context, done func() bool) bool {
	r.mu.Lock()
	if r.waitEnds.IsZero() {
		r.waitEnds = time.Now().Add(cmp.Or(r.request.Wait, DefaultRestoreWait))
	}
	ctx, cancel := context.WithDeadline(ctx, r.waitEnds)
	r.mu.Unlock()
	defer cancel()
	return wait.PollUntilContextCancel(ctx, 250*time.Millisecond, true, func(context.Context) (bool, error) { return done(), nil }) == nil
}

func outcomesOf(chosen map[string]*saved) []Restored {
	outcomes := make([]Restored, 0, len(chosen))
	for _, object := range chosen {
		outcomes = append(outcomes, object.Restored)
	}
	slices.SortFunc(outcomes, func(a, b Restored) int { return a.Compare(b.ID) })
	return outcomes
}
