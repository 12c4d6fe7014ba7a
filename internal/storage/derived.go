package storage

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// maxDerived is the most derived columns that a part keeps, and the most others
	// whose demand it counts.
	maxDerived = 32
	// Together they take up to derivedShare times the bytes of the largest column
	// that they come from, or leastDerivedBytes.
	derivedShare      = 2
	leastDerivedBytes = 32 << 10
	// While there is room, one is kept once a part's rows over eagerness have been
	// asked for. To displace another, it takes as many as the part has.
	eagerness = 1024
)

// DerivedName tells a way to derive a column, such as a field of documents, from all others.
type DerivedName [16]byte

// A Deriver computes a column from a stored one, row for row.
type Deriver interface {
	// Source returns the stored column, and Name covers all else that decides the result.
	Source() catalog.ColumnID
	Name() DerivedName
	// Derive fails only for reasons other than the values.
	Derive(source *vector.Vector) (*vector.Vector, error)
}

// derivations are the derived columns of a chunk's body, or of a segment's file.
type derivations struct {
	// all is replaced under mu, never changed.
	all   atomic.Pointer[[]*derivation]
	clock atomic.Int64
	full  atomic.Bool

	mu     sync.Mutex
	budget int
}

type derivation struct {
	source catalog.ColumnID
	name   DerivedName
	// demand counts the rows asked for until the column is kept. used is a time of the clock.
	demand, used atomic.Int64
	// kept is set once bytes is, under derivations.mu.
	kept  atomic.Bool
	bytes int

	// A segment's has an entry, and a chunk's has values, which are made under mu.
	entry  *cache.Entry
	values atomic.Pointer[cache.Column]
	mu     sync.Mutex
}

// Derived returns a derived column, valid while the snapshot is pinned, to one who will
// read so many of its rows. It returns nil as long as it is cheaper to derive those alone.
func (p Part) Derived(by Deriver, rows int) (*cache.Column, error) {
	if p.lent != nil {
		return p.lent.derivedColumn(by), nil
	}
	// A column that the part does not store may share its id with one that was rolled back.
	if c := p.column(by.Source()); c == nil || c.generate != nil {
		return nil, nil
	}
	s := &p.derivations
	if p.file != nil {
		s = &p.file.derivations
	}
	d := s.find(by)
	if d == nil {
		d = s.add(by, p.file)
	}
	if now := s.clock.Load(); d.used.Load() != now {
		d.used.Store(now)
	}
	if !d.kept.Load() {
		if demand := int(d.demand.Add(int64(rows))); demand < p.rows && (s.full.Load() || demand < p.rows/eagerness) {
			return nil, nil
		}
	}
	column, err := d.get(p, by)
	if err != nil || d.kept.Load() {
		return column, err
	}
	source, err := p.Column(d.source)
	if err == nil {
		s.keep(d, len(column.Bytes()), len(source.Bytes()), p.file)
	}
	return column, err
}

func (d *derivation) get(p Part, by Deriver) (*cache.Column, error) {
	derive := func() (*vector.Vector, error) {
		source, err := p.values(d.source)
		if err != nil {
			return nil, err
		}
		return by.Derive(source)
	}
	if d.entry != nil {
		return d.entry.GetOr(derive)
	}
	if d.values.Load() == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.values.Load() == nil {
			values, err := derive()
			if err != nil {
				return nil, err
			}
			d.values.Store(cache.Encode(values))
		}
	}
	return d.values.Load(), nil
}

func (d *derivation) entryName() string { return fmt.Sprintf("%d.derived.%x", d.source, d.name) }

func (s *derivations) list() []*derivation {
	if all := s.all.Load(); all != nil {
		return *all
	}
	return nil
}

func (s *derivations) find(by Deriver) *derivation {
	source, name := by.Source(), by.Name()
	for _, d := range s.list() {
		if d.name == name && d.source == source {
			return d
		}
	}
	return nil
}

// add derives nothing yet.
func (s *derivations) add(by Deriver, file *segmentFile) *derivation {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.find(by); d != nil {
		return d
	}
	if n, _ := s.usage(false); n >= maxDerived {
		s.evict(false, nil, file)
	}
	d := &derivation{source: by.Source(), name: by.Name()}
	if s.clock.Add(1); file != nil {
		d.entry = file.entry(d.entryName(), nil)
	}
	s.all.Store(new(append(slices.Clip(s.list()), d)))
	return d
}

// keep counts a column that has been derived, and makes room for it.
func (s *derivations) keep(d *derivation, bytes, sourceBytes int, file *segmentFile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d.bytes, s.budget = bytes, max(s.budget, derivedShare*sourceBytes, leastDerivedBytes)
	d.kept.Store(true)
	for n, total := s.usage(true); n > maxDerived || n > 1 && total > s.budget; n, total = s.usage(true) {
		s.evict(true, d, file)
		s.full.Store(true)
	}
}

// usage measures the columns that are kept, or those that are not.
func (s *derivations) usage(kept bool) (n, bytes int) {
	for _, d := range s.list() {
		if d.kept.Load() == kept {
			n, bytes = n+1, bytes+d.bytes
		}
	}
	return n, bytes
}

// evict forgets the one of those that was used longest ago, other than spared.
func (s *derivations) evict(kept bool, spared *derivation, file *segmentFile) {
	var oldest *derivation
	for _, d := range s.list() {
		if d.kept.Load() == kept && d != spared && (oldest == nil || d.used.Load() < oldest.used.Load()) {
			oldest = d
		}
	}
	s.all.Store(new(slices.DeleteFunc(slices.Clone(s.list()), func(d *derivation) bool { return d == oldest })))
	if file != nil {
		oldest.entry.Drop()
		file.mu.Lock()
		defer file.mu.Unlock()
		delete(file.entries, oldest.entryName())
	}
}
