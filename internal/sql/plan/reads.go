package plan

import "slices"

// Expressions returns the expressions of an operator, which the caller must
// not change.
func Expressions(op Operator) []Expr {
	switch op := op.(type) {
	case *Scan:
		exprs := slices.Clip(op.Filter)
		for _, a := range op.Derived {
			exprs = append(exprs, a.Expr)
		}
		return exprs
	case *Values:
		return slices.Concat(op.Rows...)
	case *Expand:
		return op.Args()
	case *Filter:
		return op.Conditions
	case *Project:
		exprs := make([]Expr, len(op.Computed))
		for i, a := range op.Computed {
			exprs[i] = a.Expr
		}
		return exprs
	case *Aggregate:
		var exprs []Expr
		for _, a := range op.Aggregates {
			exprs = append(append(exprs, a.Filter), a.Args...)
		}
		return present(exprs...)
	case *GroupingSets:
		return Expressions(&op.Aggregate)
	case *Window:
		exprs := present(op.Top)
		for _, c := range op.Calls {
			exprs = append(exprs, c.Exprs()...)
		}
		return exprs
	case *Limit:
		return present(op.Count, op.Offset)
	case *TopN:
		return present(op.Count, op.Offset)
	case *Ensure:
		return op.Constants
	case *Join:
		return op.On
	case *HashJoin:
		return op.Residual
	case *MergeJoin:
		return op.Residual
	case *LookupJoin:
		return op.Residual
	}
	return nil
}

func present(exprs ...Expr) []Expr {
	return slices.DeleteFunc(exprs, func(e Expr) bool { return e == nil })
}

// Reads returns the columns that an operator itself reads, apart from those
// that it only passes on.
func Reads(op Operator) ColumnSet {
	set := ColumnsOf(Expressions(op)...)
	switch op := op.(type) {
	case *Aggregate:
		return set.With(op.Keys...).With(op.Carried...)
	case *GroupingSets:
		return Reads(&op.Aggregate)
	case *Window:
		return set.With(op.PartitionBy...).Union(ColumnsOfOrder(op.OrderBy))
	case *Sort:
		return ColumnsOfOrder(op.Keys)
	case *TopN:
		return ColumnsOfOrder(op.Keys)
	case *Exchange:
		return ColumnsOfOrder(op.Merge)
	case *Limit:
		return set.With(op.PartitionBy...)
	case *UnionAll:
		return SetOf(slices.Concat(op.Sources...)...)
	case *SetOp:
		return SetOf(slices.Concat(op.Sources[:]...)...)
	case *Recursive:
		return SetOf(slices.Concat(op.Sources[:]...)...)
	case *Apply:
		return SetOf(op.Columns...)
	case *With:
		return SetOf(op.Columns...)
	case *Let:
		return SetOf(op.Column)
	case *HashJoin:
		return withKeys(set, op.Keys)
	case *MergeJoin:
		return withKeys(set, op.Keys)
	case *LookupJoin:
		return withKeys(set, op.Keys)
	}
	return set
}

func withKeys(set ColumnSet, keys []JoinKey) ColumnSet {
	for _, key := range keys {
		set = set.With(key.Left, key.Right)
	}
	return set
}

// ColumnsOfOrder returns the columns of an order.
func ColumnsOfOrder(keys []SortKey) ColumnSet {
	ids := make([]ColumnID, len(keys))
	for i, key := range keys {
		ids[i] = key.Column
	}
	return SetOf(ids...)
}
