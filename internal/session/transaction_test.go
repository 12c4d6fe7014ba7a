package session

import (
	"sync"
	"testing"
)

func TestScriptIsOneTransaction(t *testing.T) {
	newConn(t).expect(
		"", "",
		" ; -- nothing", "",
		"create table t (id int primary key); insert into t values (1)", "CREATE TABLE; INSERT 0 1",
		"insert into t values (2); select 1/0", "INSERT 0 1; 22012",
		"insert into t values (3); commit; insert into t values (4); select 1/0", "INSERT 0 1; WARNING 25P01; COMMIT; INSERT 0 1; 22012",
		"insert into t values (5); commit; selec", "42601",
		"insert into t values (6); begin; insert into t values (7)", "INSERT 0 1; BEGIN; INSERT 0 1",
		"rollback", "ROLLBACK",
		"select id from t order by id; -- the end", "1; 3; SELECT 2",
		"select 1; vacuum", "1; SELECT 1; 25001",
	)
}

func TestErrorPositionIsInTheWholeText(t *testing.T) {
	c := newConn(t)
	c.expect("select 1;  select nothing", "1; SELECT 1; 42703")
	if c.err.Position != 19 {
		t.Errorf("position %d, want 19", c.err.Position)
	}
}

func TestFailedTransaction(t *testing.T) {
	c := newConn(t)
	c.expect(
		"begin", "BEGIN",
		"begin", "WARNING 25001; BEGIN",
		"create table t (id int)", "CREATE TABLE",
		"set timezone = 'Asia/Tokyo'", "SET",
		"select nothing", "42703",
		"select 1", "25P02",
		"show timezone", "25P02",
	)
	if c.Status() != Failed {
		t.Errorf("status %c", c.Status())
	}
	c.expect(
		"commit", "ROLLBACK",
		"select * from t", "42P01",
		"show timezone", "UTC; SHOW",
	)
}

func TestReadCommitted(t *testing.T) {
	a := newConn(t)
	b := connect(t, a.engine, DefaultDatabase)
	a.must("create table t (id int); create table u (id int)")
	a.must("begin; insert into t values (1); create table fresh (id int); insert into fresh values (9)")
	b.expect("select count(*) from t", "0; SELECT 1", "select * from fresh", "42P01", "insert into u values (2)", "INSERT 0 1")
	a.expect("select * from t, u, fresh", "1|2|9; SELECT 1", "commit", "COMMIT")
	b.expect("select * from t, fresh", "1|9; SELECT 1")
}

func TestTransactionModes(t *testing.T) {
	newConn(t).expect(
		"create table t (id int)", "CREATE TABLE",
		"begin read only; insert into t values (1)", "BEGIN; 25006",
		"rollback; begin read only; drop table t", "ROLLBACK; BEGIN; 25006",
		"rollback; begin read only; select 1; set transaction read write", "ROLLBACK; BEGIN; 1; SELECT 1; 25001",
		"rollback", "ROLLBACK",
		"begin isolation level serializable, read only; select 1/0", "BEGIN; 22012",
		"commit and chain; show transaction_isolation; show transaction_read_only", "ROLLBACK; serializable; SHOW; on; SHOW",
		"select 1; set transaction isolation level read committed", "1; SELECT 1; 25001",
		"rollback; rollback", "ROLLBACK; WARNING 25P01; ROLLBACK",
		"commit and chain", "25P01",
		"set session characteristics as transaction read only", "SET",
		"insert into t values (1)", "25006",
		"create database d", "25006",
		"begin read write; insert into t values (1); commit", "BEGIN; INSERT 0 1; COMMIT",
		"show transaction_read_only; show transaction isolation level", "on; SHOW; read committed; SHOW",
		"set local app.x = 1", "WARNING 25P01; SET",
		"begin; set local app.x = 2; select current_setting('app.x'); commit; show app.x", "BEGIN; SET; 2; SELECT 1; COMMIT; ; SHOW",
		"set client_min_messages = error; commit", "SET; COMMIT",
	)
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int primary key, n int)")
	var group sync.WaitGroup
	for range 4 {
		other := connect(t, c.engine, DefaultDatabase)
		group.Go(func() {
			for range 25 {
				other.expect("insert into t values (1, 1) on conflict (id) do update set n = t.n + 1", "INSERT 0 1")
			}
		})
	}
	group.Wait()
	c.expect("select n from t", "100; SELECT 1")
}
