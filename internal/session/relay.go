package session

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/vector"
)

// relay stands between a twin and the client during one call.
type relay struct {
	link *link
	// src and dst are the client's ends of a COPY.
	src io.Reader
	dst io.WriteCloser
	// err is the client's.
	err error
}

func (r *relay) pass(reply *peer.Reply) (err error) {
	client := r.link.session.client
	switch kind := reply.Kind.(type) {
	case *peer.Reply_Notice:
		client.Notice(Notice, kind.Notice.Decode())
	case *peer.Reply_Warning:
		client.Notice(Warning, kind.Warning.Decode())
	case *peer.Reply_CopyIn:
		r.src, err = client.CopyIn(int(kind.CopyIn.Columns), kind.CopyIn.Binary)
	case *peer.Reply_CopyOut:
		r.dst, err = client.CopyOut(int(kind.CopyOut.Columns), kind.CopyOut.Binary)
	case *peer.Reply_Read:
		return r.read()
	case *peer.Reply_Lines:
		return r.write(kind.Lines)
	}
	return err
}

func (r *relay) read() error {
	data, err := io.ReadAll(io.LimitReader(r.src, messageBytes))
	if err == nil {
		r.link.send(&peer.Request{Kind: &peer.Request_Data{Data: data}})
	}
	return err
}

func (r *relay) write(lines *peer.Lines) error {
	for _, row := range lines.Rows {
		if _, err := r.dst.Write(row); err != nil {
			return err
		}
	}
	if lines.Last {
		return r.dst.Close()
	}
	return nil
}

// twinClient is the other end of a relay. Results do not pass through it, since a
// twin's session fetches them.
type twinClient struct {
	twin *twin
	// data is what is left of a message of COPY FROM.
	data []byte
	// lines are the rows of a COPY TO that have yet to be sent, and size their bytes.
	lines [][]byte
	size  int
}

var errPushed = pgerr.Internal("a twin has no client for results")

func (*twinClient) Columns([]Column) error { return errPushed }

func (*twinClient) Rows(*vector.Batch, int, int) error { return errPushed }

func (*twinClient) Complete(Tag) error { return errPushed }

func (c *twinClient) Notice(severity Severity, notice *pgerr.Error) {
	reply := &peer.Reply{Kind: &peer.Reply_Notice{Notice: rpc.EncodeError(notice)}}
	if severity == Warning {
		reply.Kind = &peer.Reply_Warning{Warning: rpc.EncodeError(notice)}
	}
	// A stream that is lost ends the statement's context.
	_ = c.twin.send(reply)
}

func (c *twinClient) CopyIn(columns int, binary bool) (io.Reader, error) {
	c.data, c.twin.session.txn.streamed = nil, true
	return c, c.twin.send(&peer.Reply{Kind: &peer.Reply_CopyIn{CopyIn: &peer.Copy{Columns: uint32(columns), Binary: binary}}})
}

func (c *twinClient) Read(p []byte) (int, error) {
	if len(c.data) == 0 {
		if err := c.twin.send(&peer.Reply{Kind: &peer.Reply_Read{}}); err != nil {
			return 0, err
		}
		select {
		case request := <-c.twin.requests:
			c.data = request.GetData()
		case <-c.twin.session.Context().Done():
			return 0, context.Cause(c.twin.session.Context())
		}
		if len(c.data) == 0 {
			return 0, io.EOF
		}
	}
	n := copy(p, c.data)
	c.data = c.data[n:]
	return n, nil
}

func (c *twinClient) CopyOut(columns int, binary bool) (io.WriteCloser, error) {
	c.lines, c.size, c.twin.session.txn.streamed = nil, 0, true
	return c, c.twin.send(&peer.Reply{Kind: &peer.Reply_CopyOut{CopyOut: &peer.Copy{Columns: uint32(columns), Binary: binary}}})
}

func (c *twinClient) Write(row []byte) (int, error) {
	c.lines = append(c.lines, bytes.Clone(row))
	if c.size += len(row); c.size < messageBytes {
		return len(row), nil
	}
	return len(row), c.flush(false)
}

func (c *twinClient) Close() error { return c.flush(true) }

func (c *twinClient) flush(last bool) error {
	lines := &peer.Lines{Rows: c.lines, Last: last}
	c.lines, c.size = nil, 0
	return cmp.Or(c.twin.session.interrupt.err(), c.twin.send(&peer.Reply{Kind: &peer.Reply_Lines{Lines: lines}}))
}
