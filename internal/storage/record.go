package storage

import (
	"encoding/binary"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A record is the difference between two versions, as a list of steps. Numbers
// are unsigned varints, and bytes and lists follow their length.
//
// It names a deleted row of a segment by its position, and one of a chunk by its
// serial. So replaying it looks up no key and reads no segment, and merges of
// chunks need no record.
const (
	// stepCatalog: the catalog's changes.
	stepCatalog = iota + 1
	// stepTable: the id of the table that the next steps change; its next serial.
	stepTable
	// stepChunk: a range of serials; the id, serials and columns of the chunk
	// that replaces all runs within it.
	stepChunk
	// stepSegments: a range of serials; the segments, perhaps none, that replace
	// all runs within it.
	stepSegments
	// stepDeleteSerials: the gaps between the serials of deleted rows.
	stepDeleteSerials
	// stepDeleteRows: a segment's id; the gaps between its deleted rows.
	stepDeleteRows
	// stepPosition: a sequence's counter; its last value; one if that was given out.
	stepPosition
)

type encoder struct {
	bytes []byte
	err   error
	// portable gives all segments the epoch zero, which they have after a restore.
	portable bool
	// gaps is scratch.
	gaps []uint64
}

// appendChanges appends the record of changed tables and of a catalog, which has
// not changed if before and after are the same.
func appendChanges(bytes []byte, before, after *catalog.Database, changes []change) ([]byte, error) {
	e := encoder{bytes: bytes}
	return e.changes(before, after, changes)
}

func (e *encoder) changes(before, after *catalog.Database, changes []change) ([]byte, error) {
	if before != after {
		e.numbers(stepCatalog)
		e.result(after.EncodeChanges(before))
	}
	for _, c := range changes {
		if c.after != nil {
			e.table(c)
		}
	}
	return e.bytes, e.err
}

func (e *encoder) position(counter uint64, at catalog.Position) {
	var called uint64
	if at.Called {
		called = 1
	}
	e.numbers(stepPosition, counter, uint64(at.Last), called)
}

func (e *encoder) table(c change) {
	e.numbers(stepTable, uint64(c.id), c.after.next)
	before := c.before
	if before == nil {
		before = &Table{}
	}
	for _, run := range before.runs {
		if c.after.position(run.id) < 0 {
			e.numbers(stepSegments, run.from, run.to, 0)
		}
	}
	for _, run := range c.after.runs {
		old := before.position(run.id)
		if old < 0 {
			e.run(run)
		}
		for j, p := range run.Parts {
			var known *deletes.Vector
			if old >= 0 {
				known = before.runs[old].Parts[j].deleted
			}
			if p.deleted != known {
				e.deletes(p, known)
			}
		}
	}
}

func (e *encoder) run(run Run) {
	if run.inMemory() {
		p := run.Parts[0]
		e.numbers(stepChunk, run.from, run.to, p.id)
		e.result(p.serials.Bytes(), nil)
		e.columns(p.part, func(c *column, _ types.Class) { e.result(c.values.Bytes(), nil) })
		return
	}
	e.numbers(stepSegments, run.from, run.to, uint64(len(run.Parts)))
	for _, p := range run.Parts {
		epoch := p.file.epoch
		if e.portable {
			epoch = 0
		}
		e.numbers(p.id, uint64(p.rows), epoch, uint64(p.file.bytes), p.file.fields)
		e.columns(p.part, func(c *column, class types.Class) {
			bounds := vector.New(class, nil)
			bounds.AppendValue(c.lo)
			bounds.AppendValue(c.hi)
			e.numbers(uint64(c.nulls), uint64(c.bytes))
			e.result(cache.Encode(bounds).Bytes(), nil)
			e.result(c.distinct().MarshalBinary())
		})
	}
}

// columns writes, for each of the table's, a zero if the part does not store it,
// and otherwise a one and what encode writes.
func (e *encoder) columns(p *part, encode func(*column, types.Class)) {
	for i, c := range p.columns {
		if c.generate != nil {
			e.numbers(0)
			continue
		}
		e.numbers(1)
		encode(c, p.def.Columns[i].Type.Class())
	}
}

func (e *encoder) deletes(p Part, known *deletes.Vector) {
	e.gaps = e.gaps[:0]
	for row := range p.deleted.Since(known) {
		if p.file == nil {
			e.gaps = append(e.gaps, uint64(p.serials.Values.Int(int(row))))
		} else {
			e.gaps = append(e.gaps, uint64(row))
		}
	}
	if p.file == nil {
		slices.Sort(e.gaps)
		e.numbers(stepDeleteSerials)
	} else {
		e.numbers(stepDeleteRows, p.id)
	}
	for i := len(e.gaps) - 1; i > 0; i-- {
		e.gaps[i] -= e.gaps[i-1]
	}
	e.numbers(uint64(len(e.gaps)))
	e.numbers(e.gaps...)
}

func (e *encoder) numbers(numbers ...uint64) {
	for _, n := range numbers {
		e.bytes = binary.AppendUvarint(e.bytes, n)
	}
}

// result appends bytes, or keeps the error of making them.
func (e *encoder) result(bytes []byte, err error) {
	if err != nil {
		e.err = err
	}
	e.numbers(uint64(len(bytes)))
	e.bytes = append(e.bytes, bytes...)
}
