package scan

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/kernel"
	"github.com/terrace/terrace/internal/vector"
)

// denseRows is how many passing rows make a block a batch by itself.
const denseRows = vector.BlockRows / 8

// reader reads spans. Where few rows of a block pass, it collects those of
// several blocks, so that the operators above get full batches.
type reader struct {
	sieve
	positions []int
	out       *vector.Batch

	// spans are those after the current one, of which the rows from from up to
	// to are unread.
	spans    []span
	from, to int
	// held is a block that has been sifted, but that did not fit the last batch.
	held struct {
		mask  vector.Bitmap
		first int
	}
	selection vector.Selection
	rows      []uint32
	slice     vector.Vector
}

func newReader(s *scan) *reader {
	return &reader{sieve: newSieve(s), positions: flow.Positions(s.columns, s.output), out: s.site.NewBatch(s.output)}
}

// Seek implements flow.Reader.
func (r *reader) Seek(morsel int) error {
	r.start(r.scan.between(r.scan.morsels, morsel))
	return nil
}

func (r *reader) start(spans []span) { r.spans, r.from, r.to, r.held.mask = spans, 0, 0, nil }

// ensureSpan moves to the next span if the current one is used up, and reports
// whether there was one.
func (r *reader) ensureSpan() (bool, error) {
	if r.from < r.to || r.held.mask != nil {
		return true, nil
	}
	if len(r.spans) == 0 {
		return false, nil
	}
	err := r.enter(&r.spans[0])
	r.spans, r.from, r.to = r.spans[1:], r.spans[0].from, r.spans[0].to
	return err == nil, err
}

// Next implements flow.Reader.
func (r *reader) Next() (*vector.Batch, error) {
	if ok, err := r.ensureSpan(); !ok {
		return nil, err
	}
	r.rows = r.rows[:0]
	for r.held.mask != nil || r.from < r.to {
		if from, block := r.from, r.from/vector.BlockRows; r.isIdle && r.held.mask == nil && len(r.rows) == 0 && r.span.part.Deleted(block) == nil {
			r.from = min(r.to, (block+1)*vector.BlockRows)
			return r.dense(nil, from, r.from), nil
		}
		if r.held.mask == nil {
			if err := r.siftNext(); err != nil {
				return nil, err
			}
		}
		mask, first := r.held.mask, r.held.first
		n := kernel.Count(mask)
		isDense := r.span.order == nil && (n >= denseRows || n == r.from-first)
		if len(r.rows) > 0 && (isDense || len(r.rows)+n > vector.BlockRows) {
			break
		}
		r.held.mask = nil
		if isDense {
			return r.dense(mask, first, r.from), nil
		}
		if n > 0 {
			r.collect(mask, first)
		}
	}
	return r.gather(), nil
}

func (r *reader) siftNext() (err error) {
	r.held.first = r.from
	r.from = min(r.to, (r.from/vector.BlockRows+1)*vector.BlockRows)
	r.held.mask, err = r.sift(r.held.first, r.from)
	return err
}

func (r *reader) collect(mask vector.Bitmap, first int) {
	old, found := len(r.rows), r.selection.Of(mask)
	r.rows = slices.Grow(r.rows, len(found))[:old+len(found)]
	rows := r.rows[old:][:len(found)]
	if r.span.order != nil {
		kernel.Gather(rows, r.listed, found)
		return
	}
	for i, row := range found {
		rows[i] = row + uint32(first)
	}
}

// dense returns those rows of one block, from from up to to, that are in mask. Nil has all.
func (r *reader) dense(mask vector.Bitmap, from, to int) *vector.Batch {
	if r.out.Rows = to - from; mask != nil {
		r.out.Rows = kernel.Count(mask)
	}
	for i, position := range r.positions {
		out, in := r.out.Columns[i], &r.columns[position]
		if r.out.Rows == to-from {
			in.slice(out, from, to)
		} else {
			in.slice(&r.slice, from, to)
			out.Compress(&r.slice, mask)
		}
		r.describe(out, position, from/vector.BlockRows)
	}
	return r.out
}

// describe tells out, which holds rows of one block of a column in their order, all that is known of them.
func (r *reader) describe(out *vector.Vector, column, block int) {
	zones := r.columns[column].zones()
	if zones == nil {
		return
	}
	if out.Len() == vector.BlockRows {
		out.Summarize(zones[block].Min, zones[block].Max, zones[block].Sum)
	} else {
		r.bound(out, column, block, block)
	}
	if key, place := r.scan.key, r.span.fixed; place < len(key) && key[place] == r.scan.stored[column] && out.Nulls() == nil {
		out.SetAscending()
	}
}

// gather returns the collected rows, which ascend or descend.
func (r *reader) gather() *vector.Batch {
	if r.out.Rows = len(r.rows); r.out.Rows == 0 {
		r.out.Reset()
		return r.out
	}
	a, b := int(r.rows[0])/vector.BlockRows, int(r.rows[len(r.rows)-1])/vector.BlockRows
	for i, position := range r.positions {
		r.columns[position].gather(r.out.Columns[i], r.rows)
		if r.span.order == nil {
			r.bound(r.out.Columns[i], position, min(a, b), max(a, b))
		}
	}
	return r.out
}
