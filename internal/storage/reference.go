package storage

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/vector"
)

// A foreign key holds under concurrent transactions by the lock of its child alone.
// Who writes the child takes that lock, and then looks at the parent's newest rows.
// Who takes a key from the parent must get the same lock before it commits.

// Suspects are keys, one in each row of some columns, that may break a foreign key.
// One does if a row of the child has it, and none of the parent.
type Suspects struct {
	catalog.Referrer
	Keys []*vector.Vector
	// Removed says that the parent has lost them, and not that the child has gained
	// them. If they are Restricted, it is no excuse that it has them again.
	Removed, Restricted bool
	// Hidden keeps them out of the error.
	Hidden bool
}

// Unmatched locks a foreign key's child, and returns the rows of some new keys for
// it that the parent lacks. A key with a NULL needs no match.
func (txn *Txn) Unmatched(ctx context.Context, r catalog.Referrer, keys []*vector.Vector) (vector.Bitmap, error) {
	if _, err := txn.lock(ctx, r.Child); err != nil {
		return nil, err
	}
	if r.Full && hasPartialKey(keys) {
		return nil, childViolation(r).WithDetail("MATCH FULL does not allow mixing of null and nonnull key values.")
	}
	_, rows, err := txn.unmatched(r, keys, true)
	return rows, err
}

func hasPartialKey(keys key.Columns) bool {
	for row := range keys.Len() {
		if slices.ContainsFunc(keys, func(v *vector.Vector) bool { return v.IsNull(row) != keys[0].IsNull(row) }) {
			return true
		}
	}
	return false
}

// unmatched also describes the parent. Unless it is to search, it takes that to lack all keys.
func (txn *Txn) unmatched(r catalog.Referrer, keys key.Columns, search bool) (def *catalog.Table, rows vector.Bitmap, err error) {
	var parent *Table
	if c := txn.change(r.Table); c != nil {
		parent = c.after
	} else {
		pending, err := txn.acquirePending()
		if err != nil {
			return nil, nil, err
		}
		defer pending.release()
		parent = pending.table(r.Table)
	}
	p := parent.probe(r.Referenced, keys, nil)
	if search {
		err = txn.db.guarded(func() error { return p.findAny(parent) })
	}
	return parent.def, p.missing, err
}

