package backup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

// These are the default limits of a team's store. The retention is DefaultRetention.
const (
	DefaultTeamMaxBytes   int64 = 32 << 20
	DefaultTeamMaxBackups       = 200
)

const (
	// teamStoreName differs from storeName, so that neither kind of store lists or prunes the other's backups.
	teamStoreName = "team-backup"
	// These bound what a forged backup can make its reader unpack. A line is an object with its changes.
	maxTeamPlainBytes = 256 << 20
	maxTeamLineBytes  = 8 << 20
	maxTeamLines      = 50_000
)

// NewTeamStore returns the store in a team's own namespace. The client must have the team's credentials, never the
// controller's, and must not cache. Each Put prunes the store.
//
// Whoever may write Secrets there can forge a backup, so Open trusts none: see Archive.Namespace.
func NewTeamStore(uncached client.Client, namespace string, options StoreOptions) *SecretStore {
	options.MaxBytes = cmp.Or(options.MaxBytes, DefaultTeamMaxBytes)
	options.MaxBackups = cmp.Or(options.MaxBackups, DefaultTeamMaxBackups)
	store := NewSecretStore(uncached, namespace, options)
	store.name = teamStoreName
	return store
}

func (s *SecretStore) isTeams() bool { return s.name == teamStoreName }

// labels returns those of a backup's Secrets. A team's have no keep mark, which would block the deletion of their Namespace.
func (s *SecretStore) labels(id string) map[string]string {
	labels := map[string]string{v1alpha1.StoreLabel: s.name, idLabel: id}
	if !s.isTeams() {
		labels[v1alpha1.IgnoreKey] = "true"
	}
	return labels
}

// describe returns what a head says of its backup, with the fields that only the store can know.
func (s *SecretStore) describe(head *chunk) Info {
	info := *head.Info
	if info.ID, info.File, info.Namespace = head.backupID(), "", ""; s.isTeams() {
		info.Namespace = s.namespace
	}
	return info
}

// expiry returns when a backup is pruned. A team's store has several writers, and each backup keeps the date that its own gave it.
func (s *SecretStore) expiry(info *Info) time.Time {
	if s.isTeams() {
		return info.Expires
	}
	return info.Created.Add(s.options.Retention)
}

// explainRefusal names the rights that a team's account lacks.
func (s *SecretStore) explainRefusal(err error) error {
	if s.isTeams() && apierrors.IsForbidden(err) && strings.Contains(err.Error(), ` resource "secrets"`) {
		return fmt.Errorf("backups need the rights to get, list, create, update and delete Secrets in namespace %s: %w", s.namespace, err)
	}
	return err
}

// fullAdvice says how to make room in the store.
func (s *SecretStore) fullAdvice() string {
	if s.isTeams() {
		return fmt.Sprintf("wait for a backup to expire, or remove one: kubectl delete secret -n %s -l %s=ID", s.namespace, idLabel)
	}
	return "raise --backup-max-size, lower --backup-retention, or delete backups that you no longer need"
}

// checkCount refuses a further backup once the store has as many as it may. Rewriting one is always allowed.
func (s *SecretStore) checkCount(ctx context.Context, id string) error {
	if s.options.MaxBackups <= 0 {
		return nil
	}
	stored, err := s.List(ctx)
	if err != nil || len(stored) < s.options.MaxBackups || slices.ContainsFunc(stored, func(info Info) bool { return info.ID == id }) {
		return err
	}
	return fmt.Errorf("%w: it has %s; %s", ErrFull, text.Count(len(stored), "backup"), s.fullAdvice())
}

