package client

import (
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/ingest/load"
	"github.com/terrace/terrace/internal/pgerr"
)

// Load loads files over the connection, which must be closed if that fails.
func (c *Client) Load(ctx context.Context, request load.Request) (load.Result, error) {
	return load.Run(ctx, loadConn{c.Conn}, request)
}

// Report prints an error with a SQLSTATE as it would the server's, and returns
// ErrReported in its place.
func (c *Client) Report(err error) error {
	if e, ok := errors.AsType[*pgerr.Error](err); ok {
		err = &pgconn.PgError{Severity: "ERROR", Code: string(e.Code), Message: e.Message, Detail: e.Detail, Hint: e.Hint, Where: e.Where}
	}
	return c.report(err, Statement{})
}

type loadConn struct{ conn *pgconn.PgConn }

func (c loadConn) Query(ctx context.Context, sql string) (string, error) {
	results, err := c.conn.Exec(ctx, sql).ReadAll()
	if err != nil || len(results[0].Rows) == 0 {
		return "", withState(err)
	}
	return string(results[0].Rows[0][0]), nil
}

func (c loadConn) Copy(ctx context.Context, sql string, data io.Reader) (int64, error) {
	tag, err := c.conn.CopyFrom(ctx, data, sql)
	return tag.RowsAffected(), withState(err)
}

func withState(err error) error {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return &pgerr.Error{Code: pgerr.Code(e.Code), Message: e.Message, Detail: e.Detail, Hint: e.Hint, Where: e.Where}
	}
	return err
}
