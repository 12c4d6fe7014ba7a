//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/servicetest"
)

// long is SQL for a text that PostgreSQL stores out of line.
const long = `(SELECT string_agg(md5(random()::text), '') FROM generate_series(1, 300))`

func TestFollowPostgres(t *testing.T) {
	t.Parallel()
	pg, s := servicetest.StartPostgres(t), serve(t, t.TempDir())
	t.Cleanup(func() {
		if strings.Contains(string(s.output()), servicetest.PostgresPassword) {
			t.Error("the log has the source's password")
		}
	})
	for name, test := range map[string]func(*follower){
		"types": followTypes, "identities": followIdentities, "publications": followPublications, "partitions": followPartitions,
		"added": followAddedColumns, "backlog": followChangesInABacklog, "stale": followStaleTables, "adopted": followIntoOwnTables,
		"altered": followIntoAlteredTables, "slot": followSlot, "lost": followLostSlot, "unreadable": followUnreadableTable, "beside": followBesideACopy, "blocked": followWhileBlocked,
		"bulk": followALargeBacklog,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newFollower(t, pg, s, name))
		})
	}
}

func followTypes(f *follower) {
	const insert = `INSERT INTO "Odd ""one""".t VALUES (%, true, 1.1, 0.1::float8 + 0.2, 12.345, 'NaN', E'a\tb\\\n é', 'ab', 'c', '0044-03-15 BC', '23:59:59.5',
		'infinity', '2026-11-01 12:00:00.123456+05:30', '-1 year 2 days -00:00:01.5', gen_random_uuid(), '\x00ff', '{"b": 1,  "a": 2}', '{"b": 1, "a": [2]}',
		'{{1,NULL},{3,4}}', '{"a b",""}', 'glad', '{sad}', 'abc', '{x}', '10.0.0.1/8', '[1,5)', '(1,"a b")', 'pg_class', '{10.0.0.1}'); INSERT INTO "Odd ""one""".t VALUES (-%)`
	f.change(`CREATE SCHEMA "Odd ""one"""; CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN code AS varchar(3); CREATE TYPE pair AS (a int, b text);
		CREATE TABLE "Odd ""one""".t (id int PRIMARY KEY, a bool, b real, c float8, d numeric(6,2), e numeric, f text, g char(4), h varchar(2), i date, j time(1),
			k timestamp, l timestamptz, m interval, n uuid, o bytea, p json, q jsonb, r int[], s varchar(5)[], t mood, u mood[], v code, w code[],
			x inet, y int4range, z pair, reg regclass, nets inet[]);
		CREATE PUBLICATION p FOR ALL TABLES;` + strings.ReplaceAll(insert, "%", "1"))
	f.change(`ALTER DATABASE types SET datestyle = 'SQL, DMY'; ALTER DATABASE types SET intervalstyle = sql_standard; ALTER DATABASE types SET extra_float_digits = -5;
		ALTER DATABASE types SET timezone = 'Asia/Kolkata'; ALTER DATABASE types SET client_encoding = LATIN1`)
	f.subscribe("1h")
	f.equal(`"Odd ""one""".t`)
	f.change(`ALTER TYPE mood ADD VALUE 'calm' BEFORE 'glad'`)
	f.change(strings.ReplaceAll(insert, "%", "2"))
	f.equal(`"Odd ""one""".t`)
	f.change(`ALTER TYPE mood ADD VALUE 'wild'`)
	f.change(`UPDATE "Odd ""one""".t SET t = 'wild' WHERE id = 1`)
	f.equal(`"Odd ""one""".t`)
	f.await(f.own, `SELECT enum_range(NULL::mood)`, "{sad,calm,glad,wild}")
	f.await(f.own, `SELECT attname, format_type(atttypid, atttypmod), attnotnull FROM pg_attribute
		WHERE attrelid = '"Odd ""one""".t'::regclass AND attname IN ('id', 'd', 's', 'u', 'v', 'w', 'x', 'nets')`,
		"d|numeric(6,2)|f", "id|integer|t", "nets|text|f", "s|character varying(5)[]|f", "u|mood[]|f", "v|character varying(3)|f", "w|character varying(3)[]|f", "x|text|f")
}

