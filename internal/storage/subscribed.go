package storage

import "github.com/terrace/terrace/internal/catalog"

// Watcher learns the subscriptions of a database that this process writes: an empty list
// once there are none, or the writing has stopped. It must not wait, or call the database.
type Watcher func(id uint64, db *Database, subscriptions []*catalog.Subscription)

// Watch sets the store's one watcher, and tells it what there is so far.
func (s *Store) Watch(watcher Watcher) {
	s.watcher.Store(&watcher)
	for _, id := range s.DatabaseIDs() {
		if db := s.known(id); db != nil && db.IsWriter() {
			db.mu.Lock()
			db.announce()
			db.mu.Unlock()
		}
	}
}

// announce tells the watcher of the durable catalog. The caller holds db.mu.
func (db *Database) announce() {
	watcher := db.store.watcher.Load()
	if watcher == nil {
		return
	}
	var subscriptions []*catalog.Subscription
	if db.tasks.context().Err() == nil {
		subscriptions = db.durable.Load().catalog.Subscriptions
	}
	(*watcher)(db.id, db, subscriptions)
}
