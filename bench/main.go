// Command bench runs a workload on Terrace and its peers, checks that their
// answers agree, and prints the figures as Markdown.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/terrace/terrace/bench/system"
	"github.com/terrace/terrace/bench/workload"
)

const usage = "usage: bench serving|tpch|tpcds|events|desk|planning|send|mixed|writer|upserts|commits|churn|bulk|views|flood|neighbors [--terrace URL [--http URL] [--command FILE]] [--duckdb FILE] [--postgres URL] [--clickhouse URL] [flags]\n" +
	"       bench load|size|start|idle|trimming|workers|traffic|brokers|takeover|feeds|soak|timeouts --binary FILE [flags]"

var workloads = map[string]func(*workload.Bench, context.Context) error{
	"serving":   (*workload.Bench).Serving,
	"tpch":      (*workload.Bench).TPCH,
	"tpcds":     (*workload.Bench).TPCDS,
	"events":    (*workload.Bench).WebEvents,
	"desk":      (*workload.Bench).Desk,
	"planning":  (*workload.Bench).Planning,
	"send":      (*workload.Bench).Send,
	"mixed":     (*workload.Bench).Mixed,
	"writer":    (*workload.Bench).WriterCost,
	"upserts":   (*workload.Bench).Upserts,
	"commits":   (*workload.Bench).Commits,
	"churn":     (*workload.Bench).Churn,
	"bulk":      (*workload.Bench).Bulk,
	"views":     (*workload.Bench).Views,
	"flood":     (*workload.Bench).Flood,
	"neighbors": (*workload.Bench).Neighbors,
}

// selfServed are the workloads that start Terrace themselves.
var selfServed = map[string]func(*workload.Bench, context.Context) error{
	"load":     (*workload.Bench).Loading,
	"size":     (*workload.Bench).Size,
	"start":    (*workload.Bench).Start,
	"idle":     (*workload.Bench).Idle,
	"trimming": (*workload.Bench).Trimming,
	"workers":  (*workload.Bench).Workers,
	"traffic":  (*workload.Bench).Traffic,
	"brokers":  (*workload.Bench).Brokers,
	"takeover": (*workload.Bench).TakeOver,
	"feeds":    (*workload.Bench).Feeds,
	"soak":     (*workload.Bench).Soak,
	"timeouts": (*workload.Bench).Timeouts,
}

// targets are the systems that have a flag, in the order in which they are measured.
var targets = []struct {
	flag, help string
	open       func(ctx context.Context, address string) (system.System, error)
}{
	{"terrace", "postgres:// `URL` of Terrace", func(ctx context.Context, url string) (system.System, error) {
		return system.OpenWire(ctx, system.Terrace, url)
	}},
	{"duckdb", "database `FILE` for DuckDB, which runs in this process", func(_ context.Context, path string) (system.System, error) {
		return system.OpenDuckDB(path)
	}},
	{"postgres", "postgres:// `URL` of PostgreSQL", func(ctx context.Context, url string) (system.System, error) {
		return system.OpenWire(ctx, system.PostgreSQL, url)
	}},
	{"clickhouse", "http:// `URL` of a scratch ClickHouse", func(_ context.Context, url string) (system.System, error) {
		return system.OpenClickHouse(url), nil
	}},
}

func main() {
	log.SetFlags(log.Ltime)
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	b, addresses, web, command := parseFlags()
	measure := workloads[pflag.Arg(0)]
	if b.Binary != "" {
		measure = selfServed[pflag.Arg(0)]
	}
	if measure == nil || pflag.NArg() != 1 {
		return errors.New(usage)
	}
	if err := errors.Join(validate(b), os.MkdirAll(b.Dir, 0o755)); err != nil {
		return err
	}
	for i, target := range targets {
		if addresses[i] == "" {
			continue
		}
		s, err := target.open(ctx, addresses[i])
		if err != nil {
			return fmt.Errorf("--%s: %w", target.flag, err)
		}
		defer s.Close()
		b.Systems = append(b.Systems, s)
	}
	if (b.Binary != "") != (len(b.Systems) == 0) || web+command != "" && addresses[0] == "" {
		return errors.New(usage)
	}
	if web != "" {
		var err error
		if b.HTTP, err = system.OpenHTTP(web); err != nil {
			return fmt.Errorf("--http: %w", err)
		}
		b.Modes = append(b.Modes, workload.HTTP)
	}
	if command != "" {
		b.Command = system.OpenCommand(command, addresses[0])
	}
	return measure(b, ctx)
}

