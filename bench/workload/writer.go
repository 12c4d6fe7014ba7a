package workload

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/terrace/terrace/bench/system"
)

// catchUpBatches is how many batches go into one statement when nothing is timed.
const catchUpBatches = 100

// writer sends the shop's batches to one system, in order.
type writer struct {
	shop       shop
	conn       system.Conn
	onConflict string
	// next is the first batch that the system does not have.
	next int64
	sql  []byte
}

// newWriter goes on from the last batch that the system has, which its highest id tells.
func newWriter(ctx context.Context, s shop, kind system.Kind, conn system.Conn) (*writer, error) {
	var answer system.Answer
	if err := conn.Query(ctx, "SELECT max(id) FROM shop.orders", &answer); err != nil {
		return nil, err
	}
	if len(answer) != 1 {
		return nil, fmt.Errorf("max(id) gave %d rows", len(answer))
	}
	latest, err := strconv.ParseInt(answer[0][0], 10, 64)
	return &writer{shop: s, conn: conn, onConflict: shopDialects[kind].onConflict, next: (latest - s.rows) / batchHalf}, err
}

func (w *writer) upsert(ctx context.Context, orders []order) error {
	w.sql = append(w.sql[:0], "INSERT INTO shop.orders VALUES "...)
	for i, o := range orders {
		if i > 0 {
			w.sql = append(w.sql, ',')
		}
		w.sql = append(o.appendTo(append(w.sql, '('), system.Argument.AppendLiteral), ')')
	}
	w.sql = append(w.sql, w.onConflict...)
	return w.conn.Query(ctx, string(w.sql), nil)
}

// run sends each batch when it is due, or as soon after as the system allows,
// and returns the rows that it upserted within the window.
func (w *writer) run(ctx context.Context, span window) (rows int, err error) {
	for due := time.Now(); ; due = due.Add(time.Second / batchesPerSecond) {
		time.Sleep(time.Until(due))
		orders := w.shop.batch(w.next)
		if err := w.upsert(ctx, orders); err != nil {
			return 0, fmt.Errorf("upserting: %w", err)
		}
		w.next++
		now := time.Now()
		if now.After(span.end) {
			return rows, nil
		}
		if now.After(span.start) {
			rows += len(orders)
		}
	}
}

// catchUp applies the batches before target, many to a statement.
func (w *writer) catchUp(ctx context.Context, target int64) error {
	for w.next < target {
		last := map[int64]order{}
		for end := min(target, w.next+catchUpBatches); w.next < end; w.next++ {
			for _, o := range w.shop.batch(w.next) {
				last[o.id] = o
			}
		}
		if err := w.upsert(ctx, slices.Collect(maps.Values(last))); err != nil {
			return err
		}
	}
	return nil
}

// alignWriters gives every system the batches that any of them has.
func (b *Bench) alignWriters(ctx context.Context, s shop) error {
	var target int64
	advance := func(_ int, kind system.Kind, conn system.Conn) error {
		w, err := newWriter(ctx, s, kind, conn)
		if err != nil {
			return err
		}
		target = max(target, w.next)
		return w.catchUp(ctx, target)
	}
	// The first round finds the target, and the second brings the early systems to it.
	for range 2 {
		if err := b.each(ctx, advance); err != nil {
			return err
		}
	}
	log.Printf("every system has %d orders", s.rows+target*batchHalf)
	return nil
}
