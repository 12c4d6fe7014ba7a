package scan

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// Reads returns the stored columns that a scan may read for some output, those of its
// index included, and those from which it derives others.
func Reads(op *plan.Scan, output []plan.ColumnID) (stored, sources []catalog.ColumnID) {
	s := describe(op, output, Pushed{}, nil)
	for _, id := range s.columns {
		if e := derivation(op, id); e != nil {
			sources = append(sources, storedAs(op, plan.DocumentOf(e).ID))
		} else {
			stored = append(stored, storedAs(op, id))
		}
	}
	return append(stored, op.Index...), sources
}

// Trimmer tells what a scan that runs elsewhere will need. It is that scan, but
// yields the places of rows and not their values.
type Trimmer struct {
	scan *scan
	// Derivers are those of all the scan's derived columns. Begin names them.
	Derivers []*Deriver
}

// NewTrimmer returns the trimmer of a scan.
func NewTrimmer(site *flow.Site, op *plan.Scan) Trimmer {
	unordered := *op
	unordered.Direction = plan.Unordered
	t := Trimmer{scan: newScan(site, nil, &unordered, nil, Pushed{}, nil)}
	for _, a := range op.Derived {
		t.Derivers = append(t.Derivers, newDeriver(site, op, a.Expr))
	}
	return t
}

// Begin starts an execution, and reports whether any row can pass.
func (t Trimmer) Begin() (possible bool, err error) {
	defer pgerr.Recover(&err)
	for _, d := range t.Derivers {
		if err := d.rename(); err != nil {
			return false, err
		}
	}
	return t.scan.first.prepare()
}

// Sought returns how many rows of a part are left after seeking.
func (t Trimmer) Sought(part storage.Part) (rows int, err error) {
	t.scan.forgetSpans()
	err = t.scan.addPart(part)
	for _, sp := range t.scan.spans {
		rows += sp.to - sp.from
	}
	return rows, err
}

// MayMatch reports whether a part's bounds let a row pass. It loads nothing.
func (t Trimmer) MayMatch(part storage.Part) bool { return t.scan.mayMatch(part) }

// Mark sets the bits of a part's live rows that pass.
func (t Trimmer) Mark(part storage.Part, rows vector.Bitmap) (err error) {
	defer pgerr.Recover(&err)
	s, r := t.scan, t.scan.first
	s.forgetSpans()
	if err := s.addPart(part); err != nil {
		return err
	}
	for r.start(s.spans); ; {
		if ok, err := r.ensureSpan(); !ok {
			return err
		}
		if err := r.siftNext(); err != nil {
			return err
		}
		if r.rows = r.rows[:0]; r.held.mask != nil {
			r.collect(r.held.mask, r.held.first)
		}
		for _, row := range r.rows {
			rows.Set(int(row))
		}
		r.held.mask = nil
	}
}
