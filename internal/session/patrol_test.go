package session

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/memory"
)

// outwait lets the patrol see the sessions unchanged for an hour, and reports whether c has been ended for hoarding.
func (c *conn) outwait() bool {
	now := time.Now()
	c.engine.patrol(now)
	c.engine.patrol(now.Add(time.Hour))
	return errors.Is(context.Cause(c.Life()), errHoarding)
}

func TestAWaitingSessionEndsOnlyIfOthersNeedWhatItHolds(t *testing.T) {
	const (
		small = "select g from generate_series(1, 5000) g"
		large = "select g from generate_series(1, 50000) g order by repeat('x', 50) || g"
	)
	for name, c := range map[string]struct {
		limit, query string
		// taken is the memory that others hold.
		taken int
		ends  bool
	}{
		"plenty of memory": {"max_memory = '120MB'", large, 0, false},
		"little memory":    {"max_memory = '120MB'", large, 64 << 20, true},
		"a trifle":         {"max_memory = '120MB'", small, 64 << 20, false},
		"a spare place":    {"max_concurrent_statements = 2", small, 0, false},
		"the last place":   {"max_concurrent_statements = 1", small, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			admin := newConn(t)
			admin.script("CREATE USER ann; GRANT CONNECT ON DATABASE main TO ann; ALTER ROLE ann SET " + c.limit)
			reading, idle := logIn(t, admin.engine, "main", "ann"), logIn(t, admin.engine, "main", "ann")
			var others memory.Arena
			others.Within(idle.standing.budget)
			defer others.Release()
			new(memory.Buffer[byte]).Make(&others, c.taken)

			var ended bool
			reading.onRows = func() { ended, reading.onRows = reading.outwait(), nil }
			if err := reading.Query(c.query); ended != c.ends {
				t.Errorf("a client that does not read: ended %t, with %v", ended, err)
			}
			idle.must("begin; declare c cursor for " + c.query + "; fetch c")
			if idle.outwait() != c.ends {
				t.Errorf("an open cursor: ended %t", !c.ends)
			}
			if admin.outwait() {
				t.Error("a session that held nothing was ended")
			}
		})
	}
}

func TestVacuumFullOutwaitsAnIdleSnapshot(t *testing.T) {
	a, b := twoConns(t)
	b.must("checkpoint")
	a.must("set terrace.lock_holder_timeout = '1ms'")
	a.must("begin isolation level repeatable read; table t")
	if a.outwait() {
		t.Fatal("ended although nobody waits")
	}
	b.must("delete from t")
	vacuumed := make(chan error)
	go func() { vacuumed <- b.Query("vacuum full") }()
	select {
	case <-a.Life().Done():
		a.Close()
	case err := <-vacuumed:
		t.Fatalf("VACUUM FULL did not wait: %v", err)
	}
	if err := <-vacuumed; err != nil {
		t.Error(err)
	}
}

func TestALiftedLimitMakesNoPlaceScarce(t *testing.T) {
	admin := newConn(t)
	admin.script("CREATE USER ann; GRANT CONNECT ON DATABASE main TO ann; ALTER ROLE ann SET max_concurrent_statements = 1")
	ann := logIn(t, admin.engine, "main", "ann")
	ann.must("begin; declare c cursor for " + endless)
	admin.must("ALTER ROLE ann RESET max_concurrent_statements")
	if ann.must("fetch c"); ann.outwait() {
		t.Error("ended although there is no limit")
	}
}

func TestAPlaceCountsWhileItsStatementRunsAtTheTwin(t *testing.T) {
	_, admin := acrossNodes(t)
	admin.script("CREATE USER ann; GRANT CONNECT ON DATABASE main TO ann; GRANT ALL ON t TO ann; ALTER ROLE ann SET max_concurrent_statements = 1")
	ann := logIn(t, admin.engine, "main", "ann")
	if ann.must("begin; delete from t; declare c cursor for " + endless); !ann.outwait() {
		t.Error("it kept the last place")
	}
}

func TestAGoneClientIsNoticedBetweenItsRows(t *testing.T) {
	c := &conn{t: t}
	login := Login{Database: DefaultDatabase, Role: Superuser, Client: c, Gone: func() bool { return true }}
	var err error
	if c.Session, err = openEngine(t, t.TempDir()).Connect(t.Context(), login); err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	c.onRows = func() { c.engine.patrol(time.Now()) }
	if _ = c.Query("select g from generate_series(1, 10000) g"); !errors.Is(context.Cause(c.Life()), errClientGone) {
		t.Error("the session lives on")
	}
}
