package session

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/metrics"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
)

// Session is one connection to one database. One goroutine at a time may use
// it; only Cancel is for others.
//
// Every error that it returns is a *pgerr.Error, whose position counts bytes,
// and has already failed the transaction.
type Session struct {
	engine *Engine
	client Client
	// pid is what SQL knows as the process id. It is id, but in a twin that of the
	// session for which it stands.
	id, pid int32
	secret  []byte
	gone    func() bool
	// link leads to the session's twin, if it has had need of one.
	link *link
	// database is as it was at the start, and so good only for its id and name.
	database *tenant.Database
	data     *storage.Database
	settings setting.Store
	// system is what the settings have as their base.
	system   *tenant.System
	standing *standing

	databaseUsage *databaseUsage
	roleUsage     *usage

	terminate context.CancelCauseFunc
	interrupt interrupt
	txn       transaction
	random    function.Random
	// running is the statement that has yet to be observed, and began is when it did.
	running *Statement
	began   time.Time
	metrics *metrics.Database

	temporary, committedTemporary temporary
	drawn                         drawn

	// party holds the advisory locks, and begins the transactions.
	party *storage.Party

	statements map[string]*Statement
	// portals holds the named ones. The unnamed one is always the same, so that
	// its buffers last; Query uses it too.
	portals map[string]*Portal
	unnamed *Portal
	// keptBytes sums those of the statements and portals.
	keptBytes int

	// The rest is scratch space.
	scanner   parse.Scanner
	scanned   Statement
	describer execution
	key       []byte
}

// start readies a session that has logged in.
func (s *Session) start(ctx context.Context) {
	s.interrupt.parent, s.terminate = context.WithCancelCause(ctx)
	s.interrupt.renew()
	s.metrics, s.txn.status = s.engine.metrics.Database(s.database.Name), Idle
	s.unnamed, s.party = s.newPortal(), s.data.NewParty()
	s.describer.init(s)
}

// logIn gives the session its roles and the server's settings.
func (s *Session) logIn(state *tenant.State, role catalog.RoleID) error {
	server, err := s.engine.serverSettings(state.System)
	if err != nil {
		return err
	}
	s.settings, s.system = setting.NewStore(server.base), state.System
	s.databaseUsage, s.roleUsage = s.engine.usageOf(s.database.ID), s.engine.usageOfRole(role)
	s.stand(state, role)
	return s.standing.denied
}

// Close rolls back any transaction, and ends the session.
func (s *Session) Close() {
	_ = s.interrupt.enter()
	s.rollback()
	s.closePortalsSince(outlasting)
	s.party.UnlockAll()
	// Away from the writer, the tables go with the twin, or have gone in a hand-over.
	s.unlink()
	if err := s.dropTemporary(); err != nil && !errors.Is(err, storage.ErrNotWriter) {
		s.engine.logger.Warn("could not drop temporary tables", "database", s.database.Name, "error", err)
	}
	s.terminate(errShutdown)
	s.engine.forget(s)
}

// Status returns the state of the transaction.
func (s *Session) Status() Status { return s.txn.status }

// Zone returns the time zone in which values are read and shown.
func (s *Session) Zone() *time.Location { return s.settings.Current.Zone }

// ChangedSettings returns those of the settings that the protocol reports which
// have changed since the last call; at first that is all of them.
func (s *Session) ChangedSettings() []Setting {
	// A denial is reported by the next statement.
	_ = s.refresh()
	return s.settings.Changed()
}

// Context returns that of the running statement, for a Client that blocks.
func (s *Session) Context() context.Context { return s.interrupt.ctx }

// Life ends, with the reason as its cause, once the session can run nothing more.
func (s *Session) Life() context.Context { return s.interrupt.parent }

// Cancel fails the statement that is running, if there is one.
func (s *Session) Cancel() { s.interrupt.cancelRunning() }

// call does the work of an exported method. An error, or a panic, fails the
// transaction and nothing more.
func (s *Session) call(work func() error) error {
	expired := s.interrupt.enter()
	defer s.leave()
	if expired != nil {
		s.txn.savepoints = nil
		if s.fail(); s.txn.status == Idle {
			return expired
		}
		s.txn.expired = expired
	}
	if err := protect(work); err != nil {
		failure := pgerr.From(err)
		s.logFault(failure)
		s.ended(Tag{}, err)
		s.fail()
		return failure
	}
	return nil
}

func protect(work func() error) (err error) {
	// Columns are mapped files, whose read errors arrive as faults.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer pgerr.Recover(&err)
	return work()
}

func (s *Session) notice(notice *pgerr.Error) {
	if s.settings.Current.Notices {
		s.client.Notice(Notice, notice)
	}
}

func (s *Session) notices(notices []*pgerr.Error) {
	for _, notice := range notices {
		s.notice(notice)
	}
}

func (s *Session) warn(warning *pgerr.Error) {
	if s.settings.Current.Warnings {
		s.client.Notice(Warning, warning)
	}
}

// skip reports an error that IF EXISTS or IF NOT EXISTS has forgiven.
func (s *Session) skip(code pgerr.Code, err error) {
	s.notice(pgerr.New(code, "%w, skipping", err))
}
