//go:build integration

package integration

import (
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/servicetest"
)

// The table has no key, so a change that is applied twice shows.
func testFeedMovesWithItsWriter(t *testing.T, c *cluster) {
	f := newFollower(t, servicetest.StartPostgres(t), c.grow(3).nodes[0].server, "shop")
	const insert = "INSERT INTO t SELECT max(n) + g FROM t, generate_series(1, 100) g GROUP BY g"
	f.change("CREATE TABLE t (n int); INSERT INTO t VALUES (0); CREATE PUBLICATION p FOR TABLE t")
	f.subscribe("1h")
	f.equal("t")
	// A writer that has lost only etcd still reaches the source and S3.
	writer := c.nodes[0].writerOf(f.name)
	gone := map[*node]bool{}
	for _, depose := range []func(*node){func(n *node) { n.toEtcd.Cut() }, func(n *node) { n.stop(syscall.SIGKILL) }} {
		f.change(insert)
		depose(writer)
		gone[writer] = true
		var witness *node
		for _, n := range c.nodes {
			if !gone[n] {
				witness = n
			}
		}
		eventually(t, "the database has another writer", func() bool {
			f.change(insert)
			writer = witness.writerOf(f.name)
			return writer != nil && !gone[writer]
		})
		f.change(insert)
		f.own = connect(t, f.urlOn(witness.server))
		f.equal("t")
	}
}
