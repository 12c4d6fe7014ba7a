package parse

// Expr is an expression. Its Offset is where an error about it points: an
// operator's is that of the operator, not of its left operand.
type Expr interface{ Offset() int }

// Class is the type that a literal has by its spelling.
type Class uint8

// The classes of literal.
const (
	Int4 Class = iota + 1
	Int8
	Numeric
	String
	Boolean
)

// Literal is a number or a string in the text. Among the rows of an INSERT it can
// also be TRUE, FALSE or, with NullText, a NULL.
type Literal struct {
	Pos
	// Text is a string's value, with its escapes resolved, or a number in plain
	// decimal notation, with its minus sign.
	Text  string
	Class Class
}

// Const is a literal in an expression.
type Const struct {
	Literal
	// Index is its place in the Scanner's Literals, or -1 if it was spelled as a
	// word, which the fingerprint keeps.
	Index int
	// End is the offset just past its spelling.
	End Pos
}

// Null is NULL.
type Null struct{ Pos }

// Bool is TRUE or FALSE.
type Bool struct {
	Pos
	Value bool
}

// Default is DEFAULT in the place of a value.
type Default struct{ Pos }

// Param is $1, $2 and so on.
type Param struct {
	Pos
	Number int
}

// ColumnRef names a column, or with Star all of them. Table.Name may be empty.
type ColumnRef struct {
	Pos
	Table TableName
	Name  string
	Star  bool
	// Last is where its name begins, and End the offset just past its spelling.
	// The star of TABLE t is spelled TABLE.
	Last, End Pos
}

// Operator applies a prefix operator, if Left is nil, or an infix one. Pattern
// matches appear under their symbols, such as ~~ for LIKE, and != as <>.
type Operator struct {
	Pos
	Name        string
	Left, Right Expr
}

// Logical is a chain of AND, or of OR.
type Logical struct {
	Pos
	Or   bool
	Args []Expr
}

// Not is NOT; the negated forms of IS, IN and BETWEEN are wrapped in one too.
type Not struct {
	Pos
	Arg Expr
}

// Test is what IS asks of a value, as it is spelled in messages.
type Test string

// The tests.
const (
	IsNull    Test = "NULL"
	IsTrue    Test = "TRUE"
	IsFalse   Test = "FALSE"
	IsUnknown Test = "UNKNOWN"
)

// Is is IS [NOT] NULL, TRUE, FALSE or UNKNOWN. It holds its own negation, since
// for a row IS NOT NULL is not the opposite of IS NULL.
type Is struct {
	Pos
	Arg  Expr
	Test Test
	Not  bool
}

// Distinct is IS DISTINCT FROM.
type Distinct struct {
	Pos
	Left, Right Expr
}

// Between is BETWEEN.
type Between struct {
	Pos
	Arg, Low, High Expr
	Symmetric      bool
}

// In is IN with a list of values.
type In struct {
	Pos
	Arg  Expr
	List []Expr
}

// Quantified compares with ANY or ALL rows of a query; IN is = ANY.
type Quantified struct {
	Pos
	Operator string
	All      bool
	Arg      Expr
	Query    *Query
}

// Exists is EXISTS.
type Exists struct {
	Pos
	Query *Query
}

// Subquery is a query used as a value.
type Subquery struct {
	Pos
	Query *Query
}

// Row is a row constructor.
type Row struct {
	Pos
	Fields []Expr
}

// Field selects a field of a row, or with Star all of them.
type Field struct {
	Pos
	Arg  Expr
	Name string
	Star bool
}

// Case is CASE. Operand and Else may be nil.
type Case struct {
	Pos
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is an arm of a CASE.
type When struct {
	Pos
	Cond, Then Expr
}

// Call calls a function. SQL's special forms, such as extract(f FROM x), AT TIME
// ZONE and CURRENT_DATE, are calls of the functions that PostgreSQL gives them.
type Call struct {
	Pos
	Schema, Name   string
	Args           []Expr
	Star, Distinct bool
	Filter         Expr
	// Order is an aggregate's ORDER BY, which may stand in a WITHIN GROUP.
	Order       []OrderItem
	WithinGroup bool
	Over        *Window
}

// Named is an argument of a call that is given by its name.
type Named struct {
	Pos
	Name  string
	Value Expr
}

// Cast is CAST, :: or a typed literal.
type Cast struct {
	Pos
	Arg  Expr
	Type TypeName
}

// TypeName names a type. SQL's spellings appear under PostgreSQL's own names,
// such as int4 and timestamptz, but for "float", which depends on its modifier.
type TypeName struct {
	Pos
	// End is just past a name that is no keyword, and Schema is what qualifies that.
	End    Pos
	Schema string
	Name   string
	Mods   []*Const
	// Fields restricts an interval, as in "day" or "year to month".
	Fields string
	Array  bool
}
