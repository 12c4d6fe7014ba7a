package eval

import (
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// Filter is a compiled conjunction. Conditions that only compare run before
// those that compute, which is safe since they cannot fail.
type Filter struct {
	constant, simple, computed []test
	ranges, resolved           []*Range

	mask vector.Mask
	rows vector.Selection
}

// NewFilter compiles conditions for batches that hold the given columns.
func NewFilter(conditions []plan.Expr, input []plan.ColumnID) *Filter {
	f, c := new(Filter), newCompiler(input)
	for _, e := range conditions {
		switch {
		case plan.IsConstant(e):
			f.constant = append(f.constant, &isTrue{operand: NewConstant(e)})
		case f.narrow(c, e):
		case isComputed(e):
			f.computed = append(f.computed, c.test(e))
		default:
			f.simple = append(f.simple, c.test(e))
		}
	}
	return f
}

// narrow adds what e says of a column to its range, and reports whether that
// is all of e.
func (f *Filter) narrow(c compiler, e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Compare:
		operand, op, limit, ok := againstConstant(e)
		if ref, isColumn := operand.(*plan.Column); ok && isColumn && isRangeOp(op) {
			f.rangeOf(c.position(ref.ID)).add(op, limit)
			return true
		}
	case *plan.In:
		if ref, ok := e.Input.(*plan.Column); ok && plan.IsConstant(&plan.And{Terms: e.List}) {
			r := f.rangeOf(c.position(ref.ID))
			r.lists = append(r.lists, newList(e))
		}
	}
	return false
}

func (f *Filter) rangeOf(position int) *Range {
	for _, r := range f.ranges {
		if r.Column == position {
			return r
		}
	}
	r := &Range{Column: position, operand: column(position)}
	f.ranges, f.simple = append(f.ranges, r), append(f.simple, r)
	return r
}

// Ranges returns, for some columns, an interval outside of which no row
// passes. If possible is false, no row passes at all.
func (f *Filter) Ranges(env *Env) (ranges []*Range, possible bool, err error) {
	mask := f.mask.Fill(1)
	if err := testAll(env, f.constant, oneRow, mask); err != nil || !mask.Any() {
		return nil, false, err
	}
	f.resolved = f.resolved[:0]
	for _, r := range f.ranges {
		// A limit that fails prunes nothing, and raises its error once a row meets it.
		if r.resolve(env) != nil {
			continue
		}
		if r.IsEmpty() {
			return nil, false, nil
		}
		f.resolved = append(f.resolved, r)
	}
	return f.resolved, true, nil
}

// IsRanges reports whether the latest result of Ranges is all that the filter asks of a row.
func (f *Filter) IsRanges() bool { return len(f.computed) == 0 && len(f.simple) == len(f.resolved) }

// RangeError returns the error of a limit for which Ranges left a column out, if any.
func (f *Filter) RangeError(env *Env) error {
	for _, r := range f.ranges {
		if err := r.resolve(env); err != nil {
			return err
		}
	}
	return nil
}

// KeepSimple clears the rows of mask that fail a condition which only compares.
// With KeepComputed it is the whole filter, once Ranges has said "possible".
func (f *Filter) KeepSimple(env *Env, in *vector.Batch, mask vector.Bitmap) error {
	return testAll(env, f.simple, in, mask)
}

// KeepComputed clears the rows of mask that fail any other condition.
func (f *Filter) KeepComputed(env *Env, in *vector.Batch, mask vector.Bitmap) error {
	return testAll(env, f.computed, in, mask)
}

// Mask returns the rows that pass, valid until the next call.
func (f *Filter) Mask(env *Env, in *vector.Batch) (vector.Bitmap, error) {
	mask := f.mask.Fill(in.Rows)
	for _, tests := range [...][]test{f.constant, f.simple, f.computed} {
		if err := testAll(env, tests, in, mask); err != nil {
			return nil, err
		}
	}
	return mask, nil
}

// Select is Mask as a list of rows.
func (f *Filter) Select(env *Env, in *vector.Batch) ([]uint32, error) {
	mask, err := f.Mask(env, in)
	if err != nil {
		return nil, err
	}
	return f.rows.Of(mask), nil
}
