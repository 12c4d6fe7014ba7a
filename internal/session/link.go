package session

import (
	"cmp"
	"context"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/storage"
)

const (
	// cancelPatience is how long a twin has to answer a cancel, before its link is cut.
	cancelPatience = 2 * time.Second
	// messageBytes is about the most rows, or data of a COPY, in one message.
	messageBytes = 256 << 10
)

var errUnknownOutcome = pgerr.New(pgerr.TransactionResolutionUnknown, "the database's writer was lost before it answered").
	WithHint("The transaction may or may not have committed.")

// link is a session's end of the stream to its twin. The session keeps all its own
// state, and the twin only the transaction's changes and its open portals. So a
// link that is lost costs no more than the transaction and any temporary tables.
type link struct {
	session *Session
	node    uint64
	stream  peer.Sessions_TwinClient
	ctx     context.Context
	cut     context.CancelFunc
	sending sync.Mutex

	// locks and advisory are as the twin has last said.
	locks, advisory bool
	// savepoints counts those of the transaction that the twin has too.
	savepoints int
	// settings are as they were last sent.
	settings setting.View
	// portals counts those that were ever started, and closed has some that the twin
	// has yet to close.
	portals uint64
	closed  []uint64
}

func (l *link) open(conn grpc.ClientConnInterface) (err error) {
	l.ctx, l.cut = context.WithCancel(context.Background())
	if l.stream, err = peer.NewSessionsClient(conn).Twin(l.ctx); err != nil {
		l.cut()
		return storage.ErrNotWriter
	}
	s := l.session
	login := &peer.Login{Database: encodeDatabase(s.database), Role: uint64(s.standing.login.ID), Pid: s.pid}
	done, err := l.call(&peer.Request{Kind: &peer.Request_Login{Login: login}}, false)
	if err == nil {
		err = l.failure(done)
	}
	if err != nil {
		l.cut()
	}
	return err
}

// unlink ends the session's twin, if it has one.
func (s *Session) unlink() {
	if s.link != nil {
		s.link.cut()
		s.link = nil
	}
}

func (l *link) isLost() bool { return l.ctx.Err() != nil }

// send reports whether the request may have left. Any goroutine may call it.
func (l *link) send(request *peer.Request) bool {
	l.sending.Lock()
	defer l.sending.Unlock()
	if l.isLost() || l.stream.Send(request) != nil {
		l.cut()
		return false
	}
	return true
}

func (l *link) cancel() { l.send(&peer.Request{Kind: &peer.Request_Cancel{}}) }

// Rollback ends the twin's transaction, and does not wait for that. Any goroutine
// may call it.
func (l *link) Rollback() { l.send(&peer.Request{Kind: &peer.Request_Rollback{}}) }

// restore follows the session back to a savepoint.
func (l *link) restore(i int, locks bool) {
	if l.locks = locks; i < l.savepoints {
		l.send(&peer.Request{Kind: &peer.Request_Restore{Restore: uint32(i)}, Closed: l.closed})
		l.savepoints, l.closed = i+1, nil
	}
}

// ended forgets the transaction.
func (l *link) ended() { l.locks, l.savepoints, l.closed = false, 0, nil }

// commit needs no answer if there are no locks, since every change holds one.
func (l *link) commit() error {
	if !l.locks && !l.advisory {
		l.Rollback()
		return nil
	}
	done, err := l.call(&peer.Request{Kind: &peer.Request_Commit{}}, true)
	if err != nil {
		return err
	}
	l.session.adoptTemporaries(done.Temporaries)
	return l.failure(done)
}

// call sends a request, which may commit, and relays what comes before its answer.
// The error within an answer is left to failure.
func (l *link) call(request *peer.Request, commits bool) (*peer.Done, error) {
	if request.Closed, l.closed = l.closed, nil; !l.send(request) {
		return nil, storage.ErrNotWriter
	}
	s := l.session
	defer l.watch(s.Context())()
	r := relay{link: l}
	for {
		reply, err := l.stream.Recv()
		if err != nil {
			if l.cut(); commits && r.src == nil {
				return nil, errUnknownOutcome
			}
			return nil, cmp.Or[error](r.err, s.interrupt.err(), storage.ErrNotWriter)
		}
		l.locks, l.advisory = reply.Locks, reply.Advisory
		if done := reply.GetDone(); done != nil {
			return done, r.err
		}
		if r.err == nil {
			if r.err = r.pass(reply); r.err != nil {
				l.cancel()
			}
		}
	}
}

// watch cancels the twin's call when ctx ends. No cancel is sent after stop has
// returned, so none can hit the next call.
func (l *link) watch(ctx context.Context) (stop func()) {
	armed := make(chan *time.Timer, 1)
	unwatch := context.AfterFunc(ctx, func() {
		timer := time.AfterFunc(cancelPatience, l.cut)
		l.cancel()
		armed <- timer
	})
	return func() {
		if !unwatch() {
			(<-armed).Stop()
		}
	}
}

// failure returns the error of an answer, if it has one.
func (l *link) failure(done *peer.Done) error {
	if done.NotWriter {
		l.cut()
		return storage.ErrNotWriter
	}
	err := decodeFailure(done)
	if pgerr.Is(err, pgerr.QueryCanceled) {
		// Only this end knows why.
		return cmp.Or(l.session.interrupt.err(), err)
	}
	return err
}
