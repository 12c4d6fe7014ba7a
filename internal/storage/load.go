package storage

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage/cache"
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
	// known has what was found of each part's keys before the table was locked.
	known map[*part]memo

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

// accept takes over an input, and waits until a worker is free for it.
func (l *load) accept(in *input) error {
	p := &piece{first: l.rows}
	l.pieces, l.rows = append(l.pieces, p), l.rows+int64(in.batch.Rows)
	l.workers.Go(func() error {
		defer in.release()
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
		return duplicate(l.def, primaryKey(l.def), in.contest(Fail).keys, row, p.first+int64(row))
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
	if pool := l.db.store.memory; inOrder || pool.Used()+int64(chunk.size.bytes) > pool.Limit()/3 {
		p.part, err = l.db.writeSegment(chunk, !inOrder)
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
