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
		} else {
			t.Log(got)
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
		f.alter("DISABLE")
		f.change("ALTER PUBLICATION " + pair[0])
		f.change("INSERT INTO t DEFAULT VALUES")
		f.change("ALTER PUBLICATION " + pair[1])
		f.alter("ENABLE")
		f.equal("t")
	}
}
