package system

import (
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	pgCatalog.define(12000, "pg_roles", roleRows, `rolname name, rolsuper rolinherit rolcreaterole rolcreatedb rolcanlogin bool,
		rolreplication bool=f, rolconnlimit int4, rolpassword text=********, rolvaliduntil timestamptz, rolbypassrls bool,
		rolconfig _text, oid oid`)
	pgCatalog.define(pgAuthid, "pg_authid", authidRows, `oid oid, rolname name, rolsuper rolinherit rolcreaterole rolcreatedb rolcanlogin bool,
		rolreplication bool=f, rolbypassrls bool, rolconnlimit int4, rolpassword text?, rolvaliduntil timestamptz`)
	pgCatalog.define(12014, "pg_user", userRows, `usename name, usesysid oid, usecreatedb usesuper bool, userepl bool=f,
		usebypassrls bool, passwd text=********, valuntil timestamptz, useconfig _text`)
	pgCatalog.define(12010, "pg_group", groupRows, "groname name, grosysid oid, grolist _oid")
	pgCatalog.define(1261, "pg_auth_members", memberRows, "oid roleid member oid, grantor oid=10, admin_option inherit_option set_option bool")
	pgCatalog.define(2964, "pg_db_role_setting", storedSettingRows, "setdatabase setrole oid, setconfig _text")
	pgCatalog.define(826, "pg_default_acl", defaultACLRows, "oid defaclrole defaclnamespace oid, defaclobjtype char, defaclacl _aclitem")
	pgCatalog.define(pgPolicy, "pg_policy", policyRows, `oid oid, polname name, *polrelid oid, polcmd char, polpermissive bool,
		polroles _oid, polqual polwithcheck pg_node_tree`)
	pgCatalog.define(12018, "pg_policies", policiesRows, `schemaname *tablename policyname name, permissive text, roles _name,
		cmd qual with_check text`)
}

func validUntil(r *tenant.Role) types.Value {
	return ifFound(r.ValidUntil, func(t *int64) types.Value { return integer(*t) })
}

func connectionLimit(l tenant.Limits) types.Value { return integer(l.Connections - 1) }

func settingList(settings tenant.Settings) types.Value {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		list = append(list, name+"="+settings[name])
	}
	return textsOrNull(list)
}

func (s *Source) roleSettings(r *tenant.Role) types.Value {
	return pick(s.seesSettings(r), settingList(r.Settings[0]), null)
}

func roleRows(s *scan) {
	for _, r := range s.roles() {
		s.emit(text(r.Name), boolean(r.Superuser), boolean(r.Inherit), boolean(r.CreateRole), boolean(r.CreateDB), boolean(r.Login),
			connectionLimit(r.Limits), validUntil(r), boolean(r.BypassRLS), s.roleSettings(r), integer(roleOID(r.ID)))
	}
}

// authidRows shows no password to anyone.
func authidRows(s *scan) {
	for _, r := range s.roles() {
		s.emit(integer(roleOID(r.ID)), text(r.Name), boolean(r.Superuser), boolean(r.Inherit), boolean(r.CreateRole), boolean(r.CreateDB),
			boolean(r.Login), boolean(r.BypassRLS), connectionLimit(r.Limits), validUntil(r))
	}
}

func userRows(s *scan) {
	for _, r := range s.roles() {
		if r.Login {
			s.emit(text(r.Name), integer(roleOID(r.ID)), boolean(r.CreateDB), boolean(r.Superuser), boolean(r.BypassRLS), validUntil(r), s.roleSettings(r))
		}
	}
}

// eachMembership visits those between roles that the reader knows.
func (s *Source) eachMembership(visit func(member *tenant.Role, of catalog.RoleID, m tenant.Membership)) {
	for _, member := range s.roles() {
		for _, of := range slices.Sorted(maps.Keys(member.Memberships)) {
			if s.knows(of) {
				visit(member, of, member.Memberships[of])
			}
		}
	}
}

