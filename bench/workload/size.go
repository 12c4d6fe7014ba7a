package workload

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/terrace/terrace/bench/system"
)

// Size measures the bytes that hold each workload's tables after a checkpoint
// and a stop: Terrace's directory without its cache, and DuckDB's file.
func (b *Bench) Size(ctx context.Context) error {
	s, e := shop{rows: b.Rows, dir: b.Dir}, events{rows: b.Events, dir: b.Dir}
	h, hErr := b.makeTPC(ctx, &tpch)
	ds, dsErr := b.makeTPC(ctx, &tpcds)
	if err := errors.Join(hErr, dsErr, s.generate(), e.generate()); err != nil {
		return err
	}
	var answers agreement
	report := table{{"Tables", "Terrace", "DuckDB", "Terrace / DuckDB"}}
	for _, set := range []struct {
		title  string
		data   dataset
		digest string
	}{
		{fmt.Sprint(s.rows, " orders"), s, ordersDigest},
		{fmt.Sprint(e.rows, " web events"), e, eventsDigest},
		{h.heading(), h, lineitemDigest},
		{ds.heading(), ds, "SELECT count(*), sum(ss_quantity), sum(ss_net_paid) FROM store_sales"},
	} {
		terrace, duckDB, err := b.weigh(ctx, func(kind system.Kind, conn system.Conn) error {
			if err := set.data.load(ctx, kind, conn); err != nil {
				return err
			}
			return errors.Join(system.Exec(ctx, conn, "CHECKPOINT"), answers.ask(ctx, set.title, kind, conn, set.digest))
		})
		if err != nil {
			return fmt.Errorf("%s: %w", set.title, err)
		}
		report.add(set.title, figure(terrace/1e6), figure(duckDB/1e6), figure(terrace/duckDB))
	}
	b.print("Bytes stored, the column cache aside, in MB:", report)
	return answers.report(b.Out)
}

// weigh returns the bytes that a new Terrace and a new DuckDB hold after fill.
func (b *Bench) weigh(ctx context.Context, fill func(system.Kind, system.Conn) error) (terrace, duckDB float64, _ error) {
	p := b.newProcess(b.Binary, "serve")
	defer p.remove()
	if err := p.session(ctx, func(conn system.Conn) error { return fill(system.Terrace, conn) }); err != nil {
		return 0, 0, err
	}
	dropErr := p.dropCache()
	directory, walkErr := bytesIn(p.dir)
	file, err := b.withNewDuckDB(ctx, func(conn system.Conn) error { return fill(system.DuckDB, conn) })
	return float64(directory), float64(file), errors.Join(dropErr, walkErr, err)
}

// bytesIn returns the size of a file, or of all files in a directory.
func bytesIn(root string) (size int64, err error) {
	err = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil // A server has deleted it meanwhile.
		}
		return err
	})
	return size, err
}
