package tenant

import (
	"cmp"
	"math/rand/v2"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// Options are what a statement sets of a role. Nil is for what it leaves alone.
type Options struct {
	// Attributes is as in parse.RoleOptions.
	Attributes map[string]bool
	Verifier   *string
	ValidUntil *int64
	// Connections is as in Limits.
	Connections *int
}

// newRoleID is random, so that the grants of a database that is restored from
// another store's backup cannot fall to this one's roles. Its low 32 bits make
// the role's oid, so they are unique, and small enough for a client's signed integer.
func (s *State) newRoleID() catalog.RoleID {
	for {
		id, taken := 1<<62|catalog.RoleID(rand.Uint64()>>2)&^(3<<30), false
		for other := range s.roles.items {
			taken = taken || uint32(other) == uint32(id)
		}
		if !taken {
			return id
		}
	}
}

// CreateRole adds a role.
func (e *Edit) CreateRole(create *parse.CreateRole, options Options) error {
	me := e.Roles.Current
	if !me.Superuser && !me.CreateRole {
		return Denied("to create role").WithDetail("Only roles with the CREATEROLE attribute may create roles.")
	}
	role := Role{ID: e.newRoleID(), Name: create.Name, Attributes: Attributes{Inherit: true}}
	if err := cmp.Or(role.apply(options, me, true), e.checkRoleName(role.Name)); err != nil {
		return err
	}
	if e.PutRole(role); !me.Superuser {
		e.putMembership(me.ID, role.ID, &Membership{Admin: true})
		e.Roles.Current = e.Roles.Get(me.ID)
	}
	created := []parse.RoleSpec{{Name: role.Name}}
	return cmp.Or(
		e.GrantRole(&parse.GrantRole{Roles: create.InRoles, Members: created}),
		e.GrantRole(&parse.GrantRole{Roles: created, Members: create.Members}),
		e.GrantRole(&parse.GrantRole{Roles: created, Members: create.Admins, Options: map[string]bool{"admin": true}}),
	)
}

func (e *Edit) checkRoleName(name string) error {
	if name == publicName || name == "none" || strings.HasPrefix(name, "pg_") {
		return pgerr.New(pgerr.ReservedName, "role name \"%s\" is reserved", name)
	}
	if _, taken := e.roleIDs.items[name]; taken {
		return pgerr.New(pgerr.DuplicateObject, "role \"%s\" already exists", name)
	}
	return nil
}

// apply sets options. No role can give or take a power that it lacks itself.
func (r *Role) apply(o Options, by *Role, isNew bool) error {
	for name, field := range map[string]struct {
		value   *bool
		allowed bool
	}{
		"superuser": {&r.Superuser, false}, "createdb": {&r.CreateDB, by.CreateDB}, "bypassrls": {&r.BypassRLS, by.BypassRLS},
		"createrole": {&r.CreateRole, true}, "login": {&r.Login, true}, "inherit": {&r.Inherit, true},
	} {
		value, given := o.Attributes[name]
		if !given {
			continue
		}
		if !by.Superuser && !field.allowed && (value || !isNew) {
			return Denied("to set the %s attribute", strings.ToUpper(name)).WithDetail("Only roles that have it may.")
		}
		*field.value = value
	}
	if r.ValidUntil = cmp.Or(o.ValidUntil, r.ValidUntil); o.Verifier != nil {
		r.Verifier = *o.Verifier
	}
	if o.Connections != nil {
		r.Limits.Connections = *o.Connections
		return by.CheckSuperuser("set a connection limit")
	}
	return nil
}

// AlterRole sets a role's options. Any role may change its own password.
func (e *Edit) AlterRole(spec parse.RoleSpec, options Options) error {
	found, err := e.Roles.Resolve(spec)
	if err != nil {
		return err
	}
	role, me := *found, e.Roles.Current
	if !e.Roles.IsOwn(&role) || len(options.Attributes) > 0 || options.ValidUntil != nil {
		err = e.Roles.CheckManages(&role, "alter")
	}
	if err := cmp.Or(err, role.apply(options, me, false)); err != nil {
		return err
	}
	if role.ID == SuperuserID && (!role.Superuser || !role.Login) {
		return pgerr.New(pgerr.FeatureNotSupported, "permission denied to alter role").
			WithDetail("The bootstrap superuser must have the SUPERUSER and LOGIN attributes.")
	}
	return e.putExisting(role)
}

// putExisting guards against a session's own role that has since been dropped.
func (e *Edit) putExisting(role Role) error {
	if !e.HasRole(role.ID) {
		return pgerr.New(pgerr.UndefinedObject, "role \"%s\" does not exist", role.Name)
	}
	e.PutRole(role)
	return nil
}

// RenameRole gives a role another name.
func (e *Edit) RenameRole(spec parse.RoleSpec, name string) error {
	found, err := e.Roles.Resolve(spec)
	if err != nil {
		return err
	}
	if id := found.ID; id == e.Roles.Current.ID || id == e.Roles.Session.ID || id == SuperuserID {
		return pgerr.New(pgerr.FeatureNotSupported, "neither the session's roles nor the bootstrap superuser can be renamed")
	}
	if err := cmp.Or(e.checkRoleName(name), e.Roles.CheckManages(found, "rename")); err != nil {
		return err
	}
	role := *found
	role.Name = name
	return e.putExisting(role)
}

// Droppable returns the role with a name, if the current one may drop it.
func (r *Roles) Droppable(name string) (*Role, error) {
	if me := r.Current; !me.Superuser && !me.CreateRole {
		return nil, Denied("to drop role").WithDetail("Only roles with the CREATEROLE attribute and the ADMIN option on the target roles may drop roles.")
	}
	role, err := r.Named(name)
	switch {
	case err != nil:
		return nil, err
	case role.ID == r.Current.ID:
		return nil, pgerr.New(pgerr.ObjectInUse, "current user cannot be dropped")
	case role.ID == r.Session.ID:
		return nil, pgerr.New(pgerr.ObjectInUse, "session user cannot be dropped")
	case role.ID == catalog.DatabaseOwner || role.ID == SuperuserID && r.Current.Superuser:
		return nil, pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop role %s because it is required by the database system", name)
	}
	return role, r.CheckManages(role, "drop")
}

// DropRole removes a role and its memberships. That no object depends on it is
// the caller's to check.
func (e *Edit) DropRole(name string) error {
	role, err := e.Roles.Droppable(name)
	if err != nil {
		return err
	}
	e.deleteRole(role)
	for id, member := range e.roles.items {
		if _, ok := member.Memberships[role.ID]; ok {
			e.putMembership(id, role.ID, nil)
		}
	}
	return nil
}
