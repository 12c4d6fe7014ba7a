package catalog

import (
	"math/rand/v2"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// Sequence is what makes a Table a sequence. It is stored as it is, and never
// changes in place. How far it has counted is not part of the catalog.
type Sequence struct {
	Kind      types.Kind `json:"kind"`
	Start     int64      `json:"start"`
	Increment int64      `json:"increment"`
	Min       int64      `json:"min"`
	Max       int64      `json:"max"`
	// Cache is only shown: all sessions draw on one counter.
	Cache int64 `json:"cache"`
	Cycle bool  `json:"cycle,omitempty"`
	// Counter names what it counts with, which begins at First. A restart takes a
	// new one, so that a rollback can return to the old.
	Counter uint64 `json:"counter"`
	First   int64  `json:"first"`
	// OwnerTable and OwnerColumn, if not zero, give the column that it is dropped with.
	OwnerTable  TableID  `json:"ownerTable,omitempty"`
	OwnerColumn ColumnID `json:"ownerColumn,omitempty"`
}

// Position is how far a sequence has counted. Unless Called, Last is yet to be given out.
type Position struct {
	Last   int64
	Called bool
}

// Identity describes an identity column. The zero Identity is that of any other.
type Identity struct {
	Sequence TableID `json:"sequence"`
	// Always refuses a value that a statement gives without overriding.
	Always bool `json:"always,omitempty"`
}

// IsIdentity reports whether the column takes its values from a sequence of its own.
func (c *Column) IsIdentity() bool { return c.Identity.Sequence != 0 }

// NewSequence returns the relation for a sequence.
func NewSequence(name string, s Sequence, access Access) Table {
	return Table{Name: name, Sequence: &s, Access: access, Columns: []Column{
		{Name: "last_value", Type: types.Of(types.Int8), NotNull: true},
		{Name: "log_cnt", Type: types.Of(types.Int8), NotNull: true},
		{Name: "is_called", Type: types.Of(types.Bool), NotNull: true},
	}}
}

// Restart makes a value the next one. Unlike an id, a random name is not used
// again after a rollback.
func (s *Sequence) Restart(first int64) { s.Counter, s.First = rand.Uint64(), first }

// Check fails if a value, which an option of some name has given, is out of bounds.
func (s *Sequence) Check(option string, value int64) error {
	switch {
	case value < s.Min:
		return pgerr.New(pgerr.InvalidParameterValue, "%s value (%d) cannot be less than MINVALUE (%d)", option, value, s.Min)
	case value > s.Max:
		return pgerr.New(pgerr.InvalidParameterValue, "%s value (%d) cannot be greater than MAXVALUE (%d)", option, value, s.Max)
	}
	return nil
}

// Room returns how many values lie beyond one, up to the bound.
func (s *Sequence) Room(last int64) uint64 {
	switch {
	case s.Increment > 0 && last < s.Max:
		return uint64(s.Max-last) / uint64(s.Increment)
	case s.Increment < 0 && last > s.Min:
		return uint64(last-s.Min) / uint64(-s.Increment)
	}
	return 0
}

// Origin returns the bound that it counts away from.
func (s *Sequence) Origin() int64 {
	if s.Increment > 0 {
		return s.Min
	}
	return s.Max
}

// SequencesOf returns those that belong to a table's columns, in the order of their ids.
func (d *Database) SequencesOf(table TableID) []*Table {
	return slices.Collect(d.sequences.of(uint32(table)))
}

// SequenceOf returns the first that belongs to a column, or nil.
func (d *Database) SequenceOf(table TableID, column ColumnID) *Table {
	for _, t := range d.SequencesOf(table) {
		if t.Sequence.OwnerColumn == column {
			return t
		}
	}
	return nil
}

// HasCounter reports whether any sequence counts with a counter.
func (d *Database) HasCounter(counter uint64) bool { return d.counters.get(counter) }
