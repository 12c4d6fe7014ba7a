package storage

import (
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// A database's pointer is an entry of the metadata, with its manifest's generation.

func pointerKey(id uint64) string { return pointerPrefix + strconv.FormatUint(id, 10) }

// readPointers returns the generation of each database's manifest.
func readPointers(files blob.Files, metadata meta.Store) (map[uint64]uint64, error) {
	var format []byte
	var entries []meta.Entry
	err := metadata.View(func(r meta.Reader) (err error) {
		if format, err = r.Get(formatKey); err == nil {
			entries, err = r.List(pointerPrefix)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case format == nil:
		return nil, checkNoData(files)
	}
	return decodePointers(entries)
}

// decodePointers skips the entries that are none.
func decodePointers(entries []meta.Entry) (map[uint64]uint64, error) {
	pointers := map[uint64]uint64{}
	for _, entry := range entries {
		number, isPointer := strings.CutPrefix(entry.Key, pointerPrefix)
		if !isPointer {
			continue
		}
		id, badKey := strconv.ParseUint(number, 10, 64)
		generation, badValue := strconv.ParseUint(string(entry.Value), 10, 64)
		if badKey != nil || badValue != nil {
			return nil, damagedEntry(entry.Key)
		}
		pointers[id] = generation
	}
	return pointers, nil
}

func setPointer(tx meta.Tx, id, generation uint64) error {
	return tx.Put(pointerKey(id), strconv.AppendUint(nil, generation, 10))
}

// getPointer fails with errDropped if a drop has begun.
func getPointer(r meta.Reader, id uint64) (generation uint64, found bool, err error) {
	value, err := r.Get(pointerKey(id))
	if err != nil || value == nil {
		return 0, false, err
	}
	if generation, err = strconv.ParseUint(string(value), 10, 64); err != nil {
		return 0, false, damagedEntry(pointerKey(id))
	}
	if generation == dropped {
		return 0, false, errDropped
	}
	return generation, true, nil
}

func damagedEntry(key string) error {
	return pgerr.New(pgerr.DataCorrupted, "the entry %q of the metadata is damaged", key)
}

var errDropped = pgerr.New(pgerr.InvalidCatalogName, "the database has been dropped")

// putPointer sets that of a database that has no writer.
func (s *Store) putPointer(id, generation uint64) error {
	return s.meta.Update(func(tx meta.Tx) error { return setPointer(tx, id, generation) })
}

// generation returns the one that the pointer has now.
func (db *Database) generation() (generation uint64, err error) {
	err = db.store.meta.View(func(r meta.Reader) (err error) {
		generation, err = requirePointer(r, db.id)
		return err
	})
	return generation, err
}

func requirePointer(r meta.Reader, id uint64) (uint64, error) {
	generation, found, err := getPointer(r, id)
	if err == nil && !found {
		err = errDropped
	}
	return generation, err
}

// movePointer does so only while a lease lasts. As it reads the pointer, a move
// that is delayed cannot undo a later one.
func (db *Database) movePointer(lease Lease, generation uint64) error {
	return db.store.meta.Update(func(tx meta.Tx) error {
		if err := lease.Guard(tx); err != nil {
			return err
		}
		if _, err := requirePointer(tx, db.id); err != nil {
			return err
		}
		return setPointer(tx, db.id, generation)
	})
}
