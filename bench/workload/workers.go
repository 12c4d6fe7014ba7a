package workload

import (
	"context"
	"fmt"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	// mostChunkRows is the most rows that a table can be made to keep in memory.
	mostChunkRows = 1 << 20

	createEvents = "CREATE TABLE events (tenant int NOT NULL, id int NOT NULL, kind int NOT NULL, amount int NOT NULL)"
	insertEvents = "INSERT INTO events SELECT g %% %d, g, g %% 7, g %% 9973 FROM generate_series(1, %d) g"
	sumEvents    = "SELECT kind, count(*), sum(amount) FROM events WHERE tenant = $1 GROUP BY kind ORDER BY kind"
)

// Trimming measures one tenant's query through a worker, over rows in memory that
// arrived with the tenants mixed, with chunks trimmed and whole.
func (b *Bench) Trimming(ctx context.Context) error {
	p := b.newProcess(b.Binary, "serve", "--workers", "1", "--chunk-rows", fmt.Sprint(mostChunkRows))
	defer p.remove()
	rows := min(b.Rows, 1_000_000)
	report := table{{"Trimming", "Rows in memory", "Rows shipped", "Bytes shipped", "p50 ms", "p99 ms"}}
	var (
		answers      [2]system.Answer
		bytes, times [2]float64
	)
	measure := func(conn system.Conn, i int, setting string) error {
		ask := system.WithLiterals(conn, sumEvents)
		if err := system.Exec(ctx, conn, "SET terrace.trim_chunks = "+setting); err != nil {
			return err
		}
		if err := ask(ctx, []system.Argument{system.Integer(7)}, &answers[i]); err != nil {
			return err
		}
		var taken latencies
		risen, err := rise(func() (err error) {
			for end := time.Now().Add(b.Duration); err == nil && time.Now().Before(end); {
				start := time.Now()
				err = ask(ctx, []system.Argument{system.Integer(int64(len(taken) % tenants))}, nil)
				taken.add(time.Since(start))
			}
			return err
		}, p)
		if err != nil {
			return err
		}
		each := func(name string) float64 { return risen[0]["terrace_chunk_"+name+"_total"] / float64(len(taken)) }
		bytes[i], times[i] = each("bytes_shipped"), taken.quantile(0.5)
		report.add(setting, figure(each("rows_before_filter")), figure(each("rows_shipped")), figure(bytes[i]), figure(times[i]), figure(taken.quantile(0.99)))
		return nil
	}
	err := p.run(ctx, func() error {
		return p.with(ctx, func(conn system.Conn) error {
			err := system.Exec(ctx, conn, createEvents, fmt.Sprintf(insertEvents, tenants, rows))
			for i, setting := range []string{"on", "off"} {
				if err == nil {
					err = measure(conn, i, setting)
				}
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("For each query, of one tenant of %d in %d rows:", tenants, rows), report)
	fmt.Fprintf(b.Out, "Trimming ships %s%% of the bytes, and is %s times as fast.\n", figure(100*bytes[0]/bytes[1]), figure(times[1]/times[0]))
	return answers[0].Differs(answers[1])
}

// Workers measures the serving workload in process, and then on the same data through a worker.
func (b *Bench) Workers(ctx context.Context) error {
	p := b.newProcess()
	defer p.remove()
	s, inProcess := shop{rows: b.Rows, dir: b.Dir}, map[setting]float64{}
	report := table{{"Workers", "Mode", "Clients", "Queries/s", "p50 ms", "p99 ms", "Of in process"}}
	for workers := range 2 {
		p.arguments = []string{b.Binary, "serve", "--workers", fmt.Sprint(workers)}
		err := p.run(ctx, func() (err error) {
			if workers == 0 {
				err = b.on(p).loadShop(ctx, s)
			}
			for _, at := range b.settings() {
				var result served
				if err == nil {
					result, err = b.serveOn(ctx, s, p, p, at)
				}
				rate := b.rate(len(result.all))
				if workers == 0 {
					inProcess[at] = rate
				}
				report.add(fmt.Sprint(workers), string(at.mode), fmt.Sprint(at.clients), figure(rate),
					figure(result.all.quantile(0.5)), figure(result.all.quantile(0.99)), figure(rate/inProcess[at]))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	b.print(fmt.Sprintf("Serving %d orders, %s a measurement:", b.Rows, b.Duration), report)
	return nil
}

// serveOn takes one measurement, with the upserts sent to one process and the queries to another.
func (b *Bench) serveOn(ctx context.Context, s shop, upserts, queries *process, at setting) (result served, err error) {
	err = upserts.with(ctx, func(conn system.Conn) error {
		w, err := newWriter(ctx, s, system.Terrace, conn)
		if err == nil {
			result, err = b.serve(ctx, queries.server, w, at)
		}
		return err
	})
	return result, err
}
