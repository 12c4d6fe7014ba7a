package storage

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/axiomhq/hyperloglog"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/types"
)

// A decoder keeps its first error, after which it returns zeros.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) fail(err error) {
	if d.err == nil && err != nil {
		d.err, d.rest = err, nil
	}
}

// require reports whether all is well so far.
func (d *decoder) require(condition bool, fault string) bool {
	if !condition {
		d.fail(errors.New(fault))
	}
	return d.err == nil
}

func (d *decoder) number() uint64 {
	number, n := binary.Uvarint(d.rest)
	if d.require(n > 0, "a record is cut short") {
		d.rest = d.rest[n:]
	}
	return number
}

// length reads that of something whose items take a byte or more.
func (d *decoder) length() int {
	if n := d.number(); d.require(n <= uint64(len(d.rest)), "a record is cut short") {
		return int(n)
	}
	return 0
}

func (d *decoder) bytes() []byte {
	n := d.length()
	bytes := d.rest[:n]
	d.rest = d.rest[n:]
	return bytes
}

// gaps appends the numbers that a list of gaps stands for.
func (d *decoder) gaps(numbers []uint64) []uint64 {
	var number uint64
	for range d.length() {
		number += d.number()
		numbers = append(numbers, number)
	}
	return numbers
}

// column returns nil after an error.
func (d *decoder) column(class types.Class) *cache.Column {
	c, err := cache.View(bytes.Clone(d.bytes()))
	if d.fail(err); d.err != nil || !d.require(c.Values.Class() == class, "a column has the wrong type") {
		return nil
	}
	return c
}

// columns reads those that a part stores.
func (d *decoder) columns(def *catalog.Table, decode func(*column, types.Class)) (columns []*column) {
	for _, described := range def.Columns {
		if d.number() != 0 {
			columns = append(columns, &column{id: described.ID})
			decode(columns[len(columns)-1], described.Type.Class())
		}
	}
	return columns
}

func (d *decoder) part(def *catalog.Table, b *body, columns []*column) *part {
	if !d.require(b.rows > 0 && b.rows <= deletes.MaxRows, "a part has the wrong size") {
		return nil
	}
	return newPart(def, b, columns)
}

func (d *decoder) chunk(def *catalog.Table) *part {
	b := &body{id: d.number(), serials: d.column(types.IntegerClass)}
	if d.err != nil {
		return nil
	}
	b.rows = b.serials.Values.Len()
	return d.part(def, b, d.columns(def, func(c *column, class types.Class) {
		if values := d.column(class); values != nil && d.require(values.Values.Len() == b.rows, "a column has the wrong size") {
			c.init(c.id, values)
		}
	}))
}

func (d *decoder) segment(def *catalog.Table) *part {
	b := &body{id: d.number(), rows: int(d.number()), file: &segmentFile{epoch: d.number(), bytes: int64(d.number()), fields: d.number()}}
	return d.part(def, b, d.columns(def, func(c *column, class types.Class) {
		c.nulls, c.bytes = int(d.number()), int(d.number())
		if bounds := d.column(class); bounds != nil && d.require(bounds.Values.Len() == 2, "a segment lacks bounds") {
			c.lo, c.hi = bounds.Values.Value(0), bounds.Values.Value(1)
		}
		c.sketch.Store(new(hyperloglog.Sketch))
		d.fail(c.sketch.Load().UnmarshalBinary(d.bytes()))
	}))
}
