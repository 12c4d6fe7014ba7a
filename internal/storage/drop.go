package storage

import "github.com/terrace/terrace/internal/meta"

// dropShared is DropDatabase on any node. Once the pointer says so, no writer can
// move it or take over, and the next node to start finishes what is left.
func (s *Store) dropShared(id uint64) error {
	if err := s.putPointer(id, dropped); err != nil {
		return err
	}
	s.Forget(id)
	if _, err := s.cluster.AskOthers(s.tasks.context(), id, notice{kind: noticeDropped}.encode()); err != nil {
		return err
	}
	return s.removeDropped(id)
}

func (s *Store) removeDropped(id uint64) error {
	if err := s.files.Remove(databaseDir(id)); err != nil {
		return err
	}
	return s.meta.Update(func(tx meta.Tx) error { return tx.Delete(pointerKey(id)) })
}

// Forget frees a node of a database that has been dropped.
func (s *Store) Forget(id uint64) {
	s.mu.Lock()
	db := s.databases[id]
	delete(s.databases, id)
	s.mu.Unlock()
	if db == nil {
		return
	}
	db.stateTurn <- struct{}{}
	defer func() { <-db.stateTurn }()
	db.unload()
	db.dropAllCached()
}
