package postgres

import (
	"bytes"
	"context"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
)

const (
	// heldLimit bounds the changes that are kept during a copy. Past it, the stream waits for the copy.
	heldLimit = 64 << 20
	// heldOverhead is what one of them takes besides its data.
	heldOverhead = 64
)

// heldChange is a change of a table that is being copied. It may or may not be in the copy.
type heldChange struct {
	relation    *relation
	commit      lsn
	transaction uint32
	data        []byte
}

// copyAll makes the slot, and commits all tables together with the first position.
func (r *run) copyAll(sender connection) error {
	if err := r.source.checkPublications(r.ctx, sender); err != nil {
		return err
	}
	if err := r.source.makeSlot(r.ctx, sender); err != nil {
		return err
	}
	for _, t := range r.tables {
		// A table that was there before still waits for a person's word.
		if t.shape.OID != 0 {
			t.verdict = verdict{state: feed.Copying}
		}
	}
	for r.position.at == 0 {
		if err := r.survey(true); err != nil {
			return err
		}
		if err := r.awaitCopier(); err != nil {
			return err
		}
		if !r.copier.hasFailed() {
			r.position.at = r.copier.at
		}
		if err := r.join(); err != nil {
			return err
		}
	}
	return r.flush()
}

func (r *run) planCopy(t *table, now *shape) (*tableCopy, error) {
	if err := r.putEnums(now); err != nil {
		return nil, err
	}
	d, err := r.feed.Catalog()
	if err != nil {
		return nil, err
	}
	if d, err = reshaped(d, t.id, t.shape, now); err != nil {
		return nil, err
	}
	return &tableCopy{table: t, shape: now, def: d.Table(t.id)}, nil
}

func (r *run) startCopier(copies []*tableCopy) {
	c := &copier{copies: copies, ended: make(chan struct{})}
	for _, each := range copies {
		each.table.copy, r.byOID[each.shape.OID] = each, each.table
	}
	r.copier = c
	r.helpers.Go(func() {
		defer close(c.ended)
		if err := feed.Guard(func() error { return c.read(r.ctx, r.source, r.feed) }); err != nil {
			r.fail(err)
			return
		}
		c.done.Store(true)
		r.prompt()
	})
}

func (r *run) awaitCopier() error {
	<-r.copier.ended
	return context.Cause(r.ctx)
}

func (c *copier) hasFailed() bool {
	return slices.ContainsFunc(c.copies, func(t *tableCopy) bool { return t.failure != nil })
}

// hold keeps a change until the copy of its table is done.
func (r *run) hold(rel *relation, m *message) error {
	c := r.copier
	if c.isDone() && r.commit < c.at {
		return nil
	}
	c.held = append(c.held, heldChange{rel, r.commit, m.transaction, bytes.Clone(m.data)})
	if c.heldBytes += len(m.data) + heldOverhead; c.heldBytes < heldLimit {
		return nil
	}
	if err := r.awaitCopier(); err != nil || r.commit < c.at {
		c.held, c.heldBytes = nil, 0
		return err
	}
	return r.join()
}

// join gives each copied table its rows, and the changes since. The stream must have
// come as far as the copy, so that they commit at the same point as all other tables.
func (r *run) join() error {
	c := r.copier
	defer c.close()
	r.copier = nil
	failed := c.hasFailed()
	for _, each := range c.copies {
		each.table.copy = nil
		var err error
		if failed {
			delete(r.byOID, each.shape.OID)
			// The others are copied anew.
			r.wanted, err = true, r.refuse(each.table, each.failure)
		} else {
			err = r.replace(each, c.at)
		}
		if err != nil {
			return err
		}
	}
	var m message
	for _, held := range c.held {
		if held.commit < c.at {
			continue
		}
		m.transaction = held.transaction
		if err := m.decodeData(held.data); err != nil {
			return err
		}
		if err := r.apply(held.relation, &m); err != nil {
			return err
		}
	}
	r.watch.changed.Store(true)
	return nil
}

func (r *run) replace(c *tableCopy, at lsn) error {
	t := c.table
	// Only an empty table can change how it is stored.
	into, err := r.feed.Open(t.id, nil)
	if err != nil {
		return err
	}
	if err := into.Truncate(); err != nil {
		return err
	}
	if err := r.alter(func(d *catalog.Database) (*catalog.Database, error) { return reshaped(d, t.id, t.shape, c.shape) }); err != nil {
		return err
	}
	if into, err = r.feed.Open(t.id, c.shape.columnNames()); err != nil {
		return err
	}
	if err := into.Replace(c.rows); err != nil {
		return err
	}
	r.tellLosses(t.shape, c.shape)
	t.checked = at
	return r.set(t, following, c.shape)
}