func followIdentities(f *follower) {
	tables := []string{"keyed", "whole", "indexed", "keyless", "deferred"}
	f.change(`CREATE TABLE keyed (id int PRIMARY KEY, n int, body text); CREATE TABLE whole (LIKE keyed INCLUDING ALL); CREATE TABLE keyless (LIKE keyed);
		CREATE TABLE indexed (id int NOT NULL, n int, body text, other serial PRIMARY KEY); CREATE UNIQUE INDEX by_id ON indexed (id) INCLUDE (n);
		CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE, n int, body text); CREATE TABLE longkey (id text PRIMARY KEY, n int);
		ALTER TABLE longkey ALTER id SET STORAGE external; INSERT INTO longkey VALUES (left(` + long + `, 2500), 0);
		ALTER TABLE whole REPLICA IDENTITY FULL; ALTER TABLE keyless REPLICA IDENTITY FULL; ALTER TABLE deferred REPLICA IDENTITY FULL;
		ALTER TABLE indexed REPLICA IDENTITY USING INDEX by_id; CREATE PUBLICATION p FOR ALL TABLES`)
	each := func(sql string) {
		for _, table := range tables {
			f.change(strings.ReplaceAll(sql, "%", table))
		}
		f.equal(tables...)
	}
	f.subscribe("1h")
	each(`INSERT INTO % VALUES (1, 0, ` + long + `), (2, NULL, ` + long + `), (3, 0, NULL)`)
	each(`UPDATE % SET n = n + 1; UPDATE % SET id = 12 WHERE id = 2; DELETE FROM % WHERE id = 3`)
	each(`INSERT INTO % VALUES (4, 0, ` + long + `); UPDATE % SET n = 1 WHERE id = 4; UPDATE % SET id = 5 WHERE id = 4; UPDATE % SET id = 4 WHERE id = 1; UPDATE % SET n = 7`)
	f.change(`UPDATE longkey SET n = 1; UPDATE deferred SET id = 9 - id;
		INSERT INTO keyless SELECT 8 FROM generate_series(1, 3); DELETE FROM keyless WHERE ctid = (SELECT min(ctid) FROM keyless WHERE id = 8)`)
	f.equal("longkey", "deferred", "keyless")
	each(`INSERT INTO % VALUES (20); TRUNCATE %, longkey; INSERT INTO % VALUES (21)`)
	f.equal("longkey")
}

func followPublications(f *follower) {
	f.change(`CREATE TABLE t (id int PRIMARY KEY, secret text, body text); CREATE TABLE later (id int PRIMARY KEY); CREATE TABLE child () INHERITS (later);
		CREATE TABLE g (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) STORED, thrice int GENERATED ALWAYS AS (id * 3) VIRTUAL);
		INSERT INTO t SELECT i, 'hush', 'short' FROM generate_series(1, 20) i; INSERT INTO g VALUES (1); INSERT INTO later VALUES (1); INSERT INTO child VALUES (2);
		UPDATE t SET body = ` + long + ` WHERE id = 2;
		CREATE PUBLICATION p FOR TABLE t (id, body) WHERE (id > 10), g WITH (publish_generated_columns = stored)`)
	f.subscribe("50ms")
	published := func(table, sql string) { f.await(f.own, "SELECT * FROM "+table, f.lines(f.source, sql)...) }
	for _, change := range []string{"", "UPDATE t SET id = 31 WHERE id = 1; UPDATE t SET id = 0 WHERE id = 11; INSERT INTO g VALUES (2)", "UPDATE t SET id = 32 WHERE id = 2"} {
		f.change(change)
		published("t", "SELECT id, body FROM t WHERE id > 10")
		published("g", "SELECT id, twice FROM g")
	}
	f.change("ALTER PUBLICATION p SET TABLE t (id, secret, body), later; INSERT INTO later VALUES (3)")
	published("t", "SELECT id, body, secret FROM t")
	published("later", "SELECT * FROM ONLY later")
	f.equal("child")
	f.states("child|following", "g|stale", "later|following", "t|following")
	f.change("ALTER PUBLICATION p DROP TABLE t; DELETE FROM t WHERE id = 5; ALTER PUBLICATION p ADD TABLE t")
	published("t", "SELECT id, body, secret FROM t")
	f.alter("REFRESH PUBLICATION")
	f.states("child|following", "later|following", "t|following")
	f.change("DROP PUBLICATION p")
	f.pauses(`publication "p" does not exist`)
}

