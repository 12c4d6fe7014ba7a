package session

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/meta/metatest"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/types"
)

// TestNode is a node of a cluster in this process.
type TestNode struct {
	*Engine
	Meta  *metatest.Client
	Files *blobtest.Bucket
}

// NewCluster returns a function that starts its nodes.
var NewCluster func(testing.TB) func() TestNode

// twoNodes returns the writer of the default database, and another node.
func twoNodes(t testing.TB) (writer, other TestNode) {
	t.Helper()
	start := NewCluster(t)
	writer = start()
	c := connect(t, writer.Engine, DefaultDatabase)
	c.must("checkpoint")
	c.Close()
	other = start()
	t.Cleanup(func() {
		eventually(t, "all memory is freed", func() bool { return writer.pool.Used()+other.pool.Used() == 0 })
	})
	eventually(t, "the nodes see each other", func() bool { return len(writer.cluster.Members()) == 2 })
	return writer, other
}

// acrossNodes is twoConns with a on the writer, and b on another node.
func acrossNodes(t *testing.T) (a, b *conn) {
	t.Helper()
	writer, other := twoNodes(t)
	a, b = connect(t, writer.Engine, DefaultDatabase), connect(t, other.Engine, DefaultDatabase)
	a.must("create table t (id int primary key, n int); insert into t values (1, 0), (2, 0)")
	return a, b
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatalf("it never came to be that %s", what)
		}
	}
}

// TestAwayFromWriter runs tests of one machine again. Under its name, openEngine
// gives a node that is not the writer.
func TestAwayFromWriter(t *testing.T) {
	for _, test := range []func(*testing.T){
		TestConnect, TestRevokeHoldsFromNextStatement, TestSnapshotKeepsNoRights, TestPinnedTenant, TestUpsertSparesHiddenRows,
		TestRoleCannotShedRestrictivePolicy, TestSchemasAndTables, TestCancelFailsOnlyTheRunningStatement, TestTimeout,
		TestPanicFailsOnlyItsStatement, TestWaitingUpdateSeesTheWinner, TestWritesFollowConcurrentDDL, TestAlterSeesRowsThatItWaitedFor,
		TestSnapshotStartsAtTheFirstQuery, TestSerializableChecksCachedReads, TestSavepoints, TestIdleLockHolderTimesOut,
		TestNoRoleKeepsLocksAgainstTheOperator, TestStalledCopyTimesOut, TestSuspendedPortalsKeepTheirSnapshots,
		TestPipelineCommitsAtSync, TestPreparedStatementsFollowDDL, TestPrepare, TestScriptIsOneTransaction,
		TestErrorPositionIsInTheWholeText, TestFailedTransaction, TestReadCommitted, TestTransactionModes,
		TestConcurrentUpdatesLoseNothing, TestInsert, TestDoUpdate, TestCopy, TestExplainWritesOnlyWithAnalyze,
		TestReturningKeepsTheOrderOfProposals, TestLimits, TestTenantsSeeAndCancelOnlyTheirOwn, TestCopyFormats, TestCopyParquetMatchesNames,
	} {
		_, name, _ := strings.Cut(runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name(), ".Test")
		t.Run(name, test)
	}
}

func TestEveryNodeKnowsASequencesLastValue(t *testing.T) {
	a, b := acrossNodes(t)
	a.must("create sequence s")
	for _, value := range []string{"1", "2"} {
		b.expect("select nextval('s')", value+"; SELECT 1", "select last_value from pg_sequences", value+"; SELECT 1")
	}
}

func TestWhatNeedsTheWriter(t *testing.T) {
	c := newConn(t)
	for want, texts := range map[need][]string{
		anyNode: {
			"select 1", "/*+ Leading(a b) */ select 1", "(values (1))", "with a as (select 1) table a", "copy t to stdout",
			"explain delete from t", "explain analyze table t", "analyze", "nonsense",
		},
		theWriter: {
			"insert into t values (1)", "with a as (select 1) delete from t", "copy t from stdin", "explain analyze delete from t",
			"create temp table t ()", "truncate t", "vacuum", "checkpoint", "grant select on t to r", "drop owned by r", "discard temp",
		},
		ownNode: {"create role r", "drop database d", "alter system reset all", "backup to '/b'", "check store"},
	} {
		for _, text := range texts {
			var st Statement
			if _, err := c.scan(text); err != nil {
				t.Fatal(err)
			}
			if st.take(&c.scanner, text); st.need() != want {
				t.Errorf("%s: need %d, want %d", text, st.need(), want)
			}
		}
	}
}

