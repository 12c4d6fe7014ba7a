package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const queryRuns = 3

// queryTimes holds a system's latency for each query, or NaN where it gave no answer.
type queryTimes struct{ first, best latencies }

func (t *queryTimes) add(runs latencies) {
	t.first, t.best = append(t.first, runs[0]), append(t.best, slices.Min(runs))
}

type query struct {
	number int
	sql    string
	// forDuckDB lists pairs of a piece of sql and DuckDB's spelling of it.
	forDuckDB []string
	// tied and halves are as in a suite.
	tied, halves bool
}

func (q query) spelledFor(kind system.Kind) query {
	if kind == system.DuckDB {
		q.sql = strings.NewReplacer(q.forDuckDB...).Replace(q.sql)
	}
	return q
}

func (q query) compare(answers *agreement, by system.Kind, answer system.Answer) {
	if q.tied {
		answer.Sort()
	}
	if by != system.DuckDB || !q.halves {
		answers.add(fmt.Sprint("query ", q.number), by, answer)
	}
}

// chosen returns the queries with some numbers, or for none all.
func chosen(queries []query, numbers []int) ([]query, error) {
	if slices.ContainsFunc(numbers, func(n int) bool { return n < 1 || n > len(queries) }) {
		return nil, fmt.Errorf("--queries must be from 1 to %d", len(queries))
	}
	return slices.DeleteFunc(queries, func(q query) bool { return len(numbers) > 0 && !slices.Contains(numbers, q.number) }), nil
}

// timeQueries measures queries one at a time. One that fails or runs out of time
// has no figure; a failure is also returned, after the report.
func (b *Bench) timeQueries(ctx context.Context, heading string, queries []query) error {
	var (
		answers  agreement
		failures []error
	)
	times := make([]queryTimes, len(b.Systems))
	err := b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		for _, q := range queries {
			runs, results, err := b.timeQuery(ctx, conn, q.spelledFor(kind))
			if errors.Is(err, context.DeadlineExceeded) {
				log.Printf("%s: query %d was given up after %s", kind, q.number, b.Timeout)
			} else if err != nil {
				failures = append(failures, fmt.Errorf("%s: query %d: %w", kind, q.number, err))
			}
			for _, answer := range results {
				q.compare(&answers, kind, answer)
			}
			times[i].add(runs)
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.reportQueries(fmt.Sprintf("%s, in ms, best of %d runs:", heading, queryRuns), queries, times)
	return errors.Join(append(failures, answers.report(b.Out))...)
}

// timeQuery returns the latency of each run, or one NaN and an error. The
// answers are those of the first run and of an untimed one after the last,
// since a system may do a repeated query another way.
func (b *Bench) timeQuery(ctx context.Context, conn system.Conn, q query) (latencies, []system.Answer, error) {
	var (
		runs       latencies
		cold, warm system.Answer
	)
	for _, keep := range [queryRuns + 1]*system.Answer{0: &cold, queryRuns: &warm} {
		start := time.Now()
		if err := b.runQuery(ctx, conn, q, keep); err != nil {
			return latencies{math.NaN()}, nil, err
		}
		runs.add(time.Since(start))
	}
	return runs[:queryRuns], []system.Answer{cold, warm}, nil
}

func (b *Bench) runQuery(ctx context.Context, conn system.Conn, q query, answer *system.Answer) error {
	ctx, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()
	if err := conn.Query(ctx, q.sql, answer); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

func (b *Bench) reportQueries(title string, queries []query, times []queryTimes) {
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
	for i, q := range queries {
		addRow(fmt.Sprint(q.number), func(l latencies) float64 { return l[i] })
	}
	addRow("Geometric mean", latencies.geometricMean)
	b.print(title, report)
}