func followPartitions(f *follower) {
	f.change(`CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 1) PARTITION BY RANGE (id); CREATE TABLE t0 PARTITION OF t FOR VALUES FROM (0) TO (10);
		CREATE TABLE t1 (n int, id int PRIMARY KEY); ALTER TABLE t ATTACH PARTITION t1 FOR VALUES FROM (10) TO (20); INSERT INTO t VALUES (1, 1), (2, 2), (11, 3);
		CREATE TABLE u (LIKE t INCLUDING ALL) PARTITION BY RANGE (id); CREATE TABLE u0 PARTITION OF u FOR VALUES FROM (0) TO (10); CREATE TABLE u1 PARTITION OF u DEFAULT;
		CREATE PUBLICATION p FOR TABLE t WITH (publish_via_partition_root); CREATE PUBLICATION leaves FOR TABLE u, t1; INSERT INTO u VALUES (1), (2)`)
	f.subscribe("50ms")
	f.alter("ADD PUBLICATION leaves")
	f.states("t|following", "u0|following", "u1|following")
	// A copy would remove this row.
	execute(f.t, f.own, "INSERT INTO t VALUES (-1)")
	f.change(`UPDATE t SET id = 12 WHERE id = 2; UPDATE u SET id = 12 WHERE id = 2; CREATE TABLE t2 PARTITION OF t FOR VALUES FROM (20) TO (30); INSERT INTO t VALUES (21)`)
	f.equal("u0", "u1", "t WHERE id > 0")
	expect(f.t, f.own, 1, "SELECT count(*) FROM t WHERE id < 0")
	for _, change := range []string{
		"CREATE TABLE t3 (LIKE t INCLUDING ALL); INSERT INTO t3 VALUES (31); ALTER TABLE t ATTACH PARTITION t3 FOR VALUES FROM (30) TO (40)",
		"TRUNCATE t0", "ALTER TABLE t DETACH PARTITION t2", "ALTER TABLE t ADD m int DEFAULT 4", "TRUNCATE t; INSERT INTO t VALUES (5)",
	} {
		f.change(change)
		f.equal("t")
	}
	f.change("CREATE UNLOGGED TABLE t4 PARTITION OF t FOR VALUES FROM (40) TO (50); INSERT INTO t VALUES (41)")
	f.states("t|stale", "u0|following", "u1|following")
	f.change("ALTER TABLE t4 SET LOGGED")
	f.alter("REFRESH TABLE t")
	f.equal("t")
}

func followAddedColumns(f *follower) {
	f.change("CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL); INSERT INTO t VALUES (1, 1), (2, 2); CREATE PUBLICATION p FOR TABLE t")
	f.subscribe("50ms")
	f.equal("t")
	execute(f.t, f.own, "INSERT INTO t VALUES (-1, 0)")
	for _, change := range []string{
		"ALTER TABLE t ADD plain text", `ALTER TABLE t ADD a text NOT NULL DEFAULT 'a, "b"', ADD b timestamptz DEFAULT now(), ADD c int[] DEFAULT '{1,2}'`,
		"INSERT INTO t VALUES (3, 3); ALTER TABLE t ADD d int DEFAULT 5; ALTER TABLE t ALTER d SET DEFAULT 6; INSERT INTO t VALUES (4, 4)",
		"CREATE TYPE size AS ENUM ('s'); ALTER TABLE t ADD e size DEFAULT 's', ALTER n DROP NOT NULL; UPDATE t SET n = NULL WHERE id = 1",
	} {
		f.change(change)
		f.equal("t WHERE id > 0")
	}
	expect(f.t, f.own, 1, "SELECT count(*) FROM t WHERE id < 0")
	for _, change := range []string{"ALTER TABLE t ADD f float8 DEFAULT random()", "ALTER TABLE t ALTER d TYPE int USING d + 1"} {
		f.change(change)
		f.equal("t")
	}
}

