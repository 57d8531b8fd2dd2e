// Package keepmark reads the labels and annotations by which a person keeps an object out of all findings.
package keepmark

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

// ByAnnotation holds the name under which the API server knew the person who ran "gleaner keep".
const ByAnnotation = "gleaner.dev/ignored-by"

// The keep marks of the tools that Gleaner replaces. kor reads its key from labels only.
const (
	k8sCleanerIgnoreKey = "k8s-cleaner.wxs.io/ignore"
	korUsedKey          = "kor/used"
)

// ownManager is the field manager of Gleaner's own writes.
const ownManager = "gleaner"

// Mark is what an object's metadata says about keeping it. Its strings point into the object's page.
type Mark struct {
	// Key is the label or annotation that keeps the object. It is empty if none does.
	Key string
	// Value is the reason, or a word such as "true".
	Value string
	// Date is the text of gleaner.dev/ignore-until, if that applies to the mark.
	Date string
	// End is when the mark ends, or when it ended if Key is empty. It is zero without a date that can be read.
	End time.Time
}

// Keeps reports whether the mark is in force.
func (m Mark) Keeps() bool { return m.Key != "" }

// String gives KEY=VALUE and the date for a message, or "" if the object is not kept.
func (m Mark) String() string {
	described := fmt.Sprintf("%s=%q", m.Key, text.Clip(m.Value, 200))
	switch {
	case !m.Keeps():
		return ""
	case m.Value == "true":
		described = m.Key + "=true"
	}
	if !m.End.IsZero() {
		described += " until " + m.Date
	}
	return described
}

// Of returns an object's mark at a moment. Any value but "false" keeps it, because people write a reason, "yes" or nothing
// there. It looks at the object alone: a mark on the object's Namespace keeps it too, and the caller must check that.
func Of(obj *object.Object, now time.Time) Mark {
	own := firstOf(place{obj.Annotations, v1alpha1.IgnoreKey}, place{obj.Labels, v1alpha1.IgnoreKey})
	if !own.Keeps() {
		return otherToolsMark(obj)
	}
	own.Date = obj.Annotations.Get(v1alpha1.IgnoreUntilAnnotation)
	end, readable := End(own.Date)
	switch other := otherToolsMark(obj); {
	case !readable:
	case other.Keeps():
		return other
	case now.Before(end):
		own.End = end
	default:
		return afterDate(obj, own, end, now)
	}
	return own
}

// OtherToolsKey returns the key of a mark of k8s-cleaner or kor, or "". No date ends such a mark.
func OtherToolsKey(obj *object.Object) string { return otherToolsMark(obj).Key }

func otherToolsMark(obj *object.Object) Mark {
	return firstOf(place{obj.Labels, k8sCleanerIgnoreKey}, place{obj.Annotations, k8sCleanerIgnoreKey}, place{obj.Labels, korUsedKey})
}

type place struct {
	pairs object.Pairs
	key   string
}

func firstOf(places ...place) Mark {
	for _, at := range places {
		// Almost no object has a mark, and searching for the key's last word is cheaper than parsing the pairs.
		if !strings.Contains(string(at.pairs), path.Base(at.key)) {
			continue
		}
		if value, found := at.pairs.Lookup(at.key); found && value != "false" {
			return Mark{Key: at.key, Value: value}
		}
	}
	return Mark{}
}

// afterDate judges a mark whose date has passed.
func afterDate(obj *object.Object, mark Mark, end, now time.Time) Mark {
	_, marked := writerOf(obj, v1alpha1.IgnoreKey)
	_, dated := writerOf(obj, v1alpha1.IgnoreUntilAnnotation)
	switch {
	case !marked.Before(end) && marked.After(dated):
		// Someone wrote the mark again and left the old date beside it, as "kubectl annotate --overwrite" does. That
		// person wants the object kept.
		mark.Date = ""
		return mark
	case dated.After(end) && !dated.After(now):
		// A date that was set in the past ended the mark only when it was written.
		end = dated
	}
	return Mark{End: end}
}

// writerOf returns the field manager that last wrote a label or annotation with this key, and the time of its last write.
func writerOf(obj *object.Object, key string) (manager string, at time.Time) {
	for _, entry := range gjson.Get(obj.Metadata, "managedFields").Array() {
		if !entry.Get("fieldsV1.f:metadata.f:annotations.f:"+gjson.Escape(key)).Exists() &&
			!entry.Get("fieldsV1.f:metadata.f:labels.f:"+gjson.Escape(key)).Exists() {
			continue
		}
		if written := entry.Get("time").Time(); manager == "" || written.After(at) {
			manager, at = entry.Get("manager").Str, written
		}
	}
	return manager, at
}

// Keeper tells who set a mark: the user that "gleaner keep" recorded or, if something else has written the mark since,
// that program's field manager. Both are empty if the object does not say.
func (m Mark) Keeper(obj *object.Object) (user, manager string) {
	manager, _ = writerOf(obj, m.Key)
	if user = obj.Annotations.Get(ByAnnotation); user != "" && m.Key == v1alpha1.IgnoreKey && (manager == "" || manager == ownManager) {
		return user, ""
	}
	return "", manager
}