// parseFlags returns the settings, an address or "" for each of targets, and the values of --http and --command.
func parseFlags() (b *workload.Bench, addresses []string, web, command string) {
	b = &workload.Bench{Out: os.Stdout}
	addresses = make([]string, len(targets))
	for i, target := range targets {
		pflag.StringVar(&addresses[i], target.flag, "", target.help)
	}
	pflag.StringVar(&web, "http", "", "http:// `URL` of the same Terrace, to measure that door too")
	pflag.StringVar(&command, "command", "", "desk: the terrace command's `FILE`, to measure its sql against the same Terrace")
	pflag.StringVar(&b.Dir, "dir", filepath.Join(os.TempDir(), "terrace-bench"), "folder for generated files")
	pflag.BoolVar(&b.Reuse, "reuse", false, "do not load data that a system already holds")
	pflag.Int64Var(&b.Rows, "rows", 10_000_000, "number of orders")
	pflag.Int64Var(&b.Events, "events", 20_000_000, "number of web events")
	pflag.Int64Var(&b.Tickets, "tickets", 2_000_000, "desk: number of tickets")
	pflag.DurationVar(&b.Duration, "duration", 10*time.Second, "length of a measurement")
	pflag.IntSliceVar(&b.Clients, "clients", []int{1, 4, 32}, "numbers of clients")
	modes := pflag.StringSlice("modes", []string{string(workload.Literals), string(workload.Prepared)}, "serving: ways to send queries")
	pflag.BoolVar(&b.Writer, "writer", true, "serving: upsert 100 rows every 10 ms")
	pflag.Float64Var(&b.Scale, "scale", 1, "scale factor of TPC-H and TPC-DS")
	pflag.IntSliceVar(&b.Queries, "queries", nil, "tpch, tpcds, events, desk, planning, mixed: numbers of the queries to run (default all)")
	pflag.DurationVar(&b.Timeout, "timeout", time.Minute, "tpch, tpcds, events, desk, feeds: when to give a query or a wait up")
	pflag.StringVar(&b.Binary, "binary", "", "the terrace command's `FILE`, for the workloads that start it")
	pflag.StringVar(&b.Script, "script", "../scripts/cluster", "traffic, brokers, takeover: the `FILE` that starts etcd and S3")
	pflag.IntVar(&b.Loads, "loads", 3, "load: how often to take each measurement")
	pflag.IntVar(&b.Databases, "databases", 10_000, "idle: number of databases")
	pflag.StringSliceVar(&b.Parts, "parts", []string{"backlog", "kafka", "delay"}, "feeds: what to measure")
	pflag.IntVar(&b.Branches, "branches", 10, "feeds: pgbench's scale, of 100,000 accounts each")
	pflag.IntVar(&b.Transactions, "transactions", 300_000, "feeds: length of pgbench's backlog")
	pflag.Int64Var(&b.Records, "records", 5_000_000, "feeds: number of Kafka records")
	pflag.CommandLine.SortFlags = false
	pflag.Usage = func() { fmt.Fprintf(os.Stderr, "%s\n%s", usage, pflag.CommandLine.FlagUsages()) }
	pflag.Parse()
	for _, mode := range *modes {
		b.Modes = append(b.Modes, workload.Mode(mode))
	}
	return b, addresses, web, command
}

func validate(b *workload.Bench) error {
	switch {
	case b.Rows < workload.MinRows:
		return fmt.Errorf("--rows must be at least %d", workload.MinRows)
	case b.Duration <= 0 || b.Timeout <= 0 || b.Scale <= 0 || b.Events <= 0 || b.Tickets <= 0 || b.Loads <= 0 || slices.Min(b.Clients) <= 0:
		return errors.New("--duration, --timeout, --scale, --events, --tickets, --loads and --clients must be positive")
	case slices.ContainsFunc(b.Modes, func(m workload.Mode) bool { return m != workload.Literals && m != workload.Prepared }):
		return fmt.Errorf("--modes must be %s or %s", workload.Literals, workload.Prepared)
	case b.Branches <= 0 || b.Transactions <= 0 || b.Records <= 0:
		return errors.New("--branches, --transactions and --records must be positive")
	case slices.ContainsFunc(b.Parts, func(part string) bool { return workload.FeedParts[part] == nil }):
		return errors.New("--parts must be backlog, kafka or delay")
	default:
		return nil
	}
}
