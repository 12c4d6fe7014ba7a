package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

func (b *binder) setOperation(outer *scope, op *parse.SetOp) relation {
	if b.recursion.owns(op) {
		return b.recursiveUnion(outer, b.recursion, op)
	}
	side := func(q *parse.Query, isFence bool) relation {
		return fenced(b, string(op.Kind), isFence, func() relation { return b.query(outer, q) })
	}
	counts := op.All && op.Kind != parse.Union
	return b.combine(op, [2]relation{side(op.Left, counts), side(op.Right, counts || op.Kind == parse.Except)})
}

// align converts both sides to common types, and returns new columns that have those.
func (b *binder) align(op *parse.SetOp, sides *[2]relation) relation {
	if len(sides[0].fields) != len(sides[1].fields) {
		var at place = op.Right
		if len(sides[1].fields) > 0 {
			at = sides[1].fields[0].at
		}
		panic(errorAt(at, pgerr.SyntaxError, "each %s query must have the same number of columns", op.Kind))
	}
	var r relation
	for i, left := range sides[0].fields {
		t := b.commonType(string(op.Kind), []field{left, sides[1].fields[i]})
		r.fields = append(r.fields, b.newField("", left.name, t, left.at))
		b.noteShape(r.fields[i], &plan.Coalesce{Args: []plan.Expr{left.expr, sides[1].fields[i].expr}, Of: t})
	}
	for i, side := range sides {
		sides[i] = b.mapped(side, func(i int, f field) plan.Expr { return b.coerce(f.expr, r.fields[i].expr.Type()) })
	}
	return r
}

func (b *binder) combine(op *parse.SetOp, sides [2]relation) relation {
	r := b.align(op, &sides)
	if op.Kind != parse.Union {
		for _, f := range r.fields {
			b.equalityKeyed(f.at, f.expr)
		}
		sources := [2][]plan.ColumnID{sides[0].ids(), sides[1].ids()}
		set := &plan.SetOp{Except: op.Kind == parse.Except, All: op.All, Columns: r.ids(), Sources: sources}
		r.node = plan.NewNode(set, sides[0].node, sides[1].node)
		return r
	}
	if r.node = unionAll(r.ids(), sides[:]); op.All {
		return r
	}
	return b.distinct(r)
}

// unionAll appends some relations, and keeps a chain of unions flat.
func unionAll(columns []plan.ColumnID, inputs []relation) *plan.Node {
	op := &plan.UnionAll{Columns: columns}
	node := plan.NewNode(op)
	for i, input := range inputs {
		if first, ok := input.node.Op.(*plan.UnionAll); ok && i == 0 && slices.Equal(first.Columns, input.ids()) {
			op.Sources, node.Inputs = first.Sources, input.node.Inputs
			continue
		}
		op.Sources, node.Inputs = append(op.Sources, input.ids()), append(node.Inputs, input.node)
	}
	return node
}
