package bind

import (
	"cmp"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// scan binds the rows of a table or a view that the text's role may see.
func (b *binder) scan(depth int, item *parse.TableRef) (*plan.Node, *rangeVar) {
	schema, a := b.resolve(item.Table)
	a.syntax, a.needs = item, catalog.Select
	b.trace.table(a)
	b.lock(a)
	name := cmp.Or(item.Alias.Name, a.table.Name)
	var rows relation
	if a.table.View != nil && b.trace == nil {
		rows = b.viewRows(depth, a.table)
	} else {
		stored := b.tableRange(a.table, name, item.Table)
		rows = relation{node: scanOf(stored), fields: stored.fields}
		if a.table.Sequence != nil {
			rows.node = b.sequenceRow(stored)
		} else if b.isSystem(a.table) {
			// Other nodes know only how far a sequence has reserved.
			b.NeedsWriter = b.NeedsWriter || a.table.Name == "pg_sequences"
			rows.node = plan.NewNode(&plan.SystemScan{Table: a.table, Columns: idsOf(stored.row)})
		}
	}
	v := a.expose(item.Table.Name, rows.fields)
	if v.schema = schema; a.isSecured() {
		rows.node = b.behind(rows.node, b.policies(a, rows.fields, a.needs, false))
	}
	return rows.node, v
}

// resolve finds the table or view that a name stands for, and the name that its
// schema has to the text.
func (b *binder) resolve(name parse.TableName) (string, *access) {
	if b.frame.kept == nil {
		if schema, table := b.systemTable(name); table != nil {
			return schema, b.access(table, nil)
		}
		schema, table := b.relation(name)
		return schema.Name, b.access(table, nil)
	}
	if reference := b.frame.reference(name.Pos); reference != nil {
		if schema := b.Catalog.Schemas[reference.Schema]; schema != nil && schema.Temporary && schema.Name != b.Temporary {
			panic(pgerr.New(pgerr.FeatureNotSupported, "cannot access temporary tables of other sessions"))
		}
		if table := b.referent(reference); table != nil {
			return reference.Schema, b.access(table, reference)
		}
	}
	panic(pgerr.Internal("the catalog has lost relation %q", name))
}

// viewRows binds a view's query, which can name nothing of its reader's.
func (b *binder) viewRows(depth int, table *catalog.Table) (rows relation) {
	b.checkViews()
	if b.frame.isWithin(table) {
		panic(viewCycle(table))
	}
	f := frame{table: table, kept: &table.View.Query, role: b.viewRole(table), where: `view "` + table.Name + `"`}
	b.inFrame(f, func(syntax parse.Expr) {
		rows = b.settled(b.query(&scope{level: &level{depth: depth}}, syntax.(*parse.Query)))
	})
	if table.View.Barrier {
		rows.node = plan.NewNode(&plan.Barrier{}, rows.node)
	}
	return rows
}

func (e *Env) checkViews() {
	if e.ViewsOff {
		panic(pgerr.New(pgerr.ObjectNotInPrerequisiteState, `views are disabled by the setting "enable_views"`).
			WithHint("A superuser can run ALTER SYSTEM SET enable_views = on."))
	}
}

// tableRange returns new columns for a row of a table.
func (b *binder) tableRange(table *catalog.Table, name string, at place) *rangeVar {
	v := newRange(name, make([]field, len(table.Columns)))
	v.table, v.row = table, v.fields
	for i, c := range table.Columns {
		v.fields[i] = b.newField(name, c.Name, c.Type, at)
	}
	return v
}

func scanOf(v *rangeVar) *plan.Node {
	return plan.NewNode(&plan.Scan{Table: v.table, Alias: v.name, Columns: idsOf(v.row)})
}
