package postgres

import (
	"bytes"
	"encoding/binary"

	"github.com/jackc/pglogrepl"

	"github.com/terrace/terrace/internal/pgerr"
)

// lsn is a place in the source's log.
type lsn = pglogrepl.LSN

// The kinds of message in version 1 of pgoutput's protocol, and of the frames around them.
const (
	beginMessage    = 'B'
	commitMessage   = 'C'
	relationMessage = 'R'
	insertMessage   = 'I'
	updateMessage   = 'U'
	deleteMessage   = 'D'
	truncateMessage = 'T'
	typeMessage     = 'Y'
	originMessage   = 'O'
	keepalive       = 'k'
	logData         = 'w'
)

// The kinds of value in a tuple.
const (
	nullValue      = 'n'
	unchangedValue = 'u'
	textValue      = 't'
)

var errMalformed error = pgerr.New(pgerr.ProtocolViolation, "the source sent a malformed replication message")

// message is a decoded message. The next one reuses its lists, and the bytes of its values.
type message struct {
	kind byte
	// data is pgoutput's message, without its frame.
	data []byte
	// at is where a beginning transaction's commit starts, where a commit ends, or how
	// far the source had read its log at a keepalive.
	at lsn
	// time is that of the commit, and sent that of the message, as timestamps.
	time, sent int64
	// transaction is the id of the latest to begin.
	transaction uint32
	// urgent marks a keepalive that asks for an answer.
	urgent bool

	relation uint32
	// old is empty unless the change has an old key or row, and row is empty for a delete.
	old, row []value
	// columns describes a relation.
	columns []wireColumn
	// truncated lists relations.
	truncated []uint32
}

// value is one column of a tuple.
type value struct {
	kind byte
	text []byte
}

// wireColumn is a column as the stream describes it.
type wireColumn struct {
	name     string
	oid      uint32
	modifier int32
	// identifies says that the column is part of the replica identity.
	identifies bool
}

// decode reads one frame of the stream.
func (m *message) decode(frame []byte) error {
	r := reader{rest: frame}
	switch m.kind = r.byte(); m.kind {
	case keepalive:
		m.at = lsn(r.uint64())
		r.take(8)
		m.urgent = r.byte() != 0
	case logData:
		r.take(16)
		m.sent = int64(r.uint64())
		return m.decodeData(r.rest)
	default:
		r.failed = true
	}
	return r.end()
}

// decodeData reads one of pgoutput's messages.
func (m *message) decodeData(data []byte) error {
	r := reader{rest: data}
	switch m.data, m.kind = data, r.byte(); m.kind {
	case beginMessage:
		m.at, m.time, m.transaction = lsn(r.uint64()), int64(r.uint64()), r.uint32()
	case commitMessage:
		r.take(9)
		m.at, m.time = lsn(r.uint64()), int64(r.uint64())
	case insertMessage, updateMessage, deleteMessage:
		m.decodeChange(&r)
	case relationMessage:
		m.relation, _, _, m.columns = r.uint32(), r.string(), r.string(), m.columns[:0]
		r.take(1)
		for n := r.uint16(); n > 0 && !r.failed; n-- {
			m.columns = append(m.columns, wireColumn{identifies: r.byte()&1 != 0, name: r.string(), oid: r.uint32(), modifier: int32(r.uint32())})
		}
	case truncateMessage:
		n := r.uint32()
		r.take(1)
		for m.truncated = m.truncated[:0]; n > 0 && !r.failed; n-- {
			m.truncated = append(m.truncated, r.uint32())
		}
	case typeMessage, originMessage:
		r.rest = nil
	default:
		r.failed = true
	}
	return r.end()
}

func (m *message) decodeChange(r *reader) {
	m.relation, m.old, m.row = r.uint32(), m.old[:0], m.row[:0]
	tuple := r.byte()
	if (tuple == 'K' || tuple == 'O') && m.kind != insertMessage {
		if m.old = r.tuple(m.old); m.kind == deleteMessage {
			return
		}
		tuple = r.byte()
	}
	r.failed = r.failed || tuple != 'N' || m.kind == deleteMessage
	m.row = r.tuple(m.row)
}

// reader takes fields off a message. Past the end it has failed, and gives zeros.
type reader struct {
	rest   []byte
	failed bool
}

// end fails unless all of the message has been taken, and no more.
func (r *reader) end() error {
	if r.failed || len(r.rest) > 0 {
		return errMalformed
	}
	return nil
}

var zeros [8]byte

func (r *reader) take(n uint32) (field []byte) {
	if uint64(n) > uint64(len(r.rest)) {
		r.failed = true
		return zeros[:]
	}
	field, r.rest = r.rest[:n], r.rest[n:]
	return field
}

func (r *reader) byte() byte     { return r.take(1)[0] }
func (r *reader) uint16() uint16 { return binary.BigEndian.Uint16(r.take(2)) }
func (r *reader) uint32() uint32 { return binary.BigEndian.Uint32(r.take(4)) }
func (r *reader) uint64() uint64 { return binary.BigEndian.Uint64(r.take(8)) }

func (r *reader) string() string {
	text, rest, ended := bytes.Cut(r.rest, zeros[:1])
	r.rest, r.failed = rest, r.failed || !ended
	return string(text)
}

func (r *reader) tuple(values []value) []value {
	for n := r.uint16(); n > 0 && !r.failed; n-- {
		v := value{kind: r.byte()}
		if v.kind == textValue {
			v.text = r.take(r.uint32())
		} else if v.kind != nullValue && v.kind != unchangedValue {
			r.failed = true
		}
		values = append(values, v)
	}
	return values
}
