package storage

import (
	"cmp"
	"context"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// DuplicateError reports the row of a write that repeats a key.
type DuplicateError struct {
	// Row counts from zero through all batches of the write, or is -1 if unknown.
	Row int64
	// Err is the unique violation.
	Err *pgerr.Error
}

func (e *DuplicateError) Error() string { return e.Err.Error() }

func (e *DuplicateError) Unwrap() error { return e.Err }

func primaryKey(def *catalog.Table) catalog.Index {
	return catalog.Index{Name: def.KeyName, Columns: def.Key}
}

// duplicate reports the key at a position of keys, which was a row of the write.
func duplicate(def *catalog.Table, index catalog.Index, keys key.Columns, position int, row int64) *DuplicateError {
	err := pgerr.New(pgerr.UniqueViolation, "duplicate key value violates unique constraint \"%s\"", index.Name).
		WithDetail("%s already exists.", showKey(def, index.Columns, keys, position))
	err.Table, err.Constraint = def.Name, index.Name
	return &DuplicateError{Row: row, Err: err}
}

func showKey(def *catalog.Table, columns []catalog.ColumnID, keys key.Columns, position int) string {
	names, values := make([]string, len(keys)), make([]string, len(keys))
	for i, id := range columns {
		c := def.Columns[def.Position(id)]
		names[i], values[i] = c.Name, string(types.AppendText(nil, keys[i].Value(position), c.Type, nil))
	}
	return "Key (" + strings.Join(names, ", ") + ")=(" + strings.Join(values, ", ") + ")"
}

// whileIndexing returns the error for a duplicate that keeps an index from being made.
func (e *DuplicateError) whileIndexing() error {
	err := *e.Err
	err.Message = "could not create unique index \"" + err.Constraint + "\""
	err.Detail = strings.TrimSuffix(err.Detail, "already exists.") + "is duplicated."
	return &err
}

// checkUnique returns a *DuplicateError if a row of the runs from one on repeats
// a key of an index.
func (db *Database) checkUnique(ctx context.Context, t *Table, from int, index catalog.Index) error {
	if !index.Unique {
		return nil
	}
	return db.guarded(func() error {
		var filter key.Filter
		first := from
		if t.worthFiltering(from, db.store.limits.chunk) {
			arena := db.store.memory.NewArena()
			defer arena.Release()
			filter, first = new(memory.Buffer[uint64]).Zeroed(arena, key.FilterSize(t.rows)), 0
		}
		for i := first; i < len(t.runs); i++ {
			for j, p := range t.runs[i].Parts {
				keys, rows, err := p.sortedKeys(index.Columns)
				if err := cmp.Or(err, context.Cause(ctx)); err != nil {
					return err
				}
				var suspects vector.Bitmap
				if filter != nil {
					suspects = filter.Add(keys)
				}
				if i < from {
					continue
				}
				if err := t.checkPart(i, j, index, keys, rows, suspects); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// worthFiltering reports whether reading all keys once is quicker than looking for
// those of the runs from one on in every part.
func (t *Table) worthFiltering(from int, chunk size) bool {
	parts, added := 0, sizeOf(t.runs[from:]).rows
	for _, run := range t.runs {
		parts += len(run.Parts)
	}
	return added > chunk.rows && int64(added*parts) > 2*t.rows
}

// checkPart compares a part's sorted keys with each other, and the suspects among
// them, or all for nil, with the parts before it.
func (t *Table) checkPart(run, part int, index catalog.Index, keys key.Columns, rows []uint32, suspects vector.Bitmap) error {
	p := t.runs[run].Parts[part]
	earlier := Table{def: t.def, runs: append(t.runs[:run:run], Run{Parts: t.runs[run].Parts[:part]})}
	hits, err := earlier.find(index.Columns, keys, suspects, nil)
	if err != nil {
		return err
	}
	arrival := func(place int) int64 {
		if p.serials == nil {
			return -1
		}
		return p.serials.Values.Int(int(rows[place])) - int64(t.runs[run].from)
	}
	first := -1
	consider := func(place int) {
		if first < 0 || arrival(place) < arrival(first) {
			first = place
		}
	}
	for _, place := range probesOf(hits) {
		consider(int(place))
	}
	// Of equal rows, all but the first to arrive are duplicates.
	for place, original := 1, 0; place < len(rows); place++ {
		switch {
		case key.Compare(keys, original, keys, place) != 0:
			original = place
		case arrival(place) < arrival(original):
			consider(original)
			original = place
		default:
			consider(place)
		}
	}
	if first < 0 {
		return nil
	}
	return duplicate(t.def, index, keys, first, arrival(first))
}

// sortedKeys returns the keys of the live rows that have no NULL there, in order,
// and those rows.
func (p Part) sortedKeys(columns []catalog.ColumnID) (keys key.Columns, rows []uint32, err error) {
	var all key.Sorted
	if all.Keys, err = p.keys(columns); err != nil {
		return nil, nil, err
	}
	if all.Order, err = p.Order(columns); err != nil {
		return nil, nil, err
	}
	nulls := make(vector.Bitmap, vector.Words(p.rows))
	for _, v := range all.Keys {
		nulls.Or(v.Nulls())
	}
	rows = make([]uint32, 0, p.rows)
	for place := range p.rows {
		if row := all.Row(place); !nulls.Has(row) && !p.deleted.Has(row) {
			rows = append(rows, uint32(row))
		}
	}
	for _, v := range all.Keys {
		gathered := vector.New(v.Class(), nil)
		gathered.Gather(v, rows)
		keys = append(keys, gathered)
	}
	return keys, rows, nil
}
