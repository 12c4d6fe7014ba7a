package postgres

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/jackc/pglogrepl"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/types"
)

// run is one attempt at following a source. Only the goroutine of Run changes its fields.
type run struct {
	ctx    context.Context
	source *Source
	feed   *feed.Feed
	watch  *watch
	// prompts asks for a confirmation at once.
	prompts chan struct{}
	// fail ends the run, and helpers counts its other goroutines.
	fail    context.CancelCauseFunc
	helpers sync.WaitGroup

	tables map[name]*table
	// byOID finds a table by what it follows or, once a copy has started, is being copied from.
	byOID     map[uint32]*table
	relations map[uint32]*relation
	// described is the relation of the latest message, if that was its description.
	described *relation
	// copier is nil unless tables are being copied, and wanted says that others wait for that.
	copier *copier
	wanted bool
	// doubted has at least the tables with a doubt.
	doubted []*table

	position position
	marked   []byte
	// commit is where that of the latest transaction starts, and open says that more of it is to come.
	commit lsn
	open   bool
}

// Run follows the source until ctx ends or something fails. With no position yet, it
// makes the slot and copies every table.
func (s *Source) Run(ctx context.Context, f *feed.Feed) error {
	sender, err := s.connect(ctx, replication)
	if err != nil {
		return err
	}
	defer sender.close()
	c, err := s.connect(ctx, ordinary)
	if err != nil {
		return err
	}
	defer c.close()

	r := &run{source: s, feed: f, watch: &watch{source: s, connection: c}, relations: map[uint32]*relation{}, prompts: make(chan struct{}, 1)}
	r.ctx, r.fail = context.WithCancelCause(ctx)
	r.fail(feed.Guard(func() error { return r.run(sender) }))
	r.helpers.Wait()
	r.copier.close()
	return context.Cause(r.ctx)
}

func (r *run) run(sender connection) error {
	if err := r.identify(sender); err != nil {
		return err
	}
	if err := r.loadTables(); err != nil {
		return err
	}
	r.beside(func() error { return r.watch.run(r.ctx, r.feed, r.prompt) })
	if r.position.at == 0 {
		if err := r.copyAll(sender); err != nil {
			return err
		}
	}
	if err := r.watch.checkSlot(r.ctx, r.position.at); err != nil {
		return err
	}
	if err := r.survey(true); err != nil {
		return err
	}
	if err := r.watch.report(r.ctx, r.feed); err != nil {
		return err
	}
	if err := r.catchUp(); err != nil {
		return err
	}
	err := r.source.startStream(r.ctx, sender, r.position.at)
	// Only now can nothing else move the slot. This also explains a failure to start.
	if err := cmp.Or(r.watch.checkSlot(r.ctx, r.position.at), err); err != nil {
		return err
	}
	context.AfterFunc(r.ctx, func() { sender.Conn().Close() })
	r.beside(func() error { return sender.confirm(r.ctx, r.feed.Durable, r.prompts) })
	return r.follow(sender)
}

// beside runs work on another goroutine. If that fails, so does the run.
func (r *run) beside(work func() error) { r.helpers.Go(func() { r.fail(feed.Guard(work)) }) }

// prompt makes the source say how far it has read, and so wakes follow. Any goroutine may call it.
func (r *run) prompt() {
	select {
	case r.prompts <- struct{}{}:
	default:
	}
}

// identify finds the position to start from, which must be in this source's log.
func (r *run) identify(sender connection) error {
	system, err := pglogrepl.IdentifySystem(r.ctx, sender.PgConn)
	if r.position.system = system.SystemID; err != nil || r.feed.Position() == "" {
		return translate(err)
	}
	if r.position, err = parsePosition(r.feed.Position()); err == nil && r.position.system != system.SystemID {
		return gap("the source has the system identifier %s, but the subscription has been following %s", system.SystemID, r.position.system)
	}
	return err
}

// follow applies the stream.
func (r *run) follow(sender connection) error {
	var m message
	for {
		frame, err := sender.receive()
		if err != nil {
			return err
		}
		if err := m.decode(frame); err != nil {
			return err
		}
		if m.kind == beginMessage {
			sender.inlet.age.Store(m.sent - m.time)
		}
		if err := r.handle(&m); err != nil {
			return err
		}
	}
}

func (r *run) handle(m *message) error {
	switch m.kind {
	case beginMessage:
		r.commit, r.open = m.at, true
	case commitMessage:
		r.open = false
		return r.reach(m.at, time.UnixMicro(m.time+types.UnixEpochMicros))
	case keepalive:
		if m.urgent {
			r.prompt()
		}
		if !r.open {
			return r.reach(m.at, time.Time{})
		}
	case relationMessage:
		r.describe(m)
	case insertMessage, updateMessage, deleteMessage:
		return r.change(m.relation, m)
	case truncateMessage:
		for _, oid := range m.truncated {
			if err := r.change(oid, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// reach is called between transactions, once all that commit before a place have come.
func (r *run) reach(at lsn, when time.Time) error {
	// A source that has just started reads the log from further back.
	if at > r.position.at {
		r.position.at = at
		if err := r.mark(when); err != nil {
			return err
		}
	}
	if r.copier.isDone() && r.copier.at <= r.position.at {
		if err := r.join(); err != nil {
			return err
		}
	}
	if err := r.settleDoubts(); err != nil {
		return err
	}
	if r.watch.changed.Load() || r.wanted && r.copier == nil {
		return r.survey(false)
	}
	return nil
}

// mark lets all so far commit. Until the first copy has ended, that is without a position.
func (r *run) mark(when time.Time) error {
	if r.marked = r.marked[:0]; r.position.at != 0 {
		r.marked = r.position.append(r.marked)
	}
	return r.feed.Mark(r.marked, when)
}

// flush commits all so far, and waits for that.
func (r *run) flush() error {
	if err := r.mark(time.Time{}); err != nil {
		return err
	}
	return r.feed.Flush()
}