// openConfined reads a team's backup once, so that it cannot change between a preview and the restore, and keeps only the
// entries that stay within the store's namespace.
func (s *SecretStore) openConfined(ctx context.Context, id string) (*Archive, error) {
	stored, err := s.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	packed, err := io.ReadAll(io.LimitReader(stored, max(s.options.MaxBytes, DefaultTeamMaxBytes)))
	if err != nil {
		return nil, err
	}
	open := func(context.Context) (io.ReadCloser, error) {
		plain, err := decompress(bytes.NewReader(packed))
		return io.NopCloser(io.TeeReader(plain, &teamLimits{})), err
	}
	whole, err := check(ctx, open)
	if err != nil {
		return nil, err
	}
	whole.ID = id
	var refused []string
	kinds := map[string]bool{}
	archive, err := InMemory(ctx, whole.Header, func(add func(Entry) error) error {
		return whole.Each(ctx, func(entry Entry) error {
			id, err := confine(&entry, whole.Action, s.namespace)
			if err != nil {
				refused = append(refused, text.Clip(fmt.Sprintf("%s: %v", id, err), 400))
				return nil
			}
			// The resource decides where a request goes, whatever kind the object claims.
			kinds[strings.TrimSuffix(entry.Resource+"."+id.Group, ".")] = true
			return add(entry)
		})
	})
	switch {
	case errors.Is(err, errEmpty):
		return nil, fmt.Errorf("it is in namespace %s, so it restores only objects of that namespace, and it holds none", s.namespace)
	case err != nil:
		return nil, err
	}
	archive.Namespace, archive.Refused, archive.resources = s.namespace, refused, slices.Sorted(maps.Keys(kinds))
	return archive, nil
}

// confine returns why restoring an entry could change something outside a namespace. It encodes the object again,
// because parsers disagree on which of two equal keys counts.
func confine(entry *Entry, action v1alpha1.Action, namespace string) (object.ID, error) {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(entry.Object))
	decoder.UseNumber()
	err := decoder.Decode(&fields)
	if err == nil {
		entry.Object, err = json.Marshal(fields)
	}
	parsed, parseErr := object.Parse(string(entry.Object))
	switch {
	case err != nil || parseErr != nil:
		return object.ID{Kind: "Entry", Name: entry.Resource}, errors.New("it is not an object")
	case parsed.Namespace != namespace:
		return parsed.ID, errors.New("it is not in namespace " + namespace)
	case entry.Held || parsed.Group == "" && slices.Contains([]string{"Namespace", "PersistentVolume"}, parsed.Kind) ||
		parsed.Kind == "CustomResourceDefinition":
		return parsed.ID, errors.New("its kind is cluster-scoped")
	case action != v1alpha1.ActionTransform && (parsed.Kind == "PersistentVolumeClaim" || entry.Resource == "persistentvolumeclaims") &&
		parsed.Field("spec").Get("volumeName").Str != "":
		// No run that reads one namespace deletes a bound claim.
		return parsed.ID, errors.New("restoring it would take over a volume")
	}
	return parsed.ID, nil
}

// Warning is what to tell whoever is about to restore the archive. It is empty unless the archive is a team's.
func (a *Archive) Warning() string {
	if a.Namespace == "" {
		return ""
	}
	return text.Line(fmt.Sprintf("backup %s is stored in namespace %s, where anyone who may write Secrets could have forged it. "+
		"Restoring it writes %s in that namespace with your rights, which may be more than the team's; an administrator should restore as the team's account",
		a.ID, a.Namespace, text.Clip(strings.Join(a.resources, ", "), 2000)))
}

// teamLimits is a writer that fails once it has been given more than a team's backup may unpack to.
type teamLimits struct{ bytes, lines, inLine int }

func (l *teamLimits) Write(data []byte) (int, error) {
	l.bytes += len(data)
	for line := range bytes.Lines(data) {
		if l.inLine += len(line); l.inLine > maxTeamLineBytes {
			return 0, fmt.Errorf("%w: it takes no object over %d MiB", ErrFull, maxTeamLineBytes>>20)
		}
		if line[len(line)-1] == '\n' {
			l.lines, l.inLine = l.lines+1, 0
		}
	}
	if l.bytes > maxTeamPlainBytes || l.lines > maxTeamLines {
		return 0, fmt.Errorf("%w: one backup takes up to %d objects and %d MiB; set maxPerRun", ErrFull, maxTeamLines-1, maxTeamPlainBytes>>20)
	}
	return len(data), nil
}

// limitsOf returns the writer that checks a new backup's plain text, so that a store takes none that it would refuse to read.
func limitsOf(store Store) io.Writer {
	if secrets, inCluster := store.(*SecretStore); inCluster && secrets.isTeams() {
		return &teamLimits{}
	}
	return io.Discard
}
