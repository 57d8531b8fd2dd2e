package backup

import (
	"bytes"
	"context"
	"io"
)

// InMemory returns an archive of the entries that fill adds, which no store has had a chance to alter.
func InMemory(ctx context.Context, header Header, fill func(add func(Entry) error) error) (*Archive, error) {
	var encoded bytes.Buffer
	if _, err := encode(&encoded, io.Discard, header, fill); err != nil {
		return nil, err
	}
	return check(ctx, func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(encoded.Bytes())), nil
	})
}
