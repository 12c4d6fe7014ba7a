package catalog

import "strings"

// RoleID identifies a role within its store.
type RoleID uint64

// The ids that no stored role has.
const (
	// Public stands for every role as a grantee, and for none as an owner.
	Public RoleID = 0
	// DatabaseOwner stands for whichever role owns the database.
	DatabaseOwner RoleID = 1<<64 - 1
)

// Privilege is a set of privileges. The bits are stored.
type Privilege uint16

// The privileges.
const (
	Select Privilege = 1 << iota
	Insert
	Update
	Delete
	Truncate
	References
	Trigger
	Maintain
	Create
	Usage
	Connect
	Temporary
)

// The privileges that each kind of object has.
const (
	ColumnPrivileges   = Select | Insert | Update | References
	TablePrivileges    = ColumnPrivileges | Delete | Truncate | Trigger | Maintain
	SequencePrivileges = Select | Update | Usage
	SchemaPrivileges   = Create | Usage
	DatabasePrivileges = Create | Connect | Temporary
)

var privilegeNames = []string{
	"SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "TRIGGER", "MAINTAIN",
	"CREATE", "USAGE", "CONNECT", "TEMPORARY",
}

// PrivilegeNamed returns the privilege with a name in any case, or else zero.
func PrivilegeNamed(name string) Privilege {
	for i, known := range privilegeNames {
		if strings.EqualFold(name, known) {
			return 1 << i
		}
	}
	if strings.EqualFold(name, "temp") {
		return Temporary
	}
	return 0
}

// Names returns the name of each privilege of the set.
func (p Privilege) Names() (names []string) {
	for i, name := range privilegeNames {
		if p&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
