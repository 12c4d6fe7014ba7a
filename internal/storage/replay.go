package storage

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/terrace/terrace/internal/catalog"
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
	identities     map[catalog.ColumnID]uint64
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
				t.applyCounts(d)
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
	tables := map[catalog.TableID]*replayedTable{}
	for _, def := range storedTables(next) {
		t := cmp.Or(r.tables[def.ID], &replayedTable{})
		if t.def != def {
			t.def, t.runs = def, adaptRuns(t.runs, def)
		}
		tables[def.ID] = t
	}
	r.catalog, r.tables = next, tables
	return nil
}

func (t *replayedTable) applyCounts(d *decoder) {
	t.next, t.identities = d.number(), map[catalog.ColumnID]uint64{}
	for _, c := range t.def.Columns {
		if c.IsIdentity() {
			t.identities[c.ID] = d.number()
		}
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
	whole := i == j || i < j && t.runs[i].from >= run.from && t.runs[j-1].to <= run.to
	if !d.require(run.from < run.to && whole, "a record replaces part of a run") {
		return
	}
	if t.runs = slices.Delete(t.runs, i, j); len(run.Parts) > 0 {
		t.runs = slices.Insert(t.runs, i, run)
	}
}
