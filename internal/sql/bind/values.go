package bind

import (
	"strconv"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

func (b *binder) values(s *scope, values *parse.Values) relation {
	checkRowLengths(values)
	before := b.tally
	rows := within(s, "VALUES", func() (rows [][]plan.Expr) {
		for _, row := range values.Rows {
			rows = append(rows, b.exprs(s, row))
		}
		return rows
	})
	var fields []field
	column := make([]field, len(rows))
	for i, first := range values.Rows[0] {
		for n, row := range rows {
			column[n] = field{expr: row[i], at: start(values.Rows[n][i])}
		}
		t := b.commonType("VALUES", column)
		for n, row := range rows {
			row[i] = b.coerce(row[i], t)
			column[n].expr = row[i]
		}
		fields = append(fields, b.newField("", "column"+strconv.Itoa(i+1), t, first))
		if isRecords(fields[i].expr) {
			b.shapes[fields[i].id()] = b.commonShape(exprsOf(column))
		}
	}
	return b.rows(fields, rows, before)
}

func checkRowLengths(values *parse.Values) {
	if len(values.Rows[0]) > maxFields {
		panic(pgerr.New(pgerr.TooManyColumns, "VALUES lists can have at most %d entries", maxFields))
	}
	for _, row := range values.Rows {
		if len(row) != len(values.Rows[0]) {
			panic(errorAt(start(row[0]), pgerr.SyntaxError, "VALUES lists must all be the same length"))
		}
	}
}

// rows returns a relation of expressions, all bound since before. If some need
// operators of their own, each row is a query.
func (b *binder) rows(fields []field, rows [][]plan.Expr, before tally) relation {
	r := relation{fields: fields}
	if b.tally.subqueries == before.subqueries && len(b.steps) == 0 {
		r.node = plan.NewNode(&plan.Values{Columns: r.ids(), Rows: rows})
		return r
	}
	queries := make([]relation, len(rows))
	for n, row := range rows {
		p := projection{b: b}
		for i, e := range row {
			queries[n].fields = append(queries[n].fields, p.compute(field{name: fields[i].name, expr: e, at: fields[i].at}))
		}
		queries[n].node = p.over(b.supplySets(unit(), row))
	}
	if len(queries) == 1 {
		return queries[0]
	}
	r.node = unionAll(r.ids(), queries)
	return r
}
