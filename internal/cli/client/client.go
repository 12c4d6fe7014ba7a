// Package client runs SQL on one connection, to a server or to an engine in this
// process, and prints results and errors.
package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
)

const (
	ioSize = 64 << 10
	// goodbyeTimeout limits a cancel request, and the closing of a connection.
	goodbyeTimeout = 5 * time.Second
)

// ErrReported is the failure of something whose error has been shown already.
var ErrReported = errors.New("reported")

// CopySource returns the data for a COPY FROM STDIN that the server has accepted.
type CopySource func(binary bool) io.Reader

// Client runs statements on one connection, and prints what they give.
type Client struct {
	Conn           *pgconn.PgConn
	Stdout, Stderr io.Writer
	// Progress, if it is set, takes the messages of plain notices.
	Progress io.Writer
	// buffer is flushed after each statement; out writes to it.
	buffer  *bufio.Writer
	out     io.Writer
	printer printer
	// sending is the goroutine that sends a COPY's data.
	sending sync.WaitGroup
}

// New returns a client that prints results in a format, and is not yet connected.
func New(stdout, stderr io.Writer, format string) (c *Client, err error) {
	c = &Client{Stdout: stdout, Stderr: stderr, buffer: bufio.NewWriterSize(stdout, ioSize)}
	c.out = c.buffer
	if terminal.Is(stdout) {
		c.out = terminal.Guard(c.buffer)
	}
	c.printer, err = newPrinter(format, c.out)
	return c, err
}

// PipeConfig describes a superuser's connection to a server in this process.
func PipeConfig(server *pgwire.Server) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig("host=127.0.0.1 sslmode=disable user=" + session.Superuser)
	if err != nil {
		return nil, err
	}
	config.Database = session.DefaultDatabase
	clear(config.RuntimeParams)
	config.DialFunc = func(context.Context, string, string) (net.Conn, error) { return server.Pipe(), nil }
	return config, nil
}

// Connect opens the connection.
func (c *Client) Connect(ctx context.Context, config *pgconn.Config) (err error) {
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) {
		_ = c.buffer.Flush()
		if c.Progress != nil && notice.SeverityUnlocalized == string(session.Notice) {
			fmt.Fprintln(c.Progress, terminal.Visible(notice.Message))
		} else {
			printReport(c.Stderr, (*pgconn.PgError)(notice), Statement{})
		}
	}
	c.Conn, err = pgconn.ConnectConfig(ctx, config)
	return c.report(err, Statement{})
}

// Close closes the connection.
func (c *Client) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeTimeout)
	defer cancel()
	_ = c.Conn.Close(ctx)
}

// report prints an error from the server, and returns ErrReported in its place.
func (c *Client) report(err error, s Statement) error {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		printReport(c.Stderr, e, s)
		return ErrReported
	}
	return err
}

// Run runs one statement. The end of ctx asks the server to cancel it.
func (c *Client) Run(ctx context.Context, s Statement, source CopySource) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	c.sending.Wait()
	c.Conn.Frontend().SendQuery(&pgproto3.Query{String: s.Text})
	if err := c.Conn.Frontend().Flush(); err != nil {
		return fmt.Errorf("lost the connection: %w", err)
	}
	defer context.AfterFunc(ctx, c.cancel)()
	err := c.receive(source)
	if err == nil {
		c.sending.Wait()
	}
	return errors.Join(c.buffer.Flush(), c.report(err, s))
}

func (c *Client) cancel() {
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeTimeout)
	defer cancel()
	_ = c.Conn.CancelRequest(ctx)
}

// receive prints the answer to a statement, and returns its error.
func (c *Client) receive(source CopySource) (failure error) {
	var hasRows, copied bool
	for {
		message, err := c.Conn.ReceiveMessage(context.Background())
		if err != nil {
			return fmt.Errorf("lost the connection: %w", err)
		}
		switch m := message.(type) {
		case *pgproto3.RowDescription:
			hasRows = true
			c.printer.start(columnsOf(m))
		case *pgproto3.DataRow:
			err = c.printer.row(m.Values)
		case *pgproto3.CopyInResponse:
			data := source(m.OverallFormat == pgproto3.BinaryFormat)
			c.sending.Go(func() { sendCopy(c.Conn.Conn(), data) })
		case *pgproto3.CopyData:
			_, err = c.out.Write(m.Data)
		case *pgproto3.CopyDone:
			copied = true
		case *pgproto3.CommandComplete:
			if hasRows {
				err = c.printer.finish()
			} else if !copied {
				err = c.printer.done(string(m.CommandTag))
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
