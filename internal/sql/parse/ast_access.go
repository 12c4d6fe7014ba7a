package parse

// RoleSpec names a role. PUBLIC has the name "public".
type RoleSpec struct {
	// Name is empty for CURRENT_USER, and, with Session set, for SESSION_USER.
	Name    string
	Session bool
}

// RoleOptions are those of CREATE ROLE and ALTER ROLE. Nil is for one not given.
type RoleOptions struct {
	// Attributes is keyed by words such as "login", which NOLOGIN makes false.
	Attributes map[string]bool
	// Password is empty for NULL.
	Password, ValidUntil, ConnectionLimit *string
}

// CreateRole is CREATE ROLE, USER or GROUP.
type CreateRole struct {
	Name string
	RoleOptions
	InRoles, Members, Admins []RoleSpec
}

// AlterRole is ALTER ROLE with options, or else with RENAME TO.
type AlterRole struct {
	Role RoleSpec
	RoleOptions
	NewName string
}

// DropRole is DROP ROLE.
type DropRole struct {
	Names    []string
	IfExists bool
}

// GrantRole is GRANT or REVOKE of membership.
type GrantRole struct {
	Revoke         bool
	Roles, Members []RoleSpec
	// Options is keyed by "admin", "inherit" and "set". A REVOKE that has one sets
	// it to false, and keeps the membership.
	Options map[string]bool
}

// ObjectKind is a kind of object that has an owner, in the words of SQL.
type ObjectKind string

// The kinds.
const (
	TableObject    ObjectKind = "table"
	ViewObject     ObjectKind = "view"
	SequenceObject ObjectKind = "sequence"
	IndexObject    ObjectKind = "index"
	TypeObject     ObjectKind = "type"
	SchemaObject   ObjectKind = "schema"
	DatabaseObject ObjectKind = "database"
)

// PrivilegeSpec is a privilege in lower case, or "all", on an object or on some
// of its columns.
type PrivilegeSpec struct {
	Name    string
	Columns []Ident
}

// Grant is GRANT or REVOKE of privileges.
type Grant struct {
	Revoke bool
	// Option is WITH GRANT OPTION, or in a REVOKE, GRANT OPTION FOR.
	Option, Cascade bool
	Privileges      []PrivilegeSpec
	Kind            ObjectKind
	Tables          []TableName
	// Names lists databases or schemas; for relations, the schemas of ALL ... IN.
	Names    []string
	Grantees []RoleSpec
}

// AlterDefaultPrivileges is ALTER DEFAULT PRIVILEGES. Its grant names no object.
type AlterDefaultPrivileges struct {
	Roles   []RoleSpec
	Schemas []string
	Grant   *Grant
}

// AlterOwner is ALTER ... OWNER TO.
type AlterOwner struct {
	Kind     ObjectKind
	IfExists bool
	Object   TableName
	Owner    RoleSpec
}

// ReassignOwned is REASSIGN OWNED.
type ReassignOwned struct {
	Roles []RoleSpec
	Owner RoleSpec
}

// DropOwned is DROP OWNED.
type DropOwned struct {
	Roles   []RoleSpec
	Cascade bool
}

// Scope is what a stored setting is for, in the words of SQL.
type Scope string

// The scopes.
const (
	SystemScope   Scope = "SYSTEM"
	DatabaseScope Scope = "DATABASE"
	RoleScope     Scope = "ROLE"
	TenantScope   Scope = "TENANT"
)

// ConnectionLimit is the setting that CONNECTION LIMIT stands for.
const ConnectionLimit = "max_connections"

// Configure is ALTER ... SET or RESET of a stored setting.
type Configure struct {
	Scope Scope
	Role  RoleSpec
	// Database is also that of a role's IN DATABASE.
	Database, Tenant string
	// Name is as in Reset, and Values as in Set.
	Name   string
	Values []string
}

// Discard is DISCARD of "ALL", "PLANS", "SEQUENCES" or "TEMP".
type Discard struct{ What string }

// Deallocate is DEALLOCATE. Name is empty for ALL.
type Deallocate struct{ Name string }

func (*CreateRole) statement()             {}
func (*AlterRole) statement()              {}
func (*DropRole) statement()               {}
func (*GrantRole) statement()              {}
func (*Grant) statement()                  {}
func (*AlterDefaultPrivileges) statement() {}
func (*AlterOwner) statement()             {}
func (*ReassignOwned) statement()          {}
func (*DropOwned) statement()              {}
func (*Configure) statement()              {}
func (*Discard) statement()                {}
func (*Deallocate) statement()             {}
