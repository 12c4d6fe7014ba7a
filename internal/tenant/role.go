package tenant

import (
	"maps"

	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// PinSetting is the setting that names a statement's tenant. A role that has it
// among its own cannot change it.
const PinSetting = "terrace.tenant"

// Role is who a session acts as.
type Role struct {
	ID      catalog.RoleID `json:"id"`
	Name    string         `json:"name"`
	Comment string         `json:"comment,omitempty"`
	Attributes
	// Verifier is the password in PostgreSQL's stored form, or empty for none.
	Verifier string `json:"verifier,omitempty"`
	// ValidUntil is the timestamptz at which the password expires, if it does.
	ValidUntil *int64 `json:"validUntil,omitempty"`
	// Memberships is keyed by the roles that have been granted to this one.
	Memberships map[catalog.RoleID]Membership `json:"memberships,omitempty"`
	Limits      Limits                        `json:"limits,omitzero"`
	// Settings are those that its sessions start with, by the id of the database
	// that they are for, or zero for all.
	Settings map[uint64]Settings `json:"settings,omitempty"`

	// credentials parses Verifier once.
	credentials func() (scram.StoredCredentials, bool)
	// held has the other roles whose privileges it has. Roles fills it in.
	held map[catalog.RoleID]bool
}

// Attributes are a role's powers, which no member inherits.
type Attributes struct {
	Superuser  bool `json:"superuser,omitempty"`
	CreateDB   bool `json:"createDb,omitempty"`
	CreateRole bool `json:"createRole,omitempty"`
	Login      bool `json:"login,omitempty"`
	BypassRLS  bool `json:"bypassRls,omitempty"`
	// Inherit is the default for its new memberships.
	Inherit bool `json:"inherit,omitempty"`
}

var allAttributes = Attributes{Superuser: true, CreateDB: true, CreateRole: true, Login: true, BypassRLS: true, Inherit: true}

// Membership says whether a member may grant its role, has its privileges, and
// may act as it.
type Membership struct {
	Admin   bool `json:"admin,omitempty"`
	Inherit bool `json:"inherit,omitempty"`
	Set     bool `json:"set,omitempty"`
}

// Has reports whether the role has the privileges of another, or of PUBLIC.
func (r *Role) Has(id catalog.RoleID) bool {
	return r.Superuser || id == r.ID || id == catalog.Public || r.held[id]
}

// Owns reports whether the role may act as an object's owner.
func (r *Role) Owns(a catalog.Access) bool {
	return r.Superuser || a.Owner != catalog.Public && r.Has(a.Owner)
}

// CheckOwns fails unless the role may act as the owner of a named object.
func (r *Role) CheckOwns(a catalog.Access, kind parse.ObjectKind, name string) error {
	if !r.Owns(a) {
		return pgerr.New(pgerr.InsufficientPrivilege, "must be owner of %s %s", kind, name)
	}
	return nil
}

// Privileges returns those that the role has on an object, and those of them
// that it may grant.
func (r *Role) Privileges(a catalog.Access) (held, options catalog.Privilege) {
	const all = ^catalog.Privilege(0)
	if r.Superuser {
		return all, all
	}
	if r.Owns(a) {
		held, options = all&^a.Waived, all
	}
	for _, g := range a.ACL {
		if r.Has(g.Grantee) {
			held, options = held|g.Privileges, options|g.Options
		}
	}
	return held, options
}

// Can reports whether the role has all of some privileges on an object.
func (r *Role) Can(a catalog.Access, wanted catalog.Privilege) bool {
	held, _ := r.Privileges(a)
	return wanted&^held == 0
}

// CheckCan fails unless the role has some privileges on a named object.
func (r *Role) CheckCan(a catalog.Access, wanted catalog.Privilege, kind parse.ObjectKind, name string) error {
	if !r.Can(a, wanted) {
		return Denied("for %s %s", kind, name)
	}
	return nil
}

// CanColumn reports whether the role has a privilege on a column of a table.
func (r *Role) CanColumn(table *catalog.Table, column *catalog.Column, wanted catalog.Privilege) bool {
	return r.Can(table.Access, wanted) || r.Can(catalog.Access{ACL: column.ACL}, wanted)
}

// IsBoundBy reports whether a table's policies hold for the role.
func (r *Role) IsBoundBy(table *catalog.Table) bool {
	return table.RowSecurity && !r.Superuser && !r.BypassRLS && (table.ForceRowSecurity || !r.Owns(table.Access))
}

// Grantor returns in whose name the role grants some privileges on an object,
// and those of them that it can.
func (r *Role) Grantor(a catalog.Access, wanted catalog.Privilege) (grantor catalog.RoleID, options catalog.Privilege) {
	if r.Owns(a) {
		return catalog.ByOwner, wanted
	}
	held := map[catalog.RoleID]catalog.Privilege{}
	for _, g := range a.ACL {
		if !r.Has(g.Grantee) {
			continue
		}
		held[g.Grantee] |= g.Options & wanted
		if more := held[g.Grantee]; more&options == options && (more != options || g.Grantee == r.ID) {
			grantor, options = g.Grantee, more
		}
	}
	return grantor, options
}

// Pin returns the tenant to which the role is tied in a database.
func (r *Role) Pin(database uint64) (tenant string, pinned bool) {
	if tenant, pinned = r.Settings[database][PinSetting]; !pinned {
		tenant, pinned = r.Settings[0][PinSetting]
	}
	return tenant, pinned
}

// WithSettings returns the role with other settings for a database, or for all.
func (r *Role) WithSettings(database uint64, settings Settings) Role {
	next := *r
	next.Settings = map[uint64]Settings{}
	maps.Copy(next.Settings, r.Settings)
	if next.Settings[database] = settings; len(settings) == 0 {
		delete(next.Settings, database)
	}
	return next
}
