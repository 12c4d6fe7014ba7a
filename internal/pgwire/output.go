package pgwire

import (
	"context"
	"encoding/binary"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// streamSize is how many bytes of rows gather before they are sent.
	streamSize = 64 << 10
	// spillSize is the same for other messages, which mostly wait for a Sync.
	spillSize = 2 * streamSize
)

// output gathers messages for a client. After its first error it sends nothing.
type output struct {
	socket io.Writer
	buffer []byte
	// start is where the length of the message being built goes.
	start int
	err   error
	// While rows are written from spare in the background, written is not nil.
	spare   []byte
	written chan error
}

// begin starts a message, whose body the caller appends to the buffer.
func (o *output) begin(kind byte) {
	o.start = len(o.buffer) + 1
	o.buffer = append(o.buffer, kind, 0, 0, 0, 0)
}

func (o *output) setLength() {
	binary.BigEndian.PutUint32(o.buffer[o.start:], uint32(len(o.buffer)-o.start))
}

// end completes the message.
func (o *output) end() error {
	o.setLength()
	return o.spill()
}

// endRow completes a message of a stream. One buffer is written while the next
// is filled, so a client that falls behind makes it wait. The end of the statement
// ends that wait but not the write, which keeps the connection in step.
func (o *output) endRow(statement context.Context) error {
	if o.setLength(); len(o.buffer) < streamSize {
		return nil
	}
	if o.written != nil {
		select {
		case o.err = <-o.written:
			o.written = nil
		case <-statement.Done():
			return context.Cause(statement)
		}
	}
	if o.err != nil {
		return o.err
	}
	rows, written := o.buffer, make(chan error, 1)
	o.buffer, o.spare, o.written = o.spare[:0], rows, written
	go func() { written <- o.write(rows) }()
	return nil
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
	if len(o.buffer) < spillSize {
		return o.err
	}
	return o.flush()
}

func (o *output) flush() error {
	if o.written != nil {
		o.err, o.written, o.spare = <-o.written, nil, nil
	}
	if o.err == nil && len(o.buffer) > 0 {
		o.err = o.write(o.buffer)
	}
	o.buffer = o.buffer[:0]
	if cap(o.buffer) > 2*spillSize {
		o.buffer = nil
	}
	return o.err
}

func (o *output) write(data []byte) error {
	if _, err := o.socket.Write(data); err != nil {
		return pgerr.New(pgerr.ConnectionFailure, "could not send data to client: %w", err)
	}
	return nil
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
