package session

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestCancelFromAnotherNode(t *testing.T) {
	a, b := acrossNodes(t)
	a.must("create role stranger login")
	a.must("grant connect on database main to stranger")
	watcher, stranger := connect(t, a.engine, DefaultDatabase), logIn(t, a.engine, DefaultDatabase, "stranger")
	if a.ID()>>nodeShift == b.ID()>>nodeShift {
		t.Errorf("the ids %d and %d do not tell the nodes apart", a.ID(), b.ID())
	}
	b.secret = []byte("right")
	a.must("begin; delete from t")
	cancel := fmt.Sprintf("select pg_cancel_backend(%d)", b.ID())

	wait := b.blocked("update t set n = 1", a)
	watcher.expect("select pid from terrace.queries where pid <> pg_backend_pid()", fmt.Sprint(b.ID(), "; SELECT 1"))
	stranger.expect("select count(*) from terrace.queries", "1; SELECT 1", cancel, "42501")
	watcher.expect(cancel, "t; SELECT 1", fmt.Sprintf("select pg_cancel_backend(%d)", b.ID()+1), "f; SELECT 1")
	wait("57014")

	wait = b.blocked("update t set n = 1", a)
	a.engine.Cancel(t.Context(), b.ID(), []byte("right"))
	wait("57014")
	b.expect("set statement_timeout = 20; update t set n = 1", "SET; 57014")
	if b.err != nil && b.err.Message != errTimeout.Message {
		t.Errorf("a timeout at the twin reads %q", b.err.Message)
	}

	wait = b.blocked("update t set n = 1", a)
	a.engine.Cancel(t.Context(), b.ID(), []byte("wrong"))
	a.engine.Cancel(t.Context(), b.ID(), nil)
	a.must("rollback")
	wait("UPDATE 2")
}

func TestDropsAcrossNodes(t *testing.T) {
	writer, other := twoNodes(t)
	a, b := connect(t, writer.Engine, DefaultDatabase), connect(t, other.Engine, DefaultDatabase)
	stored := func() int {
		files, err := writer.Files.List("databases")
		if err != nil {
			t.Fatal(err)
		}
		return len(files)
	}
	before := stored()
	b.must("create database shop")
	b.must("create role r")
	first, second := connect(t, writer.Engine, "shop"), connect(t, other.Engine, "shop")
	first.must("create table t as select 1; alter table t owner to r; checkpoint")
	b.expect("drop role r", "2BP01")
	second.expect("reassign owned by r to admin", "REASSIGN OWNED")
	b.expect("drop role r", "DROP ROLE")

	second.Close()
	b.expect("set statement_timeout = 50", "SET", "drop database shop", "57014", "reset statement_timeout", "RESET")
	connect(t, other.Engine, "shop").Close()
	first.Close()
	b.expect("drop database shop", "DROP DATABASE")
	if after := stored(); after != before {
		t.Errorf("%d files are stored after the drop, and were %d before the database", after, before)
	}
	a.expect("create database shop", "CREATE DATABASE")
	connect(t, other.Engine, "shop").expect("table t", "42P01")
}

func TestBackupsMoveBetweenMachineAndCluster(t *testing.T) {
	const fill = "create table t (id int generated always as identity); insert into t default values; commit; checkpoint; insert into t default values"
	single, dir := newConn(t), filepath.Join(t.TempDir(), "backups")
	single.must(fill)
	single.must("backup to '" + dir + "'")

	writer, other := twoNodes(t)
	b := connect(t, other.Engine, DefaultDatabase)
	connect(t, writer.Engine, DefaultDatabase).must("restore database main as moved from '" + dir + "'")
	connect(t, writer.Engine, "moved").expect("insert into t default values", "INSERT 0 1")
	dir = filepath.Join(t.TempDir(), "backups")
	b.must("backup to '" + dir + "'")
	b.must("check store")

	single.must("restore database moved from '" + dir + "'")
	connect(t, single.engine, "moved").expect("insert into t default values; select count(distinct id) from t", "INSERT 0 1; 4; SELECT 1")
}
