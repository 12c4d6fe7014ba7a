package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// source is a bound FROM item, with the names that it brings into view.
type source struct {
	node   *plan.Node
	ranges []*rangeVar
}

// fields returns the columns of the whole item.
func (s source) fields() []field { return s.ranges[len(s.ranges)-1].fields }

// from binds a FROM clause, and brings its items into view in s.
func (b *binder) from(s *scope, items []parse.FromItem) *plan.Node {
	if len(items) == 0 {
		return unit()
	}
	var all source
	for _, item := range items {
		mark := len(b.refs)
		next := within(s, "FROM clause of their own query level", func() source {
			return b.fromItem(s.seeing(all.ranges), item)
		})
		checkNames(all.ranges, next.ranges)
		if all.node != nil {
			next.node = joinNodes(&plan.Join{Lateral: b.reads(mark, all.ranges) != nil}, all.node, next.node)
		}
		all = source{node: next.node, ranges: append(all.ranges, next.ranges...)}
	}
	s.ranges = all.ranges
	return all.node
}

// fromItem binds an item; s sees those that it may read laterally.
func (b *binder) fromItem(s *scope, item parse.FromItem) source {
	var r relation
	var v *rangeVar
	var alias parse.Alias
	switch item := item.(type) {
	case *parse.Join:
		return b.join(s, item)
	case *parse.TableRef:
		alias = item.Alias
		if c := s.findCTE(item.Table); c != nil {
			r = b.readCTE(s, c, item.Table, cmp.Or(alias.Name, c.syntax.Name))
			v = newRange(c.syntax.Name, r.fields)
		} else {
			r.node = lockingAs(b, b.lockingOf(s.level, cmp.Or(alias.Name, item.Table.Name)), func() (node *plan.Node) {
				node, v = b.scan(s.level.depth, item)
				return node
			})
		}
		r.node = b.sampled(s, item, v, r.node)
	case *parse.DerivedTable:
		visible := s
		if !item.Lateral {
			visible = s.seeing(nil)
		}
		r = lockingAs(b, b.lockingOf(s.level, item.Alias.Name), func() relation { return b.settled(b.query(visible, item.Query)) })
		v, alias = newRange("", r.fields), item.Alias
	case *parse.FunctionTable:
		var name string
		r, name = b.functionTable(s, item)
		v, alias = newRange(name, r.fields), item.Alias
		v.scalar = len(r.fields) == 1 && item.Calls[0].Definitions == nil
	}
	if len(s.level.ranges) == maxJoined {
		panic(tooComplex("A query can join at most %d tables.", maxJoined))
	}
	v.rename(alias)
	b.addRelation(s, v.name, r.node)
	s.level.ranges = append(s.level.ranges, v)
	return source{node: r.node, ranges: []*rangeVar{v}}
}

// sampled returns the rows of an item that its TABLESAMPLE, if it has one, chooses.
func (b *binder) sampled(s *scope, item *parse.TableRef, v *rangeVar, rows *plan.Node) *plan.Node {
	if item.Sample == nil {
		return rows
	}
	if v.table == nil || v.table.View != nil {
		panic(errorAt(item.Table, pgerr.FeatureNotSupported, "TABLESAMPLE clause can only be applied to tables and materialized views"))
	}
	percent := within(s, "functions in FROM", func() plan.Expr {
		return b.argument("TABLESAMPLE", b.expr(s, item.Sample), types.Float4, item.Sample)
	})
	return b.filter(rows, b.invoke(function.Sampled, []plan.Expr{percent}, plan.Boolean))
}

func (r *rangeVar) rename(alias parse.Alias) {
	if alias.Name == "" {
		return
	}
	if len(alias.Columns) > len(r.fields) {
		panic(pgerr.New(pgerr.InvalidColumnReference, `table "%s" has %d columns available but %d columns specified`,
			alias.Name, len(r.fields), len(alias.Columns)))
	}
	r.name, r.schema, r.fields = alias.Name, "", renamed(r.fields, alias.Columns)
}

func renamed(fields []field, names []parse.Ident) []field {
	fields = slices.Clone(fields)
	for i, name := range names {
		fields[i].name = name.Name
	}
	return fields
}

// checkNames lets two items share a name only if they are tables of different schemas.
func checkNames(left, right []*rangeVar) {
	for _, r := range right {
		for _, l := range left {
			if r.name != "" && r.name == l.name && (r.schema == "" || l.schema == "" || r.schema == l.schema) {
				panic(pgerr.New(pgerr.DuplicateAlias, `table name "%s" specified more than once`, r.name))
			}
		}
	}
}

// reads returns the first reference since mark to one of some items, or nil.
func (b *binder) reads(mark int, ranges []*rangeVar) *reference {
	for i, ref := range b.refs[mark:] {
		if slices.ContainsFunc(ranges, func(r *rangeVar) bool { return r.origin == ref.from }) {
			return &b.refs[mark+i]
		}
	}
	return nil
}
