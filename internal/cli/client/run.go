package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// errCutShort ends a statement that was done before its cancel request arrived.
var errCutShort = errors.New("the statement ran to its end, but not all of its rows were printed")

// Run runs one statement. The end of ctx asks the server to cancel it.
func (c *Client) Run(ctx context.Context, s Statement, source CopySource) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	c.sending.Wait()
	c.Conn.Frontend().SendQuery(&pgproto3.Query{String: s.Text})
	if err := c.Conn.Frontend().Flush(); err != nil {
		return c.lose(err)
	}
	var canceled atomic.Bool
	defer c.cancelOnEnd(ctx, &canceled)()
	err := c.receive(source, &canceled)
	if err == nil {
		c.sending.Wait()
	}
	return errors.Join(c.buffer.Flush(), c.report(err, s))
}

// Query returns a small result as text, and prints nothing. NULL is empty.
func (c *Client) Query(ctx context.Context, text string, parameters ...string) (rows [][]string, err error) {
	values := make([][]byte, len(parameters))
	for i, parameter := range parameters {
		values[i] = []byte(parameter)
	}
	c.sending.Wait()
	defer c.cancelOnEnd(ctx, new(atomic.Bool))()
	result := c.Conn.ExecParams(context.Background(), text, values, nil, nil, nil)
	for result.NextRow() {
		var row []string
		for _, value := range result.Values() {
			row = append(row, string(value))
		}
		rows = append(rows, row)
	}
	_, err = result.Close()
	return rows, err
}

// cancelOnEnd sends a cancel request when ctx ends, or hangs up on a server that takes
// none. Its result stops it, and waits, so that no request meets a later statement.
func (c *Client) cancelOnEnd(ctx context.Context, canceled *atomic.Bool) func() {
	sent := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(sent)
		canceled.Store(true)
		ctx, cancel := context.WithTimeout(context.Background(), goodbyeTimeout)
		defer cancel()
		if c.Conn.CancelRequest(ctx) != nil || ctx.Err() != nil {
			c.Conn.Conn().Close()
		}
	})
	return func() {
		if !stop() {
			<-sent
		}
	}
}

func (c *Client) lose(err error) error {
	c.Close()
	return fmt.Errorf("lost the connection: %w", err)
}

// receive prints the answer to a statement, and returns its error. Once that is
// canceled, the rows that are on their way are dropped.
func (c *Client) receive(source CopySource, canceled *atomic.Bool) (failure error) {
	var hasRows, copied bool
	printer := c.printer
	if c.Expanded {
		printer = &recordPrinter{out: c.out}
	}
	for {
		message, err := c.Conn.ReceiveMessage(context.Background())
		if err != nil {
			return c.lose(err)
		}
		if canceled.Load() && isRow(message) {
			failure = errCutShort
			continue
		}
		switch m := message.(type) {
		case *pgproto3.RowDescription:
			hasRows = true
			printer.start(columnsOf(m))
		case *pgproto3.DataRow:
			err = printer.row(m.Values)
		case *pgproto3.CopyInResponse:
			data := source(m.OverallFormat == pgproto3.BinaryFormat)
			c.sending.Go(func() { sendCopy(c.Conn.Conn(), data) })
		case *pgproto3.CopyData:
			_, err = c.out.Write(m.Data)
		case *pgproto3.CopyDone:
			copied = true
		case *pgproto3.CommandComplete:
			if hasRows && failure == nil {
				err = printer.finish()
			} else if !hasRows && !copied {
				err = printer.done(string(m.CommandTag))
			}
		case *pgproto3.ErrorResponse:
			failure = pgconn.ErrorResponseToPgError(m)
		case *pgproto3.ReadyForQuery:
			return failure
		}
		if err != nil {
			return err
		}
	}
}

func isRow(message pgproto3.BackendMessage) bool {
	switch message.(type) {
	case *pgproto3.DataRow, *pgproto3.CopyData:
		return true
	}
	return false
}

// sendCopy sends the data of a COPY. A failure shows in the server's answer.
func sendCopy(socket io.Writer, data io.Reader) {
	var encoded []byte
	send := func(message pgproto3.FrontendMessage) (err error) {
		if encoded, err = message.Encode(encoded[:0]); err == nil {
			_, err = socket.Write(encoded)
		}
		return err
	}
	buffer := make([]byte, ioSize)
	for {
		n, err := data.Read(buffer)
		switch {
		case n > 0 && send(&pgproto3.CopyData{Data: buffer[:n]}) != nil:
			return
		case errors.Is(err, io.EOF):
			_ = send(&pgproto3.CopyDone{})
			return
		case err != nil:
			_ = send(&pgproto3.CopyFail{Message: err.Error()})
			return
		}
	}
}
