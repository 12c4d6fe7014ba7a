package parse

// Write is one of *Insert, *Update, *Delete and *Merge.
type Write interface {
	Statement
	// Head returns what all statements that write have in common.
	Head() *WriteHead
}

// WriteHead holds the clauses of every Write. Alias may be empty.
type WriteHead struct {
	// Hints is as in Query.
	Hints     []string
	With      []*CTE
	Table     TableName
	Alias     string
	Returning *Returning
}

// Head implements Write.
func (h *WriteHead) Head() *WriteHead { return h }

// Returning is a RETURNING clause. Old and New are the names that its WITH gives
// to the two states of a row, and may be empty.
type Returning struct {
	Old, New Ident
	Targets  []Target
}

// Insert is INSERT.
type Insert struct {
	WriteHead
	NewRows
	OnConflict *OnConflict
}

// NewRows says what to insert. Source is nil for DEFAULT VALUES.
type NewRows struct {
	Columns []Ident
	// Overriding is empty, "system" or "user".
	Overriding string
	Source     *Query
}

// OnConflict is an ON CONFLICT clause. DO NOTHING has no assignments.
type OnConflict struct {
	Pos
	// Columns, with the optional Predicate, or else Constraint, is the target.
	Columns    []Ident
	Predicate  Expr
	Constraint string
	Set        []Assignment
	Where      Expr
}

// Assignment is one entry of a SET list. A Value for a list of columns, even of
// one, is a *Subquery; any other list is split into an entry for each column.
type Assignment struct {
	Columns []Ident
	// Subscripts name a part of a lone column.
	Subscripts []Subscript
	List       bool
	Value      Expr
}

// Update is UPDATE.
type Update struct {
	WriteHead
	Set   []Assignment
	From  []FromItem
	Where Expr
}

// Delete is DELETE.
type Delete struct {
	WriteHead
	Using []FromItem
	Where Expr
}

// Merge is MERGE.
type Merge struct {
	WriteHead
	Source FromItem
	On     Expr
	Whens  []MergeWhen
}

// Match says which sides of a MERGE have a row.
type Match uint8

// The matches. NOT MATCHED is SourceOnly, and NOT MATCHED BY SOURCE TargetOnly.
const (
	Matched Match = iota
	SourceOnly
	TargetOnly
)

// MergeWhen is a WHEN clause of a MERGE. At most one of Set, Delete and Insert
// is set; with none it does nothing.
type MergeWhen struct {
	Match     Match
	Condition Expr
	Set       []Assignment
	Delete    bool
	Insert    *NewRows
}

// Truncate is TRUNCATE.
type Truncate struct {
	Tables                   []TableName
	RestartIdentity, Cascade bool
}

func (*WriteHead) statement() {}
func (*Truncate) statement()  {}
