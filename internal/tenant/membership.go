package tenant

import (
	"maps"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// GrantRole grants or revokes memberships.
func (e *Edit) GrantRole(grant *parse.GrantRole) error {
	for _, roleSpec := range grant.Roles {
		for _, memberSpec := range grant.Members {
			role, err := e.Roles.Resolve(roleSpec)
			if err != nil {
				return err
			}
			member, err := e.Roles.Resolve(memberSpec)
			if err != nil {
				return err
			}
			if err := e.changeMembership(grant, role, member); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Edit) changeMembership(grant *parse.GrantRole, role, member *Role) error {
	verb := "grant"
	if grant.Revoke {
		verb = "revoke"
	}
	old, exists := e.Roles.Get(member.ID).Memberships[role.ID]
	switch me := e.Roles.Current; {
	case !e.HasRole(role.ID) || !e.HasRole(member.ID):
		return pgerr.Unsupported("an explicit membership with role \"" + databaseOwnerName + "\"")
	case role.Superuser && !me.Superuser:
		return me.CheckSuperuser(verb + " role \"" + role.Name + "\"")
	case !e.Roles.Administers(me, role.ID):
		return Denied("to %s role \"%s\"", verb, role.Name).WithDetail("Only roles with the ADMIN option on role \"%s\" may %s this role.", role.Name, verb)
	case grant.Revoke && !exists:
		e.notice(pgerr.Warning, "role \"%s\" has not been granted membership in role \"%s\"", member.Name, role.Name)
	case grant.Revoke && len(grant.Options) == 0:
		e.putMembership(member.ID, role.ID, nil)
	case exists && old.with(grant.Options) == old && !grant.Revoke:
		e.notice(pgerr.SuccessfulCompletion, "role \"%s\" has already been granted membership in role \"%s\"", member.Name, role.Name)
	case exists:
		e.putMembership(member.ID, role.ID, new(old.with(grant.Options)))
	case e.Roles.IsMember(role.ID, member.ID):
		return pgerr.New(pgerr.InvalidGrantOperation, "role \"%s\" is a member of role \"%s\"", role.Name, member.Name)
	default:
		e.putMembership(member.ID, role.ID, new(Membership{Inherit: member.Inherit, Set: true}.with(grant.Options)))
	}
	return nil
}

func (m Membership) with(options map[string]bool) Membership {
	for name, field := range map[string]*bool{"admin": &m.Admin, "inherit": &m.Inherit, "set": &m.Set} {
		if value, given := options[name]; given {
			*field = value
		}
	}
	return m
}

// putMembership sets a membership, or with nil removes it.
func (e *Edit) putMembership(member, role catalog.RoleID, m *Membership) {
	next := *e.roles.items[member]
	memberships := map[catalog.RoleID]Membership{}
	maps.Copy(memberships, next.Memberships)
	if delete(memberships, role); m != nil {
		memberships[role] = *m
	}
	next.Memberships = memberships
	e.PutRole(next)
}