// The catalog is then ahead of the stream.
func followChangesInABacklog(f *follower) {
	f.change(`CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL); CREATE TABLE keyless (n int); ALTER TABLE keyless REPLICA IDENTITY FULL; CREATE TABLE u (LIKE t INCLUDING ALL);
		INSERT INTO t VALUES (1, 1); INSERT INTO u VALUES (1, 1); INSERT INTO keyless VALUES (1), (2), (3); CREATE PUBLICATION p FOR ALL TABLES`)
	f.subscribe("1h")
	f.equal("t", "keyless", "u")
	f.alter("DISABLE")
	for _, change := range []string{
		"INSERT INTO t VALUES (2, 2); DELETE FROM keyless WHERE n = 1", "ALTER TABLE t ADD a int DEFAULT 7; ALTER TABLE keyless ADD a int DEFAULT 7",
		"DELETE FROM keyless WHERE n = 2; ALTER TABLE t ALTER n DROP NOT NULL; INSERT INTO t VALUES (3, NULL, 8)",
		"UPDATE t SET n = 3 WHERE id = 3; ALTER TABLE t ALTER n SET NOT NULL", "ALTER TABLE u ADD gone int; INSERT INTO u VALUES (2, 2, 2)", "ALTER TABLE u DROP gone",
	} {
		f.change(change)
	}
	f.alter("ENABLE")
	f.equal("t", "keyless", "u")

	// A copy that nobody has asked for drops no column.
	open := connect(f.t, f.source.Config().ConnString())
	execute(f.t, open, "BEGIN; INSERT INTO keyless VALUES (4)")
	f.change("ALTER TABLE u ADD r float8 DEFAULT random(); INSERT INTO u VALUES (3, 3)")
	f.states("keyless|following", "t|following", "u|copying")
	f.change("ALTER TABLE u DROP n")
	execute(f.t, open, "COMMIT")
	f.states("keyless|following", "t|following", "u|stale")
}

// The source's temporary files show that it was read in bulk. Where it may have none, the stream does it all.
func followALargeBacklog(f *follower) {
	f.change(`CREATE TABLE t (id int PRIMARY KEY, n int, pad text); CREATE PUBLICATION p FOR ALL TABLES; ALTER DATABASE bulk SET work_mem = '64kB'`)
	f.subscribe("1h")
	f.states("t|following")
	for round, limit := range []string{"-1", "0"} {
		f.alter("DISABLE")
		f.await(f.source, "SELECT active FROM pg_replication_slots WHERE slot_name = 'bulk'", "f")
		f.change("ALTER DATABASE bulk SET temp_file_limit = " + limit)
		f.change("TRUNCATE t; INSERT INTO t SELECT i, 0, repeat('x', 1000) FROM generate_series(1, 6000) i")
		f.change(fmt.Sprintf("ALTER TABLE t ADD c%d int DEFAULT 7; UPDATE t SET id = -id, n = 1 WHERE id %% 9 = 0; DELETE FROM t WHERE id %% 5 = 0", round))
		f.alter("ENABLE")
		f.change("UPDATE t SET n = n + 1 WHERE id < 100")
		f.equal("t")
		f.await(f.source, "SELECT temp_bytes > 5e6 FROM pg_stat_database WHERE datname = 'bulk'", "t")
	}
}

