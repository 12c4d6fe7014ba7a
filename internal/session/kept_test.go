package session

import (
	"strconv"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func TestLimitsOnWhatASessionKeeps(t *testing.T) {
	long := []types.Value{types.TextValue(strings.Repeat("x", maxKeptBytes/16-1000))}
	for name, k := range map[string]struct {
		limit int
		keep  func(c *conn, name string) error
	}{
		"statements": {maxPrepared - 1, func(c *conn, name string) error { return c.Prepare(name, "select 1", nil) }},
		"PREPARE":    {maxPrepared - 1, func(c *conn, name string) error { return c.Query("prepare " + name + " as select 1") }},
		"cursors":    {maxPortals, func(c *conn, name string) error { return c.Query("declare " + name + " cursor for select 1") }},
		"savepoints": {maxSavepoints, func(c *conn, name string) error { return c.Query("savepoint " + name) }},
		"portals": {maxPortals, func(c *conn, name string) error {
			return c.Bind(name, c.statements["echo"], []types.Value{{}}, nil)
		}},
		"bytes": {16, func(c *conn, name string) error { return c.Bind(name, c.statements["echo"], long, nil) }},
	} {
		c := newConn(t)
		c.prepare("echo", "select $1::text")
		c.must("begin")
		for i := 0; i <= k.limit; i++ {
			if err := k.keep(c, "n"+strconv.Itoa(i)); pgerr.Is(err, pgerr.ProgramLimitExceeded) != (i == k.limit) {
				t.Fatalf("%s: number %d: %v", name, i+1, err)
			}
		}
		c.must("rollback")
		if c.must("discard all"); c.keptBytes != 0 {
			t.Errorf("%s: %d bytes are still counted", name, c.keptBytes)
		}
	}
}
