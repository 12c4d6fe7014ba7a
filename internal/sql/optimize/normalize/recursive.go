package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

func (f *Factory) recursive(op plan.Recursive, first, next *Rel) *Rel {
	first, op.Sources[0] = f.own(first, f.resolveAll(op.Sources[0]))
	next, op.Sources[1] = f.own(next, f.resolveAll(op.Sources[1]))
	return f.node(&op, first, next)
}

// pushRecursive recurses for all values of the domain at once: each row hands its
// value on to those that come of it.
func (d *domain) pushRecursive(op plan.Recursive, first, next *Rel) (*Rel, []plan.ColumnID) {
	within := *d
	within.outer = d.outer.With(op.Round)
	first, firstKeys := d.push(first)
	next, nextKeys := within.push(next)
	keys := d.copyColumns(d.keys)
	op.Columns = slices.Concat(op.Columns, keys)
	op.Sources = [2][]plan.ColumnID{slices.Concat(op.Sources[0], firstKeys), slices.Concat(op.Sources[1], nextKeys)}
	if len(op.Distinct) > 0 {
		op.Distinct = slices.Concat(op.Distinct, keys)
	}
	return d.node(&op, first, next), keys
}

func (d *domain) pushPrevious(op plan.Previous) (*Rel, []plan.ColumnID) {
	keys := d.copyColumns(d.keys)
	op.Columns = slices.Concat(op.Columns, keys)
	return d.node(&op), keys
}
