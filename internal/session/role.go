package session

import (
	"fmt"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
)

// shownDependents is the most objects that an error lists.
const shownDependents = 100

// createRole gives a new role the pins of its maker, which could otherwise log in
// as that role and name any tenant.
func (s *Session) createRole(e *tenant.Edit, create *parse.CreateRole, options tenant.Options) error {
	if err := e.CreateRole(create, options); err != nil || e.Roles.Current.Superuser {
		return err
	}
	for database, pin := range s.standing.pins() {
		role, err := e.Roles.Resolve(parse.RoleSpec{Name: create.Name})
		if err != nil {
			return err
		}
		e.PutRole(role.WithSettings(database, tenant.Settings{tenant.PinSetting: pin}))
	}
	return nil
}

// pins returns the tenant that the session's roles are tied to in each database, or
// under zero in all others.
func (st *standing) pins() map[uint64]string {
	pins, roles := map[uint64]string{}, [...]*tenant.Role{st.roles.Current, st.roles.Session, st.login}
	for _, configured := range roles {
		for database := range configured.Settings {
			// As in facts, the login role has the last word.
			for _, role := range roles {
				if pin, pinned := role.Pin(database); pinned {
					pins[database] = pin
				}
			}
		}
	}
	return pins
}

// dropRoles drops roles that no object needs. One that a transaction yet to commit
// gives to such a role is then nobody's, since ids are never reused.
func (s *Session) dropRoles(drop *parse.DropRole) error {
	var names []string
	for _, name := range drop.Names {
		role, err := s.standing.roles.Droppable(name)
		if drop.IfExists && pgerr.Is(err, pgerr.UndefinedObject) {
			s.skip(pgerr.SuccessfulCompletion, err)
			continue
		}
		if err == nil {
			err = s.checkUnneeded(role)
		}
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	return s.edit(func(e *tenant.Edit) (err error) {
		for i := 0; i < len(names) && err == nil; i++ {
			err = e.DropRole(names[i])
		}
		return err
	})
}

// checkUnneeded fails if an object of any database needs a role. It names only
// those of this one, and no database that the current role may not enter.
func (s *Session) checkUnneeded(role *tenant.Role) error {
	var lines []string
	for _, database := range s.standing.state.Databases() {
		if err := s.interrupt.err(); err != nil {
			return err
		}
		var needs []string
		err := s.engine.visit(s.Context(), database, func(snapshot *storage.Snapshot) error {
			needs = append(database.Needs(role.ID, "database "+database.Name), snapshot.Catalog().Needs(role.ID)...)
			return nil
		})
		if err != nil {
			return err
		}
		switch {
		case len(needs) == 0:
		case database.ID == s.database.ID:
			lines = append(needs, lines...)
		case s.role().Can(database.Access, catalog.Connect):
			lines = append(lines, fmt.Sprintf("objects in database %s: %d", database.Name, len(needs)))
		default:
			lines = append(lines, "objects in another database")
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return pgerr.New(pgerr.DependentObjectsStillExist, "role \"%s\" cannot be dropped because some objects depend on it", role.Name).
		WithDetail("%s", strings.Join(lines[:min(len(lines), shownDependents)], "\n"))
}
