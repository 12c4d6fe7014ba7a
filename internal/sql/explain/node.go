package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// describer turns the nodes of one query into items.
type describer struct {
	query *plan.Query
	opts  Options
	// qualify is set where a column's name alone may not say whose it is.
	qualify bool
}

func newDescriber(q *plan.Query, opts Options) *describer {
	return &describer{query: q, opts: opts, qualify: leaves(q.Root) > 1}
}

func leaves(n *plan.Node) int {
	count := 0
	for _, input := range n.Inputs {
		count += leaves(input)
	}
	return max(count, 1)
}

func (d *describer) node(n *plan.Node) *item {
	it := d.operator(n)
	if !d.query.HasSecrets {
		it.Estimate = &Estimate{Rows: math.Round(n.Rows), Cost: math.Round(n.Cost)}
	}
	if a := d.opts.Actuals[n]; a != nil && n.Secrecy == plan.Border {
		it.Actual = &actual{Rows: a.Rows}
	} else if a != nil && n.Secrecy == plan.Open {
		it.Actual = &actual{
			Rows: a.Rows, Milliseconds: new(milliseconds(a.Time)), PeakMemory: new(a.PeakMemory),
			Segments: a.Segments, SegmentsSkipped: a.SegmentsSkipped,
			Blocks: a.Blocks, BlocksSkipped: a.BlocksSkipped,
		}
	}
	if a := d.opts.Actuals[n]; it.Actual != nil && a.Workers > 0 {
		it.Actual.Workers = a.Workers
		if !hasSecrets(n) {
			it.Actual.ChunkRows, it.Actual.ChunkRowsShipped = new(a.ChunkRows), new(a.ChunkRowsShipped)
			it.Actual.Trimming = fmt.Sprintf("chunk rows: %d before filter, %d shipped", a.ChunkRows, a.ChunkRowsShipped)
		}
	}
	for _, input := range n.Inputs {
		it.Inputs = append(it.Inputs, d.node(input))
	}
	return it
}

// hasSecrets reports whether a node, or one under it, may meet a hidden row.
func hasSecrets(n *plan.Node) bool {
	return n.Secrecy != plan.Open || slices.ContainsFunc(n.Inputs, hasSecrets)
}

func (d *describer) operator(n *plan.Node) *item {
	switch op := n.Op.(type) {
	case *plan.Scan:
		return d.scan(op, n.Output)
	case *plan.Values:
		return &item{Type: "Values"}
	case *plan.SystemScan:
		return &item{Type: "System Scan on " + op.Table.Name}
	case *plan.Expand:
		return d.expand(op)
	case *plan.Filter:
		return &item{Type: "Filter", Filter: d.conjunction(op.Conditions)}
	case *plan.Project:
		return &item{Type: "Project", Computes: join(op.Computed, ", ", d.assignment)}
	case *plan.Aggregate:
		return d.aggregate(op)
	case *plan.Window:
		return d.window(op)
	case *plan.HashJoin:
		return d.hashJoin(op)
	case *plan.MergeJoin:
		return d.join("Merge Join", op.Kind, op.Keys, op.Residual, op.Mark, op.Unique)
	case *plan.LookupJoin:
		return d.join("Lookup Join", op.Kind, op.Keys, op.Residual, op.Mark, op.Unique)
	case *plan.Sort:
		return &item{Type: "Sort", Order: d.order(op.Keys)}
	case *plan.TopN:
		return &item{
			Type: "Top-N", Order: d.order(op.Keys), Given: d.order(op.Keys[:op.Sorted]),
			Count: d.expr(op.Count), Offset: d.expr(op.Offset),
		}
	case *plan.Limit:
		return &item{Type: "Limit", Count: d.expr(op.Count), Offset: d.expr(op.Offset), Partitions: d.columns(op.PartitionBy)}
	case *plan.UnionAll:
		return &item{Type: "Union All", Order: d.order(op.Merge)}
	case *plan.Recursive:
		return &item{Type: "Recursive Union", Name: op.Name, Keys: d.columns(op.Distinct)}
	case *plan.Previous:
		return &item{Type: "Previous Round", Name: op.Name}
	case *plan.Apply:
		return d.apply(op)
	case *plan.With:
		return &item{Type: "With", Name: sharedName(op.Name, op.ID)}
	case *plan.Shared:
		return &item{Type: "Shared", Name: sharedName(op.Name, op.ID)}
	case *plan.Exchange:
		if op.Spread {
			return &item{Type: "Spread Exchange", Order: d.order(op.Merge)}
		}
		return &item{Type: "Exchange"}
	case *plan.Ensure:
		return &item{Type: "Ensure", Computes: d.list(op.Constants)}
	case *plan.Let:
		return &item{Type: "Let", Computes: letName(op.Slot) + " := " + d.column(op.Column)}
	}
	return &item{Type: fmt.Sprintf("%T", n.Op)}
}

