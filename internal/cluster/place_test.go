package cluster

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

func TestRacingNodesFindOneWriter(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(3)
		for i := range 20 {
			database := nodes[0].create(fmt.Sprint("d", i))
			var writers [6]*testNode
			var asking sync.WaitGroup
			for j := range writers {
				asking.Go(func() { writers[j] = nodes[j%3].ask(database) })
			}
			asking.Wait()
			for _, writer := range writers {
				if writer != writers[0] {
					w.Fatal("two nodes have answered")
				}
			}
		}
	})
}

func TestTakeOver(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(3)
		database := nodes[0].create("a")
		old := nodes[0].ask(database)
		lease := old.lease(database)
		w.must(old.meta.View(lease.Guard))
		nodes[1].ask(database)

		old.isolate(true)
		var next *testNode
		if took := timed(func() { next = nodes[1].ask(database) }); next == old || took > leaseTime+heirTime {
			w.Fatalf("%s answers after %v", next.Self().Address, took)
		}
		if _, err := old.AskWriter(w.Context(), database, nil); !pgerr.Is(err, pgerr.CannotConnectNow) {
			w.Errorf("the old writer: got %v", err)
		}
		old.isolate(false)
		if old.ask(database) != next || lease.Valid() || next.lease(database).Epoch() <= lease.Epoch() {
			w.Error("the old claim lives on")
		}
		if err := old.meta.View(lease.Guard); !errors.Is(err, storage.ErrNotWriter) {
			w.Errorf("the old guard: got %v", err)
		}
	})
}

func TestOrphansAreAdoptedUnasked(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(3)
		const count = 40
		for i := range count {
			nodes[0].ask(nodes[0].create(fmt.Sprint("d", i)))
		}
		dropped := nodes[0].create("gone")
		nodes[0].ask(dropped)
		nodes[0].drop("gone")
		nodes[0].isolate(true)
		time.Sleep(leaseTime + heirTime)
		if a, b := nodes[1].Stats().Written, nodes[2].Stats().Written; a+b != count || min(a, b) < count/4 {
			w.Errorf("the others write %d and %d", a, b)
		}
		if _, err := nodes[1].Writer(w.Context(), dropped); !pgerr.Is(err, pgerr.InvalidCatalogName) {
			w.Errorf("a dropped database: got %v", err)
		}
	})
}

func TestALeaseThatSurvivesKeepsItsClaims(t *testing.T) {
	simulate(t, func(w *world) {
		n := w.start(1)[0]
		database := n.create("a")
		lease := n.ask(database).lease(database)
		n.meta.SetCut(true)
		if time.Sleep(trustTime); lease.Valid() {
			w.Error("the claim is trusted for too long")
		}
		n.meta.SetCut(false)
		if n.ask(database).lease(database) != lease {
			w.Error("the database was claimed anew")
		}
	})
}

func TestAClaimWithAnUnknownOutcome(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(2)
		database := nodes[0].create("a")
		nodes[0].meta.SetLoseAnswers(true)
		time.AfterFunc(time.Second, func() { nodes[0].meta.SetLoseAnswers(false) })
		if writer := nodes[0].ask(database); nodes[1].ask(database) != writer {
			w.Error("two nodes have answered")
		}
	})
}

func TestADatabaseThatCannotBeLed(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(2)
		fail := func(code pgerr.Code) {
			var err error = pgerr.New(code, "no")
			nodes[0].leadError.Store(&err)
		}
		fail(pgerr.IOError)
		if nodes[0].ask(nodes[0].create("a")) != nodes[1] {
			w.Error("the node that can write has not taken over")
		}
		nodes[1].Close()
		fail(pgerr.DataCorrupted)
		if _, err := nodes[0].AskWriter(w.Context(), nodes[0].create("b"), nil); !pgerr.Is(err, pgerr.DataCorrupted) {
			w.Errorf("got %v", err)
		}
	})
}

func TestDrain(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(2)
		leaving, staying := nodes[0], nodes[1]
		database := leaving.create("a")
		leaving.ask(database)
		staying.ask(database)
		if !leaving.Begin() {
			w.Fatal("a node that serves has refused work")
		}
		time.AfterFunc(3*time.Second, leaving.End)
		var draining sync.WaitGroup
		draining.Go(func() {
			if took := timed(func() { leaving.Drain(w.Context()) }); took < 3*time.Second {
				w.Errorf("work was left after %v", took)
			}
		})
		synctest.Wait()
		if !staying.writes(database) || leaving.ask(database) != staying {
			w.Error("the database was not handed over at once")
		}
		if leaving.Begin() || leaving.Health() == nil || !staying.Members()[0].Draining {
			w.Error("the node still asks for work")
		}
		draining.Wait()

		if staying.Drain(w.Context()); staying.ask(database) != staying {
			w.Error("the last node has given its database away")
		}
	})
}
