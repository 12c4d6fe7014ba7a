package pgwire

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/pgerr"
)

// CopyIn implements session.Client.
func (c *conn) CopyIn(columns int, isBinary bool) (io.Reader, error) {
	if err := c.startCopy('G', columns, isBinary); err != nil {
		return nil, err
	}
	if err := c.out.flush(); err != nil {
		return nil, err
	}
	// What is left is the message that started the COPY.
	if _, err := c.in.buffer.Discard(c.in.left); err != nil {
		return nil, err
	}
	c.in.left = 0
	r := &copyReader{conn: c, statement: c.session.Context(), interrupted: make(chan struct{})}
	r.unwatch = context.AfterFunc(r.statement, func() {
		_ = c.socket.SetReadDeadline(time.Now())
		close(r.interrupted)
	})
	c.copying = r
	return r, nil
}

// CopyOut implements session.Client.
func (c *conn) CopyOut(columns int, isBinary bool) (io.WriteCloser, error) {
	return copyWriter{&c.out, c.session.Context()}, c.startCopy('H', columns, isBinary)
}

// startCopy sends a CopyInResponse or a CopyOutResponse, which differ only in type.
func (c *conn) startCopy(kind byte, columns int, isBinary bool) error {
	var format byte
	if isBinary {
		format = pgproto3.BinaryFormat
	}
	c.out.begin(kind)
	c.out.buffer = binary.BigEndian.AppendUint16(append(c.out.buffer, format), uint16(columns))
	for range columns {
		c.out.buffer = append(c.out.buffer, 0, format)
	}
	return c.out.end()
}

// endCopy takes the socket back from a COPY FROM STDIN, if one has it. It
// returns an error if the connection is lost or out of step.
func (c *conn) endCopy() error {
	r := c.copying
	if r == nil {
		return nil
	}
	c.copying = nil
	if !r.unwatch() {
		<-r.interrupted
		_ = c.socket.SetReadDeadline(time.Time{})
	}
	return r.lost
}

// copyReader reads the bytes of CopyData messages as one stream. The end of its
// statement, by a timeout or a cancel request, interrupts a read that waits.
type copyReader struct {
	conn        *conn
	statement   context.Context
	unwatch     func() bool
	interrupted chan struct{}
	// err ends the stream; lost is set too if it also ends the connection.
	err, lost error
}

func (r *copyReader) Read(p []byte) (int, error) {
	in := &r.conn.in
	for r.err == nil && in.left == 0 {
		r.err = r.nextMessage()
	}
	if r.err != nil {
		return 0, r.err
	}
	n, err := in.Read(p)
	if err != nil {
		r.err = r.broken(err)
	}
	return n, r.err
}

func (r *copyReader) nextMessage() error {
	in := &r.conn.in
	kind, err := in.next()
	switch {
	case err != nil:
		return r.broken(err)
	case kind == 'd':
		return nil
	case kind == 'c':
		_ = r.conn.endCopy()
		return io.EOF
	case kind == 'f':
		var m pgproto3.CopyFail
		if body, err := in.body(maxMessage); err == nil {
			_ = m.Decode(body)
		}
		return pgerr.New(pgerr.QueryCanceled, "COPY from stdin failed: %s", m.Message)
	case (kind == 'H' || kind == 'S') && in.left == 0:
		// Drivers send these before they learn that the statement is a COPY.
		return nil
	}
	r.lost = violation("unexpected message type 0x%02X during COPY from stdin", kind)
	return r.lost
}

// broken returns the statement's error for a failed read.
func (r *copyReader) broken(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) && r.statement.Err() != nil {
		return pgerr.From(context.Cause(r.statement))
	}
	r.lost = err
	return pgerr.New(pgerr.ConnectionFailure, "unexpected end of client connection during COPY from stdin")
}

// copyWriter sends each write as one CopyData message.
type copyWriter struct {
	out       *output
	statement context.Context
}

func (w copyWriter) Write(row []byte) (int, error) {
	w.out.begin('d')
	w.out.buffer = append(w.out.buffer, row...)
	return len(row), w.out.endRow(w.statement)
}

func (w copyWriter) Close() error { return w.out.signal('c') }
