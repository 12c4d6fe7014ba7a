package postgres

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

const (
	closeLimit = time.Second
	readBuffer = 256 << 10
)

// mode says whether a connection also takes the commands of replication.
type mode string

const (
	ordinary    mode = "false"
	replication mode = "database"
)

// connection is a session on the source. Its methods return errors by way of translate.
type connection struct {
	*pgconn.PgConn
	inlet *inlet
}

func (s *Source) connect(ctx context.Context, m mode) (connection, error) {
	config := s.config.Copy()
	config.RuntimeParams["replication"] = string(m)
	config.DialFunc = withInlet(config.DialFunc)
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return connection{}, translate(err)
	}
	c := connection{conn, inletOf(conn.Conn())}
	// This is one more of the settings, which a source before version 17 would refuse.
	if err := c.execute(ctx, "SELECT set_config('transaction_timeout', '0', false) WHERE current_setting('transaction_timeout', true) <> '0'"); err != nil {
		c.close()
		return connection{}, err
	}
	return c, nil
}

func (c connection) close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	_ = c.Close(ctx) // The socket is closed either way.
}

func (c connection) execute(ctx context.Context, sql string) error {
	return translate(c.Exec(ctx, sql).Close())
}

// copyTo runs a COPY TO STDOUT, and writes its rows in large pieces.
func (c connection) copyTo(ctx context.Context, w io.Writer, sql string) error {
	buffered := bufio.NewWriterSize(w, readBuffer)
	if _, err := c.CopyTo(ctx, buffered, sql); err != nil {
		return translate(err)
	}
	return translate(buffered.Flush())
}

// query returns the rows of a statement whose one column is JSON.
func query[T any](ctx context.Context, c connection, sql string) (rows []T, err error) {
	results, err := c.Exec(ctx, sql).ReadAll()
	if err != nil {
		return nil, translate(err)
	}
	for _, result := range results {
		for _, row := range result.Rows {
			rows = append(rows, *new(T))
			if len(row) != 1 || json.Unmarshal(row[0], &rows[len(rows)-1]) != nil {
				return nil, pgerr.New(pgerr.ProtocolViolation, "the source gave a malformed description of itself")
			}
		}
	}
	return rows, nil
}

// queryOne is query for the first row, if there is one.
func queryOne[T any](ctx context.Context, c connection, sql string) (row T, found bool, err error) {
	rows, err := query[T](ctx, c, sql)
	if len(rows) == 0 {
		return row, false, err
	}
	return rows[0], true, nil
}

// passing holds the classes and codes of the source's errors that need nobody to end:
// lost connections, conflicts, scarce resources, a slot still in use, and shutdowns.
var passing = []string{"08", "40", "53", "55006", "55P03", "57"}

// translate gives an error of pgconn, which may be nil, a SQLSTATE, and says whether it lasts.
func translate(err error) error {
	if err == nil {
		return nil
	}
	remote, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return pgerr.New(pgerr.ConnectionFailure, "could not talk to the source: %w", err)
	}
	e := pgerr.New(pgerr.Code(remote.Code), "the source reports: %s", remote.Message)
	e.Detail, e.Hint = remote.Detail, remote.Hint
	if slices.ContainsFunc(passing, func(prefix string) bool { return strings.HasPrefix(remote.Code, prefix) }) {
		return e
	}
	return feed.Lasting(e)
}
