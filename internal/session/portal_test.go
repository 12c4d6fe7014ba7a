package session

import (
	"fmt"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func TestSuspendedPortalsKeepTheirSnapshots(t *testing.T) {
	c := newConn(t)
	c.must("create table t (id int primary key); insert into t select generate_series(1, 5); begin")
	from := c.prepare("from", "select id from t where id >= $1 order by id")
	c.bind("a", from, types.IntValue(1))
	c.bind("b", from, types.IntValue(4))
	c.execute("a", 2, "1; 2; suspended")
	c.Cancel()
	c.must("insert into t values (6)")
	c.execute("b", 1, "4; suspended")
	c.execute("a", 3, "3; 4; 5; suspended")
	c.execute("a", 3, "SELECT 0")
	c.execute("a", 0, "SELECT 0")
	c.execute("b", 0, "5; 6; SELECT 2")
	c.must("commit")
	c.execute("b", 0, "34000")
}

func TestPipelineCommitsAtSync(t *testing.T) {
	c := newConn(t)
	other := connect(t, c.engine, DefaultDatabase)
	c.must("create table t (id int primary key)")
	insert := c.prepare("insert", "insert into t values ($1)")
	run := func(id int64, want string) {
		t.Helper()
		c.bind("", insert, types.IntValue(id))
		c.execute("", 0, want)
	}
	run(1, "INSERT 0 1")
	run(1, "23505")
	c.check("sync", c.Sync(), "")
	run(2, "INSERT 0 1")
	other.expect("table t", "SELECT 0")
	c.check("sync", c.Sync(), "")
	run(3, "INSERT 0 1")
	c.execute("", 0, "55000")
	other.expect("table t", "2; SELECT 1")
}

func TestPreparedStatementsFollowDDL(t *testing.T) {
	c := newConn(t)
	c.must("create table t (a int); insert into t values (1)")
	all := c.prepare("all", "select * from t")
	for _, step := range [][2]string{
		{"", "1; SELECT 1"},
		{"drop table t; create table t (a int); insert into t values (2)", "2; SELECT 1"},
		{"drop table t; create table t (a text)", "0A000"},
		{"drop table t", "42P01"},
	} {
		c.must(step[0])
		c.bind("", all)
		c.execute("", 0, step[1])
	}
}

func TestPrepare(t *testing.T) {
	c := newConn(t)
	for range 2 {
		st := c.prepare("", "select $1::date as day, $2 + 1.5")
		if len(st.Parameters) != 2 || st.Parameters[1].Kind != types.Numeric || !st.HasRows || st.Columns[0].Name != "day" {
			t.Errorf("described as %+v", st)
		}
		c.check("too few arguments", c.Bind("", st, nil, nil), "08P01")
	}
	for text, want := range map[string]string{"show timezone": "UTC; SHOW", "": "", "set app.a = 1": "SET"} {
		c.bind("", c.prepare("", text))
		c.execute("", 0, want)
	}
	c.prepare("taken", "select 1")
	c.check("same name", c.Prepare("taken", "select 2", nil), "42P05")
	c.check("two commands", c.Prepare("", "select 1; select 2", nil), "42601")
	c.expect("select $1", "42P02", "begin; select 1/0", "BEGIN; 22012")
	c.check("in a failed transaction", c.Prepare("", "select 1", nil), "25P02")
	c.bind("", c.prepare("", "rollback"))
	c.execute("", 0, "ROLLBACK")
}

func TestPreparedStatementsFollowEnums(t *testing.T) {
	c := newConn(t)
	c.must("create type e as enum ('a', 'c'); create table t (x e, list e[])")
	insert := c.prepare("insert", "insert into t values ($1, $2) returning x, list")
	list, err := c.ParseParameter("{a}", insert.Parameters[1])
	c.check("list", err, "")
	c.must("alter type e add value 'b' before 'c'; alter type e rename value 'a' to 'z'")

	// Arguments that were read before the change.
	for _, arguments := range [][]types.Value{{types.TextValue("a"), {}}, {{}, list}} {
		c.bind("", insert, arguments...)
		c.execute("", 0, "22P02")
		c.check("sync", c.Sync(), "")
	}

	insert, err = c.Statement("insert")
	c.check("statement", err, "")
	label, err := c.ParseParameter("b", insert.Parameters[0])
	c.check("label", err, "")
	list, err = c.ParseParameter("{z}", insert.Parameters[1])
	c.check("list", err, "")
	c.bind("", insert, label, list)
	c.execute("", 0, "b|{z}; INSERT 0 1")
}

func TestSuspendedFetchKeepsNoRowsOfItsCursor(t *testing.T) {
	for _, kind := range []string{"no scroll", "scroll"} {
		c := newConn(t)
		c.must("begin; declare c " + kind + " cursor for select generate_series(1, 9)")
		c.bind("p", c.prepare("fetch", "fetch 5 c"))
		c.execute("p", 2, "1; 2; suspended")
		c.execute("p", 0, "3; 4; 5; FETCH 3")
		c.bind("q", c.prepare("rest", "fetch all c"))
		c.execute("q", 1, "6; suspended")
		c.must("close c")
		c.execute("q", 1, "34000")
	}
}

func TestHeldCursorsCountAgainstMemory(t *testing.T) {
	admin := newConn(t)
	admin.script("CREATE USER ann; CREATE DATABASE shop OWNER ann; ALTER DATABASE shop SET max_memory = '8MB'")
	c := logIn(t, admin.engine, "shop", "ann")
	hold := func(i int) error {
		return c.Query(fmt.Sprintf("declare c%[1]d cursor with hold for select repeat('x', 1000) || generate_series(1, 1000); move c%[1]d", i))
	}
	var err error
	for i := 0; i < 16 && err == nil; i++ {
		err = hold(i)
	}
	if !pgerr.Is(err, pgerr.OutOfMemory) {
		t.Fatalf("holding 16 MB: %v", err)
	}
	c.must("close all")
	if err := hold(0); err != nil {
		t.Fatal(err)
	}
}

func TestASuspendedPortalOutlivesAnotherStatementsCancel(t *testing.T) {
	c := newConn(t)
	c.must("begin")
	c.bind("p", c.prepare("", "select g from generate_series(1, 10000) g where g % 5000 = 1"))
	c.execute("p", 1, "1; suspended")
	c.expect("savepoint s; set statement_timeout = 1; select count(*) from ("+endless+")", "SAVEPOINT; SET; 57014", "rollback to s", "ROLLBACK")
	c.execute("p", 0, "5001; SELECT 1")
}

func TestAPortalThatFetchesFromItself(t *testing.T) {
	c := newConn(t)
	c.must("begin")
	c.bind("p", c.prepare("", "fetch p"))
	c.execute("p", 0, "55000")
}
