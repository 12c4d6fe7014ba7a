package wal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/pgerr"
)

// A file is a header and then frames, all of little-endian 64-bit words.
//
//	header: magic and version, salt, size of the file before it, checksum
//	frame:  payload's length, payload's checksum, checksum of those two, payload
//
// A frame's own checksum is seeded with the salt and the frame's offset, so
// that neither a payload nor a stale block can pass for a frame.
const (
	magic           = "TERRLOG"
	version         = 1
	fileHeaderSize  = 32
	frameHeaderSize = 24
)

var le = binary.LittleEndian

type fileHeader struct {
	salt     uint64
	previous int64
}

func newFileHeader(previous int64) fileHeader {
	return fileHeader{salt: rand.Uint64(), previous: previous}
}

func (h fileHeader) encode() []byte {
	b := append([]byte(magic), version)
	b = le.AppendUint64(b, h.salt)
	b = le.AppendUint64(b, uint64(h.previous))
	return le.AppendUint64(b, xxh3.Hash(b))
}

func decodeFileHeader(b []byte) (h fileHeader, _ error) {
	if len(b) < fileHeaderSize || !bytes.HasPrefix(b, []byte(magic)) || le.Uint64(b[24:]) != xxh3.Hash(b[:24]) {
		return h, errors.New("its header is damaged")
	}
	if b[len(magic)] != version {
		return h, pgerr.OtherFormat("it", b[len(magic)], version)
	}
	return fileHeader{salt: le.Uint64(b[8:]), previous: int64(le.Uint64(b[16:]))}, nil
}

// appendFrame appends the frame that holds records and will lie at offset.
func (h fileHeader) appendFrame(b []byte, offset int64, records [][]byte) []byte {
	start := len(b)
	b = append(b, make([]byte, frameHeaderSize)...)
	for _, record := range records {
		b = append(b, record...)
	}
	head, payload := b[start:], b[start+frameHeaderSize:]
	le.PutUint64(head, uint64(len(payload)))
	le.PutUint64(head[8:], xxh3.Hash(payload))
	le.PutUint64(head[16:], xxh3.HashSeed(head[:16], h.salt+uint64(offset)))
	return b
}

// startsFrame reports whether a frame's header, at least, lies at offset.
func (h fileHeader) startsFrame(file []byte, offset int) bool {
	head := file[offset:]
	return len(head) >= frameHeaderSize &&
		le.Uint64(head) < 1<<48 && // Spares a search most of its hashing.
		le.Uint64(head[16:]) == xxh3.HashSeed(head[:16], h.salt+uint64(offset))
}

// payload returns that of the frame at offset, if the frame is whole.
func (h fileHeader) payload(file []byte, offset int) ([]byte, bool) {
	if !h.startsFrame(file, offset) {
		return nil, false
	}
	size, rest := le.Uint64(file[offset:]), file[offset+frameHeaderSize:]
	if size > uint64(len(rest)) || xxh3.Hash(rest[:size]) != le.Uint64(file[offset+8:]) {
		return nil, false
	}
	return rest[:size], true
}
