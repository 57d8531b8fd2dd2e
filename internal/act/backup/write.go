package backup

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// format is the version of the stream: gzip over lines of JSON, a firstLine and then one Entry for each object.
const format = 1

type firstLine struct {
	Format int `json:"gleanerBackup"`
	Header
}

var errEmpty = errors.New("the backup holds no object")

// Write stores the entries that fill adds, one at a time, and reads them back. If fill adds none, nothing is stored.
// An error from fill is returned as it is.
func Write(ctx context.Context, store Store, header Header, fill func(add func(Entry) error) error) (Info, error) {
	info := Info{Header: header}
	written := sha256.New()
	err := store.Put(ctx, header.ID, func(destination io.Writer) (Info, error) {
		var size counter
		var err error
		info.Objects, err = encode(io.MultiWriter(destination, written, &size), limitsOf(store), header, fill)
		info.Bytes = int64(size)
		return info, err
	})
	switch {
	case errors.Is(err, errEmpty):
		return Info{Header: header}, nil
	case err != nil:
		return Info{}, err
	}
	if err := verify(ctx, store, header.ID, written.Sum(nil)); err != nil {
		return Info{}, fmt.Errorf("read backup %s back: %w", header.ID, err)
	}
	return info, nil
}

// encode also gives the plain text to limits, which may refuse it.
func encode(destination, limits io.Writer, header Header, fill func(add func(Entry) error) error) (objects int, err error) {
	compressed := gzip.NewWriter(destination)
	lines := json.NewEncoder(io.MultiWriter(limits, compressed))
	lines.SetEscapeHTML(false)
	if err := lines.Encode(firstLine{Format: format, Header: header}); err != nil {
		return 0, err
	}
	err = fill(func(entry Entry) error {
		objects++
		return lines.Encode(entry)
	})
	switch {
	case err != nil:
		return 0, err
	case objects == 0:
		return 0, errEmpty
	}
	return objects, compressed.Close()
}

func verify(ctx context.Context, store Store, id string, want []byte) error {
	stored, err := store.Get(ctx, id)
	if err != nil {
		return err
	}
	defer stored.Close()
	got := sha256.New()
	if _, err := io.Copy(got, stored); err != nil {
		return err
	}
	if !bytes.Equal(got.Sum(nil), want) {
		return errors.New("it differs from what was written")
	}
	return nil
}

// Revise rewrites a backup with the entries for which keep returns true, as keep left them.
// At least one must stay: use the Store's Remove otherwise.
func Revise(ctx context.Context, store Store, header Header, keep func(*Entry) bool) error {
	open := func(ctx context.Context) (io.ReadCloser, error) { return store.Get(ctx, header.ID) }
	_, err := Write(ctx, store, header, func(add func(Entry) error) error {
		_, err := read(ctx, open, func(entry Entry) error {
			if !keep(&entry) {
				return nil
			}
			return add(entry)
		})
		return err
	})
	return err
}

type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}
