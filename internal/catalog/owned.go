package catalog

import (
	"maps"
	"slices"
)

// Needs describes how a named object needs a role, if it does.
func (a Access) Needs(role RoleID, object string) []string {
	switch {
	case a.Owner == role:
		return []string{"owner of " + object}
	case a.ACL.Mentions(role):
		return []string{"privileges for " + object}
	}
	return nil
}

// Needs describes each way in which d needs a role.
func (d *Database) Needs(role RoleID) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(d.Schemas)) {
		lines = append(lines, d.Schemas[name].Needs(role, "schema "+name)...)
	}
	for _, t := range d.Relations() {
		object := t.Kind() + " " + t.Name
		lines = append(lines, t.Needs(role, object)...)
		for _, c := range t.Columns {
			lines = append(lines, Access{ACL: c.ACL}.Needs(role, "column "+c.Name+" of "+object)...)
		}
		for _, p := range t.Policies {
			if slices.Contains(p.Roles, role) {
				lines = append(lines, "target of policy "+p.Name+" on "+object)
			}
		}
	}
	for _, e := range d.Enums() {
		lines = append(lines, e.Needs(role, "type "+e.Name)...)
	}
	for _, s := range d.Subscriptions {
		lines = append(lines, Access{Owner: s.Owner}.Needs(role, "subscription "+s.Name)...)
	}
	for _, defaults := range d.Defaults {
		lines = append(lines, defaults.Needs(role, "default privileges")...)
	}
	return lines
}

// OwnedBy returns the relations and types that any of some roles owns.
func (d *Database) OwnedBy(roles []RoleID) (objects []Object) {
	for _, t := range d.Relations() {
		if slices.Contains(roles, t.Owner) {
			objects = append(objects, Object{Table: t.ID})
		}
	}
	for _, e := range d.Enums() {
		if slices.Contains(roles, e.Owner) {
			objects = append(objects, Object{Enum: e.ID})
		}
	}
	return objects
}

// Forget returns the list without what was granted to some roles, or through
// them. Outer is as for Rooted.
func (acl ACL) Forget(roles []RoleID, outer ACL) ACL {
	kept := slices.DeleteFunc(slices.Clone(acl), func(g Grant) bool { return slices.Contains(roles, g.Grantee) })
	kept, _ = kept.Rooted(outer, true)
	return kept
}

// Forget returns d without the privileges and the default privileges of some
// roles, and without the policies that were for them alone.
func (d *Database) Forget(roles []RoleID) (_ *Database, err error) {
	for _, schema := range d.Schemas {
		if access := schema.Access; slices.ContainsFunc(roles, access.ACL.Mentions) {
			access.ACL = access.ACL.Forget(roles, nil)
			d = d.SetSchemaAccess(schema, access)
		}
	}
	for _, defaults := range d.Defaults {
		if defaults.ACL = defaults.ACL.Forget(roles, nil); slices.Contains(roles, defaults.Owner) {
			defaults.Access = Access{Owner: defaults.Owner}
		}
		d = d.SetDefaults(defaults)
	}
	for _, t := range d.Relations() {
		if err == nil && slices.ContainsFunc(roles, t.mentions) {
			d, err = d.AlterTable(t.forget(roles))
		}
	}
	return d, err
}

func (t *Table) mentions(role RoleID) bool {
	return t.ACL.Mentions(role) ||
		slices.ContainsFunc(t.Columns, func(c Column) bool { return c.ACL.Mentions(role) }) ||
		slices.ContainsFunc(t.Policies, func(p Policy) bool { return slices.Contains(p.Roles, role) })
}

func (t *Table) forget(roles []RoleID) Table {
	table := t.Clone()
	table.ACL, table.Policies = t.ACL.Forget(roles, nil), nil
	for i, c := range t.Columns {
		table.Columns[i].ACL = c.ACL.Forget(roles, table.ACL)
	}
	for _, p := range t.Policies {
		if p.Roles = slices.DeleteFunc(slices.Clone(p.Roles), func(id RoleID) bool { return slices.Contains(roles, id) }); len(p.Roles) > 0 {
			table.Policies = append(table.Policies, p)
		}
	}
	return table
}
