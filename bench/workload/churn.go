package workload

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

const (
	churnRounds = 3
	// churnRows is the size of one statement, which spans all tenants.
	churnRows = 20_000
)

// Churn measures serving before and after every order has been replaced three
// times, with no maintenance by hand. The values stay as they were.
func (b *Bench) Churn(ctx context.Context) error {
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	at := setting{b.Modes[0], b.Clients[0]}
	report := table{{"System", "Queries/s before", "Queries/s after", "Ratio", "Rows replaced/s"}}
	err = b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		w, err := newWriter(ctx, s, kind, conn)
		if err != nil {
			return err
		}
		before, err := b.serve(ctx, b.Systems[i], w, at)
		if err != nil {
			return err
		}
		start, rows := time.Now(), s.rows+w.next*batchHalf
		for range churnRounds {
			for id := int64(0); id < rows; id += churnRows {
				sql := fmt.Sprintf("UPDATE shop.orders SET quantity = quantity WHERE id > %d AND id <= %d", id, id+churnRows)
				if err := conn.Query(ctx, sql, nil); err != nil {
					return err
				}
			}
		}
		replaced := float64(churnRounds*rows) / time.Since(start).Seconds()
		after, err := b.serve(ctx, b.Systems[i], w, at)
		x, y := b.rate(len(before.all)), b.rate(len(after.all))
		report.add(string(kind), figure(x), figure(y), figure(y/x), figure(replaced))
		return err
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("Serving %d orders to %d clients (%s), before and after each is replaced three times:", b.Rows, at.clients, at.mode), report)
	return b.checkServing(ctx, s)
}

// Bulk measures how long a small writer and a reader wait at most, while one new
// tenant loads as many rows as the shop has, and while it deletes them.
func (b *Bench) Bulk(ctx context.Context) error {
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	report := table{{"System", "Statement", "Seconds", "Longest upsert ms", "Longest read ms"}}
	err = b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		for _, bulk := range []struct{ name, sql string }{
			{"load", "INSERT INTO shop.orders SELECT 0, id, placed_at, status, customer, product, country, quantity, total FROM shop.orders"},
			{"delete", "DELETE FROM shop.orders WHERE tenant = 0"},
		} {
			start := time.Now()
			writes, reads, err := beside(ctx, s, b.Systems[i], kind, func() error { return conn.Query(ctx, bulk.sql, nil) })
			if err != nil {
				return err
			}
			report.add(string(kind), bulk.name, figure(time.Since(start).Seconds()), figure(writes.quantile(1)), figure(reads.quantile(1)))
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("Beside a statement on %d rows of one tenant:", b.Rows), report)
	return b.checkServing(ctx, s)
}

// beside times the shop's batches and a lookup, each every 10 ms, while work runs.
func beside(ctx context.Context, s shop, target system.System, kind system.Kind, work func() error) (writes, reads latencies, err error) {
	var conns [2]system.Conn
	for i := range conns {
		if conns[i], err = target.Connect(ctx); err != nil {
			return nil, nil, err
		}
		defer conns[i].Close()
	}
	w, err := newWriter(ctx, s, kind, conns[0])
	if err != nil {
		return nil, nil, err
	}
	var group errgroup.Group
	done := make(chan struct{})
	repeat := func(times *latencies, call func() error) {
		group.Go(func() error {
			for {
				start := time.Now()
				if err := call(); err != nil {
					return err
				}
				times.add(time.Since(start))
				select {
				case <-done:
					return nil
				case <-time.After(time.Second / batchesPerSecond):
				}
			}
		})
	}
	repeat(&writes, func() error { return w.catchUp(ctx, w.next+1) })
	repeat(&reads, func() error {
		return conns[1].Query(ctx, fmt.Sprintf("SELECT * FROM shop.orders WHERE tenant = %d AND id = 1", s.order(1).tenant), nil)
	})
	group.Go(func() error {
		defer close(done)
		return work()
	})
	err = group.Wait()
	return writes, reads, err
}
