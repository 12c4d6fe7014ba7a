package normalize

import (
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// share arranges for a relation to be computed once. If it is correlated,
// decorrelation later shares another in its place.
func (f *Factory) share(name string, rel *Rel, columns []plan.ColumnID) *plan.With {
	with := &plan.With{ID: len(f.preludes), Name: name, Columns: columns}
	f.preludes = append(f.preludes, Prelude{Op: with, Input: rel})
	return with
}

func (f *Factory) read(with *plan.With, columns []plan.ColumnID) *Rel {
	return &Rel{
		Op:      &plan.Shared{ID: with.ID, Name: with.Name, Columns: columns},
		Logical: props.Share(f.preludes[with.ID].Input.Logical, with.Columns, columns),
	}
}

// let returns a slot for a column of the one row of an uncorrelated relation.
// Its errors are raised only where the slot is read, so it needs no guard.
func (f *Factory) let(rel *Rel, id plan.ColumnID) plan.Expr {
	param := f.slots.Subquery(f.columns.Type(id))
	f.preludes = append(f.preludes, Prelude{Op: &plan.Let{Slot: param.Slot, Column: id}, Input: rel})
	return param
}
