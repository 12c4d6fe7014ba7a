package parse

// CreateTable is CREATE TABLE.
type CreateTable struct {
	Table                            TableName
	Temporary, Unlogged, IfNotExists bool
	// OnCommit is empty, "preserve", "delete" or "drop".
	OnCommit string
	Columns  []ColumnDef
	// Constraints holds all that were written, on a column or by themselves.
	Constraints []Constraint
	Options     []Option
	// As is set for CREATE TABLE AS, which has no columns and no constraints.
	As *TableAs
}

// TableAs is the query of CREATE TABLE AS, with names for its first columns.
type TableAs struct {
	Columns []Ident
	Query   *Query
	NoData  bool
}

// ColumnDef defines a column, or with Like several. The pointers may be nil.
type ColumnDef struct {
	Ident
	Type      TypeName
	NotNull   bool
	Default   *Source
	Generated *Source
	Identity  *Identity
	Like      *Like
}

// Source is an expression with its text, which begins at Pos.
type Source struct {
	Pos
	Expr Expr
	Text string
}

// Identity is GENERATED ... AS IDENTITY.
type Identity struct {
	Always bool
	SequenceOptions
}

// Like is LIKE among a table's columns. Including holds words such as "defaults".
type Like struct {
	Table     TableName
	Including map[string]bool
}

// Constraint is a CHECK if Check is set, a FOREIGN KEY if References is, and else
// PRIMARY KEY or UNIQUE. Name may be empty.
type Constraint struct {
	Pos
	Name       string
	Primary    bool
	Columns    []Ident
	Check      *Source
	References *References
	Attributes
}

// References is what a foreign key refers to, and how.
type References struct {
	Table   TableName
	Columns []Ident
	Full    bool
	// OnUpdate and OnDelete are words such as "SET NULL". Nulled may follow the latter.
	OnUpdate, OnDelete string
	Nulled             []Ident
}

// Attributes say when and whether a constraint is checked.
type Attributes struct {
	Deferrable, Deferred, NotValid, NotEnforced bool
	// HasTiming and HasEnforcement say that the statement has spelled those out.
	HasTiming, HasEnforcement bool
}

// DropTable is DROP of tables, views, sequences or types.
type DropTable struct {
	Kind              ObjectKind
	Tables            []TableName
	IfExists, Cascade bool
}

// CreateIndex is CREATE INDEX. Name may be empty, and Method is for btree.
type CreateIndex struct {
	Name, Method                      string
	Table                             TableName
	Keys                              []IndexKey
	Include                           []Ident
	Options                           []Option
	Where                             *Source
	Unique, Concurrently, IfNotExists bool
}

// IndexKey is a column or an expression of an index. Class may be empty.
type IndexKey struct {
	Source                 *Source
	Class                  string
	Descending, NullsFirst bool
}

// DropIndex is DROP INDEX.
type DropIndex struct {
	Indexes                         []TableName
	Concurrently, IfExists, Cascade bool
}

// AlterTable is ALTER TABLE, VIEW or SEQUENCE, or ALTER INDEX ... RENAME.
type AlterTable struct {
	Table    TableName
	Kind     ObjectKind
	IfExists bool
	// Actions are in the order in which to apply them, which is PostgreSQL's:
	// drops, then types, new columns, and the rest.
	Actions []TableAction
}

// TableAction is one of the changes below.
type TableAction interface{ tableAction() }

// AddColumn is ADD COLUMN, with the constraints written on it.
type AddColumn struct {
	Column      ColumnDef
	Constraints []Constraint
	IfNotExists bool
}

// DropColumn is DROP COLUMN.
type DropColumn struct {
	Name              string
	IfExists, Cascade bool
}

// SetType is ALTER COLUMN ... TYPE. Using may be nil.
type SetType struct {
	Column string
	Type   TypeName
	Using  Expr
}

// SetTypes holds all changes of type in a statement, which see the same rows.
type SetTypes []SetType

// SetDefault is SET DEFAULT, or with a nil Default, DROP DEFAULT.
type SetDefault struct {
	Column  string
	Default *Source
}

// SetNotNull is SET NOT NULL or DROP NOT NULL.
type SetNotNull struct {
	Column  string
	NotNull bool
}

// AddIdentity is ADD GENERATED ... AS IDENTITY.
type AddIdentity struct {
	Column   string
	Identity *Identity
}

// SetIdentity changes an identity column. Generated is empty, "always" or
// "default".
type SetIdentity struct {
	Column    string
	Generated string
	SequenceOptions
}

// DropIdentity is DROP IDENTITY.
type DropIdentity struct {
	Column   string
	IfExists bool
}

// AddConstraint is ADD of a table constraint.
type AddConstraint struct{ Constraint Constraint }

// DropConstraint is DROP CONSTRAINT.
type DropConstraint struct {
	Name              string
	IfExists, Cascade bool
}

// ValidateConstraint is VALIDATE CONSTRAINT.
type ValidateConstraint struct{ Name string }

// AlterConstraint is ALTER CONSTRAINT.
type AlterConstraint struct {
	Name string
	Attributes
}

// SetExpression is SET EXPRESSION, or with a nil Expression, DROP EXPRESSION.
type SetExpression struct {
	Column     string
	Expression *Source
	IfExists   bool
}

// SetLogged is SET LOGGED or SET UNLOGGED.
type SetLogged struct{ Logged bool }

// SetOptions is SET (...), or RESET (...) if Reset is set.
type SetOptions struct {
	Options []Option
	Reset   bool
}

// RenameColumn is RENAME COLUMN.
type RenameColumn struct{ From, To string }

// RenameConstraint is RENAME CONSTRAINT.
type RenameConstraint struct{ From, To string }

// Rename is RENAME TO.
type Rename struct{ To string }

// SetSchema is SET SCHEMA.
type SetSchema struct{ Schema string }

func (*CreateTable) statement() {}
func (*DropTable) statement()   {}
func (*CreateIndex) statement() {}
func (*DropIndex) statement()   {}
func (*AlterTable) statement()  {}

func (*ValidateConstraint) tableAction() {}
func (*AlterConstraint) tableAction()    {}
func (*SetExpression) tableAction()      {}
func (*SetLogged) tableAction()          {}
func (*SequenceOptions) tableAction()    {}
func (*AddColumn) tableAction()          {}
func (*DropColumn) tableAction()         {}
func (SetTypes) tableAction()            {}
func (*SetDefault) tableAction()         {}
func (*SetNotNull) tableAction()         {}
func (*AddIdentity) tableAction()        {}
func (*SetIdentity) tableAction()        {}
func (*DropIdentity) tableAction()       {}
func (*AddConstraint) tableAction()      {}
func (*DropConstraint) tableAction()     {}
func (*SetOptions) tableAction()         {}
func (*RenameColumn) tableAction()       {}
func (*RenameConstraint) tableAction()   {}
func (*Rename) tableAction()             {}
func (*SetSchema) tableAction()          {}
