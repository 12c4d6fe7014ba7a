// Package tenant owns what belongs to no one database: the lists of databases
// and of roles, their settings and quotas, and who may change them. All of it
// lives in meta, under ids that are never reused, and is read from an immutable
// copy in memory. It may assume that only registries change its keys, one on
// each node.
package tenant

import (
	"crypto/rand"
	"errors"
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
	store  meta.Store
	latest atomic.Pointer[publication]
	// following says that a watch brings the edits of other nodes.
	following atomic.Bool
	afterEdit atomic.Pointer[func(revision uint64) error]
	// editing is held by the one edit that may be under way on this node, and
	// publishing while latest is replaced.
	editing, publishing sync.Mutex
}

// Open returns the registry in a store, and gives a new store its first
// database and its superuser.
func Open(store meta.Store) (*Registry, error) {
	r := &Registry{store: store}
	state, err := r.load()
	if err != nil {
		return nil, err
	}
	if r.latest.Store(&publication{state, make(chan struct{})}); state.header.Format != 0 {
		return r, nil
	}
	return r, r.edit(func(e *Edit) error {
		// Another node may have been first.
		if e.header.Format == 0 {
			e.header.Format, e.header.LastID, e.header.Secret = formatVersion, uint64(SuperuserID), rand.Text()
			e.PutRole(Role{ID: SuperuserID, Name: Superuser, Attributes: allAttributes})
			e.PutDatabase(newDatabase(e.newID(), DefaultDatabase, SuperuserID))
		}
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
func (r *Registry) State() *State { return r.latest.Load().state }

// Check reads all that the store holds of the registry.
func (r *Registry) Check() error {
	_, err := r.load()
	return err
}

// Edit makes changes for a session, with the rights that its roles have now.
// They are durable once it returns, all or none. Edits are serializable across
// nodes, so change may be run more than once.
func (r *Registry) Edit(as *Roles, change func(*Edit) error) error {
	return r.edit(func(e *Edit) error {
		e.Roles = e.State.Roles(as.owner, as.Session.ID, as.Current.ID)
		return change(e)
	})
}

// AfterEdit has settle called with the revision of each edit that this node
// makes, once it is durable and with no lock held. The edit returns its error.
func (r *Registry) AfterEdit(settle func(revision uint64) error) { r.afterEdit.Store(&settle) }

// errOvertaken says that another node has made an edit meanwhile.
var errOvertaken = errors.New("the registry has changed")

func (r *Registry) edit(change func(*Edit) error) error {
	state, err := r.tryEdit(change)
	for errors.Is(err, errOvertaken) {
		state, err = r.tryEdit(change)
	}
	if settle := r.afterEdit.Load(); err == nil && settle != nil {
		return (*settle)(state.Revision())
	}
	return err
}

func (r *Registry) tryEdit(change func(*Edit) error) (*State, error) {
	r.editing.Lock()
	defer r.editing.Unlock()
	// Even an edit that fails must have seen all those before it.
	if err := r.Sync(); err != nil {
		return nil, err
	}
	base := r.State()
	e := newEdit(base)
	if err := change(e); err != nil {
		return nil, err
	}
	if len(e.changed) == 0 {
		return base, nil
	}
	err := r.store.Update(func(tx meta.Tx) error {
		stored, err := storedRevision(tx)
		if err != nil {
			return err
		}
		if stored != base.Revision() {
			return errOvertaken
		}
		return e.write(tx)
	})
	if err != nil {
		return nil, err
	}
	r.publish(e.State)
	return e.State, nil
}
