package storage

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
)

// statement does something to a table within txn, and the same to m.
func (h *history) statement(txn *Txn, m model) error {
	name, ctx := h.tables[h.random.IntN(len(h.tables))], h.t.Context()
	if _, exists := m[name]; !exists {
		if m[name] = nil; name == "versioned" {
			m[graves] = nil
		}
		return txn.Alter(ctx, createTable(name))
	}
	s, err := txn.Latest(h.t.Context())
	if err != nil {
		return err
	}
	def := s.Catalog().Schemas[catalog.DefaultSchema].Table(name)
	s.Release()
	if txn.change(def.ID) == nil && h.random.IntN(6) == 0 {
		if err := h.startMergeUnder(txn, def); err != nil {
			return err
		}
	}
	switch n := h.random.IntN(60); {
	case n == 0:
		if delete(m, name); name == "versioned" {
			delete(m, graves)
		}
		return txn.Alter(ctx, func(d *catalog.Database) (*catalog.Database, error) { return d.DropTable(def.ID) })
	case n == 1 || len(m[name]) > 500:
		if m[name] = nil; name == "versioned" {
			m[graves] = nil
		}
		return txn.Truncate(ctx, def, false)
	case n < 5 && name != "by_note":
		return h.replaceNotes(txn, def, m)
	case n < 9 && len(def.Key) > 0:
		return h.find(txn, def, m[name])
	case n < 18:
		divisor := 1 + h.random.Int64N(12)
		doomed := func(r row) bool { return (r.id+r.at)%divisor == 0 }
		m.delete(name, doomed)
		return h.delete(txn, def, doomed)
	default:
		return h.writeSome(txn, def, m)
	}
}

// replaceNotes drops the last column, and adds another in its place.
func (h *history) replaceNotes(txn *Txn, def *catalog.Table, m model) error {
	note, rows := fmt.Sprintf("%0*d", h.random.IntN(30), h.random.IntN(10)), slices.Clone(m[def.Name])
	for i := range rows {
		rows[i].note = note
	}
	m[def.Name] = rows
	return txn.Alter(h.t.Context(), altering(def, func(t *catalog.Table) {
		t.Columns[3].ID, t.Columns[3].Missing = t.NextColumnID(), types.TextValue(note)
	}))
}

func (h *history) writeSome(txn *Txn, def *catalog.Table, m model) error {
	mode, input := []Mode{Fail, Replace, Replace, Overwrite, Keep}[h.random.IntN(5)], h.input(def.Name)
	rows, want, duplicate := m.write(def.Name, mode, input)
	violates := def.Name == "unique" && repeatsAt(rows)
	got, err := h.write(txn, def, mode, input)
	if refusal, ok := errors.AsType[*DuplicateError](err); ok {
		if refusal.Err.Constraint == "unique_at" && violates {
			return errRefused
		}
		// A load reports a duplicate, though not always the first.
		r := input[refusal.Row]
		repeats := slices.ContainsFunc(slices.Concat(m[def.Name], input[:refusal.Row]), func(o row) bool { return o.key() == r.key() })
		logged := len(input) <= h.limits.chunk.rows && h.limits.heap == tiny.heap
		if !repeats || logged && refusal.Row != int64(duplicate) || duplicate < 0 {
			h.t.Fatalf("row %d was refused, and the first duplicate is %d", refusal.Row, duplicate)
		}
		return errRefused
	}
	if err == nil && (got != want || duplicate >= 0 || violates) {
		h.t.Fatalf("wrote %d rows, want %d, with a duplicate at %d or in the index: %t", got, want, duplicate, violates)
	}
	m[def.Name] = rows
	return err
}

// startMergeUnder starts a merge of any runs, which has to carry over whatever
// the transaction goes on to delete.
func (h *history) startMergeUnder(txn *Txn, def *catalog.Table) error {
	c, err := txn.lock(h.t.Context(), def)
	if err != nil {
		return err
	}
	h.Database.mu.Lock()
	defer h.Database.mu.Unlock()
	if runs := len(c.before.runs); runs > 0 && len(h.jobs[def.ID]) == 0 && txn.read.failure() == nil {
		from := h.random.IntN(runs)
		h.startJob(c.before, from, runs-h.random.IntN(runs-from), 2)
	}
	return nil
}

// input returns rows with new keys in order, or with old and new ones mixed.
func (h *history) input(name string) []row {
	rows := make([]row, h.random.IntN([]int{3, 3, 10, 10, 10, 30, 30, 120, 400}[h.random.IntN(9)]))
	ordered, old := h.random.IntN(3) == 0, h.random.Float64()*h.random.Float64()
	for i := range rows {
		h.nextID++
		r := row{tenant: 3, id: h.nextID, at: h.nextID, note: fmt.Sprintf("%0*d", h.random.IntN(80), h.random.IntN(300))}
		if !ordered {
			r.at = h.random.Int64N(20)
			if r.tenant = h.random.Int64N(4); h.random.Float64() < old {
				r.id = h.random.Int64N(40)
			} else if h.random.Float64() < old {
				r.tenant, r.id = 3, h.nextID-h.random.Int64N(200)
			}
		}
		switch {
		case name == "versioned":
			r.at++
		case name == "unique" && !ordered && r.at != 0:
			r.at = -h.random.Int64N(100_000)
		}
		rows[i] = r
	}
	return rows
}

// find looks for some rows that are there and some that may not be.
func (h *history) find(txn *Txn, def *catalog.Table, rows []row) error {
	probes := h.input(def.Name)
	for _, r := range rows {
		if h.random.IntN(4) == 0 {
			probes = slices.Insert(probes, h.random.IntN(len(probes)+1), r)
		}
	}
	columns, keys, same := def.Key, batchOf(probes).Columns[:2], func(a, b row) bool { return a.key() == b.key() }
	if len(def.Indexes) > 0 {
		columns, keys, same = def.Indexes[0].Columns, batchOf(probes).Columns[2:3], func(a, b row) bool { return a.at != 0 && a.at == b.at }
	}
	matches, err := txn.FindBy(h.t.Context(), def, columns, keys)
	if err != nil {
		return err
	}
	notes, err := matches.Fetch(def.Columns[3].ID)
	if err != nil {
		return err
	}
	found := 0
	for position, probe := range probes {
		if i := slices.IndexFunc(rows, func(r row) bool { return same(r, probe) }); i >= 0 {
			if found == notes.Len() || matches.Rows()[found] != uint32(position) || notes.Text(found) != rows[i].note {
				h.t.Fatalf("did not find %v", rows[i])
			}
			found++
		}
	}
	if found != len(matches.Rows()) {
		h.t.Fatalf("found %d rows, want %d", len(matches.Rows()), found)
	}
	return nil
}
