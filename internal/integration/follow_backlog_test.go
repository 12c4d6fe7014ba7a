//go:build integration

package integration

import (
	"strings"
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/servicetest"
)

func TestFollowABacklog(t *testing.T) {
	t.Parallel()
	pg, dir := servicetest.StartPostgres(t), t.TempDir()
	s := serve(t, dir)
	t.Run("publication", func(t *testing.T) { followAPublicationThatChangedForATime(newFollower(t, pg, s, "terms")) })
	t.Run("table", func(t *testing.T) { followATableThatLeftForATime(newFollower(t, pg, s, "away")) })
	t.Run("short", func(t *testing.T) { followShortRowsThatWereUnlogged(newFollower(t, pg, s, "short")) })
	t.Run("spared", func(t *testing.T) { followRewritesThatNeedNoCopy(t, pg, s) })

	// Without a key, a change that is applied twice shows.
	f := newFollower(t, pg, s, "killed")
	f.change("CREATE TABLE t (n int); CREATE PUBLICATION p FOR ALL TABLES")
	f.subscribe("1h")
	f.states("t|following")
	f.alter("DISABLE")
	f.await(f.source, "SELECT active FROM pg_replication_slots WHERE slot_name = 'killed'", "f")
	f.change("DO 'BEGIN FOR i IN 0..299 LOOP INSERT INTO t SELECT 1000 * i + generate_series(1, 1000); COMMIT; END LOOP; END'")
	f.alter("ENABLE")
	for _, rows := range []string{"1", "100000"} {
		f.await(f.own, "SELECT count(*) >= "+rows+" FROM t", "t")
		s.stop(syscall.SIGKILL)
		s = serve(t, dir)
		f.own = connect(t, f.urlOn(s))
		if got := f.lines(f.own, "SELECT count(*) % 1000, count(*) = count(DISTINCT n), count(*) = max(n), count(*) FROM t"); !strings.HasPrefix(got[0], "0|t|t|") {
			t.Fatalf("after a kill the table is no state of its source: %s", got)
		}
	}
	f.change("INSERT INTO t VALUES (0)")
	f.await(f.own, "SELECT count(*), count(DISTINCT n), min(n) FROM t", "300001|300001|0")
	f.await(f.source, "SELECT temp_bytes > 5e6 FROM pg_stat_database WHERE datname = 'killed'", "t")
}

// The source sends nothing of these changes, and its catalog ends as it began.
func followAPublicationThatChangedForATime(f *follower) {
	f.change(`CREATE TABLE t (id serial PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE t0 PARTITION OF t DEFAULT;
		CREATE PUBLICATION p FOR TABLE t WITH (publish_via_partition_root)`)
	f.subscribe("1h")
	f.states("t|following")
	for _, pair := range [][2]string{
		{"p SET (publish = 'update')", "p SET (publish = 'insert, update, delete, truncate')"},
		{"p SET (publish_via_partition_root = false)", "p SET (publish_via_partition_root = true)"},
		{"p RENAME TO q", "q RENAME TO p"},
	} {
		f.missOutOn("ALTER PUBLICATION "+pair[0], "INSERT INTO t DEFAULT VALUES", "ALTER PUBLICATION "+pair[1])
	}
}

func followATableThatLeftForATime(f *follower) {
	f.change("CREATE SCHEMA other; CREATE TABLE t (note text); CREATE PUBLICATION p FOR TABLES IN SCHEMA public")
	f.subscribe("1h")
	f.states("t|following")
	f.missOutOn("ALTER TABLE t SET SCHEMA other", "INSERT INTO other.t VALUES ('moved')", "ALTER TABLE other.t SET SCHEMA public")
	f.missOutOn("ALTER TABLE t SET UNLOGGED", "INSERT INTO t VALUES ('unlogged')", "ALTER TABLE t SET LOGGED")

	// This needs no copy, which would remove the row.
	execute(f.t, f.own, "INSERT INTO t VALUES ('own')")
	f.change("VACUUM FULL t, pg_depend, pg_publication")
	f.change("INSERT INTO t VALUES ('last')")
	f.await(f.own, "TABLE t", "last", "moved", "own", "unlogged")
}

// Such a table has no table of long values, by which to tell ALTER TABLE from VACUUM FULL.
func followShortRowsThatWereUnlogged(f *follower) {
	const unlogged, insert, logged = "ALTER TABLE t SET UNLOGGED;", "INSERT INTO t VALUES (random() * 1e9);", "ALTER TABLE t SET LOGGED;"
	f.change("CREATE TABLE t (n int); CREATE PUBLICATION p FOR ALL TABLES")
	f.subscribe("50ms")
	f.states("t|following")
	f.missOutOn(unlogged, insert, logged)
	f.missOutOn("TRUNCATE t", unlogged, insert, logged)
	f.missOutOn("TRUNCATE t;" + unlogged + insert + logged)
	f.missOutOn("TRUNCATE t;"+unlogged+insert+logged, "BEGIN; GRANT SELECT ON t TO public; ROLLBACK")
	f.change(unlogged + insert + logged)
	f.equal("t")

	// These need no copy, which would wait for the open transaction.
	f.states("t|following")
	open := connect(f.t, f.source.Config().ConnString())
	execute(f.t, open, "BEGIN; SELECT pg_current_xact_id()")
	f.missOutOn(unlogged, insert, logged, "TRUNCATE t", insert, "TRUNCATE t;"+insert)
	f.change("TRUNCATE t;" + insert)
	f.equal("t")
	f.missOutOn(insert)
	f.states("t|following")
	execute(f.t, open, "COMMIT")
}

// A table that is listed by name cannot be unlogged, and a copy of the other would lose its old rows.
func followRewritesThatNeedNoCopy(t *testing.T, pg *servicetest.Postgres, s *server) {
	for name, publication := range map[string]string{"named": "TABLE t", "selective": "ALL TABLES WITH (publish = 'insert')"} {
		f := newFollower(t, pg, s, name)
		f.change("CREATE TABLE t (n int); CREATE PUBLICATION p FOR " + publication)
		f.subscribe("1h")
		f.states("t|following")
		execute(t, f.own, "INSERT INTO t VALUES (0)")
		f.change("VACUUM FULL t")
		f.change("INSERT INTO t VALUES (1)")
		f.await(f.own, "TABLE t", "0", "1")
		f.change("INSERT INTO t VALUES (2)")
		f.await(f.own, "TABLE t", "0", "1", "2")
		f.states("t|following")
	}
}

// missOutOn makes some changes on the source while the feed is paused, and waits until t is equal again.
func (f *follower) missOutOn(changes ...string) {
	f.t.Helper()
	f.alter("DISABLE")
	for _, change := range changes {
		f.change(change)
	}
	f.alter("ENABLE")
	f.equal("t")
}
