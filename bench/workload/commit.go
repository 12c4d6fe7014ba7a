package workload

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/bench/system"
)

// oneRowTask is a prepared statement that touches one row.
type oneRowTask struct {
	name, sql string
	// arguments returns those of a client's nth call.
	arguments func(dst []system.Argument, client, n int64) []system.Argument
}

// Commits measures prepared statements on one row from many clients: inserts that
// each commit, and lookups by key. ClickHouse, which prepares none, is left out.
func (b *Bench) Commits(ctx context.Context) error {
	s, err := b.openShop(ctx)
	if err != nil {
		return err
	}
	insert := oneRowTask{"commit", "INSERT INTO commits VALUES ($1, $2, 'paid')", func(dst []system.Argument, client, n int64) []system.Argument {
		return append(dst, system.Integer(client), system.Integer(n))
	}}
	lookup := oneRowTask{"lookup", "SELECT * FROM shop.orders WHERE tenant = $1 AND id = $2", func(dst []system.Argument, client, n int64) []system.Argument {
		d := newDice(client, n)
		o := s.order(1 + d.below(s.rows))
		return append(dst, system.Integer(o.tenant), system.Integer(o.id))
	}}
	report := table{{"Statement", "System", "Statements/s", "p50 ms", "p99 ms"}}
	for _, task := range []oneRowTask{insert, lookup} {
		err := b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
			if kind == system.ClickHouse {
				return nil
			}
			err := system.Exec(ctx, conn, "DROP TABLE IF EXISTS commits",
				"CREATE TABLE commits (client int, n bigint, status text NOT NULL, PRIMARY KEY (client, n))")
			if err != nil {
				return err
			}
			times, calls, err := b.repeat(ctx, b.Systems[i], task)
			if err != nil {
				return err
			}
			report.add(task.name, string(kind), figure(b.rate(len(times))), figure(times.quantile(0.5)), figure(times.quantile(0.99)))
			if task.name != insert.name {
				return nil
			}
			return checkCommits(ctx, conn, calls)
		})
		if err != nil {
			return err
		}
	}
	b.print(fmt.Sprintf("One row at a time from %d clients, prepared:", slices.Max(b.Clients)), report)
	return nil
}

// repeat has each client run a task without pause. It returns the latencies within
// the window, and the number of all calls.
func (b *Bench) repeat(ctx context.Context, target system.System, task oneRowTask) (latencies, int64, error) {
	statements := make([]system.Statement, slices.Max(b.Clients))
	for i := range statements {
		conn, err := target.Connect(ctx)
		if err != nil {
			return nil, 0, err
		}
		defer conn.Close()
		if statements[i], err = conn.Prepare(ctx, task.sql); err != nil {
			return nil, 0, err
		}
	}
	times, calls := make([]latencies, len(statements)), make([]int64, len(statements))
	var group errgroup.Group
	span := b.newWindow()
	for i, statement := range statements {
		group.Go(func() error {
			var arguments []system.Argument
			for start := time.Now(); start.Before(span.end); calls[i]++ {
				arguments = task.arguments(arguments[:0], int64(i), calls[i])
				if err := statement(ctx, arguments, nil); err != nil {
					return err
				}
				now := time.Now()
				if now.After(span.start) && now.Before(span.end) {
					times[i].add(now.Sub(start))
				}
				start = now
			}
			return nil
		})
	}
	err := group.Wait()
	var total int64
	for _, n := range calls {
		total += n
	}
	return slices.Concat(times...), total, err
}

func checkCommits(ctx context.Context, conn system.Conn, acknowledged int64) error {
	var answer system.Answer
	if err := conn.Query(ctx, "SELECT count(*) FROM commits", &answer); err != nil {
		return err
	}
	if err := answer.Differs(system.Answer{{fmt.Sprint(acknowledged)}}); err != nil {
		return fmt.Errorf("rows against acknowledged commits: %w", err)
	}
	return nil
}
