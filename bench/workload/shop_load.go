package workload

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/terrace/terrace/bench/system"
)

// MinRows is the fewest orders with which a week holds a batch's changes.
const MinRows = 5000

// shopDialect is how a system holds the shop, as its manual advises.
type shopDialect struct {
	// create makes shop.orders, and finish runs once the rows are in.
	create, finish []string
	// staging, if set, is the table that the orders are loaded into.
	staging string
	// session runs on each client's connection.
	session []string
	// onConflict turns an INSERT into an upsert.
	onConflict string
	// cascade makes a DROP take with it the views that an interrupted run has left.
	cascade string
}

const (
	createSchema = "CREATE SCHEMA IF NOT EXISTS shop"
	createOrders = `CREATE TABLE shop.orders (tenant int, id bigint, placed_at %s NOT NULL, status text NOT NULL,
		customer int NOT NULL, product int NOT NULL, country text NOT NULL, quantity int NOT NULL,
		total numeric(12,2) NOT NULL, PRIMARY KEY (tenant, id))`
	createView     = "CREATE OR REPLACE VIEW shop.statuses AS SELECT tenant, placed_at, status FROM shop.orders"
	createProducts = "CREATE TABLE shop.products (id int, name text NOT NULL, category text NOT NULL, PRIMARY KEY (id))"
	servingOptions = " WITH (sort_key = 'tenant, placed_at', upsert = true)"
	onConflict     = " ON CONFLICT (tenant, id) DO UPDATE SET status = excluded.status, quantity = excluded.quantity, total = excluded.total"
)

var shopDialects = map[system.Kind]shopDialect{
	system.Terrace: {
		create:  []string{createSchema, fmt.Sprintf(createOrders, "timestamptz") + servingOptions},
		cascade: " CASCADE",
	},
	system.PostgreSQL: {
		create: []string{createSchema, fmt.Sprintf(createOrders, "timestamptz")},
		finish: []string{
			"CREATE INDEX by_time ON shop.orders (tenant, placed_at)", "CLUSTER shop.orders USING by_time",
			"VACUUM ANALYZE shop.orders, shop.products", "CHECKPOINT",
		},
		session:    []string{"SET max_parallel_workers_per_gather = 0"},
		cascade:    " CASCADE",
		onConflict: onConflict,
	},
	// A timestamp without a zone spares DuckDB its slow calendar library.
	system.DuckDB: {
		create:     []string{createSchema, fmt.Sprintf(createOrders, "timestamp"), "CREATE OR REPLACE TEMP TABLE arrivals AS FROM shop.orders"},
		staging:    "arrivals",
		finish:     []string{"INSERT INTO shop.orders FROM arrivals ORDER BY tenant, placed_at", "DROP TABLE arrivals", "ANALYZE", "CHECKPOINT"},
		onConflict: onConflict,
	},
	// An order's time never changes, so it can be part of the key that ClickHouse replaces by.
	system.ClickHouse: {
		create: []string{"CREATE DATABASE IF NOT EXISTS shop", `CREATE TABLE shop.orders (tenant Int32, id Int64,
			placed_at DateTime('UTC'), status LowCardinality(String), customer Int32, product Int32,
			country LowCardinality(String), quantity Int32, total Decimal(12,2), INDEX by_id id TYPE minmax)
			ENGINE = ReplacingMergeTree ORDER BY (tenant, placed_at, id)`},
		finish: []string{"OPTIMIZE TABLE shop.orders FINAL"},
	},
}

// openShop makes the shop's files, loads them, and brings all systems to the same batch.
func (b *Bench) openShop(ctx context.Context) (shop, error) {
	s := shop{rows: b.Rows, dir: b.Dir}
	if err := b.loadShop(ctx, s); err != nil {
		return s, err
	}
	return s, b.alignWriters(ctx, s)
}

// loadShop gives every system the shop's tables, and the view over them.
func (b *Bench) loadShop(ctx context.Context, s shop) error {
	if err := s.generate(); err != nil {
		return err
	}
	if err := b.load(ctx, s); err != nil {
		return err
	}
	return b.each(ctx, func(_ int, _ system.Kind, conn system.Conn) error { return system.Exec(ctx, conn, createView) })
}

func (s shop) generate() error {
	return errors.Join(
		generate(s.file("orders"), writeLines(s.rows, func(dst []byte, id int64) []byte {
			if o := s.order(id); s.has(o) {
				return o.appendTo(dst, system.Argument.AppendText)
			}
			return dst
		})),
		generate(s.file("products"), writeLines(products, func(dst []byte, id int64) []byte {
			d := newDice(id, -3)
			return fmt.Appendf(dst, "%d,Product %d,Category %d", id, id, 1+d.below(categories))
		})))
}

func (s shop) identity() (name, size string) { return "shop", fmt.Sprint(s.rows) }

func (s shop) file(table string) string {
	if s.only != 0 {
		table += fmt.Sprint("-of-", s.only)
	}
	return filepath.Join(s.dir, fmt.Sprintf("shop-%d-%s.csv", s.rows, table))
}

func (s shop) load(ctx context.Context, kind system.Kind, conn system.Conn) error {
	dialect := shopDialects[kind]
	ddl := append([]string{"DROP VIEW IF EXISTS shop.statuses", "DROP TABLE IF EXISTS shop.orders" + dialect.cascade, "DROP TABLE IF EXISTS shop.products"}, dialect.create...)
	if err := system.Exec(ctx, conn, append(ddl, createProducts)...); err != nil {
		return err
	}
	if err := conn.Load(ctx, "shop.products", s.file("products")); err != nil {
		return err
	}
	if err := conn.Load(ctx, cmp.Or(dialect.staging, "shop.orders"), s.file("orders")); err != nil {
		return err
	}
	return system.Exec(ctx, conn, dialect.finish...)
}

// writeLines returns a writer of a file with a line for each id from 1 to count,
// unless that line is empty.
func writeLines(count int64, appendLine func(dst []byte, id int64) []byte) func(path string) error {
	return func(path string) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		w := bufio.NewWriterSize(file, 1<<20)
		for id := range count {
			if line := appendLine(w.AvailableBuffer(), id+1); len(line) > 0 {
				_, _ = w.Write(append(line, '\n')) // Flush reports a failure.
			}
		}
		return errors.Join(w.Flush(), file.Close())
	}
}
