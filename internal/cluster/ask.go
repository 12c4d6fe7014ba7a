package cluster

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/storage"
)

// idleLines is the most streams to one node that stay open unused.
const idleLines = 64

var errBehind = pgerr.New(pgerr.CannotConnectNow, "this node has missed a change of roles or databases, and cannot reach etcd").
	WithHint("Connect to another node.")

// AskWriter implements storage.Cluster. When it returns an answer, the registry too
// has every edit that was acknowledged before the call.
func (n *Node) AskWriter(ctx context.Context, database uint64, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, Patience, errNoWriter)
	defer cancel()
	question := &Question{Database: database, Body: body}
	for {
		writer, err := n.Writer(ctx, database)
		if err != nil {
			return nil, err
		}
		answer, err := n.ask(ctx, writer, question)
		switch {
		case rpc.IsLost(err) || err == nil && answer.NotWriter:
		case err != nil:
			return nil, err
		case answer.Error != nil:
			return nil, answer.Error.Decode()
		default:
			return answer.Body, n.reach(ctx, answer.Revision)
		}
		if err := n.Pause(ctx); err != nil {
			return nil, err
		}
	}
}

// reach waits until the registry has a revision, unless it cannot be expected to.
func (n *Node) reach(ctx context.Context, revision uint64) error {
	if n.registry.State().Revision() < revision && !n.term.Load().trusted() {
		return errBehind
	}
	_, err := n.registry.Wait(ctx, revision)
	if errors.Is(err, errNoWriter) {
		return errBehind
	}
	return err
}

func (n *Node) answer(ctx context.Context, question *Question) *Answer {
	body, err := n.store.Answer(ctx, question.Database, question.Body)
	if errors.Is(err, storage.ErrNotWriter) {
		return &Answer{NotWriter: true}
	}
	return &Answer{Body: body, Revision: n.registry.State().Revision(), Error: rpc.EncodeError(err)}
}

func (n *Node) ask(ctx context.Context, writer Member, question *Question) (*Answer, error) {
	self := n.Self()
	if writer.ID == self.ID {
		return n.answer(ctx, question), nil
	}
	l := n.lines.take(writer.ID)
	if l == nil {
		l = &line{}
		l.ctx, l.cancel = context.WithCancelCause(n.ctx)
		question = &Question{Database: question.Database, Body: question.Body, Node: self.ID, Address: self.Address}
	}
	stop := context.AfterFunc(ctx, func() { l.cancel(context.Cause(ctx)) })
	answer, err := l.ask(NewPeerClient(n.Dial(writer)), question)
	if stop() && err == nil {
		n.lines.put(writer.ID, l)
	} else {
		l.cancel(nil)
	}
	if rpc.IsLost(err) {
		n.lines.drop(writer.ID)
	}
	return answer, err
}

// line is a stream that carries one question at a time. It stays open, which saves
// the writer most of what a call would cost.
type line struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	stream Peer_AskClient
}

func (l *line) ask(client PeerClient, question *Question) (_ *Answer, err error) {
	if l.stream == nil {
		if l.stream, err = client.Ask(l.ctx); err != nil {
			return nil, err
		}
	}
	// Recv has the reason for a stream's end.
	if err := l.stream.Send(question); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return l.stream.Recv()
}

// lines are the idle ones to each node.
type lines struct {
	mu   sync.Mutex
	idle map[uint64][]*line
}

func (s *lines) take(node uint64) *line {
	s.mu.Lock()
	defer s.mu.Unlock()
	idle := s.idle[node]
	if len(idle) == 0 {
		return nil
	}
	s.idle[node] = idle[:len(idle)-1]
	return idle[len(idle)-1]
}

func (s *lines) put(node uint64, l *line) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle[node]) < idleLines {
		s.idle[node] = append(s.idle[node], l)
	} else {
		l.cancel(nil)
	}
}

func (s *lines) drop(node uint64) { s.dropFunc(func(id uint64) bool { return id == node }) }

func (s *lines) retain(members map[uint64]Member) {
	s.dropFunc(func(id uint64) bool { return members[id].ID == 0 })
}

func (s *lines) dropFunc(doomed func(node uint64) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for node, idle := range s.idle {
		if doomed(node) {
			for _, l := range idle {
				l.cancel(nil)
			}
			delete(s.idle, node)
		}
	}
}
