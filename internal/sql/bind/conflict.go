package bind

import (
	"cmp"
	"maps"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// onConflict returns nil where no conflict can arise.
func (b *binder) onConflict(table *catalog.Table, alias string, c *parse.OnConflict) *plan.OnConflict {
	existing := b.tableRange(table, alias, c)
	excluded := b.tableRange(table, "excluded", c)
	s := b.open(nil)
	s.ranges, s.level.ranges = []*rangeVar{existing}, []*rangeVar{existing}
	b.checkArbiter(s, table, c)
	if len(table.Key) == 0 {
		return nil
	}
	conflict := &plan.OnConflict{
		Existing: relation{fields: existing.fields}.ids(),
		Excluded: relation{fields: excluded.fields}.ids(),
	}
	if c.Set == nil {
		return conflict
	}
	s.ranges = append(s.ranges, excluded)
	s.level.ranges = s.ranges
	before := b.tally
	conflict.Set = within(s, "UPDATE", func() []plan.Expr { return b.assignments(s, existing, c.Set) })
	conflict.Where = conjuncts(b.clause(s, "WHERE", c.Where))
	if b.tally.subqueries > before.subqueries {
		panic(unsupported(c, "a subquery in ON CONFLICT DO UPDATE"))
	}
	return conflict
}

// checkArbiter checks that the clause names the primary key, or need not.
func (b *binder) checkArbiter(s *scope, table *catalog.Table, c *parse.OnConflict) {
	switch {
	case c.Constraint != "":
		if c.Constraint != table.KeyName {
			panic(pgerr.New(pgerr.UndefinedObject, `constraint "%s" for table "%s" does not exist`, c.Constraint, table.Name))
		}
	case c.Columns != nil:
		named, key := map[int]bool{}, map[int]bool{}
		for _, name := range c.Columns {
			b.columnRef(s, &parse.ColumnRef{Pos: name.Pos, Name: name.Name})
			named[columnIndex(table, name.Name)] = true
		}
		for _, id := range table.Key {
			key[table.Position(id)] = true
		}
		if !maps.Equal(named, key) {
			panic(pgerr.New(pgerr.InvalidColumnReference, "there is no unique or exclusion constraint matching the ON CONFLICT specification"))
		}
	case c.Set != nil:
		panic(errorAt(c, pgerr.SyntaxError, "ON CONFLICT DO UPDATE requires inference specification or constraint name").
			WithHint("For example, ON CONFLICT (column_name)."))
	}
}

// assignments returns the new value of each column of a row.
func (b *binder) assignments(s *scope, row *rangeVar, set []parse.Assignment) []plan.Expr {
	values := make([]plan.Expr, len(row.fields))
	for _, a := range set {
		i := position(row.table, a.Column)
		if values[i] != nil {
			panic(pgerr.New(pgerr.SyntaxError, `multiple assignments to same column "%s"`, a.Column.Name))
		}
		values[i] = b.assigned(s, a.Value, &row.table.Columns[i])
	}
	for i, f := range row.fields {
		values[i] = cmp.Or(values[i], f.expr)
	}
	return values
}
