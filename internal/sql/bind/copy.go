package bind

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// CopyFrom says how the data of a COPY FROM becomes rows of its table.
type CopyFrom struct {
	// Write has no Source.
	*plan.Write
	// Columns holds the position in the table of each column of the data.
	Columns []int
	// Defaults has an entry for each of the table's columns, which is nil for
	// those in the data. They read no column and no slot.
	Defaults []plan.Expr
	// Fallbacks has the default, or else nil, of each column of the data.
	Fallbacks []plan.Expr
}

// CopyFrom binds the table and columns of a COPY FROM.
func (e *Env) CopyFrom(s *parse.Copy) (_ *CopyFrom, err error) {
	defer pgerr.Recover(&err)
	w := e.binder().writer(&parse.WriteHead{Table: s.Table})
	if !w.table.IsTable() {
		return nil, pgerr.New(pgerr.WrongObjectType, `cannot copy to %s "%s"`, w.table.Kind(), w.table.Name)
	}
	in := w.insertion(&parse.NewRows{Columns: s.Columns})
	in.positions = copiedColumns(w.table, s.Columns)
	c := &CopyFrom{Write: w.plan, Columns: in.positions}
	w.result = w.b.copies(w.table.Name, w.target.row)
	var given []plan.Expr
	for _, i := range c.Columns {
		given = append(given, w.result[i].expr)
	}
	c.Defaults = in.complete(given)
	c.Fallbacks = make([]plan.Expr, len(c.Columns))
	for n, i := range c.Columns {
		c.Defaults[i] = nil
		if column := &w.table.Columns[i]; column.IsIdentity() || column.Default != "" {
			c.Fallbacks[n] = in.b.defaultOf(column)
		}
	}
	if w.table.Upsert {
		w.replace(false)
	}
	c.Checks = w.newRowChecks(catalog.Insert)
	c.Generated = w.b.generation(w.table)
	e.addReferences(w.plan)
	w.b.checkPrivileges()
	return c, nil
}

// CopyTo binds the rows that a COPY TO sends.
func (e *Env) CopyTo(s *parse.Copy) (_ *plan.Query, err error) {
	if s.Query != nil {
		return e.Query(s.Query)
	}
	defer pgerr.Recover(&err)
	b := e.binder()
	node, all := b.scan(0, &parse.TableRef{Table: s.Table})
	r := relation{node: node}
	for _, i := range copiedColumns(all.table, s.Columns) {
		b.read(all.fields[i])
		r.fields = append(r.fields, all.fields[i])
	}
	return b.finish(r), nil
}
