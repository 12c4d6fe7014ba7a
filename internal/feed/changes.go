package feed

import (
	"sort"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// changes are those to one table, in order, with a row for each.
type changes struct {
	table *Table
	// Batch has the open columns.
	*vector.Batch
	ops  []Op
	gaps []Gap
	// records has an entry for each row, or none.
	records []Record
}

func (t *Table) newChanges() *changes {
	if c, ok := t.spare.Get().(*changes); ok {
		return c
	}
	classes := make([]types.Class, len(t.columns))
	for i, column := range t.columns {
		classes[i] = column.Type.Class()
	}
	return &changes{table: t, Batch: vector.NewBatch(classes, nil)}
}

func (c *changes) release() {
	c.Reset()
	clear(c.records)
	c.ops, c.gaps, c.records = c.ops[:0], c.gaps[:0], c.records[:0]
	c.table.spare.Put(c)
}

func (c *changes) appendRow(op Op, r *row) {
	for i, v := range c.Columns {
		v.AppendValue(r.values[i])
	}
	c.appendGaps(r.gaps, c.Rows)
	if c.Rows, c.ops = c.Rows+1, append(c.ops, op); len(c.records) > 0 {
		c.padRecords()
	}
}

// padRecords gives each truncation a record that no other change has.
func (c *changes) padRecords() {
	for len(c.records) < c.Rows {
		c.records = append(c.records, Record{Offset: -1})
	}
}

func (c *changes) append(more Changes) {
	if c.appendGaps(more.Gaps, c.Rows); len(more.Records) > 0 {
		c.padRecords()
	}
	c.Append(more.Batch)
	c.ops, c.records = append(c.ops, more.Ops...), append(c.records, more.Records...)
	for len(c.ops) < c.Rows {
		c.ops = append(c.ops, Put)
	}
}

func (c *changes) appendGaps(gaps []Gap, shift int) {
	for _, gap := range gaps {
		gap.Row += int32(shift)
		c.gaps = append(c.gaps, gap)
	}
}

func (c *changes) isPut(row int) bool { return c.ops[row] == Put || c.ops[row] == Move }

// continues reports whether a change must be written together with the one before it.
func (c *changes) continues(row int) bool {
	if row == 0 || len(c.records) == 0 {
		return c.ops[row] == Move
	}
	a, b := &c.records[row-1], &c.records[row]
	return a.Offset == b.Offset && a.Partition == b.Partition && a.Topic == b.Topic
}

// gapsIn returns those of the rows from from up to to.
func (c *changes) gapsIn(from, to int) []Gap {
	before := func(row int) int {
		return sort.Search(len(c.gaps), func(i int) bool { return int(c.gaps[i].Row) >= row })
	}
	return c.gaps[before(from):before(to)]
}

// cut leaves c with its first rows, and returns the others, or nil if there are none.
// Its vectors stay as long as they are.
func (c *changes) cut(rows int) *changes {
	if rows == c.Rows {
		return nil
	}
	rest, gaps := c.table.newChanges(), c.gapsIn(rows, c.Rows)
	view := vector.NewBatch(c.Classes(), nil)
	view.Slice(c.Batch, rows, c.Rows)
	kept := min(rows, len(c.records))
	rest.append(Changes{Batch: view, Ops: c.ops[rows:], Records: c.records[kept:]})
	rest.appendGaps(gaps, -rows)
	clear(c.records[kept:])
	c.Rows, c.ops, c.gaps, c.records = rows, c.ops[:rows], c.gaps[:len(c.gaps)-len(gaps)], c.records[:kept]
	return rest
}
