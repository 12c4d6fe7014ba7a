package httpapi

import (
	"context"
	"io"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/vector"
)

// loadConn is a load.Conn over a session, and that session's client. The session
// has the request's context already.
type loadConn struct {
	session *session.Session
	data    io.Reader
	value   string
	rows    int64
}

func (c *loadConn) Query(_ context.Context, sql string) (string, error) {
	c.value = ""
	err := c.session.Query(sql)
	return c.value, err
}

func (c *loadConn) Copy(_ context.Context, sql string, data io.Reader) (int64, error) {
	c.data = data
	err := c.session.Query(sql)
	return c.rows, err
}

func (*loadConn) Columns([]session.Column) error { return nil }

func (c *loadConn) Rows(batch *vector.Batch, from, _ int) error {
	c.value = strings.Clone(batch.Columns[0].Text(from))
	return nil
}

func (c *loadConn) Complete(tag session.Tag) error {
	c.rows = tag.Rows
	return nil
}

func (*loadConn) Notice(session.Severity, *pgerr.Error) {}

func (c *loadConn) CopyIn(int, bool) (io.Reader, error) { return c.data, nil }

func (*loadConn) CopyOut(int, bool) (io.WriteCloser, error) {
	return nil, pgerr.Internal("a load has no COPY TO")
}
