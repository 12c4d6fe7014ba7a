package session_test

import (
	"testing"

	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/session/nodetest"
)

// Package session's own tests cannot import nodetest, which imports it.
func init() {
	session.NewCluster = func(t testing.TB) func() session.TestNode {
		c := nodetest.New(t)
		return func() session.TestNode {
			n := c.Start(session.Config{Memory: 256 << 20})
			return session.TestNode{Engine: n.Engine, Meta: n.Meta, Files: n.Files}
		}
	}
}
