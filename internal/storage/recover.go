package storage

import (
	"maps"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// recoverDatabase replays a manifest and the log after it. It changes no file.
func (s *Store) recoverDatabase(id, generation uint64) (*Database, error) {
	db, r := s.newDatabase(id), newReplay()
	db.generation = generation
	err := db.readManifest(r)
	if err != nil {
		return nil, err
	}
	db.log, err = wal.Open(s.files, logDir(db.id), generation, func(records []byte) error {
		db.logged += int64(len(records))
		return r.apply(records)
	})
	if err != nil {
		return nil, err
	}
	v := &version{catalog: r.catalog}
	for _, id := range slices.Sorted(maps.Keys(r.tables)) {
		t, err := db.finishReplay(r, r.tables[id])
		if err != nil {
			return nil, err
		}
		v.tables, v.heap = append(v.tables, t), v.heap+t.heap
	}
	v.segments = newSegmentSet(db, v.tables)
	db.pending = v.acquire()
	db.durable.Store(v.acquire())
	return db, db.checkSegments(v.segments.parts)
}

// finishReplay marks the deleted rows, and joins the log's many small chunks.
func (db *Database) finishReplay(r *replay, t *replayedTable) (*Table, error) {
	slices.Sort(t.deletedSerials)
	for _, run := range t.runs {
		for i := range run.Parts {
			p := &run.Parts[i]
			if p.file == nil {
				p.deleted = p.deleted.With(rowsWithSerials(p.part, t.deletedSerials))
				continue
			}
			db.attach(p.part)
			rows := make([]uint32, len(r.deletedRows[p.id]))
			for j, row := range r.deletedRows[p.id] {
				if row >= uint64(p.Rows()) {
					return nil, pgerr.New(pgerr.DataCorrupted, "the log deletes a row that segment %q does not have", p.file.name)
				}
				rows[j] = uint32(row)
			}
			p.deleted = p.deleted.With(rows)
		}
	}
	// A chunk that lost its last row left no record, and its table may have been
	// altered since, as if empty.
	t.runs = slices.DeleteFunc(t.runs, func(r Run) bool { return r.inMemory() && r.Parts[0].liveRows() == 0 })
	runs, err := joinChunks(t, db.store.limits.chunk)
	table := newTable(t.def)
	table.next = t.next
	for id, counter := range table.identities {
		counter.Store(int64(t.identities[id]))
	}
	return table.with(runs), err
}

// rowsWithSerials returns the rows of a chunk whose serials are in a sorted list.
func rowsWithSerials(chunk *part, serials []uint64) []uint32 {
	lo, hi := chunk.serials.Values.Bounds()
	from, _ := slices.BinarySearch(serials, uint64(lo))
	to, _ := slices.BinarySearch(serials[from:], uint64(hi)+1)
	var rows []uint32
	for row := 0; row < chunk.size.rows && to > 0; row++ {
		if _, found := slices.BinarySearch(serials[from:][:to], uint64(chunk.serials.Values.Int(row))); found {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

// joinChunks merges adjacent chunks, which have live rows, as far as they fit in one.
func joinChunks(t *replayedTable, limit size) (runs []Run, err error) {
	for rest := t.runs; len(rest) > 0; {
		n, total := 1, rest[0].size()
		for rest[0].inMemory() && n < len(rest) && rest[n].inMemory() && total.plus(rest[n].size()).within(limit) {
			n, total = n+1, total.plus(rest[n].size())
		}
		m, parts := merge{def: t.def, inputs: rest[:n]}, rest[0].Parts
		if n > 1 {
			if parts, err = m.toChunk(); err != nil {
				return nil, err
			}
		}
		runs, rest = append(runs, m.run(parts)), rest[n:]
	}
	return runs, nil
}

// checkSegments makes sure that each file is there, at its size.
func (db *Database) checkSegments(parts []*part) error {
	files, err := db.store.files.List(db.dir)
	if err != nil {
		return err
	}
	for _, p := range parts {
		i, found := slices.BinarySearchFunc(files, p.file.name, func(f blob.Info, name string) int { return strings.Compare(f.Name, name) })
		if !found {
			return pgerr.New(pgerr.DataCorrupted, "segment %q is missing", p.file.name)
		}
		if files[i].Size != p.file.bytes {
			return pgerr.New(pgerr.DataCorrupted, "segment %q has %d bytes, not %d", p.file.name, files[i].Size, p.file.bytes)
		}
	}
	return nil
}
