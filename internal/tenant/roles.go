package tenant

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

const (
	publicName        = "public"
	databaseOwnerName = "pg_database_owner"
)

// Roles is the roles of one state, as a session sees them.
type Roles struct {
	// Session is the session's user, and Current the role that it acts as.
	Session, Current *Role

	state *State
	// owner is that of the session's database.
	owner catalog.RoleID
}

// Roles returns the roles for a session in a database that has some owner.
func (s *State) Roles(owner, session, current catalog.RoleID) *Roles {
	r := &Roles{state: s, owner: owner}
	if r.Session = r.Get(session); current == session {
		r.Current = r.Session
	} else {
		r.Current = r.Get(current)
	}
	return r
}

// RoleID returns the id of the role that has a name.
func (s *State) RoleID(name string) (catalog.RoleID, error) {
	if id, ok := s.roleIDs.items[name]; ok {
		return id, nil
	}
	return 0, pgerr.New(pgerr.UndefinedObject, "role \"%s\" does not exist", name)
}

// RoleIDs yields the id of each role, in no order.
func (s *State) RoleIDs() iter.Seq[catalog.RoleID] { return maps.Keys(s.roles.items) }

// HasRole reports whether there is a role with an id.
func (s *State) HasRole(id catalog.RoleID) bool { return s.roles.items[id] != nil }

// RoleLimits returns those of the role with an id.
func (s *State) RoleLimits(id catalog.RoleID) Limits {
	if role := s.roles.items[id]; role != nil {
		return role.Limits
	}
	return Limits{}
}

// Get returns the role with an id. For one that is gone, and for PUBLIC, it
// returns a role without powers or memberships.
func (r *Roles) Get(id catalog.RoleID) *Role {
	role := Role{ID: id}
	switch stored := r.state.roles.items[id]; {
	case stored != nil:
		role = *stored
	case id == catalog.Public:
		return &Role{Name: publicName}
	case id == catalog.DatabaseOwner:
		role.Name = databaseOwnerName
	default:
		role.Name = "unknown (" + strconv.FormatUint(uint64(id), 10) + ")"
	}
	if !role.Superuser {
		role.held = r.reach(id, func(m Membership) bool { return m.Inherit })
	}
	return &role
}

// reach returns the roles to which a chain of fitting memberships leads.
func (r *Roles) reach(from catalog.RoleID, fits func(Membership) bool) (reached map[catalog.RoleID]bool) {
	pending := append(make([]catalog.RoleID, 0, 8), from)
	add := func(id catalog.RoleID) {
		if reached == nil {
			reached = map[catalog.RoleID]bool{}
		}
		if !reached[id] {
			reached[id], pending = true, append(pending, id)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if pending[0] == r.owner {
			add(catalog.DatabaseOwner)
		}
		if role := r.state.roles.items[pending[0]]; role != nil {
			for id, membership := range role.Memberships {
				if fits(membership) {
					add(id)
				}
			}
		}
	}
	return reached
}

// Named returns the role that has a name.
func (r *Roles) Named(name string) (*Role, error) {
	if name == databaseOwnerName {
		return r.Get(catalog.DatabaseOwner), nil
	}
	id, err := r.state.RoleID(name)
	if err != nil {
		return nil, err
	}
	return r.Get(id), nil
}

// All returns the roles, in the order of their names.
func (r *Roles) All() []*Role {
	var all []*Role
	for id := range r.state.RoleIDs() {
		all = append(all, r.Get(id))
	}
	slices.SortFunc(all, func(a, b *Role) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// Resolve returns the role that a statement names, which cannot be PUBLIC.
func (r *Roles) Resolve(spec parse.RoleSpec) (*Role, error) {
	switch {
	case spec.Session:
		return r.Session, nil
	case spec.Name == "":
		return r.Current, nil
	}
	return r.Named(spec.Name)
}

// Grantees returns the ids of the roles that a statement names, PUBLIC among them.
func (r *Roles) Grantees(specs []parse.RoleSpec) ([]catalog.RoleID, error) {
	ids := make([]catalog.RoleID, len(specs))
	for i, spec := range specs {
		if spec.Name != publicName {
			role, err := r.Resolve(spec)
			if err != nil {
				return nil, err
			}
			ids[i] = role.ID
		}
	}
	return ids, nil
}

// Owner returns the role that a statement names as an object's owner. The current
// role must be able to act as it.
func (r *Roles) Owner(spec parse.RoleSpec) (*Role, error) {
	owner, err := r.Resolve(spec)
	if err == nil && !r.CanBecome(r.Current, owner.ID) {
		err = pgerr.New(pgerr.InsufficientPrivilege, "must be able to SET ROLE \"%s\"", owner.Name)
	}
	return owner, err
}

// CanBecome reports whether a role may SET ROLE to another.
func (r *Roles) CanBecome(role *Role, other catalog.RoleID) bool {
	return role.Superuser || role.ID == other || r.reach(role.ID, func(m Membership) bool { return m.Set })[other]
}

// IsMember reports whether any chain of memberships leads from one role to another.
func (r *Roles) IsMember(member, of catalog.RoleID) bool {
	return member == of || r.reach(member, func(Membership) bool { return true })[of]
}

// Administers reports whether a role has the ADMIN option on another.
func (r *Roles) Administers(role *Role, other catalog.RoleID) bool {
	for id := range role.held {
		if held := r.state.roles.items[id]; held != nil && held.Memberships[other].Admin {
			return true
		}
	}
	return role.Superuser || role.Memberships[other].Admin
}

// IsOwn reports whether a role's password and settings are the session's to change.
// Acting as a role is not enough, or a member could log in as it and leave behind
// its own pin and limits.
func (r *Roles) IsOwn(role *Role) bool {
	return role.ID == r.Session.ID && r.Current.ID == r.Session.ID
}

// CheckManages fails, naming an action, unless the current role may alter another.
func (r *Roles) CheckManages(role *Role, action string) error {
	switch me := r.Current; {
	case role.ID == catalog.DatabaseOwner:
		return pgerr.New(pgerr.ReservedName, "role name \"%s\" is reserved", role.Name)
	case me.Superuser || role.Superuser:
		return me.CheckSuperuser(action + " role")
	case !me.CreateRole || !r.Administers(me, role.ID):
		return Denied("to %s role", action).
			WithDetail("Only roles with the CREATEROLE attribute and the ADMIN option on role \"%s\" may %s this role.", role.Name, action)
	}
	return nil
}
