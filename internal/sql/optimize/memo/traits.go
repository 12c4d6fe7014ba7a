package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// traits is what decides where a group can run. A group has those of its inputs.
type traits uint8

const (
	// derived tells a group that has no trait from one that was never asked.
	derived traits = 1 << iota
	readsTable
	// large marks a scan that may be worth spreading.
	large
	// grouped marks an aggregate with keys.
	grouped
	// readsShared keeps a group in one process with its With.
	readsShared
	// bound keeps a group at the broker.
	bound
	// varies marks rows that may differ between two runs on one snapshot.
	varies
)

// canTravel reports whether a group may be a fragment by itself.
func (t traits) canTravel() bool { return t&(bound|readsShared) == 0 }

// traitsOf derives a group's traits from its first member, when they are first needed.
func (m *Memo) traitsOf(g *group) traits {
	if g.traits != 0 {
		return g.traits
	}
	mem := g.members[0]
	g.traits = derived | m.ownTraits(g, mem.op)
	for _, input := range mem.inputs {
		g.traits |= m.traitsOf(input)
	}
	exprs := slices.Concat(plan.Expressions(mem.op), mem.after)
	for _, key := range joinKeys(mem.op) {
		exprs = append(exprs, m.keyExpr(key.Left), m.keyExpr(key.Right))
	}
	if g.partial || slices.ContainsFunc(exprs, plan.NeedsSession) {
		g.traits |= bound
	}
	if slices.ContainsFunc(exprs, plan.IsVolatile) {
		g.traits |= varies
	}
	return g.traits
}

func (m *Memo) ownTraits(g *group, op plan.Operator) traits {
	switch op := op.(type) {
	case *plan.Scan:
		// Row ids mean something only to the transaction that has locked the table.
		if op.Table.Position(catalog.RowID) >= 0 {
			return bound
		}
		if m.placement.Spread && (m.placement.Eager || m.best(g, allWhole).cost >= cost.LargeScan) {
			return readsTable | large
		}
		return readsTable
	case *plan.SystemScan, *plan.Previous, *plan.Apply:
		return bound
	case *plan.Expand:
		if op.Any(func(fn *function.Function) bool { return fn.AsksSession || fn.Volatility == function.Volatile }) {
			return bound | varies
		}
	case *plan.Shared:
		return readsShared
	case *plan.Limit, *plan.Window:
		return varies
	case *plan.Aggregate:
		var t traits
		if len(op.Keys) > 0 {
			t = grouped
		}
		if slices.ContainsFunc(op.Aggregates, dependsOnOrder) {
			t |= varies
		}
		return t
	}
	return 0
}

// dependsOnOrder reports whether an aggregate, or its last digits, may depend on
// the order in which its rows come.
func dependsOnOrder(a plan.Aggregation) bool {
	isFloat := func(e plan.Expr) bool { return e.Type().Class() == types.FloatClass }
	return a.Gathers() || a.Is(function.First) ||
		!a.Is(function.Counting) && !a.Is(function.Least) && !a.Is(function.Greatest) && slices.ContainsFunc(a.Args, isFloat)
}
