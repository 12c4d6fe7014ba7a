package exec

import (
	"github.com/terrace/terrace/internal/exec/aggregate"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/join"
	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/exec/sort"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
)

type compiler struct {
	program   *Program
	resources *resources
	// plain is the site of every node that is not measured.
	plain      *flow.Site
	shared     map[int]*shared
	recursions map[plan.ColumnID]*recursion
	pushed     map[*plan.Node]scan.Pushed
	// filters holds the conditions that stand right above a node.
	filters map[*plan.Node][]plan.Expr
	// partitions holds what the readers of sorts have asked of them.
	partitions map[*plan.Node]sort.Partitions
}

func newCompiler(p *Program, columns *plan.Columns) *compiler {
	c := &compiler{
		program: p, shared: map[int]*shared{}, recursions: map[plan.ColumnID]*recursion{},
		pushed: map[*plan.Node]scan.Pushed{}, filters: map[*plan.Node][]plan.Expr{}, partitions: map[*plan.Node]sort.Partitions{},
	}
	c.use(&p.resources, columns)
	return c
}

// use has the nodes that are compiled from now on draw on r.
func (c *compiler) use(r *resources, columns *plan.Columns) {
	c.resources = r
	c.plain = &flow.Site{Execution: &r.execution, Columns: columns, Arena: c.newArena()}
}

func (c *compiler) newArena() *memory.Arena {
	arena := new(memory.Arena)
	c.resources.arenas = append(c.resources.arenas, arena)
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
func (c *compiler) stream(n *plan.Node) *flow.Stream {
	// Half of the work comes before the inputs are compiled, and half after.
	c.program.run.Env.CheckCancel()
	stream := c.operator(n, c.site(n))
	c.program.run.Env.CheckCancel()
	return stream.Pick(n.Output)
}

func (c *compiler) operator(n *plan.Node, site *flow.Site) *flow.Stream {
	switch op := n.Op.(type) {
	case *plan.Scan:
		return scan.New(site, &c.program.run.Snapshot, op, n.Output, c.pushed[n])
	case *plan.Values:
		return newValues(site, op)
	case *plan.SystemScan:
		return newSystemScan(site, op, &c.program.run.System, n.Output, c.filters[n])
	case *plan.Expand:
		return newExpand(site, op, c.stream(n.Inputs[0]), n.Output)
	case *plan.Filter:
		c.filters[n.Inputs[0]] = op.Conditions
		return newFilter(site, op, c.stream(n.Inputs[0]), n.Output)
	case *plan.Project:
		return newProject(site, op, c.stream(n.Inputs[0]), n.Output)
	case *plan.Limit:
		return c.limit(n, op, site)
	case *plan.Window:
		return c.window(n, op, site)
	case *plan.Sort:
		return sort.New(site, op.Keys, c.stream(n.Inputs[0]), c.partitions[n])
	case *plan.TopN:
		bar := c.pushBar(n, op)
		return sort.NewTopN(site, op, c.stream(n.Inputs[0]), bar)
	case *plan.Aggregate:
		if op.Gathers() {
			return aggregate.NewGather(site, op, c.stream(n.Inputs[0]), n.Rows)
		}
		if op.Streaming {
			return aggregate.NewStreaming(site, op, c.stream(n.Inputs[0]))
		}
		return aggregate.NewHash(site, op, c.stream(n.Inputs[0]), n.Rows)
	case *plan.HashJoin:
		h := join.NewHash(site, op, n.Inputs[0].Output, c.stream(n.Inputs[1]), n.Output)
		c.pushKeys(n, op, h)
		return h.Attach(c.stream(n.Inputs[0]))
	case *plan.MergeJoin:
		return join.NewMerge(site, op, c.stream(n.Inputs[0]), c.stream(n.Inputs[1]), n.Output)
	case *plan.LookupJoin:
		return c.lookupJoin(n, op, site)
	case *plan.UnionAll:
		return c.unionAll(n, op, site)
	case *plan.Recursive:
		return c.recursion(n, op, site)
	case *plan.Previous:
		return flow.NewStream(site, previousRound{c.recursions[op.Round], op.Columns}, op.Columns)
	case *plan.Apply:
		return newApply(site, op, c.stream(n.Inputs[0]), c.nest(n.Inputs[1], n.Inputs[1].Output), n.Inputs[1].Output)
	case *plan.With:
		c.shared[op.ID] = newShared(site, op, c.stream(n.Inputs[1]).Pick(op.Columns))
		return passOn(site, c.stream(n.Inputs[0]))
	case *plan.Shared:
		return flow.NewStream(site, c.shared[op.ID], op.Columns)
	case *plan.Exchange:
		return c.exchange(n, op, site)
	case *plan.Ensure:
		return newEnsure(site, op, c.stream(n.Inputs[0]))
	case *plan.Let:
		return newLet(site, op, c.stream(n.Inputs[1]), c.stream(n.Inputs[0]))
	default:
		panic(pgerr.Internal("cannot run a %T", op))
	}
}

func (c *compiler) unionAll(n *plan.Node, op *plan.UnionAll, site *flow.Site) *flow.Stream {
	positions, inputs := flow.Positions(op.Columns, n.Output), make([]*flow.Stream, len(n.Inputs))
	for i, input := range n.Inputs {
		sources := make([]plan.ColumnID, len(positions))
		for j, position := range positions {
			sources[j] = op.Sources[i][position]
		}
		inputs[i] = c.stream(input).Pick(sources)
	}
	return newUnion(site, op, inputs, n.Output)
}

func (c *compiler) lookupJoin(n *plan.Node, op *plan.LookupJoin, site *flow.Site) *flow.Stream {
	right := n.Inputs[1]
	rightSite, keys := c.site(right), make([]plan.ColumnID, len(op.Keys))
	for i, key := range op.Keys {
		keys[i] = key.Right
	}
	return join.NewLookup(site, op, c.stream(n.Inputs[0]), func() join.Finder {
		return scan.NewFinder(rightSite, &c.program.run.Snapshot, right.Op.(*plan.Scan), keys, right.Output)
	}, right.Output, n.Output)
}
