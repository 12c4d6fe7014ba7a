package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

func (w *writer) insert(s *parse.Insert) {
	in := w.insertion(&s.NewRows)
	source := in.source(w.scope.parent)
	w.node = source.node
	w.result = w.row(in.complete(exprsOf(source.fields)))
	if s.OnConflict != nil {
		w.onConflict(s.OnConflict)
	}
	switch {
	case s.OnConflict != nil && s.OnConflict.Set != nil:
		w.doUpdate(s.OnConflict)
	case s.OnConflict == nil && s.Returning != nil && w.table.Upsert:
		w.returnUpserted()
	case s.OnConflict == nil && w.table.Upsert:
		w.replace(false)
	default:
		w.returning(states{new: state{fields: w.newRow()}}, nil, nil)
	}
	w.plan.Checks = w.newRowChecks(w.commands(catalog.Insert))
}

// returnUpserted looks up the rows to be replaced only if RETURNING reads them.
func (w *writer) returnUpserted() {
	mark, stored := len(w.b.refs), idsOf(w.target.fields)
	old := state{fields: w.target.fields, present: w.target.fields[w.table.Position(w.table.Key[0])].id()}
	list := w.returningList(states{old: old, new: state{fields: w.newRow()}}, nil, nil)
	w.replace(slices.ContainsFunc(w.b.refs[mark:], func(r reference) bool { return slices.Contains(stored, r.column.ID) }))
	w.deliver(list)
}

// insertion binds the rows of an INSERT, or of such a clause of a MERGE.
type insertion struct {
	b      *binder
	syntax *parse.NewRows
	table  *catalog.Table
	record *access
	// positions gives the table's column for each field of the source.
	positions []int
}

func (w *writer) insertion(rows *parse.NewRows) *insertion {
	return &insertion{b: w.b, syntax: rows, table: w.table, record: w.target.access, positions: positions(w.table, rows.Columns)}
}

func (in *insertion) target(i int) *catalog.Column { return &in.table.Columns[in.positions[i]] }

// source returns the values that the statement gives, as their columns' types.
func (in *insertion) source(outer *scope) relation {
	q := in.syntax.Source
	if q == nil {
		return relation{node: unit()}
	}
	if values, ok := q.Body.(*parse.Values); ok && q.With == nil && q.OrderBy == nil && q.Limit == nil && q.Skip == nil {
		return in.values(in.b.open(outer), values)
	}
	r := in.b.query(outer, q)
	in.checkWidth(len(r.fields), func(i int) place { return r.fields[i].at })
	return in.b.mapped(r, func(i int, f field) plan.Expr {
		return in.given(i, in.b.assign(f.expr, in.target(i), "expression", f.at))
	})
}

// given returns the value to store for one that is not DEFAULT.
func (in *insertion) given(i int, value plan.Expr) plan.Expr {
	switch column := in.target(i); {
	case column.IsIdentity() && in.syntax.Overriding == "user":
		return in.b.defaultOf(column)
	case isGenerated(*column):
		panic(alwaysGenerated(`cannot insert a non-DEFAULT value into column "%s"`, column))
	case column.Identity.Always && in.syntax.Overriding == "":
		panic(alwaysGenerated(`cannot insert a non-DEFAULT value into column "%s"`, column).
			WithHint("Use OVERRIDING SYSTEM VALUE to override."))
	}
	return value
}

func (in *insertion) checkWidth(width int, at func(i int) place) {
	switch {
	case width > len(in.positions):
		panic(errorAt(at(len(in.positions)), pgerr.SyntaxError, "INSERT has more expressions than target columns"))
	case width < len(in.syntax.Columns):
		panic(errorAt(in.syntax.Columns[width], pgerr.SyntaxError, "INSERT has more target columns than expressions"))
	}
}

func (in *insertion) values(s *scope, values *parse.Values) relation {
	before := in.b.tally
	rows := in.valueRows(s, values, len(values.Rows) == 1)
	fields := make([]field, len(rows[0]))
	for i := range fields {
		fields[i] = in.b.newField("", in.target(i).Name, in.target(i).Type, values.Rows[0][i])
	}
	return in.b.rows(fields, rows, before)
}

// valueRows converts each value by itself, with no common type for its column.
func (in *insertion) valueRows(s *scope, values *parse.Values, allowSeries bool) [][]plan.Expr {
	first := values.Rows[0]
	in.checkWidth(len(first), func(i int) place { return start(first[i]) })
	checkRowLengths(values)
	return within(s, "VALUES", func() [][]plan.Expr {
		if allowSeries {
			s.level.noSeries = ""
		}
		rows := make([][]plan.Expr, len(values.Rows))
		for n, row := range values.Rows {
			rows[n] = make([]plan.Expr, len(row))
			for i, e := range row {
				if rows[n][i] = in.b.assigned(s, e, in.target(i)); !isDefault(e) {
					rows[n][i] = in.given(i, rows[n][i])
				}
			}
		}
		return rows
	})
}

// oneRow returns the whole row that a clause of a MERGE inserts.
func (in *insertion) oneRow(s *scope) []plan.Expr {
	if in.syntax.Source == nil {
		return in.complete(nil)
	}
	return in.complete(in.valueRows(s, in.syntax.Source.Body.(*parse.Values), false)[0])
}

// complete puts some values in the table's order, among the defaults.
func (in *insertion) complete(values []plan.Expr) []plan.Expr {
	all := make([]plan.Expr, len(in.table.Columns))
	in.record.needs |= catalog.Insert
	for i, value := range values {
		all[in.positions[i]] = value
		in.record.uses[in.positions[i]].need(catalog.Insert)
	}
	for i := range all {
		if all[i] == nil {
			all[i] = in.b.defaultOf(&in.table.Columns[i])
		}
	}
	return all
}
