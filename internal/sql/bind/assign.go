package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// setList is a bound SET clause.
type setList struct {
	// values has an entry for each of the table's columns, nil if unassigned.
	values []plan.Expr
	// parts holds the columns whose elements are assigned, which may be done often.
	parts []int
	// rows holds the subqueries of (a, b) = (SELECT ...), which values read.
	rows []*plan.Node
}

func (w *writer) setList(s *scope, assignments []parse.Assignment) *setList {
	return within(s, "UPDATE", func() *setList {
		set := &setList{values: make([]plan.Expr, len(w.table.Columns))}
		for _, a := range assignments {
			switch {
			case a.List:
				w.assignRow(s, set, a.Columns, a.Value.(*parse.Subquery))
			case a.Subscripts != nil:
				i := position(w.table, a.Columns[0])
				if !slices.Contains(set.parts, i) {
					set.parts = append(set.parts, set.open(w.table, a.Columns[0], false))
				}
				set.values[i] = w.b.assignedElement(s, a, cmp.Or(set.values[i], w.target.fields[i].expr))
			default:
				i := set.open(w.table, a.Columns[0], isDefault(a.Value))
				set.values[i] = w.b.assigned(s, a.Value, &w.table.Columns[i])
			}
		}
		for i, value := range set.values {
			if value != nil {
				w.target.fields[i].use.need(catalog.Update)
			}
		}
		return set
	})
}

func (w *writer) assignRow(s *scope, set *setList, columns []parse.Ident, value *parse.Subquery) {
	r := w.b.subquery(s, value, value.Query)
	if len(r.fields) != len(columns) {
		panic(errorAt(value, pgerr.SyntaxError, "number of columns does not match number of values"))
	}
	set.rows = append(set.rows, r.node)
	for n, name := range columns {
		i := set.open(w.table, name, false)
		set.values[i] = w.b.assign(r.fields[n].expr, &w.table.Columns[i], "expression", r.fields[n].at)
	}
}

// open returns the position of a column that is to be assigned.
func (set *setList) open(table *catalog.Table, name parse.Ident, toDefault bool) int {
	i := position(table, name)
	if set.values[i] != nil {
		panic(pgerr.New(pgerr.SyntaxError, `multiple assignments to same column "%s"`, name.Name))
	}
	if column := &table.Columns[i]; (column.Identity.Always || isGenerated(*column)) && !toDefault {
		panic(alwaysGenerated(`column "%s" can only be updated to DEFAULT`, column))
	}
	return i
}

func alwaysGenerated(format string, column *catalog.Column) *pgerr.Error {
	err := pgerr.New(pgerr.GeneratedAlways, format, column.Name)
	if isGenerated(*column) {
		return err.WithDetail(`Column "%s" is a generated column.`, column.Name)
	}
	return err.WithDetail(`Column "%s" is an identity column defined as GENERATED ALWAYS.`, column.Name)
}

// orElse returns the whole new row, given the old one.
func (set *setList) orElse(old []field) []plan.Expr {
	values := make([]plan.Expr, len(old))
	for i, f := range old {
		values[i] = cmp.Or(set.values[i], f.expr)
	}
	return values
}

// assigned adds the assigned and the generated columns to a list that may have some already.
func (set *setList) assigned(table *catalog.Table, ids []catalog.ColumnID) []catalog.ColumnID {
	for i, value := range set.values {
		if id := table.Columns[i].ID; (value != nil || isGenerated(table.Columns[i])) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// joinRows adds a list's subqueries to the source. With a guard, they yield
// nothing for a row that fails it, and so cannot yield too much.
func (w *writer) joinRows(set *setList, guard plan.Expr) {
	for _, row := range set.rows {
		w.node = plan.NewNode(&plan.Join{Kind: plan.SingleJoin, Lateral: true}, w.node, w.b.filter(row, guard))
	}
}

func isDefault(e parse.Expr) bool {
	_, ok := e.(*parse.Default)
	return ok
}

// assigned binds the value for a column, which may be DEFAULT.
func (b *binder) assigned(s *scope, e parse.Expr, column *catalog.Column) plan.Expr {
	if isDefault(e) {
		return b.defaultOf(column)
	}
	value := b.expr(s, e)
	if c, ok := e.(*parse.Const); ok && c.Text == parse.NullText {
		if _, fits := function.Cast(value.Type(), column.Type, function.Assignment); !fits {
			return null(column.Type) // The error is for the literal whose class it took.
		}
	}
	return b.assign(value, column, "expression", start(e))
}

func (b *binder) assign(e plan.Expr, column *catalog.Column, what string, at place) plan.Expr {
	converted := b.convert(e, column.Type, function.Assignment)
	if converted == nil {
		panic(errorAt(at, pgerr.DatatypeMismatch, `column "%s" is of type %s but %s is of type %s`,
			column.Name, column.Type.Plain(), what, e.Type().Plain()).WithHint("You will need to rewrite or cast the expression."))
	}
	return converted
}
