package pgwire

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/socket"
	"github.com/terrace/terrace/internal/types"
)

// farewellTime is how long a last message may wait for a client that does not read.
const farewellTime = time.Second

// conn is one client's connection. Its goroutine runs the client's statements.
type conn struct {
	server *Server
	// socket is accepted, or TLS over it.
	accepted, socket net.Conn
	trusted          bool
	in               input
	out              output

	session *session.Session
	// life is the server's context, and after the login the session's.
	life context.Context

	// text is the SQL that an error's position refers to.
	text string
	// skipping is set from an error in an extended query up to the next Sync.
	skipping  bool
	encoder   ingest.Encoder
	arguments []types.Value
	// copying is the COPY FROM STDIN that still reads from the client, if any.
	copying *copyReader
}

func newConn(server *Server, accepted net.Conn, trusted bool) *conn {
	c := &conn{server: server, accepted: accepted, life: server.ctx, trusted: trusted}
	c.attach(accepted)
	return c
}

func (c *conn) attach(to net.Conn) {
	c.socket, c.out.socket = to, to
	c.in = input{buffer: bufio.NewReaderSize(to, inputSize)}
}

func (c *conn) hungUp() bool { return socket.HungUp(c.accepted) }

// serve runs the connection to its end, and tells the client why it ended.
func (c *conn) serve() {
	_ = c.accepted.SetDeadline(time.Now().Add(c.server.config.LoginTimeout))
	defer c.interrupt()()

	err := c.run()
	if cause := context.Cause(c.life); cause != nil && !errors.Is(err, io.EOF) {
		err = cause
	}
	if c.session != nil {
		c.session.Close()
	}
	if e, ok := errors.AsType[*pgerr.Error](err); ok {
		_ = c.accepted.SetWriteDeadline(time.Now().Add(farewellTime))
		_ = c.out.sendNow(report("FATAL", e, ""))
	}
}

// interrupt ends all waits for the client once the present life has ended.
func (c *conn) interrupt() (stop func() bool) {
	return context.AfterFunc(c.life, func() {
		_ = c.accepted.SetReadDeadline(time.Now())
		_ = c.accepted.SetWriteDeadline(time.Now().Add(farewellTime))
	})
}

// run returns io.EOF when the client leaves, and a *pgerr.Error if it must go.
func (c *conn) run() (err error) {
	defer pgerr.Recover(&err)
	if err = c.login(); c.session != nil {
		c.life = c.session.Life()
		defer c.interrupt()()
	}
	// The session's end is checked after each change of a deadline, and before
	// the next read, since that change may have undone that of interrupt.
	for err == nil && c.life.Err() == nil {
		err = c.step()
	}
	return err
}

// step answers one message. It fails only if the connection cannot go on.
func (c *conn) step() error {
	kind, err := c.in.next()
	if err != nil {
		return err
	}
	var handle func(*conn, []byte) error
	switch kind {
	case 'Q':
		handle = (*conn).query
	case 'P':
		handle = (*conn).parse
	case 'B':
		handle = (*conn).bind
	case 'D':
		handle = (*conn).describe
	case 'E':
		handle = (*conn).execute
	case 'C':
		handle = (*conn).close
	case 'F':
		handle = func(*conn, []byte) error { return pgerr.Unsupported("the function call protocol") }
	case 'S':
		c.skipping = false
		return c.ready(c.session.Sync())
	case 'H':
		return c.out.flush()
	case 'd', 'c', 'f':
		// A client may still be sending the data of a COPY that has failed.
		return nil
	case 'X':
		return io.EOF
	default:
		return violation("invalid frontend message type %d", kind)
	}
	if c.skipping {
		return nil
	}
	return c.answer(handle, kind != 'Q' && kind != 'F')
}

// answer runs the handler of the current message, and reports its error.
func (c *conn) answer(handle func(*conn, []byte) error, extended bool) error {
	body, err := c.in.body(maxMessage)
	if err == nil {
		err = handle(c, body)
	} else if !pgerr.Is(err, pgerr.ProgramLimitExceeded) {
		return err
	}
	if lost := c.endCopy(); lost != nil {
		return lost
	}
	if err != nil {
		c.session.Fail()
	}
	switch {
	case !extended:
		return c.ready(err)
	case err == nil:
		return nil
	}
	c.skipping = true
	if err := c.fail(err); err != nil {
		return err
	}
	return c.out.flush()
}

// fail sends an error. Once the session has ended, it ends the connection instead.
func (c *conn) fail(err error) error {
	if c.life.Err() != nil {
		return err
	}
	return c.out.send(report("ERROR", pgerr.From(err), c.text))
}

// ready ends a round with its error, if it has one, and sends all that waits.
func (c *conn) ready(failure error) error {
	if failure != nil {
		if err := c.fail(failure); err != nil {
			return err
		}
	}
	c.text = ""
	if err := c.reportSettings(); err != nil {
		return err
	}
	c.out.begin('Z')
	c.out.buffer = append(c.out.buffer, byte(c.session.Status()))
	if err := c.out.end(); err != nil {
		return err
	}
	return c.out.flush()
}

func (c *conn) reportSettings() error {
	for _, s := range c.session.ChangedSettings() {
		if err := c.out.send(&pgproto3.ParameterStatus{Name: s.Name, Value: s.Value}); err != nil {
			return err
		}
	}
	return nil
}
