package plan

// Barrier yields the rows of its input, and keeps secret the rows that the input
// leaves out: nothing written above it fails on one of them, and EXPLAIN tells
// nothing of them. The binder puts one over a table with its policies, and over
// a security_barrier view. Its input reads no column of an enclosing query. It
// is logical only.
type Barrier struct{}

// Ensure evaluates some constants, for their errors alone, and then yields its
// input, in order. The optimizer makes it for constants that it has moved under
// a Barrier, so that no hidden row can decide whether they fail.
type Ensure struct{ Constants []Expr }

func (*Barrier) operator() {}
func (*Ensure) operator()  {}

// Secrecy says what EXPLAIN ANALYZE may tell of a node.
type Secrecy uint8

// The secrecies.
const (
	// Open nodes meet no hidden row.
	Open Secrecy = iota
	// Border nodes yield only rows that their reader may see, and tell how many.
	Border
	// Secret nodes tell nothing.
	Secret
)