func sharedName(name string, id int) string { return fmt.Sprintf("%s#%d", name, id) }

func letName(slot int) string { return fmt.Sprintf("subquery#%d", slot) }

func (d *describer) scan(op *plan.Scan, output []plan.ColumnID) *item {
	it := &item{Type: "Scan", Relation: op.Table.Name, Index: op.IndexName, Divided: op.Divided, Filter: d.conjunction(op.Filter)}
	if op.Alias != op.Table.Name {
		it.Alias = op.Alias
	}
	it.Computes = join(op.Derived, ", ", d.assignment)
	it.Columns = join(output, ", ", func(id plan.ColumnID) string {
		if !slices.Contains(op.Columns, id) {
			return d.column(id)
		}
		return d.query.Columns.Info(id).Name
	})
	if op.Direction == plan.Unordered {
		return it
	}
	it.Type, it.Direction = "Ordered Scan", "Forward"
	backward := op.Direction == plan.Backward
	if backward {
		it.Direction = "Backward"
	}
	keys, columns := make([]plan.SortKey, op.OrderedBy), op.Index
	if columns == nil {
		columns = op.Table.SortKey
	}
	for i, id := range columns[:op.OrderedBy] {
		keys[i] = plan.SortKey{Column: op.Columns[op.Table.Position(id)], Descending: backward, NullsFirst: backward}
	}
	it.Order = d.order(keys)
	return it
}

func (d *describer) aggregate(op *plan.Aggregate) *item {
	it := &item{
		Type: "Hash Aggregate", Keys: d.columns(op.Keys), Carried: d.columns(op.Carried),
		Computes: join(op.Aggregates, ", ", d.aggregation),
	}
	switch {
	case len(op.Keys) == 0:
		it.Type = "Aggregate"
	case op.Streaming:
		it.Type = "Streaming Aggregate"
	}
	return it
}

func (d *describer) aggregation(a plan.Aggregation) string {
	args := cmp.Or(join(a.Args[:len(a.Fn.Args)], ", ", d.expr), "*")
	if a.Distinct {
		args = "DISTINCT " + args
	}
	if len(a.Order) > 0 {
		args += " ORDER BY " + join(a.Order, ", ", func(key plan.ArgKey) string {
			return d.expr(a.Args[key.Arg]) + plan.SortKey{Descending: key.Descending, NullsFirst: key.NullsFirst}.Modifiers()
		})
	}
	text := fmt.Sprintf("%s := %s(%s)", d.column(a.ID), a.Fn.Name, args)
	if a.Filter != nil {
		text += " FILTER (WHERE " + d.expr(a.Filter) + ")"
	}
	return text
}

func (d *describer) hashJoin(op *plan.HashJoin) *item {
	it := d.join("Hash Join", op.Kind, op.Keys, op.Residual, op.Mark, op.Unique || op.LeftUnique)
	if len(op.Keys) == 0 {
		it.Type = "Nested Loop"
	}
	if op.NullAware {
		it.JoinType = "NULL-aware " + it.JoinType
	}
	return it
}

func (d *describer) join(method string, kind plan.JoinKind, keys []plan.JoinKey, residual []plan.Expr, mark plan.ColumnID, unique bool) *item {
	it := &item{Type: method, JoinType: kind.String(), Unique: unique, Keys: join(keys, " AND ", d.joinKey), Filter: d.conjunction(residual)}
	if kind == plan.MarkJoin {
		it.Computes = d.column(mark)
	}
	return it
}

func (d *describer) joinKey(key plan.JoinKey) string {
	return fmt.Sprintf("%s %s %s", d.column(key.Left), key.Op(), d.column(key.Right))
}

func (d *describer) assignment(a plan.Assignment) string {
	return d.column(a.ID) + " := " + d.expr(a.Expr)
}

func (d *describer) order(keys []plan.SortKey) string {
	return join(keys, ", ", func(key plan.SortKey) string { return d.column(key.Column) + key.Modifiers() })
}

func (d *describer) columns(ids []plan.ColumnID) string { return join(ids, ", ", d.column) }

func (d *describer) column(id plan.ColumnID) string { return d.query.Columns.Label(id, d.qualify) }
