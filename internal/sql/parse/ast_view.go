package parse

// CreateView is CREATE VIEW. ALTER VIEW is an AlterTable, and DROP VIEW a DropTable.
type CreateView struct {
	Name               TableName
	Replace, Temporary bool
	Columns            []Ident
	Options            []Option
	Query              *Query
	// Text is the query with its comments, and begins at Start.
	Text  string
	Start Pos
}

// PolicyClauses are those of both CREATE POLICY and ALTER POLICY. Roles, Using
// and Check are nil if absent.
type PolicyClauses struct {
	Name         string
	Table        TableName
	Roles        []RoleSpec
	Using, Check *Source
}

// CreatePolicy is CREATE POLICY.
type CreatePolicy struct {
	PolicyClauses
	Restrictive bool
	// Command is "all", "select", "insert", "update" or "delete".
	Command string
}

// AlterPolicy is ALTER POLICY, with clauses or else with RENAME TO.
type AlterPolicy struct {
	PolicyClauses
	NewName string
}

// DropPolicy is DROP POLICY.
type DropPolicy struct {
	Name     string
	Table    TableName
	IfExists bool
}

// SetRowSecurity is ENABLE or DISABLE ROW LEVEL SECURITY, or, if Force is set,
// FORCE or NO FORCE.
type SetRowSecurity struct{ Force, On bool }

func (*CreateView) statement()   {}
func (*CreatePolicy) statement() {}
func (*AlterPolicy) statement()  {}
func (*DropPolicy) statement()   {}

func (*SetRowSecurity) tableAction() {}
