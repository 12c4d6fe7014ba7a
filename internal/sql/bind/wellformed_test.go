package bind

import (
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/sql/plan"
)

// checker verifies what every reader of a logical plan assumes: each column is
// defined once, and is read only where it is in view.
type checker struct {
	t       *testing.T
	text    string
	defined plan.ColumnSet
}

func checkPlan(t *testing.T, text string, q *plan.Query) {
	c := &checker{t: t, text: text}
	out := c.node(q.Root, plan.ColumnSet{})
	for _, column := range q.Result {
		c.need(out, column.ID)
	}
}

// checkWrite also checks what each expression beside the source may read.
func checkWrite(t *testing.T, text string, w *plan.Write) {
	checkPlan(t, text, w.Source)
	var ids []plan.ColumnID
	for i, column := range w.Source.Result {
		if ids = append(ids, column.ID); w.Command != plan.DeleteCommand && i < len(w.Table.Columns) && column.Type != w.Table.Columns[i].Type {
			t.Errorf("%s: column %d is of type %s", text, i, column.Type)
		}
	}
	c, result := &checker{t: t, text: text}, plan.SetOf(ids...)
	if conflict := w.OnConflict; conflict != nil && conflict.Set != nil {
		rest := plan.SetOf(ids[len(conflict.Excluded):]...)
		c.exprs(rest.With(conflict.Existing...).With(conflict.Excluded...), slices.Concat(conflict.Set, conflict.Where)...)
		result = result.With(conflict.Existing...)
	}
	for _, r := range w.Returning {
		c.exprs(result, r.Expr)
	}
	for _, check := range w.Checks.List {
		c.exprs(plan.SetOf(w.Checks.Row...), check.Violated)
	}
}

func (c *checker) need(have plan.ColumnSet, ids ...plan.ColumnID) plan.ColumnSet {
	if !plan.SetOf(ids...).SubsetOf(have) {
		c.t.Errorf("%s: reads %v, but has only %v", c.text, ids, have.List())
	}
	return plan.SetOf(ids...)
}

func (c *checker) define(ids ...plan.ColumnID) plan.ColumnSet {
	if c.defined.Intersects(plan.SetOf(ids...)) {
		c.t.Errorf("%s: defines %v twice", c.text, ids)
	}
	c.defined = c.defined.With(ids...)
	return plan.SetOf(ids...)
}

func (c *checker) exprs(have plan.ColumnSet, exprs ...plan.Expr) {
	for _, e := range exprs {
		switch e := e.(type) {
		case *literal:
			c.t.Errorf("%s: a literal has no type", c.text)
		case *plan.Column:
			c.need(have, e.ID)
		case *plan.Subquery:
			c.exprs(have.Union(c.node(e.Input, have)), e.Value)
		default:
			c.exprs(have, plan.Operands(e)...)
		}
	}
}

// node returns the columns that n yields.
func (c *checker) node(n *plan.Node, outer plan.ColumnSet) (in plan.ColumnSet) {
	var inputs []plan.ColumnSet
	for _, input := range n.Inputs {
		visible := outer
		if join, ok := n.Op.(*plan.Join); ok && join.Lateral {
			visible = outer.Union(in)
		}
		inputs = append(inputs, c.node(input, visible))
		in = in.Union(inputs[len(inputs)-1])
	}
	all := in.Union(outer)
	switch op := n.Op.(type) {
	case *plan.Scan:
		return c.define(op.Columns...)
	case *plan.Shared:
		return c.define(op.Columns...)
	case *plan.Values:
		c.exprs(all, slices.Concat(op.Rows...)...)
		return c.define(op.Columns...)
	case *plan.Expand:
		c.exprs(all, op.Args()...)
		return in.Union(c.define(op.Columns()...))
	case *plan.Filter:
		c.exprs(all, op.Conditions...)
	case *plan.Join:
		c.exprs(all, op.On...)
	case *plan.Project:
		for _, a := range op.Computed {
			c.exprs(all, a.Expr)
			in = in.Union(c.define(a.ID))
		}
	case *plan.Aggregate:
		in = c.need(in, slices.Concat(op.Keys, op.Carried)...)
		for _, a := range op.Aggregates {
			c.exprs(all, append(slices.Clip(a.Args), a.Filter)...)
			in = in.Union(c.define(a.ID))
		}
	case *plan.Sort:
		for _, key := range op.Keys {
			c.need(in, key.Column)
		}
	case *plan.Window:
		c.exprs(all, plan.Expressions(op)...)
		c.need(in, plan.ColumnsOfOrder(op.OrderBy).With(op.PartitionBy...).List()...)
		return in.Union(c.define(op.Columns()...))
	case *plan.Limit:
		c.exprs(plan.ColumnSet{}, op.Count, op.Offset)
		c.need(in, op.PartitionBy...)
	case *plan.UnionAll:
		return c.combine(inputs, op.Sources, op.Columns)
	case *plan.SetOp:
		return c.combine(inputs, op.Sources[:], op.Columns)
	case *plan.With:
		c.need(inputs[1], op.Columns...)
		return inputs[0]
	}
	return in
}

func (c *checker) combine(inputs []plan.ColumnSet, sources [][]plan.ColumnID, columns []plan.ColumnID) plan.ColumnSet {
	for i, source := range sources {
		c.need(inputs[i], source...)
	}
	return c.define(columns...)
}

func TestPlansAreWellFormed(t *testing.T) {
	db := testCatalog(t)
	for _, text := range []string{
		"select (select 1) between 0 and 2, nullif((select id), 1), case (select 1) when 1 then 1 when 2 then 2 end from t",
		"select case (random() * 2)::int when 0 then 'a' when 1 then 'b' end, generate_series(1, 3)",
		"select case (random() * n)::int when 0 then 1 when 1 then 2 end from u group by n",
		"select case (random() * n)::int when 0 then 1 when 1 then 2 end, sum(nullif(random(), 0)) from u group by 1",
		"select generate_series(1, count(*)) from u where nullif(random(), 0) > 0.5",
		"select generate_series(1, n), count(*) from u group by 1",
		"insert into k values (generate_series(1, 2), nullif(random(), 1))",
		"values (nullif(random(), 1)), (2)",
		"select (select t.id from u group by t.id order by t.id) from t",
		"select id, id, (select sum(t.id) + count(*) from u) from t group by id",
		"select count(*) in (select id from u) from t",
		"select distinct 'a', 1 from t",
		"select * from t, u join lateral (select t.id + u.id) s on true",
		"select * from t full join u using (id), lateral (select id + 1) s",
		"with a as (table t), b as (select 1 from a, a x) select from b, b y",
		"select 1 union all select 2 union all select 3.5 union all select 4",
	} {
		_, q, err := bindText(db, text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		checkPlan(t, text, q)
	}
}
