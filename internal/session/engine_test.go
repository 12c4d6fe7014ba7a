package session

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

const endless = "select g from generate_series(1, 1000000000000) g"

func TestSchemasAndTables(t *testing.T) {
	newConn(t).expect(
		"create schema s; create schema if not exists s", "CREATE SCHEMA; NOTICE 42P06; CREATE SCHEMA",
		"set search_path = s; create table t (a int); create table if not exists t (b int)", "SET; CREATE TABLE; NOTICE 42P07; CREATE TABLE",
		"select current_schema, current_database(), count(a) from s.t", "s|main|0; SELECT 1",
		"drop table t, absent", "42P01",
		"drop table absent.t", "3F000",
		"checkpoint", "CHECKPOINT",
		"vacuum full t", "VACUUM",
		"analyze absent", "42P01",
		"drop schema s", "2BP01",
		"drop schema if exists absent, s, s cascade", "NOTICE 00000; NOTICE 00000; DROP SCHEMA",
		"create table public.t (a int); drop table if exists public.t, public.t, t", "CREATE TABLE; NOTICE 00000; DROP TABLE",
	)
}

func TestDatabases(t *testing.T) {
	dir := t.TempDir()
	c := connect(t, openEngine(t, dir), DefaultDatabase)
	c.expect(
		"create database kept", "CREATE DATABASE",
		"create database kept", "42P04",
		"begin; create database d", "BEGIN; 25001",
		"rollback", "ROLLBACK",
		"create database d", "CREATE DATABASE",
		"drop database main", "55006",
		"drop database if exists absent", "NOTICE 00000; DROP DATABASE",
	)
	for _, name := range []string{"kept", "d"} {
		other := connect(t, c.engine, name)
		other.must("create table t (a int); insert into t values (7)")
		c.expect("set statement_timeout = 1", "SET", "drop database "+name, "57014")
		other.Close()
		c.must("begin; reset all; commit")
	}
	c.expect("drop database d", "DROP DATABASE", "create database d", "CREATE DATABASE")
	c.Close()
	if err := c.engine.Close(); err != nil {
		t.Fatal(err)
	}

	e := openEngine(t, dir)
	connect(t, e, "kept").expect("table t", "7; SELECT 1")
	connect(t, e, "d").expect("table t", "42P01")
	for login, code := range map[[2]string]pgerr.Code{{"absent", Superuser}: "3D000", {"kept", "nobody"}: "28000"} {
		if _, err := e.Connect(t.Context(), Login{Database: login[0], Role: login[1]}); !pgerr.Is(err, code) {
			t.Errorf("%v: %v", login, err)
		}
	}
}

func TestCancelFailsOnlyTheRunningStatement(t *testing.T) {
	c := newConn(t)
	c.Cancel()
	c.expect("select 1", "1; SELECT 1")
	c.onRows = c.Cancel
	if err := c.Query(endless); !pgerr.Is(err, pgerr.QueryCanceled) {
		t.Errorf("got %v", err)
	}
	c.onRows, c.events = nil, nil
	c.expect("select 1", "1; SELECT 1")
}

func TestTimeout(t *testing.T) {
	c := newConn(t)
	c.expect("set statement_timeout = '5ms'; select count(*) from ("+endless+") s", "SET; 57014", "show statement_timeout", "0; SHOW")
}

func TestPanicFailsOnlyItsStatement(t *testing.T) {
	c := newConn(t)
	c.must("create table t (a int)")
	var log lockedBuffer
	c.engine.logger, c.onRows = slog.New(slog.NewTextHandler(&log, nil)), func() { panic("in a test") }
	c.expect("insert into t values (1); select 'secret' from t", "INSERT 0 1; XX000")
	if c.onRows = nil; !strings.Contains(log.String(), `in a test" database=main role=admin statement="select ? from t"`) {
		t.Errorf("logged %s", log.String())
	}
	c.expect("table t", "SELECT 0")
}

func TestCloseEndsRunningStatements(t *testing.T) {
	c := newConn(t)
	closed := make(chan error)
	c.onRows = func() {
		c.onRows = nil
		go func() { closed <- c.engine.Close() }()
		<-c.Context().Done()
	}
	if err := c.Query(endless); !pgerr.Is(err, pgerr.AdminShutdown) {
		t.Errorf("got %v", err)
	}
	c.Close()
	if err := <-closed; err != nil {
		t.Error(err)
	}
}
