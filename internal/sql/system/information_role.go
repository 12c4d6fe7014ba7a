package system

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	const granted = "grantor grantee name, " + tableColumns
	define := informationSchema.define
	define(13445, "enabled_roles", enabledRoleRows, "role_name name")
	define(13357, "applicable_roles", applicableRoleRows, "grantee role_name name, is_grantable varchar")
	define(13536, "table_privileges", func(s *scan) { tableGrantRows(s, true) }, granted+"privilege_type is_grantable with_hierarchy varchar")
	define(13541, "role_table_grants", func(s *scan) { tableGrantRows(s, false) }, granted+"privilege_type is_grantable with_hierarchy varchar")
	define(13406, "column_privileges", func(s *scan) { columnGrantRows(s, true) }, granted+"column_name name, privilege_type is_grantable varchar")
	define(13464, "role_column_grants", func(s *scan) { columnGrantRows(s, false) }, granted+"column_name name, privilege_type is_grantable varchar")
}

func (s *Source) isEnabled(id catalog.RoleID) bool {
	return id != catalog.Public && (s.Roles.Current.Superuser || s.Roles.Current.Has(id))
}

func enabledRoleRows(s *scan) {
	for _, r := range s.roles() {
		if s.isEnabled(r.ID) {
			s.emit(text(r.Name))
		}
	}
}

func applicableRoleRows(s *scan) {
	s.eachMembership(func(member *tenant.Role, of catalog.RoleID, m tenant.Membership) {
		if s.isEnabled(member.ID) {
			s.emit(text(member.Name), s.roleName(of), yesOrNo(m.Admin))
		}
	})
}

// eachPrivilege visits those among some grants that the reader has given or been
// given, with the first columns of a row about it.
func (s *scan) eachPrivilege(c *class, grants []catalog.Grant, among catalog.Privilege, public bool, visit func(row []types.Value, name string, grantable bool)) {
	for _, g := range grants {
		if !s.isEnabled(g.Grantor) && !s.isEnabled(g.Grantee) && (!public || g.Grantee != catalog.Public) {
			continue
		}
		row := slices.Concat([]types.Value{s.roleName(g.Grantor), pick(g.Grantee == catalog.Public, text("PUBLIC"), s.roleName(g.Grantee))}, s.fullName(c.schema, c.name))
		for _, name := range (g.Privileges & among).Names() {
			visit(row, name, g.Grantee == c.table.Owner || g.Options&catalog.PrivilegeNamed(name) != 0)
		}
	}
}

func tableGrantRows(s *scan, public bool) {
	for c := range s.classes(tableKind + viewKind) {
		s.eachPrivilege(c, s.grants(c.table.Access, catalog.TablePrivileges), ^catalog.Maintain, public, func(row []types.Value, name string, grantable bool) {
			s.emit(append(row, text(name), yesOrNo(grantable), yesOrNo(name == "SELECT"))...)
		})
	}
}

func columnGrantRows(s *scan, public bool) {
	for c := range s.classes(tableKind + viewKind) {
		for _, x := range c.table.Columns {
			access := c.table.Access
			for _, g := range x.ACL {
				access.ACL = access.ACL.With(g)
			}
			s.eachPrivilege(c, s.grants(access, catalog.ColumnPrivileges), catalog.ColumnPrivileges, public, func(row []types.Value, name string, grantable bool) {
				s.emit(append(row, text(x.Name), text(name), yesOrNo(grantable))...)
			})
		}
	}
}
