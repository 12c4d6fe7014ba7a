package storage

import (
	"iter"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
)

// Table is the immutable state of one table.
type Table struct {
	def  *catalog.Table
	runs []Run
	rows int64
	// heap is the bytes that the chunks take.
	heap int64
	// next is the first serial that no row has had. A serial is a row's hidden
	// key: it rises in order of arrival, and is never used again.
	next uint64
	// edition changes with the rows and with def, but not with a merge.
	edition uint64
	// stats holds those that were asked for.
	stats   map[catalog.ColumnID]catalog.ColumnStats
	statsMu sync.Mutex
}

// Run is some of a table's rows: one chunk, or one or more segments.
type Run struct {
	// Parts is not empty, and must not be changed.
	Parts []Part
	// Sorted says that the rows, part after part, are in the order of the sort
	// key. Otherwise the table has none, and they are in order of arrival.
	Sorted bool

	// id stays the same for as long as the parts do, deletes aside.
	id uint64
	// The serials of the rows are from from up to to, and no other run's are.
	from, to uint64
}

// with returns t with other runs that hold the same rows.
func (t *Table) with(runs []Run) *Table {
	next := &Table{def: t.def, runs: runs, next: t.next, edition: t.edition}
	for _, run := range runs {
		next.next = max(next.next, run.to)
		for _, p := range run.Parts {
			next.rows, next.heap = next.rows+int64(p.liveRows()), next.heap+p.heap
		}
	}
	return next
}

// changed returns a new edition of t, with other runs.
func (t *Table) changed(runs []Run) *Table {
	next := t.with(runs)
	next.edition = lastEdition.Add(1)
	return next
}

var lastEdition atomic.Uint64

// redefined returns t, which may be nil, for another description.
func (t *Table) redefined(def *catalog.Table) *Table {
	if t == nil {
		t = &Table{}
	}
	next := t.changed(adaptRuns(t.runs, def))
	next.def = def
	return next
}

func newTable(def *catalog.Table) *Table { return (*Table)(nil).redefined(def) }

func adaptRuns(runs []Run, def *catalog.Table) []Run {
	runs = slices.Clone(runs)
	for i := range runs {
		runs[i].Parts = slices.Clone(runs[i].Parts)
		for j, p := range runs[i].Parts {
			runs[i].Parts[j].part = p.adapted(def)
		}
	}
	return runs
}

func newRun(def *catalog.Table, from, to uint64, parts ...Part) Run {
	return Run{Parts: parts, Sorted: len(def.SortKey) > 0, id: rand.Uint64(), from: from, to: to}
}

// Runs returns the runs, oldest first. The caller must not change them.
func (t *Table) Runs() []Run { return t.runs }

// Rows returns the number of live rows.
func (t *Table) Rows() int64 { return t.rows }

// replace returns t with run in place of the runs from i up to j. A run with no
// part only removes them.
func (t *Table) replace(i, j int, run Run) *Table {
	runs := append(make([]Run, 0, len(t.runs)-(j-i)+1), t.runs[:i]...)
	if len(run.Parts) > 0 {
		runs = append(runs, run)
	}
	return t.with(append(runs, t.runs[j:]...))
}

// add returns t with one more run, which uses up a number of serials.
func (t *Table) add(serials int64, parts ...Part) *Table {
	return t.changed(append(slices.Clip(t.runs), newRun(t.def, t.next, t.next+uint64(serials), parts...)))
}

// without returns t with the rows of hits deleted.
func (t *Table) without(hits []hit) *Table {
	if len(hits) == 0 {
		return t
	}
	runs := slices.Clone(t.runs)
	for _, h := range hits {
		run := &runs[h.run]
		if &run.Parts[0] == &t.runs[h.run].Parts[0] {
			run.Parts = slices.Clone(run.Parts)
		}
		run.Parts[h.part].deleted = run.Parts[h.part].deleted.With(h.rows)
	}
	return t.changed(runs)
}

// position returns that of the run with an id, or -1.
func (t *Table) position(id uint64) int {
	return slices.IndexFunc(t.runs, func(r Run) bool { return r.id == id })
}

func (t *Table) segments() iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for _, run := range t.runs {
			for _, p := range run.Parts {
				if p.file != nil && !yield(p.part) {
					return
				}
			}
		}
	}
}

// inMemory measures the chunks.
func (t *Table) inMemory() (chunks size) {
	for _, run := range t.runs {
		if run.inMemory() {
			chunks = chunks.plus(run.size())
		}
	}
	return chunks
}

func (r Run) inMemory() bool { return r.Parts[0].file == nil }

// size counts deleted rows too.
func (r Run) size() size {
	var total size
	for _, p := range r.Parts {
		total = total.plus(p.size)
	}
	return total
}

func (r Run) deletedRows() int {
	rows := 0
	for _, p := range r.Parts {
		rows += p.deleted.Len()
	}
	return rows
}

func sizeOf(runs []Run) size {
	var total size
	for _, run := range runs {
		total = total.plus(run.size())
	}
	return total
}

// sameRuns reports whether two lists have the same parts, deletes aside.
func sameRuns(a, b []Run) bool {
	return slices.EqualFunc(a, b, func(a, b Run) bool { return a.id == b.id })
}
