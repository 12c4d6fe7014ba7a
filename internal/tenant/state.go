package tenant

import (
	"encoding/json"
	"errors"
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

	header      header
	databases   shared[string, *Database]
	databaseIDs shared[uint64, bool]
	roles       shared[catalog.RoleID, *Role]
	roleIDs     shared[string, catalog.RoleID]
	quotas      shared[string, quota.Settings]
}

// header is the record that exists once for a store. Every edit writes it.
type header struct {
	Format int    `json:"format"`
	LastID uint64 `json:"lastId"`
	// Revision counts the edits, and RolesRevision is the last that changed a role's rights.
	Revision      uint64 `json:"revision"`
	RolesRevision uint64 `json:"rolesRevision"`
	// Reserved has the ids of the databases that are being restored.
	Reserved map[uint64]bool `json:"reserved,omitempty"`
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
	next.databases.own, next.databaseIDs.own, next.roles.own, next.roleIDs.own, next.quotas.own = false, false, false, false, false
	return &next
}

func emptyState() *State { return &State{System: new(System)} }

// Revision counts the edits that led to the state. It is the same on every node.
func (s *State) Revision() uint64 { return s.header.Revision }

// StateOf returns the registry that a copy of a store's metadata holds.
func StateOf(entries []meta.Entry) (*State, error) {
	records := make(map[string][]byte, len(entries))
	for _, entry := range entries {
		records[entry.Key] = entry.Value
	}
	return emptyState().with(records)
}

// with returns the state in which some keys have other records, or none for nil.
func (s *State) with(records map[string][]byte) (*State, error) {
	if err := checkFormat(records[headerKey]); err != nil {
		return nil, err
	}
	s = s.next()
	// All go before any comes, as a role may have moved from one key to another.
	for key := range records {
		s.forget(key)
	}
	for key, data := range records {
		if data == nil {
			continue
		}
		if err := s.decode(key, data); err != nil {
			return nil, damaged(key, err)
		}
	}
	if s.header.Format == 0 && s.roles.items != nil {
		return nil, damaged(headerKey, errors.New("it is missing"))
	}
	s.RolesVersion = s.header.RolesRevision
	return s, nil
}

// CheckFormat refuses a registry that this release cannot read.
func CheckFormat(r meta.Reader) error {
	header, err := r.Get(headerKey)
	if err != nil {
		return err
	}
	return checkFormat(header)
}

// checkFormat reads nothing else of a header, which may be nil, since the rest of
// another format need not fit.
func checkFormat(header []byte) error {
	if header == nil {
		return nil
	}
	var h struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(header, &h); err != nil {
		return damaged(headerKey, err)
	}
	if h.Format != formatVersion {
		return pgerr.OtherFormat("the list of databases", h.Format, formatVersion)
	}
	return nil
}

func damaged(key string, err error) error {
	return pgerr.New(pgerr.DataCorrupted, "the record of %s is damaged: %w", strings.TrimPrefix(key, prefix), err)
}

func (s *State) forget(key string) {
	if key == headerKey {
		s.header = header{}
	} else if key == systemKey {
		s.System = new(System)
	} else if name, ok := strings.CutPrefix(key, databasePrefix); ok {
		s.removeDatabase(name)
	} else if name, ok := strings.CutPrefix(key, quotaPrefix); ok {
		delete(s.quotas.edit(), name)
	} else if name, ok := strings.CutPrefix(key, rolePrefix); ok {
		delete(s.roles.edit(), s.roleIDs.items[name])
		delete(s.roleIDs.edit(), name)
	}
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
		s.addDatabase(database)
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

func (s *State) addDatabase(database *Database) {
	s.databases.edit()[database.Name], s.databaseIDs.edit()[database.ID] = database, true
}

func (s *State) removeDatabase(name string) {
	if old := s.databases.items[name]; old != nil {
		delete(s.databases.edit(), name)
		delete(s.databaseIDs.edit(), old.ID)
	}
}

func (s *State) addRole(role *Role) {
	role.held = nil
	role.credentials = sync.OnceValues(func() (scram.StoredCredentials, bool) { return parseVerifier(role.Verifier) })
	s.roles.edit()[role.ID], s.roleIDs.edit()[role.Name] = role, role.ID
}

// Quotas returns those of the database with a name, which need not exist.
func (s *State) Quotas(database string) quota.Settings { return s.quotas.items[database] }

// IsDropped reports whether no database has an id, and none ever will. An id that
// is newer than the state, or that a restore has reserved, is not dropped.
func (s *State) IsDropped(id uint64) bool {
	return id <= s.header.LastID && !s.databaseIDs.items[id] && !s.header.Reserved[id]
}
