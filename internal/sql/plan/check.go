package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
)

// Check verifies what the executor assumes of a physical plan: each node has its
// inputs, reads only what they yield and yields only what it has, and columns,
// slots and constants have the types that their readers expect.
func (q *Query) Check() error {
	c := checker{Query: q, shared: map[int]int{}}
	for n := range q.Root.All() {
		if err := c.node(n); err != nil {
			return fmt.Errorf("%T: %w", n.Op, err)
		}
	}
	return nil
}

type checker struct {
	*Query
	// shared holds the number of columns of each With so far.
	shared map[int]int
}

func (c *checker) node(n *Node) error {
	var have ColumnSet
	for _, input := range n.Inputs {
		have = have.With(input.Output...)
	}
	if scan, ok := n.Op.(*Scan); ok {
		have = scan.Yields()
	}
	yields, inputs := signature(n.Op, have)
	switch reads, output := Reads(n.Op), SetOf(n.Output...); {
	case len(n.Inputs) != inputs:
		return fmt.Errorf("it has %d inputs", len(n.Inputs))
	case !reads.SubsetOf(have) || reads.Has(0):
		return fmt.Errorf("it reads %v, but has %v", reads.List(), have.List())
	case !output.SubsetOf(yields):
		return fmt.Errorf("it yields %v, but has %v", n.Output, yields.List())
	case !c.agrees(n):
		return errors.New("its fields do not agree")
	}
	for _, e := range Expressions(n.Op) {
		if Contains(e, func(e Expr) bool { return !c.isSound(e) }) {
			return errors.New("an expression is not sound")
		}
	}
	return nil
}

// signature returns the columns that a physical operator can yield, given those
// of its inputs, and how many inputs it takes. No number suits a logical one.
func signature(op Operator, have ColumnSet) (yields ColumnSet, inputs int) {
	switch op := op.(type) {
	case *Scan:
		return have, 0
	case *SystemScan:
		return SetOf(op.Columns...), 0
	case *Values:
		return SetOf(op.Columns...), 0
	case *Shared:
		return SetOf(op.Columns...), 0
	case *Previous:
		return SetOf(op.Columns...), 0
	case *Recursive:
		return SetOf(op.Columns...), 2
	case *UnionAll:
		return SetOf(op.Columns...), len(op.Sources)
	case *Expand:
		return have.With(op.Columns()...), 1
	case *Project:
		ids := make([]ColumnID, len(op.Computed))
		for i, a := range op.Computed {
			ids[i] = a.ID
		}
		return have.With(ids...), 1
	case *Aggregate:
		return SetOf(op.Columns()...), 1
	case *Window:
		return have.With(op.Columns()...), 1
	case *HashJoin:
		return have.With(op.Mark), 2
	case *MergeJoin:
		return have.With(op.Mark), 2
	case *LookupJoin:
		return have.With(op.Mark), 2
	case *With, *Let, *Apply:
		return have, 2
	case *Join, *SetOp, *GroupingSets, *Barrier:
		return have, -1
	}
	return have, 1
}

// agrees reports whether the lists and counts of a node fit each other.
func (c *checker) agrees(n *Node) bool {
	switch op := n.Op.(type) {
	case *Scan:
		return c.scanAgrees(op)
	case *Values:
		return !slices.ContainsFunc(op.Rows, func(row []Expr) bool { return !slices.EqualFunc(op.Columns, row, c.holds) })
	case *Project:
		return !slices.ContainsFunc(op.Computed, func(a Assignment) bool { return !c.holds(a.ID, a.Expr) })
	case *Aggregate:
		return !slices.ContainsFunc(op.Aggregates, func(a Aggregation) bool { return !a.isWhole() })
	case *Expand:
		return len(op.Calls) > 0 && !slices.ContainsFunc(op.Calls, func(call SetCall) bool { return !call.isSound() })
	case *UnionAll:
		return !slices.ContainsFunc(op.Sources, func(sources []ColumnID) bool { return len(sources) != len(op.Columns) })
	case *Window:
		return op.isWhole()
	case *TopN:
		return op.Sorted >= 0 && op.Sorted < len(op.Keys)
	case *LookupJoin:
		_, ok := n.Inputs[1].Op.(*Scan)
		return ok
	case *With:
		c.shared[op.ID] = len(op.Columns)
	case *Shared:
		columns, ok := c.shared[op.ID]
		return ok && columns == len(op.Columns)
	}
	return true
}

func (c *checker) scanAgrees(op *Scan) bool {
	key := op.Table.SortKey
	if op.Index != nil {
		key = op.Index
	}
	for _, a := range op.Derived {
		if source := DocumentOf(a.Expr); source == nil || !slices.Contains(op.Columns, source.ID) || !c.holds(a.ID, a.Expr) {
			return false
		}
	}
	return op.OrderedBy >= 0 && op.OrderedBy <= len(key) &&
		!slices.ContainsFunc(key, func(id catalog.ColumnID) bool { return op.Table.Position(id) < 0 }) &&
		slices.EqualFunc(op.Columns, op.Table.Columns, func(id ColumnID, stored catalog.Column) bool {
			return c.Columns.Type(id).Class() == stored.Type.Class()
		})
}

func (c *checker) holds(id ColumnID, e Expr) bool {
	return id != 0 && c.Columns.Type(id).Class() == e.Type().Class()
}

// isSound looks at an expression apart from its operands.
func (c *checker) isSound(e Expr) bool {
	switch e := e.(type) {
	case *Column:
		return c.holds(e.ID, e)
	case *Const:
		return e.Value.IsNull() || e.Value.Class() == e.Of.Class()
	case *Param:
		return e.Slot >= 0 && e.Slot < len(c.Slots.List) && c.Slots.List[e.Slot].Type.Class() == e.Of.Class()
	case *Call:
		return e.Fn.Set == nil && takes(e.Fn, e.Args)
	case *Compare:
		return e.Left.Type().Class() == e.Right.Type().Class()
	case *Subquery:
		return false
	}
	return true
}
