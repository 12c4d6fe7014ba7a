package workload

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

const (
	analysts = 2
	// probePause is the time between an answer to the short query and the next one.
	probePause = 2 * time.Millisecond
)

// Mixed measures the dashboard's lookup of one order, alone and while other
// clients run TPC-H without pause.
func (b *Bench) Mixed(ctx context.Context) error {
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	t, err := b.openTPC(ctx, &tpch)
	if err != nil {
		return err
	}
	report := table{{"System", "TPC-H clients", "TPC-H queries/s", "Lookups", "p50 ms", "p99 ms", "Longest ms"}}
	err = b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		c, err := newClient(ctx, s, kind, conn, Literals, 0)
		if err != nil {
			return err
		}
		for _, busy := range []int{0, analysts} {
			times, finished, err := b.mix(ctx, b.Systems[i], c, t.queries, busy)
			if err != nil {
				return err
			}
			report.add(string(kind), fmt.Sprint(busy), figure(b.rate(finished)), fmt.Sprint(len(times)),
				figure(times.quantile(0.5)), figure(times.quantile(0.99)), figure(times.quantile(1)))
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("One of %d orders by its key, beside queries derived from TPC-H at scale %v:", b.Rows, b.Scale), report)
	return nil
}

// mix returns the lookups' latencies, and how many TPC-H queries the busy clients finished meanwhile.
func (b *Bench) mix(ctx context.Context, target system.System, c *client, queries []query, busy int) (latencies, int, error) {
	var (
		group    errgroup.Group
		times    latencies
		finished atomic.Int64
	)
	span := b.newWindow()
	startAnalysts(ctx, &group, target, queries, busy, span, &finished)
	group.Go(func() (err error) {
		times, err = c.probe(ctx, span)
		return err
	})
	err := group.Wait()
	return times, int(finished.Load()), err
}

func startAnalysts(ctx context.Context, group *errgroup.Group, target system.System, queries []query, busy int, span window, finished *atomic.Int64) {
	for i := range busy {
		// The clients start at different queries.
		first := i * len(queries) / busy
		group.Go(func() error {
			return analyze(ctx, target, slices.Concat(queries[first:], queries[:first]), span, finished)
		})
	}
}

// analyze runs the queries over and over until the window ends.
func analyze(ctx context.Context, target system.System, queries []query, span window, finished *atomic.Int64) error {
	conn, err := target.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithDeadline(ctx, span.end)
	defer cancel()
	for turn := 0; ; turn++ {
		q := queries[turn%len(queries)]
		err := conn.Query(ctx, q.sql, nil)
		switch now := time.Now(); {
		case !now.Before(span.end):
			return nil
		case err != nil:
			return fmt.Errorf("query %d: %w", q.number, err)
		case now.After(span.start):
			finished.Add(1)
		}
	}
}

func (c *client) probe(ctx context.Context, span window) (latencies, error) {
	lookup := slices.IndexFunc(panels, func(p panel) bool { return p.name == oneOrder })
	return c.probeWith(ctx, span, func() int { return lookup })
}

// probeWith asks the panels that next picks, with a pause after each.
func (c *client) probeWith(ctx context.Context, span window, next func() int) (latencies, error) {
	var times latencies
	for start := time.Now(); start.Before(span.end); start = time.Now() {
		if err := c.ask(ctx, next(), nil); err != nil {
			return nil, err
		}
		if start.After(span.start) {
			times.add(time.Since(start))
		}
		time.Sleep(probePause)
	}
	return times, nil
}
