//go:build integration

package session

import (
	"testing"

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
