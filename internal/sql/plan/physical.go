package plan

import "time"

// HashJoin builds a table of its right input and probes it with its left. With
// no keys it pairs every row with every row. The kinds that yield no right row
// by itself (inner, left, semi, anti, mark, single) keep the left input's order.
type HashJoin struct {
	Kind JoinKind
	Keys []JoinKey
	// Residual holds the other conditions of a match, on columns of both inputs.
	Residual []Expr
	// Mark is the column that a MarkJoin adds.
	Mark ColumnID
	// NullAware gives a MarkJoin the logic of IN, and an AntiJoin that of NOT
	// IN: without a match, a NULL key on either side makes the result unknown,
	// unless the right input is empty. It needs one key and no residual.
	NullAware bool
	// Unique and LeftUnique say that the keys are proven unique in the right
	// input and in the left.
	Unique, LeftUnique bool
}

// JoinKey is an equality between columns of one class.
type JoinKey struct {
	Left, Right ColumnID
	// NullsEqual makes it IS NOT DISTINCT FROM.
	NullsEqual bool
}

// TopN is a Sort under a Limit, which keeps only the rows that it will yield.
// Count is never nil.
type TopN struct {
	Keys          []SortKey
	Count, Offset Expr
}

func (*HashJoin) operator() {}
func (*TopN) operator()     {}

// Actual is what running a node took, for EXPLAIN ANALYZE.
type Actual struct {
	Rows int64
	// Time is spent in the node itself, summed over all cores.
	Time       time.Duration
	PeakMemory int64
	// The rest is for scans.
	Segments, SegmentsSkipped int64
	Blocks, BlocksSkipped     int64
}
