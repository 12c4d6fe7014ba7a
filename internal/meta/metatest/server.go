// Package metatest has a meta.Shared for tests. It lives in memory, keeps time
// with the time package, so that testing/synctest drives its leases, and cuts
// clients off on demand.
package metatest

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/meta"
)

// Server is the state that clients share. The zero Server is empty and ready.
type Server struct {
	mu       sync.Mutex
	records  map[string]meta.Record
	revision meta.Revision
	// history has the writes of the latest revisions, one element for each.
	history   [][]meta.Record
	leases    map[meta.Lease]*lease
	lastLease meta.Lease
	// changed is closed when a watch has something new to look at.
	changed chan struct{}
}

type lease struct {
	ttl   time.Duration
	timer *time.Timer
}

// Connect returns a new client.
func (s *Server) Connect() *Client {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.records == nil {
		s.records, s.leases, s.changed = map[string]meta.Record{}, map[meta.Lease]*lease{}, make(chan struct{})
	}
	return &Client{server: s}
}

// Compact forgets the history, so that a watch that is behind must start over.
func (s *Server) Compact() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history = nil
}

// Expire ends a lease now.
func (s *Server) Expire(id meta.Lease) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.leases[id] == nil {
		return
	}
	s.leases[id].timer.Stop()
	delete(s.leases, id)
	writes := meta.Writes{}
	for key, record := range s.records {
		if record.Lease == id {
			_ = writes.Delete(key)
		}
	}
	s.commit(writes)
}

// commit makes a revision, if anything changes. The caller holds the lock.
func (s *Server) commit(writes meta.Writes) {
	var changes []meta.Record
	for _, key := range slices.Sorted(maps.Keys(writes)) {
		record := writes[key]
		old, exists := s.records[key]
		switch {
		case record.Value != nil:
			record.Created, record.Modified = s.revision+1, s.revision+1
			if exists {
				record.Created = old.Created
			}
			s.records[key] = record
		case exists:
			delete(s.records, key)
		default:
			continue
		}
		changes = append(changes, record)
	}
	if changes != nil {
		s.revision, s.history = s.revision+1, append(s.history, changes)
		s.wake()
	}
}

func (s *Server) wake() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// since returns what a watch lacks that has seen a revision, or none if negative.
func (s *Server) since(seen meta.Revision, prefix string) meta.Changes {
	missed := int(s.revision - seen)
	if missed > len(s.history) {
		return meta.Changes{Revision: s.revision, Reset: true, Records: s.list(prefix)}
	}
	return meta.Changes{Revision: s.revision, Records: under(prefix, slices.Concat(s.history[len(s.history)-missed:]...))}
}

func (s *Server) list(prefix string) []meta.Record {
	records := under(prefix, slices.Collect(maps.Values(s.records)))
	slices.SortFunc(records, func(a, b meta.Record) int { return strings.Compare(a.Key, b.Key) })
	return records
}

func under(prefix string, records []meta.Record) []meta.Record {
	return slices.DeleteFunc(records, func(r meta.Record) bool { return !strings.HasPrefix(r.Key, prefix) })
}
