package storage

import (
	"fmt"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/axiomhq/hyperloglog"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/zeebo/xxh3"
)

// A column has values in a chunk and an entry in a segment. One that the part does
// not store has generate instead.
type column struct {
	id       catalog.ColumnID
	values   *cache.Column
	entry    *cache.Entry
	generate func() (*cache.Column, error)

	// lo and hi are NULL if all values are.
	lo, hi types.Value
	nulls  int
	bytes  int
	// sketch counts distinct values. That of a chunk is made when first needed.
	sketch atomic.Pointer[hyperloglog.Sketch]
}

// init makes c the column of a chunk.
func (c *column) init(id catalog.ColumnID, values *cache.Column) {
	c.id, c.values, c.bytes = id, values, expandedSize(&values.Values)
	c.summarize(&values.Values)
}

func (c *column) get() (*cache.Column, error) {
	switch {
	case c.entry != nil:
		return c.entry.Get()
	case c.generate != nil:
		return c.generate()
	default:
		return c.values, nil
	}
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

// missingColumn returns the column that was added after the rows were written.
func (b *body) missingColumn(described catalog.Column) *column {
	filled := func(rows int) *vector.Vector {
		v := vector.New(described.Type.Class(), nil)
		v.Fill(described.Missing, rows)
		return v
	}
	one, c := cache.Encode(filled(1)), new(column)
	c.init(described.ID, one)
	c.distinct()
	c.values, c.nulls, c.bytes = nil, c.nulls*b.rows, c.bytes*b.rows
	if b.file == nil {
		c.generate = sync.OnceValues(func() (*cache.Column, error) { return cache.Encode(filled(b.rows)), nil })
		return c
	}
	// A rolled back column leaves its id to another, so the value names the file.
	entry := sync.OnceValue(func() *cache.Entry {
		name := fmt.Sprintf("all.%x", xxh3.Hash128(one.Bytes()).Bytes())
		return b.file.entry(name, func() (*vector.Vector, error) { return filled(b.rows), nil })
	})
	c.generate = func() (*cache.Column, error) { return entry().Get() }
	return c
}

// rowID returns the value of catalog.RowID: the part's handle, then the row.
func (p *part) rowID(row int) int64 { return int64(p.handle)*deletes.MaxRows + int64(row) }

// initRowIDs sets up that column, which lasts only as long as someone holds it.
func (p *part) initRowIDs() {
	var held atomic.Pointer[weak.Pointer[cache.Column]]
	p.rowIDs.id, p.rowIDs.lo, p.rowIDs.hi = catalog.RowID, types.IntValue(p.rowID(0)), types.IntValue(p.rowID(p.rows-1))
	p.rowIDs.generate = func() (*cache.Column, error) {
		if pointer := held.Load(); pointer != nil {
			if c := pointer.Value(); c != nil {
				return c, nil
			}
		}
		v := vector.New(types.IntegerClass, nil)
		ids := vector.Make[int64](v, p.rows)
		for row := range ids {
			ids[row] = p.rowID(row)
		}
		c := cache.Encode(v)
		held.Store(new(weak.Make(c)))
		return c, nil
	}
}
