package session

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// The methods of this file are for a role that a door has authenticated, and that
// has no session. A rate of zero is no quota.

// rolesOf returns the roles for one with a name. If there is none, it has no rights.
func rolesOf(state *tenant.State, role string) *tenant.Roles {
	id, _ := state.RoleID(role)
	return state.Roles(catalog.Public, id, id)
}

// operate makes a change that only a superuser may.
func (e *Engine) operate(role string, change func(*tenant.Edit)) error {
	return e.registry.Edit(rolesOf(e.registry.State(), role), func(edit *tenant.Edit) error {
		change(edit)
		return edit.Roles.Current.CheckSuperuser("set this quota")
	})
}

// DefaultQuota returns the quota of each database that has none of its own.
func (e *Engine) DefaultQuota(role string) (quota.Rate, error) {
	state := e.registry.State()
	if err := rolesOf(state, role).Current.CheckSuperuser("read the server's settings"); err != nil {
		return 0, err
	}
	return state.System.MaxQPS, nil
}

// SetDefaultQuota sets what DefaultQuota returns.
func (e *Engine) SetDefaultQuota(role string, rate quota.Rate) error {
	return e.operate(role, func(edit *tenant.Edit) {
		system := *edit.System
		system.MaxQPS = rate
		edit.PutSystem(system)
	})
}

// DatabaseQuota returns the quota in force for a database, which for a superuser
// need not exist. Other roles learn nothing of one that they may not enter.
func (e *Engine) DatabaseQuota(role, name string) (quota.Rate, error) {
	state := e.registry.State()
	var access catalog.Access
	if database, err := state.Database(name); err == nil {
		access = database.Access
	}
	if !rolesOf(state, role).Current.Can(access, catalog.Connect) {
		return 0, tenant.Denied("for database \"%s\"", name)
	}
	return state.Quotas(name).ForDatabase(state.System.MaxQPS), nil
}

// SetDatabaseQuota overrides the default for a database, which need not exist.
func (e *Engine) SetDatabaseQuota(role, database string, rate quota.Rate) error {
	return e.operate(role, func(edit *tenant.Edit) {
		quotas := edit.Quotas(database)
		quotas.Database = rate
		edit.PutQuotas(database, quotas)
	})
}

// administers reports whether a role is a superuser, and else which databases it owns.
func (e *Engine) administers(name string) (all bool, databases []string) {
	state := e.registry.State()
	role := rolesOf(state, name).Current
	if role.Superuser {
		return true, nil
	}
	for _, database := range state.Databases() {
		if role.Owns(database.Access) {
			databases = append(databases, database.Name)
		}
	}
	return false, databases
}
