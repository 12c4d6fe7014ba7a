package session

import (
	"context"
	"fmt"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

const tryLock = "select pg_try_advisory_xact_lock(1)::int"

func TestAdvisoryLocks(t *testing.T) {
	for name, open := range map[string]func(*testing.T) (a, b *conn){"one machine": twoConns, "across nodes": acrossNodes} {
		t.Run(name, func(t *testing.T) {
			a, b := open(t)
			isFree := func() bool { return a.outcome(a.Query(tryLock)) == "1; SELECT 1" }
			b.must("create view taking as select pg_try_advisory_lock(1); commit; table taking")
			a.expect(tryLock, "0; SELECT 1", "set lock_timeout = 1; select pg_advisory_lock(1)", "SET; 55P03")
			b.must("select pg_advisory_unlock(1); commit; begin; select pg_advisory_xact_lock_shared(1)")
			a.expect(tryLock, "0; SELECT 1", "select pg_try_advisory_xact_lock_shared(1)::int", "1; SELECT 1")
			b.must("commit")
			a.expect(tryLock, "1; SELECT 1")

			b.must("begin; savepoint s; select pg_advisory_xact_lock(1); rollback to s; select 1")
			a.expect(tryLock, "1; SELECT 1")
			b.must("select pg_advisory_lock(1); rollback")
			a.expect(tryLock, "0; SELECT 1")
			b.must("discard all")
			a.expect(tryLock, "1; SELECT 1")

			c := connect(t, b.engine, DefaultDatabase)
			c.must("select pg_advisory_lock(1)")
			c.Close()
			eventually(t, "a closed session's lock is free", isFree)
		})
	}
}

func TestAdvisoryLocksLostInHandOver(t *testing.T) {
	a, b := acrossNodes(t)
	a.must("select pg_advisory_lock(2)")
	b.must("select pg_advisory_lock(1)")
	a.engine.cluster.Drain(t.Context())
	b.expect("select 1", "55000", "select pg_advisory_unlock(1)::int", "WARNING 01000; 0; SELECT 1", "select pg_try_advisory_lock(2)::int", "1; SELECT 1")
	if err := a.party.Check(); !pgerr.Is(err, pgerr.ObjectNotInPrerequisiteState) {
		t.Errorf("the old writer's session got %v", err)
	}
}

func TestTerminate(t *testing.T) {
	a, b := acrossNodes(t)
	a.expect(fmt.Sprintf("select pg_terminate_backend(%d)::int", b.ID()), "1; SELECT 1")
	b.expect("select 1", "57P01")

	a.must("create database other")
	c := connect(t, b.engine, "other")
	context.AfterFunc(c.Life(), c.Close)
	a.expect("drop database other with (force)", "DROP DATABASE")
}
