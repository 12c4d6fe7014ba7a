package storage

import (
	"context"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
)

// Writer adds a stream of rows to a table, all or nothing. It takes the table's
// lock only in Finish. Few rows become a chunk and go through the log; more than
// a chunk holds become a load.
type Writer struct {
	ctx  context.Context
	txn  *Txn
	def  *catalog.Table
	mode Mode
	// input has the rows that are not yet the load's.
	input *input
	load  *load
}

// Write starts a write, which must be closed.
func (txn *Txn) Write(ctx context.Context, def *catalog.Table, mode Mode) *Writer {
	return &Writer{ctx: ctx, txn: txn, def: def, mode: mode, input: newInput(def, txn.db.store.memory)}
}

// Append copies a batch that has all of the table's columns, in order. It may
// report a duplicate in an earlier batch.
func (w *Writer) Append(batch *vector.Batch) (err error) {
	defer pgerr.Recover(&err)
	if len(w.def.Columns) == 0 {
		return pgerr.Unsupported("writing to a table that has no column")
	}
	limit := w.txn.db.store.limits.segment
	for from := 0; from < batch.Rows; {
		if full := w.input.size(); full.rows == limit.rows || full.bytes >= limit.bytes {
			if err := w.handOver(); err != nil {
				return err
			}
		}
		some, rows := batch, min(batch.Rows-from, limit.rows-w.input.batch.Rows)
		if rows < batch.Rows {
			some = vector.NewBatch(batch.Classes(), nil)
			some.Slice(batch, from, from+rows)
		}
		w.input.batch.Append(some)
		from += rows
	}
	return nil
}

func (w *Writer) handOver() error {
	if w.load == nil {
		w.load = newLoad(w)
	}
	in := w.input
	w.input = newInput(w.def, w.txn.db.store.memory)
	return w.load.accept(in)
}

// Finish makes the rows part of the transaction. It returns their number, less
// those that Keep or a version column left out.
func (w *Writer) Finish() (rows int64, err error) {
	if size := w.input.size(); w.load != nil || !size.within(w.txn.db.store.limits.chunk) || size.rows > 0 && (w.txn.staging || w.txn.crowded()) {
		if err = w.handOver(); err == nil {
			rows, err = w.load.finish()
		}
	} else if size.rows > 0 {
		rows, err = w.finishChunk()
	}
	if err != nil || rows == 0 {
		return 0, err
	}
	return rows, w.txn.mergeOwn(w.ctx, w.txn.change(w.def.ID))
}

// lock returns the table's change, and its tombstones if they have a say.
func (w *Writer) lock() (c *change, tombstones *Table, err error) {
	if _, err = w.txn.lock(w.ctx, w.def); err == nil && versioned(w.def, w.mode) && keepsTombstones(w.def) {
		tombstones, err = w.txn.tombstones(w.ctx, w.def)
	}
	return w.txn.change(w.def.ID), tombstones, err
}

// add ends a write of some rows. T has lost the rows that they replace, and parts
// have those that are left of them.
func (w *Writer) add(c *change, t *Table, written int64, parts ...Part) (rows int64, err error) {
	if len(parts) == 0 {
		return 0, nil
	}
	next := t.add(written, parts...)
	for _, index := range w.def.Indexes {
		if err := w.txn.db.checkUnique(w.ctx, next, len(t.runs), index); err != nil {
			return 0, err
		}
	}
	if c.after = next; w.mode == Keep || versioned(w.def, w.mode) {
		return next.rows - t.rows, nil
	}
	return written, nil
}

func (w *Writer) finishChunk() (rows int64, err error) {
	c, tombstones, err := w.lock()
	if err != nil {
		return 0, err
	}
	t, parts := c.after, []Part(nil)
	err = w.txn.db.guarded(func() error {
		if t, err = w.resolve(t, tombstones); err != nil {
			return err
		}
		r, kept := w.input.recipe(t.next)
		if kept == 0 {
			return nil
		}
		chunk, err := buildSmall(r)
		parts = []Part{{part: chunk}}
		return err
	})
	if err != nil {
		return 0, err
	}
	return w.add(c, t, int64(w.input.batch.Rows), parts...)
}

// resolve drops the rows of the input that lose, and returns t without its own.
func (w *Writer) resolve(t, tombstones *Table) (*Table, error) {
	if len(w.def.Key) == 0 {
		return t, nil
	}
	first := w.input.dropRepeats(w.mode)
	contest := w.input.contest(w.mode)
	t, losers, err := contest.decide(t, tombstones)
	for _, row := range losers {
		first = min(first, int(row))
		w.input.drop(int(row))
	}
	if err == nil && w.mode == Fail && first < w.input.batch.Rows {
		return nil, duplicate(w.def, primaryKey(w.def), contest.keys, first, int64(first))
	}
	return t, err
}

// Close frees the write's memory, and the files of one that did not finish.
func (w *Writer) Close() {
	if w.load != nil {
		w.load.close()
	}
	if w.input != nil {
		w.input.release()
	}
	w.input, w.load = nil, nil
}
