package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/aggregate"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/join"
	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/exec/sort"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

type compiler struct {
	program *Program
	// plain is the site of every node that is not measured.
	plain      *flow.Site
	shared     map[int]*shared
	keyFilters map[*plan.Node][]scan.KeyFilter
}

func newCompiler(p *Program, columns *plan.Columns) *compiler {
	c := &compiler{program: p, shared: map[int]*shared{}, keyFilters: map[*plan.Node][]scan.KeyFilter{}}
	c.plain = &flow.Site{Execution: &p.execution, Columns: columns, Arena: c.newArena()}
	return c
}

func (c *compiler) newArena() *memory.Arena {
	arena := new(memory.Arena)
	c.program.arenas = append(c.program.arenas, arena)
	return arena
}

func (c *compiler) site(n *plan.Node) *flow.Site {
	if c.program.sites == nil {
		return c.plain
	}
	site := *c.plain
	site.Arena, site.Meter = c.newArena(), new(flow.Meter)
	c.program.sites[n] = &site
	return &site
}

// stream returns the rows of a node, with exactly its output columns.
func (c *compiler) stream(n *plan.Node) *flow.Stream { return c.operator(n, c.site(n)).Pick(n.Output) }

func (c *compiler) operator(n *plan.Node, site *flow.Site) *flow.Stream {
	switch op := n.Op.(type) {
	case *plan.Scan:
		return scan.New(site, &c.program.snapshot, op, n.Output, c.keyFilters[n])
	case *plan.Values:
		return newValues(site, op)
	case *plan.Series:
		return newSeries(site, op, c.stream(n.Inputs[0]))
	case *plan.Filter:
		return newFilter(site, op, c.stream(n.Inputs[0]), n.Output)
	case *plan.Project:
		return newProject(site, op, c.stream(n.Inputs[0]), n.Output)
	case *plan.Limit:
		return newLimit(site, op, c.stream(n.Inputs[0]))
	case *plan.Sort:
		return sort.New(site, op.Keys, c.stream(n.Inputs[0]))
	case *plan.TopN:
		return sort.NewTopN(site, op, c.stream(n.Inputs[0]))
	case *plan.Aggregate:
		if op.Streaming {
			return aggregate.NewStreaming(site, op, c.stream(n.Inputs[0]))
		}
		return aggregate.NewHash(site, op, c.stream(n.Inputs[0]), n.Rows)
	case *plan.HashJoin:
		return c.hashJoin(n, op, site)
	case *plan.UnionAll:
		return c.unionAll(n, op, site)
	case *plan.With:
		c.shared[op.ID] = newShared(site, c.stream(n.Inputs[1]).Pick(op.Columns))
		return passOn(site, c.stream(n.Inputs[0]))
	case *plan.Shared:
		return flow.NewStream(site, c.shared[op.ID], op.Columns)
	case *plan.Let:
		return newLet(site, op, c.stream(n.Inputs[1]), c.stream(n.Inputs[0]))
	default:
		panic(pgerr.Internal("cannot run a %T", op))
	}
}

func (c *compiler) unionAll(n *plan.Node, op *plan.UnionAll, site *flow.Site) *flow.Stream {
	all := new(flow.Stream)
	for i, input := range n.Inputs {
		var sources []plan.ColumnID
		for _, position := range flow.Positions(op.Columns, n.Output) {
			sources = append(sources, op.Sources[i][position])
		}
		all.Append(c.stream(input).Pick(sources))
	}
	all.Columns = n.Output
	return passOn(site, all)
}

func (c *compiler) hashJoin(n *plan.Node, op *plan.HashJoin, site *flow.Site) *flow.Stream {
	h := join.NewHash(site, op, c.stream(n.Inputs[1]))
	for i, key := range op.Keys {
		if join.DropsUnmatched(op.Kind) && !key.NullsEqual && site.Columns.Type(key.Left).Class() == types.IntegerClass {
			eachSource(n.Inputs[0], key.Left, func(source *plan.Node, column plan.ColumnID) {
				c.keyFilters[source] = append(c.keyFilters[source], scan.KeyFilter{Column: column, Filter: h.KeyFilter(i)})
			})
		}
	}
	return h.Attach(c.stream(n.Inputs[0]), n.Output)
}

// eachSource finds the scans under n where dropping the rows with some value
// drops just the rows of n that have that value in a column.
func eachSource(n *plan.Node, column plan.ColumnID, found func(*plan.Node, plan.ColumnID)) {
	switch op := n.Op.(type) {
	case *plan.Scan:
		if slices.Contains(op.Columns, column) {
			found(n, column)
		}
	case *plan.Project:
		for _, a := range op.Computed {
			if source, ok := a.Expr.(*plan.Column); ok && a.ID == column {
				column = source.ID
			}
		}
		eachSource(n.Inputs[0], column, found)
	case *plan.Filter, *plan.Sort, *plan.Series, *plan.With, *plan.Let:
		eachSource(n.Inputs[0], column, found)
	case *plan.Aggregate:
		if slices.Contains(op.Keys, column) || slices.Contains(op.Carried, column) {
			eachSource(n.Inputs[0], column, found)
		}
	case *plan.UnionAll:
		if position := slices.Index(op.Columns, column); position >= 0 {
			for i, input := range n.Inputs {
				eachSource(input, op.Sources[i][position], found)
			}
		}
	case *plan.HashJoin:
		eachJoinSource(n, op, column, found)
	}
}

func eachJoinSource(n *plan.Node, op *plan.HashJoin, column plan.ColumnID, found func(*plan.Node, plan.ColumnID)) {
	left, right := n.Inputs[0], n.Inputs[1]
	padsLeft := op.Kind == plan.RightJoin || op.Kind == plan.FullJoin
	switch {
	case slices.Contains(left.Output, column) && !padsLeft:
		eachSource(left, column, found)
		for _, key := range op.Keys {
			if key.Left == column && !op.NullAware {
				eachSource(right, key.Right, found)
			}
		}
	case slices.Contains(right.Output, column) && join.DropsUnmatched(op.Kind):
		// The join passes what is left of its keys on to its probe side by itself.
		eachSource(right, column, found)
	}
}
