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
	// Order is the order of the left input that something above relies on, in
	// columns of the node's output. A join that has spilled must restore it.
	Order []SortKey
}

// MergeJoin joins inputs that are both sorted on the keys, and holds only a
// block of the right one at a time. It has at least one key, is not NullAware,
// and is of a kind that keeps the left input's order.
type MergeJoin struct {
	Kind     JoinKind
	Keys     []JoinKey
	Residual []Expr
	Mark     ColumnID
	Unique   bool
	// Sorted is the order of the left input: one entry for each of Keys.
	Sorted []SortKey
}

// LookupJoin seeks the keys of its left input in its right one, which is an
// unordered Scan, and keeps the left input's order. The keys' right columns,
// with those that the scan's filter fixes to a constant, are a prefix of the
// scan's order. Its kinds are those of MergeJoin, and no key is NullsEqual.
type LookupJoin struct {
	Kind     JoinKind
	Keys     []JoinKey
	Residual []Expr
	Mark     ColumnID
	Unique   bool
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
	// Sorted is how many of the keys, but not all, the input is sorted on. With
	// any, it stops reading once no later row can be among the first.
	Sorted int
}

func (*HashJoin) operator()   {}
func (*MergeJoin) operator()  {}
func (*LookupJoin) operator() {}
func (*TopN) operator()       {}

// Actual is what running a node took, for EXPLAIN ANALYZE.
type Actual struct {
	Rows int64
	// Time is spent in the node itself, summed over all cores.
	Time       time.Duration
	PeakMemory int64
	// These are for scans.
	Segments, SegmentsSkipped int64
	Blocks, BlocksSkipped     int64
	// These are for an Exchange: the workers that ran its fragment, and the rows of
	// the chunks that it reads, before trimming and after, summed over the workers.
	Workers, ChunkRows, ChunkRowsShipped int64
}

// Add counts in what the same node took on another worker.
func (a *Actual) Add(b Actual) {
	a.Rows += b.Rows
	a.Time += b.Time
	a.PeakMemory += b.PeakMemory
	a.Segments += b.Segments
	a.SegmentsSkipped += b.SegmentsSkipped
	a.Blocks += b.Blocks
	a.BlocksSkipped += b.BlocksSkipped
}
