package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// A demand is what one reader of a With asks of its rows.
type demand struct {
	columns    []plan.ColumnID
	conditions []plan.Expr
}

// demands holds those of all readers, by the ID of a With.
type demands map[int][]demand

func (d demands) collect(rel *Rel) {
	var conditions []plan.Expr
	if filter, ok := rel.Op.(*plan.Filter); ok {
		conditions, rel = filter.Conditions, rel.Inputs[0]
	}
	if op, ok := rel.Op.(*plan.Shared); ok {
		d[op.ID] = append(d[op.ID], demand{op.Columns, conditions})
	}
	for _, input := range rel.Inputs {
		d.collect(input)
	}
}

// filterWiths spares each With the rows that none of its readers would keep.
// The readers still test their own conditions.
func (f *Factory) filterWiths(root *Rel) {
	if len(f.preludes) == 0 {
		return
	}
	readers := demands{}
	readers.collect(root)
	for i, prelude := range slices.Backward(f.preludes) {
		rel := prelude.Input
		if with, ok := prelude.Op.(*plan.With); ok && len(readers[i]) > 0 && !rel.Volatile && rel.Outer.Empty() {
			var conditions []plan.Expr
			for position, id := range with.Columns {
				conditions = append(conditions, f.anyDemand(readers[i], position, id))
			}
			rel = f.filter(rel, conditions...)
		}
		f.preludes[i].Input = rel
		readers.collect(rel)
	}
}

// anyDemand returns a condition on one column of a With that each reader's imply.
// One that reads a single column can go as far down as that column does.
func (f *Factory) anyDemand(readers []demand, position int, id plan.ColumnID) plan.Expr {
	var terms []plan.Expr
	for _, reader := range readers {
		f.CheckCancel()
		own := reader.columns[position : position+1]
		usable := kept(reader.conditions, func(c plan.Expr) bool {
			return plan.ColumnsOf(c).Has(own[0]) && !plan.Contains(c, f.isFilledLate) && !f.hasFailingConstant(c)
		})
		term := renaming(own, []plan.ColumnID{id})(f.Implied(and(usable...), plan.SetOf(own...)))
		if isBool(term, true) {
			return term
		}
		if !slices.ContainsFunc(terms[:min(len(terms), maxCompared)], func(other plan.Expr) bool { return plan.Equal(term, other, f.slots) }) {
			terms = append(terms, term)
		}
	}
	return f.or(terms)
}

// isFilledLate reports whether e is a slot that may be empty when a With is computed.
func (f *Factory) isFilledLate(e plan.Expr) bool {
	param, ok := e.(*plan.Param)
	return ok && (f.isLet(e) || f.slots.List[param.Slot].Origin == plan.FromRow)
}
