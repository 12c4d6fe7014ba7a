//go:build integration

package session

import (
	"strconv"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// It needs no server, but waits for two leases to run out.
func TestNodeWithoutLeaseTakesNoOldPassword(t *testing.T) {
	writer, other := twoNodes(t)
	a := connect(t, writer.Engine, DefaultDatabase)
	connect(t, other.Engine, DefaultDatabase).must("select 1")
	other.Meta.SetCut(true)
	eventually(t, "the node knows that it has no lease", func() bool { return other.Health() != nil })
	connect(t, other.Engine, DefaultDatabase).expect("select 1", "1; SELECT 1")

	a.must("alter role admin password 'new'")
	if _, err := tryLogin(t, other.Engine, DefaultDatabase, Superuser); !pgerr.Is(err, pgerr.CannotConnectNow) {
		t.Errorf("a login by an old registry: %v", err)
	}
	other.Meta.SetCut(false)
}

// It waits for a lease to run out.
func TestFeedOutlivesItsWriter(t *testing.T) {
	k := newTopic(t)
	writer, other := twoNodes(t)
	c := connect(t, other.Engine, DefaultDatabase)
	k.subscribe(c)
	k.send(1)
	c.await(received, "1")
	writer.Meta.SetCut(true)
	var sent int
	eventually(t, "the other node runs the feed", func() bool {
		k.send(1)
		sent++
		time.Sleep(20 * time.Millisecond)
		return len(other.feeds.Live(c.database.ID)) == 1
	})
	k.send(2)
	c.await("select count(*), max(n) from events", strconv.Itoa(sent+2)+"|2")
	writer.Meta.SetCut(false)
	c.must("drop subscription s")
}
