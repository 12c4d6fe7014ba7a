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

// TPCHQueries is the number of the last query; the first is 1.
const TPCHQueries = 22

var tpchTables = []struct{ name, key string }{
	{"region", "r_regionkey"}, {"nation", "n_nationkey"}, {"part", "p_partkey"}, {"supplier", "s_suppkey"},
	{"partsupp", "ps_partkey, ps_suppkey"}, {"customer", "c_custkey"}, {"orders", "o_orderkey"}, {"lineitem", "l_orderkey, l_linenumber"},
}

// tpch is data and queries derived from TPC-H, as DuckDB generates them.
type tpch struct {
	scale float64
	dir   string
	// ddl has a CREATE TABLE for each of tpchTables.
	ddl     []string
	queries []tpchQuery
}

type tpchQuery struct {
	number int
	sql    string
}

// openTPCH makes the files and loads them.
func (b *Bench) openTPCH(ctx context.Context) (*tpch, error) {
	t := &tpch{scale: b.Scale, dir: b.Dir}
	if err := t.generate(ctx, b.Queries); err != nil {
		return nil, fmt.Errorf("generating TPC-H: %w", err)
	}
	return t, b.load(ctx, t)
}

func (t *tpch) generate(ctx context.Context, numbers []int) error {
	generator, err := system.OpenDuckDB("")
	if err != nil {
		return err
	}
	defer generator.Close()
	conn, err := generator.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := t.readQueries(ctx, conn, numbers); err != nil {
		return err
	}
	if err := t.readSchema(ctx, conn); err != nil {
		return err
	}
	// The tables stay empty unless a file is missing.
	fill := sync.OnceValue(func() error { return system.Exec(ctx, conn, fmt.Sprintf("CALL dbgen(sf = %v)", t.scale)) })
	for _, table := range tpchTables {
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

func (t *tpch) readQueries(ctx context.Context, conn system.Conn, numbers []int) error {
	var texts system.Answer
	if err := conn.Query(ctx, "SELECT query FROM tpch_queries() ORDER BY query_nr", &texts); err != nil {
		return err
	}
	for i, text := range texts {
		if len(numbers) == 0 || slices.Contains(numbers, i+1) {
			t.queries = append(t.queries, tpchQuery{i + 1, strings.Trim(text[0], "; \n")})
		}
	}
	return nil
}

func (t *tpch) readSchema(ctx context.Context, conn system.Conn) error {
	if err := system.Exec(ctx, conn, "CALL dbgen(sf = 0)"); err != nil {
		return err
	}
	for _, table := range tpchTables {
		var columns system.Answer
		err := conn.Query(ctx, `SELECT string_agg(column_name || ' ' || data_type || ' NOT NULL', ', ' ORDER BY column_index)
			FROM duckdb_columns() WHERE table_name = `+system.Quote(table.name), &columns)
		if err != nil {
			return err
		}
		t.ddl = append(t.ddl, fmt.Sprintf("CREATE TABLE %s (%s, PRIMARY KEY (%s))", table.name, columns[0][0], table.key))
	}
	return nil
}

func (t *tpch) identity() (name, size string) { return "tpch", fmt.Sprint(t.scale) }

func (t *tpch) file(table string) string {
	return filepath.Join(t.dir, fmt.Sprintf("tpch-%v-%s.csv", t.scale, table))
}

func (t *tpch) load(ctx context.Context, kind system.Kind, conn system.Conn) error {
	for i, table := range tpchTables {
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
