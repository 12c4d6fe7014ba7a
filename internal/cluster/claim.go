package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
)

var errTaken = errors.New("another node has claimed the database")

// claimRecord is the value of a database's key.
type claimRecord struct {
	Node uint64 `json:"node"`
	// Token tells the claims of one node apart.
	Token string `json:"token"`
}

// claim is a node's hold on one database, from the attempt to take it until it is
// given back. A node has one at a time for a database. It implements storage.Lease,
// and has no goroutine while it is held.
type claim struct {
	node     *Node
	term     *term
	database uint64
	value    []byte
	epoch    uint64
	// ctx ends when the claim is to be given back.
	ctx    context.Context
	cancel context.CancelFunc
	// leading is set once the store writes the database, and ended once it has stopped.
	leading, ended atomic.Bool
}

func (c *claim) key() string { return writerPrefix + string(number(c.database)) }

func (c *claim) Epoch() uint64 { return c.epoch }

func (c *claim) Valid() bool { return c.term.trusted() && !c.ended.Load() }

func (c *claim) Release() { c.cancel() }

func (c *claim) Guard(r meta.Reader) error {
	value, err := r.Get(c.key())
	if err == nil && !bytes.Equal(value, c.value) {
		return storage.ErrNotWriter
	}
	return err
}

// claim starts an attempt to become a database's writer. The caller holds mu.
func (n *Node) claim(database uint64) {
	c := &claim{node: n, term: n.term.Load(), database: database}
	c.ctx, c.cancel = context.WithCancel(c.term.ctx)
	n.claims[database] = c
	go func() {
		err := c.take()
		if errors.Is(err, errTaken) {
			// The watch is about to show who has it.
			_ = n.Pause(c.ctx)
		}
		n.mu.Lock()
		defer n.mu.Unlock()
		n.noteAttempt(c, err)
		n.notify()
		if err != nil {
			c.cancel()
		}
		context.AfterFunc(c.ctx, c.giveBack)
	}()
}

// holder returns the node whose claim is stored, or zero.
func (c *claim) holder(tx meta.Reader) (uint64, error) {
	value, err := tx.Get(c.key())
	var record claimRecord
	if err == nil && value != nil {
		if bad := json.Unmarshal(value, &record); bad != nil {
			return 0, damaged(c.key(), bad)
		}
	}
	return record.Node, err
}

func (c *claim) take() (err error) {
	defer pgerr.Recover(&err)
	n, self := c.node, c.node.Self().ID
	if c.value, err = json.Marshal(claimRecord{self, rand.Text()}); err != nil {
		return err
	}
	revision, err := n.config.Meta.Transact(c.ctx, func(tx meta.SharedTx) error {
		holder, err := c.holder(tx)
		if err != nil {
			return err
		}
		if holder != 0 && holder != self {
			return errTaken
		}
		return tx.PutLeased(c.key(), c.value, c.term.lease)
	})
	if err != nil {
		return err
	}
	c.epoch = uint64(revision)
	return n.store.Lead(c.ctx, c.database, c)
}

// giveBack stops the writing before another node can begin. A key that it fails to
// delete ends with the lease, or is claimed again.
func (c *claim) giveBack() {
	n := c.node
	// A store that fails to stop is still fenced, as the claim is no longer valid.
	_ = survive(func() { n.store.Resign(c.database) })
	c.ended.Store(true)
	if c.term.ctx.Err() == nil {
		_, _ = n.config.Meta.Transact(c.term.ctx, func(tx meta.SharedTx) error {
			if holder, err := c.holder(tx); err != nil || holder != n.Self().ID {
				return err
			}
			return tx.Delete(c.key())
		})
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.claims, c.database)
	n.orphan(c.database)
	n.notify()
}
