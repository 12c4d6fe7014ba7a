package workload

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	ordersDigest = `SELECT count(*), sum(tenant), sum(id % 1000 * quantity), min(placed_at), max(placed_at), count(DISTINCT placed_at),
		sum(length(status)), sum(customer), sum(product), count(DISTINCT country), sum(total) FROM shop.orders`
	lineitemDigest = `SELECT count(*), sum(l_orderkey % 1000 * l_linenumber), sum(l_partkey), sum(l_suppkey), sum(l_quantity), sum(l_extendedprice),
		sum(l_discount), sum(l_tax), count(DISTINCT l_returnflag || l_linestatus), min(l_shipdate), max(l_commitdate), count(DISTINCT l_receiptdate),
		sum(length(l_shipinstruct)), max(l_shipmode), sum(length(l_comment)) FROM lineitem`
)

// A cargo is a keyed table, and the rows to load into it.
type cargo struct {
	title, table string
	// ddl creates the table in any system, and with adds Terrace's options.
	ddl, with string
	// source is a CSV file without a header.
	source string
	// digest is a query that reads every column.
	digest string
}

// A parcel is a cargo's rows in one format.
type parcel struct {
	cargo
	fileFormat
	path string
}

type fileFormat struct{ name, options, contentType string }

var fileFormats = []fileFormat{
	{"csv", "FORMAT csv, HEADER true", "text/csv"},
	{"parquet", "FORMAT parquet", "application/vnd.apache.parquet"},
}

// A door is a way to load a file into a Terrace that runs.
type door func(p *process, ctx context.Context, conn system.Conn, file parcel) error

var loadDoors = []door{(*process).loadByCopy, (*process).loadByHTTP, (*process).loadByCommand}

// Loading measures the time to load a file into an empty table with a primary
// key, up to the commit. Each load has a new Terrace, or a new file of DuckDB's.
func (b *Bench) Loading(ctx context.Context) error {
	parcels, err := b.makeParcels(ctx)
	if err != nil {
		return err
	}
	var answers agreement
	report := table{{"Table", "File", "MB", "DuckDB", "COPY", "HTTP", "terrace load", "DuckDB / COPY", "DuckDB / HTTP", "DuckDB / terrace load"}}
	for _, file := range parcels {
		row, err := b.loadEachWay(ctx, file, &answers)
		if err != nil {
			return fmt.Errorf("%s from %s: %w", file.title, file.name, err)
		}
		log.Print(row)
		report.add(row...)
	}
	b.print(fmt.Sprintf("Loading into a keyed table, in seconds, best of %d:", b.Loads), report)
	return answers.report(b.Out)
}

func (b *Bench) makeParcels(ctx context.Context) (parcels []parcel, _ error) {
	s := shop{rows: b.Rows, dir: b.Dir}
	t, err := b.makeTPC(ctx, &tpch)
	if err = errors.Join(err, s.generate()); err != nil {
		return nil, err
	}
	orders := fmt.Sprintf(createOrders, "timestamp")
	lineitem := t.ddl[slices.IndexFunc(t.tables, func(k keyedTable) bool { return k.name == "lineitem" })]
	for _, c := range []cargo{
		{"orders", "shop.orders", orders, "", s.file("orders"), ordersDigest},
		{"orders, as for serving", "shop.orders", orders, servingOptions, s.file("orders"), ordersDigest},
		{"lineitem", "lineitem", lineitem, "", t.file("lineitem"), lineitemDigest},
	} {
		for _, format := range fileFormats {
			file := parcel{c, format, strings.TrimSuffix(c.source, ".csv") + "-named." + format.name}
			if err := generate(file.path, func(path string) error { return file.write(ctx, path) }); err != nil {
				return nil, err
			}
			parcels = append(parcels, file)
		}
	}
	return parcels, nil
}

// write has DuckDB write the rows in the source's order, with their columns' names.
func (file parcel) write(ctx context.Context, path string) error {
	return withDuckDB(ctx, "", func(conn system.Conn) error {
		return system.Exec(ctx, conn, createSchema, file.ddl, "CREATE TABLE unkeyed AS FROM "+file.table,
			"COPY unkeyed FROM "+system.Quote(file.source)+" (FORMAT csv, HEADER false)",
			"COPY unkeyed TO "+system.Quote(path)+" ("+file.options+")")
	})
}

// loadEachWay returns a row of the report.
func (b *Bench) loadEachWay(ctx context.Context, file parcel, answers *agreement) ([]string, error) {
	info, err := os.Stat(file.path)
	if err != nil {
		return nil, err
	}
	// DuckDB's come first.
	times := make([]latencies, 1+len(loadDoors))
	measure := func(i int, kind system.Kind, conn system.Conn, ddl string, load func() error) error {
		if err := system.Exec(ctx, conn, createSchema, ddl); err != nil {
			return err
		}
		start := time.Now()
		if err := load(); err != nil {
			return fmt.Errorf("%s: %w", kind, err)
		}
		times[i].add(time.Since(start))
		return answers.ask(ctx, file.title, kind, conn, file.digest)
	}
	for run := 0; run < b.Loads && err == nil; run++ {
		_, err = b.withNewDuckDB(ctx, func(conn system.Conn) error {
			return measure(0, system.DuckDB, conn, file.ddl, func() error { return file.copy(ctx, conn) })
		})
		for i := 0; i < len(loadDoors) && err == nil; i++ {
			p := b.newProcess(b.Binary, "serve")
			err = p.session(ctx, func(conn system.Conn) error {
				return measure(1+i, system.Terrace, conn, file.ddl+file.with, func() error { return loadDoors[i](p, ctx, conn, file) })
			})
			p.remove()
		}
	}
	if err != nil {
		return nil, err
	}
	row := []string{file.title, file.name, figure(float64(info.Size()) / 1e6)}
	for _, runs := range times {
		row = append(row, figure(slices.Min(runs)/1000))
	}
	for _, runs := range times[1:] {
		row = append(row, figure(slices.Min(times[0])/slices.Min(runs)))
	}
	return row, nil
}

// withNewDuckDB is withDuckDB on a file that it then deletes. It returns that file's size.
func (b *Bench) withNewDuckDB(ctx context.Context, do func(system.Conn) error) (int64, error) {
	path := filepath.Join(b.Dir, "data-"+rand.Text()+".duckdb")
	defer os.Remove(path)
	if err := withDuckDB(ctx, path, do); err != nil {
		return 0, err
	}
	return bytesIn(path)
}

func (file parcel) copy(ctx context.Context, conn system.Conn) error {
	return conn.(system.Copier).Copy(ctx, file.table, file.path, file.options)
}

func (*process) loadByCopy(ctx context.Context, conn system.Conn, file parcel) error {
	return file.copy(ctx, conn)
}

func (p *process) loadByHTTP(ctx context.Context, _ system.Conn, file parcel) error {
	body, err := os.Open(file.path)
	if err != nil {
		return err
	}
	defer body.Close()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://admin:"+password+"@"+p.http+"/ingest/"+file.table, body)
	if err != nil {
		return err
	}
	if request.ContentLength, err = bytesIn(file.path); err != nil {
		return err
	}
	request.Header = http.Header{"Content-Type": {file.contentType}, "Database": {system.Database}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return err
}

func (p *process) loadByCommand(ctx context.Context, _ system.Conn, file parcel) error {
	command := exec.CommandContext(ctx, p.arguments[0], "load", "--url", "postgres://admin@"+p.wire+"/"+system.Database, file.table, file.path)
	command.Env, command.Stderr = append(os.Environ(), "TERRACE_PASSWORD="+password), os.Stderr
	return command.Run()
}
