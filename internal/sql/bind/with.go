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
	// scope is that in which its query stands.
	scope *scope
	rows  relation
	size  int
	// A correlated one reads columns of a query around it. It is bound again for
	// each reader; any other is computed once for the whole statement.
	correlated, volatile bool
	readers              []*plan.Node
}

// with returns the scope of a query that has a WITH clause.
func (b *binder) with(outer *scope, entries []*parse.CTE) *scope {
	if len(entries) == 0 {
		return outer
	}
	s, seen := b.open(outer), map[string]bool{}
	for _, entry := range entries {
		if seen[entry.Name] {
			panic(errorAt(entry, pgerr.DuplicateAlias, `WITH query name "%s" specified more than once`, entry.Name))
		}
		seen[entry.Name] = true
		c := &cte{syntax: entry, scope: s}
		before, mark := b.tally, len(b.refs)
		c.rows = b.cteRows(c)
		c.size = b.tally.exprs - before.exprs + 1
		c.correlated, c.volatile = len(b.refs) > mark, b.tally.volatiles > before.volatiles
		b.ctes = append(b.ctes, c)
		s = &scope{parent: s, level: s.level, cte: c}
	}
	return s
}

func (b *binder) cteRows(c *cte) relation {
	r := b.settled(b.query(c.scope, c.syntax.Query))
	if len(c.syntax.Columns) > len(r.fields) {
		panic(errorAt(c.syntax, pgerr.InvalidColumnReference, `WITH query "%s" has %d columns available but %d columns specified`,
			c.syntax.Name, len(r.fields), len(c.syntax.Columns)))
	}
	r.fields = renamed(r.fields, c.syntax.Columns)
	return r
}

func (s *scope) findCTE(name parse.TableName) *cte {
	for ; s != nil && name.Schema == ""; s = s.parent {
		if s.cte != nil && s.cte.syntax.Name == name.Name {
			return s.cte
		}
	}
	return nil
}

func (b *binder) readCTE(c *cte, at place, alias string) relation {
	if !c.correlated {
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
	r := b.cteRows(c)
	c.readers = append(c.readers, r.node)
	return r
}

// placeCTEs puts each CTE that has one reader in its place, and the others above root.
func (b *binder) placeCTEs(root *plan.Node) *plan.Node {
	for i, c := range slices.Backward(b.ctes) {
		switch {
		case c.correlated || len(c.readers) == 0:
		case len(c.readers) == 1 && !c.volatile && !c.syntax.Materialized:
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

func (c *cte) inline() {
	reader := c.readers[0]
	reader.Op, reader.Inputs = renaming(reader.Op.(*plan.Shared).Columns, c.rows.fields), []*plan.Node{c.rows.node}
}
