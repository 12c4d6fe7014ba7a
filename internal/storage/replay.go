package storage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/terrace/terrace/internal/catalog"
)

// A replay applies records to a version. It collects deletes and marks them at the
// end, since by then most of their parts have been replaced.
type replay struct {
	base    *version
	catalog *catalog.Database
	// tables has those that the records have touched, and all once the catalog has
	// changed.
	tables map[catalog.TableID]*replayedTable
	// deletedRows are by the id of their segment.
	deletedRows map[uint64][]uint64
	// counters is the replay's own.
	counters positions
	// manifestBytes and logged measure what has been applied.
	manifestBytes, logged int64
}

type replayedTable struct {
	// base is nil if the table is not in the replay's.
	base           *Table
	def            *catalog.Table
	runs           []Run
	next           uint64
	deletedSerials []uint64
	// written says that a record has named the table.
	written bool
}

func newReplay(base *version) *replay {
	r := &replay{base: base, catalog: base.catalog, tables: map[catalog.TableID]*replayedTable{}, deletedRows: map[uint64][]uint64{}}
	r.counters = make(positions, len(base.counters))
	maps.Copy(r.counters, base.counters)
	return r
}

// table returns nil if there is none with that id.
func (r *replay) table(id catalog.TableID) *replayedTable {
	if t := r.tables[id]; t != nil || r.catalog != r.base.catalog {
		return t
	}
	base := r.base.table(id)
	if base == nil {
		return nil
	}
	t := &replayedTable{base: base, def: base.def, runs: slices.Clone(base.runs), next: base.next}
	r.tables[id] = t
	return t
}

// applyFrame is apply for records from the log.
func (r *replay) applyFrame(records []byte) error {
	r.logged += int64(len(records))
	return r.apply(records)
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
		case step == stepPosition:
			counter := d.number()
			r.counters[counter] = catalog.Position{Last: int64(d.number()), Called: d.number() != 0}
		case step == stepTable:
			t = r.table(catalog.TableID(d.number()))
			if d.require(t != nil, "a record names a table that does not exist") {
				t.written, t.next = true, d.number()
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
	if r.catalog == r.base.catalog {
		for _, t := range r.base.tables {
			r.table(t.def.ID)
		}
	}
	old := r.catalog
	r.catalog = next
	for before, after := range old.ChangedTables(next) {
		r.redefine(before, after)
		r.redefine(tombstonesOf(before), tombstonesOf(after))
	}
	for _, def := range subscriptionTables(old, next) {
		r.redefine(def, nil)
	}
	for _, def := range subscriptionTables(next, old) {
		r.redefine(nil, def)
	}
	forgetCounters(r.counters, next)
	return nil
}

// redefine creates a table if before is nil, and drops it if after is.
func (r *replay) redefine(before, after *catalog.Table) {
	switch {
	case after != nil:
		t := cmp.Or(r.tables[after.ID], &replayedTable{})
		t.def, t.runs = after, adaptRuns(t.runs, after)
		r.tables[after.ID] = t
	case before != nil:
		delete(r.tables, before.ID)
	}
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
	if !d.require(run.from < run.to, "a record replaces an empty range") {
		return
	}
	var runs []Run
	if i < j && t.runs[i].from < run.from {
		runs = append(runs, t.runs[i].narrowed(d, t.runs[i].from, run.from))
	}
	if len(run.Parts) > 0 {
		runs = append(runs, run)
	}
	if i < j && t.runs[j-1].to > run.to {
		runs = append(runs, t.runs[j-1].narrowed(d, run.to, t.runs[j-1].to))
	}
	t.runs = slices.Replace(t.runs, i, j, runs...)
}

// narrowedRun is the id of a run whose chunk still has rows outside its range.
const narrowedRun = 0

// narrowed returns what is left of a chunk. Each node merges chunks in its own way,
// so the writer's need not end where this one does.
func (r Run) narrowed(d *decoder, from, to uint64) Run {
	d.require(r.inMemory(), "a record replaces part of a run")
	r.id, r.from, r.to = narrowedRun, from, to
	return r
}
