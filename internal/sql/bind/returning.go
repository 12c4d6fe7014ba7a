package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// states holds the columns of the source that RETURNING shows of a row.
type states struct {
	old, new state
	// last, if set, is for the table's own name in place of new.
	last []field
}

// state is a row before or after it is written.
type state struct {
	// fields is nil if no row of the statement has the state.
	fields []field
	// present, if only some have it, is a column that is NULL for the others.
	present plan.ColumnID
}

// returning binds the clause, if there is one. The other FROM items in view
// stand before or after the table.
func (w *writer) returning(row states, before, after []*rangeVar) {
	if w.head.Returning == nil {
		return
	}
	w.deliver(w.returningList(row, before, after))
}

func (w *writer) returningList(row states, before, after []*rangeVar) []field {
	r, target := w.head.Returning, *w.target
	switch target.origin = &target; {
	case row.last != nil:
		target.fields = w.asTarget(row.last)
	case row.new.fields != nil:
		target.fields = w.asTarget(row.new.fields)
	}
	s := w.scope.seeing(slices.Concat(before, []*rangeVar{&target}, after))
	w.addState(s, r.Old, "old", row.old, r.New)
	w.addState(s, r.New, "new", row.new, r.Old)
	s.level.ranges = append(s.level.ranges, s.ranges[len(before)+1+len(after):]...)
	list := within(s, "RETURNING", func() *selectList { return w.b.selectList(s, r.Targets) })
	if len(list.fields) == 0 {
		panic(errorAt(r.Targets[0].Expr, pgerr.SyntaxError, "RETURNING must have at least one column"))
	}
	return list.fields
}

// addState brings a state of the row into view. Its usual name yields to any other.
func (w *writer) addState(s *scope, given parse.Ident, usual string, row state, other parse.Ident) {
	v := newRange(cmp.Or(given.Name, usual), row.fields)
	taken := slices.ContainsFunc(s.ranges, func(r *rangeVar) bool { return r.name == v.name })
	if taken && given.Name != "" {
		panic(errorAt(given, pgerr.DuplicateAlias, `table name "%s" specified more than once`, v.name))
	}
	if taken || given.Name == "" && other.Name == usual {
		return
	}
	if v.qualified, v.present = true, row.present; row.fields == nil {
		v.fields = w.row(w.nulls())
		if len(v.fields) > 0 {
			v.present = v.fields[0].id()
		}
	}
	v.fields, s.ranges = w.asTarget(v.fields), append(s.ranges, v)
}

// asTarget makes reading a state of the row need what reading the table does.
func (w *writer) asTarget(row []field) []field { return w.target.access.expose("", row).fields }

func (w *writer) nulls() []plan.Expr {
	values := make([]plan.Expr, len(w.table.Columns))
	for i, column := range w.table.Columns {
		values[i] = null(column.Type)
	}
	return values
}

// deliver makes the source yield what a RETURNING list reads.
func (w *writer) deliver(list []field) {
	for _, f := range list {
		w.plan.Returning = append(w.plan.Returning, plan.Returned{Name: f.name, Expr: w.overResult(w.b.settle(f.expr))})
	}
}

// overResult returns e as an expression over the source's result.
func (w *writer) overResult(e plan.Expr) plan.Expr {
	if w.b.needsOperators(e) {
		e = w.compute("", e).expr
	}
	for id := range plan.ColumnsOf(e).All() {
		w.yield(field{name: w.b.columns.Info(id).Name, expr: w.b.columns.Ref(id)})
	}
	return e
}

// needsOperators reports whether only a query can compute e.
func (b *binder) needsOperators(e plan.Expr) bool {
	return e != nil && plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Subquery:
			return true
		case *plan.Column:
			return b.steps[e.ID] != nil
		}
		return false
	})
}
