package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
)

// planRows says what becomes of the rows that are there. They stay as they are
// unless a key changes, or a column's new value depends on the row.
func (a *alteration) planRows() {
	old := a.old.table
	rewrite := !slices.Equal(old.Key, a.table.Key) || !slices.Equal(old.SortKey, a.table.SortKey)
	var missing plan.Expr
	for id, value := range a.values {
		missing, rewrite = value, rewrite || old.Position(id) >= 0 || !plan.IsConstant(value)
	}
	if !rewrite {
		a.result.Missing = missing
		return
	}
	r := relation{node: scanOf(a.old)}
	for _, column := range a.table.Columns {
		value := a.values[column.ID]
		if value == nil {
			value = a.b.coerce(a.old.fields[old.Position(column.ID)].expr, column.Type)
		}
		r.fields = append(r.fields, field{name: column.Name, expr: value})
	}
	a.result.Rows = a.b.standalone(a.b.settled(r))
}

// standalone completes a plan that is one of several of a statement.
func (b *binder) standalone(r relation) *plan.Query {
	q := b.finish(r)
	q.Slots = plan.NewSlots(nil)
	return q
}

// planViolations covers each constraint that is new, or whose column has new values.
func (a *alteration) planViolations() {
	table, old := a.table, a.old.table
	changed := func(id catalog.ColumnID) bool { return a.values[id] != nil }
	for i, column := range table.Columns {
		if column.NotNull && (changed(column.ID) || !old.Columns[old.Position(column.ID)].NotNull) {
			err := a.columnError(pgerr.NotNullViolation, column.Name, "contains null values")
			err.Column = column.Name
			a.forbid(err, func(_ *binder, row *rangeVar) plan.Expr { return &plan.IsNull{Input: row.fields[i].expr} })
		}
	}
	for _, c := range table.Checks {
		held := slices.ContainsFunc(old.Checks, func(o catalog.Check) bool { return o.SQL == c.SQL && !o.NotValid })
		if !c.NotValid && (!held || slices.ContainsFunc(c.Columns, changed)) {
			err := pgerr.New(pgerr.CheckViolation, `check constraint "%s" of relation "%s" is violated by some row`, c.Name, table.Name)
			err.Constraint = c.Name
			a.forbid(err, func(b *binder, row *rangeVar) plan.Expr { return b.violated(row, c) })
		}
	}
}

func (a *alteration) forbid(err *pgerr.Error, test func(*binder, *rangeVar) plan.Expr) {
	defer amendError(withoutPlace)
	b := a.b.binder()
	row := b.tableRange(a.table, a.table.Name, nowhere)
	first := plan.NewNode(&plan.Limit{Count: one}, b.filter(scanOf(row), test(b, row)))
	err.Table = a.table.Name
	a.result.Violations = append(a.result.Violations, Violation{Query: b.standalone(relation{node: first}), Err: err})
}