func TestTwinHasTheSessionsState(t *testing.T) {
	a, b := acrossNodes(t)
	a.must("create table seen (what text); grant all on seen to public")
	a.must("create role r")
	b.expect(
		"select count(*) from t", "2; SELECT 1",
		"set timezone = 'Asia/Tokyo'; set my.kept = 'k'; set role r", "SET; SET; SET",
		"begin; set local my.local = 'l'; savepoint s; select set_config('my.now', now()::text, true) <> ''", "BEGIN; SET; SAVEPOINT; t; SELECT 1",
	)
	if b.link != nil {
		t.Error("a session that has only read has a twin")
	}
	b.expect(
		"insert into seen values (concat(current_user, current_setting('my.kept'), current_setting('my.local'))) returning what", "rkl; INSERT 0 1",
		"select now()::text = current_setting('my.now'), '2020-01-01 00:00Z'::timestamptz::text, pg_backend_pid()",
		fmt.Sprintf("t|2020-01-01 09:00:00+09|%d; SELECT 1", b.ID()),
		"delete from t", "42501",
		"rollback to s; table seen", "ROLLBACK; SELECT 0",
		"insert into seen values (set_config('my.kept', 'changed', false)); commit; show my.kept", "INSERT 0 1; COMMIT; changed; SHOW",
		"insert into seen values (set_config('my.kept', 'again', false))", "INSERT 0 1",
		"insert into seen select set_config('my.kept', 'undone', false); select 1 / 0", "INSERT 0 1; 22012",
		"insert into seen values (current_setting('my.kept') || current_setting('my.local')) returning what", "again; INSERT 0 1",
		"reset role; drop table if exists missing", "RESET; NOTICE 00000; DROP TABLE",
		"vacuum full; ", "VACUUM",
	)
	a.expect("select count(*) from seen", "3; SELECT 1")
}

func TestSavepointsAtTwin(t *testing.T) {
	a, b := acrossNodes(t)
	b.expect(
		"begin; savepoint a; insert into t values (3); savepoint b; insert into t values (4); release b; savepoint c; savepoint d",
		"BEGIN; SAVEPOINT; INSERT 0 1; SAVEPOINT; INSERT 0 1; RELEASE; SAVEPOINT; SAVEPOINT",
		"rollback to c; insert into t values (5); insert into t values (5)", "ROLLBACK; INSERT 0 1; 23505",
		"rollback to c; select max(id) from t", "ROLLBACK; 4; SELECT 1",
		"rollback to a", "ROLLBACK",
	)
	a.expect("insert into t values (3)", "INSERT 0 1")
	b.expect("insert into t values (6); commit; select sum(id) from t", "INSERT 0 1; COMMIT; 12; SELECT 1")
}

func TestLargeResultsAndCopiesAtTwin(t *testing.T) {
	a, b := acrossNodes(t)
	const rows = 100_000
	var input strings.Builder
	for id := 3; id <= rows; id++ {
		fmt.Fprintf(&input, "%d\t%d\n", id, id)
	}
	b.input = input.String() + "bad\n"
	b.expect("copy t from stdin", "22P02")
	b.input = input.String()
	b.expect("begin; copy t from stdin", fmt.Sprint("BEGIN; COPY ", rows-2))
	if err := b.Query("copy t to stdout"); err != nil || len(b.events) != rows+1 {
		t.Fatalf("%d rows, %v", len(b.events)-1, err)
	}
	b.events = nil
	st := b.prepare("", "select id, repeat('x', 20 + id % 2) from t where id >= $1 order by id")
	b.bind("one", st, types.IntValue(1))
	b.bind("two", st, types.IntValue(2))
	b.execute("one", 1, "1|"+strings.Repeat("x", 21)+"; suspended")
	b.execute("two", 1, "2|"+strings.Repeat("x", 20)+"; suspended")
	b.must("delete from t where id > 2")
	b.ClosePortal("two")
	if _, err := b.Execute(b.portals["one"], 0); err != nil || len(b.events) != rows || !strings.HasPrefix(b.events[rows-2], "100000|") {
		t.Fatalf("%d events, %v", len(b.events), err)
	}
	b.events = nil
	b.expect("commit", "COMMIT")
	a.expect("select count(*) from t", "2; SELECT 1")
}

func TestTemporaryTablesAtTwin(t *testing.T) {
	a, b := acrossNodes(t)
	schemas := func() int {
		snapshot := a.data.Snapshot()
		defer snapshot.Release()
		return len(snapshot.Catalog().Schemas)
	}
	before := schemas()
	b.expect(
		"create temp table t as select 7", "SELECT 1",
		"table t", "7; SELECT 1",
		"create temp table e (n int) on commit delete rows; insert into e values (1); table e", "CREATE TABLE; INSERT 0 1; 1; SELECT 1",
		"table e", "SELECT 0",
		"begin; discard temp; select count(*) from t; rollback; table t", "BEGIN; DISCARD TEMP; 2; SELECT 1; ROLLBACK; 7; SELECT 1",
		"discard all", "DISCARD ALL",
		"select count(*) from t", "2; SELECT 1",
		"create temp table t ()", "CREATE TABLE",
	)
	b.Close()
	eventually(t, "the schema goes with its session", func() bool { return schemas() == before })
}

