package cluster

import (
	"crypto/tls"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

func TestNodesComeAndGo(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(3)
		sees := func(want ...uint64) {
			w.Helper()
			synctest.Wait()
			if got := nodes[0].Members(); !slices.EqualFunc(got, want, func(m Member, id uint64) bool { return m.ID == id }) {
				w.Errorf("got %v, want %v", got, want)
			}
		}
		time.Sleep(time.Minute)
		sees(1, 2, 3)
		nodes[1].Close()
		sees(1, 3)

		nodes[2].isolate(true)
		time.Sleep(leaseTime)
		sees(1)
		if err := nodes[2].Health(); !pgerr.Is(err, pgerr.CannotConnectNow) {
			w.Errorf("without a lease: got %v", err)
		}
		w.start(1)
		dropped := nodes[0].create("a")
		nodes[0].drop("a")
		w.meta.Compact()
		nodes[2].isolate(false)
		time.Sleep(2 * renewEvery)
		sees(1, 3, 4)
		if nodes[2].forgotten.Load() != dropped {
			w.Error("the node that is back keeps a dropped database")
		}
		if w.must(nodes[2].Health()); len(nodes[2].Members()) != 3 {
			w.Errorf("the node that is back sees %v", nodes[2].Members())
		}
	})
}

func TestLiveNodesHaveTheirOwnNumbers(t *testing.T) {
	simulate(t, func(w *world) {
		first := w.start(2)[0]
		w.must(first.meta.Update(func(tx meta.Tx) error { return tx.Put(lastIDKey, number(MaxNodes)) }))
		if got := w.start(1)[0].Self(); got.ID != MaxNodes+3 || got.Number() != 3 {
			w.Errorf("got %+v", got)
		}
	})
}

func TestANewcomerMustAgree(t *testing.T) {
	simulate(t, func(w *world) {
		first := w.start(1)[0]
		for want, adjust := range map[string]func(*Config){
			"secret": func(c *Config) { c.RPC.Secret += "!" },
			"TLS":    func(c *Config) { c.RPC.TLS = &tls.Config{} },
		} {
			if _, err := w.tryStart(adjust); err == nil || !strings.Contains(err.Error(), want) {
				w.Errorf("got %v, want a word on the %s", err, want)
			}
		}
		if synctest.Wait(); len(first.Members()) != 1 {
			w.Errorf("got %v", first.Members())
		}
	})
}

func TestAnEditWaitsForAllNodes(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(3)
		if took := timed(func() { nodes[0].create("a") }); took != 0 || !nodes[1].knows("a") || !nodes[2].knows("a") {
			w.Errorf("not all have the edit after %v", took)
		}
		nodes[1].mute.Store(true)
		if took := timed(func() { nodes[0].create("b") }); took > leaseTime || !nodes[1].knows("b") {
			w.Errorf("the node that only etcd reaches lacks the edit after %v", took)
		}
		nodes[1].Close()
		nodes[2].meta.SetCut(true)
		if took := timed(func() { nodes[0].create("c") }); took > leaseTime || nodes[2].Health() == nil {
			w.Errorf("the node that lacks the edit trusts its lease after %v", took)
		}
	})
}

func TestABrokerWithoutEtcdServesUntilItIsBehind(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(2)
		writer, broker := nodes[0], nodes[1]
		database := writer.create("a")
		writer.ask(database)
		broker.ask(database)
		broker.meta.SetCut(true)
		time.Sleep(time.Minute)
		if broker.ask(database) != writer {
			w.Error("another has answered")
		}
		if replies, err := writer.AskOthers(w.Context(), database, nil); err != nil || len(replies) != 1 {
			w.Errorf("the broker was not asked for its pins: %q, %v", replies, err)
		}
		writer.create("b")
		if _, err := broker.AskWriter(w.Context(), database, nil); !pgerr.Is(err, pgerr.CannotConnectNow) {
			w.Errorf("behind: got %v", err)
		}
		broker.meta.SetCut(false)
		time.Sleep(2 * renewEvery)
		if broker.ask(database); !broker.knows("b") {
			w.Error("the broker serves without the edit")
		}
	})
}

func TestOthersAnswerOrLeave(t *testing.T) {
	simulate(t, func(w *world) {
		nodes := w.start(4)
		expect := func(want int) {
			w.Helper()
			if replies, err := nodes[0].AskOthers(w.Context(), 1, nil); err != nil || len(replies) != want {
				w.Errorf("got %q and %v, want %d replies", replies, err, want)
			}
		}
		expect(3)
		nodes[1].isolate(true)
		expect(2)

		// Its successor at the address does not answer for a node that is still listed.
		nodes[2].meta.SetCut(true)
		nodes[2].Close()
		_, err := w.tryStart(func(c *Config) { c.Self.Address = nodes[2].Self().Address })
		w.must(err)
		expect(2)

		nodes[3].mute.Store(true)
		if _, err := nodes[0].AskOthers(w.Context(), 1, nil); !pgerr.Is(err, pgerr.CannotConnectNow) {
			w.Errorf("a live node is silent: got %v", err)
		}
	})
}
