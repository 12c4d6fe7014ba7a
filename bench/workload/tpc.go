package workload

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/terrace/terrace/bench/system"
)

// tpc is a suite at one scale.
type tpc struct {
	*suite
	scale float64
	dir   string
	// ddl has a CREATE TABLE for each table.
	ddl     []string
	queries []query
}

// TPCH measures queries derived from TPC-H.
func (b *Bench) TPCH(ctx context.Context) error { return b.timeSuite(ctx, &tpch) }

// TPCDS measures queries derived from TPC-DS.
func (b *Bench) TPCDS(ctx context.Context) error { return b.timeSuite(ctx, &tpcds) }

func (b *Bench) timeSuite(ctx context.Context, s *suite) error {
	t, err := b.openTPC(ctx, s)
	if err != nil {
		return err
	}
	return b.timeQueries(ctx, t.heading(), t.queries)
}

func (t *tpc) heading() string { return fmt.Sprintf("Derived from %s at scale %v", t.title, t.scale) }

// openTPC makes the files and loads them.
func (b *Bench) openTPC(ctx context.Context, s *suite) (*tpc, error) {
	t, err := b.makeTPC(ctx, s)
	if err != nil {
		return nil, err
	}
	return t, b.load(ctx, t)
}

func (b *Bench) makeTPC(ctx context.Context, s *suite) (*tpc, error) {
	t := &tpc{suite: s, scale: b.Scale, dir: b.Dir}
	if err := withDuckDB(ctx, "", func(conn system.Conn) error { return t.generate(ctx, conn, b.Queries) }); err != nil {
		return nil, fmt.Errorf("generating %s: %w", s.title, err)
	}
	return t, nil
}

func (t *tpc) generate(ctx context.Context, conn system.Conn, numbers []int) error {
	if err := t.readQueries(ctx, conn, numbers); err != nil {
		return err
	}
	if err := t.readSchema(ctx, conn); err != nil {
		return err
	}
	// The tables stay empty unless a file is missing.
	fill := sync.OnceValue(func() error { return system.Exec(ctx, conn, t.call(t.scale)) })
	for _, table := range t.tables {
		err := generate(t.file(table.name), func(path string) error {
			if err := fill(); err != nil {
				return err
			}
			return system.Exec(ctx, conn, fmt.Sprintf("COPY %s TO %s (FORMAT csv, HEADER false)", table.name, system.Quote(path)))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *tpc) call(scale float64) string {
	return fmt.Sprintf("CALL %s(sf = %v, overwrite = true)", t.generator, scale)
}

func (t *tpc) readQueries(ctx context.Context, conn system.Conn, numbers []int) (err error) {
	var texts system.Answer
	if err := conn.Query(ctx, "SELECT query FROM "+t.name+"_queries() ORDER BY query_nr", &texts); err != nil {
		return err
	}
	for i, text := range texts {
		t.queries = append(t.queries, query{number: i + 1, sql: strings.Trim(text[0], "; \n"), tied: slices.Contains(t.tied, i+1), halves: slices.Contains(t.halves, i+1)})
	}
	t.queries, err = chosen(t.queries, numbers)
	return err
}

func (t *tpc) readSchema(ctx context.Context, conn system.Conn) error {
	if err := system.Exec(ctx, conn, t.call(0)); err != nil {
		return err
	}
	constraint := " NOT NULL"
	if t.nullable {
		constraint = ""
	}
	for _, table := range t.tables {
		var columns system.Answer
		err := conn.Query(ctx, `SELECT string_agg(column_name || ' ' || data_type || `+system.Quote(constraint)+`, ', ' ORDER BY column_index)
			FROM duckdb_columns() WHERE table_name = `+system.Quote(table.name), &columns)
		if err != nil {
			return err
		}
		t.ddl = append(t.ddl, fmt.Sprintf("CREATE TABLE %s (%s, PRIMARY KEY (%s))", table.name, columns[0][0], table.key))
	}
	return nil
}

// The suites have a table's name in common, so a system holds one at a time.
func (t *tpc) identity() (name, size string) { return "tpc", fmt.Sprint(t.name, " ", t.scale) }

func (t *tpc) file(table string) string {
	return filepath.Join(t.dir, fmt.Sprintf("%s-%v-%s.csv", t.name, t.scale, table))
}

func (t *tpc) load(ctx context.Context, kind system.Kind, conn system.Conn) error {
	for i, table := range t.tables {
		if err := system.Exec(ctx, conn, "DROP TABLE IF EXISTS "+table.name, t.ddl[i]); err != nil {
			return err
		}
		if err := conn.Load(ctx, table.name, t.file(table.name)); err != nil {
			return fmt.Errorf("%s: %w", table.name, err)
		}
		if err := system.Exec(ctx, conn, afterLoad(kind, table.name)...); err != nil {
			return err
		}
	}
	return nil
}

// afterLoad returns what a system's manual advises once a table is filled.
func afterLoad(kind system.Kind, table string) []string {
	switch kind {
	case system.PostgreSQL:
		return []string{"VACUUM ANALYZE " + table, "CHECKPOINT"}
	case system.DuckDB:
		return []string{"ANALYZE " + table, "CHECKPOINT"}
	case system.ClickHouse:
		return []string{"OPTIMIZE TABLE " + table + " FINAL"}
	default:
		return nil
	}
}
