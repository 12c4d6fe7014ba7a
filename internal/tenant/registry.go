// Package tenant owns what belongs to no one database: the lists of databases
// and of roles. Both live in meta, under ids that are never reused. It may
// assume that nothing else changes its keys.
package tenant

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// What a new store has.
const (
	DefaultDatabase = "main"
	Superuser       = "admin"
)

const (
	formatVersion  = 1
	headerKey      = "tenant/header"
	databasePrefix = "tenant/database/"
	rolePrefix     = "tenant/role/"
)

// header is the record that exists once for a store.
type header struct {
	Format int    `json:"format"`
	LastID uint64 `json:"lastId"`
	// Secret seeds the credentials that stand in for missing ones.
	Secret string `json:"secret"`
	// PasswordSet says that the superuser has had a password.
	PasswordSet bool `json:"passwordSet"`
}

// Registry holds a store's databases and roles. It is safe for concurrent use.
type Registry struct {
	store  meta.Store
	secret string
}

// Open returns the registry in a store, and gives a new store its first
// database and its superuser.
func Open(store meta.Store) (*Registry, error) {
	r := &Registry{store: store}
	err := r.update(func(tx meta.Tx, h *header) error {
		if h.Format == 0 {
			if err := bootstrap(tx, h); err != nil {
				return err
			}
		}
		if h.Format != formatVersion {
			return pgerr.New(pgerr.FeatureNotSupported, "the list of databases has format %d, and this release reads only format %d", h.Format, formatVersion)
		}
		r.secret = h.Secret
		return nil
	})
	return r, err
}

func bootstrap(tx meta.Tx, h *header) error {
	*h = header{Format: formatVersion, Secret: rand.Text()}
	if err := put(tx, rolePrefix+Superuser, Role{ID: h.newID(), Name: Superuser}); err != nil {
		return err
	}
	return put(tx, databasePrefix+DefaultDatabase, Database{ID: h.newID(), Name: DefaultDatabase})
}

func (h *header) newID() uint64 {
	h.LastID++
	return h.LastID
}

// update runs change in a transaction, and keeps what it does to the header.
func (r *Registry) update(change func(meta.Tx, *header) error) error {
	return r.store.Update(func(tx meta.Tx) error {
		h, _, err := get[header](tx, headerKey)
		if err != nil {
			return err
		}
		if err := change(tx, &h); err != nil {
			return err
		}
		return put(tx, headerKey, h)
	})
}

func view[T any](r *Registry, key string) (record T, found bool, err error) {
	err = r.store.View(func(tx meta.Reader) error {
		record, found, err = get[T](tx, key)
		return err
	})
	return record, found, err
}

func get[T any](tx meta.Reader, key string) (record T, found bool, err error) {
	data, err := tx.Get(key)
	if err != nil || data == nil {
		return record, false, err
	}
	record, err = decode[T](key, data)
	return record, err == nil, err
}

func decode[T any](key string, data []byte) (record T, err error) {
	if err := json.Unmarshal(data, &record); err != nil {
		return record, pgerr.New(pgerr.DataCorrupted, "the record of %s is damaged: %w", strings.TrimPrefix(key, "tenant/"), err)
	}
	return record, nil
}

func put[T any](tx meta.Tx, key string, record T) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return tx.Put(key, data)
}
