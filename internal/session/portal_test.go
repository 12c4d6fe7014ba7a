package session

import (
	"testing"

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
