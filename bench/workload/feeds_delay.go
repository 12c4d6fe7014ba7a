package workload

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

const (
	// pgbenchRate is the source's other transactions a second.
	pgbenchRate = 1000
	beaconGap   = 10 * time.Millisecond
)

// delay measures how long a change takes to show, while Terrace serves dashboards.
func (b *Bench) delay(ctx context.Context, p *process) error {
	b = b.on(p)
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	report := table{{"Clients", "Queries a second", "Changes timed", "p50, ms", "p99, ms", "Longest, ms"}}
	err = b.withSource(ctx, func(source postgres, atSource system.Conn) error {
		return p.with(ctx, func(conn system.Conn) error {
			w, err := newWriter(ctx, s, system.Terrace, conn)
			if err == nil {
				err = b.subscribe(ctx, system.Terrace, conn, source)
			}
			for i := 0; i < len(b.Clients) && err == nil; i++ {
				var (
					group  errgroup.Group
					result served
					delays latencies
				)
				span := b.newWindow()
				seconds := strconv.Itoa(int(math.Ceil(time.Until(span.end).Seconds())))
				group.Go(func() error {
					return source.pgbench(ctx, "-n", "-M", "prepared", "-R", strconv.Itoa(pgbenchRate), "-T", seconds)
				})
				group.Go(func() (err error) {
					result, err = b.serve(ctx, p.server, w, setting{Literals, b.Clients[i]})
					return err
				})
				group.Go(func() error {
					return p.with(ctx, func(watcher system.Conn) (err error) {
						delays, err = b.timeBeacon(ctx, span, atSource, watcher)
						return err
					})
				})
				err = group.Wait()
				report.add(strconv.Itoa(b.Clients[i]), figure(b.rate(len(result.all))), strconv.Itoa(len(delays)),
					figure(delays.quantile(0.5)), figure(delays.quantile(0.99)), figure(delays.quantile(1)))
			}
			return cmp.Or(err, system.Exec(ctx, conn, disable))
		})
	})
	if err == nil {
		b.print(fmt.Sprintf("From sending a change to PostgreSQL until Terrace shows it, beside %d transactions of pgbench a second, while serving %d orders:",
			pgbenchRate, s.rows), report)
	}
	return err
}

// timeBeacon raises the beacon at a steady pace, whether or not the last change has shown.
func (b *Bench) timeBeacon(ctx context.Context, span window, atSource, watcher system.Conn) (delays latencies, err error) {
	n, err := askNumber(ctx, atSource, readBeacon)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	sent := make(chan time.Time, time.Until(span.end)/beaconGap+1)
	group.Go(func() error {
		defer close(sent)
		_, err := span.drive(float64(time.Second/beaconGap), 1, func(int) error {
			sent <- time.Now()
			return system.Exec(ctx, atSource, "UPDATE beacon SET n = n + 1")
		})
		return err
	})
	var shown int64
	for start := range sent {
		for n++; shown < n && err == nil; {
			if shown, err = askNumber(ctx, watcher, readBeacon); shown < n {
				time.Sleep(time.Millisecond)
			}
			if time.Since(start) > b.Timeout {
				err = fmt.Errorf("a change has not shown after %s", b.Timeout)
			}
		}
		if start.After(span.start) {
			delays.add(time.Since(start))
		}
	}
	return delays, cmp.Or(group.Wait(), err)
}
