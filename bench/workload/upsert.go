package workload

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	// batchesInUpsert of the shop's batches make a statement of about 1,000 rows.
	batchesInUpsert = 10
	// ordersForUpsert sets the work: a statement for so many of the shop's orders.
	ordersForUpsert = 10_000
)

// Upserts measures one client that upserts a tenth as many rows as the shop has,
// 1,000 to a statement. Half are new, and half change recent orders. Every system
// gets the same statements, and the time includes making their text.
func (b *Bench) Upserts(ctx context.Context) error {
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	report := table{{"System", "Rows/s", "p50 ms", "p99 ms"}}
	var rates []float64
	var answers agreement
	err = b.each(ctx, func(_ int, kind system.Kind, conn system.Conn) error {
		w, err := newWriter(ctx, s, kind, conn)
		if err != nil {
			return err
		}
		rate, times, err := w.flood(ctx, max(s.rows/ordersForUpsert, 1))
		if err != nil {
			return err
		}
		log.Printf("%s: %s rows a second", kind, figure(rate))
		report.add(string(kind), figure(rate), figure(times.quantile(0.5)), figure(times.quantile(0.99)))
		// ClickHouse leaves the keys for its readers to resolve.
		if kind != system.ClickHouse {
			rates = append(rates, rate)
		}
		var answer system.Answer
		err = conn.Query(ctx, "SELECT status, count(*), sum(quantity), sum(total) FROM shop.orders GROUP BY status ORDER BY status", &answer)
		answers.add("totals by status", kind, answer)
		return err
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("Upserts into %d orders, 1,000 rows to a statement:", b.Rows), report)
	if len(rates) > 1 {
		fmt.Fprintf(b.Out, "The first is %s times as fast as the best other that resolves keys on write.\n\n", figure(rates[0]/slices.Max(rates[1:])))
	}
	return answers.report(b.Out)
}

// flood sends statements without pause, and returns the rows a second.
func (w *writer) flood(ctx context.Context, statements int64) (rate float64, times latencies, err error) {
	var rows int
	var total time.Duration
	for range statements {
		last := map[int64]order{}
		for end := w.next + batchesInUpsert; w.next < end; w.next++ {
			for _, o := range w.shop.batch(w.next) {
				last[o.id] = o
			}
		}
		orders := slices.Collect(maps.Values(last))
		start := time.Now()
		if err := w.upsert(ctx, orders); err != nil {
			return 0, nil, err
		}
		took := time.Since(start)
		times.add(took)
		rows, total = rows+len(orders), total+took
	}
	return float64(rows) / total.Seconds(), times, nil
}

// WriterCost measures serving without the writer and with it, in turns, so that
// a drift of the machine falls on both alike.
func (b *Bench) WriterCost(ctx context.Context) error {
	const turns = 2
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	at := setting{b.Modes[0], slices.Max(b.Clients)}
	report := table{{"System", "Queries/s without", "Queries/s with", "Ratio", "Upserts/s"}}
	err = b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		w, err := newWriter(ctx, s, kind, conn)
		if err != nil {
			return err
		}
		var queries [2]float64
		var upserts float64
		for turn := range 2 * turns {
			varied := *b
			varied.Writer = turn%2 == 1
			result, err := varied.serve(ctx, b.Systems[i], w, at)
			if err != nil {
				return err
			}
			queries[turn%2] += b.rate(len(result.all)) / turns
			upserts += b.rate(result.upserted) / turns
		}
		report.add(string(kind), figure(queries[0]), figure(queries[1]), figure(queries[1]/queries[0]), figure(upserts))
		return nil
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("Serving %d orders to %d clients (%s), without the writer and with it:", b.Rows, at.clients, at.mode), report)
	return b.checkServing(ctx, s)
}
