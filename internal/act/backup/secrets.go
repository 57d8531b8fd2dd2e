package backup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/retry"
)

// These are the default limits of a SecretStore.
const (
	DefaultRetention       = 14 * 24 * time.Hour
	DefaultMaxBytes  int64 = 256 << 20
)

const secretType corev1.SecretType = "gleaner.dev/backup"

const (
	storeName = "backup"
	idLabel   = "gleaner.dev/backup"
	// recordAnnotation holds a record, so that backups are listed without reading them.
	recordAnnotation = "gleaner.dev/backup"
	dataKey          = "chunk"
	// chunkBytes stays below the 1 MiB that a Secret holds.
	chunkBytes = 768 << 10
	// abandonedAfter is the age at which a chunk that belongs to no complete backup is removed as the leftover of a crash.
	abandonedAfter = time.Hour
)

// StoreOptions bound a SecretStore. Zero values mean the defaults.
type StoreOptions struct {
	Retention time.Duration
	// MaxBytes caps the compressed size of all backups together.
	MaxBytes int64
	// MaxBackups caps their number. The controller's own store has no default for it.
	MaxBackups int
	// Now is time.Now unless set.
	Now func() time.Time
}

// SecretStore splits each backup into chunks, and stores each chunk in a Secret. The Secret with the last chunk is called
// the head. It is written last and says how many chunks precede it, so a backup exists only once it is complete.
type SecretStore struct {
	client    client.Client
	namespace string
	// name is the value of its Secrets' StoreLabel.
	name    string
	options StoreOptions
	// written counts all bytes ever written. Concurrent runs compare it with their limit, so together they cannot exceed
	// MaxBytes.
	written atomic.Int64
}

// record describes the chunk of one Secret.
type record struct {
	Format int `json:"format"`
	Bytes  int `json:"bytes"`
	// Edition is a random word that distinguishes the chunks of a rewritten backup from the chunks that they replace.
	Edition string `json:"edition"`
	// Earlier is the number of chunks before this one. Earlier and Info are set only on the head.
	Earlier int   `json:"earlier,omitempty"`
	Info    *Info `json:"info,omitempty"`
}

// chunk is a Secret of the store, without its data.
type chunk struct {
	metav1.ObjectMeta
	record
}

func (c *chunk) backupID() string { return c.Labels[idLabel] }

// NewSecretStore returns a store in a namespace. The client must not cache.
func NewSecretStore(uncached client.Client, namespace string, options StoreOptions) *SecretStore {
	options.Retention = cmp.Or(options.Retention, DefaultRetention)
	options.MaxBytes = cmp.Or(options.MaxBytes, DefaultMaxBytes)
	if options.Now == nil {
		options.Now = time.Now
	}
	return &SecretStore{client: uncached, namespace: namespace, name: storeName, options: options}
}

func headName(id string) string { return "gleaner-backup-" + id }

func chunkName(id, edition string, index int) string {
	return fmt.Sprintf("%s-%s-%d", headName(id), edition, index)
}

// List implements Store.
func (s *SecretStore) List(ctx context.Context) ([]Info, error) {
	chunks, err := s.chunks(ctx, "")
	if err != nil {
		return nil, err
	}
	var backups []Info
	for _, chunk := range chunks {
		if chunk.Info != nil {
			backups = append(backups, s.describe(&chunk))
		}
	}
	SortNewestFirst(backups)
	return backups, nil
}

// Remove implements Store.
func (s *SecretStore) Remove(ctx context.Context, id string) error {
	return s.removeChunks(ctx, id, func(*chunk) bool { return true })
}

// Prune removes the backups that are older than the retention, and what a crash left of unfinished ones.
func (s *SecretStore) Prune(ctx context.Context) error {
	_, err := s.prune(ctx)
	return err
}

// prune removes expired backups, and returns the size of the rest. It applies the current retention, not the one at the time
// of writing.
func (s *SecretStore) prune(ctx context.Context) (used int64, err error) {
	chunks, err := s.chunks(ctx, "")
	if err != nil {
		return 0, err
	}
	heads := map[string]record{}
	for _, chunk := range chunks {
		if chunk.Info != nil {
			heads[chunk.backupID()] = chunk.record
		}
	}
	now := s.options.Now()
	for _, chunk := range chunks {
		expires := chunk.CreationTimestamp.Add(abandonedAfter)
		if head, found := heads[chunk.backupID()]; found && (chunk.Edition == head.Edition || chunk.Edition == journalEdition) {
			expires = s.expiry(head.Info)
		}
		if now.Before(expires) {
			used += int64(chunk.Bytes)
		} else if err := s.removeChunk(ctx, &chunk); err != nil {
			return 0, err
		}
	}
	return used, nil
}

// chunks lists the Secrets of one backup, or of all. It leaves out any that this version did not write.
func (s *SecretStore) chunks(ctx context.Context, id string) ([]chunk, error) {
	labels := client.MatchingLabels{v1alpha1.StoreLabel: s.name}
	if id != "" {
		labels[idLabel] = id
	}
	list := &metav1.PartialObjectMetadataList{}
	err := retry.Do(ctx, func() error {
		list.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("SecretList"))
		return s.client.List(ctx, list, client.InNamespace(s.namespace), labels, client.MatchingFields{"type": string(secretType)})
	})
	if err != nil {
		return nil, s.explainRefusal(fmt.Errorf("list the backups in namespace %s: %w", s.namespace, err))
	}
	var chunks []chunk
	for _, item := range list.Items {
		if record, err := recordOf(&item.ObjectMeta); err == nil {
			chunks = append(chunks, chunk{ObjectMeta: item.ObjectMeta, record: record})
		}
	}
	return chunks, nil
}

func recordOf(secret *metav1.ObjectMeta) (record, error) {
	var parsed record
	if err := json.Unmarshal([]byte(secret.Annotations[recordAnnotation]), &parsed); err != nil {
		return record{}, fmt.Errorf("the annotation %s of Secret %s is damaged", recordAnnotation, secret.Name)
	}
	if parsed.Format != format {
		return record{}, fmt.Errorf("the Secret %s has format %d, and this Gleaner reads %d", secret.Name, parsed.Format, format)
	}
	return parsed, nil
}

func (s *SecretStore) removeChunks(ctx context.Context, id string, unwanted func(*chunk) bool) error {
	if !IsID(id) {
		return nil
	}
	chunks, err := s.chunks(ctx, id)
	// The head's name sorts first, so the head is removed first, and a half-removed backup is never listed.
	for _, chunk := range chunks {
		if unwanted(&chunk) {
			err = errors.Join(err, s.removeChunk(ctx, &chunk))
		}
	}
	return err
}

func (s *SecretStore) removeChunk(ctx context.Context, chunk *chunk) error {
	err := retry.Do(ctx, func() error {
		return s.client.Delete(ctx, &corev1.Secret{ObjectMeta: chunk.ObjectMeta}, client.Preconditions{UID: &chunk.UID})
	})
	if client.IgnoreNotFound(err) != nil {
		return s.explainRefusal(fmt.Errorf("remove Secret %s/%s: %w", s.namespace, chunk.Name, err))
	}
	return nil
}
