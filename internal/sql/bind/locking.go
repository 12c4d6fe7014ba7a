package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// lockingAs runs bind for what a clause locks, or with nil for what none does.
func lockingAs[T any](b *binder, clause *parse.Locking, bind func() T) T {
	outer := b.locking
	b.locking = clause
	result := bind()
	b.locking = outer
	return result
}

// lockingOf returns the clause that locks a FROM item of a level, or nil.
func (b *binder) lockingOf(l *level, name string) *parse.Locking {
	found := b.locking
	for i, clause := range l.locking {
		applies := clause.Of == nil || slices.ContainsFunc(clause.Of, func(of parse.Ident) bool { return of.Name == name })
		if applies && (found == nil || clause.NoWait) {
			found = &l.locking[i]
		}
	}
	return found
}

// lock notes that a relation is read under a locking clause, if it is.
func (b *binder) lock(a *access) {
	switch {
	case b.locking == nil:
		return
	case b.frame.draft != nil:
		panic(unsupported(b.locking, b.locking.Clause+" in a view or a policy"))
	case b.isSystem(a.table):
		panic(unsupported(b.locking, b.locking.Clause+" of a system relation"))
	case a.table.View == nil:
		b.locks = append(b.locks, plan.Lock{Table: a.table, Clause: b.locking.Clause, NoWait: b.locking.NoWait})
	}
	a.needs |= catalog.Update
}

// checkLocking fails unless each row of a query that locks comes of single rows of tables.
func (b *binder) checkLocking(s *scope, body *parse.Select) {
	l := s.level
	for _, clause := range l.locking {
		for _, of := range clause.Of {
			if !slices.ContainsFunc(l.ranges, func(r *rangeVar) bool { return r.name == of.Name }) {
				panic(errorAt(of, pgerr.UndefinedTable, `relation "%s" in %s clause not found in FROM clause`, of.Name, clause.Clause))
			}
		}
	}
	b.refuseLocking(l, body.Distinct || body.DistinctOn != nil, "DISTINCT clause")
	b.refuseLocking(l, body.GroupBy != nil, "GROUP BY clause")
	b.refuseLocking(l, body.Having != nil, "HAVING clause")
	b.refuseLocking(l, l.aggregations != nil, "aggregate functions")
	b.refuseLocking(l, l.windows.calls != nil, "window functions")
	b.refuseLocking(l, l.sets != nil, "set-returning functions in the target list")
}

func (b *binder) refuseLocking(l *level, has bool, construct string) {
	clause := b.locking
	if len(l.locking) > 0 {
		clause = &l.locking[0]
	}
	if has && clause != nil {
		panic(pgerr.New(pgerr.FeatureNotSupported, "%s is not allowed with %s", clause.Clause, construct))
	}
}
