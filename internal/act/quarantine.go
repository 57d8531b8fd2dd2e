package act

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/quarantine"
	"gleaner.dev/gleaner/internal/text"
)

// Quarantine is a request to mark one object, and to switch it off if that is harmless.
type Quarantine struct {
	Cleaner      string
	Since, Until time.Time
	// Backup is the ID of the backup that undoes the quarantine. If it is empty, the undo annotation holds a kubectl
	// command instead.
	Backup string
	// LeaveOn, if set, leaves the object running. Its text says why switching the object off would not last.
	LeaveOn string
}

// switchOf returns the field of spec that switches a kind off, and the value that does. The field is empty if there is none.
func switchOf(kind object.GroupKind) (field string, off any) {
	switch kind.String() {
	case "Deployment.apps", "StatefulSet.apps", "ReplicaSet.apps", "ReplicationController":
		return "replicas", json.Number("0")
	case "CronJob.batch":
		return "suspend", true
	}
	return "", nil
}

// HasSwitch reports whether objects of a kind can be switched off.
func HasSwitch(kind object.GroupKind) bool {
	field, _ := switchOf(kind)
	return field != ""
}

// whatSwitchingOffDestroys describes what scaling a workload to zero would lose for good. It returns "" if there is
// nothing.
func whatSwitchingOffDestroys(spec, status gjson.Result) string {
	switch {
	case spec.Get("persistentVolumeClaimRetentionPolicy.whenScaled").Str == "Delete":
		return "scaling it down would delete its claims"
	case len(spec.Get("template.spec.volumes.#.ephemeral").Array()) > 0:
		return "scaling it down would delete its ephemeral volumes"
	case status.Get("availableReplicas").Int() > status.Get("updatedReplicas").Int() && status.Get("updatedReplicas").Int() > 0:
		return "its rollout is unfinished, and the older Pods that still serve would not come back"
	}
	return ""
}

// Changes returns the patch for an object, and a phrase that says whether it switches the object off and how to undo it.
func (q Quarantine) Changes(body string) (changes []backup.Change, effect string, err error) {
	parsed, err := object.Parse(body)
	if err != nil {
		return nil, "", err
	}
	before, _ := parseDocument(body) // It has just been parsed as an object.
	after, _ := parseDocument(body)
	record := quarantine.Record{UID: parsed.UID, Cleaner: q.Cleaner, Since: q.Since.UTC().Truncate(time.Second)}
	generation := gjson.Get(parsed.Metadata, "generation").Int()
	field, off := switchOf(parsed.GroupKind())
	current, _ := before.lookup("spec", field)
	switch harm := whatSwitchingOffDestroys(parsed.Field("spec"), parsed.Field("status")); {
	case field == "":
		effect = "it has no switch, so it only waits"
	case current == off:
		effect, record.Generation = "it was off already", generation
		if parsed.Kind == "Deployment" {
			// A Deployment's generation also counts changes to its annotations.
			record.Generation++
		}
	case harm != "":
		effect = "it stays on, because " + harm
	case q.LeaveOn != "":
		effect = "it stays on, because " + q.LeaveOn
	default:
		effect, record.Generation = "it is switched off", generation+1
		record.Switch, record.Was = field, before.changeAt([]string{"spec", field}).Value
		after.set(off, "spec", field)
	}
	undo := q.undoCommand(parsed.ID, &record)
	encoded, err := json.Marshal(record)
	for key, value := range map[string]string{
		quarantine.RecordAnnotation: string(encoded), quarantine.UntilAnnotation: q.Until.UTC().Format(time.RFC3339), quarantine.UndoAnnotation: undo,
	} {
		after.set(value, "metadata", "annotations", key)
	}
	return diff(before, after), effect + ". To undo: " + undo, err
}

func (q Quarantine) undoCommand(id object.ID, record *quarantine.Record) string {
	name := text.ShellWord(id.GroupKind().String() + "/" + id.Name)
	if id.Namespace != "" {
		name += " -n " + id.Namespace
	}
	switch {
	case q.Backup != "":
		return "gleaner restore " + q.Backup + " " + name
	case record.Switch == "replicas":
		return fmt.Sprintf("kubectl scale %s --replicas=%s", name, record.Was)
	case record.Switch == "suspend":
		return fmt.Sprintf(`kubectl patch %s -p '{"spec":{"suspend":false}}'`, name)
	}
	return "gleaner keep " + name + " --reason TEXT"
}

// withoutQuarantine turns the copy of a deleted object back into what it was before its quarantine.
func withoutQuarantine(saved document) {
	var record quarantine.Record
	unreadable := json.Unmarshal([]byte(saved.text("metadata", "annotations", quarantine.RecordAnnotation)), &record)
	group, _ := object.SplitAPIVersion(saved.text("apiVersion"))
	field, _ := switchOf(object.GroupKind{Group: group, Kind: saved.text("kind")})
	// Restore only the field that switches this kind off. Anyone who may annotate the object can forge a record that
	// names another field.
	if unreadable == nil && record.UID == saved.text("metadata", "uid") && field != "" && record.Switch == field {
		if was, err := decodeValue(record.Was); err == nil {
			saved.set(was, "spec", field)
		}
	}
	for _, key := range quarantine.Annotations() {
		saved.remove("metadata", "annotations", key)
	}
}

// ForgetOwnWrite removes Gleaner from an object's managedFields. Policies read there who last wrote an object and when,
// so a quarantine would otherwise look like use. It also lets the next server-side apply switch the object on without a conflict.
func (a *Actor) ForgetOwnWrite(ctx context.Context, ref Ref) error {
	live := a.FetchOne(ctx, ref)
	if live.Err != nil || live.Gone() {
		return live.Err
	}
	at := slices.IndexFunc(gjson.Get(live.Body, "metadata.managedFields").Array(), func(entry gjson.Result) bool { return entry.Get("manager").Str == fieldManager })
	if at < 0 {
		return nil
	}
	// The "test" operations make the patch fail if managedFields has changed since it was read.
	entry := fmt.Sprint("/metadata/managedFields/", at)
	patch, err := json.Marshal([]operation{
		{Op: "test", Path: "/metadata/uid", Value: ref.UID}, {Op: "test", Path: entry + "/manager", Value: fieldManager}, {Op: "remove", Path: entry},
	})
	if err == nil {
		_, err = a.api.do(ctx, a.api.patchRequest(addressOf(&ref.Head, ref.Resource), patch))
	}
	return err
}
