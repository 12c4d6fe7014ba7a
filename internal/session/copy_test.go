package session

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

// fileClient keeps the bytes of a COPY TO as they are.
type fileClient struct {
	*conn
	bytes.Buffer
}

func (f *fileClient) CopyOut(int, bool) (io.WriteCloser, error) { return f, nil }

func (*fileClient) Close() error { return nil }

func (c *conn) export(sql string) string {
	c.t.Helper()
	own, file := c.client, &fileClient{conn: c}
	c.client = awaited{file, c.Session}
	defer func() { c.client = own }()
	c.must(sql)
	return file.String()
}

func TestCopyFormats(t *testing.T) {
	c := newConn(t)
	c.must(`create table t (id int primary key, note text, total numeric(8,2), at timestamptz); create table u (id int primary key, note text, total numeric(8,2), at timestamptz);
		insert into t select g, nullif(md5(g::text) || E'"\n', md5('7') || E'"\n'), g / 4.0, '2026-01-01'::timestamptz + g * interval '1 s' from generate_series(1, 20000) g`)
	for _, format := range []string{"json", "ndjson", "parquet"} {
		// A transaction that has written is at the writer, and so is its COPY TO.
		c.must("begin; truncate u")
		var packed strings.Builder
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, c.export("copy (select at, total, id as \"ID\", note from t where id > 100) to stdout (format "+format+")"))
		_ = w.Close()
		c.must("commit")
		c.input = packed.String()
		c.expect("copy u from stdin (format "+format+", compression gzip)", "COPY 19900")
		c.input = c.export("copy (select * from t where id <= 100) to stdout (format " + format + ")")
		c.expect("copy u from stdin (format "+format+")", "COPY 100", "select count(*) from (table t intersect table u) same", "20000; SELECT 1")
	}
}

func TestCopyParquetMatchesNames(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int check (id < 3), n int default 9)")
	c.input = c.export(`copy (select g as id, 1 as other from generate_series(1, 2) g) to stdout (format parquet)`)
	c.expect(
		"copy t (id) from stdin (format parquet)", "42703",
		"copy t from stdin (format parquet, ignore_unknown)", "22P04",
		"copy t (id) from stdin (format parquet, ignore_unknown)", "COPY 2",
		`copy t from stdin (format parquet, keys '["other", "id"]')`, "COPY 2",
		"table t order by 1, 2", "1|1; 1|2; 1|9; 2|9; SELECT 4",
	)
	c.input = c.export(`copy (select 1 as id, 2 as "ID") to stdout (format parquet)`)
	c.expect("copy t (id) from stdin (format parquet)", "42701")
	c.input = c.export(`copy (select generate_series(2, 3) as id) to stdout (format parquet)`)
	if c.expect("copy t (id) from stdin (format parquet)", "23514"); c.err.Where != "COPY t, row 2" {
		t.Errorf("got the context %q", c.err.Where)
	}
	c.input = c.input[:len(c.input)-1]
	c.expect("copy t (id) from stdin (format parquet)", "22P04", "select count(*) from t", "4; SELECT 1")
}
