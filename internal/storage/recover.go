package storage

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// recoverAll recovers the databases that pointers name, on all cores.
func (s *Store) recoverAll(files []blob.Info, pointers map[uint64]uint64) error {
	var workers errgroup.Group
	ids := make(chan uint64, len(pointers))
	for id, generation := range pointers {
		if generation != dropped {
			ids <- id
		}
	}
	close(ids)
	for range cap(s.builders) {
		workers.Go(func() error {
			for id := range ids {
				db, err := s.recoverDatabase(id, pointers[id], filesOf(files, id))
				if err != nil {
					return err
				}
				s.mu.Lock()
				s.databases[id] = db
				s.mu.Unlock()
			}
			return nil
		})
	}
	return workers.Wait()
}

// filesOf returns those of a listing that are a database's.
func filesOf(files []blob.Info, id uint64) []blob.Info {
	from, _ := searchFiles(files, databaseDir(id)+"/")
	to, _ := searchFiles(files, databaseDir(id)+string('/'+1))
	return files[from:to]
}

func searchFiles(files []blob.Info, name string) (int, bool) {
	return slices.BinarySearchFunc(files, name, func(f blob.Info, name string) int { return strings.Compare(f.Name, name) })
}

// recoverNew recovers a database whose first files have just been written.
func (s *Store) recoverNew(id uint64) (*Database, error) {
	files, err := s.files.List(databaseDir(id))
	if err != nil {
		return nil, err
	}
	return s.recoverDatabase(id, firstGeneration, files)
}

// recoverDatabase replays a manifest and the log after it. It changes no file.
func (s *Store) recoverDatabase(id, generation uint64, files []blob.Info) (*Database, error) {
	db, r := s.newDatabase(id), newReplay()
	db.generation = generation
	err := db.readManifest(r)
	if err != nil {
		return nil, err
	}
	db.log, err = wal.Open(s.files, logDir(id), files, generation, func(records []byte) error {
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
	return db, checkSegments(v.segments.parts, files)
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
func checkSegments(parts []*part, files []blob.Info) error {
	for _, p := range parts {
		i, found := searchFiles(files, p.file.name)
		if !found {
			return pgerr.New(pgerr.DataCorrupted, "segment %q is missing", p.file.name)
		}
		if files[i].Size != p.file.bytes {
			return pgerr.New(pgerr.DataCorrupted, "segment %q has %d bytes, not %d", p.file.name, files[i].Size, p.file.bytes)
		}
	}
	return nil
}
