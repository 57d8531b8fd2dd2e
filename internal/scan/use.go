package scan

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/source/audit"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/knowledge"
)

// Evidence is what audit logs say of the use of objects.
type Evidence struct {
	// Summary is nil without an audit log.
	Summary *audit.Summary
	// Err says why some of the evidence could not be read.
	Err    error
	isTool func(program string) bool
}

// Evidence loads the evidence of use.
func (e *Engine) Evidence(ctx context.Context) Evidence {
	if e.Audit == nil {
		return Evidence{}
	}
	summary, err := e.Audit(ctx)
	return Evidence{Summary: summary, Err: err, isTool: func(program string) bool { return knowledge.MatchAny(e.Packs().Managers, program) }}
}

// Uses returns an object's uses, the latest first. The resource is its kind's plural name.
func (e Evidence) Uses(resource string, obj *object.Object) []object.Use {
	return e.Summary.Uses(resource, obj, e.isTool)
}

// useRecord is what a job knows of the use of its objects. The goroutines that read the lists fill it in, because
// only they see an object's field managers and status.
type useRecord struct {
	// Both maps are keyed by object.ID. audited holds the latest object.Use in the audit log. released holds the
	// time.Time at which a claim lost its last Pod, or a volume lost its claim.
	audited, released sync.Map
	// asked means that a script has called gleaner.last_used.
	asked atomic.Bool
}

func (j *job) noteUse(resource string, obj *object.Object) {
	if j.pass.evidence.Summary.Mentions(resource, obj.ID) {
		// Store the latest use. If all requests came from the tool that applied the object, there is none, and the
		// zero Use is stored instead.
		j.use.audited.Store(obj.ID, append(j.pass.evidence.Uses(resource, obj), object.Use{})[0])
	}
	if at := releasedAt(obj); !at.IsZero() {
		j.use.released.Store(obj.ID, at)
	}
}

// releasedAt returns when a bound claim lost its last Pod, or a volume its claim, if the server has recorded that.
func releasedAt(obj *object.Object) (at time.Time) {
	switch {
	case obj.Group != "":
	case obj.Kind == "PersistentVolumeClaim" && obj.Field("spec").Get("volumeName").Str != "":
		if unused := obj.Field("status").Get(`conditions.#(type=="Unused")`); unused.Get("status").Str == "True" {
			at = unused.Get("lastTransitionTime").Time()
		}
	case obj.Kind == "PersistentVolume":
		if status := obj.Field("status"); status.Get("phase").Str == "Released" || status.Get("phase").Str == "Failed" {
			at = status.Get("lastPhaseTransitionTime").Time()
		}
	}
	return at.UTC()
}

func (j *job) selectedUse(id object.ID) (object.Use, bool) {
	stored, _ := j.use.audited.Load(id)
	use, found := stored.(object.Use)
	return use, found
}

// lastUse answers gleaner.last_used. An object that the Cleaner has not selected is looked up by its name alone.
func (j *job) lastUse(id object.ID) (object.Use, bool) {
	j.use.asked.Store(true)
	if only := j.pass.options.Only(); only != "" && id.Namespace != only {
		return object.Use{}, false
	}
	if use, found := j.selectedUse(id); found || j.pass.evidence.Summary == nil {
		return use, !use.Time.IsZero()
	}
	kind, _ := j.pass.catalog.Find(id.GroupKind())
	if uses := j.pass.evidence.Uses(kind.Resource, &object.Object{Head: object.Head{ID: id}}); len(uses) > 0 {
		return uses[0], true
	}
	return object.Use{}, false
}

// applyUse sets LastUsed on each finding. For a Cleaner of the group "unused", it also removes the findings whose
// objects were used recently. The engine does this, so that no script can forget it.
func (j *job) applyUse() {
	result, evidence := j.result, j.pass.evidence
	findsUnused := j.request.cleaner.Annotations[v1alpha1.GroupAnnotation] == "unused"
	before := len(result.Findings)
	result.Findings = slices.DeleteFunc(result.Findings, func(finding Finding) bool {
		use, _ := j.selectedUse(finding.ID)
		recentlyUsed := findsUnused && use.Recent(result.Started)
		if recentlyUsed {
			j.explainKept(&entry{Head: finding.Head, candidate: true}, "RecentlyUsed", "The audit log shows that it was used at "+use.String()+".")
		}
		return recentlyUsed
	})
	for i := range result.Findings {
		finding := &result.Findings[i]
		use, _ := j.selectedUse(finding.ID)
		finding.LastUsed = use.Time
		stored, _ := j.use.released.Load(finding.ID)
		if released, _ := stored.(time.Time); released.After(use.Time) {
			finding.LastUsed = released
		}
	}
	if evidence.Summary != nil {
		result.Notes = appendNote(result.Notes, "the audit log covers "+evidence.Summary.Period())
		for _, warning := range evidence.Summary.Warnings(result.Started) {
			j.warn(warning)
		}
	}
	if kept := before - len(result.Findings); kept > 0 {
		result.Notes = appendNote(result.Notes, fmt.Sprintf("the audit log keeps %s, used in the last 30 days", text.Count(kept, "object")))
	}
	if evidence.Err != nil && j.ctx.Err() == nil && (findsUnused || j.use.asked.Load()) {
		j.reportMissingEvidence(evidence.Err)
	}
}

func (j *job) reportMissingEvidence(err error) {
	if apierrors.IsForbidden(err) {
		// The audit summary is stored in a ConfigMap. If we may not read ConfigMaps, we cannot tell whether a
		// summary exists. Record this as a ConfigMap gap, which makes the scan incomplete unless skipKinds names
		// ConfigMap.
		j.noteGap(gap{kind: object.GroupKind{Kind: "ConfigMap"}, err: err})
		return
	}
	j.fail(CauseUnreadable, "the evidence of use is missing: %v", err)
	for i := range j.result.Findings {
		j.result.Findings[i].Confidence = v1alpha1.ConfidenceLow
	}
}
