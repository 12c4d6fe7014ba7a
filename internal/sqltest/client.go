package sqltest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

var copyTo = regexp.MustCompile(`(?is)^COPY\b.*\bTO STDOUT\b`)

// Client runs statements on one connection.
type Client struct {
	// Extended sends statements by the extended protocol, and checks that each
	// query gives the same values in binary as in text.
	Extended bool

	conn  *pgconn.PgConn
	types *pgtype.Map
}

// Connect opens a connection to a database of the server at url, in the time zone UTC.
func Connect(ctx context.Context, url, database string) (*Client, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	if database != "" {
		config.Database = database
	}
	config.RuntimeParams["TimeZone"] = "UTC"
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Client{conn: conn, types: pgtype.NewMap()}, nil
}

// Close ends the connection.
func (c *Client) Close() error { return c.conn.Close(context.Background()) }

// InTransaction reports whether a transaction block is open.
func (c *Client) InTransaction() bool { return c.conn.TxStatus() != 'I' }

// Exec runs SQL whose answer does not matter, as long as it is no error.
func (c *Client) Exec(ctx context.Context, sql string) error {
	return c.conn.Exec(ctx, sql).Close()
}

// Outcome is what a server made of a statement.
type Outcome struct {
	// Answer is the rows, the command tag or the SQLSTATE, as a script holds them.
	Answer []string
	// Refusal is the server's error in full, if the answer is one.
	Refusal *pgconn.PgError
}

// String returns the answer and the text of any error, for a failure's report.
func (o Outcome) String() string {
	text := strings.Join(o.Answer, "\n")
	if o.Refusal != nil {
		text += ": " + o.Refusal.Message
	}
	return text
}

// Run sends a statement. An error from the server is an outcome; the returned
// error is one of the connection or the protocol.
func (c *Client) Run(ctx context.Context, s Statement) (Outcome, error) {
	answer, err := c.answer(ctx, s)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return Outcome{renderError(refusal, s.Positions), refusal}, nil
	}
	return Outcome{Answer: answer}, err
}

func (c *Client) answer(ctx context.Context, s Statement) ([]string, error) {
	switch {
	case copyFrom.MatchString(s.SQL):
		tag, err := c.conn.CopyFrom(ctx, strings.NewReader(s.Data), s.SQL)
		return []string{tag.String()}, err
	case copyTo.MatchString(s.SQL):
		return c.copyOut(ctx, s.SQL)
	case c.Extended:
		return c.extended(ctx, s)
	default:
		return c.simple(ctx, s.SQL)
	}
}

func (c *Client) copyOut(ctx context.Context, sql string) ([]string, error) {
	var data strings.Builder
	tag, err := c.conn.CopyTo(ctx, &data, sql)
	var rows []string
	for line := range strings.Lines(data.String()) {
		rows = append(rows, quoteIfUnclear(strings.TrimSuffix(line, "\n")))
	}
	return append(abridge(rows, orderedAt(sql, 1)), tag.String()), err
}

func (c *Client) simple(ctx context.Context, sql string) ([]string, error) {
	var answer []string
	results := c.conn.Exec(ctx, sql)
	for results.NextResult() {
		answer = append(answer, c.renderResult(read(results.ResultReader()), orderedAt(sql, 0))...)
	}
	return answer, results.Close()
}

func (c *Client) extended(ctx context.Context, s Statement) ([]string, error) {
	text := read(c.conn.ExecParams(ctx, s.SQL, nil, nil, nil, nil))
	if text.Err != nil {
		return nil, text.Err
	}
	answer := c.renderResult(text, orderedAt(s.SQL, 0))
	if !s.IsQuery() {
		return answer, nil
	}
	binary := read(c.conn.ExecParams(ctx, s.SQL, nil, nil, nil, []int16{pgtype.BinaryFormatCode}))
	if binary.Err != nil {
		return nil, binary.Err
	}
	if err := c.sameValues(text, binary); err != nil {
		answer = append(answer, fmt.Sprint("binary results: ", err))
	}
	return answer, nil
}

// read is ResultReader.Read, but keeps the columns of a result without rows.
func read(reader *pgconn.ResultReader) *pgconn.Result {
	fields := append([]pgconn.FieldDescription(nil), reader.FieldDescriptions()...)
	result := reader.Read()
	result.FieldDescriptions = fields
	return result
}
