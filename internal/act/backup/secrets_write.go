package backup

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/retry"
)

const tidyTimeout = 10 * time.Second

// Put implements Store. It never evicts a backup to make room: past the cap, it fails with ErrFull.
func (s *SecretStore) Put(ctx context.Context, id string, write func(io.Writer) (Info, error)) error {
	writtenBefore := s.written.Load()
	used, err := s.prune(ctx)
	if err == nil {
		err = s.checkCount(ctx, id)
	}
	if err != nil {
		return err
	}
	w := &chunkWriter{ctx: ctx, store: s, id: id, edition: randomWord(), limit: writtenBefore + s.options.MaxBytes - used}
	info, err := write(w)
	if err != nil {
		if w.stored > 0 {
			w.tidy(func(c *chunk) bool { return c.Edition == w.edition })
		}
		return err
	}
	// If commit fails, the head may still have been stored, so the chunks are kept. Prune removes them later if it was not.
	return w.commit(info)
}

// chunkWriter writes one edition of a backup.
type chunkWriter struct {
	ctx         context.Context
	store       *SecretStore
	id, edition string
	// limit is the value of store.written at which the store is full.
	limit   int64
	pending []byte
	stored  int
}

func (w *chunkWriter) Write(data []byte) (int, error) {
	if w.store.written.Add(int64(len(data))) > w.limit {
		return 0, fmt.Errorf("%w: its cap is %s; %s", ErrFull, resource.NewQuantity(w.store.options.MaxBytes, resource.BinarySI), w.store.fullAdvice())
	}
	w.pending = append(w.pending, data...)
	for len(w.pending) > chunkBytes {
		secret, err := w.secret(chunkName(w.id, w.edition, w.stored), w.pending[:chunkBytes], record{})
		if err != nil {
			return 0, err
		}
		if _, err := w.save(secret); err != nil {
			return 0, err
		}
		w.stored++
		w.pending = w.pending[chunkBytes:]
	}
	return len(data), nil
}

func (w *chunkWriter) commit(info Info) error {
	info.Expires = info.Created.Add(w.store.options.Retention)
	head, err := w.secret(headName(w.id), w.pending, record{Earlier: w.stored, Info: &info})
	if err != nil {
		return err
	}
	if len(validation.IsValidLabelValue(info.Cleaner)) == 0 {
		head.Labels[v1alpha1.CleanerLabel] = info.Cleaner
	}
	replaced, err := w.save(head)
	if replaced && err == nil {
		w.tidy(func(c *chunk) bool { return c.Info == nil && c.Edition != w.edition && c.Edition != journalEdition })
	}
	return err
}

func (w *chunkWriter) secret(name string, data []byte, record record) (*corev1.Secret, error) {
	record.Format, record.Bytes, record.Edition = format, len(data), w.edition
	annotation, err := json.Marshal(record)
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   w.store.namespace,
			Name:        name,
			Labels:      w.store.labels(w.id),
			Annotations: map[string]string{recordAnnotation: string(annotation)},
		},
		Type: secretType,
		Data: map[string][]byte{dataKey: data},
	}, err
}

// save creates a Secret, or replaces one of that name: the head of an earlier edition, or our own write whose answer was
// lost. A user's Secret is safe from this, because the API server refuses to change a Secret's type.
func (w *chunkWriter) save(secret *corev1.Secret) (replaced bool, err error) {
	err = retry.Do(w.ctx, func() error {
		err := w.store.client.Create(w.ctx, secret.DeepCopy())
		if apierrors.IsAlreadyExists(err) {
			replaced = true
			return w.store.client.Update(w.ctx, secret.DeepCopy())
		}
		return err
	})
	switch {
	case apierrors.IsNotFound(err) && !replaced && !w.store.isTeams():
		return false, fmt.Errorf("the controller's namespace %s does not exist: create it, or set NAMESPACE to one that does", secret.Namespace)
	case err != nil:
		return false, w.store.explainRefusal(fmt.Errorf("write Secret %s/%s: %w", secret.Namespace, secret.Name, err))
	}
	return replaced, nil
}

func (w *chunkWriter) tidy(unwanted func(*chunk) bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), tidyTimeout)
	defer cancel()
	_ = w.store.removeChunks(ctx, w.id, unwanted) // Prune removes whatever stays behind.
}
