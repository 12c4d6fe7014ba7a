package tenant

import (
	"encoding/json"
	"maps"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// Edit is a change of the registry that is under way. Its state shows what has
// been done so far. The methods named Put check no rights; the others do.
type Edit struct {
	*State
	// Roles has those for whom the change is made.
	Roles *Roles
	// Notices gathers what the client is to be told; those of class 01 are warnings.
	Notices []*pgerr.Error

	// changed holds the encoder of each key's new record, or nil for none.
	changed map[string]func() ([]byte, error)
}

func newEdit(base *State) *Edit {
	e := &Edit{State: base.next(), changed: map[string]func() ([]byte, error){}}
	e.header.Revision++
	return e
}

func put[T any](e *Edit, key string, record T) {
	e.changed[key] = func() ([]byte, error) { return json.Marshal(record) }
}

func (e *Edit) write(tx meta.Tx) error {
	put(e, headerKey, e.header)
	for key, encode := range e.changed {
		if encode == nil {
			if err := tx.Delete(key); err != nil {
				return err
			}
			continue
		}
		data, err := encode()
		if err != nil {
			return err
		}
		if err := tx.Put(key, data); err != nil {
			return err
		}
	}
	return nil
}

func (e *Edit) newID() uint64 {
	e.header.LastID++
	return e.header.LastID
}

// PutSystem replaces the settings of the whole store.
func (e *Edit) PutSystem(system System) {
	e.System = &system
	put(e, systemKey, system)
}

// PutQuotas replaces those of the database with a name, which need not exist.
func (e *Edit) PutQuotas(database string, quotas quota.Settings) {
	if quotas.Database == 0 && quotas.EachTenant == 0 && len(quotas.Tenants) == 0 {
		delete(e.quotas.edit(), database)
		e.changed[quotaPrefix+database] = nil
		return
	}
	e.quotas.edit()[database] = quotas
	put(e, quotaPrefix+database, quotas)
}

// PutDatabase adds a database, or replaces the one that has its name.
func (e *Edit) PutDatabase(database Database) {
	e.addDatabase(&database)
	put(e, databasePrefix+database.Name, database)
}

// PutRole adds a role, or replaces the one that has its id.
func (e *Edit) PutRole(role Role) {
	if old := e.roles.items[role.ID]; old != nil &&
		(old.Name != role.Name || old.Attributes != role.Attributes || !maps.Equal(old.Memberships, role.Memberships)) {
		e.deleteRole(old)
	}
	if role.ID == SuperuserID && role.Verifier != "" {
		e.header.PasswordSet = true
	}
	e.addRole(&role)
	put(e, rolePrefix+role.Name, role)
}

func (e *Edit) deleteRole(role *Role) {
	e.header.RolesRevision, e.RolesVersion = e.header.Revision, e.header.Revision
	delete(e.roles.edit(), role.ID)
	delete(e.roleIDs.edit(), role.Name)
	e.changed[rolePrefix+role.Name] = nil
}

func (e *Edit) notice(code pgerr.Code, format string, args ...any) {
	e.Notices = append(e.Notices, pgerr.New(code, format, args...))
}

// Denied returns the error for an action that the current role may not take.
func Denied(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InsufficientPrivilege, "permission denied "+format, args...)
}

// CheckSuperuser fails, naming an action, unless the role is a superuser.
func (r *Role) CheckSuperuser(action string) error {
	if !r.Superuser {
		return Denied("to %s", action).WithDetail("Only roles with the SUPERUSER attribute may.")
	}
	return nil
}

// With returns a copy of a map in which a key has a value, or, for the zero
// value, is missing.
func With[K, V comparable](m map[K]V, key K, value V) map[K]V {
	next := make(map[K]V, len(m)+1)
	maps.Copy(next, m)
	var zero V
	if next[key] = value; value == zero {
		delete(next, key)
	}
	return next
}
