package workload

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const planningRuns = 10

// Planning measures the time to plan the queries derived from TPC-H and TPC-DS,
// with no cache of plans. It also runs each once, to compare the answers.
func (b *Bench) Planning(ctx context.Context) error {
	return errors.Join(b.planSuite(ctx, &tpch), b.planSuite(ctx, &tpcds))
}

func (b *Bench) planSuite(ctx context.Context, s *suite) error {
	t, err := b.openTPC(ctx, s)
	if err != nil {
		return err
	}
	var answers agreement
	times := make([]queryTimes, len(b.Systems))
	err = b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		if kind == system.Terrace {
			if err := system.Exec(ctx, conn, "SET terrace.plan_cache = off"); err != nil {
				return err
			}
		}
		for _, q := range t.queries {
			var answer system.Answer
			runs, err := timePlanning(ctx, kind, conn, q.sql)
			if err = errors.Join(err, b.runQuery(ctx, conn, q, &answer)); err != nil {
				return fmt.Errorf("query %d: %w", q.number, err)
			}
			times[i].add(runs)
			q.compare(&answers, kind, answer)
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.reportQueries(fmt.Sprintf("%s: planning in ms, best of %d runs:", t.heading(), planningRuns), t.queries, times)
	return answers.report(b.Out)
}

// timePlanning times EXPLAIN, so a server also pays for the plan's text and a round
// trip. DuckDB plans when it prepares, which spares it the drawing of a tree.
func timePlanning(ctx context.Context, kind system.Kind, conn system.Conn, sql string) (runs latencies, err error) {
	statement := "EXPLAIN " + sql
	if kind == system.DuckDB {
		statement = "PREPARE planned AS " + sql
	}
	for i := 0; i < planningRuns && err == nil; i++ {
		start := time.Now()
		err = conn.Query(ctx, statement, nil)
		runs.add(time.Since(start))
	}
	return runs, err
}
