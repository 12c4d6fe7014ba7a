package pgwire

import (
	"encoding/binary"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/pgerr"
)

// flushSize is how much output gathers before it is sent unasked.
const flushSize = 64 << 10

// output gathers messages for a client. After its first error it sends nothing.
type output struct {
	socket io.Writer
	buffer []byte
	// start is where the length of the message being built goes.
	start int
	err   error
}

// begin starts a message, whose body the caller appends to the buffer.
func (o *output) begin(kind byte) {
	o.start = len(o.buffer) + 1
	o.buffer = append(o.buffer, kind, 0, 0, 0, 0)
}

// end completes the message. It blocks on a client that has fallen behind.
func (o *output) end() error {
	binary.BigEndian.PutUint32(o.buffer[o.start:], uint32(len(o.buffer)-o.start))
	return o.spill()
}

// abandon takes back the message that was begun.
func (o *output) abandon() { o.buffer = o.buffer[:o.start-1] }

// signal sends a message that has no body.
func (o *output) signal(kind byte) error {
	o.begin(kind)
	return o.end()
}

func (o *output) send(message pgproto3.BackendMessage) error {
	buffer, err := message.Encode(o.buffer)
	if err != nil {
		return err
	}
	o.buffer = buffer
	return o.spill()
}

// sendNow sends a message for which the client waits.
func (o *output) sendNow(message pgproto3.BackendMessage) error {
	if err := o.send(message); err != nil {
		return err
	}
	return o.flush()
}

func (o *output) spill() error {
	if len(o.buffer) < flushSize {
		return o.err
	}
	return o.flush()
}

func (o *output) flush() error {
	if o.err == nil && len(o.buffer) > 0 {
		if _, err := o.socket.Write(o.buffer); err != nil {
			o.err = pgerr.New(pgerr.ConnectionFailure, "could not send data to client: %w", err)
		}
	}
	o.buffer = o.buffer[:0]
	if cap(o.buffer) > 4*flushSize {
		o.buffer = nil
	}
	return o.err
}

// report returns the fields of an error or a notice about some SQL text.
func report(severity string, e *pgerr.Error, text string) *pgproto3.ErrorResponse {
	r := &pgproto3.ErrorResponse{
		Severity: severity, SeverityUnlocalized: severity, Code: string(e.Code),
		Message: field(e.Message), Detail: field(e.Detail), Hint: field(e.Hint), Where: field(e.Where),
		TableName: e.Table, ColumnName: e.Column, ConstraintName: e.Constraint,
	}
	if text != "" && e.Position > 0 && e.Position <= len(text)+1 {
		r.Position = int32(utf8.RuneCountInString(text[:e.Position-1]) + 1)
	}
	return r
}

// field makes text that may quote bad input fit for a string of the protocol.
func field(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
