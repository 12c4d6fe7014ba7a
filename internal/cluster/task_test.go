package cluster

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

// faultyStore panics when it is to lead a database, and again when it is to resign.
type faultyStore struct{ Store }

func (faultyStore) Lead(context.Context, uint64, storage.Lease) error { panic(errFault) }

func (faultyStore) Resign(uint64) { panic(errFault) }

var errFault = pgerr.New(pgerr.DataCorrupted, "a fault")

func TestPanicsStayWithinTheirTasks(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(2)
		n, database := nodes[0], nodes[0].create("a")
		synctest.Wait()
		n.store = faultyStore{n.store}
		_, leading := n.Writer(w.Context(), database)
		calling := n.Broadcast(w.Context(), func(context.Context, Member) error { panic(errFault) })
		if !pgerr.Is(leading, errFault.Code) || !pgerr.Is(calling, errFault.Code) {
			w.Errorf("got %v and %v", leading, calling)
		}
		n.After(0, func() { panic(errFault) })
		time.Sleep(leaseTime)
		w.must(n.Health())

		n.startDuty("do its duty", func() { panic(errFault) })
		time.Sleep(leaseTime + renewEvery)
		if n.Health() == nil || len(nodes[1].Members()) != 1 || nodes[1].ask(database) != nodes[1] {
			w.Error("a node that has failed in a duty stays in the cluster")
		}
	})
}
