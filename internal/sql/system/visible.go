package system

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
)

// This file decides what a reader may learn.

// sees reports whether a schema is not that of another session's temporary tables.
func (s *Source) sees(n *namespace) bool { return !n.temporary || n.name == s.Names.Temporary }

func (s *Source) schemas() []*namespace {
	return slices.DeleteFunc(slices.Clone(s.directory().schemas), func(n *namespace) bool { return !s.sees(n) })
}

// schema returns the one with an oid, if the reader sees it.
func (s *Source) schema(id oid) *namespace {
	if n := s.directory().schemaByOID[id]; n != nil && s.sees(n) {
		return n
	}
	return nil
}

// class returns the one with an oid, if the reader sees it.
func (s *Source) class(id oid) *class {
	if c := s.directory().classByOID[id]; c != nil && s.sees(c.schema) {
		return c
	}
	return nil
}

// constraint returns the one with an oid, if the reader sees it.
func (s *Source) constraint(id oid) *constraint {
	if k := s.directory().constraintByOID[id]; k != nil && s.sees(k.of.schema) {
		return k
	}
	return nil
}

// databases returns those to which the reader may connect.
func (s *Source) databases() []*tenant.Database {
	return slices.DeleteFunc(slices.Clone(s.State.Databases()), func(d *tenant.Database) bool {
		return d.ID != s.Database.ID && !s.Roles.Current.Can(d.Access, catalog.Connect) && !s.Roles.Current.Owns(d.Access)
	})
}

// knows reports whether the reader may learn of a role: one that it is a member of
// or manages, one that owns something here, and one to which it has granted as an owner.
func (s *Source) knows(id catalog.RoleID) bool {
	me, d := s.Roles.Current, s.directory()
	switch {
	case me.Superuser, id == catalog.Public, id == tenant.SuperuserID, id == catalog.DatabaseOwner,
		id == me.ID, id == s.Roles.Session.ID, id == s.Database.Owner, d.owners[id],
		s.Roles.IsMember(me.ID, id), s.Roles.Administers(me, id),
		me.Owns(s.Database.Access) && s.Database.ACL.Mentions(id):
		return true
	}
	for owner := range d.patrons[id] {
		if me.Has(owner) {
			return true
		}
	}
	return false
}

// roles returns those that the reader knows.
func (s *Source) roles() []*tenant.Role {
	all := append(s.Roles.All(), s.Roles.Get(catalog.DatabaseOwner))
	return slices.DeleteFunc(all, func(r *tenant.Role) bool { return !s.knows(r.ID) })
}

// role returns the one with an oid, if the reader knows it.
func (s *Source) role(id oid) *tenant.Role {
	if s.roleByOID == nil {
		s.roleByOID = map[oid]catalog.RoleID{databaseOwnerOID: catalog.DatabaseOwner}
		for role := range s.State.RoleIDs() {
			s.roleByOID[roleOID(role)] = role
		}
	}
	if role, ok := s.roleByOID[id]; ok && s.knows(role) {
		return s.Roles.Get(role)
	}
	return nil
}

// seesSettings reports whether the reader may see a role's settings, which hold its pin.
func (s *Source) seesSettings(role *tenant.Role) bool {
	me := s.Roles.Current
	return me.Superuser || role.ID == me.ID || role.ID == s.Roles.Session.ID || s.Roles.CheckManages(role, "") == nil
}

// seesPolicy reports whether a policy is the reader's own affair. That of another
// tenant may name it.
func (s *Source) seesPolicy(c *class, p *catalog.Policy) bool {
	return s.Roles.Current.Owns(c.table.Access) || slices.ContainsFunc(p.Roles, s.Roles.Current.Has)
}

// stored returns the rows of a table, if all of them are the reader's to count.
func (s *Source) stored(c *class) *storage.Table {
	if me := s.Roles.Current; c.kind != tableKind || c.isOwn() || !me.Can(c.table.Access, catalog.Select) || me.IsBoundBy(c.table) {
		return nil
	}
	return s.Snapshot.Table(c.table.ID)
}

// concerns reports whether the reader has any privilege on a table or on a column of it.
func (s *Source) concerns(c *class) bool {
	return s.holdsAny(c.table.Access) || slices.ContainsFunc(c.table.Columns, func(x catalog.Column) bool { return s.concernsColumn(c, &x) })
}

func (s *Source) concernsColumn(c *class, column *catalog.Column) bool {
	return s.holdsAny(c.table.Access) || s.holdsAny(catalog.Access{Owner: c.table.Owner, ACL: column.ACL})
}

func (s *Source) holdsAny(a catalog.Access) bool {
	held, options := s.Roles.Current.Privileges(a)
	return held|options != 0
}
