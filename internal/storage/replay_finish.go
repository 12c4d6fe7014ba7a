package storage

import (
	"maps"
	"slices"
	"sort"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/key"
)

// finishReplay returns the one reference to the version that a replay has reached. Its
// cost follows from what has changed. The replay's base must have a reference.
func (db *Database) finishReplay(r *replay) (*version, error) {
	var attached []*part
	var changes []change
	for id, t := range r.tables {
		for _, run := range t.runs {
			for _, p := range run.Parts {
				if p.file != nil && p.file.db == nil {
					db.attach(p.part)
					attached = append(attached, p.part)
				}
			}
		}
		table, err := db.finishTable(r, t)
		if err != nil {
			// A release could delete a file, and a failed recovery must change none.
			for _, p := range attached {
				p.file.references.Add(-1)
			}
			return nil, err
		}
		changes = append(changes, change{id: id, after: table})
	}
	for _, t := range r.base.tables {
		if r.catalog != r.base.catalog && r.tables[t.def.ID] == nil {
			changes = append(changes, change{id: t.def.ID})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return int(a.id) - int(b.id) })
	if r.base.segments == nil {
		r.base.segments = newSegmentSet(db, nil)
	}
	defer releaseSegments(attached)
	v := r.base.with(r.catalog, changes)
	v.counters = maps.Clone(r.counters)
	return v, nil
}

// finishTable marks the deleted rows, and merges the log's many small chunks.
func (db *Database) finishTable(r *replay, t *replayedTable) (*Table, error) {
	if t.base != nil && !t.written && t.def == t.base.def {
		return t.base, nil
	}
	slices.Sort(t.deletedSerials)
	for i := range t.runs {
		if err := t.markDeleted(&t.runs[i], r.deletedRows); err != nil {
			return nil, err
		}
	}
	// A chunk that lost its last row left no record, and its table may have been
	// altered since, as if empty.
	t.runs = slices.DeleteFunc(t.runs, func(r Run) bool { return r.inMemory() && r.Parts[0].liveRows() == 0 })
	runs, err := joinChunks(t, db.store.limits.chunk)
	if err != nil {
		return nil, err
	}
	table := newTable(t.def)
	table.next = t.next
	if t.base == nil {
		return table.with(runs), nil
	}
	return db.mergeChunks(table.with(runs))
}

// markDeleted leaves the run's old parts as they are, since snapshots may have them.
func (t *replayedTable) markDeleted(run *Run, deletedRows map[uint64][]uint64) error {
	parts := run.Parts
	for i, p := range parts {
		var rows []uint32
		if p.file == nil {
			serials, err := rowsWithSerials(p, t.deletedSerials)
			if err != nil {
				return err
			}
			rows = append(run.outsiders(), serials...)
		}
		for _, row := range deletedRows[p.id] {
			if row >= uint64(p.Rows()) {
				return pgerr.New(pgerr.DataCorrupted, "the log deletes a row that %s does not have", p.describe())
			}
			rows = append(rows, uint32(row))
		}
		if len(rows) > 0 {
			if &run.Parts[0] == &parts[0] {
				run.Parts = slices.Clone(parts)
			}
			run.Parts[i].deleted = p.deleted.With(rows)
		}
	}
	return nil
}

// outsiders returns the rows that a narrowed chunk has lost.
func (r Run) outsiders() (rows []uint32) {
	for row := 0; r.id == narrowedRun && row < r.Parts[0].Rows(); row++ {
		if serial := uint64(r.Parts[0].serials.Values.Int(row)); serial < r.from || serial >= r.to {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

// searchedRows is how many rows a chunk needs, for each serial that is looked for,
// to be worth ordering by serial.
const searchedRows = 256

var bySerial = []catalog.ColumnID{serialColumn}

// rowsWithSerials returns the rows of a chunk whose serials are in a sorted list.
func rowsWithSerials(chunk Part, serials []uint64) (rows []uint32, err error) {
	values := &chunk.serials.Values
	lo, hi := values.Bounds()
	from, _ := slices.BinarySearch(serials, uint64(lo))
	to, _ := slices.BinarySearch(serials[from:], uint64(hi)+1)
	if serials = serials[from:][:to]; len(serials) == 0 {
		return nil, nil
	}
	if chunk.rows < searchedRows*len(serials) {
		for row := range chunk.rows {
			if _, found := slices.BinarySearch(serials, uint64(values.Int(row))); found {
				rows = append(rows, uint32(row))
			}
		}
		return rows, nil
	}
	order, err := chunk.Order(bySerial)
	sorted := key.Sorted{Order: order}
	for _, serial := range serials {
		place := sort.Search(chunk.rows, func(place int) bool { return uint64(values.Int(sorted.Row(place))) >= serial })
		if place < chunk.rows && uint64(values.Int(sorted.Row(place))) == serial {
			rows = append(rows, uint32(sorted.Row(place)))
		}
	}
	return rows, err
}

// joinChunks merges adjacent chunks that the replay has added, as far as they fit in
// one, and rebuilds those that it has narrowed. All have live rows.
func joinChunks(t *replayedTable, limit size) (runs []Run, err error) {
	added := func(r Run) bool { return r.inMemory() && (t.base == nil || r.from >= t.base.next) }
	for rest := t.runs; len(rest) > 0; {
		n, total := 1, rest[0].size()
		for added(rest[0]) && n < len(rest) && added(rest[n]) && total.plus(rest[n].size()).within(limit) {
			n, total = n+1, total.plus(rest[n].size())
		}
		run := rest[0]
		if n > 1 || run.id == narrowedRun {
			m := merge{def: t.def, inputs: rest[:n]}
			parts, err := m.toChunk()
			if err != nil {
				return nil, err
			}
			run = m.run(parts)
		}
		runs, rest = append(runs, run), rest[n:]
	}
	return runs, nil
}
