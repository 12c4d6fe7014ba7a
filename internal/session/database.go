package session

import (
	"context"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
)

// dropPatience is how long DROP DATABASE waits for other sessions to leave. A
// client does not learn when the server has seen it disconnect.
const dropPatience = 5 * time.Second

// finishDrops removes the data of databases whose drop a crash cut short.
func (e *Engine) finishDrops() error {
	databases := e.registry.State().Databases()
	listed := make(map[uint64]bool, len(databases))
	for _, database := range databases {
		listed[database.ID] = true
	}
	for _, id := range e.store.DatabaseIDs() {
		if !listed[id] {
			if err := e.store.DropDatabase(id); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Session) dropDatabase(drop *parse.DropDatabase) error {
	var id uint64
	_, err := s.standing.roles.OwnedDatabase(drop.Name)
	if err == nil {
		id, err = s.unlist(drop.Name)
	}
	if drop.IfExists && pgerr.Is(err, pgerr.InvalidCatalogName) {
		s.skip(pgerr.SuccessfulCompletion, err)
		return nil
	}
	if err != nil {
		return err
	}
	return s.engine.store.DropDatabase(id)
}

// unlist takes a database's name away once it has no session, and returns its id.
func (s *Session) unlist(name string) (id uint64, err error) {
	if name == s.database.Name {
		return 0, pgerr.New(pgerr.ObjectInUse, "cannot drop the currently open database")
	}
	e := s.engine
	inUse := pgerr.New(pgerr.ObjectInUse, "database \"%s\" is being accessed by other users", name)
	ctx, cancel := context.WithTimeoutCause(s.Context(), dropPatience, inUse)
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.left.Broadcast()
	})()

	e.mu.Lock()
	defer e.mu.Unlock()
	for e.hasSession(name) {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		e.left.Wait()
	}
	err = e.registry.Edit(s.standing.roles, func(edit *tenant.Edit) (err error) {
		id, err = edit.DropDatabase(name)
		return err
	})
	if err == nil {
		delete(e.databases, id)
		e.metrics.Forget(name)
	}
	return id, err
}

func (e *Engine) hasSession(database string) bool {
	for _, s := range e.sessions {
		if s.database.Name == database {
			return true
		}
	}
	return false
}
