package tenant

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

var privilegesOf = map[parse.ObjectKind]catalog.Privilege{
	parse.TableObject: catalog.TablePrivileges, parse.SchemaObject: catalog.SchemaPrivileges, parse.DatabaseObject: catalog.DatabasePrivileges,
	parse.SequenceObject: catalog.SequencePrivileges,
}

// Granting applies one GRANT or REVOKE to the objects that it names.
type Granting struct {
	// Warnings tells what the current role could not grant or revoke.
	Warnings []*pgerr.Error

	statement *parse.Grant
	role      *Role
	grantees  []catalog.RoleID
	// whole holds the privileges on an object, and columns those on a column of it.
	whole   catalog.Privilege
	columns map[string]catalog.Privilege
	all     bool
}

// Granting checks the roles and the privileges that a statement names.
func (r *Roles) Granting(statement *parse.Grant) (*Granting, error) {
	grantees, err := r.Grantees(statement.Grantees)
	if err != nil {
		return nil, err
	}
	if statement.Option && !statement.Revoke && slices.Contains(grantees, catalog.Public) {
		return nil, pgerr.New(pgerr.InvalidGrantOperation, "grant options can only be granted to roles")
	}
	g := &Granting{statement: statement, role: r.Current, grantees: grantees, columns: map[string]catalog.Privilege{}}
	for _, spec := range statement.Privileges {
		if err := g.add(spec); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *Granting) add(spec parse.PrivilegeSpec) error {
	kind := g.statement.Kind
	possible := privilegesOf[kind]
	if spec.Columns != nil {
		if kind != parse.TableObject || g.statement.Tables == nil && g.statement.Names == nil {
			return pgerr.New(pgerr.InvalidGrantOperation, "column privileges are only valid for relations")
		}
		kind, possible = "column", catalog.ColumnPrivileges
	}
	privilege := catalog.PrivilegeNamed(spec.Name)
	switch {
	case spec.Name == "all":
		g.all, privilege = true, possible
	case privilege == 0 && spec.Name != "execute" && spec.Name != "set":
		return pgerr.New(pgerr.SyntaxError, "unrecognized privilege type \"%s\"", spec.Name)
	case privilege&possible == 0:
		return pgerr.New(pgerr.InvalidGrantOperation, "invalid privilege type %s for %s", strings.ToUpper(spec.Name), kind)
	}
	if spec.Columns == nil {
		g.whole |= privilege
	}
	for _, column := range spec.Columns {
		g.columns[column.Name] |= privilege
	}
	return nil
}

// Object returns who may use an object after the statement.
func (g *Granting) Object(a catalog.Access, name string) (catalog.Access, error) {
	grantor, privileges, err := g.grantable(a, g.whole, name)
	if err != nil {
		return a, err
	}
	return g.apply(a, grantor, privileges)
}

// Defaults returns default privileges as they are after the statement.
func (g *Granting) Defaults(a catalog.Access) (catalog.Access, error) {
	return g.apply(a, catalog.ByOwner, g.whole)
}

func (g *Granting) apply(a catalog.Access, grantor catalog.RoleID, privileges catalog.Privilege) (_ catalog.Access, err error) {
	for i := 0; i < len(g.grantees) && err == nil; i++ {
		if grant := g.grant(g.grantees[i], grantor, privileges); g.statement.Revoke {
			a, err = a.Without(grant, g.statement.Cascade)
		} else {
			a = a.With(grant)
		}
	}
	return a, err
}

// grant returns what the statement gives or takes.
func (g *Granting) grant(grantee, grantor catalog.RoleID, privileges catalog.Privilege) catalog.Grant {
	grant := catalog.Grant{Grantee: grantee, Grantor: grantor, Privileges: privileges}
	if g.statement.Option {
		if grant.Options = privileges; g.statement.Revoke {
			grant.Privileges = 0
		}
	}
	return grant
}

// grantable returns which of some privileges the role can grant, and in whose name.
func (g *Granting) grantable(a catalog.Access, wanted catalog.Privilege, name string) (catalog.RoleID, catalog.Privilege, error) {
	if held, options := g.role.Privileges(a); held|options == 0 {
		return 0, 0, Denied("for %s %s", g.statement.Kind, name)
	}
	grantor, privileges := g.role.Grantor(a, wanted)
	code, verb := pgerr.PrivilegeNotGranted, "were granted"
	if g.statement.Revoke {
		code, verb = pgerr.PrivilegeNotRevoked, "could be revoked"
	}
	if privileges == 0 {
		g.Warnings = append(g.Warnings, pgerr.New(code, "no privileges %s for \"%s\"", verb, name))
	} else if privileges != wanted && !g.all {
		g.Warnings = append(g.Warnings, pgerr.New(code, "not all privileges %s for \"%s\"", verb, name))
	}
	return grantor, privileges, nil
}

// Table returns a table or a view as it is after the statement.
func (g *Granting) Table(old *catalog.Table) (table catalog.Table, err error) {
	table = old.Clone()
	for name := range g.columns {
		if !slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return c.Name == name }) {
			return table, pgerr.New(pgerr.UndefinedColumn, "column \"%s\" of relation \"%s\" does not exist", name, table.Name)
		}
	}
	if old.Sequence != nil {
		return table, g.sequence(&table)
	}
	if g.whole != 0 {
		table.Access, err = g.Object(table.Access, table.Name)
	}
	for i := 0; i < len(table.Columns) && err == nil; i++ {
		table.Columns[i].ACL, err = g.column(&table, &table.Columns[i])
	}
	return table, err
}

// sequence leaves out the privileges that only a table has.
func (g *Granting) sequence(table *catalog.Table) error {
	wanted := g.whole & catalog.SequencePrivileges
	if g.all {
		wanted = catalog.SequencePrivileges
	} else if wanted != g.whole || len(g.columns) > 0 {
		g.Warnings = append(g.Warnings, pgerr.New(pgerr.InvalidGrantOperation, "sequence \"%s\" only supports USAGE, SELECT, and UPDATE privileges", table.Name))
	}
	grantor, privileges, err := g.grantable(table.Access, wanted, table.Name)
	if err == nil {
		table.Access, err = g.apply(table.Access, grantor, privileges)
	}
	return err
}

// column returns a column's grants. What is revoked on a table is also revoked on
// each of its columns.
func (g *Granting) column(table *catalog.Table, column *catalog.Column) (acl catalog.ACL, err error) {
	both := table.Access
	both.ACL = slices.Concat(table.ACL, column.ACL)
	wanted := g.columns[column.Name]
	if wanted != 0 {
		if _, _, err := g.grantable(both, wanted, table.Name); err != nil {
			return nil, err
		}
	}
	if acl = column.ACL; g.statement.Revoke {
		wanted |= g.whole & catalog.ColumnPrivileges
	}
	grantor, privileges := g.role.Grantor(both, wanted)
	for _, grantee := range g.grantees {
		if grant := g.grant(grantee, grantor, privileges); g.statement.Revoke {
			acl = acl.Without(grant)
		} else {
			acl = acl.With(grant)
		}
	}
	return acl.Rooted(table.ACL, g.statement.Cascade)
}
