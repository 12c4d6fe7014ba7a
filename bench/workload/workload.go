// Package workload makes the benchmarks' data, measures each system in turn,
// checks that their answers agree, and writes the figures as Markdown. It
// assumes that nothing else runs on the machine.
package workload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/terrace/terrace/bench/system"
)

// Bench is what to run, and on what.
type Bench struct {
	// Systems are measured in this order. Ratios are those of the first to the others.
	Systems []system.System
	// HTTP, unless nil, is another door of the Terrace among them.
	HTTP system.Server
	// Command, unless nil, is the command line of that Terrace.
	Command system.System
	// Out receives the report.
	Out io.Writer
	// Dir keeps generated files between runs.
	Dir string
	// Reuse leaves a system's data in place if it is of the right size.
	Reuse bool

	// Rows is the number of orders in the serving workload.
	Rows int64
	// Events is the number of web events.
	Events int64
	// Tickets is the number of the help desk's tickets.
	Tickets int64
	// Clients lists the numbers of concurrent clients to measure.
	Clients []int
	// Modes lists the ways of sending queries to measure.
	Modes []Mode
	// Writer upserts orders while the clients run.
	Writer bool
	// Duration is the length of one measurement.
	Duration time.Duration

	// Scale is the scale factor of TPC-H.
	Scale float64
	// Queries lists the queries to run by number; none means all.
	Queries []int
	// Timeout is when such a query is given up.
	Timeout time.Duration

	// Binary is the terrace command, for the workloads that start it themselves.
	Binary string
	// Script starts etcd and S3 for a cluster.
	Script string
	// Loads is how often Loading takes each measurement.
	Loads int
	// Databases is how many Idle creates.
	Databases int

	// Parts lists the FeedParts to measure.
	Parts []string
	// Branches is pgbench's scale, and Transactions its backlog.
	Branches, Transactions int
	// Records is how many a topic gets.
	Records int64
}

// dataset is tables that a workload needs.
type dataset interface {
	// identity returns a name that is fit for a table, and a size.
	identity() (name, size string)
	// load replaces the tables.
	load(ctx context.Context, kind system.Kind, conn system.Conn) error
}

// each calls do with a connection to each system in turn.
func (b *Bench) each(ctx context.Context, do func(i int, kind system.Kind, conn system.Conn) error) error {
	for i, s := range b.Systems {
		conn, err := s.Connect(ctx)
		if err == nil {
			err = errors.Join(do(i, s.Kind(), conn), conn.Close())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.Kind(), err)
		}
	}
	return nil
}

// withDuckDB calls do with a connection to a DuckDB of its own: on a file or, for "", in memory.
func withDuckDB(ctx context.Context, path string, do func(system.Conn) error) error {
	db, err := system.OpenDuckDB(path)
	if err != nil {
		return err
	}
	conn, err := db.Connect(ctx)
	if err == nil {
		err = errors.Join(do(conn), conn.Close())
	}
	return errors.Join(err, db.Close())
}

// load gives every system the data. A table of one row records a finished load.
func (b *Bench) load(ctx context.Context, data dataset) error {
	name, size := data.identity()
	record := "loaded_" + name
	return b.each(ctx, func(_ int, kind system.Kind, conn system.Conn) error {
		var held system.Answer
		if b.Reuse && conn.Query(ctx, "SELECT size FROM "+record, &held) == nil && held.Differs(system.Answer{{size}}) == nil {
			return nil
		}
		if err := system.Exec(ctx, conn, "DROP TABLE IF EXISTS "+record); err != nil {
			return err
		}
		start := time.Now()
		if err := data.load(ctx, kind, conn); err != nil {
			return fmt.Errorf("loading %s: %w", name, err)
		}
		log.Printf("%s: loaded %s in %.1f s", kind, name, time.Since(start).Seconds())
		return system.Exec(ctx, conn,
			"CREATE TABLE "+record+" (size text, PRIMARY KEY (size))",
			"INSERT INTO "+record+" VALUES ("+system.Quote(size)+")")
	})
}

// generate has write make a file unless it exists. The file appears whole or not at all.
func generate(path string, write func(path string) error) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	log.Printf("generating %s", path)
	if err := write(path + ".part"); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
