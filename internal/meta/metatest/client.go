package metatest

import (
	"bytes"
	"context"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// Client is one node's meta.Shared.
type Client struct {
	server           *Server
	cut, loseAnswers atomic.Bool
}

// SetCut cuts the connection or mends it. While it is cut, calls fail at once
// and watches wait.
func (c *Client) SetCut(cut bool) {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.cut.Store(cut)
	c.server.wake()
}

// SetLoseAnswers has transactions that write commit, and then fail as if their
// outcome were unknown.
func (c *Client) SetLoseAnswers(lose bool) { c.loseAnswers.Store(lose) }

func (c *Client) reach(ctx context.Context) error {
	if c.cut.Load() || ctx.Err() != nil {
		return pgerr.New(pgerr.ConnectionFailure, "could not reach the cluster's metadata")
	}
	return nil
}

// View implements meta.Store.
func (c *Client) View(read func(meta.Reader) error) error {
	return c.Update(func(tx meta.Tx) error { return read(tx) })
}

// Update implements meta.Store.
func (c *Client) Update(change func(meta.Tx) error) error {
	_, err := c.Transact(context.Background(), func(tx meta.SharedTx) error { return change(tx) })
	return err
}

// Close implements meta.Store. Leases outlive it.
func (c *Client) Close() error {
	c.SetCut(true)
	return nil
}

// Transact implements meta.Shared.
func (c *Client) Transact(ctx context.Context, change func(meta.SharedTx) error) (meta.Revision, error) {
	if err := c.reach(ctx); err != nil {
		return 0, err
	}
	s := c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	t := tx{meta.Writes{}, s}
	if err := change(t); err != nil {
		return 0, err
	}
	if err := t.CheckSize(); err != nil {
		return 0, err
	}
	for _, record := range t.Writes {
		if record.Lease != 0 && s.leases[record.Lease] == nil {
			return 0, meta.ErrLeaseLost
		}
	}
	if s.commit(t.Writes); len(t.Writes) > 0 && c.loseAnswers.Load() {
		return 0, pgerr.New(pgerr.TransactionResolutionUnknown, "could not learn whether the cluster's metadata was changed")
	}
	return s.revision, nil
}

// Grant implements meta.Shared.
func (c *Client) Grant(ctx context.Context, ttl time.Duration) (meta.Lease, error) {
	if err := c.reach(ctx); err != nil {
		return 0, err
	}
	s := c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastLease++
	id := s.lastLease
	s.leases[id] = &lease{ttl, time.AfterFunc(ttl, func() { s.Expire(id) })}
	return id, nil
}

// Renew implements meta.Shared.
func (c *Client) Renew(ctx context.Context, id meta.Lease) error {
	if err := c.reach(ctx); err != nil {
		return err
	}
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	l := c.server.leases[id]
	if l == nil || !l.timer.Stop() {
		return meta.ErrLeaseLost
	}
	l.timer.Reset(l.ttl)
	return nil
}

// Revoke implements meta.Shared.
func (c *Client) Revoke(ctx context.Context, id meta.Lease) error {
	err := c.reach(ctx)
	if err == nil {
		c.server.Expire(id)
	}
	return err
}

// Watch implements meta.Shared.
func (c *Client) Watch(ctx context.Context, prefix string, apply func(meta.Changes)) {
	for seen := meta.Revision(-1); ctx.Err() == nil; {
		var changes meta.Changes
		c.server.mu.Lock()
		changed := c.server.changed
		if !c.cut.Load() {
			changes = c.server.since(seen, prefix)
			seen = changes.Revision
		}
		c.server.mu.Unlock()
		if changes.Reset || len(changes.Records) > 0 {
			apply(changes)
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// tx runs under the server's lock.
type tx struct {
	meta.Writes
	server *Server
}

func (t tx) Record(key string) (meta.Record, error) {
	record, written := t.Writes[key]
	if !written {
		record = t.server.records[key]
	}
	record.Key, record.Value = key, bytes.Clone(record.Value)
	return record, nil
}

func (t tx) Get(key string) ([]byte, error) {
	record, err := t.Record(key)
	return record.Value, err
}

func (t tx) List(prefix string) ([]meta.Entry, error) {
	return t.Over(t.server.list(prefix), prefix), nil
}
