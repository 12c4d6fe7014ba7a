package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// CopyFrom says how the data of a COPY FROM becomes rows of its table.
type CopyFrom struct {
	Table *catalog.Table
	// Columns holds the position in the table of each column of the data.
	Columns []int
	// Defaults has an entry for each of the table's columns, which is nil for
	// those in the data. They read no column and no slot.
	Defaults []plan.Expr
	Checks   plan.Checks
}

// CopyFrom binds the table and columns of a COPY FROM.
func (e *Env) CopyFrom(s *parse.Copy) (_ *CopyFrom, err error) {
	defer pgerr.Recover(&err)
	b := e.binder()
	_, table := b.table(s.Table)
	c := &CopyFrom{Table: table, Columns: positions(table, s.Columns), Defaults: make([]plan.Expr, len(table.Columns))}
	for i := range table.Columns {
		if !slices.Contains(c.Columns, i) {
			c.Defaults[i] = b.defaultOf(table, &table.Columns[i])
		}
	}
	c.Checks = b.checks(table)
	return c, nil
}

// CopyTo binds the rows that a COPY TO sends.
func (e *Env) CopyTo(s *parse.Copy) (_ *plan.Query, err error) {
	if s.Query != nil {
		return e.Query(s.Query)
	}
	defer pgerr.Recover(&err)
	b := e.binder()
	node, all := b.scan(s.Table, "")
	r := relation{node: node}
	for _, i := range positions(all.table, s.Columns) {
		r.fields = append(r.fields, all.fields[i])
	}
	return b.finish(r), nil
}
