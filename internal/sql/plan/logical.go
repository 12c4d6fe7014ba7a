package plan

// Join combines its left and right inputs. It is logical only.
type Join struct {
	Kind JoinKind
	On   []Expr
	// Lateral lets the right input read columns of the left.
	Lateral bool
	// Mark is the column that a MarkJoin adds.
	Mark ColumnID
	// NullAware is as in HashJoin; On is then one equality.
	NullAware bool
}

// JoinKind says which rows a join yields. The binder uses the first four.
type JoinKind uint8

// The kinds of join.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	// SemiJoin yields the left rows that have a match, AntiJoin the others.
	SemiJoin
	AntiJoin
	// RightSemiJoin and RightAntiJoin do the same for the right rows.
	RightSemiJoin
	RightAntiJoin
	// MarkJoin yields each left row, with a boolean for whether it has a match.
	MarkJoin
	// SingleJoin is a LeftJoin that fails if a left row has two matches.
	SingleJoin
)

func (k JoinKind) String() string {
	return [...]string{"Inner", "Left", "Right", "Full", "Semi", "Anti", "Right Semi", "Right Anti", "Mark", "Single"}[k]
}

// SetOp is INTERSECT or EXCEPT of two inputs, with columns as in UnionAll. It
// is logical only. UNION is an Aggregate over a UnionAll.
type SetOp struct {
	Except  bool
	All     bool
	Columns []ColumnID
	Sources [2][]ColumnID
}

func (*Join) operator()  {}
func (*SetOp) operator() {}
