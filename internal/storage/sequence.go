package storage

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

// A sequence logs a position ahead of the values that it gives out, so that none
// comes again after a crash. One that uses up its reserve within a second doubles it.
const (
	leastReserve = 32
	mostReserve  = 1 << 20
)

// A counter is the state of a sequence within a term.
type counter struct {
	mu sync.Mutex
	at catalog.Position
	// The log covers the next reserved values, as long as def is what counts.
	def      *catalog.Sequence
	reserved uint64
	// reserve is the size of the latest one, and logged is when that was taken.
	reserve uint64
	logged  time.Time
}

// Sequence gives out values, outside any transaction. It is safe for concurrent use.
type Sequence struct {
	// Table is its present description.
	Table *catalog.Table

	db   *Database
	term *term
	*counter
}

// Sequence returns the one with an id. Own is the catalog of the caller's
// transaction if that has altered it, and otherwise nil, for the latest.
func (db *Database) Sequence(own *catalog.Database, id catalog.TableID) (Sequence, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	v := db.durable.Load()
	s := Sequence{Table: cmp.Or(own, v.catalog).Table(id), db: db, term: db.term.Load()}
	switch {
	case !s.term.holds():
		return s, ErrNotWriter
	case s.Table == nil || s.Table.Sequence == nil:
		return s, pgerr.New(pgerr.UndefinedTable, "could not open relation with OID %d", id.OID())
	}
	def := s.Table.Sequence
	if s.counter = s.term.counters[def.Counter]; s.counter == nil {
		if s.term.counters == nil {
			s.term.counters = map[uint64]*counter{}
		}
		s.counter = &counter{at: v.logPosition(def)}
		s.term.counters[def.Counter] = s.counter
	}
	return s, nil
}

// Position returns how far a sequence has counted. On a follower that may lie ahead.
func (s *Snapshot) Position(sequence *catalog.Table) catalog.Position {
	db := s.version.segments.db
	var c *counter
	db.mu.Lock()
	if t := db.term.Load(); t != nil {
		c = t.counters[sequence.Sequence.Counter]
	}
	db.mu.Unlock()
	if c == nil {
		return s.version.logPosition(sequence.Sequence)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.at
}

func (v *version) logPosition(def *catalog.Sequence) catalog.Position {
	if at, ok := v.counters[def.Counter]; ok {
		return at
	}
	return catalog.Position{Last: def.First}
}

// Next fills a list with the next values, or else takes none.
func (s Sequence) Next(values []int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	def, last := s.Table.Sequence, s.at.Last
	room := def.Room(last)
	for i := range values {
		switch {
		case i == 0 && !s.at.Called:
		case room > 0:
			last, room = last+def.Increment, room-1
		case def.Cycle:
			last = def.Origin()
			room = def.Room(last)
		case def.Increment > 0:
			return s.exhausted("maximum", def.Max)
		default:
			return s.exhausted("minimum", def.Min)
		}
		values[i] = last
	}
	if n := uint64(len(values)); def == s.def && n <= s.reserved {
		s.reserved -= n
	} else if err := s.reserveAfter(last); err != nil {
		return err
	}
	s.at = catalog.Position{Last: last, Called: true}
	return nil
}

func (s Sequence) exhausted(end string, bound int64) error {
	return pgerr.New(pgerr.SequenceGeneratorLimitExceeded, "nextval: reached %s value of sequence \"%s\" (%d)", end, s.Table.Name, bound)
}

// reserveAfter lets no crash cost more than a small part of the values that are left.
func (s Sequence) reserveAfter(last int64) error {
	def := s.Table.Sequence
	if time.Since(s.logged) > time.Second {
		s.reserve = 0
	}
	room := def.Room(last)
	s.reserve = min(max(leastReserve, min(2*s.reserve, mostReserve, room/1024)), room)
	err := s.log(catalog.Position{Last: last + int64(s.reserve)*def.Increment, Called: true})
	if err == nil {
		s.def, s.reserved, s.logged = def, s.reserve, time.Now()
	}
	return err
}

// Set moves the sequence.
func (s Sequence) Set(at catalog.Position) error {
	if def := s.Table.Sequence; at.Last < def.Min || at.Last > def.Max {
		return pgerr.New(pgerr.NumericValueOutOfRange, "setval: value %d is out of bounds for sequence \"%s\" (%d..%d)", at.Last, s.Table.Name, def.Min, def.Max)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.log(at)
	if err == nil {
		s.at = at
	}
	return err
}

// log gives up the reserve, and makes a position durable.
func (s Sequence) log(at catalog.Position) error {
	s.reserved = 0
	g, err := s.db.queuePosition(s.term, s.Table.Sequence.Counter, at)
	if err != nil {
		return err
	}
	return s.db.await(g)
}

func (db *Database) queuePosition(t *term, counter uint64, at catalog.Position) (*group, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if !t.holds() {
		return nil, ErrNotWriter
	}
	if err := context.Cause(db.tasks.context()); err != nil {
		return nil, err
	}
	next := db.pending.with(nil, nil)
	next.counters = next.counters.with(counter, at)
	var e encoder
	e.position(counter, at)
	return db.push(t, e.bytes, next), nil
}

// releaseReserves logs where each sequence stands, so that a backup or an orderly
// stop leaves no gap. A failure leaves just that.
func (db *Database) releaseReserves() {
	var counters map[uint64]*counter
	db.mu.Lock()
	t := db.term.Load()
	if t != nil {
		counters = maps.Clone(t.counters)
	}
	db.mu.Unlock()
	var last *group
	for id, c := range counters {
		if c.mu.Lock(); c.reserved > 0 {
			g, _ := db.queuePosition(t, id, c.at)
			c.reserved, last = 0, cmp.Or(g, last)
		}
		c.mu.Unlock()
	}
	_ = db.await(last)
}

// positions holds what the log has for each counter. It never changes in place.
type positions map[uint64]catalog.Position

func (p positions) with(counter uint64, at catalog.Position) positions {
	next := make(positions, len(p)+1)
	maps.Copy(next, p)
	next[counter] = at
	return next
}

// forgetCounters deletes those that a newly committed catalog lacks. No transaction
// has any of its own then, as that would take the catalog's lock.
func forgetCounters[V any](counters map[uint64]V, d *catalog.Database) {
	maps.DeleteFunc(counters, func(id uint64, _ V) bool { return !d.HasCounter(id) })
}
