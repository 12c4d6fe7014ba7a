// Package nodetest runs a cluster of engines in a test's process. They share
// metadata and files in memory, and call each other over loopback.
package nodetest

import (
	"cmp"
	"log/slog"
	"net"
	"testing"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/cluster"
	"github.com/terrace/terrace/internal/meta/metatest"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/session"
)

// Cluster is what its nodes share.
type Cluster struct {
	Meta  metatest.Server
	Files *blobtest.Bucket
	t     testing.TB
}

// Node is an engine with its own connections to what is shared.
type Node struct {
	*session.Engine
	Meta  *metatest.Client
	Files *blobtest.Bucket
}

// New returns a cluster that has no nodes yet.
func New(t testing.TB) *Cluster { return &Cluster{Files: blobtest.NewBucket(), t: t} }

// Start adds a node, which is closed when the test ends. The first node to use a
// database becomes its writer.
func (c *Cluster) Start(config session.Config) *Node {
	c.t.Helper()
	if config.Dir == "" {
		config.Dir = c.t.TempDir()
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		c.t.Fatal(err)
	}
	n := &Node{Meta: c.Meta.Connect(), Files: c.Files.Connect()}
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.Cluster = &session.ClusterConfig{Files: n.Files, Config: cluster.Config{
		Meta: n.Meta, Listener: listener, Self: cluster.Member{Address: listener.Addr().String()},
		RPC: rpc.Config{Secret: "known to the nodes of a test"},
	}}
	if n.Engine, err = session.Open(config); err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() {
		if err := n.Close(); err != nil {
			c.t.Error(err)
		}
	})
	return n
}
