package storage

import (
	"encoding/json"
	"maps"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/storage/wal"
)

// logEnds has, by database, how far each log of a single machine reached when the store
// was last closed. Without it, a log that has lost its last commits would pass for one
// whose last write was torn.
type logEnds map[uint64]wal.End

func readEnds(metadata meta.Store) (ends logEnds, err error) {
	var stored []byte
	err = metadata.View(func(r meta.Reader) (err error) {
		stored, err = r.Get(endsKey)
		return err
	})
	if err == nil && stored != nil && json.Unmarshal(stored, &ends) != nil {
		err = damagedEntry(endsKey)
	}
	return ends, err
}

// putEnds stores those of all databases, which are closed.
func (s *Store) putEnds(databases map[uint64]*Database) error {
	ends := logEnds{}
	for id, db := range databases {
		if end := db.term.Load().file.End(); end != (wal.End{}) {
			ends[id] = end
		}
	}
	if maps.Equal(ends, s.ends) {
		return nil
	}
	encoded, err := json.Marshal(ends)
	if err != nil {
		return err
	}
	return s.meta.Update(func(tx meta.Tx) error {
		if len(ends) == 0 {
			return tx.Delete(endsKey)
		}
		return tx.Put(endsKey, encoded)
	})
}
