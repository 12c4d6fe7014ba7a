package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// SEARCH and CYCLE add columns to a recursion. Each row's follow from those of the
// row that it came of, which pass unseen through the second term.

var recordList = types.Of(types.Record.Array())

// trail returns the added columns for rows with the given fields. The first term has no parent.
func (b *binder) trail(r *recursion, fields, parent []field) (added []field) {
	from := func(origin plan.Expr) plan.Expr {
		if parent == nil {
			return origin
		}
		return parent[len(added)].expr
	}
	add := func(name parse.Ident, e plan.Expr) {
		if slices.ContainsFunc(slices.Concat(fields, added), func(f field) bool { return f.name == name.Name }) {
			panic(errorAt(name, pgerr.SyntaxError, `column name "%s" already used in WITH query column list`, name.Name))
		}
		added = append(added, field{name: name.Name, expr: e, at: name})
	}
	noPath := &plan.Const{Value: types.ArrayValue(types.Record), Of: recordList}
	if s := r.syntax.Search; s != nil && s.DepthFirst {
		add(s.Set, b.apply(s, "array_append", from(noPath), b.recordOf(b.chosen(s, "search", s.By, fields))))
	} else if s != nil {
		depth := field{name: "*DEPTH*", expr: bigint(0)}
		if parent != nil {
			depth.expr = b.apply(s, "+", b.invoke(function.RecordField, []plan.Expr{from(nil), bigint(0)}, depth.expr.Type()), one)
		}
		add(s.Set, b.recordOf(append([]field{depth}, b.chosen(s, "search", s.By, fields)...)))
	}
	if c := r.syntax.Cycle; c != nil {
		row, path := b.recordOf(b.chosen(c, "cycle", c.By, fields)), plan.Expr(noPath)
		if parent != nil {
			path = parent[len(parent)-1].expr
		}
		to, otherwise := b.cycleMarks(c)
		add(c.Mark, ifElse(notNull(b.apply(c, "array_position", path, row)), to, otherwise))
		add(c.Path, b.apply(c, "array_append", path, row))
	}
	return added
}

func (b *binder) cycleMarks(c *parse.Cycle) (to, otherwise plan.Expr) {
	s := b.open(nil)
	marks := within(s, "CYCLE", func() []field { return []field{b.field(s, c.To), b.field(s, c.Default)} })
	values, _ := b.unify("CYCLE", marks)
	return values[0], values[1]
}

// chosen returns the fields that a clause names.
func (b *binder) chosen(at place, clause string, names []parse.Ident, fields []field) (chosen []field) {
	for _, name := range names {
		named := func(f field) bool { return f.name == name.Name }
		i := slices.IndexFunc(fields, named)
		if i < 0 {
			panic(errorAt(at, pgerr.SyntaxError, `%s column "%s" not in WITH query column list`, clause, name.Name))
		}
		if slices.ContainsFunc(chosen, named) {
			panic(errorAt(at, pgerr.DuplicateColumn, `%s column "%s" specified more than once`, clause, name.Name))
		}
		b.equalityKeyed(name, fields[i].expr)
		chosen = append(chosen, fields[i])
	}
	return chosen
}

// withTrail returns a term with the added columns.
func (b *binder) withTrail(r *recursion, term relation, parent []field) relation {
	named := r.named(r.fields)
	for i, f := range term.fields {
		named[i].expr = f.expr
	}
	term.fields = slices.Concat(term.fields, b.trail(r, named, parent))
	return b.settled(term)
}

// acyclic keeps the rows of the last round that close no cycle.
func (b *binder) acyclic(r *recursion, previous *plan.Node) *plan.Node {
	c := r.syntax.Cycle
	if c == nil {
		return previous
	}
	to, _ := b.cycleMarks(c)
	return b.filter(previous, b.compare(c, plan.Ne, r.parent[len(r.parent)-2].expr, to))
}

// checkTrail fails unless the added columns can pass through the second term.
func (r *recursion) checkTrail(term *parse.Query, depth int) {
	body, ok := term.Body.(*parse.Select)
	switch {
	case len(r.trail) == 0:
	case !ok:
		panic(pgerr.New(pgerr.SyntaxError, "with a SEARCH or CYCLE clause, the right side of the UNION must be a SELECT"))
	case r.reader.depth != depth:
		panic(pgerr.New(pgerr.FeatureNotSupported,
			`with a SEARCH or CYCLE clause, the recursive reference to WITH query "%s" must be at the top level of its right-hand SELECT`, r.syntax.Name))
	case body.Distinct || body.GroupBy != nil || body.Having != nil || term.With != nil:
		panic(unsupported(term, "SEARCH or CYCLE with DISTINCT, grouping or WITH in the recursive term"))
	}
}
