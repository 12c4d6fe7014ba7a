package system

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	privilegeTest("has_table_privilege", "text|oid", func(s *Source, role *tenant.Role, a arguments) types.Value {
		return s.classPrivilege(role, a, catalog.TablePrivileges, func(*class) []catalog.Column { return nil })
	})
	privilegeTest("has_sequence_privilege", "text|oid", func(s *Source, role *tenant.Role, a arguments) types.Value {
		return s.classPrivilege(role, a, catalog.SequencePrivileges, func(c *class) []catalog.Column {
			if c.kind != sequenceKind {
				panic(pgerr.New(pgerr.WrongObjectType, `"%s" is not a sequence`, c.name))
			}
			return nil
		})
	})
	privilegeTest("has_any_column_privilege", "text|oid", func(s *Source, role *tenant.Role, a arguments) types.Value {
		return s.classPrivilege(role, a, catalog.ColumnPrivileges, (*class).columns)
	})
	privilegeTest("has_column_privilege", "text|oid text|int2", columnPrivilege)
	privilegeTest("has_schema_privilege", "text|oid", func(s *Source, role *tenant.Role, a arguments) types.Value {
		return ifFound(byNameOrOID(a[0], s.schemaNamed, s.schema), func(n *namespace) types.Value {
			return holds(role, n.Access, a[1], catalog.SchemaPrivileges)
		})
	})
	privilegeTest("has_database_privilege", "text|oid", func(s *Source, role *tenant.Role, a arguments) types.Value {
		return ifFound(s.databaseArgument(a[0]), func(d *tenant.Database) types.Value { return holds(role, d.Access, a[1], catalog.DatabasePrivileges) })
	})
	// Every role may use these.
	for _, object := range []string{"function", "type", "language"} {
		privilegeTest("has_"+object+"_privilege", "text|oid", func(_ *Source, role *tenant.Role, a arguments) types.Value {
			wanted := strings.ReplaceAll(strings.ToUpper(a[1].Text()), "EXECUTE", "USAGE")
			return holds(role, ownAccess(catalog.Usage), text(wanted), catalog.Usage)
		})
	}
	privilegeTest("pg_has_role", "name|oid", hasRole)
	inquiry("row_security_active(text|oid) bool", func(s *Source, a arguments) types.Value {
		c := s.classArgument(a[0])
		return boolean(c != nil && s.Roles.Current.IsBoundBy(c.table))
	})
}

// privilegeTest adds a function of an object and a list of privileges, before which
// may stand a role other than the current one.
func privilegeTest(name, object string, test func(*Source, *tenant.Role, arguments) types.Value) {
	inquiry(name+"("+object+" text) bool", func(s *Source, a arguments) types.Value { return test(s, s.Roles.Current, a) })
	inquiry(name+"(name|oid "+object+" text) bool", func(s *Source, a arguments) types.Value {
		role := s.Roles.Get(catalog.Public)
		if a[0].Text() != role.Name {
			role = cmp.Or(byNameOrOID(a[0], s.roleNamed, s.role), role)
		}
		return test(s, role, a[1:])
	})
}

func (s *Source) classArgument(v types.Value) *class { return byNameOrOID(v, s.classNamed, s.class) }

func (s *Source) databaseArgument(v types.Value) *tenant.Database {
	return byNameOrOID(v, func(name string) *tenant.Database { return must(s.State.Database(name)) }, func(id oid) *tenant.Database {
		list := s.databases()
		if i := slices.IndexFunc(list, func(d *tenant.Database) bool { return databaseOID(d) == id }); i >= 0 {
			return list[i]
		}
		return nil
	})
}

// anyPrivilege reports whether test holds for any entry of a list of privileges.
func anyPrivilege(list types.Value, test func(name string, withOption bool) (holds, known bool)) types.Value {
	found := false
	for entry := range strings.SplitSeq(list.Text(), ",") {
		name, option, withOption := strings.Cut(strings.ToUpper(strings.TrimSpace(entry)), " WITH ")
		holds, known := test(name, withOption)
		if !known || withOption && option != "GRANT OPTION" && option != "ADMIN OPTION" {
			panic(pgerr.New(pgerr.InvalidParameterValue, `unrecognized privilege type: "%s"`, strings.TrimSpace(entry)))
		}
		found = found || holds
	}
	return boolean(found)
}

func holds(role *tenant.Role, a catalog.Access, list types.Value, all catalog.Privilege) types.Value {
	held, options := role.Privileges(a)
	return anyPrivilege(list, func(name string, withOption bool) (bool, bool) {
		p := catalog.PrivilegeNamed(name) & all
		return pick(withOption, options, held)&p != 0, p != 0
	})
}

// classPrivilege counts the grants on some columns as if they were on the table.
func (s *Source) classPrivilege(role *tenant.Role, a arguments, all catalog.Privilege, columns func(*class) []catalog.Column) types.Value {
	return ifFound(s.classArgument(a[0]), func(c *class) types.Value {
		access := c.table.Access
		for _, column := range columns(c) {
			access.ACL = slices.Concat(access.ACL, column.ACL)
		}
		return holds(role, access, a[len(a)-1], all)
	})
}

func columnPrivilege(s *Source, role *tenant.Role, a arguments) types.Value {
	return ifFound(s.classArgument(a[0]), func(c *class) types.Value {
		named := func(name string) *catalog.Column {
			i := slices.IndexFunc(c.columns(), func(x catalog.Column) bool { return x.Name == name })
			if i < 0 {
				panic(pgerr.New(pgerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, c.name))
			}
			return &c.columns()[i]
		}
		return ifFound(byNameOrOID(a[1], named, func(n oid) *catalog.Column { return c.column(int64(n)) }), func(x *catalog.Column) types.Value {
			return s.classPrivilege(role, a, catalog.ColumnPrivileges, func(*class) []catalog.Column { return []catalog.Column{*x} })
		})
	})
}

func hasRole(s *Source, role *tenant.Role, a arguments) types.Value {
	other := byNameOrOID(a[0], s.roleNamed, s.role)
	return anyPrivilege(a[1], func(name string, withOption bool) (holds, known bool) {
		switch {
		case role.Superuser || other == nil:
			holds = role.Superuser
		case withOption:
			holds = s.Roles.Administers(role, other.ID)
		case name == "USAGE":
			holds = role.Has(other.ID)
		case name == "SET":
			holds = s.Roles.CanBecome(role, other.ID)
		default:
			holds = role.ID == other.ID || s.Roles.IsMember(role.ID, other.ID)
		}
		return holds, name == "USAGE" || name == "SET" || name == "MEMBER"
	})
}
