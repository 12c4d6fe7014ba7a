package session

import (
	"io"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// twoConns returns two sessions on a table t with the rows (1, 0) and (2, 0).
func twoConns(t *testing.T) (a, b *conn) {
	t.Helper()
	a = newConn(t)
	a.must("create table t (id int primary key, n int); insert into t values (1, 0), (2, 0)")
	return a, connect(t, a.engine, DefaultDatabase)
}

// blocked starts text on c, and returns once it waits for a lock of holder. The
// function that it returns checks the outcome.
func (c *conn) blocked(text string, holder *conn) func(want string) {
	done := make(chan error)
	txn := storageTxnOf(holder.Session)
	go func() { done <- c.Query(text) }()
	for !txn.Contended() {
		time.Sleep(time.Millisecond)
	}
	return func(want string) {
		c.t.Helper()
		c.check(text, <-done, want)
	}
}

func TestWaitingUpdateSeesTheWinner(t *testing.T) {
	a, b := twoConns(t)
	a.must("begin; update t set n = 5 where id = 1")
	wait := b.blocked("update t set n = n + 1 where n = 5 returning n", a)
	a.must("commit")
	wait("6; UPDATE 1")
}

func TestWritesFollowConcurrentDDL(t *testing.T) {
	for _, c := range []struct{ ddl, write, want string }{
		{"alter table t add c int default 7", "update t set n = 1 where id = 1 returning *", "1|1|7; UPDATE 1"},
		{"alter table t alter n type text", "insert into t values (3, 3) returning n || 'x'", "3x; INSERT 0 1"},
		{"alter table t add check (n < 3)", "insert into t values (3, 3)", "23514"},
		{"alter table t drop n", "truncate t", "TRUNCATE TABLE"},
		{"drop table t", "delete from t", "42P01"},
		{"drop table t; create table t (a text, b text)", "insert into t values (3, 3); table t", "INSERT 0 1; 3|3; SELECT 1"},
	} {
		a, b := twoConns(t)
		a.must("begin; " + c.ddl)
		wait := b.blocked(c.write, a)
		a.must("commit")
		wait(c.want)
	}
}

func TestAlterSeesRowsThatItWaitedFor(t *testing.T) {
	for alter, want := range map[string]string{
		"alter table t alter n set not null":                        "23502",
		"alter table t alter n type bigint; select count(*) from t": "ALTER TABLE; 3; SELECT 1",
	} {
		a, b := twoConns(t)
		a.must("begin; insert into t values (3, null)")
		wait := b.blocked(alter, a)
		a.must("commit")
		wait(want)
	}
}

func TestSnapshotStartsAtTheFirstQuery(t *testing.T) {
	a, b := twoConns(t)
	a.must("begin; set transaction isolation level repeatable read; show timezone; savepoint s")
	b.must("update t set n = 1")
	a.expect("select sum(n) from t", "2; SELECT 1")
	b.must("update t set n = 2")
	a.expect("select sum(n) from t", "2; SELECT 1", "update t set n = 3", "40001")
}

func TestSerializableChecksCachedReads(t *testing.T) {
	a, b := twoConns(t)
	a.must("create table u (n int)")
	a.must("select sum(n) from t")
	a.must("begin isolation level serializable; select sum(n) from t; insert into u values (1)")
	b.must("update t set n = 1")
	a.expect("commit", "40001", "table u", "SELECT 0")
}

func TestSavepoints(t *testing.T) {
	a, b := twoConns(t)
	b.must("set lock_timeout = '10ms'")
	a.must("begin")
	a.bind("early", a.prepare("ids", "select id from t where id >= $1 order by id"), types.IntValue(1))
	a.execute("early", 1, "1; suspended")
	a.must("savepoint s; set app.x = 1; delete from t; create table u (a int)")
	a.bind("late", a.statements["ids"], types.IntValue(1))
	b.expect("delete from t where false", "55P03")
	a.expect("select 1/0", "22012")
	b.expect("delete from t where false", "DELETE 0")
	a.execute("early", 0, "25P02")
	a.expect(
		"release s", "25P02",
		"rollback to absent", "3B001",
		"rollback to s; select count(*) from t; show app.x", "ROLLBACK; 2; SELECT 1; ; SHOW",
	)
	a.execute("late", 0, "34000")
	a.expect("rollback to s; release s; rollback to s", "ROLLBACK; RELEASE; 3B001", "commit", "ROLLBACK", "savepoint s", "25P01")
}

func TestIdleLockHolderTimesOut(t *testing.T) {
	for _, next := range [][]string{
		{"select 1", "25P03", "select 1", "25P02", "rollback", "ROLLBACK"},
		{"rollback to s", "25P03", "commit", "ROLLBACK"},
		{"commit", "25P03"},
		{"rollback", "ROLLBACK"},
	} {
		a, b := twoConns(t)
		a.must("set terrace.lock_holder_timeout = '10ms'")
		a.must("begin; delete from t; savepoint s")
		b.expect("update t set n = 1", "UPDATE 2")
		a.expect(next...)
		a.expect("select sum(n) from t", "2; SELECT 1")
	}
}

func TestNoRoleKeepsLocksAgainstTheOperator(t *testing.T) {
	admin := newConn(t)
	admin.script("CREATE USER ann; GRANT CONNECT ON DATABASE main TO ann; CREATE TABLE t (a int); SET lock_timeout = '30s'")
	const hold = "set terrace.lock_holder_timeout = 0; begin; create temp table mine (a int); savepoint s"

	admin.must("ALTER SYSTEM SET terrace.lock_holder_timeout = '10ms'")
	ann := logIn(t, admin.engine, "main", "ann")
	ann.must(hold)
	admin.must("REVOKE ALL ON t FROM ann")
	ann.expect("select 1", "25P03", "rollback", "ROLLBACK")

	admin.must("ALTER SYSTEM SET terrace.lock_holder_timeout = 0")
	ann.must(hold)
	admin.must("ALTER ROLE ann NOLOGIN")
	ann.must("set application_name = 'still here'")
	admin.must("REVOKE ALL ON t FROM ann")
	ann.expect("select 1", "28000", "rollback", "ROLLBACK")
}

// stalled is a client that never sends the data of its COPY.
type stalled struct{ *conn }

func (s stalled) CopyIn(int, bool) (io.Reader, error) { return s, nil }

func (s stalled) Read([]byte) (int, error) {
	<-s.Context().Done()
	return 0, s.interrupt.err()
}

func TestStalledCopyTimesOut(t *testing.T) {
	a, b := twoConns(t)
	a.must("set terrace.lock_holder_timeout = '10ms'")
	a.client = awaited{stalled{a}, a.Session}
	if err := a.Query("begin; delete from t; copy t from stdin"); !pgerr.Is(err, pgerr.IdleInTransactionSessionTimeout) {
		t.Errorf("got %v", err)
	}
	b.expect("update t set n = 1", "UPDATE 2")
}

func TestTemporaryTables(t *testing.T) {
	a, b := twoConns(t)
	a.must("begin; create temp table t (a text); rollback")
	b.must("create temp table t (b text); insert into t values ('b')")
	a.expect("select count(*) from t", "2; SELECT 1")
	b.expect("select count(*) from t", "1; SELECT 1", "begin read only; delete from t; delete from public.t", "BEGIN; DELETE 1; 25006")
	a.expect(
		"begin; create temp table gone on commit drop as table t; commit; table gone", "BEGIN; SELECT 2; COMMIT; 42P01",
		"create temp table emptied (a int) on commit delete rows", "CREATE TABLE",
		"insert into emptied values (1); table emptied", "INSERT 0 1; 1; SELECT 1",
		"table emptied", "SELECT 0",
	)
	b.Close()
	snapshot := a.data.Snapshot()
	defer snapshot.Release()
	if tables := snapshot.Catalog().Tables(); len(tables) != 2 {
		t.Errorf("%d tables are left, want t and emptied", len(tables))
	}
}
