package feed

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

// An applier writes batches into one transaction after another.
type applier struct {
	*Config
	ctx context.Context
	env eval.Env
	// durable is the position that the transaction starts from.
	durable atomic.Pointer[string]
	// opened has each table as the source last saw it.
	opened  map[catalog.TableID]*catalog.Table
	streaks streaks
	// fault ends the run once the rejections that have caused it are committed.
	fault     error
	replaying bool
	// replayed is nil unless stored rows are to be spared. See job.spare.
	replayed map[string]bool
	transaction
}

// transaction is a storage transaction, with what is yet to be done before it commits.
type transaction struct {
	txn *storage.Txn
	// states has those that were set. The zero state forgets a table.
	states map[catalog.TableID]TableState
	// emptied has the tables whose rows were removed with no regard to foreign keys.
	emptied           []catalog.TableID
	changes, rejected int64
}

func newApplier(ctx context.Context, config *Config, txn *storage.Txn) *applier {
	a := &applier{Config: config, ctx: ctx, opened: map[catalog.TableID]*catalog.Table{}}
	a.env.Env = function.Env{Context: ctx, Zone: time.UTC, Session: config.Session}
	a.env.Arena = config.Memory.NewArena()
	a.durable.Store(new(string))
	a.begin(txn)
	return a
}

func (a *applier) begin(txn *storage.Txn) {
	a.transaction = transaction{txn: txn, states: map[catalog.TableID]TableState{}}
}

// start reads the stored position. The lock makes it wait for a commit that is under way.
func (a *applier) start() error {
	defer func() { a.begin(a.Database.Begin()) }()
	defer a.txn.Rollback()
	l, err := lockLedger(a.ctx, a.txn, storage.ProgressOf(a.Subscription.ID))
	if err != nil {
		return err
	}
	position, err := l.position()
	a.durable.Store(&position)
	return cmp.Or(err, a.txn.Settle())
}

func (a *applier) catalog() (*catalog.Database, error) {
	snapshot, err := a.txn.WriterSnapshot()
	if err != nil {
		return nil, err
	}
	defer snapshot.Release()
	return snapshot.Catalog(), nil
}

// renew starts what is to functions a statement.
func (a *applier) renew() {
	a.env.Renew()
	a.env.Now = types.TimestampFrom(time.Now())
	a.env.Began = a.env.Now
}

func (a *applier) apply(b batch) error {
	a.renew()
	rejections := b.rejections
	for _, c := range b.tables {
		refused, err := a.write(c)
		if err != nil {
			return fmt.Errorf(`table "%s": %w`, c.table.name, err)
		}
		rejections = append(rejections, refused...)
	}
	// A replay goes by their numbers, so those must follow each partition's order.
	slices.SortStableFunc(rejections, func(x, y Rejection) int { return cmp.Compare(x.Offset, y.Offset) })
	a.fault = cmp.Or(a.fault, a.streaks.note(b.tables, rejections))
	kept, err := a.outdate(b.tables, rejections)
	if err != nil {
		return err
	}
	if err := a.keep(kept); err != nil {
		return err
	}
	a.changes, a.rejected = a.changes+int64(b.rows-len(rejections)), a.rejected+int64(len(rejections))
	for _, c := range b.tables {
		c.release()
	}
	if b.end == nil {
		return nil
	}
	if err := a.commit(b.end); err != nil {
		return err
	}
	return a.fault
}

// commit ends the transaction and begins the next.
func (a *applier) commit(end *mark) error {
	if end.position == *a.durable.Load() && !a.txn.HoldsLocks() && len(a.states) == 0 {
		return nil
	}
	if err := a.checkReferences(); err != nil {
		return err
	}
	if err := a.storeProgress(end); err != nil {
		return err
	}
	if err := a.txn.Commit(); err != nil {
		return err
	}
	a.Monitor.update(func(s *Status) {
		s.Changes, s.Rejected, s.Commits, s.Committed = s.Changes+a.changes, s.Rejected+a.rejected, s.Commits+1, time.Now()
		if !end.at.IsZero() {
			s.Delay = max(0, s.Committed.Sub(end.at))
		}
	})
	a.durable.Store(&end.position)
	a.begin(a.Database.Begin())
	return nil
}

// storeProgress fails if another has changed the subscription or its position. It takes
// the lock only now, so that a long transaction does not hold up whoever wants to.
func (a *applier) storeProgress(end *mark) error {
	l, err := lockLedger(a.ctx, a.txn, storage.ProgressOf(a.Subscription.ID))
	if err != nil {
		return err
	}
	d, err := a.catalog()
	if err != nil {
		return err
	}
	if s := d.Subscription(a.Subscription.ID); s == nil || s.Edition != a.Subscription.Edition {
		return errAltered
	}
	switch stored, err := l.position(); {
	case err != nil:
		return err
	case stored != *a.durable.Load():
		return errOvertaken
	}
	a.states[positionRow] = TableState{Note: end.position}
	return l.setStates(a.states)
}

// explain classifies the error of a batch. Changes that another run has applied already
// may well fail, which is no fault of theirs.
func (a *applier) explain(err error) error {
	if progress, unread := progressIn(a.txn, a.Subscription.ID); unread == nil && blamesRow(err) && progress.Position != *a.durable.Load() {
		return errOvertaken
	}
	return classify(err)
}

// noteEmptied notes that a table loses all its rows, and may get others.
func (a *applier) noteEmptied(id catalog.TableID) {
	if !slices.Contains(a.emptied, id) {
		a.emptied = append(a.emptied, id)
	}
}

// checkReferences checks the foreign keys to and from the tables that were emptied.
func (a *applier) checkReferences() error {
	for _, id := range a.emptied {
		d, err := a.catalog()
		if err != nil {
			return err
		}
		keys := slices.Clone(d.Referrers(id))
		if def := d.Table(id); def != nil {
			for i := range def.ForeignKeys {
				keys = append(keys, catalog.Referrer{Child: def, ForeignKey: &def.ForeignKeys[i]})
			}
		}
		for _, r := range slices.DeleteFunc(keys, func(r catalog.Referrer) bool { return r.NotEnforced }) {
			if err := a.txn.Validate(a.ctx, r, false); err != nil {
				return err
			}
		}
	}
	return nil
}
