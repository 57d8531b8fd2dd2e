package backup

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// maxLine is far above the largest object that an API server stores, with its changes.
const maxLine = 32 << 20

var errNotBackup = errors.New("it is not a Gleaner backup")

type opener func(context.Context) (io.ReadCloser, error)

// Archive is a backup that was found whole and readable. It holds none of the objects in memory.
type Archive struct {
	Info
	// Refused describes the entries of a team's backup that are left out, because they reach beyond its namespace.
	Refused []string
	// resources are those of a team's backup's entries.
	resources []string
	open      opener
}

// Open checks a backup of the store from end to end.
func Open(ctx context.Context, store Store, id string) (archive *Archive, err error) {
	if secrets, inCluster := store.(*SecretStore); inCluster && secrets.isTeams() {
		archive, err = secrets.openConfined(ctx, id)
	} else {
		archive, err = check(ctx, func(ctx context.Context) (io.ReadCloser, error) { return store.Get(ctx, id) })
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, fmt.Errorf("read backup %s: %w", id, err)
	}
	return archive, err
}

// OpenFile checks a backup file from end to end.
func OpenFile(ctx context.Context, path string) (*Archive, error) {
	archive, err := check(ctx, func(context.Context) (io.ReadCloser, error) { return os.Open(path) })
	if err != nil {
		return nil, fmt.Errorf("read backup %s: %w", path, err)
	}
	archive.File = path
	return archive, nil
}

func check(ctx context.Context, open opener) (*Archive, error) {
	info, err := read(ctx, open, func(Entry) error { return nil })
	if err != nil {
		return nil, err
	}
	return &Archive{Info: info, open: open}, nil
}

// Each reads the backup again, and calls visit for each entry. An error from visit ends it.
func (a *Archive) Each(ctx context.Context, visit func(Entry) error) error {
	_, err := read(ctx, a.open, visit)
	return err
}

func read(ctx context.Context, open opener, visit func(Entry) error) (Info, error) {
	stored, err := open(ctx)
	if err != nil {
		return Info{}, err
	}
	defer stored.Close()
	var size counter
	plain, err := decompress(io.TeeReader(stored, &size))
	if err != nil {
		return Info{}, err
	}
	lines := bufio.NewScanner(plain)
	lines.Buffer(nil, maxLine)
	var info Info
	if info.Header, err = readHeader(lines); err != nil {
		return Info{}, err
	}
	for lines.Scan() && lines.Err() == nil {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		info.Objects++
		var entry Entry
		// The decoder's error is left out, because it could quote a Secret.
		if json.Unmarshal(lines.Bytes(), &entry) != nil || entry.Resource == "" || len(entry.Object) == 0 {
			return Info{}, fmt.Errorf("it is damaged at object %d", info.Objects)
		}
		if err := errors.Join(ctx.Err(), visit(entry)); err != nil {
			return Info{}, err
		}
	}
	if err := lines.Err(); err != nil {
		return Info{}, fmt.Errorf("it breaks off after object %d: %w", info.Objects, err)
	}
	info.Bytes = int64(size)
	return info, nil
}

// decompress also takes a backup that somebody has unpacked to look inside.
func decompress(stored io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(stored)
	magic, err := buffered.Peek(2)
	switch {
	case errors.Is(err, io.EOF):
		return nil, errNotBackup
	case err != nil:
		return nil, err
	case string(magic) != "\x1f\x8b":
		return buffered, nil
	}
	return gzip.NewReader(buffered)
}

func readHeader(lines *bufio.Scanner) (Header, error) {
	lines.Scan()
	if err := lines.Err(); err != nil {
		return Header{}, fmt.Errorf("it breaks off: %w", err)
	}
	var first firstLine
	err := json.Unmarshal(lines.Bytes(), &first)
	switch {
	case first.Format > format:
		return Header{}, fmt.Errorf("it has format %d, and this Gleaner reads up to %d: use a newer one", first.Format, format)
	case err != nil || first.Format < 1:
		return Header{}, errNotBackup
	}
	return first.Header, nil
}
