package explain

import "github.com/terrace/terrace/internal/sql/plan"

func (d *describer) expand(op *plan.Expand) *item {
	it := &item{Type: "Expand", Computes: join(op.Calls, ", ", d.setCall)}
	if op.Outer {
		it.Type = "Outer Expand"
	}
	if op.Ordinal != 0 {
		it.Computes += ", " + d.column(op.Ordinal) + " := ordinality"
	}
	return it
}

func (d *describer) setCall(call plan.SetCall) string {
	columns := join(call.Columns, ", ", d.column)
	if len(call.Columns) > 1 {
		columns = "(" + columns + ")"
	}
	return columns + " := " + call.Fn.Name + "(" + d.list(call.Args) + ")"
}
