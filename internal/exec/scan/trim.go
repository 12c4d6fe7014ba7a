package scan

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// Reads returns the columns that a scan may read for some output, those of its
// index included.
func Reads(op *plan.Scan, output []plan.ColumnID) []catalog.ColumnID {
	s := describe(op, output, Pushed{}, nil)
	for _, id := range op.Index {
		if !slices.Contains(s.stored, id) {
			s.stored = append(s.stored, id)
		}
	}
	return s.stored
}

// Trimmer tells what a scan that runs elsewhere will need. It is that scan, but
// yields the places of rows and not their values.
type Trimmer struct{ scan *scan }

// NewTrimmer returns the trimmer of a scan.
func NewTrimmer(site *flow.Site, op *plan.Scan) Trimmer {
	unordered := *op
	unordered.Direction = plan.Unordered
	return Trimmer{newScan(site, nil, &unordered, nil, Pushed{}, nil)}
}

// Begin starts an execution, and reports whether any row can pass.
func (t Trimmer) Begin() (possible bool, err error) {
	defer pgerr.Recover(&err)
	return t.scan.first.prepare()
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
