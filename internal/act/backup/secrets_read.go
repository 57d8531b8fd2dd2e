package backup

import (
	"context"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/retry"
)

// Get implements Store. The reader fetches one Secret at a time.
func (s *SecretStore) Get(ctx context.Context, id string) (io.ReadCloser, error) {
	missing := fmt.Errorf("%w: %q is not in namespace %s", ErrNotFound, id, s.namespace)
	if !IsID(id) {
		return nil, missing
	}
	head, err := s.secret(ctx, headName(id))
	switch {
	case apierrors.IsNotFound(err) || err == nil && head.Type != secretType:
		return nil, missing
	case err != nil:
		return nil, s.explainRefusal(err)
	case !s.isTeams() && head.Labels[v1alpha1.StoreLabel] == teamStoreName:
		return nil, missing
	}
	record, err := recordOf(&head.ObjectMeta)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(&chunkReader{count: record.Earlier + 1, fetch: func(index int) ([]byte, error) {
		if index == record.Earlier {
			return head.Data[dataKey], nil
		}
		secret, err := s.secret(ctx, chunkName(id, record.Edition, index))
		return secret.Data[dataKey], err
	}}), nil
}

func (s *SecretStore) secret(ctx context.Context, name string) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	return secret, retry.Do(ctx, func() error {
		return s.client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: name}, secret)
	})
}

type chunkReader struct {
	fetch       func(index int) ([]byte, error)
	next, count int
	unread      []byte
}

func (r *chunkReader) Read(buffer []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.next >= r.count {
			return 0, io.EOF
		}
		data, err := r.fetch(r.next)
		if err != nil {
			return 0, err
		}
		r.unread = data
		r.next++
	}
	n := copy(buffer, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
