package storage

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/key"
)

// A load is a write that bypasses the log. While its rows arrive it sorts them
// in pieces. It then resolves the keys among the pieces and merges them into one
// run of segments, and only then locks the table to resolve the keys there.
type load struct {
	*Writer
	db *Database
	// arena holds the pieces that stay in memory.
	arena  *memory.Arena
	pieces []*piece
	rows   int64

	workers *errgroup.Group
	// working ends when a worker fails, or the load does.
	working context.Context
	cancel  context.CancelFunc
}

// A piece is an input, sorted and with each key once.
type piece struct {
	// part is a chunk in the load's arena, or a segment; nil if the work failed.
	part *part
	err  error
	// first is the piece's first row within the write. Positions has, for each
	// row of part, its position in the input; it is kept only for reporting a
	// duplicate, and only if sorting has moved rows.
	first     int64
	positions []uint32
}

func newLoad(w *Writer) *load {
	l := &load{Writer: w, db: w.txn.db, arena: w.txn.db.store.memory.NewArena()}
	l.working, l.cancel = context.WithCancel(w.ctx)
	l.workers, l.working = errgroup.WithContext(l.working)
	l.workers.SetLimit(min(cap(l.db.store.builders), 4))
	return l
}

// add takes over an input, and waits until a worker is free for it.
func (l *load) add(in *input) error {
	p := &piece{first: l.rows}
	l.pieces, l.rows = append(l.pieces, p), l.rows+int64(in.batch.Rows)
	l.workers.Go(func() error {
		defer in.arena.Release()
		p.err = l.db.guarded(func() error { return l.stage(p, in) })
		return p.err
	})
	if l.working.Err() != nil {
		return l.drain()
	}
	return nil
}

// drain waits for the workers, and returns the error of the earliest piece.
func (l *load) drain() error {
	_ = l.workers.Wait() // Each piece has its own error.
	for _, p := range l.pieces {
		if p.err != nil {
			return p.err
		}
	}
	return context.Cause(l.ctx)
}

func (l *load) stage(p *piece, in *input) error {
	if row := in.dropRepeats(l.mode); l.mode == Fail && row < in.batch.Rows {
		return duplicate(l.def, in.keys(), row, p.first+int64(row))
	}
	r, _ := in.recipe(0)
	r.serials = false
	chunk, permutation, err := newBuilder(in.arena).build(r)
	if err != nil {
		return err
	}
	inOrder := permutation == nil
	if !inOrder && l.mode == Fail && len(l.def.Key) > 0 {
		p.positions = new(memory.Buffer[uint32]).Make(l.arena, len(permutation))
		copy(p.positions, permutation)
	}
	in.arena.Release()
	// Rows that arrive in order are likely to stay as they are.
	if pool := l.db.store.memory; inOrder || pool.Used()+int64(chunk.size.bytes) > pool.Limit()/2 {
		p.part, err = l.db.writeSegment(l.def, chunk)
		return err
	}
	for i := range chunk.columns {
		if chunk.columns[i].values, err = l.keep(chunk.columns[i].values); err != nil {
			return err
		}
	}
	p.part = chunk
	return nil
}

// keep moves a column from the heap to the load's arena.
func (l *load) keep(c *cache.Column) (*cache.Column, error) {
	var buffer memory.Buffer[byte]
	bytes := buffer.Make(l.arena, len(c.Bytes()))
	copy(bytes, c.Bytes())
	return cache.View(bytes)
}

func (l *load) finish() (rows int64, err error) {
	if err := l.drain(); err != nil {
		return 0, err
	}
	staged := newTable(l.def, nil, 0)
	for _, p := range l.pieces {
		next := Part{part: p.part}
		if staged, err = l.resolve(staged, &next, p); err != nil {
			return 0, err
		}
		staged = staged.add(int64(next.Rows()), next)
	}
	m := &merge{db: l.db, def: l.def, inputs: staged.runs, workers: cap(l.db.store.builders), keepSmall: len(l.pieces) == 1}
	parts, err := m.toSegments(l.ctx)
	l.txn.segments = append(l.txn.segments, m.written...)
	if err != nil {
		return 0, err
	}
	return l.addToTable(parts)
}

func (l *load) addToTable(parts []Part) (rows int64, err error) {
	c, err := l.txn.lock(l.ctx, l.def)
	if err != nil {
		return 0, err
	}
	t := c.after
	if l.mode == Fail {
		// Only the pieces know which row of the write a duplicate is.
		for i := 0; i < len(l.pieces) && err == nil; i++ {
			_, err = l.resolve(t, &Part{part: l.pieces[i].part}, l.pieces[i])
		}
	} else {
		for i := 0; i < len(parts) && err == nil; i++ {
			t, err = l.resolve(t, &parts[i], nil)
		}
	}
	if err != nil {
		return 0, err
	}
	parts = slices.DeleteFunc(parts, func(p Part) bool { return p.liveRows() == 0 })
	c.after = t.add(l.rows, parts...)
	if l.mode == Keep {
		return c.after.rows - t.rows, nil
	}
	return l.rows, nil
}

// resolve deletes, from t or from next, the rows that lose to one in the other.
// Under Fail, next is the part of a piece.
func (l *load) resolve(t *Table, next *Part, p *piece) (*Table, error) {
	if len(l.def.Key) == 0 || t.rows == 0 {
		return t, nil
	}
	err := l.db.guarded(func() error {
		keys, err := next.keys(l.def.Key)
		if err != nil {
			return err
		}
		hits, err := t.find(keys)
		switch {
		case err != nil || len(hits) == 0:
		case l.mode == Fail:
			err = l.firstDuplicate(p, keys, hits)
		case l.mode == Replace:
			t = t.without(hits)
		default:
			for _, h := range hits {
				next.deleted = next.deleted.With(h.probes)
			}
		}
		return err
	})
	if err == nil {
		err = context.Cause(l.ctx)
	}
	return t, err
}

func (l *load) firstDuplicate(p *piece, keys key.Columns, hits []hit) error {
	first, at := int64(math.MaxInt64), 0
	for _, h := range hits {
		for _, row := range h.probes {
			position := int64(row)
			if p.positions != nil {
				position = int64(p.positions[row])
			}
			if position < first {
				first, at = position, int(row)
			}
		}
	}
	return duplicate(l.def, keys, at, p.first+first)
}

func (l *load) close() {
	l.cancel()
	_ = l.workers.Wait() // Their errors were reported, or no longer matter.
	for _, p := range l.pieces {
		if p.part != nil && p.part.file != nil {
			releaseSegments([]*part{p.part})
		}
	}
	l.arena.Release()
}