func TestHandOver(t *testing.T) {
	a, b := acrossNodes(t)
	open := func(text string) *conn {
		c := connect(t, b.engine, DefaultDatabase)
		c.must(text)
		return c
	}
	b.must("create table u (n int); create table v (n int)")
	temporary, committing := open("create temp table t ()"), open("begin; insert into u values (1)")
	writing, reading := open("begin; savepoint s; insert into t values (3)"), open("begin; savepoint s; table t")
	snapshot := open("begin isolation level repeatable read read only; table t")
	a.must("begin; insert into v values (1)")
	a.engine.cluster.Drain(t.Context())

	b.expect("insert into t values (4)", "INSERT 0 1")
	a.expect("commit", "40001", "insert into t values (5)", "INSERT 0 1")
	committing.expect("commit", "40001", "select count(*) from (table u union all table v) x", "0; SELECT 1")
	writing.expect("insert into t values (6)", "40001", "rollback to s; table t", "ROLLBACK; 40001", "rollback; insert into t values (6)", "ROLLBACK; INSERT 0 1")
	reading.expect("insert into t values (7); rollback to s; insert into t values (8); commit", "INSERT 0 1; ROLLBACK; INSERT 0 1; COMMIT")
	snapshot.expect("select sum(id) from t; commit", "3; SELECT 1; COMMIT")
	temporary.expect("delete from t", "55000", "select sum(id) from t", "26; SELECT 1")
}

func TestWritesDuringHandOverHappenOnce(t *testing.T) {
	a, b := acrossNodes(t)
	const each = 100
	var writers sync.WaitGroup
	for _, e := range []*Engine{a.engine, b.engine, b.engine} {
		c := connect(t, e, DefaultDatabase)
		writers.Go(func() {
			for range each {
				c.expect("update t set n = n + 1 where id = 1", "UPDATE 1")
			}
		})
	}
	eventually(t, "some have written", func() bool { return a.outcome(a.Query("select max(n) > 20 from t")) == "t; SELECT 1" })
	a.engine.cluster.Drain(t.Context())
	writers.Wait()
	b.expect("select max(n) from t", fmt.Sprint(3*each, "; SELECT 1"))
}

func TestWaitingWriteFollowsHandOver(t *testing.T) {
	a, b := acrossNodes(t)
	a.must("begin; delete from t")
	wait := b.blocked("update t set n = 1", a)
	a.engine.cluster.Drain(t.Context())
	wait("UPDATE 2")
}

// Without the promise of a Sync, the commit would be a call of its own.
func TestPreparedWriteCommitsInOneCall(t *testing.T) {
	a, b := acrossNodes(t)
	st := b.prepare("", "update t set n = coalesce($1, 5) where id = 1")
	b.bind("", st, types.IntValue(4))
	b.execute("", 0, "UPDATE 1")
	a.expect("select max(n) from t", "0; SELECT 1")
	b.check("sync", b.Sync(), "")
	a.expect("select max(n) from t", "4; SELECT 1")

	b.bind("", st, types.Value{})
	b.unnamed.SyncFollows()
	b.execute("", 0, "UPDATE 1")
	a.expect("select max(n) from t", "5; SELECT 1")
	b.check("sync", b.Sync(), "")
}

func TestLostLink(t *testing.T) {
	writer, other := twoNodes(t)
	a, b := connect(t, writer.Engine, DefaultDatabase), connect(t, other.Engine, DefaultDatabase)
	b.must("create table t (n int); commit; begin; insert into t values (1)")
	b.link.cut()
	a.expect("insert into t values (2)", "INSERT 0 1")
	b.expect("commit", "40001", "insert into t values (4)", "INSERT 0 1")
	b.link.cut()
	b.expect("insert into t values (8)", "INSERT 0 1")

	cut, answered := b.link.cut, make(chan struct{})
	writer.Files.SetHook(func(blobtest.Action, string) error {
		cut()
		<-answered
		return nil
	})
	b.expect("insert into t values (16)", "08007")
	close(answered)
	b.expect("insert into t values (32)", "INSERT 0 1", "select sum(n) from t", "62; SELECT 1")
}

func TestForwardedStatementCountsOnce(t *testing.T) {
	a, b := acrossNodes(t)
	a.must("alter database main set max_qps = 0.001")
	b.expect("begin; insert into t values (3); select count(*) from t; table t", "BEGIN; INSERT 0 1; 3; SELECT 1; 54T01")
	if refusal, ok := errors.AsType[*quota.Refusal](b.err); !ok || refusal.Wait < time.Minute {
		t.Errorf("the refusal does not say how long to wait: %v", refusal)
	}
}
