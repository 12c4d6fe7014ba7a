package storage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/axiomhq/hyperloglog"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/types"
)

// A replay applies records. It collects deletes and marks them at the end, since
// by then most of their parts have been replaced.
type replay struct {
	catalog *catalog.Database
	tables  map[catalog.TableID]*replayedTable
	// deletedRows are by the id of their segment.
	deletedRows map[uint64][]uint64
}

type replayedTable struct {
	def            *catalog.Table
	runs           []Run
	next           uint64
	deletedSerials []uint64
}

func newReplay() *replay {
	return &replay{catalog: &catalog.Database{}, tables: map[catalog.TableID]*replayedTable{}, deletedRows: map[uint64][]uint64{}}
}

// apply applies records that lie end to end, and keeps none of their memory.
func (r *replay) apply(records []byte) error {
	d := &decoder{rest: records}
	var t *replayedTable
	for len(d.rest) > 0 && d.err == nil {
		switch step := d.number(); {
		case step == stepCatalog:
			d.fail(r.applyCatalog(d.bytes()))
			t = nil
		case step == stepTable:
			t = r.tables[catalog.TableID(d.number())]
			if d.require(t != nil, "a record names a table that does not exist") {
				t.next = d.number()
			}
		case t != nil && (step == stepChunk || step == stepSegments):
			t.applyRun(d, step == stepChunk)
		case t != nil && step == stepDeleteSerials:
			t.deletedSerials = d.gaps(t.deletedSerials)
		case t != nil && step == stepDeleteRows:
			id := d.number()
			r.deletedRows[id] = d.gaps(r.deletedRows[id])
		default:
			d.fail(fmt.Errorf("a record has an unexpected step %d", step))
		}
	}
	return d.err
}

func (r *replay) applyCatalog(changes []byte) error {
	next, err := r.catalog.Apply(changes)
	if err != nil {
		return err
	}
	for _, def := range r.catalog.TablesNotIn(next) {
		delete(r.tables, def.ID)
	}
	for _, def := range next.TablesNotIn(r.catalog) {
		r.tables[def.ID] = &replayedTable{def: def}
	}
	r.catalog = next
	return nil
}

func (t *replayedTable) applyRun(d *decoder, isChunk bool) {
	run := newRun(t.def, d.number(), d.number())
	if isChunk {
		run.Parts = []Part{{part: d.chunk(t.def)}}
	} else {
		for n := d.number(); n > 0 && d.err == nil; n-- {
			run.Parts = append(run.Parts, Part{part: d.segment(t.def)})
		}
	}
	i := sort.Search(len(t.runs), func(i int) bool { return t.runs[i].to > run.from })
	j := sort.Search(len(t.runs), func(i int) bool { return t.runs[i].from >= run.to })
	whole := i == j || i < j && t.runs[i].from >= run.from && t.runs[j-1].to <= run.to
	if !d.require(run.from < run.to && whole, "a record replaces part of a run") {
		return
	}
	if t.runs = slices.Delete(t.runs, i, j); len(run.Parts) > 0 {
		t.runs = slices.Insert(t.runs, i, run)
	}
}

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

func (d *decoder) chunk(def *catalog.Table) *part {
	id, columns := d.number(), make([]*cache.Column, len(def.Columns))
	for i := range columns {
		columns[i] = d.column(def.Columns[i].Type.Class())
	}
	serials := d.column(types.IntegerClass)
	if d.err != nil {
		return nil
	}
	rows := serials.Values.Len()
	uneven := slices.ContainsFunc(columns, func(c *cache.Column) bool { return c.Values.Len() != rows })
	if !d.require(len(columns) > 0 && !uneven && rows > 0 && rows <= deletes.MaxRows, "a chunk has the wrong size") {
		return nil
	}
	return newChunk(id, def, columns, serials)
}

func (d *decoder) segment(def *catalog.Table) *part {
	p := &part{id: d.number(), size: size{int(d.number()), int(d.number())}, file: &segmentFile{bytes: int64(d.number())}}
	d.require(p.size.rows > 0 && p.size.rows <= deletes.MaxRows, "a segment has the wrong size")
	p.columns = make([]column, len(def.Columns))
	for i := range p.columns {
		c, sketch := &p.columns[i], new(hyperloglog.Sketch)
		c.id, c.nulls = def.Columns[i].ID, int(d.number())
		if bounds := d.column(def.Columns[i].Type.Class()); bounds != nil && d.require(bounds.Values.Len() == 2, "a segment lacks bounds") {
			c.lo, c.hi = bounds.Values.Value(0), bounds.Values.Value(1)
		}
		d.fail(sketch.UnmarshalBinary(d.bytes()))
		c.sketch.Store(sketch)
	}
	return p
}
