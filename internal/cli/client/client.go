// Package client runs SQL on one connection, to a server or to an engine in this
// process, and prints results and errors.
package client

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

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

// Statement is SQL text with the place that it came from.
type Statement struct {
	Text string
	// File names the script, if it has a name, and Line counts its lines before Text.
	File string
	Line int
}

// CopySource returns the data for a COPY FROM STDIN that the server has accepted.
type CopySource func(binary bool) io.Reader

// Client runs statements on one connection, and prints what they give.
type Client struct {
	Conn           *pgconn.PgConn
	Stdout, Stderr io.Writer
	// Progress, if it is set, takes the messages of plain notices.
	Progress io.Writer
	// Expanded shows rows as records, in place of tables.
	Expanded bool
	config   *pgconn.Config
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
		if format == "parquet" {
			return nil, errors.New("--format parquet is binary: redirect the output to a file")
		}
		c.out = terminal.Guard(c.buffer)
	}
	c.printer, err = newPrinter(format, c.out)
	return c, err
}

// PrintsTables reports whether the format is the one for people.
func (c *Client) PrintsTables() bool {
	_, ok := c.printer.(*tablePrinter)
	return ok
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

// Connect opens a connection, and only then closes the one that it replaces.
func (c *Client) Connect(ctx context.Context, config *pgconn.Config) error {
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) {
		_ = c.buffer.Flush()
		if c.Progress != nil && notice.SeverityUnlocalized == string(session.Notice) {
			fmt.Fprintln(c.Progress, terminal.Visible(notice.Message))
		} else {
			printReport(c.Stderr, (*pgconn.PgError)(notice), Statement{})
		}
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return c.report(err, Statement{})
	}
	if c.Conn != nil {
		c.Close()
	}
	c.Conn, c.config = conn, config
	return nil
}

// Reconnect starts a new session in a database, or without one in the same.
func (c *Client) Reconnect(ctx context.Context, database string) error {
	config := c.config.Copy()
	config.Database = cmp.Or(database, config.Database)
	return c.Connect(ctx, config)
}

// Database returns the name of the session's database.
func (c *Client) Database() string { return c.config.Database }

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
