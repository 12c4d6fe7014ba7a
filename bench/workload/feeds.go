package workload

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/terrace/terrace/bench/system"
)

// FeedParts are the measurements of Feeds, by name.
var FeedParts = map[string]func(*Bench, context.Context, *process) error{
	"backlog": (*Bench).backlog,
	"kafka":   (*Bench).kafka,
	"delay":   (*Bench).delay,
}

// Feeds measures how Terrace follows PostgreSQL and Kafka. Each part gets a new Terrace.
func (b *Bench) Feeds(ctx context.Context) error {
	for _, part := range b.Parts {
		p := b.newProcess(b.Binary, "serve")
		err := p.run(ctx, func() error { return FeedParts[part](b, ctx, p) })
		if p.remove(); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
	}
	return nil
}

// withSource runs a PostgreSQL that publishes pgbench's tables, and the one row of beacon.
func (b *Bench) withSource(ctx context.Context, do func(source postgres, conn system.Conn) error) error {
	settings := []string{"wal_level=logical", "shared_buffers=512MB", "max_wal_size=4GB", "autovacuum=off"}
	return withPostgres(ctx, settings, func(source postgres) error {
		if err := source.pgbench(ctx, "-i", "-s", strconv.Itoa(b.Branches)); err != nil {
			return err
		}
		conn, err := source.Connect(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		if err := system.Exec(ctx, conn, createBeacon, "INSERT INTO beacon VALUES (1, 0)", "CREATE PUBLICATION everything FOR ALL TABLES"); err != nil {
			return err
		}
		return do(source, conn)
	})
}

// The beacon's number shows how far a subscriber has come.
const (
	createBeacon = "CREATE TABLE beacon (id int PRIMARY KEY, n int NOT NULL)"
	readBeacon   = "SELECT coalesce(max(n), -1) FROM beacon"
)

const disable = "ALTER SUBSCRIPTION feed DISABLE"

// subscribe returns once a subscriber has copied the source's tables.
func (b *Bench) subscribe(ctx context.Context, kind system.Kind, conn system.Conn, source postgres) error {
	copied := "SELECT count(*) FROM pg_subscription_rel WHERE srsubstate = 'r'"
	if kind == system.Terrace {
		copied = "SELECT count(*) FROM terrace.subscription_tables WHERE state = 'following'"
	}
	if err := system.Exec(ctx, conn, "CREATE SUBSCRIPTION feed CONNECTION "+system.Quote(source.url)+" PUBLICATION everything"); err != nil {
		return err
	}
	const tables = 5
	return b.await(ctx, conn, copied, tables)
}

// await asks for a number until it has reached a goal.
func (b *Bench) await(ctx context.Context, conn system.Conn, sql string, goal int64) error {
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		n, err := askNumber(ctx, conn, sql)
		if err != nil || n >= goal {
			return err
		}
		if time.Since(start) > b.Timeout {
			return fmt.Errorf("%s gives %d and not %d after %s", sql, n, goal, b.Timeout)
		}
	}
}

func askNumber(ctx context.Context, conn system.Conn, sql string) (int64, error) {
	var answer system.Answer
	if err := conn.Query(ctx, sql, &answer); err != nil {
		return 0, err
	}
	return strconv.ParseInt(answer[0][0], 10, 64)
}

// timed returns the seconds that do takes, and those of the process's CPU time meanwhile.
func (p *process) timed(do func() error) (seconds, cpu float64, err error) {
	rises, err := rise(func() error {
		start := time.Now()
		defer func() { seconds = time.Since(start).Seconds() }()
		return do()
	}, p)
	if err != nil {
		return 0, 0, err
	}
	return seconds, rises[0]["process_cpu_seconds_total"], nil
}
