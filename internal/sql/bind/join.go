package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

var joinKinds = [...]plan.JoinKind{
	parse.InnerJoin: plan.InnerJoin, parse.LeftJoin: plan.LeftJoin,
	parse.RightJoin: plan.RightJoin, parse.FullJoin: plan.FullJoin,
}

func (b *binder) join(s *scope, j *parse.Join) source {
	side := func(s *scope, item parse.FromItem, padding parse.JoinKind) source {
		if j.Kind != padding && j.Kind != parse.FullJoin {
			return b.fromItem(s, item)
		}
		return padded(fenced(b, "an outer join", true, func() source { return b.fromItem(s, item) }))
	}
	left := side(s, j.Left, parse.RightJoin)
	mark := len(b.refs)
	right := side(s.seeing(slices.Concat(s.ranges, left.ranges)), j.Right, parse.LeftJoin)
	checkNames(left.ranges, right.ranges)
	lateral := b.reads(mark, left.ranges)
	if lateral != nil && (j.Kind == parse.RightJoin || j.Kind == parse.FullJoin) {
		panic(errorAt(lateral.at, pgerr.InvalidColumnReference, `invalid reference to FROM-clause entry for table "%s"`, lateral.from.name).
			WithDetail("The combining JOIN type must be INNER or LEFT for a LATERAL reference."))
	}

	op := &plan.Join{Kind: joinKinds[j.Kind], Lateral: lateral != nil}
	both := slices.Concat(left.ranges, right.ranges)
	p := projection{b: b}
	merged, rest := b.using(&p, op, usingNames(j, left.fields(), right.fields()), left.fields(), right.fields())
	if j.On != nil {
		on := s.seeing(both)
		op.On = conjuncts(within(on, "JOIN conditions", func() plan.Expr { return b.condition(on, "JOIN/ON", j.On) }))
	}
	node := p.over(joinNodes(op, left.node, right.node))

	whole := newRange("", slices.Concat(merged, rest))
	if len(whole.fields) > maxJoinFields {
		panic(pgerr.New(pgerr.ProgramLimitExceeded, "joins can have at most %d columns", maxJoinFields))
	}
	if j.Alias.Name != "" {
		whole.rename(j.Alias)
		b.addRelation(s, whole.name, node)
		return source{node: node, ranges: []*rangeVar{whole}}
	}
	if j.UsingAlias != "" {
		alias := []*rangeVar{newRange(j.UsingAlias, merged)}
		checkNames(both, alias)
		both = append(both, alias...)
	}
	return source{node: node, ranges: append(onlyQualified(both), whole)}
}

// maxJoinFields is PostgreSQL's limit.
const maxJoinFields = 32767

// onlyQualified returns the items as they are seen from outside a join.
func onlyQualified(ranges []*rangeVar) (named []*rangeVar) {
	for _, r := range ranges {
		if !r.qualified {
			hidden := *r
			hidden.qualified = true
			r = &hidden
		}
		if r.name != "" {
			named = append(named, r)
		}
	}
	return named
}

// joinNodes joins two plans. Functions that read the left rows need no join,
// since they repeat their input.
func joinNodes(op *plan.Join, left, right *plan.Node) *plan.Node {
	expand, ok := right.Op.(*plan.Expand)
	if !ok || !op.Lateral || op.Kind != plan.InnerJoin || !isUnit(right.Inputs[0]) {
		return plan.NewNode(op, left, right)
	}
	node := plan.NewNode(expand, left)
	if op.On != nil {
		node = plan.NewNode(&plan.Filter{Conditions: op.On}, node)
	}
	return node
}

func isUnit(node *plan.Node) bool {
	values, ok := node.Op.(*plan.Values)
	return ok && len(values.Columns) == 0 && len(values.Rows) == 1
}

func usingNames(j *parse.Join, left, right []field) (names []string) {
	for _, name := range j.Using {
		if slices.Contains(names, name.Name) {
			panic(pgerr.New(pgerr.DuplicateColumn, `column name "%s" appears more than once in USING clause`, name.Name))
		}
		names = append(names, name.Name)
	}
	if j.Natural {
		for _, l := range left {
			if slices.ContainsFunc(right, func(r field) bool { return r.name == l.name }) {
				names = append(names, l.name)
			}
		}
	}
	return names
}

// using adds to op an equality for each name. It returns the one column that
// each pair becomes, and the other columns of both sides.
func (b *binder) using(p *projection, op *plan.Join, names []string, left, right []field) (merged, rest []field) {
	for _, name := range names {
		l, r := usingField(name, "left", left), usingField(name, "right", right)
		b.read(l)
		b.read(r)
		op.On = append(op.On, b.compare(nowhere, plan.Eq, l.expr, r.expr))
		t := b.commonType("JOIN/USING", []field{{expr: l.expr, at: nowhere}, {expr: r.expr, at: nowhere}})
		switch {
		case op.Kind == plan.FullJoin:
			l.expr = &plan.Coalesce{Args: []plan.Expr{b.coerce(l.expr, t), b.coerce(r.expr, t)}, Of: t}
		case op.Kind == plan.RightJoin, op.Kind == plan.InnerJoin && l.expr.Type() != t && r.expr.Type() == t:
			l.expr = b.coerce(r.expr, t)
		default:
			l.expr = b.coerce(l.expr, t)
		}
		merged = append(merged, p.column(l))
	}
	return merged, slices.DeleteFunc(slices.Concat(left, right), func(f field) bool { return slices.Contains(names, f.name) })
}

func usingField(name, side string, fields []field) field {
	named := func(f field) bool { return f.name == name }
	i := slices.IndexFunc(fields, named)
	if i < 0 {
		panic(pgerr.New(pgerr.UndefinedColumn, `column "%s" specified in USING clause does not exist in %s table`, name, side))
	}
	if slices.ContainsFunc(fields[i+1:], named) {
		panic(pgerr.New(pgerr.AmbiguousColumn, `common column name "%s" appears more than once in %s table`, name, side))
	}
	return fields[i]
}