func memberRows(s *scan) {
	s.eachMembership(func(member *tenant.Role, of catalog.RoleID, m tenant.Membership) {
		s.emit(integer(derivedOID(roleOID(of), "member", member.Name)), integer(roleOID(of)), integer(roleOID(member.ID)),
			boolean(m.Admin), boolean(m.Inherit), boolean(m.Set))
	})
}

func groupRows(s *scan) {
	members := map[catalog.RoleID][]oid{}
	s.eachMembership(func(member *tenant.Role, of catalog.RoleID, _ tenant.Membership) {
		members[of] = append(members[of], roleOID(member.ID))
	})
	for _, r := range s.roles() {
		if !r.Login {
			s.emit(text(r.Name), integer(roleOID(r.ID)), arrayOf(types.OID, members[r.ID], integer))
		}
	}
}

func storedSettingRows(s *scan) {
	add := func(database, role oid, settings tenant.Settings) {
		if len(settings) > 0 {
			s.emit(integer(database), integer(role), settingList(settings))
		}
	}
	databases := map[uint64]oid{0: 0}
	for _, d := range s.databases() {
		databases[d.ID] = databaseOID(d)
		add(databaseOID(d), 0, d.Settings)
	}
	for _, r := range s.roles() {
		for _, id := range slices.Sorted(maps.Keys(r.Settings)) {
			if database, seen := databases[id]; seen && s.seesSettings(r) {
				add(database, roleOID(r.ID), r.Settings[id])
			}
		}
	}
}

func defaultACLRows(s *scan) {
	for _, d := range s.Snapshot.Catalog().Defaults {
		kind, all, schema := tableKind, catalog.TablePrivileges, oid(0)
		switch d.Kind {
		case "schema":
			kind, all = "n", catalog.SchemaPrivileges
		case "sequence":
			kind, all = sequenceKind, catalog.SequencePrivileges
		}
		if d.Schema != 0 {
			schema, all = schemaOID(d.Schema), 0
		}
		if s.knows(d.Owner) {
			s.emit(integer(derivedOID(schema, kind, s.roleName(d.Owner).Text())), integer(roleOID(d.Owner)), integer(schema), text(kind), s.acl(d.Access, all))
		}
	}
}

// eachPolicy visits those that the reader sees, with the roles of theirs that it knows.
func (s *scan) eachPolicy(visit func(*class, *catalog.Policy, []catalog.RoleID)) {
	for c := range s.classes(tableKind) {
		for i := range c.table.Policies {
			if p := &c.table.Policies[i]; s.seesPolicy(c, p) {
				visit(c, p, slices.DeleteFunc(slices.Clone(p.Roles), func(id catalog.RoleID) bool { return !s.knows(id) }))
			}
		}
	}
}

func policyText(d *catalog.Definition) types.Value {
	return ifFound(d, func(d *catalog.Definition) types.Value { return text("(" + bare(d.SQL) + ")") })
}

func policyRows(s *scan) {
	s.eachPolicy(func(c *class, p *catalog.Policy, roles []catalog.RoleID) {
		command := "*"
		for _, each := range privilegeLetters {
			command = pick(each.privilege == p.Commands, string(each.letter), command)
		}
		s.emit(integer(policyOID(c, p)), text(p.Name), integer(c.oid), text(command), boolean(!p.Restrictive),
			arrayOf(types.OID, roles, func(id catalog.RoleID) types.Value { return integer(roleOID(id)) }), policyText(p.Using), policyText(p.Check))
	})
}

func policiesRows(s *scan) {
	s.eachPolicy(func(c *class, p *catalog.Policy, roles []catalog.RoleID) {
		commands := p.Commands.Names()
		s.emit(text(c.schema.name), text(c.name), text(p.Name), text(pick(p.Restrictive, "RESTRICTIVE", "PERMISSIVE")),
			arrayOf(types.Name, roles, func(id catalog.RoleID) types.Value { return text(s.Roles.Get(id).Name) }),
			text(pick(len(commands) == 1, commands[0], "ALL")), policyText(p.Using), policyText(p.Check))
	})
}
