// Package backup keeps copies of the objects that a run is about to delete or change, in Secrets or in local files.
package backup

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
)

// Callers test for these errors with errors.Is.
var (
	ErrNotFound = errors.New("no such backup")
	ErrFull     = errors.New("the backup store is full")
)

// Header says which run a backup belongs to.
type Header struct {
	ID      string          `json:"id"`
	Cleaner string          `json:"cleaner"`
	Action  v1alpha1.Action `json:"action"`
	Created time.Time       `json:"created"`
	// Server is the address under which the run reached the cluster.
	Server string `json:"server,omitempty"`
	// Run is set by the controller. The backups of a run that was interrupted and taken up again share it.
	Run string `json:"run,omitempty"`
}

// Info describes a stored backup.
type Info struct {
	Header
	Objects int `json:"objects"`
	// Bytes is the compressed size.
	Bytes int64 `json:"bytes"`
	// Expires is zero for a file, which stays until its owner removes it.
	Expires time.Time `json:"expires,omitzero"`
	// File is the path of a local backup.
	File string `json:"file,omitempty"`
	// Namespace is set for a backup in a team's own namespace. It restores only namespaced objects of that namespace.
	Namespace string `json:"namespace,omitempty"`
}

// Entry is one object as it was before the action.
type Entry struct {
	// Resource is the kind's plural name in URLs.
	Resource string          `json:"resource"`
	Object   json.RawMessage `json:"object"`
	// Changes are what a Transform made of the object.
	Changes []Change `json:"changes,omitempty"`
	// With is the UID of the finding whose deletion takes this object with it. It is empty for an object in no closure.
	With string `json:"with,omitempty"`
	// AlsoWith has the other findings whose deletion would take the object, since a run may delete only one of them.
	AlsoWith []string `json:"alsoWith,omitempty"`
	// Held marks a PersistentVolume that was kept when its claim was deleted. A restore never creates it, since its disk may be gone.
	Held bool `json:"held,omitempty"`
	// Step is the finding's position in the run's journal, counted from 1.
	Step int `json:"step,omitempty"`
	// Outcome is set on a finding that an interrupted run had acted on.
	Outcome v1alpha1.Outcome `json:"outcome,omitempty"`
}

// Change is a field's new value.
type Change struct {
	// Path holds the map keys that lead to the field. It never enters a list, because a list is changed as a whole.
	Path []string `json:"path"`
	// Value is absent when the field was removed.
	Value json.RawMessage `json:"value,omitempty"`
}

// Store holds the bytes of backups.
type Store interface {
	// Put stores what write produces, in place of any backup with that ID. A crash leaves the old one or the new one.
	Put(ctx context.Context, id string, write func(io.Writer) (Info, error)) error
	// Get returns an error that wraps ErrNotFound when there is no such backup.
	Get(ctx context.Context, id string) (io.ReadCloser, error)
	Remove(ctx context.Context, id string) error
	// List returns the backups, newest first.
	List(ctx context.Context) ([]Info, error)
}

// NewID returns an ID such as "20260102-030405-k3xq7m".
func NewID(now time.Time) string {
	return now.UTC().Format("20060102-150405-") + randomWord()
}

// IsID reports whether word has the form of an ID.
func IsID(word string) bool {
	return regexp.MustCompile(`^\d{8}-\d{6}-[a-z0-9]{6}$`).MatchString(word)
}

func randomWord() string { return strings.ToLower(rand.Text()[:6]) }

// SortNewestFirst puts backups in the order of a Store's List.
func SortNewestFirst(backups []Info) {
	slices.SortFunc(backups, func(a, b Info) int {
		if order := b.Created.Compare(a.Created); order != 0 {
			return order
		}
		return strings.Compare(b.ID, a.ID)
	})
}
