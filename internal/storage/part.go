package storage

import (
	"math/rand/v2"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Part is a chunk or a segment, with the deletes that one snapshot sees.
type Part struct {
	*part
	deleted *deletes.Vector
}

// A part is some rows as one description of their table sees them.
type part struct {
	*body
	def *catalog.Table
	// handle tells the part from all others of this process.
	handle uint64
	size   size
	// heap is the bytes that a chunk's values take, and zero in a segment.
	heap int64
	// columns are those of def, in its order.
	columns []*column
	rowIDs  column
}

// A body is what a part keeps when its table is altered. It has at least one row,
// and no primary key twice, even among deleted rows.
type body struct {
	id   uint64
	rows int
	// file is nil in a chunk.
	file      *segmentFile
	orderings orderings
	// derivations are a chunk's; a segment's are its file's. lent is set in a partView.
	derivations derivations
	lent        *partView
	// hashed is the index of a segment whose table's keys are found by hash.
	hashed *cache.Entry

	// serials has the serial of each row of a chunk, by which the log names it.
	serials *cache.Column
	// index is that of a chunk, once a write has needed it.
	index atomic.Pointer[key.Index]
}

var lastHandle atomic.Uint64

// newPart returns the part that has, of some columns, those that def has. For the
// others of def, which were added later, it makes up columns.
func newPart(def *catalog.Table, b *body, columns []*column) *part {
	p := &part{body: b, def: def, handle: lastHandle.Add(1), size: size{rows: b.rows}, columns: make([]*column, len(def.Columns))}
	for i, described := range def.Columns {
		if p.columns[i] = findColumn(columns, described.ID, i); p.columns[i] == nil {
			p.columns[i] = b.missingColumn(described)
		}
		p.size.bytes += p.columns[i].bytes
		if values := p.columns[i].values; values != nil {
			p.heap += int64(len(values.Bytes()))
		}
	}
	if b.serials != nil {
		p.heap += int64(len(b.serials.Bytes()))
	}
	p.initRowIDs()
	return p
}

// newChunk returns the chunk that has the columns of a table, in order.
func newChunk(def *catalog.Table, values []*cache.Column, serials *cache.Column) *part {
	columns, pointers := make([]column, len(values)), make([]*column, len(values))
	for i := range values {
		pointers[i] = &columns[i]
		columns[i].init(def.Columns[i].ID, values[i])
	}
	return newPart(def, &body{id: rand.Uint64(), rows: values[0].Values.Len(), serials: serials}, pointers)
}

// adapted returns p for another description of its table.
func (p *part) adapted(def *catalog.Table) *part {
	if p.def == def {
		return p
	}
	return newPart(def, p.body, p.columns)
}

// ID identifies, within this process, the part's columns, which never change.
func (p Part) ID() uint64 { return p.handle }

// Rows returns the number of rows, deleted ones included.
func (p Part) Rows() int { return p.size.rows }

// Bytes returns the size of the values of all rows, before compression.
func (p Part) Bytes() int64 { return int64(p.size.bytes) }

// Deleted returns a block's bitmap of vector.BlockRows bits, or nil if none of
// its rows is deleted. The caller must not change it.
func (p Part) Deleted(block int) []uint64 { return p.deleted.Block(block) }

// IsSegment reports whether the part is a segment, and not a chunk.
func (p Part) IsSegment() bool { return p.file != nil }

// File returns the name of a segment's file within the store, or "" for a chunk.
func (p Part) File() string {
	if p.file == nil {
		return ""
	}
	return p.file.name
}

// DeletedRows returns the number of rows that are deleted.
func (p Part) DeletedRows() int { return p.deleted.Len() }

// HasDeletes reports whether any row is deleted.
func (p Part) HasDeletes() bool { return p.deleted != nil }

// Column returns all values of a column, valid while the snapshot is pinned.
func (p Part) Column(id catalog.ColumnID) (*cache.Column, error) {
	c := p.column(id)
	if c == nil {
		return nil, pgerr.Internal("part %016x has no column %d", p.id, id)
	}
	return c.get()
}

// Bounds returns limits, not always tight, of a column's values that are not
// NULL; ok is false if there is no such value. It loads nothing.
func (p Part) Bounds(id catalog.ColumnID) (lo, hi types.Value, ok bool) {
	if c := p.column(id); c != nil {
		return c.lo, c.hi, !c.lo.IsNull()
	}
	return lo, hi, false
}

func (p Part) liveRows() int { return p.size.rows - p.deleted.Len() }

// isOutdated reports whether rewriting the part would erase a value, or show other
// programs a column that has since been added or renamed.
func (p Part) isOutdated() bool {
	return p.HasDeletes() || p.file != nil && p.file.fields != fieldsOf(p.def)
}

func (p *part) column(id catalog.ColumnID) *column {
	if id == catalog.RowID {
		return &p.rowIDs
	}
	return findColumn(p.columns, id, int(id)-1)
}

// findColumn looks at a likely position first.
func findColumn(columns []*column, id catalog.ColumnID, likely int) *column {
	if uint(likely) < uint(len(columns)) && columns[likely].id == id {
		return columns[likely]
	}
	for _, c := range columns {
		if c.id == id {
			return c
		}
	}
	return nil
}

// serialColumn stands for a chunk's serials where a column's id is expected.
const serialColumn catalog.ColumnID = 0

// values returns a column's values. The caller has pinned the cache.
func (p *part) values(id catalog.ColumnID) (*vector.Vector, error) {
	if id == serialColumn {
		return &p.serials.Values, nil
	}
	c, err := Part{part: p}.Column(id)
	if err != nil {
		return nil, err
	}
	return &c.Values, nil
}

func (p *part) keys(ids []catalog.ColumnID) (keys key.Columns, err error) {
	keys = make(key.Columns, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		keys[i], err = p.values(ids[i])
	}
	return keys, err
}
