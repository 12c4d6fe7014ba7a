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

// Insert binds an INSERT.
func (e *Env) Insert(s *parse.Insert) (_ *plan.Insert, err error) {
	defer pgerr.Recover(&err)
	b := e.binder()
	outer := b.with(nil, s.With)
	_, table := b.table(s.Table)
	in := insertion{binder: b, syntax: s, table: table, positions: positions(table, s.Columns)}
	rows := in.complete(in.source(outer))
	insert := &plan.Insert{Table: table}
	if s.OnConflict != nil {
		insert.OnConflict = b.onConflict(table, cmp.Or(s.Alias, table.Name), s.OnConflict)
	}
	insert.Source = b.finish(rows)
	return insert, nil
}

// positions returns where some columns stand in a table; with none, all do.
func positions(table *catalog.Table, names []parse.Ident) (list []int) {
	for _, name := range names {
		i := position(table, name)
		if slices.Contains(list, i) {
			panic(errorAt(name, pgerr.DuplicateColumn, `column "%s" specified more than once`, name.Name))
		}
		list = append(list, i)
	}
	if names == nil {
		for i := range table.Columns {
			list = append(list, i)
		}
	}
	return list
}

func position(table *catalog.Table, name parse.Ident) int {
	i := columnIndex(table, name.Name)
	if i < 0 {
		panic(errorAt(name, pgerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name.Name, table.Name))
	}
	return i
}

func columnIndex(table *catalog.Table, name string) int {
	return slices.IndexFunc(table.Columns, func(c catalog.Column) bool { return c.Name == name })
}

type insertion struct {
	*binder
	syntax *parse.Insert
	table  *catalog.Table
	// positions gives the table's column for each field of the source.
	positions []int
}

func (in *insertion) target(i int) *catalog.Column { return &in.table.Columns[in.positions[i]] }

// source returns the values that the statement gives, as their columns' types.
func (in *insertion) source(outer *scope) relation {
	q := in.syntax.Source
	if q == nil {
		return relation{node: unit()}
	}
	if values, ok := q.Body.(*parse.Values); ok && q.With == nil && q.OrderBy == nil && q.Limit == nil && q.Skip == nil {
		return in.values(in.open(outer), values)
	}
	r := in.query(outer, q)
	in.checkWidth(len(r.fields), func(i int) place { return r.fields[i].at })
	return in.mapped(r, func(i int, f field) plan.Expr { return in.assign(f.expr, in.target(i), "expression", f.at) })
}

func (in *insertion) checkWidth(width int, at func(i int) place) {
	switch {
	case width > len(in.positions):
		panic(errorAt(at(len(in.positions)), pgerr.SyntaxError, "INSERT has more expressions than target columns"))
	case width < len(in.syntax.Columns):
		panic(errorAt(in.syntax.Columns[width], pgerr.SyntaxError, "INSERT has more target columns than expressions"))
	}
}

// values converts each value by itself, with no common type for its column.
func (in *insertion) values(s *scope, values *parse.Values) relation {
	first, before := values.Rows[0], in.tally
	in.checkWidth(len(first), func(i int) place { return start(first[i]) })
	checkRowLengths(values)
	rows := within(s, "VALUES", func() [][]plan.Expr {
		if len(values.Rows) == 1 {
			s.level.noSeries = ""
		}
		rows := make([][]plan.Expr, len(values.Rows))
		for n, row := range values.Rows {
			rows[n] = make([]plan.Expr, len(row))
			for i, e := range row {
				rows[n][i] = in.assigned(s, e, in.target(i))
			}
		}
		return rows
	})
	fields := make([]field, len(first))
	for i := range fields {
		fields[i] = in.newField("", in.target(i).Name, in.target(i).Type, first[i])
	}
	return in.rows(s, fields, rows, before)
}

// complete puts the source's fields in the table's order, among the defaults.
func (in *insertion) complete(source relation) relation {
	all := relation{node: source.node, fields: make([]field, len(in.table.Columns))}
	for i, f := range source.fields {
		all.fields[in.positions[i]] = f
	}
	for i := range all.fields {
		column := &in.table.Columns[i]
		if all.fields[i].name = column.Name; all.fields[i].expr == nil {
			all.fields[i].expr = in.defaultOf(column)
		}
	}
	return in.settled(all)
}

// assigned binds the value for a column, which may be DEFAULT.
func (b *binder) assigned(s *scope, e parse.Expr, column *catalog.Column) plan.Expr {
	if _, ok := e.(*parse.Default); ok {
		return b.defaultOf(column)
	}
	return b.assign(b.expr(s, e), column, "expression", start(e))
}

func (b *binder) assign(e plan.Expr, column *catalog.Column, what string, at place) plan.Expr {
	converted := b.convert(e, column.Type, function.Assignment)
	if converted == nil {
		panic(errorAt(at, pgerr.DatatypeMismatch, `column "%s" is of type %s but %s is of type %s`,
			column.Name, column.Type.Kind, what, e.Type().Kind).WithHint("You will need to rewrite or cast the expression."))
	}
	return converted
}
