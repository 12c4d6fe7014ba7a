package bind

import (
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// step is a part of an expression that takes an operator of its own, under the
// one that holds the expression: a set-returning call, or a volatile value that is read more
// than once. The expression reads it as a column.
type step struct {
	// set is nil for a value.
	set   *set
	value plan.Expr
	at    place
}

// operands returns the places of the expressions that s reads.
func (s *step) operands() (places []*plan.Expr) {
	if s.set == nil {
		return []*plan.Expr{&s.value}
	}
	for i := range s.set.Args {
		places = append(places, &s.set.Args[i])
	}
	return places
}

// supply returns input with the steps that e reads and that have no place yet.
func (b *binder) supply(input *plan.Node, e plan.Expr) *plan.Node {
	if len(b.steps) == 0 || e == nil {
		return input
	}
	for id := range plan.ColumnsOf(e).All() {
		input = b.supplyColumn(input, id)
	}
	return input
}

func (b *binder) supplyColumn(input *plan.Node, id plan.ColumnID) *plan.Node {
	s := b.steps[id]
	switch {
	case s == nil:
		return input
	case s.set != nil:
		return b.supplySets(input, exprsOf(s.set.fields))
	}
	delete(b.steps, id)
	return plan.NewNode(&plan.Project{Computed: []plan.Assignment{{ID: id, Expr: s.value}}}, b.supply(input, s.value))
}

// checkSteps fails if a step stands where there are no rows to add it to.
func (b *binder) checkSteps() {
	if len(b.steps) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(b.steps)))
		panic(unsupported(b.steps[first].at, "comparing a volatile value more than once in this clause"))
	}
}

// operand is an expression that the plan may read several times.
type operand struct {
	b      *binder
	scope  *scope
	syntax parse.Expr
	expr   plan.Expr
	size   int
	// fresh is set if each use needs a copy, as a subquery defines columns.
	fresh bool
	used  bool
}

func (b *binder) operand(s *scope, e parse.Expr) *operand { return b.operandBy(s, e, b.expr) }

func (b *binder) operandBy(s *scope, e parse.Expr, bind func(*scope, parse.Expr) plan.Expr) *operand {
	before := b.tally
	o := &operand{b: b, scope: s, syntax: e, expr: bind(s, e)}
	o.size, o.fresh = b.tally.exprs-before.exprs, b.tally.subqueries > before.subqueries
	return o
}

// once makes all uses of a volatile operand see one value for a row.
func (o *operand) once() *operand {
	if plan.IsVolatile(o.expr) {
		column := o.b.newField("", "", o.expr.Type(), o.syntax)
		o.b.steps[column.id()] = &step{value: o.expr, at: o.syntax}
		o.expr, o.size, o.fresh = column.expr, 1, false
	}
	return o
}

func (o *operand) use() plan.Expr {
	if !o.used {
		o.used = true
		return o.expr
	}
	// A lone column or constant cannot multiply, so it is free.
	o.b.repeat(o.size-1, o.syntax)
	if o.fresh {
		return o.b.expr(o.scope, o.syntax)
	}
	o.b.tally.exprs += o.size
	return o.expr
}