func followStaleTables(f *follower) {
	f.change(`CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t (id int PRIMARY KEY, a int, b int, c int, m mood DEFAULT 'sad'); CREATE TABLE other (n serial);
		INSERT INTO t VALUES (1, 1, 1, 1); CREATE PUBLICATION p FOR ALL TABLES`)
	f.subscribe("50ms")
	for _, change := range []string{
		"ALTER TABLE t DROP c", "ALTER TABLE t ALTER a TYPE text", "ALTER TYPE mood RENAME VALUE 'sad' TO 'blue'", "ALTER TABLE t DROP m, ADD m int",
		"ALTER TABLE t RENAME m TO z", "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (b, id)", "DROP TABLE t; CREATE TABLE t (b int PRIMARY KEY); INSERT INTO t VALUES (9)",
	} {
		f.equal("t")
		before := f.lines(f.own, "SELECT * FROM t")
		f.change(change + "; UPDATE t SET b = b + 1; INSERT INTO other DEFAULT VALUES")
		f.equal("other")
		f.states("other|following", "t|stale")
		f.await(f.own, "SELECT * FROM t", before...)
		f.alter("REFRESH TABLE t")
		f.states("other|following", "t|following")
		f.change("UPDATE t SET b = b + 1")
	}
	f.equal("t")
}

func followIntoAlteredTables(f *follower) {
	f.change("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1); CREATE PUBLICATION p FOR ALL TABLES")
	f.subscribe("50ms")
	f.equal("t")
	execute(f.t, f.own, "ALTER TABLE t DROP CONSTRAINT t_pkey")
	f.change("UPDATE t SET n = 2")
	f.states("t|stale")
	f.await(f.own, "SELECT * FROM t", "1|1")
	f.alter("REFRESH TABLE t")
	f.equal("t")
}

func followIntoOwnTables(f *follower) {
	f.change(`CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1); CREATE TABLE used AS TABLE t; CREATE PUBLICATION p FOR ALL TABLES`)
	execute(f.t, f.own, `CREATE TABLE t (note text DEFAULT 'mine', id bigint PRIMARY KEY); CREATE TABLE used (id int, n int); INSERT INTO used VALUES (7, 7)`)
	f.subscribe("50ms")
	f.states("t|following", "used|stale")
	f.change("INSERT INTO t VALUES (2, 2)")
	f.await(f.own, "SELECT * FROM t", "mine|1|1", "mine|2|2")
	f.await(f.own, "SELECT * FROM used", "7|7")
	f.alter("REFRESH TABLE used")
	f.equal("used")

	execute(f.t, f.own, "CREATE VIEW v AS SELECT n FROM t")
	f.change("ALTER TABLE t DROP n")
	f.states("t|stale", "used|following")
	f.alter("REFRESH TABLE t")
	f.await(f.own, "SELECT table_name FROM terrace.subscription_tables WHERE state = 'stale' AND detail LIKE 'a view%'", "t")
}

func followUnreadableTable(f *follower) {
	f.change(`CREATE ROLE reader LOGIN REPLICATION PASSWORD 'hush'; CREATE TABLE a AS SELECT 1 n; CREATE TABLE guarded AS TABLE a; CREATE TABLE secret AS TABLE a;
		ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; GRANT SELECT (n) ON a, guarded TO reader; CREATE PUBLICATION p FOR ALL TABLES`)
	execute(f.t, f.own, "CREATE SUBSCRIPTION s CONNECTION 'postgres://reader:hush@"+f.address+"/"+f.name+"' PUBLICATION p")
	f.states("a|following", "guarded|stale", "secret|stale")
	f.equal("a")
}

