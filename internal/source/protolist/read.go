package protolist

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// An answer is the magic bytes and a runtime.Unknown, which has the list's type and then the list.
const (
	magic = "k8s\x00"

	typeField, listField      = 1, 2
	metadataField, itemsField = 1, 2
	// The Unknown ends with a content encoding and a content type, which are empty for protobuf.
	trailer = "\x1a\x00\x22\x00"
)

const (
	// maxItemBytes is far above what etcd can store.
	maxItemBytes = 16 << 20
	// chunkBytes is how much JSON shares one allocation.
	chunkBytes = 256 << 10
)

// Detect reports whether an answer is protobuf, and consumes none of it.
func Detect(body *bufio.Reader) bool {
	start, _ := body.Peek(len(magic)) // Whoever reads on finds that the answer is cut short.
	return string(start) == magic
}

// Read streams a list, and returns its continue token. Visit gets the JSON of each item, which stays valid and keeps the
// JSON of the items around it in memory.
func (l *Layout) Read(body *bufio.Reader, visit func(json string) error) (token string, err error) {
	r := reader{body: body}
	if !Detect(body) {
		return "", ErrUnknown
	}
	_, _ = body.Discard(len(magic)) // They are in the buffer.
	var listType runtime.TypeMeta
	if err := r.decode(typeField, &listType); err != nil {
		return "", err
	}
	if listType.Kind != l.listKind {
		return "", ErrUnknown
	}
	size, err := r.header(listField)
	if err != nil {
		return "", err
	}
	end := r.consumed + size
	var metadata metav1.ListMeta
	if err := r.decode(metadataField, &metadata); err != nil {
		return "", err
	}
	if err := r.items(l.item, end, visit); err != nil {
		return "", err
	}
	switch rest, err := io.ReadAll(io.LimitReader(body, int64(len(trailer))+1)); {
	case err != nil:
		return "", err
	case string(rest) != trailer || r.consumed != end:
		return "", ErrUnknown
	}
	return metadata.Continue, nil
}

type reader struct {
	body     *bufio.Reader
	consumed uint64
	// buffer holds the latest field.
	buffer []byte
}

func (r *reader) items(layout *valueLayout, end uint64, visit func(json string) error) error {
	var c converter
	for r.consumed < end {
		item, err := r.field(itemsField)
		if err != nil {
			return err
		}
		// The JSON is seldom twice as long. If it is, append finds room.
		if room := 2 * len(item); cap(c.json) < room {
			c.json = make([]byte, 0, max(room, chunkBytes))
		}
		if c.value(layout, &wireField{data: item}); c.unknown {
			return ErrUnknown
		}
		if err := visit(asString(c.json)); err != nil {
			return err
		}
		c.json = c.json[len(c.json):]
	}
	return nil
}

// header reads the start of a field that must have this number, and returns the size of its data.
func (r *reader) header(number protowire.Number) (uint64, error) {
	tag, err := r.varint()
	if err != nil {
		return 0, err
	}
	if tag != protowire.EncodeTag(number, protowire.BytesType) {
		return 0, ErrUnknown
	}
	return r.varint()
}

func (r *reader) varint() (uint64, error) {
	value, err := binary.ReadUvarint(r.body)
	r.consumed += uint64(protowire.SizeVarint(value))
	return value, cutShort(err)
}

func (r *reader) field(number protowire.Number) ([]byte, error) {
	size, err := r.header(number)
	if err != nil {
		return nil, err
	}
	if size > maxItemBytes {
		return nil, ErrUnknown
	}
	r.buffer, r.consumed = slices.Grow(r.buffer[:0], int(size))[:size], r.consumed+size
	_, err = io.ReadFull(r.body, r.buffer)
	return r.buffer, cutShort(err)
}

func (r *reader) decode(number protowire.Number, into unmarshaler) error {
	data, err := r.field(number)
	if err == nil && into.Unmarshal(data) != nil {
		return ErrUnknown
	}
	return err
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
