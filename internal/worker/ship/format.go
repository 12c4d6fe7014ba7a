package ship

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/terrace/terrace/internal/pgerr"
)

// Numbers are unsigned varints. Lists, names and values follow their length.
//
//	shipment: version, number within the stream, segments to forget, table...
//	table:    id, columns, part..., 0
//	part:     flags, id, rows, (label, absent columns), deletes, column..., (order's file...), derived...
//	deletes:  (1 + place, word)..., 0, deleted rows
//	column:   least value, greatest value, a segment's file or a chunk's block
//	derived:  source, name, a segment's file or a chunk's block
//	batch:    version, rows, columns, padding, block...
//	block:    padding to a multiple of eight, the length in eight bytes, a cache.Column
//
// A segment's deletes are the words that differ from those last sent. Since no row
// comes back, their count is the vector's version.
const formatVersion = 1

// The flags of a part.
const (
	isChunk = 1 << iota
	isSegment
	startsRun
	inShare
)

const wordBytes = 8

func appendNumbers(dst []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, n)
	}
	return dst
}

func appendPadding(dst []byte) []byte {
	var zeros [wordBytes]byte
	return append(dst, zeros[:-len(dst)&(wordBytes-1)]...)
}

// appendBlock appends what encode does.
func appendBlock(dst []byte, encode func([]byte) []byte) []byte {
	dst = binary.LittleEndian.AppendUint64(appendPadding(dst), 0)
	start := len(dst)
	dst = encode(dst)
	binary.LittleEndian.PutUint64(dst[start-wordBytes:], uint64(len(dst)-start))
	return dst
}

// A reader keeps its first error, after which it returns zeros.
type reader struct {
	data []byte
	at   int
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil && err != nil {
		r.err, r.at = err, len(r.data)
	}
}

// require reports whether all is well so far.
func (r *reader) require(condition bool, fault string) bool {
	if !condition && r.err == nil {
		r.fail(pgerr.New(pgerr.ProtocolViolation, "invalid rows from another process: %s", fault))
	}
	return r.err == nil
}

func (r *reader) version() {
	if version := r.number(); r.err == nil && version != formatVersion {
		r.fail(pgerr.New(pgerr.FeatureNotSupported, "version %d of the format of shipped rows is not supported", version))
	}
}

func (r *reader) number() uint64 {
	number, n := protowire.ConsumeVarint(r.data[r.at:])
	if !r.require(n > 0, "they are cut short") {
		return 0
	}
	r.at += n
	return number
}

// count reads a number that fits any int.
func (r *reader) count() int { return int(min(r.number(), math.MaxInt32)) }

func (r *reader) take(n uint64) []byte {
	if !r.require(n <= uint64(len(r.data)-r.at), "they are cut short") {
		return nil
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
}

func (r *reader) bytes() []byte { return r.take(r.number()) }

func (r *reader) word() uint64 {
	if b := r.take(wordBytes); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

func (r *reader) padding() { r.take(uint64(-r.at & (wordBytes - 1))) }

func (r *reader) block() []byte {
	r.padding()
	return r.take(r.word())
}
