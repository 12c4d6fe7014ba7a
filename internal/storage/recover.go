package storage

import (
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
	db := s.newDatabase(id)
	r, err := db.readManifest(generation)
	if err != nil {
		return nil, err
	}
	log, err := wal.Open(s.local, logDir(id), files, generation, s.ends[id], r.applyFrame)
	if err != nil {
		return nil, err
	}
	v, err := db.finishReplay(r)
	if err != nil {
		return nil, err
	}
	db.logged, db.manifestBytes, db.pending = r.logged, r.manifestBytes, v
	db.durable.Store(v.acquire())
	db.term.Store(&term{lease: soleLease{}, log: log, file: log})
	return db, checkSegments(v.segments.parts, files)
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
