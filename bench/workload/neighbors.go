package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

const (
	// The quiet tenant has a twentieth of the orders of the noisy one.
	quietTenant   = 20
	quietDatabase = system.Database + "_quiet"
)

// Neighbors measures a quiet tenant's dashboard: alone, while a neighbor floods past
// its quota, and while that runs TPC-H without pause. The neighbor always uses the
// shared table's database. The quiet tenant first has its own, and then shares that table.
func (b *Bench) Neighbors(ctx context.Context) error {
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	t, err := b.openTPC(ctx, &tpch)
	if err != nil {
		return err
	}
	quiet := s
	quiet.only = quietTenant
	report := table{{"System", "Tenants", "Neighbor", "Its queries/s", "p50 ms", "p99 ms", "Times p99 alone", "ms over it"}}
	err = b.eachServer(ctx, func(server system.Server, conn system.Conn) error {
		if err := system.Ensure(ctx, conn, "CREATE DATABASE "+quietDatabase); err != nil {
			return err
		}
		own := *b
		own.Systems = []system.System{server.As(system.Login{Database: quietDatabase})}
		if err := own.loadShop(ctx, quiet); err != nil {
			return err
		}
		n := neighborhood{b, server, conn, quiet, t.queries, &report}
		if err := n.measure(ctx, "a database each", quietDatabase, databaseQuota); err != nil {
			return err
		}
		return n.measure(ctx, "one table", system.Database, tenantQuota)
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("A quiet tenant beside a flood of %d queries a second, of which Terrace admits %d, and beside TPC-H at scale %v:",
		floodFactor*floodQuota, floodQuota, b.Scale), report)
	return nil
}

// neighborhood is one server's part of the measurement.
type neighborhood struct {
	*Bench
	server  system.Server
	admin   system.Conn
	quiet   shop
	queries []query
	report  *table
}

func (n neighborhood) measure(ctx context.Context, layout, database string, q quota) error {
	kind := n.server.Kind()
	conn, err := n.server.As(system.Login{Database: database, Tenant: fmt.Sprint(quietTenant)}).Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	c, err := newClient(ctx, n.quiet, kind, conn, Literals, 0)
	if err != nil {
		return err
	}
	var alone float64
	for _, neighbor := range []struct {
		name string
		run  func(span window) (queries int, err error)
	}{
		{"none", func(window) (int, error) { return 0, nil }},
		{"floods", func(span window) (int, error) { return n.floods(ctx, q, span) }},
		{"runs TPC-H", func(span window) (int, error) { return n.analyzes(ctx, span) }},
	} {
		var group errgroup.Group
		var times latencies
		span := n.newWindow().later(time.Second)
		group.Go(func() (err error) {
			times, err = c.probeWith(ctx, span, c.anyPanel)
			return err
		})
		queries, err := neighbor.run(span)
		if err := errors.Join(err, group.Wait()); err != nil {
			return err
		}
		p99 := times.quantile(0.99)
		alone = cmp.Or(alone, p99)
		n.report.add(string(kind), layout, neighbor.name, figure(n.rate(queries)),
			figure(times.quantile(0.5)), figure(p99), figure(p99/alone), fmt.Sprintf("%.2f", p99-alone))
	}
	return nil
}

func (n neighborhood) floods(ctx context.Context, q quota, span window) (int, error) {
	var done tally
	err := q.during(ctx, n.server.Kind(), n.admin, func() (err error) {
		done, err = n.flood(ctx, n.server, n.quiet, span)
		return err
	})
	return done.admitted, err
}

func (n neighborhood) analyzes(ctx context.Context, span window) (int, error) {
	var group errgroup.Group
	var finished atomic.Int64
	startAnalysts(ctx, &group, n.server.As(system.Login{Tenant: fmt.Sprint(noisyTenant)}), n.queries, analysts, span, &finished)
	err := group.Wait()
	return int(finished.Load()), err
}
