package plan

import (
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
)

// Expr is an immutable scalar expression. Every cast in it is explicit.
type Expr interface{ Type() types.Type }

// Column reads a column of the operator's input or, in a subquery or on the
// right of a lateral join, of an enclosing query.
type Column struct {
	ID ColumnID
	Of types.Type
}

// Const is a value that no literal of the statement can change.
type Const struct {
	Value types.Value
	Of    types.Type
}

// Param reads a slot.
type Param struct {
	Slot int
	Of   types.Type
}

// Call applies a function, an operator or a cast.
type Call struct {
	Fn   *function.Function
	Args []Expr
	Of   types.Type
	// Where is the context of its errors: the views within which it stands.
	Where string
	// Secret says that it may meet values which the statement's role cannot read, so
	// that its errors quote none.
	Secret bool
}

// Compare compares two values of one class.
type Compare struct {
	Op          CompareOp
	Left, Right Expr
}

// CompareOp is a comparison operator.
type CompareOp uint8

// The comparisons. The last two treat NULL as a value, and never give NULL.
const (
	Eq CompareOp = iota
	Ne
	Lt
	Le
	Gt
	Ge
	NotDistinct
	Distinct
)

// Swapped returns the operator that gives the same result for swapped operands.
func (op CompareOp) Swapped() CompareOp {
	return [...]CompareOp{Eq, Ne, Gt, Ge, Lt, Le, NotDistinct, Distinct}[op]
}

// Negated returns the operator that gives the opposite result.
func (op CompareOp) Negated() CompareOp {
	return [...]CompareOp{Ne, Eq, Ge, Gt, Le, Lt, Distinct, NotDistinct}[op]
}

func (op CompareOp) String() string {
	return [...]string{"=", "<>", "<", "<=", ">", ">=", "IS NOT DISTINCT FROM", "IS DISTINCT FROM"}[op]
}

// And is a conjunction. A term that can fail is evaluated only for rows that
// the terms before it have left open.
type And struct{ Terms []Expr }

// Or is a disjunction, evaluated like And.
type Or struct{ Terms []Expr }

// Not negates a boolean.
type Not struct{ Input Expr }

// IsNull tests for NULL. IS NOT NULL is its Not.
type IsNull struct{ Input Expr }

// In compares a value with each of a list of the same class.
type In struct {
	Input Expr
	List  []Expr
}

// Spreads reports whether the list is the elements of its one item, a constant
// array. That may be empty, and then even a NULL is not in it.
func (e *In) Spreads() bool {
	return len(e.List) == 1 && e.List[0].Type().Kind.IsArray() && !e.Input.Type().Kind.IsArray()
}

// Case gives the result of the first arm whose condition is true. Else is
// never nil. Nothing is evaluated for a row that does not reach it.
type Case struct {
	Arms []Arm
	Else Expr
	Of   types.Type
}

// Arm is one WHEN of a Case.
type Arm struct{ When, Then Expr }

// Coalesce gives its first argument that is not NULL, and evaluates no more.
type Coalesce struct {
	Args []Expr
	Of   types.Type
}

// Subquery is a query inside an expression. Only a logical plan has any.
type Subquery struct {
	Kind  SubqueryKind
	Input *Node
	// Value is, for ScalarSubquery, the result; for AnySubquery, the test that
	// is applied to each row. It reads columns of Input and of the enclosing
	// query. `x > ALL (q)` is the Not of an AnySubquery that tests x <= y.
	Value Expr
}

// SubqueryKind says how a subquery's rows become a value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	AnySubquery
)

// Boolean is the type of a condition.
var Boolean = types.Of(types.Bool)

// Bool returns the constant true or false.
func Bool(b bool) *Const { return &Const{Value: types.BoolValue(b), Of: Boolean} }

// Type implements Expr.
func (e *Column) Type() types.Type { return e.Of }

// Type implements Expr.
func (e *Const) Type() types.Type { return e.Of }

// Type implements Expr.
func (e *Param) Type() types.Type { return e.Of }

// Type implements Expr.
func (e *Call) Type() types.Type { return e.Of }

// Type implements Expr.
func (*Compare) Type() types.Type { return Boolean }

// Type implements Expr.
func (*And) Type() types.Type { return Boolean }

// Type implements Expr.
func (*Or) Type() types.Type { return Boolean }

// Type implements Expr.
func (*Not) Type() types.Type { return Boolean }

// Type implements Expr.
func (*IsNull) Type() types.Type { return Boolean }

// Type implements Expr.
func (*In) Type() types.Type { return Boolean }

// Type implements Expr.
func (e *Case) Type() types.Type { return e.Of }

// Type implements Expr.
func (e *Coalesce) Type() types.Type { return e.Of }

// Type implements Expr.
func (e *Subquery) Type() types.Type {
	if e.Kind == ScalarSubquery {
		return e.Value.Type()
	}
	return Boolean
}
