package session

import (
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/worker/ship"
)

// start has the twin start a statement, or describe it.
func (l *link) start(st *Statement, start *peer.Start) (*peer.Done, error) {
	s := l.session
	start.Text, start.Prepared, start.Parameters = st.own(), st.prepared, convert(st.Parameters, encodeType)
	start.Now, start.Block, start.Temporaries, start.Drawn = s.txn.now, s.txn.isBlock(), s.encodeTemporaries(), s.drawn.encode()
	start.Began = s.began.UnixMicro()
	start.Kept, start.Savepoints, l.savepoints = uint32(l.savepoints), uint32(len(s.txn.savepoints)), len(s.txn.savepoints)
	if !s.settings.Same(&l.settings) {
		start.Settings, l.settings = encodeChoices(s.settings.Choices()), s.settings.View
	}
	done, err := l.call(&peer.Request{Kind: &peer.Request_Start{Start: start}}, start.Commit)
	if err != nil {
		return nil, err
	}
	if !done.NotWriter {
		s.adoptTemporaries(done.Temporaries)
		s.drawn.adopt(done.Drawn)
	}
	if !done.HasRows {
		return done, l.failure(done)
	}
	return done, nil
}

func (l *link) describe(st *Statement) error {
	done, err := l.start(st, &peer.Start{Describe: true})
	if err == nil {
		st.Parameters, st.Columns, st.HasRows = convert(done.Parameters, decodeType), convert(done.Columns, decodeColumn), done.HasRows
	}
	return err
}

// forward starts the statement at the twin. With commit, it ends the transaction.
func (p *Portal) forward(commit bool) error {
	s, l := p.session, p.session.link
	l.portals++
	done, err := l.start(p.Statement, &peer.Start{Portal: l.portals, Arguments: encodeArguments(p.arguments, p.Statement.Parameters), Commit: commit})
	if err != nil {
		return err
	}
	if done.Committed {
		l.ended()
		s.txn.home = undecided
	}
	p.tag, p.draft.changes = Tag{Command: done.Command, Rows: done.Rows}, convert(done.Changes, decodeChange)
	if done.HasRows {
		p.columns = convert(done.Columns, decodeColumn)
		p.fetched = &fetchedRows{link: l, portal: p, id: l.portals, done: done, batch: batchFor(p.columns)}
		p.source = p.fetched
	}
	return nil
}

// fetchedRows is the result of a portal of the twin.
type fetchedRows struct {
	link   *link
	portal *Portal
	id     uint64
	// done is the latest answer, without the batches that have been yielded.
	done  *peer.Done
	batch *vector.Batch
}

func (f *fetchedRows) Next() (_ *vector.Batch, err error) {
	for len(f.done.Batches) == 0 {
		if !f.done.More {
			return nil, f.link.failure(f.done)
		}
		if err := f.link.session.interrupt.err(); err != nil {
			return nil, err
		}
		done, err := f.link.call(&peer.Request{Kind: &peer.Request_Fetch{Fetch: f.id}}, false)
		if err != nil {
			return nil, err
		}
		f.link.session.drawn.adopt(done.Drawn)
		f.done, f.portal.draft.changes = done, append(f.portal.draft.changes, convert(done.Changes, decodeChange)...)
	}
	if f.done.Batches, err = ship.ReadBatch(f.batch, f.done.Batches); err != nil {
		return nil, err
	}
	return f.batch, nil
}

func (f *fetchedRows) close() {
	if f.done.More {
		f.link.closed = append(f.link.closed, f.id)
	}
}
