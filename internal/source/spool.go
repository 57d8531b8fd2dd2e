package source

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"unsafe"
)

const (
	spoolMemory = 16 << 20
	spoolBuffer = 256 << 10
	// gcmOverhead is what encryption adds to an object.
	gcmOverhead = 16
)

// spool stores the JSON of objects: in memory up to 16 MiB, and beyond that all of it in a temporary file. Dumps hold
// Secrets, so the file is encrypted with a key that exists only in this process.
type spool struct {
	// memoryLeft is how many more bytes may stay in memory.
	memoryLeft int
	// inMemory has the objects by their offset, for as long as there is no file.
	inMemory  map[int64][]byte
	end       int64
	file      *os.File
	unlinked  bool
	cipher    cipher.AEAD
	unwritten []byte
}

// spoolRef is the place that an object has in the file, or would have if there were one.
type spoolRef struct {
	offset int64
	size   int
}

// put keeps json, which the caller must not change afterwards.
func (s *spool) put(json []byte) (spoolRef, error) {
	at := spoolRef{offset: s.end, size: len(json) + gcmOverhead}
	s.end += int64(at.size)
	if s.file != nil {
		return at, s.write(at.offset, json)
	}
	if s.inMemory == nil {
		s.inMemory = map[int64][]byte{}
	}
	s.inMemory[at.offset] = json
	if s.memoryLeft -= len(json); s.memoryLeft < 0 {
		return at, s.spill()
	}
	return at, nil
}

// spill moves the objects to a temporary file. If none can be created, they stay in memory.
func (s *spool) spill() error {
	if s.open() != nil {
		s.memoryLeft = spoolMemory
		return nil
	}
	for _, offset := range slices.Sorted(maps.Keys(s.inMemory)) {
		if err := s.write(offset, s.inMemory[offset]); err != nil {
			return err
		}
	}
	s.inMemory = nil
	return nil
}

func (s *spool) write(offset int64, json []byte) error {
	if s.unwritten = s.cipher.Seal(s.unwritten, nonce(offset), json, nil); len(s.unwritten) < spoolBuffer {
		return nil
	}
	return s.flush()
}

func (s *spool) open() error {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	block, err := aes.NewCipher(key)
	if err != nil {
		return err
	}
	if s.cipher, err = cipher.NewGCM(block); err != nil {
		return err
	}
	if s.file, err = os.CreateTemp("", "gleaner-objects-"); err != nil {
		return err
	}
	// Windows cannot remove an open file, so there the file is removed by close.
	s.unlinked = os.Remove(s.file.Name()) == nil
	return nil
}

func nonce(offset int64) []byte {
	return binary.BigEndian.AppendUint64(make([]byte, 4, 12), uint64(offset))
}

// flush writes the buffer to the file. Call it after the last put and before the first get.
func (s *spool) flush() error {
	if len(s.unwritten) == 0 {
		return nil
	}
	if _, err := s.file.Write(s.unwritten); err != nil {
		return fmt.Errorf("keep the objects in a temporary file (TMPDIR says where): %w", err)
	}
	s.unwritten = s.unwritten[:0]
	return nil
}

func (s *spool) get(at spoolRef) (string, error) {
	if s.file == nil {
		return asString(s.inMemory[at.offset]), nil
	}
	sealed := make([]byte, at.size)
	if _, err := s.file.ReadAt(sealed, at.offset); err != nil {
		return "", fmt.Errorf("read the objects back from a temporary file: %w", err)
	}
	json, err := s.cipher.Open(sealed[:0], nonce(at.offset), sealed, nil)
	return asString(json), err
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	if s.unlinked {
		return s.file.Close()
	}
	return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
}

// asString converts without copying. The bytes must never be modified afterwards.
func asString(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }
