package session

import (
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/worker/ship"
)

// follow takes over the state of the other session.
func (t *twin) follow(start *peer.Start) error {
	s := t.session
	if start.Settings != nil {
		t.choices, t.system = decodeChoices(start.Settings), nil
	}
	if system := s.engine.registry.State().System; system != t.system {
		server, err := s.engine.serverSettings(system)
		if err == nil {
			t.settings, err = t.choices.Over(server.base)
		}
		if err != nil {
			return err
		}
		t.system = system
	}
	t.settings.Facts = s.settings.Facts
	s.settings = t.settings
	s.adoptTemporaries(start.Temporaries)
	s.drawn.discard()
	s.drawn.adopt(start.Drawn)
	s.txn.home, s.txn.now, s.txn.script, s.txn.streamed = here, start.Now, start.Block, false
	s.began = time.UnixMicro(start.Began)
	s.txn.savepoints = s.txn.savepoints[:min(int(start.Kept), len(s.txn.savepoints))]
	for len(s.txn.savepoints) < int(start.Savepoints) {
		s.addSavepoint("")
	}
	return s.interrupt.err()
}

func (t *twin) start(start *peer.Start, done *peer.Done) error {
	s, p := t.session, t.session.unnamed
	if err := t.follow(start); err != nil {
		return err
	}
	defer s.dropScratch(start.Text)
	if _, err := s.scan(start.Text); err != nil {
		return err
	}
	st := preparedOf(&s.scanner, start.Text, convert(start.Parameters, decodeType))
	st.prepared = start.Prepared
	if start.Describe {
		err := s.describeData(st)
		done.Parameters, done.Columns, done.HasRows = convert(st.Parameters, encodeType), convert(st.Columns, encodeColumn), st.HasRows && err == nil
		return err
	}
	arguments, err := decodeArguments(start.Arguments, st.Parameters)
	if err != nil {
		return err
	}
	p.open(st, arguments, nil)
	// Of the statements that control a session, only DISCARD needs the writer.
	if st.isControl() {
		err = p.discardAtWriter()
	} else {
		err = p.place(p.startData)
	}
	if err != nil {
		return err
	}
	if done.Command, done.Rows = p.tag.Command, p.tag.Rows; p.source != nil {
		done.HasRows, done.Columns = true, convert(p.columns, encodeColumn)
		if err = t.fetch(p, done); done.More {
			p.name, s.unnamed = portalName(start.Portal), s.newPortal()
			s.portals[p.name] = p
		}
		return err
	}
	if done.Changes = convert(p.draft.changes, encodeChange); !start.Commit {
		return nil
	}
	if done.Committed, err = p.commitIfSilent(); done.Committed {
		s.rollback()
	}
	return err
}

// fetch puts a portal's next rows into done. It closes the portal after the last.
func (t *twin) fetch(p *Portal, done *peer.Done) error {
	if p == nil {
		return pgerr.Internal("the twin has no such portal")
	}
	defer func() {
		if done.Changes = convert(p.draft.take(), encodeChange); !done.More {
			t.session.ClosePortal(p.name)
		}
	}()
	for len(done.Batches) < messageBytes {
		batch, err := p.source.Next()
		if batch == nil || err != nil {
			return err
		}
		done.Batches = ship.AppendBatch(done.Batches, batch)
	}
	done.More = true
	return nil
}
