package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// cte is an entry of a WITH clause.
type cte struct {
	syntax *parse.CTE
	// position is its place in the clause.
	position int
	// scope is that in which its query stands, and fences are those around it.
	scope  *scope
	fences []string
	rows   relation
	size   int
	// repeats counts the readers for which it has been bound again.
	repeats int
	// A correlated one reads columns of a query around it. It is bound again for
	// each reader; any other is computed once for the whole statement.
	correlated, volatile bool
	readers              []*plan.Node
	// recursion is set while its query is being bound.
	recursion *recursion
	// recurses says that it reads itself, and repeated that a reader runs in each
	// round of a recursion.
	recurses, repeated bool
}

// with returns the scope of a query that has a WITH clause.
func (b *binder) with(outer *scope, entries []*parse.CTE) *scope {
	if len(entries) == 0 {
		return outer
	}
	if len(b.ctes)+len(entries) > maxCTEs {
		panic(tooComplex("A statement can have at most %d WITH queries.", maxCTEs))
	}
	clause, named := b.open(outer), make(map[string]*cte, len(entries))
	s := clause
	ctes := make([]*cte, len(entries))
	for i, entry := range entries {
		if named[entry.Name] != nil {
			panic(errorAt(entry, pgerr.DuplicateAlias, `WITH query name "%s" specified more than once`, entry.Name))
		}
		ctes[i] = &cte{syntax: entry, position: i, scope: s, fences: slices.Clone(b.fences)}
		named[entry.Name] = ctes[i]
		s = &scope{parent: clause, level: clause.level, ctes: named, visible: i + 1}
	}
	for _, c := range ctes {
		if c.syntax.Recursive {
			c.scope = s
		}
	}
	for _, c := range ctes {
		b.define(c)
	}
	return s
}

// define binds an entry, unless an earlier one of a WITH RECURSIVE has needed it.
func (b *binder) define(c *cte) {
	if c.rows.node != nil {
		return
	}
	before, mark := b.tally, len(b.refs)
	c.rows = b.cteRows(c)
	c.size = b.tally.exprs - before.exprs + 1
	c.correlated, c.volatile = len(b.refs) > mark, b.tally.volatiles > before.volatiles
	b.ctes = append(b.ctes, c)
}

func (b *binder) cteRows(c *cte) relation {
	fences, outer, mark := b.fences, b.recursion, len(b.refs)
	c.recursion = &recursion{cte: c, outer: outer}
	b.fences, b.recursion = slices.Clip(c.fences), c.recursion
	r := lockingAs(b, nil, func() relation { return b.settled(b.query(c.scope, c.syntax.Query)) })
	b.refs = append(b.refs[:mark], slices.DeleteFunc(b.refs[mark:], func(r reference) bool { return r.column.ID == c.recursion.round })...)
	b.fences, b.recursion, c.recursion = fences, outer, nil
	if !c.recurses && (c.syntax.Search != nil || c.syntax.Cycle != nil) {
		panic(errorAt(c.syntax, pgerr.SyntaxError, "WITH query is not recursive"))
	}
	r.fields = c.named(r.fields)
	return r
}

func (c *cte) named(fields []field) []field {
	if len(c.syntax.Columns) > len(fields) {
		panic(errorAt(c.syntax, pgerr.InvalidColumnReference, `WITH query "%s" has %d columns available but %d columns specified`,
			c.syntax.Name, len(fields), len(c.syntax.Columns)))
	}
	return renamed(fields, c.syntax.Columns)
}

func (s *scope) findCTE(name parse.TableName) *cte {
	for ; s != nil && name.Schema == ""; s = s.parent {
		if c := s.ctes[name.Name]; c != nil && c.position < s.visible {
			return c
		}
	}
	return nil
}

func (b *binder) readCTE(s *scope, c *cte, at place, alias string) relation {
	if c.recursion != nil {
		return b.readPrevious(s, c.recursion, at, alias)
	}
	b.define(c)
	again := c.syntax.NotMaterialized || c.isWorthRepeating() && !b.recursion.repeats()
	if !c.correlated && (!again || c.volatile || c.recurses || len(c.readers) == 0) {
		c.repeated = c.repeated || b.recursion.repeats()
		r := relation{fields: b.copies(alias, c.rows.fields)}
		r.node = plan.NewNode(&plan.Shared{Name: c.syntax.Name, Columns: r.ids()})
		c.readers = append(c.readers, r.node)
		return r
	}
	if c.volatile && len(c.readers) > 0 {
		panic(unsupported(at, "reading a correlated, volatile WITH query twice"))
	}
	// Binding a query again costs much more than sharing an expression.
	const weight = 8
	b.repeat(weight*c.size, at)
	c.repeats++
	r := b.cteRows(c)
	if c.correlated {
		c.readers = append(c.readers, r.node)
	}
	return r
}

// placeCTEs puts each CTE that has one reader in its place, and the others above root.
func (b *binder) placeCTEs(root *plan.Node) *plan.Node {
	for i, c := range slices.Backward(b.ctes) {
		switch {
		case c.correlated || len(c.readers) == 0:
		case len(c.readers) == 1 && c.isInlined():
			c.inline()
		default:
			for _, reader := range c.readers {
				reader.Op.(*plan.Shared).ID = i + 1
			}
			root = plan.NewNode(&plan.With{ID: i + 1, Name: c.syntax.Name, Columns: c.rows.ids()}, root, c.rows.node)
		}
	}
	return root
}

// isInlined reports whether the only reader computes the rows itself. That of a
// recursion does if it can, so that it may stop one that has no end.
func (c *cte) isInlined() bool {
	if c.recurses {
		return !c.repeated
	}
	return !c.volatile && !c.syntax.Materialized
}

func (c *cte) inline() {
	reader := c.readers[0]
	reader.Op, reader.Inputs = renaming(reader.Op.(*plan.Shared).Columns, c.rows.fields), []*plan.Node{c.rows.node}
}
