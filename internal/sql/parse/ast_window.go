package parse

// Window is what follows OVER, or an entry of a WINDOW clause.
type Window struct {
	Pos
	// Name is that of an entry.
	Name string
	// Base names the entry on which it builds, if any. Bare says that it is nothing
	// but that name, without parentheses.
	Base        string
	Bare        bool
	PartitionBy []Expr
	OrderBy     []OrderItem
	// Frame is nil where the default holds.
	Frame *Frame
}

// Frame says which rows of its partition a row sees.
type Frame struct {
	Unit       FrameUnit
	Start, End Bound
	Exclude    Exclusion
}

// FrameUnit is what the offsets of a frame count.
type FrameUnit uint8

// The units.
const (
	Range FrameUnit = iota
	Rows
	Groups
)

func (u FrameUnit) String() string { return [...]string{"RANGE", "ROWS", "GROUPS"}[u] }

// Bound is one end of a frame. Only Preceding and Following have a Distance.
type Bound struct {
	Pos
	Kind     BoundKind
	Distance Expr
}

// BoundKind says where a bound lies.
type BoundKind uint8

// The kinds of bound, in the order of their places.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

func (k BoundKind) String() string {
	return [...]string{"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"}[k]
}

// Exclusion says which rows around the current one a frame leaves out.
type Exclusion uint8

// The exclusions. A row's group is the row with its peers, and its ties are those alone.
const (
	ExcludeNoOthers Exclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

func (e Exclusion) String() string {
	return [...]string{"NO OTHERS", "CURRENT ROW", "GROUP", "TIES"}[e]
}
