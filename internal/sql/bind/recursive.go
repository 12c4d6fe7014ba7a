package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// recursion is an entry of a WITH clause while its query is being bound.
type recursion struct {
	*cte
	outer *recursion
	// round is set, and fields describe the rows, once the first term of its UNION is bound.
	round  plan.ColumnID
	fields []field
	// trail holds the columns that SEARCH and CYCLE add, and parent those as it reads itself.
	trail, parent []field
	// at is where it reads itself, if it does, and reader the query that has that in its FROM.
	at     place
	reader *level
}

// repeats reports whether what is being bound may run in each round of a recursion.
func (r *recursion) repeats() bool { return r != nil && (r.round != 0 || r.outer.repeats()) }

// owns reports whether a set operation is the UNION by which the entry may recurse.
func (r *recursion) owns(op *parse.SetOp) bool {
	return r != nil && r.syntax.Recursive && r.syntax.Query.Body == op && op.Kind == parse.Union
}

// fenced runs bind within a construct from which no recursion around it can be read.
func fenced[T any](b *binder, construct string, isFence bool, bind func() T) T {
	if !isFence {
		return bind()
	}
	b.fences = append(b.fences, construct)
	result := bind()
	b.fences = b.fences[:len(b.fences)-1]
	return result
}

// recursiveUnion binds the UNION of an entry that may read itself.
func (b *binder) recursiveUnion(outer *scope, r *recursion, op *parse.SetOp) relation {
	first := b.query(outer, op.Left)
	r.round = b.newField("", "round", types.Of(types.Int8), op.Left).id()
	for _, f := range first.fields {
		t := f.expr.Type()
		if t.Kind == types.Unknown {
			t = types.Of(types.Text)
		}
		r.fields = append(r.fields, b.newField(r.syntax.Name, f.name, t, f.at))
	}
	r.trail = b.copies(r.syntax.Name, b.trail(r, r.named(r.fields), nil))
	next := b.query(outer, op.Right)
	if r.recurses = r.at != nil; !r.recurses {
		return b.combine(op, [2]relation{first, next})
	}
	r.check()
	r.checkTrail(op.Right, outer.level.depth+1)
	sides := [2]relation{b.settled(first), next}
	result := b.align(op, &sides)
	for i, f := range result.fields {
		if t := r.fields[i].expr.Type(); t != f.expr.Type() {
			panic(errorAt(f.at, pgerr.DatatypeMismatch, `recursive query "%s" column %d has type %s in non-recursive term but type %s overall`,
				r.syntax.Name, i+1, t, f.expr.Type()).WithHint("Cast the output of the non-recursive term to the correct type."))
		}
	}
	sides = [2]relation{b.withTrail(r, sides[0], nil), b.withTrail(r, sides[1], r.parent)}
	fields := slices.Concat(r.fields, r.trail)
	union := &plan.Recursive{
		Name: r.syntax.Name, Round: r.round, Columns: idsOf(fields), Sources: [2][]plan.ColumnID{sides[0].ids(), sides[1].ids()},
	}
	if !op.All {
		b.keyRecursion(union, fields, &sides)
	}
	return relation{node: plan.NewNode(union, sides[0].node, sides[1].node), fields: fields}
}

// keyRecursion makes a union drop repeated rows. A value that has a key is compared
// by that, which becomes a column after the others.
func (b *binder) keyRecursion(union *plan.Recursive, fields []field, sides *[2]relation) {
	for i, side := range sides {
		keys := b.mapped(side, func(_ int, f field) plan.Expr { return b.equalityKeyed(f.at, f.expr) })
		sides[i].node = keys.node
		for n, key := range keys.fields {
			if key.id() != side.fields[n].id() {
				union.Sources[i] = append(union.Sources[i], key.id())
			}
		}
	}
	for _, f := range fields {
		if f.expr.Type().HasEqualityKey() {
			f = b.newField("", "key", b.equalityKeyed(f.at, f.expr).Type(), f.at)
			union.Columns = append(union.Columns, f.id())
		}
		union.Distinct = append(union.Distinct, f.id())
	}
}

// check refuses the clauses that a query which reads itself cannot have.
func (r *recursion) check() {
	switch q := r.syntax.Query; {
	case q.OrderBy != nil:
		panic(errorAt(start(q.OrderBy[0].Expr), pgerr.FeatureNotSupported, "ORDER BY in a recursive query is not implemented"))
	case q.Skip != nil:
		panic(errorAt(start(q.Skip), pgerr.FeatureNotSupported, "OFFSET in a recursive query is not implemented"))
	case q.Limit != nil:
		panic(errorAt(start(q.Limit), pgerr.FeatureNotSupported, "LIMIT in a recursive query is not implemented"))
	case len(r.fields) == 0:
		panic(unsupported(r.syntax, "a recursive query with no columns"))
	case len(r.reader.aggregations) > 0:
		panic(errorAt(r.at, pgerr.InvalidRecursion, "aggregate functions are not allowed in a recursive query's recursive term"))
	}
}

// readPrevious binds a reference to an entry from within its own query.
func (b *binder) readPrevious(s *scope, r *recursion, at place, alias string) relation {
	b.checkReference(r, at)
	r.at, r.reader = at, s.level
	b.refer(r.scope.level, nil, r.round, at)
	rows := relation{fields: b.copies(alias, r.named(r.fields))}
	r.parent = b.copies(alias, r.trail)
	columns := idsOf(slices.Concat(rows.fields, r.parent))
	rows.node = b.acyclic(r, plan.NewNode(&plan.Previous{Name: r.syntax.Name, Round: r.round, Columns: columns}))
	return rows
}

func (b *binder) checkReference(r *recursion, at place) {
	for inner := b.recursion; inner != r; inner = inner.outer {
		if inner.scope == r.scope {
			panic(errorAt(r.syntax, pgerr.FeatureNotSupported, "mutual recursion between WITH items is not implemented"))
		}
	}
	var where string
	switch union, _ := r.syntax.Query.Body.(*parse.SetOp); {
	case union == nil || !r.owns(union):
		panic(errorAt(r.syntax, pgerr.InvalidRecursion,
			`recursive query "%s" does not have the form non-recursive-term UNION [ALL] recursive-term`, r.syntax.Name))
	case r.round == 0:
		where = "within its non-recursive term"
	case len(b.fences) > len(r.fences):
		where = "within " + b.fences[len(r.fences)]
	case r.at != nil && r.at.Offset() != at.Offset():
		where = "more than once"
	default:
		return
	}
	panic(errorAt(at, pgerr.InvalidRecursion, `recursive reference to query "%s" must not appear %s`, r.syntax.Name, where))
}
