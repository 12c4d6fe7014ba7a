package session

import (
	"context"
	"time"

	"github.com/terrace/terrace/internal/cluster"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
)

// dropPatience is how long DROP DATABASE waits for other sessions to leave. A
// client does not learn when the server has seen it disconnect.
const dropPatience = 5 * time.Second

var errDropped = pgerr.New(pgerr.InvalidCatalogName, "the session's database has been dropped")

// finishDrops removes the data of databases whose drop a crash cut short.
func (e *Engine) finishDrops() error {
	databases := e.registry.State().Databases()
	listed := make(map[uint64]bool, len(databases))
	for _, database := range databases {
		listed[database.ID] = true
	}
	for _, id := range e.store.DatabaseIDs() {
		if listed[id] {
			continue
		}
		abandoned, err := e.registry.Abandon(id)
		if err == nil && abandoned {
			err = e.store.DropDatabase(id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) dropDatabase(drop *parse.DropDatabase) error {
	database, err := s.standing.roles.OwnedDatabase(drop.Name)
	if err == nil {
		err = s.unlist(database, drop.Force, func() error { return s.engine.checkUnsubscribed(s.Context(), database.Name) },
			func(e *tenant.Edit) error { return e.DropDatabase(database.Name) })
	}
	if drop.IfExists && pgerr.Is(err, pgerr.InvalidCatalogName) {
		s.skip(pgerr.SuccessfulCompletion, err)
		return nil
	}
	if err != nil {
		return err
	}
	return s.engine.store.DropDatabase(database.ID)
}

func (s *Session) renameDatabase(rename *parse.RenameDatabase) error {
	database, err := s.standing.roles.OwnedDatabase(rename.From)
	switch {
	case err != nil:
		return err
	case database.ID == s.database.ID:
		return pgerr.New(pgerr.FeatureNotSupported, "current database cannot be renamed")
	}
	return s.unlist(database, false, func() error { return nil }, func(e *tenant.Edit) error { return e.RenameDatabase(rename.From, rename.To) })
}

// unlist takes a database's name away, by an edit, once it has no session on any node
// and then passes a check.
func (s *Session) unlist(database *tenant.Database, force bool, check func() error, change func(*tenant.Edit) error) error {
	if database.ID == s.database.ID {
		return pgerr.New(pgerr.ObjectInUse, "cannot drop the currently open database")
	}
	e, ban := s.engine, &peer.Ban{Database: encodeDatabase(database), Force: force}
	lift, err := e.bar(s.Context(), ban)
	if err != nil {
		return err
	}
	defer lift()
	if e.cluster != nil {
		ctx, liftOthers := context.WithCancel(s.Context())
		defer liftOthers()
		if err := e.barOthers(ctx, ban); err != nil {
			return err
		}
	}
	if err := check(); err != nil {
		return err
	}
	return e.registry.Edit(s.standing.roles, func(edit *tenant.Edit) error {
		if now, err := edit.Database(database.Name); err == nil && now.ID != database.ID {
			return errInUse(database.Name)
		}
		return change(edit)
	})
}

func errInUse(database string) error {
	return pgerr.New(pgerr.ObjectInUse, "database \"%s\" is being accessed by other users", database)
}

// bar waits until a database has no user on this node, and has new ones wait until
// lift is called.
func (e *Engine) bar(ctx context.Context, ban *peer.Ban) (lift func(), err error) {
	database := ban.GetDatabase()
	ctx, cancel := context.WithTimeoutCause(ctx, dropPatience, errInUse(database.Name))
	defer cancel()
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.sessions {
		if ban.Force && s.database.ID == database.Id {
			s.terminate(errTerminated)
		}
	}
	u := e.usageOf(database.Id)
	if err := e.await(ctx, func() bool { return u.users == 0 }); err != nil {
		return nil, err
	}
	u.bars++
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		if now, _ := e.registry.State().Database(database.Name); now == nil || now.ID != database.Id {
			delete(e.databases, database.Id)
			e.metrics.Forget(database.Name)
		}
		u.bars--
		e.left.Broadcast()
	}, nil
}

// barOthers bars a database on all other nodes, until ctx ends.
func (e *Engine) barOthers(ctx context.Context, ban *peer.Ban) error {
	return e.cluster.Broadcast(ctx, func(_ context.Context, m cluster.Member) error {
		stream, err := peer.NewSessionsClient(e.cluster.Dial(m)).Bar(ctx, ban)
		if err == nil {
			_, err = stream.Recv()
		}
		return err
	})
}

// Bar implements peer.SessionsServer.
func (v service) Bar(ban *peer.Ban, stream peer.Sessions_BarServer) error {
	lift, err := v.engine.bar(stream.Context(), ban)
	if err != nil {
		return err
	}
	defer lift()
	if err = stream.Send(&peer.Nothing{}); err == nil {
		<-stream.Context().Done()
	}
	return err
}

// awaitUnbarred returns a state of the registry in which a database, if it is there,
// may be entered. The engine must be locked, and stay so until it has been.
func (e *Engine) awaitUnbarred(ctx context.Context, name string) (state *tenant.State, err error) {
	err = e.await(ctx, func() bool {
		state = e.registry.State()
		database, _ := state.Database(name)
		return database == nil || e.usageOf(database.ID).bars == 0
	})
	if e.closed {
		return nil, errShutdown
	}
	return state, err
}

// visit calls look with the latest state of a database, which cannot be dropped
// meanwhile. It does nothing if it has been already.
func (e *Engine) visit(ctx context.Context, database *tenant.Database, look func(*storage.Snapshot) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	state, err := e.awaitUnbarred(ctx, database.Name)
	if err != nil {
		return err
	}
	if now, _ := state.Database(database.Name); now == nil || now.ID != database.ID {
		return nil
	}
	u := e.usageOf(database.ID)
	u.users++
	e.mu.Unlock()
	defer func() {
		e.mu.Lock()
		u.users--
		e.left.Broadcast()
	}()
	return e.look(ctx, database.ID, look)
}

// look is visit for a database that the caller keeps from being dropped.
func (e *Engine) look(ctx context.Context, database uint64, look func(*storage.Snapshot) error) error {
	data, err := e.store.Database(database)
	if err != nil {
		return err
	}
	snapshot, err := data.Latest(ctx)
	if err != nil {
		return err
	}
	defer snapshot.Release()
	return look(snapshot)
}
