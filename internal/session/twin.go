package session

import (
	"cmp"
	"strconv"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
)

// twin is a session on a database's writer that stands in for one on another node.
// It checks rights and quotas as any session does. Timeouts, the limits on connections
// and statements, and what an error does to the transaction are left to the other.
type twin struct {
	session  *Session
	stream   peer.Sessions_TwinServer
	requests chan *peer.Request
	// canceled says that the latest call is to be cancelled, though it may not have begun.
	canceled atomic.Bool

	// settings are the other session's choices, over what system has set.
	choices  setting.Choices
	system   *tenant.System
	settings setting.Store
}

// Twin implements peer.SessionsServer.
func (v service) Twin(stream peer.Sessions_TwinServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	t := &twin{stream: stream, requests: make(chan *peer.Request)}
	if err := t.connect(v.engine, first.GetLogin()); err != nil {
		return stream.Send(answer(&peer.Done{}, err))
	}
	defer t.session.Close()
	go t.receive()
	for err = t.send(answer(&peer.Done{}, nil)); err == nil; {
		select {
		case request := <-t.requests:
			err = t.handle(request)
		case <-t.session.interrupt.parent.Done():
			// This answers a call that is on its way, which thus has surely not run.
			return t.send(answer(&peer.Done{}, storage.ErrNotWriter))
		}
	}
	return err
}

func (t *twin) connect(e *Engine, login *peer.Login) (err error) {
	t.session, err = e.connect(t.stream.Context(), login.GetDatabase().GetName(), func(s *Session, state *tenant.State) error {
		if s.database.ID != login.Database.Id {
			return errDropped
		}
		s.client, s.pid = &twinClient{twin: t}, login.Pid
		return s.logIn(state, catalog.RoleID(login.Role))
	})
	return err
}

// receive passes requests on, until the stream ends.
func (t *twin) receive() {
	defer t.session.terminate(errShutdown)
	for {
		request, err := t.stream.Recv()
		if err != nil {
			return
		}
		switch request.Kind.(type) {
		case *peer.Request_Cancel:
			t.canceled.Store(true)
			t.session.Cancel()
			continue
		case *peer.Request_Start, *peer.Request_Fetch, *peer.Request_Commit:
			t.canceled.Store(false)
		}
		select {
		case t.requests <- request:
		case <-t.stream.Context().Done():
			return
		}
	}
}

func (t *twin) send(reply *peer.Reply) error {
	reply.Locks, reply.Advisory = t.session.holdsLocks(), t.session.holdsAdvisory()
	return t.stream.Send(reply)
}

func (t *twin) handle(request *peer.Request) error {
	s := t.session
	for _, id := range request.Closed {
		s.ClosePortal(portalName(id))
	}
	switch kind := request.Kind.(type) {
	case *peer.Request_Start:
		return t.call(func(done *peer.Done) error { return t.start(kind.Start, done) })
	case *peer.Request_Fetch:
		return t.call(func(done *peer.Done) error { return t.fetch(s.portals[portalName(kind.Fetch)], done) })
	case *peer.Request_Commit:
		return t.call(func(*peer.Done) error { return s.commit() })
	case *peer.Request_Rollback:
		s.rollback()
	case *peer.Request_Restore:
		// A start that has failed early leaves savepoints out, and has done nothing.
		if int(kind.Restore) < len(s.txn.savepoints) {
			s.restore(int(kind.Restore))
		}
	}
	return nil
}

func portalName(id uint64) string { return strconv.FormatUint(id, 10) }

// call answers a call. A node that drains waits for it.
func (t *twin) call(work func(*peer.Done) error) error {
	s, done := t.session, &peer.Done{}
	if !s.engine.cluster.Begin() {
		return t.send(answer(done, storage.ErrNotWriter))
	}
	defer s.engine.cluster.End()
	if _ = s.interrupt.enter(); t.canceled.Load() {
		s.Cancel()
	}
	err := protect(func() error { return work(done) })
	if s.unnamed.close(); err != nil && s.txn.data != nil && !pgerr.Is(err, pgerr.TransactionResolutionUnknown) {
		// Even an error may tell of a commit that is only queued.
		err = cmp.Or(s.txn.data.Settle(), err)
	}
	s.interrupt.leave(nil, hoard{}, 0, nil)
	done.Temporaries, done.Drawn = s.encodeTemporaries(), s.drawn.encode()
	return t.send(answer(done, err))
}
