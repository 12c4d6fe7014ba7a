package storage

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// The messages between stores are written as records are, after formatVersion. A
// reader ignores what follows the fields that it knows.

// A question asks the writer for its position.
type question struct {
	// after is the follower's.
	after wal.Position
	// flush, if not zero, is a table whose chunks the follower has no room for.
	flush catalog.TableID
}

// An answer may have the objects that lead from the question's position to its own.
type answer struct {
	position wal.Position
	recent   [][]byte
}

// A notice goes from one node to all others. A reply is empty, or the notice again.
type notice struct {
	kind     uint64
	position wal.Position
	segments []uint64
}

const (
	// noticeUnused: the segments are in no state from the position on. The reply has
	// those that the node still needs.
	noticeUnused = iota + 1
	// noticeDropped: the database is gone.
	noticeDropped
	// noticePrune: no cache may keep columns of segments that are gone, though its
	// node was away when they went.
	noticePrune
	// noticeReach: the reply is empty unless the node can reach the bucket.
	noticeReach
)

func newMessage(position wal.Position, size int) *encoder {
	e := &encoder{bytes: make([]byte, 0, 32+size)}
	e.numbers(formatVersion, position.Number, position.Sum)
	return e
}

func openMessage(encoded []byte) (decoder, wal.Position) {
	d := decoder{rest: encoded}
	d.require(d.number() == formatVersion, "its format is that of another release")
	position := wal.Position{Number: d.number(), Sum: d.number()}
	return d, position
}

func (d *decoder) messageError() error {
	if d.err == nil {
		return nil
	}
	return pgerr.New(pgerr.ProtocolViolation, "could not read another node's message: %w", d.err)
}

func (q question) encode() []byte {
	e := newMessage(q.after, 0)
	e.numbers(uint64(q.flush))
	return e.bytes
}

func decodeQuestion(encoded []byte) (question, error) {
	d, after := openMessage(encoded)
	q := question{after: after, flush: catalog.TableID(d.number())}
	return q, d.messageError()
}

func (a answer) encode() []byte {
	size := 0
	for _, object := range a.recent {
		size += 4 + len(object)
	}
	e := newMessage(a.position, size)
	e.numbers(uint64(len(a.recent)))
	for _, object := range a.recent {
		e.result(object, nil)
	}
	return e.bytes
}

func decodeAnswer(encoded []byte) (answer, error) {
	d, position := openMessage(encoded)
	a := answer{position: position, recent: make([][]byte, d.length())}
	for i := range a.recent {
		a.recent[i] = d.bytes()
	}
	return a, d.messageError()
}

func (n notice) encode() []byte {
	e := newMessage(n.position, 0)
	e.numbers(n.kind, uint64(len(n.segments)))
	e.numbers(n.segments...)
	return e.bytes
}

func decodeNotice(encoded []byte) (notice, error) {
	d, position := openMessage(encoded)
	n := notice{position: position, kind: d.number(), segments: make([]uint64, d.length())}
	for i := range n.segments {
		n.segments[i] = d.number()
	}
	d.require(n.kind >= noticeUnused && n.kind <= noticeReach, "it is of an unknown kind")
	return n, d.messageError()
}
