package storage

import (
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/vector"
)

// A contest decides between some new rows, which have distinct keys, and the rows
// of a table that have those keys. The caller has pinned the cache.
type contest struct {
	mode Mode
	keys key.Columns
	// versions is nil unless they decide.
	versions *vector.Vector
	// entrants are the new rows that take part, or nil if all do.
	entrants vector.Bitmap
	known    memo
}

// versioned reports whether a write is decided by the table's version column.
func versioned(def *catalog.Table, mode Mode) bool { return mode == Replace && def.VersionColumn != 0 }

// newContest takes the new rows' columns from values.
func newContest(def *catalog.Table, mode Mode, values func(catalog.ColumnID) (*vector.Vector, error)) (c contest, err error) {
	c = contest{mode: mode, keys: make(key.Columns, len(def.Key))}
	for i := 0; i < len(def.Key) && err == nil; i++ {
		c.keys[i], err = values(def.Key[i])
	}
	if err == nil && versioned(def, mode) {
		c.versions, err = values(def.VersionColumn)
	}
	return c, err
}

// decide returns t without its rows that lose, and the new rows that do. Where no
// row has a key, its tombstone may win; tombstones may be nil.
func (c contest) decide(t, tombstones *Table) (rest *Table, losers []uint32, err error) {
	hits, err := t.find(t.def.Key, c.keys, c.entrants, c.known)
	switch {
	case err != nil:
		return nil, nil, err
	case c.mode == Fail || c.mode == Keep:
		return t, probesOf(hits), nil
	case c.versions == nil:
		return t.without(hits), nil, nil
	}
	if tombstones != nil {
		if losers, err = c.buried(tombstones, t.def.VersionColumn, probesOf(hits)); err != nil {
			return nil, nil, err
		}
	}
	old, err := t.fetch(hits, t.def.VersionColumn)
	if err != nil {
		return nil, nil, err
	}
	next := 0
	for i, h := range hits {
		hits[i].rows = nil
		for j, probe := range h.probes {
			if vector.Compare(old, next+j, c.versions, int(probe)) > 0 {
				losers = append(losers, probe)
			} else {
				hits[i].rows = append(hits[i].rows, h.rows[j])
			}
		}
		next += len(h.probes)
	}
	return t.without(slices.DeleteFunc(hits, func(h hit) bool { return len(h.rows) == 0 })), losers, nil
}

// buried returns the new rows that lose to a tombstone, leaving out those found.
func (c contest) buried(tombstones *Table, version catalog.ColumnID, found []uint32) (losers []uint32, err error) {
	only := make(vector.Bitmap, vector.Words(c.keys.Len())).Fill(c.keys.Len())
	copy(only, c.entrants)
	for _, row := range found {
		only.Clear(int(row))
	}
	hits, err := tombstones.find(tombstones.def.Key, c.keys, only, nil)
	if err != nil {
		return nil, err
	}
	versions, err := tombstones.fetch(hits, version)
	if err != nil {
		return nil, err
	}
	times, err := tombstones.fetch(hits, deletedAt)
	if err != nil {
		return nil, err
	}
	oldest := oldestKept(tombstones.def, time.Now())
	for i, probe := range probesOf(hits) {
		if times.Int(i) >= oldest && vector.Compare(versions, i, c.versions, int(probe)) > 0 {
			losers = append(losers, probe)
		}
	}
	return losers, nil
}

func probesOf(hits []hit) (probes []uint32) {
	for _, h := range hits {
		probes = append(probes, h.probes...)
	}
	return probes
}
