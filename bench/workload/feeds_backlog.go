package workload

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strconv"

	"github.com/terrace/terrace/bench/system"
)

const pgbenchClients = 4

var pgbenchChecks = []string{
	"SELECT count(*), sum(abalance), sum(aid::bigint * abalance) FROM pgbench_accounts",
	"SELECT count(*), sum(tbalance), sum(tid::bigint * tbalance) FROM pgbench_tellers",
	"SELECT count(*), sum(bbalance), sum(bid::bigint * bbalance) FROM pgbench_branches",
	"SELECT count(*), sum(delta), sum(aid::bigint * delta) FROM pgbench_history",
}

// backlog has Terrace and a PostgreSQL subscriber catch up, in turn, on the same transactions.
func (b *Bench) backlog(ctx context.Context, p *process) error {
	// The subscriber keeps its default of commits that do not wait for the disk. Its
	// worker starts as soon as it is enabled.
	settings := []string{"shared_buffers=512MB", "max_wal_size=4GB", "wal_retrieve_retry_interval=10ms"}
	return b.withSource(ctx, func(source postgres, atSource system.Conn) error {
		return withPostgres(ctx, settings, func(peer postgres) error {
			if err := peer.pgbench(ctx, "-i", "-I", "dtp"); err != nil {
				return err
			}
			both := b.on(p)
			both.Systems = append(both.Systems, peer)
			if err := both.fallBehind(ctx, source, atSource); err != nil {
				return err
			}
			return both.catchUp(ctx, p, atSource)
		})
	})
}

func (b *Bench) fallBehind(ctx context.Context, source postgres, atSource system.Conn) error {
	err := b.each(ctx, func(_ int, kind system.Kind, conn system.Conn) error {
		if kind == system.PostgreSQL {
			if err := system.Exec(ctx, conn, createBeacon); err != nil {
				return err
			}
		}
		if err := b.subscribe(ctx, kind, conn, source); err != nil {
			return err
		}
		return system.Exec(ctx, conn, disable, "CHECKPOINT")
	})
	if err != nil {
		return err
	}
	if err := b.await(ctx, atSource, "SELECT count(*) FROM pg_replication_slots WHERE NOT active", int64(len(b.Systems))); err != nil {
		return err
	}
	log.Printf("running %d transactions of pgbench", b.Transactions)
	each := (b.Transactions + pgbenchClients - 1) / pgbenchClients
	if err := source.pgbench(ctx, "-n", "-M", "prepared", "-c", strconv.Itoa(pgbenchClients), "-t", strconv.Itoa(each)); err != nil {
		return err
	}
	return system.Exec(ctx, atSource, "UPDATE beacon SET n = 1", "CHECKPOINT")
}

func (b *Bench) catchUp(ctx context.Context, p *process, atSource system.Conn) error {
	report := table{{"", "Seconds", "Transactions a second", "Terrace's CPU, s", "Ratio"}}
	rate := func(seconds float64) string { return figure(float64(b.Transactions) / seconds) }
	// This also brings the log into the page cache, for both subscribers alike.
	decoding, _, err := p.timed(func() error {
		return system.Exec(ctx, atSource, `SELECT count(*) FROM pg_logical_slot_peek_binary_changes('feed', NULL, NULL,
			'proto_version', '1', 'publication_names', 'everything')`)
	})
	if err != nil {
		return err
	}
	var answers agreement
	check := func(by system.Kind, conn system.Conn) (err error) {
		for i := 0; i < len(pgbenchChecks) && err == nil; i++ {
			err = answers.ask(ctx, pgbenchChecks[i], by, conn, pgbenchChecks[i])
		}
		return err
	}
	if err := check("the source", atSource); err != nil {
		return err
	}
	var first float64
	err = b.each(ctx, func(i int, kind system.Kind, conn system.Conn) error {
		log.Printf("%s: catching up", kind)
		seconds, cpu, err := p.timed(func() error {
			if err := system.Exec(ctx, conn, "ALTER SUBSCRIPTION feed ENABLE"); err != nil {
				return err
			}
			return b.await(ctx, conn, readBeacon, 1)
		})
		if err != nil {
			return err
		}
		if i == 0 {
			first = seconds
			report.add(string(kind), figure(seconds), rate(seconds), figure(cpu), missing)
		} else {
			report.add(string(kind), figure(seconds), rate(seconds), missing, figure(seconds/first))
		}
		return errors.Join(check(kind, conn), system.Exec(ctx, conn, disable))
	})
	if err != nil {
		return err
	}
	report.add("The source's decoding alone", figure(decoding), rate(decoding), missing, missing)
	b.print(fmt.Sprintf("Catching up on %d transactions of pgbench, at scale %d:", b.Transactions, b.Branches), report)
	return answers.report(b.Out)
}
