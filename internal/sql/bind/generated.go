package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

func isGenerated(c catalog.Column) bool { return c.Generated != "" }

// addGenerated gives their expressions to those of some new columns that have one.
func (d *definition) addGenerated(columns []parse.ColumnDef) {
	columns = slices.DeleteFunc(slices.Clone(columns), func(def parse.ColumnDef) bool { return def.Generated == nil })
	for _, def := range columns {
		d.table.Columns[columnIndex(d.table, def.Name)].Generated = def.Generated.Text
	}
	for _, def := range columns {
		d.setGenerated(&d.table.Columns[columnIndex(d.table, def.Name)], def.Generated)
	}
}

func (d *definition) setGenerated(column *catalog.Column, source *parse.Source) {
	stored := d.overRow(source)
	value := d.b.bindGenerated(stored, column, source.Expr)
	for _, id := range stored.reads {
		if read := d.table.Columns[d.table.Position(id)]; isGenerated(read) {
			panic(pgerr.New(pgerr.InvalidObjectDefinition, `cannot use generated column "%s" in column generation expression`, read.Name).
				WithDetail("A generated column cannot reference another generated column."))
		}
	}
	checkImmutable(value, "generation expression is not immutable")
	column.Generated, column.Reads, column.Needs = stored.text(source), stored.reads, stored.needs
}

func (b *binder) bindGenerated(stored *storedExpr, column *catalog.Column, syntax parse.Expr) plan.Expr {
	return b.bindStored(stored, "column generation expression", "column generation expressions", func(s *scope) plan.Expr {
		return b.assign(b.expr(s, syntax), column, "default expression", nowhere)
	})
}

// generatedOf returns a generated column's value in a row of a table.
func (b *binder) generatedOf(column *catalog.Column, table *catalog.Table, fields []field) plan.Expr {
	row := newRange(table.Name, fields)
	row.table = table
	return b.bindGenerated(&storedExpr{row: row, kept: true}, column, keptSyntax(column.Generated))
}

// generate returns a row's values with its generated columns computed, or nil if it has none.
func (b *binder) generate(table *catalog.Table, row []field) []plan.Expr {
	if !slices.ContainsFunc(table.Columns, isGenerated) {
		return nil
	}
	values := exprsOf(row)
	for i := range table.Columns {
		if column := &table.Columns[i]; isGenerated(*column) {
			values[i] = b.generatedOf(column, table, row)
		}
	}
	return values
}

// generation is generate for a write that has no source.
func (b *binder) generation(table *catalog.Table) *plan.Rewrite {
	row := b.tableRange(table, table.Name, nowhere).fields
	if values := b.generate(table, row); values != nil {
		return &plan.Rewrite{Input: idsOf(row), Values: values}
	}
	return nil
}

func (a *alteration) setExpression(action *parse.SetExpression) {
	switch column := a.column(action.Column); {
	case !isGenerated(*column):
		a.b.failOrSkip(a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "is not a generated column"), action.IfExists)
	case action.Expression == nil:
		column.Generated, column.Reads, column.Needs = "", nil, nil
	default:
		a.setGenerated(column, action.Expression)
		a.values[column.ID] = a.b.generatedOf(column, a.old.table, a.old.fields)
	}
}

// copiedColumns returns the positions of those that a COPY names. With no names, it
// leaves out generated ones.
func copiedColumns(table *catalog.Table, names []parse.Ident) []int {
	return slices.DeleteFunc(positions(table, names), func(i int) bool {
		if names != nil && isGenerated(table.Columns[i]) {
			panic(pgerr.New(pgerr.InvalidColumnReference, `column "%s" is a generated column`, table.Columns[i].Name).
				WithDetail("Generated columns cannot be used in COPY."))
		}
		return isGenerated(table.Columns[i])
	})
}
