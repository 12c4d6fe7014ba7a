package storage

import (
	"sync/atomic"

	"github.com/axiomhq/hyperloglog"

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

// A part has at least one row, and holds no key twice, even among deleted rows.
type part struct {
	id      uint64
	size    size
	columns []column
	// file is nil in a chunk.
	file *segmentFile

	// serials has the serial of each row of a chunk, by which the log names it.
	serials *cache.Column
	// index is that of a chunk, once a write has needed it.
	index atomic.Pointer[key.Index]
}

// A column has values in a chunk, and an entry in a segment.
type column struct {
	id     catalog.ColumnID
	values *cache.Column
	entry  *cache.Entry
	// lo and hi are NULL if all values are.
	lo, hi types.Value
	nulls  int
	// sketch counts distinct values. That of a chunk is made when first needed.
	sketch atomic.Pointer[hyperloglog.Sketch]
}

// ID identifies the part's columns, which never change.
func (p Part) ID() uint64 { return p.id }

// Rows returns the number of rows, deleted ones included.
func (p Part) Rows() int { return p.size.rows }

// Deleted returns a block's bitmap of vector.BlockRows bits, or nil if none of
// its rows is deleted. The caller must not change it.
func (p Part) Deleted(block int) []uint64 { return p.deleted.Block(block) }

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

func (p *part) column(id catalog.ColumnID) *column {
	if i := int(id) - 1; uint(i) < uint(len(p.columns)) && p.columns[i].id == id {
		return &p.columns[i]
	}
	for i := range p.columns {
		if p.columns[i].id == id {
			return &p.columns[i]
		}
	}
	return nil
}

func (c *column) get() (*cache.Column, error) {
	if c.entry != nil {
		return c.entry.Get()
	}
	return c.values, nil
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

// newChunk returns the chunk that has the columns of a table, in order.
func newChunk(id uint64, def *catalog.Table, columns []*cache.Column, serials *cache.Column) *part {
	p := &part{id: id, columns: make([]column, len(columns)), serials: serials}
	p.size.rows = columns[0].Values.Len()
	for i, values := range columns {
		c := &p.columns[i]
		c.id, c.values = def.Columns[i].ID, values
		c.summarize(&values.Values)
		p.size.bytes += expandedSize(&values.Values)
	}
	return p
}

// expandedSize counts a long text once for each row that has it, since a merge
// copies it that often.
func expandedSize(v *vector.Vector) int {
	bytes := v.Len() * v.Layout().Size()
	if len(v.Bytes()) == 0 {
		return bytes
	}
	for row := range v.Len() {
		if n := v.View(row).Len(); n > vector.InlineBytes && !v.IsNull(row) {
			bytes += n
		}
	}
	return bytes
}
