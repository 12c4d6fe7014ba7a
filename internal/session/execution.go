package session

import (
	"cmp"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// keptSlots is the most slots for which an idle execution keeps room.
const keptSlots = 1 << 15

// execution holds what a running statement has taken. It serves one statement
// after another, and is the function.Session and the exec.System of each.
type execution struct {
	session  *Session
	env      eval.Env
	settings setting.View
	standing *standing
	// temporary is the name of the session's schema of temporary tables.
	temporary string
	draft     draft
	snapshot  *storage.Snapshot
	// newer, if not nil, has a table that the statement has defined and now fills.
	newer *storage.Snapshot
	retry retry
	// altered says that the snapshot's catalog is the transaction's own.
	altered bool

	// programs is not nil while those of plan are running.
	plan     *compiled
	programs *programs

	// source yields the result, if there is one and it is not used up. The rows
	// of batch from sent on have yet to be delivered.
	columns []Column
	source  write.Source
	batch   *vector.Batch
	sent    int
}

func (e *execution) init(s *Session) {
	e.session, e.env.Session, e.env.Arena = s, e, s.engine.pool.NewArena()
}

// look takes the statement's snapshot and settings, unless it has them.
func (e *execution) look() (err error) {
	if e.snapshot != nil {
		return nil
	}
	s := e.session
	if e.snapshot, err = s.look(); err != nil {
		return err
	}
	e.settings, e.standing, e.temporary = s.settings.View, s.standing, s.temporary.schema
	e.altered = s.txn.data != nil && s.txn.data.Altered()
	e.env.Arena.Within(e.standing.budget)
	e.env.Context, e.env.Zone, e.env.Now = s.interrupt.ctx, e.settings.Current.Zone, s.txn.now
	e.env.Began, e.env.Random = max(types.TimestampFrom(s.began), s.txn.now), &s.random
	e.env.Renew()
	return nil
}

// launch starts the programs of a plan whose slots are filled.
func (e *execution) launch(plan *compiled, programs *programs) {
	if txn := &e.session.txn; txn.data != nil && txn.isolation == storage.Serializable {
		for _, table := range plan.reads {
			txn.data.Read(table.ID)
		}
	}
	e.plan, e.programs = plan, programs
	programs.sound = false
	scheduler := e.session.engine.scheduler
	if plan.waits {
		scheduler = exec.Inline
	}
	programs.rows.Start(exec.Run{
		Env: &e.env, Snapshot: e.snapshot, Arena: e.env.Arena,
		Scheduler: scheduler, Spill: e.session.engine.spill,
		Database: e.session.database.ID, Tenant: e.tenant(), System: e,
		Workers: e.session.engine.workers, Untrimmed: !e.settings.Current.TrimChunks,
		Limits: exec.Limits{Role: uint64(e.standing.login.ID), DatabaseBytes: e.standing.limits[0].Memory, RoleBytes: e.standing.limits[1].Memory},
	})
}

// tenantName returns whose quota and share of the cores the statement uses.
func (e *execution) tenantName() string { return cmp.Or(e.settings.Tenant(), e.Role()) }

// tenant is the same number on every node.
func (e *execution) tenant() uint64 { return xxh3.HashString(e.tenantName()) ^ e.session.database.ID }

// stop gives back all that the statement has taken.
func (e *execution) stop() {
	e.columns, e.source, e.batch = nil, nil, nil
	if e.programs != nil {
		e.stopPrograms()
	}
	if e.newer != nil {
		e.newer.Release()
	}
	if e.newer, e.retry = nil, (retry{}); e.snapshot != nil {
		e.env.Arena.Release()
		e.snapshot.Release()
		e.snapshot = nil
		if clear(e.env.Slots); cap(e.env.Slots) > keptSlots {
			e.env.Slots = nil
		}
		e.env.Slots = e.env.Slots[:0]
	}
}

func (e *execution) stopPrograms() {
	plan, programs := e.plan, e.programs
	e.plan, e.programs = nil, nil
	err := protect(func() error {
		programs.rows.Stop()
		return nil
	})
	// Releasing empties the programs' buffers, so it comes before they are shared.
	e.env.Arena.Release()
	if err == nil && programs.sound && plan.pooled {
		plan.idle.Put(programs)
	}
}
