// Package tenant owns what belongs to no one database: the lists of databases
// and of roles, their settings and quotas, and who may change them. All of it
// lives in meta, under ids that are never reused, and is read from an immutable
// copy in memory. It may assume that nothing else changes its keys.
package tenant

import (
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/meta"
)

// What a new store has.
const (
	DefaultDatabase = "main"
	Superuser       = "admin"
	// SuperuserID is that of the first role, which keeps its name and its powers.
	SuperuserID catalog.RoleID = 1
)

// Registry holds a store's databases and roles. It is safe for concurrent use.
type Registry struct {
	store meta.Store
	state atomic.Pointer[State]
	// mu is held by the one edit that may be under way.
	mu sync.Mutex
}

// Open returns the registry in a store, and gives a new store its first
// database and its superuser.
func Open(store meta.Store) (*Registry, error) {
	r := &Registry{store: store}
	state, err := r.load()
	if err != nil {
		return nil, err
	}
	if r.state.Store(state); state.header.Format != 0 {
		return r, nil
	}
	return r, r.edit(func(e *Edit) error {
		e.setHeader(header{Format: formatVersion, LastID: uint64(SuperuserID), Secret: rand.Text()})
		e.PutRole(Role{ID: SuperuserID, Name: Superuser, Attributes: allAttributes})
		e.PutDatabase(newDatabase(e.newID(), DefaultDatabase, SuperuserID))
		return nil
	})
}

func (r *Registry) load() (state *State, err error) {
	err = r.store.View(func(tx meta.Reader) error {
		entries, err := tx.List(prefix)
		if err == nil {
			state, err = StateOf(entries)
		}
		return err
	})
	return state, err
}

// State returns the registry as it is now. Each change makes a new one.
func (r *Registry) State() *State { return r.state.Load() }

// Check reads all that the store holds of the registry.
func (r *Registry) Check() error {
	_, err := r.load()
	return err
}

// Edit makes changes for a session, with the rights that its roles have now.
// They are durable once it returns, all or none.
func (r *Registry) Edit(as *Roles, change func(*Edit) error) error {
	return r.edit(func(e *Edit) error {
		e.Roles = e.State.Roles(as.owner, as.Session.ID, as.Current.ID)
		return change(e)
	})
}

func (r *Registry) edit(change func(*Edit) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := &Edit{State: r.State().next(), changed: map[string]func() ([]byte, error){}}
	if err := change(e); err != nil {
		return err
	}
	if err := r.store.Update(e.write); err != nil {
		return err
	}
	r.state.Store(e.State)
	return nil
}
