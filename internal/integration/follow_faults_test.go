//go:build integration

package integration

import (
	"context"
	"flag"
	"math/rand/v2"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/terrace/terrace/internal/servicetest"
)

var (
	followSeed   = flag.Uint64("follow.seed", 1, "chooses the order and the times of the faults")
	followRounds = flag.Int("follow.rounds", 7, "how often a fault strikes a feed from PostgreSQL")
)

var pgbenchTables = []string{"pgbench_accounts", "pgbench_branches", "pgbench_history", "pgbench_tellers"}

// balances holds whenever the tables are at one point of the source's history. One that is
// being copied again is at an earlier point, and is left out.
const balances = `SELECT count(DISTINCT total) <= 1 AND (SELECT count(*) IN (0, 100000) FROM pgbench_accounts) FROM (
		SELECT 'pgbench_accounts' AS name, sum(abalance) AS total FROM pgbench_accounts UNION ALL SELECT 'pgbench_branches', sum(bbalance) FROM pgbench_branches
		UNION ALL SELECT 'pgbench_tellers', sum(tbalance) FROM pgbench_tellers UNION ALL SELECT 'pgbench_history', coalesce(sum(delta), 0) FROM pgbench_history) sums
	WHERE name IN (SELECT table_name FROM terrace.subscription_tables WHERE state = 'following')`

func TestFollowThroughFaults(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	serveFor := func() *server {
		cmd := exec.CommandContext(t.Context(), binary, "serve", "--data", dir)
		cmd.Env = []string{"TERRACE_PASSWORD=" + password}
		return start(t, cmd)
	}
	pg, s := servicetest.StartPostgres(t), serveFor()
	f, link := newFollower(t, pg, s, "bank"), servicetest.NewProxy(t, pg.Address)
	sourceURL := servicetest.PostgresURL(pg.Address, f.name)
	if output, err := command(t, "pgbench", "-i", "-q", sourceURL).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	f.change("CREATE PUBLICATION p FOR ALL TABLES")

	var url atomic.Pointer[string]
	var snapshots atomic.Int64
	var load sync.WaitGroup
	ctx, cancel := context.WithCancel(t.Context())
	stop := func() { cancel(); load.Wait() }
	defer stop()
	url.Store(new(f.urlOn(s)))
	load.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			_ = exec.CommandContext(ctx, "pgbench", "-n", "-c", "2", "-R", "1000", "-T", "3600", sourceURL).Run() // Each restart ends it.
		}
	})
	load.Go(func() { checkBalances(ctx, t, &url, &snapshots) })

	random := rand.New(rand.NewPCG(*followSeed, 0))
	linger := func() { time.Sleep(time.Duration(random.IntN(250)) * time.Millisecond) }
	kill := func() {
		s.stop(syscall.SIGKILL)
		s = serveFor()
		url.Store(new(f.urlOn(s)))
		f.own = connect(t, f.urlOn(s))
	}
	faults := []func(){
		kill, pg.Restart,
		func() { pg.Shut(); pg.Restart() },
		func() { link.BlackHole(); linger(); link.Cut(); link.Restore() },
		func() { f.alter("REFRESH TABLE " + pgbenchTables[random.IntN(len(pgbenchTables))]) },
		func() { f.alter("REFRESH TABLE pgbench_accounts, pgbench_history"); linger(); kill() },
		func() { // A backlog that is read in bulk.
			f.alter("DISABLE")
			execute(t, connect(t, sourceURL), "UPDATE pgbench_accounts SET filler = filler WHERE aid <= 25000")
			f.alter("ENABLE")
			linger()
			kill()
		},
	}
	f.address = link.Address
	f.subscribe("1s")
	linger()
	kill()
	for round := range *followRounds {
		// The feed must get going again, and be seen to, before the next fault.
		seen, before := snapshots.Load(), f.lines(f.own, "SELECT count(*) FROM pgbench_history")[0]
		f.states("pgbench_accounts|following", "pgbench_branches|following", "pgbench_history|following", "pgbench_tellers|following")
		f.await(f.own, "SELECT count(*)::text <> '"+strings.ReplaceAll(before, "'", "")+"' FROM pgbench_history", "t")
		for linger(); snapshots.Load() == seen && !t.Failed(); {
			time.Sleep(10 * time.Millisecond)
		}
		if round%len(faults) == 0 {
			random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		faults[round%len(faults)]()
	}
	stop()
	f.source = connect(t, sourceURL+"&timezone=UTC")
	f.await(f.source, "SELECT pid FROM pg_stat_activity WHERE application_name = 'pgbench'")
	f.equal("pgbench_history")
	f.equal(pgbenchTables...)
	t.Logf("%d transactions, %d snapshots", scalar[int](t, f.own, "SELECT count(*) FROM pgbench_history"), snapshots.Load())
}

// checkBalances reads and counts snapshots of whichever server runs, until ctx ends.
func checkBalances(ctx context.Context, t *testing.T, url *atomic.Pointer[string], snapshots *atomic.Int64) {
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		conn, err := pgx.Connect(ctx, *url.Load())
		if err != nil {
			continue
		}
		for addUp := false; conn.QueryRow(ctx, balances).Scan(&addUp) == nil; time.Sleep(5 * time.Millisecond) {
			if snapshots.Add(1); !addUp {
				t.Error("the balances do not add up")
				break
			}
		}
		conn.Close(ctx)
	}
}

func TestFollowRefusesAGap(t *testing.T) {
	t.Parallel()
	pg := servicetest.StartPostgres(t)
	f := newFollower(t, pg, serve(t, t.TempDir()), "shop")
	f.change("CREATE TABLE t (id int); CREATE PUBLICATION p FOR TABLE t")
	f.subscribe("1h")
	f.states("t|following")
	f.alter("DISABLE")
	for _, sql := range []string{"ALTER SYSTEM SET max_slot_wal_keep_size = 0", "SELECT pg_reload_conf()"} {
		f.change(sql)
	}
	for range 3 {
		f.change("INSERT INTO t VALUES (1); SELECT pg_switch_wal(); CHECKPOINT")
	}
	f.alter("ENABLE")
	f.pauses("invalidated")
	f.alter("REFRESH TABLE ALL")
	f.alter("ENABLE")
	f.equal("t")

	other := servicetest.PostgresURL(servicetest.StartPostgres(t).Address, "postgres")
	execute(t, connect(t, other), "CREATE PUBLICATION p")
	f.alter("CONNECTION '" + other + "'")
	f.alter("ENABLE")
	f.pauses("system identifier")
}
