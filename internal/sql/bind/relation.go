package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// maxFields is PostgreSQL's limit on a select list or a row.
const maxFields = 1664

// field is a named value of a row.
type field struct {
	name string
	expr plan.Expr
	at   place
	// use is set for a column of a table or a view, as a FROM item shows it.
	use *use
}

// id returns the column of a field that is one.
func (f field) id() plan.ColumnID { return f.expr.(*plan.Column).ID }

// relation is a bound query. Each field is a column of node, and no two are the
// same one; or it is a literal, whose type the query's reader may yet choose. A
// settled relation has no such literal.
type relation struct {
	node   *plan.Node
	fields []field
}

func (r relation) ids() []plan.ColumnID { return idsOf(r.fields) }

func idsOf(fields []field) []plan.ColumnID {
	ids := make([]plan.ColumnID, len(fields))
	for i, f := range fields {
		ids[i] = f.id()
	}
	return ids
}

func exprsOf(fields []field) []plan.Expr {
	exprs := make([]plan.Expr, len(fields))
	for i, f := range fields {
		exprs[i] = f.expr
	}
	return exprs
}

// renaming defines some columns as copies of others.
func renaming(copies []plan.ColumnID, originals []field) *plan.Project {
	op := &plan.Project{}
	for i, id := range copies {
		op.Computed = append(op.Computed, plan.Assignment{ID: id, Expr: originals[i].expr})
	}
	return op
}

var one = bigint(1)

// unit returns one row of no columns.
func unit() *plan.Node { return plan.NewNode(&plan.Values{Rows: [][]plan.Expr{{}}}) }

func (b *binder) newField(table, name string, t types.Type, at place) field {
	b.widen(1)
	b.newest = b.columns.Add(plan.ColumnInfo{Table: table, Name: name, Type: t})
	return field{name: name, expr: b.columns.Ref(b.newest), at: at}
}

// copies returns new columns like some fields.
func (b *binder) copies(table string, fields []field) []field {
	fresh := make([]field, len(fields))
	for i, f := range fields {
		fresh[i] = b.newField(table, f.name, f.expr.Type(), f.at)
		b.noteShape(fresh[i], f.expr)
	}
	return fresh
}

// projection gathers the columns of one Project.
type projection struct {
	b        *binder
	computed []plan.Assignment
}

// compute returns f as a new column.
func (p *projection) compute(f field) field {
	column := p.b.newField("", f.name, f.expr.Type(), f.at)
	p.b.noteShape(column, f.expr)
	p.computed = append(p.computed, plan.Assignment{ID: column.id(), Expr: f.expr})
	return column
}

// column returns f as a column, which is new unless f is one as it stands.
func (p *projection) column(f field) field {
	if c, ok := f.expr.(*plan.Column); ok && c.Of == p.b.columns.Type(c.ID) {
		return f
	}
	return p.compute(f)
}

func (p *projection) over(input *plan.Node) *plan.Node {
	if len(p.computed) == 0 {
		return input
	}
	for _, a := range p.computed {
		input = p.b.supply(input, a.Expr)
	}
	return plan.NewNode(&plan.Project{Computed: p.computed}, input)
}

// mapped returns the settled relation whose fields are f of those of r.
func (b *binder) mapped(r relation, f func(i int, old field) plan.Expr) relation {
	p := projection{b: b}
	fields := slices.Clone(r.fields)
	for i := range fields {
		fields[i].expr = f(i, fields[i])
		fields[i] = p.column(fields[i])
	}
	return relation{node: p.over(r.node), fields: fields}
}

func (b *binder) settled(r relation) relation {
	return b.mapped(r, func(_ int, f field) plan.Expr { return b.settle(f.expr) })
}

func (b *binder) filter(input *plan.Node, condition plan.Expr) *plan.Node {
	if condition == nil {
		return input
	}
	return plan.NewNode(&plan.Filter{Conditions: conjuncts(condition)}, b.supply(input, condition))
}

func conjuncts(e plan.Expr) []plan.Expr {
	if e == nil {
		return nil
	}
	if and, ok := e.(*plan.And); ok {
		return and.Terms
	}
	return []plan.Expr{e}
}

// uniqueIDs returns the columns of some fields, each once.
func uniqueIDs(fields []field) (ids []plan.ColumnID) {
	for _, f := range fields {
		if !slices.Contains(ids, f.id()) {
			ids = append(ids, f.id())
		}
	}
	return ids
}

func (b *binder) distinct(r relation) relation {
	if len(r.fields) == 0 {
		// An Aggregate with no keys would yield a row even from none.
		return relation{node: plan.NewNode(&plan.Limit{Count: one}, r.node)}
	}
	op := &plan.Aggregate{}
	input, fields := b.groupOn(op, r.node, r.fields)
	return relation{node: plan.NewNode(op, input), fields: fields}
}
