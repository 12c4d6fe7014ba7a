package storage

import (
	"errors"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// checkStrays refuses a log that has been used, yet has no pointer. A database gets
// its pointer before its first commit, so the metadata must be older than the data.
func checkStrays(files []blob.Info, pointers map[uint64]uint64) error {
	for _, f := range files {
		id, err := strconv.ParseUint(strings.Split(f.Name, "/")[1], 10, 64)
		if _, known := pointers[id]; known || err != nil || !strings.HasSuffix(f.Name, wal.Suffix) {
			continue
		}
		if f.Name != wal.FileName(logDir(id), firstGeneration) || f.Size > wal.EmptySize {
			return pgerr.New(pgerr.DataCorrupted, "%q holds a database that %s does not list", databaseDir(id), metaFile).
				WithHint("Put back the latest copy of that file, or move that directory away. Nothing was changed.")
		}
	}
	return nil
}

// sweep deletes what a crash left of unfinished work and of deleted things. What
// a killed process wrote last may not be durable yet, so it first syncs that.
func (s *Store) sweep(files []blob.Info, pointers map[uint64]uint64) error {
	err := s.meta.Update(func(tx meta.Tx) (err error) {
		for id, generation := range pointers {
			if generation == dropped && len(filesOf(files, id)) == 0 {
				err = errors.Join(err, tx.Delete(pointerKey(id)))
			}
		}
		return errors.Join(err, putFormat(tx))
	})
	if err != nil {
		return err
	}
	for _, db := range s.databases {
		if err := db.term.Load().file.Sync(); err != nil {
			return err
		}
	}
	used := map[string]bool{}
	for id, db := range s.databases {
		used[db.manifestName(pointers[id])] = true
		for _, f := range filesOf(files, id) {
			if number, _ := wal.Number(f.Name); number >= pointers[id] && f.Name == wal.FileName(logDir(id), number) {
				used[f.Name] = true
			}
		}
		for _, p := range db.pending.segments.parts {
			used[p.file.name] = true
		}
	}
	for i := 0; i < len(files) && err == nil; i++ {
		if !used[files[i].Name] {
			err = s.files.Remove(files[i].Name)
		}
	}
	s.cache.Sweep()
	return errors.Join(err, s.cache.Tidy())
}
