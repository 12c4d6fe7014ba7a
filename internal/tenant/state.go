package tenant

import (
	"encoding/json"
	"maps"
	"strings"
	"sync"

	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant/quota"
)

const (
	formatVersion  = 1
	prefix         = "tenant/"
	headerKey      = prefix + "header"
	systemKey      = prefix + "system"
	databasePrefix = prefix + "database/"
	rolePrefix     = prefix + "role/"
	quotaPrefix    = prefix + "quota/"
)

// State is the registry at one moment. Nothing that it holds or returns changes.
type State struct {
	// RolesVersion differs between states in which a role has different rights.
	RolesVersion uint64
	System       *System

	header    header
	databases shared[string, *Database]
	roles     shared[catalog.RoleID, *Role]
	roleIDs   shared[string, catalog.RoleID]
	quotas    shared[string, quota.Settings]
}

// header is the record that exists once for a store.
type header struct {
	Format int    `json:"format"`
	LastID uint64 `json:"lastId"`
	// Secret seeds the credentials that stand in for missing ones.
	Secret string `json:"secret"`
	// PasswordSet says that the superuser has had a password.
	PasswordSet bool `json:"passwordSet"`
}

// shared is a map that states share until one changes it.
type shared[K comparable, V any] struct {
	items map[K]V
	own   bool
}

func (s *shared[K, V]) edit() map[K]V {
	if !s.own {
		if s.items, s.own = maps.Clone(s.items), true; s.items == nil {
			s.items = map[K]V{}
		}
	}
	return s.items
}

func (s *State) next() *State {
	next := *s
	next.databases.own, next.roles.own, next.roleIDs.own, next.quotas.own = false, false, false, false
	return &next
}

// StateOf returns the registry that a copy of a store's metadata holds.
func StateOf(entries []meta.Entry) (*State, error) {
	s := &State{System: new(System)}
	for _, entry := range entries {
		if err := s.decode(entry.Key, entry.Value); err != nil {
			return nil, pgerr.New(pgerr.DataCorrupted, "the record of %s is damaged: %w", strings.TrimPrefix(entry.Key, prefix), err)
		}
	}
	if format := s.header.Format; format != formatVersion && (format != 0 || s.roles.items != nil) {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "the list of databases has format %d, and this release reads only format %d", format, formatVersion)
	}
	return s, nil
}

func (s *State) decode(key string, data []byte) (err error) {
	switch {
	case key == headerKey:
		err = json.Unmarshal(data, &s.header)
	case key == systemKey:
		err = json.Unmarshal(data, s.System)
	case strings.HasPrefix(key, databasePrefix):
		database := new(Database)
		err = json.Unmarshal(data, database)
		s.databases.edit()[database.Name] = database
	case strings.HasPrefix(key, rolePrefix):
		role := new(Role)
		if err = json.Unmarshal(data, role); role.ID == SuperuserID {
			role.Superuser, role.Login = true, true
		}
		s.addRole(role)
	case strings.HasPrefix(key, quotaPrefix):
		var quotas quota.Settings
		err = json.Unmarshal(data, &quotas)
		s.quotas.edit()[key[len(quotaPrefix):]] = quotas
	}
	return err
}

func (s *State) addRole(role *Role) {
	role.held = nil
	role.credentials = sync.OnceValues(func() (scram.StoredCredentials, bool) { return parseVerifier(role.Verifier) })
	s.roles.edit()[role.ID], s.roleIDs.edit()[role.Name] = role, role.ID
}

// Quotas returns those of the database with a name, which need not exist.
func (s *State) Quotas(database string) quota.Settings { return s.quotas.items[database] }
