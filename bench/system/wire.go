package system

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgproto3"
)

// wire is a system that speaks PostgreSQL's protocol.
type wire struct {
	kind   Kind
	config *pgconn.Config
}

// OpenWire reaches Terrace or PostgreSQL at url. It works in a database of its
// own, which it creates if need be.
func OpenWire(ctx context.Context, kind Kind, url string) (Server, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.RuntimeParams["TimeZone"] = "UTC"
	// A query that is given up must also stop on the server, or it slows the next.
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: time.Minute}
	}
	w := wire{kind, config}
	conn, err := w.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return w.As(Login{Database: Database}), Ensure(ctx, conn, "CREATE DATABASE "+Database)
}

func (w wire) As(login Login) Server {
	config := w.config.Copy()
	login = login.over(Login{Database: config.Database, Role: config.User, Password: config.Password})
	config.Database, config.User, config.Password = login.Database, login.Role, login.Password
	if login.Tenant != "" {
		config.RuntimeParams["terrace.tenant"] = login.Tenant
	}
	return wire{w.kind, config}
}

func (w wire) Kind() Kind { return w.kind }

func (wire) Close() error { return nil }

func (w wire) Connect(ctx context.Context) (Conn, error) {
	conn, err := pgconn.ConnectConfig(ctx, w.config)
	return &wireConn{conn: conn}, err
}

type wireConn struct {
	conn     *pgconn.PgConn
	prepared int
	// prefix goes before each query.
	prefix string
}

func (c *wireConn) Close() error { return c.conn.Close(context.Background()) }

func (c *wireConn) Abandon(sql string, after time.Duration) error {
	defer c.conn.Conn().Close()
	defer time.Sleep(after)
	c.conn.Frontend().SendQuery(&pgproto3.Query{String: sql})
	return c.conn.Frontend().Flush()
}

func (c *wireConn) SetTenant(tenant string) { c.prefix = "SET terrace.tenant = " + Quote(tenant) + ";" }

func (c *wireConn) Query(ctx context.Context, sql string, answer *Answer) error {
	results := c.conn.Exec(ctx, c.prefix+sql)
	for answer != nil && results.NextResult() {
		if err := readRows(results.ResultReader(), answer); err != nil {
			_ = results.Close()
			return err
		}
	}
	return results.Close()
}

func (c *wireConn) Prepare(ctx context.Context, sql string) (Statement, error) {
	c.prepared++
	statement, err := c.conn.Prepare(ctx, fmt.Sprint("s", c.prepared), sql, nil)
	if err != nil {
		return nil, err
	}
	values := make([][]byte, len(statement.ParamOIDs))
	return func(ctx context.Context, arguments []Argument, answer *Answer) error {
		for i, argument := range arguments {
			values[i] = argument.AppendText(values[i][:0])
		}
		return readRows(c.conn.ExecStatement(ctx, statement, values, nil, nil), answer)
	}, nil
}

func readRows(reader *pgconn.ResultReader, answer *Answer) error {
	for answer != nil && reader.NextRow() {
		row := make([]string, len(reader.Values()))
		for i, value := range reader.Values() {
			if row[i] = string(value); value == nil {
				row[i] = null
			}
		}
		*answer = append(*answer, row)
	}
	_, err := reader.Close()
	return err
}

func (c *wireConn) Load(ctx context.Context, table, path string) error {
	return c.Copy(ctx, table, path, "FORMAT csv")
}

func (c *wireConn) Copy(ctx context.Context, table, path, options string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = c.conn.CopyFrom(ctx, file, "COPY "+table+" FROM STDIN ("+options+")")
	return err
}
