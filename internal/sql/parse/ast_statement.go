package parse

// Statement is a *Query, a Write, or a pointer to another type named for its
// command, such as *CreateTable.
type Statement interface{ statement() }

// Pos is a byte offset into the text that was given to the parser.
type Pos int

// Offset returns p; every node that embeds a Pos has this method.
func (p Pos) Offset() int { return int(p) }

// Ident is a name, folded to lower case unless it was quoted.
type Ident struct {
	Pos
	Name string
}

// TableName names a table. Database and Schema may be empty.
type TableName struct {
	Pos
	Database, Schema, Name string
}

// String returns the name as PostgreSQL's messages show it.
func (n TableName) String() string {
	switch {
	case n.Database != "":
		return n.Database + "." + n.Schema + "." + n.Name
	case n.Schema != "":
		return n.Schema + "." + n.Name
	}
	return n.Name
}

// Option is a name with an optional value, as in WITH (upsert = true).
type Option struct {
	Pos
	Name string
	// Value is the text of a string, a number or a word.
	Value    string
	HasValue bool
	// Columns holds a value that is a list of names, and Star one that is *.
	Columns []Ident
	Star    bool
}

// Copy is COPY FROM STDIN or COPY TO STDOUT, of a table or else of Query.
// Options written in the old syntax appear under their new names.
type Copy struct {
	From    bool
	Table   TableName
	Columns []Ident
	Query   *Query
	Options []Option
}

// Explain is EXPLAIN of a *Query, a Write or an *Execute.
type Explain struct {
	Analyze, Memo, JSON bool
	Statement           Statement
}

// CreateSchema is CREATE SCHEMA. Without a name, it takes that of its owner.
type CreateSchema struct {
	Owner       RoleSpec
	Name        string
	IfNotExists bool
}

// DropSchema is DROP SCHEMA.
type DropSchema struct {
	Names             []string
	IfExists, Cascade bool
}

// CreateDatabase is CREATE DATABASE.
type CreateDatabase struct {
	Name  string
	Owner RoleSpec
}

// DropDatabase is DROP DATABASE.
type DropDatabase struct {
	Name string
	// Force ends the database's sessions.
	IfExists, Force bool
}

// TransactionModes are the modes of BEGIN and SET TRANSACTION.
type TransactionModes struct {
	// Isolation is empty, or a level in lower case, such as "read committed".
	Isolation string
	// At most one of ReadOnly and ReadWrite is set.
	ReadOnly, ReadWrite bool
}

// Begin is BEGIN, or START TRANSACTION if Start is set.
type Begin struct {
	TransactionModes
	Start bool
}

// Commit is COMMIT or END. Chain is set by AND CHAIN.
type Commit struct{ Chain bool }

// Rollback is ROLLBACK or ABORT. Chain is set by AND CHAIN.
type Rollback struct{ Chain bool }

// Savepoint is SAVEPOINT.
type Savepoint struct{ Name string }

// Release is RELEASE SAVEPOINT.
type Release struct{ Name string }

// RollbackTo is ROLLBACK TO SAVEPOINT.
type RollbackTo struct{ Name string }

// SetTransaction is SET TRANSACTION, or, if Session is set, SET SESSION
// CHARACTERISTICS AS TRANSACTION.
type SetTransaction struct {
	TransactionModes
	Session bool
}

// Set is SET. Name is in lower case; TIME ZONE, NAMES, SCHEMA, ROLE and SESSION
// AUTHORIZATION appear as the settings that they stand for. Values is empty for
// DEFAULT.
type Set struct {
	Name   string
	Values []string
	Local  bool
}

// Reset is RESET. Name is as in Set, and empty for ALL.
type Reset struct{ Name string }

// Show is SHOW. Name is as in Set, and empty for ALL.
type Show struct{ Name string }

// Checkpoint is CHECKPOINT.
type Checkpoint struct{}

// Vacuum is VACUUM, of every table if Tables is empty.
type Vacuum struct {
	Full   bool
	Tables []TableName
}

// Analyze is ANALYZE, of every table if Tables is empty.
type Analyze struct{ Tables []TableName }

func (*Query) statement()          {}
func (*Copy) statement()           {}
func (*Explain) statement()        {}
func (*CreateSchema) statement()   {}
func (*DropSchema) statement()     {}
func (*CreateDatabase) statement() {}
func (*DropDatabase) statement()   {}
func (*Begin) statement()          {}
func (*Commit) statement()         {}
func (*Rollback) statement()       {}
func (*Savepoint) statement()      {}
func (*Release) statement()        {}
func (*RollbackTo) statement()     {}
func (*SetTransaction) statement() {}
func (*Set) statement()            {}
func (*Reset) statement()          {}
func (*Show) statement()           {}
func (*Checkpoint) statement()     {}
func (*Vacuum) statement()         {}
func (*Analyze) statement()        {}
