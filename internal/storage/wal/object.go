package wal

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

// An object holds a frame or a fence, in little-endian 64-bit words.
//
//	fence: magic and version, number, writer's epoch, checksum of the object before, checksum
//	frame: the same, with the payload's length and the payload before the checksum
//
// So a listing tells a fence by its size.
const (
	objectMagic      = "TERROBJ"
	objectSuffix     = ".object"
	objectHeaderSize = 32
	fenceSize        = objectHeaderSize + 8
)

type object struct {
	Position
	epoch, previous uint64
	// bytes is all that is stored, and payload is within it.
	bytes, payload []byte
}

func objectName(dir string, number uint64) string {
	return fmt.Sprintf("%s/%012d%s", dir, number, objectSuffix)
}

// IsFence reports whether a file is one, and so must never be deleted.
func IsFence(file blob.Info) bool {
	return file.Size == fenceSize && strings.HasSuffix(file.Name, objectSuffix)
}

func (o object) isFence() bool { return len(o.bytes) == fenceSize }

func (o object) follows(p Position) bool { return o.Number == p.Number+1 && o.previous == p.Sum }

func newFence(after Position, epoch uint64) object {
	return seal(appendObjectHeader(make([]byte, 0, fenceSize), after, epoch))
}

func newFrame(after Position, epoch uint64, records [][]byte) object {
	size := 0
	for _, record := range records {
		size += len(record)
	}
	b := le.AppendUint64(appendObjectHeader(make([]byte, 0, fenceSize+8+size), after, epoch), uint64(size))
	for _, record := range records {
		b = append(b, record...)
	}
	return seal(b)
}

func appendObjectHeader(b []byte, after Position, epoch uint64) []byte {
	b = append(append(b, objectMagic...), version)
	return le.AppendUint64(le.AppendUint64(le.AppendUint64(b, after.Number+1), epoch), after.Sum)
}

func seal(b []byte) object { return viewObject(le.AppendUint64(b, xxh3.Hash(b))) }

func viewObject(b []byte) object {
	end := len(b) - 8
	return object{
		Position: Position{Number: le.Uint64(b[8:]), Sum: le.Uint64(b[end:])},
		epoch:    le.Uint64(b[16:]), previous: le.Uint64(b[24:]),
		bytes: b, payload: b[min(objectHeaderSize+8, end):end],
	}
}

func decodeObject(b []byte) (object, error) {
	end := len(b) - 8
	switch {
	case len(b) < fenceSize || !bytes.HasPrefix(b, []byte(objectMagic)) || le.Uint64(b[end:]) != xxh3.Hash(b[:end]):
		return object{}, errors.New("its checksum is wrong")
	case b[len(objectMagic)] != version:
		return object{}, pgerr.OtherFormat("it", b[len(objectMagic)], version)
	case len(b) > fenceSize && (len(b) < fenceSize+8 || le.Uint64(b[objectHeaderSize:]) != uint64(len(b)-fenceSize-8)):
		return object{}, errors.New("its length is wrong")
	}
	return viewObject(b), nil
}
