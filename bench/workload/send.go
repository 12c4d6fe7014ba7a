package workload

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	sentRows = 1_000_000
	sendRuns = 5
	// The id comes first, since answers are sorted by their first values.
	sendQuery = "SELECT id, tenant, placed_at, status, customer, product, country, quantity, total FROM shop.orders"
)

// Send measures the time until a client has received a whole table of orders.
func (b *Bench) Send(ctx context.Context) error {
	s := shop{rows: min(b.Rows, sentRows), dir: b.Dir}
	if err := errors.Join(b.loadShop(ctx, s), b.alignWriters(ctx, s)); err != nil {
		return err
	}
	var answers agreement
	report := table{{"Mode", "System", "ms", "Over the first system"}}
	for _, mode := range b.Modes {
		var first float64
		for i, target := range b.Systems {
			best, answer, err := b.timeSend(ctx, target, mode)
			if errors.Is(err, errors.ErrUnsupported) {
				continue
			} else if err != nil {
				return fmt.Errorf("%s: %w", target.Kind(), err)
			}
			if i == 0 {
				first = best
			}
			answers.add("all orders", target.Kind(), answer)
			report.add(string(mode), string(target.Kind()), figure(best), figure(best/first))
		}
	}
	b.print(fmt.Sprintf("Sending %d rows of nine columns as text, best of %d runs:", s.rows, sendRuns), report)
	return answers.report(b.Out)
}

// timeSend returns the best time of runs that keep no row, and the answer of one more.
func (b *Bench) timeSend(ctx context.Context, target system.System, mode Mode) (best float64, answer system.Answer, _ error) {
	conn, err := b.connect(ctx, target, mode)
	if err != nil {
		return 0, nil, err
	}
	defer conn.Close()
	send := func(ctx context.Context, _ []system.Argument, answer *system.Answer) error {
		return conn.Query(ctx, sendQuery, answer)
	}
	if mode == Prepared {
		if send, err = conn.Prepare(ctx, sendQuery); err != nil {
			return 0, nil, err
		}
	}
	var runs latencies
	for range sendRuns {
		start := time.Now()
		if err := send(ctx, nil, nil); err != nil {
			return 0, nil, err
		}
		runs.add(time.Since(start))
	}
	err = send(ctx, nil, &answer)
	answer.Sort()
	return slices.Min(runs), answer, err
}
