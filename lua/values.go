package lua

import (
	"iter"
	"time"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/knowledge"
)

// Script is one of a Cleaner's Lua fields.
type Script struct {
	// Name is the field, such as "aggregatedSelection". Errors start with it.
	Name   string
	Source string
}

// Env is what every script of one run shares.
type Env struct {
	Params map[string]string
	// Now is what os.time() returns.
	Now time.Time
	// Knowledge is what gleaner.facts and gleaner.knowledge read. Nil means the built-in packs.
	Knowledge *knowledge.Base
	// LastUse answers gleaner.last_used. Nil means that no use is known.
	LastUse func(object.ID) (object.Use, bool)
	// Print, Note and Warn receive text that is scrubbed of Secret values. Each may be nil.
	Print, Note, Warn func(text string)
}

// Input is one object for a selector's evaluate.
type Input struct {
	Object  *object.Object
	Signals Signals
}

// Signals are the globals that come with an object.
type Signals struct {
	Events []Event
	// Logs and PreviousLogs are by container name.
	Logs, PreviousLogs map[string]string
}

// Event is an entry of the global "events".
type Event struct {
	Reason        string `json:"reason"`
	Message       string `json:"message"`
	Type          string `json:"type"`
	Count         int64  `json:"count"`
	LastTimestamp string `json:"lastTimestamp"`
}

// Verdict is a script's answer for one object. Its text is scrubbed of Secret values.
type Verdict struct {
	// ID and UID are what an aggregated script named. It may have made them up.
	ID       object.ID
	UID      string
	Matching bool
	Reason   string
	Message  string
	// App names the application that the object belongs to, and Risk says what harm it can do.
	App, Risk string
	// Low is true for confidence "low".
	Low bool
	// Err is set when a selector's evaluate raised an error for this object.
	Err error
}

// Selection names some of the objects of a run. The zero value is all of them, as in the global "resources".
type Selection struct {
	// Selector keeps the objects of the selectors with this name.
	Selector string
	// Candidates keeps the objects that may become findings.
	Candidates bool
}

// View tells a script how complete its input is, and so whether a missing object really does not exist.
type View struct {
	// Complete is false when something could not be read.
	Complete bool
	// Namespace is the only one that was read, or "". CompleteInNamespace is Complete for that namespace alone.
	Namespace           string
	CompleteInNamespace bool
	// Installed is false when the cluster has none of the kinds.
	Installed bool
	// ManagedFields is false when the objects come from files that lack them.
	ManagedFields bool
	// Skipped has the kinds that wildcard selectors leave out because of spec.skipKinds.
	Skipped []SkippedKind
	// Explained is the object that "gleaner explain" asks about, or nil.
	Explained *object.ID
}

// SkippedKind is a kind that was left out. Kind is "*" for an API group whose kinds are not known.
type SkippedKind struct {
	Group      string `json:"group"`
	Kind       string `json:"kind"`
	Namespaced bool   `json:"namespaced"`
}

// Host answers an aggregated script's questions. An error from it fails the script.
type Host interface {
	// Objects yields each object of the selection once. An item's JSON is valid only until the next item is yielded.
	Objects(Selection) iter.Seq2[Item, error]
	// View describes the selectors with this name. The empty name stands for all of them and the reference index.
	View(selector string) (View, error)
	// Referrers returns what refers to an object, and References what it refers to.
	Referrers(object.ID) ([]object.Reference, error)
	References(object.ID) ([]object.Reference, error)
	// Relations returns an object's other links, and PodSources what may have Pods made in a namespace.
	Relations(object.ID) ([]object.Relation, error)
	PodSources(namespace string) ([]object.PodSource, error)
	// Desired returns the desired sets, which list the objects that should exist.
	Desired() ([]object.DesiredSet, error)
}

// Item is one object from a Host.
type Item struct {
	ID   object.ID
	JSON []byte
}
