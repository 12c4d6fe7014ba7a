package parse

// Query is a query with the clauses that apply to its whole result.
type Query struct {
	Pos
	// Hints holds, for the query of a statement, what each hint comment says that
	// does not follow a SELECT.
	Hints   []string
	With    []*CTE
	Body    Body
	OrderBy []OrderItem
	// Limit and Skip, the OFFSET, are nil when absent.
	Limit, Skip Expr
	WithTies    bool
	Locking     []Locking
	// Locks says, for the query of a statement, that there is a Locking within it.
	Locks bool
}

// Locking is FOR UPDATE or one of its kin. With no names it is of all FROM items.
type Locking struct {
	Pos
	// Clause spells it for messages.
	Clause string
	Of     []Ident
	NoWait bool
}

// CTE is one entry of a WITH clause.
type CTE struct {
	Ident
	Columns []Ident
	Query   *Query
	// Recursive is set for each entry of a WITH RECURSIVE.
	Recursive bool
	Search    *Search
	Cycle     *Cycle
	// At most one of Materialized and NotMaterialized is set.
	Materialized, NotMaterialized bool
}

// OrderItem is one key of ORDER BY, with its NULL placement spelled out.
type OrderItem struct {
	Expr             Expr
	Desc, NullsFirst bool
}

// Body is one of *Select, *Values and *SetOp.
type Body interface{ body() }

// Select is a SELECT up to its WINDOW clause; TABLE t is one too.
type Select struct {
	// Hints holds what each hint comment right after the SELECT says.
	Hints      []string
	Distinct   bool
	DistinctOn []Expr
	Targets    []Target
	From       []FromItem
	Where      Expr
	GroupBy    []GroupItem
	// GroupDistinct drops the grouping sets that repeat.
	GroupDistinct bool
	Having        Expr
	Windows       []*Window
}

// Target is an entry of a select list, whose Alias may be empty.
type Target struct {
	Expr  Expr
	Alias string
	// End is the offset just past Expr, and AliasEnd that past any alias too.
	End, AliasEnd Pos
}

// Values is a VALUES list.
type Values struct{ Rows [][]Expr }

// SetKind is a set operator, as it is spelled in messages.
type SetKind string

// The set operators.
const (
	Union     SetKind = "UNION"
	Intersect SetKind = "INTERSECT"
	Except    SetKind = "EXCEPT"
)

// SetOp combines two queries.
type SetOp struct {
	Kind        SetKind
	All         bool
	Left, Right *Query
}

func (*Select) body() {}
func (*Values) body() {}
func (*SetOp) body()  {}

// FromItem is one of *TableRef, *DerivedTable, *FunctionTable and *Join.
type FromItem interface{ fromItem() }

// Alias renames a FROM item and its first columns. Name is empty if absent.
type Alias struct {
	Name    string
	Columns []Ident
}

// TableRef reads a table, a view or a CTE.
type TableRef struct {
	Table TableName
	Alias Alias
	// Sample is the percentage of a TABLESAMPLE, or nil.
	Sample Expr
	// The item runs from Start to End, and the table's name ends at NameEnd.
	Start, NameEnd, End Pos
}

// DerivedTable is a subquery in FROM.
type DerivedTable struct {
	Query   *Query
	Lateral bool
	Alias   Alias
}

// FunctionTable is a function call in FROM, or several under ROWS FROM.
type FunctionTable struct {
	Calls      []TableCall
	Ordinality bool
	Alias      Alias
}

// TableCall is a call in FROM, with its column definition list if it has one.
type TableCall struct {
	Call        Expr
	Definitions []FieldDefinition
}

// FieldDefinition is an entry of a column definition list.
type FieldDefinition struct {
	Ident
	Type TypeName
}

// JoinKind says which unmatched rows a join keeps.
type JoinKind uint8

// The kinds of join. A cross join is an inner one with no condition.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
)

// Join is a JOIN. UsingAlias names the columns of USING, and may be empty.
type Join struct {
	Kind        JoinKind
	Left, Right FromItem
	Natural     bool
	Using       []Ident
	UsingAlias  string
	On          Expr
	Alias       Alias
}

func (*TableRef) fromItem()      {}
func (*DerivedTable) fromItem()  {}
func (*FunctionTable) fromItem() {}
func (*Join) fromItem()          {}
