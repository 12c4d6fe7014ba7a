package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const tpcRuns = 3

// tpcTimes holds a system's latency for each query, or NaN where it gave no answer.
type tpcTimes struct{ first, best latencies }

// TPCH measures queries derived from TPC-H.
func (b *Bench) TPCH(ctx context.Context) error { return b.timeSuite(ctx, &tpch) }

// TPCDS measures queries derived from TPC-DS.
func (b *Bench) TPCDS(ctx context.Context) error { return b.timeSuite(ctx, &tpcds) }

// timeSuite measures queries one at a time. One that fails or runs out of time
// has no figure; a failure is also returned, after the report.
func (b *Bench) timeSuite(ctx context.Context, s *suite) error {
	t, err := b.openTPC(ctx, s)
	if err != nil {
		return err
	}
	var (
		answers  agreement
		failures []error
	)
	times := make([]tpcTimes, len(b.Systems))
	err = b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		for _, q := range t.queries {
			runs, results, err := b.timeQuery(ctx, conn, q)
			if errors.Is(err, context.DeadlineExceeded) {
				log.Printf("%s: query %d was given up after %s", kind, q.number, b.Timeout)
			} else if err != nil {
				failures = append(failures, fmt.Errorf("%s: query %d: %w", kind, q.number, err))
			}
			for _, answer := range results {
				if kind != system.DuckDB || !slices.Contains(t.halves, q.number) {
					answers.add(fmt.Sprint("query ", q.number), kind, answer)
				}
			}
			times[i].first, times[i].best = append(times[i].first, runs[0]), append(times[i].best, slices.Min(runs))
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.reportTPC(t, times)
	return errors.Join(append(failures, answers.report(b.Out))...)
}

// timeQuery returns the latency of each run, or one NaN and an error. The
// answers are those of the first run and of an untimed one after the last,
// since a system may do a repeated query another way.
func (b *Bench) timeQuery(ctx context.Context, conn system.Conn, q tpcQuery) (latencies, []system.Answer, error) {
	var (
		runs       latencies
		cold, warm system.Answer
	)
	for _, keep := range [tpcRuns + 1]*system.Answer{0: &cold, tpcRuns: &warm} {
		start := time.Now()
		if err := b.runQuery(ctx, conn, q, keep); err != nil {
			return latencies{math.NaN()}, nil, err
		}
		runs.add(time.Since(start))
	}
	if q.tied {
		cold.Sort()
		warm.Sort()
	}
	return runs[:tpcRuns], []system.Answer{cold, warm}, nil
}

func (b *Bench) runQuery(ctx context.Context, conn system.Conn, q tpcQuery, answer *system.Answer) error {
	ctx, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()
	if err := conn.Query(ctx, q.sql, answer); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

func (b *Bench) reportTPC(t *tpc, times []tpcTimes) {
	heading := []string{"Query"}
	for _, s := range b.Systems {
		heading = append(heading, string(s.Kind()), "first run")
	}
	for _, s := range b.Systems[1:] {
		heading = append(heading, fmt.Sprintf("%s / %s", s.Kind(), b.Systems[0].Kind()))
	}
	report := table{heading}
	addRow := func(label string, pick func(latencies) float64) {
		row := []string{label}
		for _, of := range times {
			row = append(row, figure(pick(of.best)), figure(pick(of.first)))
		}
		for _, of := range times[1:] {
			row = append(row, figure(pick(of.best)/pick(times[0].best)))
		}
		report.add(row...)
	}
	for i, q := range t.queries {
		addRow(fmt.Sprint(q.number), func(l latencies) float64 { return l[i] })
	}
	addRow("Geometric mean", latencies.geometricMean)
	b.print(fmt.Sprintf("Derived from %s at scale %v, in ms, best of %d runs:", t.title, t.scale, tpcRuns), report)
}
