//go:build integration

package session

import (
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/servicetest"
)

func TestRestoredCopyLeavesTheSlotAlone(t *testing.T) {
	url := servicetest.PostgresURL(servicetest.StartPostgres(t).Address, "postgres")
	source, err := pgconn.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close(t.Context())
	atSource := func(text string) (rows int) {
		t.Helper()
		results, err := source.Exec(t.Context(), text).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return len(results[0].Rows)
	}
	expectSlots := func(want int) {
		t.Helper()
		if got := atSource("select from pg_replication_slots where not temporary"); got != want {
			t.Fatalf("%d slots, want %d", got, want)
		}
	}
	const rows = "select string_agg(id::text, ',' order by id) from t"
	atSource("create table t (id int primary key, n int); insert into t values (1); create publication p for table t")

	c, backups := newConn(t), t.TempDir()
	subscribe := " connection '" + url + "' publication p with (slot_name = 'mine')"
	c.must("create subscription s" + subscribe)
	c.await(rows, "1")
	c.expect("create subscription other"+subscribe, "42710", "drop table t", "2BP01")
	c.must("backup to '" + backups + "'")
	restore := func(name string) *conn {
		c.must("restore database main as " + name + " from '" + backups + "'")
		return connect(t, c.engine, name)
	}
	restore("dropped").expect("drop subscription s", "NOTICE 00000; DROP SUBSCRIPTION")
	expectSlots(1)

	c.must("alter subscription s disable")
	atSource("insert into t values (2)")
	c.await("select state, retained_wal_bytes > 0 from terrace.subscriptions", "paused|t")
	resumed := restore("resumed")
	resumed.must("alter subscription s enable")
	resumed.await(rows, "1,2")
	expectSlots(2)
	resumed.must("drop subscription s")
	expectSlots(1)
	c.must("alter subscription s enable")
	c.await(rows, "1,2")

	atSource("alter table t drop column n; insert into t values (3)")
	c.await("select stale_tables from terrace.subscriptions", "1")
	c.must("alter subscription s refresh table t")
	c.await(rows, "1,2,3")

	c.must("alter subscription s disable")
	eventually(t, "the slot is free", func() bool { return atSource("select from pg_replication_slots where active") == 0 })
	atSource("select pg_drop_replication_slot('mine'); insert into t values (4)")
	c.must("alter subscription s enable")
	c.await("select state, error like '%REFRESH TABLE ALL%' from terrace.subscriptions", "paused|t")
	c.must("alter subscription s refresh table all; alter subscription s enable")
	c.await(rows, "1,2,3,4")
	c.expect("drop subscription s", "NOTICE 00000; DROP SUBSCRIPTION")
	expectSlots(0)
}
