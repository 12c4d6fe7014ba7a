package workload

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	readCounter = "SELECT n FROM counter WHERE id = 1"
	scanOrders  = "SELECT status, sum(total) FROM shop.orders GROUP BY status"

	cpuSeconds = "process_cpu_seconds_total"
)

// traffic is a cluster that holds the shop, and the report of what its work costs.
type traffic struct {
	*Bench
	shop   shop
	nodes  []*process
	report table
}

// Traffic measures what commits and queries cost a cluster in S3 requests, in bytes between
// nodes and in the writer's CPU time. Each figure includes the work that goes on meanwhile.
func (b *Bench) Traffic(ctx context.Context) error {
	return b.withCluster(ctx, func(nodes []*process) error {
		t := traffic{Bench: b, shop: shop{rows: b.Rows, dir: b.Dir}, nodes: nodes}
		t.report.add("For each", "A second", "S3 requests", "S3 bytes", "Calls between nodes", "Bytes between nodes")
		if err := b.on(nodes[0]).loadShop(ctx, t.shop); err != nil {
			return err
		}
		for _, n := range nodes {
			if _, err := t.withWriter(false).serveOn(ctx, t.shop, nodes[0], n, setting{Literals, 1}); err != nil {
				return err
			}
		}
		if err := t.operations(ctx); err != nil {
			return err
		}
		b.print(fmt.Sprintf("%d nodes with %d orders, %s a measurement:", len(nodes), b.Rows, b.Duration), t.report)
		return t.writerTime(ctx)
	})
}

func (t *traffic) withWriter(upserts bool) *Bench {
	b := *t.Bench
	b.Writer = upserts
	return &b
}

// operation is what one client does on each turn, with a connection to each node.
type operation func(conns []system.Conn) error

func (t *traffic) operations(ctx context.Context) error {
	const first, other = 0, 1
	run := func(node int, sql string) operation {
		return func(conns []system.Conn) error { return system.Exec(ctx, conns[node], sql) }
	}
	var w *writer
	upsert := func(conns []system.Conn) (err error) {
		if w == nil {
			if w, err = newWriter(ctx, t.shop, system.Terrace, conns[0]); err != nil {
				return err
			}
		}
		w.conn = conns[0]
		return w.catchUp(ctx, w.next+1)
	}
	many := slices.Max(t.Clients)
	for _, c := range []struct {
		name    string
		clients int
		steps   []operation
	}{
		{"second with no statement", 1, []operation{func([]system.Conn) error { time.Sleep(time.Second); return nil }}},
		{"lookup on the writer", 1, []operation{run(first, readCounter)}},
		{"lookup on another node", 1, []operation{run(other, readCounter)}},
		{fmt.Sprintf("lookup on another node, %d clients", many), many, []operation{run(other, readCounter)}},
		{"scan of all orders", 1, []operation{run(other, scanOrders)}},
		{"one-row commit on the writer", 1, []operation{run(first, increment)}},
		{fmt.Sprintf("one-row commit on the writer, %d clients", many), many, []operation{run(first, increment)}},
		{"one-row commit through another node", 1, []operation{run(other, increment)}},
		{"one-row commit, then a lookup on another node", 1, []operation{run(first, increment), run(other, readCounter)}},
		{"100-row commit, then a lookup on another node", 1, []operation{upsert, run(other, readCounter)}},
	} {
		if err := t.measure(ctx, c.name, c.clients, c.steps); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

func (t *traffic) measure(ctx context.Context, name string, clients int, steps []operation) error {
	conns := make([][]system.Conn, clients)
	turn := func(client int) (err error) {
		for i := 0; i < len(steps) && err == nil; i++ {
			err = steps[i](conns[client])
		}
		return err
	}
	for i := range conns {
		for _, n := range t.nodes[:2] {
			conn, err := n.server.Connect(ctx)
			if err != nil {
				return err
			}
			defer conn.Close()
			conns[i] = append(conns[i], conn)
		}
		if err := turn(i); err != nil {
			return err
		}
	}
	var done tally
	risen, err := rise(func() (err error) {
		done, err = window{end: time.Now().Add(t.Duration)}.drive(0, clients, turn)
		return err
	}, t.nodes...)
	each := func(names ...string) string {
		sum := 0.0
		for _, node := range risen {
			for _, name := range names {
				sum += node["terrace_"+name+"_total"]
			}
		}
		return figure(sum / float64(done.admitted))
	}
	t.report.add(name, figure(t.rate(done.admitted)), each("s3_requests"), each("s3_sent_bytes", "s3_received_bytes"), each("rpc_calls"), each("rpc_sent_bytes"))
	return err
}

// writerTime compares the writer's CPU time for a serving query on itself and on another node.
// Beside upserts, the time that those take with no query is subtracted.
func (t *traffic) writerTime(ctx context.Context) error {
	writer, at := t.nodes[0], setting{t.Modes[0], slices.Max(t.Clients)}
	report := table{{"Upserts/s", "Queries on", "Queries/s", "The writer's CPU for each, us", "Of that on the writer"}}
	for _, upserts := range []bool{false, true} {
		measure := func(on *process, at setting) (result served, cpu, queries float64, err error) {
			risen, err := rise(func() (err error) {
				result, err = t.withWriter(upserts).serveOn(ctx, t.shop, writer, on, at)
				return err
			}, writer, on)
			if err != nil {
				return result, 0, 0, err
			}
			return result, risen[0][cpuSeconds], risen[1]["terrace_queries_admitted_total"], nil
		}
		alone, baseline, _, err := measure(writer, setting{})
		if err != nil {
			return err
		}
		var own float64
		for i, name := range []string{"the writer", "another node"} {
			result, cpu, queries, err := measure(t.nodes[i], at)
			if err != nil {
				return err
			}
			if upserts {
				cpu -= baseline * float64(result.upserted) / float64(alone.upserted)
			}
			each := max(0, cpu) / queries * 1e6
			if i == 0 {
				own = each
			}
			report.add(figure(t.rate(result.upserted)), name, figure(t.rate(len(result.all))), figure(each), figure(each/own))
		}
	}
	t.print(fmt.Sprintf("Serving, with %d clients and %s:", at.clients, at.mode), report)
	return nil
}