func followSlot(f *follower) {
	const slots = "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"
	f.change("CREATE TABLE t (id int); CREATE TABLE unpublished (id int)")
	_, err := f.own.Exec(f.t.Context(), "CREATE SUBSCRIPTION s CONNECTION '"+servicetest.PostgresURL(f.address, f.name)+"' PUBLICATION p")
	refusal(f.t, err, "42704")
	f.await(f.source, slots)
	f.change("CREATE PUBLICATION p FOR TABLE t")
	f.subscribe("1h")
	f.states("t|following")
	f.change("INSERT INTO unpublished SELECT generate_series(1, 1000)")
	end := scalar[string](f.t, f.source, "SELECT pg_current_wal_lsn()::text")
	f.await(f.source, slots+" AND confirmed_flush_lsn >= '"+end+"'", f.name)
	f.await(f.own, "SELECT retained_wal_bytes > 0 FROM terrace.subscriptions", "t")
	execute(f.t, f.own, "DROP SUBSCRIPTION s")
	if left := f.lines(f.source, slots); len(left) > 0 {
		f.t.Errorf("slots are left: %v", left)
	}
}

func followLostSlot(f *follower) {
	f.change("CREATE TABLE t (id int); CREATE PUBLICATION p FOR TABLE t")
	f.subscribe("1h")
	f.states("t|following")
	f.alter("DISABLE")
	f.await(f.source, "SELECT active FROM pg_replication_slots WHERE slot_name = 'lost'", "f")
	f.change("INSERT INTO t VALUES (1)")
	f.change("SELECT pg_replication_slot_advance('lost', pg_current_wal_lsn())")
	f.alter("ENABLE")
	f.pauses("past the subscription")
	f.await(f.source, "SELECT active FROM pg_replication_slots WHERE slot_name = 'lost'", "f")
	f.change("SELECT pg_drop_replication_slot('lost')")
	f.alter("ENABLE")
	f.pauses("does not exist")
	f.alter("REFRESH TABLE ALL")
	f.alter("ENABLE")
	f.equal("t")
}

func followBesideACopy(f *follower) {
	// The filter makes a copy slow.
	f.change(`CREATE TABLE t (id int PRIMARY KEY, body text); CREATE TABLE other (id int); INSERT INTO t VALUES (0, 'old');
		CREATE PUBLICATION p FOR TABLE other, t WHERE (md5(repeat(to_hex(id), 300000)) <> '')`)
	f.subscribe("1h")
	f.equal("t")
	f.change("INSERT INTO t SELECT generate_series(100, 400)")
	f.equal("t")

	// A snapshot waits for the transactions that are under way.
	open := connect(f.t, f.source.Config().ConnString())
	execute(f.t, open, "BEGIN; INSERT INTO t VALUES (1, 'open')")
	f.alter("REFRESH TABLE t")
	f.change("UPDATE t SET body = 'new' WHERE id = 0; INSERT INTO other VALUES (1)")
	f.equal("other")
	f.await(f.own, "SELECT body FROM t WHERE id < 100", "old")
	execute(f.t, open, "COMMIT")

	// These are more changes than are kept during a copy.
	f.await(f.source, "SELECT count(*) FROM pg_stat_progress_copy WHERE datname = current_database()", "1")
	f.change("INSERT INTO t SELECT i, repeat('x', 1000000) FROM generate_series(2, 80) i; DELETE FROM t WHERE id BETWEEN 3 AND 79; INSERT INTO other VALUES (2)")
	f.equal("other", "t")
}

func followWhileBlocked(f *follower) {
	const sender = " FROM pg_stat_replication JOIN pg_replication_slots ON active_pid = pid WHERE slot_name = 'blocked'"
	f.change("CREATE TABLE t (id int); CREATE PUBLICATION p FOR TABLE t")
	f.subscribe("1h")
	f.states("t|following")
	execute(f.t, f.own, "BEGIN; INSERT INTO t VALUES (0)")
	f.change("INSERT INTO t SELECT generate_series(1, 100000)")
	place := f.lines(f.source, "SELECT pg_current_wal_lsn()")[0]
	later := f.lines(f.source, "SELECT now() + '1.1 s'")[0]
	f.await(f.source, "SELECT reply_time > '"+later+"', confirmed_flush_lsn < '"+place+"'"+sender, "t|t")
	execute(f.t, f.own, "ROLLBACK")
	f.equal("t")
}