// findAny leaves missing the keys that a table lacks.
func (p *probe) findAny(t *Table) error {
	var h hit
	for _, run := range slices.Backward(t.runs) {
		for _, candidate := range run.Parts {
			h.probes, h.rows = h.probes[:0], h.rows[:0]
			if err := p.visit(candidate, &h, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// Verify fails if a suspect breaks its foreign key. If that is deferred, the
// transaction keeps those that do, and tries them again before it commits.
func (txn *Txn) Verify(ctx context.Context, s Suspects) error {
	parent, broken, err := txn.broken(ctx, s)
	switch {
	case len(broken) == 0 || err != nil:
		return err
	case !s.Restricted && txn.defers(s.Referrer):
		txn.postpone(s, broken)
		return nil
	}
	return s.violation(parent, int(broken[0]))
}

// broken returns the rows of the suspects that are guilty, ascending.
func (txn *Txn) broken(ctx context.Context, s Suspects) (parent *catalog.Table, rows []uint32, err error) {
	parent, unmatched, err := txn.unmatched(s.Referrer, s.Keys, !s.Restricted)
	if err != nil || !unmatched.Any() {
		return nil, nil, cmp.Or(err, context.Cause(ctx))
	}
	c, err := txn.lock(ctx, s.Child)
	if err != nil {
		return nil, nil, err
	}
	err = txn.db.guarded(func() error {
		hits, err := c.after.find(s.Columns, s.Keys, unmatched, nil)
		rows = probesOf(hits)
		return err
	})
	slices.Sort(rows)
	return parent, rows, err
}

// Validate fails if any row of a foreign key's child breaks it. Hidden is as in Suspects.
func (txn *Txn) Validate(ctx context.Context, r catalog.Referrer, hidden bool) error {
	c, err := txn.lock(ctx, r.Child)
	if err != nil {
		return err
	}
	for m := range txn.blocksOf(c.after) {
		s := Suspects{Referrer: r, Hidden: hidden}
		if s.Keys, err = m.FetchAll(r.Columns); err != nil {
			return err
		}
		rows, err := txn.Unmatched(ctx, r, s.Keys)
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		for row := range rows.All() {
			parent, _, err := txn.unmatched(r, s.Keys, false)
			if err != nil {
				return err
			}
			return s.violation(parent, row)
		}
	}
	return nil
}

// blocksOf yields all live rows of a table.
func (txn *Txn) blocksOf(t *Table) iter.Seq[*Matches] {
	return func(yield func(*Matches) bool) {
		for i, run := range t.runs {
			for j, p := range run.Parts {
				all := hit{run: i, part: j}
				for row := range p.rows {
					if !p.deleted.Has(row) {
						all.rows = append(all.rows, uint32(row))
					}
				}
				all.probes = all.rows
				for len(all.rows) > 0 {
					if !yield(txn.matches(t, all.takeBlock())) {
						return
					}
				}
			}
		}
	}
}

// takeBlock moves the first rows of a hit into a new one.
func (h *hit) takeBlock() []hit {
	n := min(len(h.rows), vector.BlockRows)
	block := hit{run: h.run, part: h.part, probes: h.probes[:n], rows: h.rows[:n]}
	h.probes, h.rows = h.probes[n:], h.rows[n:]
	return []hit{block}
}

// Referring locks a foreign key's child, and yields once each row that now has one
// of some keys. The caller may delete those.
func (txn *Txn) Referring(ctx context.Context, r catalog.Referrer, keys []*vector.Vector) iter.Seq2[*Matches, error] {
	return func(yield func(*Matches, error) bool) {
		c, err := txn.lock(ctx, r.Child)
		if err != nil {
			yield(nil, err)
			return
		}
		t := c.after
		p := t.probe(r.Columns, keys, nil)
		for i, run := range t.runs {
			for j, candidate := range run.Parts {
				h := hit{run: i, part: j}
				if err := cmp.Or(context.Cause(ctx), txn.db.guarded(func() error { return p.findAll(candidate, &h) })); err != nil {
					yield(nil, err)
					return
				}
				for len(h.rows) > 0 {
					if !yield(txn.matches(t, h.takeBlock()), nil) {
						return
					}
				}
			}
		}
	}
}

func (p *probe) findAll(candidate Part, h *hit) error {
	if !p.narrow(candidate) {
		return nil
	}
	p.taken = make(vector.Bitmap, vector.Words(candidate.rows))
	return p.search(candidate, h)
}

// unreferenced returns those of a hit's rows to which no foreign key refers.
func (txn *Txn) unreferenced(ctx context.Context, t *Table, h hit) (hit, error) {
	pending, err := txn.acquirePending()
	if err != nil {
		return h, err
	}
	defer pending.release()
	for _, r := range pending.catalog.Referrers(t.def.ID) {
		if r.NotEnforced {
			continue
		}
		h.probes = h.rows
		s := Suspects{Referrer: r, Restricted: true}
		if s.Keys, err = txn.matches(t, []hit{h}).FetchAll(r.Referenced); err != nil {
			return h, err
		}
		_, referred, err := txn.broken(ctx, s)
		if err != nil {
			return h, err
		}
		for _, i := range referred {
			h.rows[i] = math.MaxUint32
		}
		h.rows = slices.DeleteFunc(h.rows, func(row uint32) bool { return row == math.MaxUint32 })
	}
	return h, nil
}

func childViolation(r catalog.Referrer) *pgerr.Error {
	err := pgerr.New(pgerr.ForeignKeyViolation, `insert or update on table "%s" violates foreign key constraint "%s"`, r.Child.Name, r.Name)
	err.Table, err.Constraint = r.Child.Name, r.Name
	return err
}

func (s *Suspects) violation(parent *catalog.Table, row int) error {
	err, shown := childViolation(s.Referrer), "Key"
	def, columns, fault := s.Child, s.Columns, `is not present in table "`+parent.Name
	switch {
	case s.Restricted:
		err.Code, def, columns, fault = pgerr.RestrictViolation, parent, s.Referenced, `is referenced from table "`+s.Child.Name
		err.Message = fmt.Sprintf(`update or delete on table "%s" violates RESTRICT setting of foreign key constraint "%s" on table "%s"`,
			parent.Name, s.Name, s.Child.Name)
	case s.Removed:
		def, columns, fault = parent, s.Referenced, `is still referenced from table "`+s.Child.Name
		err.Message = fmt.Sprintf(`update or delete on table "%s" violates foreign key constraint "%s" on table "%s"`, parent.Name, s.Name, s.Child.Name)
	}
	if !s.Hidden {
		shown = showKey(def, columns, s.Keys, row)
	}
	return err.WithDetail(`%s %s".`, shown, fault)
}
