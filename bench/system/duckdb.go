package system

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // Registers the driver.
)

// duckDBOptions keep DuckDB off the network and make it answer as PostgreSQL does.
const duckDBOptions = "?autoinstall_known_extensions=false&integer_division=true&default_null_order=postgres"

type duckDB struct{ *sql.DB }

// OpenDuckDB opens DuckDB in this process, on a file or, for "", in memory.
func OpenDuckDB(path string) (System, error) {
	db, err := sql.Open("duckdb", path+duckDBOptions)
	return duckDB{db}, err
}

// Quote returns text as a SQL literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func (duckDB) Kind() Kind { return DuckDB }

func (d duckDB) Connect(ctx context.Context) (Conn, error) {
	conn, err := d.Conn(ctx)
	return duckDBConn{conn}, err
}

type duckDBConn struct{ *sql.Conn }

func (c duckDBConn) Query(ctx context.Context, text string, answer *Answer) error {
	rows, err := c.QueryContext(ctx, text)
	if err != nil {
		return err
	}
	return scanRows(rows, answer)
}

func (c duckDBConn) Prepare(ctx context.Context, text string) (Statement, error) {
	statement, err := c.PrepareContext(ctx, text)
	if err != nil {
		return nil, err
	}
	var values []any
	return func(ctx context.Context, arguments []Argument, answer *Answer) error {
		values = values[:0]
		for _, argument := range arguments {
			values = append(values, argument.driverValue())
		}
		rows, err := statement.QueryContext(ctx, values...)
		if err != nil {
			return err
		}
		return scanRows(rows, answer)
	}, nil
}

func (c duckDBConn) Load(ctx context.Context, table, path string) error {
	return c.Copy(ctx, table, path, "FORMAT csv, HEADER false, ALLOW_QUOTED_NULLS false")
}

func (c duckDBConn) Copy(ctx context.Context, table, path, options string) error {
	return Exec(ctx, c, "COPY "+table+" FROM "+Quote(path)+" ("+options+")")
}

func scanRows(rows *sql.Rows, answer *Answer) error {
	defer rows.Close()
	for rows.Next() {
		if answer == nil {
			continue
		}
		row, err := scanRow(rows)
		if err != nil {
			return err
		}
		*answer = append(*answer, row)
	}
	return rows.Err()
}

func scanRow(rows *sql.Rows) ([]string, error) {
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	row, targets := make([]string, len(columns)), make([]any, len(columns))
	for i := range row {
		targets[i] = (*cell)(&row[i])
	}
	return row, rows.Scan(targets...)
}

// cell takes a value of any type as text.
type cell string

func (c *cell) Scan(value any) error {
	switch v := value.(type) {
	case nil:
		*c = null
	case time.Time:
		*c = cell(v.UTC().Format(time.DateTime))
	case float64:
		// Always more places than an exact number has, which marks it as rounded.
		*c = cell(strconv.FormatFloat(v, 'f', 20, 64))
	default:
		*c = cell(fmt.Sprint(v))
	}
	return nil
}
