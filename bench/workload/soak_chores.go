package workload

import (
	"context"
	"fmt"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	// keptOrders is how many new orders stay, so that the table does not grow.
	keptOrders = 300_000
	// patience is how long a long statement runs before it is cancelled or abandoned.
	patience = 20 * time.Millisecond
	// endless outlasts any patience, and holds memory.
	endless = "SELECT count(DISTINCT a.id::text || b.name) FROM shop.orders a, shop.products b"
)

// A chore is something that happens again and again beside the dashboards.
type chore struct {
	name     string
	interval time.Duration
	do       func(ctx context.Context, conn system.Conn) error
}

func (c chore) repeat(ctx context.Context, server system.Server) error {
	conn, err := server.Connect(ctx)
	if err == nil {
		defer conn.Close()
		err = every(ctx, c.interval, func(ctx context.Context) error { return c.do(ctx, conn) })
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	return nil
}

func statements(sql ...string) func(context.Context, system.Conn) error {
	return func(ctx context.Context, conn system.Conn) error { return system.Exec(ctx, conn, sql...) }
}

func (s *soak) chores(length time.Duration) []chore {
	return []chore{
		{"upserts", time.Second / batchesPerSecond, s.upserts()},
		{"expiry", 10 * time.Second, statements(fmt.Sprintf(
			"DELETE FROM shop.orders WHERE id > %d AND id <= (SELECT max(id) FROM shop.orders) - %d", s.shop.rows, keptOrders))},
		{"DDL", 2 * time.Second, statements(
			"CREATE TABLE extract AS SELECT * FROM shop.orders WHERE tenant = 200", "ALTER TABLE extract ADD note text DEFAULT 'none'",
			"CREATE INDEX ON extract (customer)", "CREATE VIEW summary AS SELECT note, count(*) FROM extract GROUP BY note", "SELECT * FROM summary",
			"ALTER TABLE shop.products ADD retired boolean", "ALTER TABLE shop.products DROP retired", createView,
			"CREATE TEMP TABLE scratch AS SELECT * FROM summary", "DROP TABLE scratch", "DROP TABLE extract CASCADE")},
		{"cancels", time.Second / 2, s.cancel},
		{"dropped connections", time.Second / 4, s.abandonments()},
		{"backups", length / (3 * soakPeriods), statements("BACKUP TO " + system.Quote(s.backups) + " KEEP 2")},
	}
}

func (s *soak) upserts() func(context.Context, system.Conn) error {
	w := &writer{shop: s.shop}
	return func(ctx context.Context, conn system.Conn) error {
		w.conn, w.next = conn, w.next+1
		return w.upsert(ctx, s.shop.batch(w.next-1))
	}
}

func (s *soak) cancel(ctx context.Context, conn system.Conn) error {
	// As in PostgreSQL, a cancel that overtakes its statement does nothing.
	if err := system.Exec(ctx, conn, "SET statement_timeout = '5s'"); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := conn.Query(ctx, endless, nil); !system.Failed(err, system.QueryCanceled) {
		return fmt.Errorf("a cancelled statement gave %w", err)
	}
	return nil
}

// abandonments leave in the midst of work, of a large result, and of a transaction that holds locks.
func (s *soak) abandonments() func(context.Context, system.Conn) error {
	turn, work := 0, []string{
		endless,
		"SELECT * FROM shop.orders",
		"BEGIN; DELETE FROM shop.products WHERE id < 100; DECLARE c CURSOR FOR SELECT * FROM shop.orders; FETCH 10 FROM c",
		"CREATE TEMP TABLE left_behind AS SELECT * FROM shop.products; PREPARE p AS SELECT * FROM left_behind",
	}
	return func(ctx context.Context, _ system.Conn) error {
		conn, err := s.server.Connect(ctx)
		if err != nil {
			return err
		}
		turn++
		return conn.(system.Abandoner).Abandon(work[turn%len(work)], patience)
	}
}
