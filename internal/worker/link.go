package worker

import (
	"context"
	"errors"
	"io"
	"sync"

	"google.golang.org/grpc"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/worker/ship"
)

// idleStreams is how many streams to one worker stay open between fragments.
const idleStreams = 32

// brokerEnd is a broker's end of a stream. Its errors are those of package rpc.
type brokerEnd interface {
	Send(*Request) error
	Recv() (*Reply, error)
}

// A dialer opens a stream that ends with life.
type dialer func(life context.Context) (brokerEnd, error)

// link is the way to one worker.
type link struct {
	dial dialer
	// sharesCache says that the worker maps this server's column cache.
	sharesCache bool

	mu   sync.Mutex
	idle []*stream
}

// stream carries one fragment at a time.
type stream struct {
	brokerEnd
	cancel  context.CancelFunc
	sender  *ship.Sender
	request Request
}

func linkToNode(conn grpc.ClientConnInterface) *link {
	client := NewWorkerClient(conn)
	return &link{dial: func(life context.Context) (brokerEnd, error) { return client.Run(life) }}
}

// take returns the stream that was used last, whose worker lacks the least, or nil.
func (l *link) take() *stream {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.idle) == 0 {
		return nil
	}
	last := len(l.idle) - 1
	s := l.idle[last]
	l.idle[last], l.idle = nil, l.idle[:last]
	return s
}

func (l *link) keep(s *stream) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.idle) == idleStreams {
		s.cancel()
	} else {
		l.idle = append(l.idle, s)
	}
}

// closeIdle ends the streams that no fragment is on.
func (l *link) closeIdle() {
	for s := l.take(); s != nil; s = l.take() {
		s.cancel()
	}
}

// call is one fragment on a stream. The zero value has ended.
type call struct {
	ctx  context.Context
	link *link
	// stream is nil once the call has ended. Until unwatch, it ends with ctx.
	stream  *stream
	unwatch func() bool
}

// open begins a call that lasts no longer than ctx.
func (c *call) open(ctx context.Context, l *link) (err error) {
	c.ctx, c.link = ctx, l
	if c.stream = l.take(); c.stream != nil {
		c.unwatch = context.AfterFunc(ctx, c.stream.cancel)
		return nil
	}
	life, cancel := context.WithCancel(context.Background())
	c.stream, c.unwatch = &stream{cancel: cancel, sender: ship.NewSender(l.sharesCache)}, context.AfterFunc(ctx, cancel)
	if c.stream.brokerEnd, err = l.dial(life); err != nil {
		return c.fail(err)
	}
	return nil
}

// send sends a piece of the shipment, and with the last of them the task.
func (c *call) send(piece []byte, task *Task) error {
	s := c.stream
	s.request.Shipment, s.request.Task = piece, task
	err := s.Send(&s.request)
	if s.request.Shipment, s.request.Task = nil, nil; errors.Is(err, io.EOF) {
		// Only receiving tells why a stream has ended.
		_, err = s.Recv()
	}
	if err != nil {
		return c.fail(err)
	}
	return nil
}

// receive returns the next reply. The last one ends the call.
func (c *call) receive() (*Reply, error) {
	reply, err := c.stream.Recv()
	if err != nil {
		return nil, c.fail(err)
	}
	if reply.Last {
		if reply.Error != nil {
			c.stream.sender.Reset()
		}
		if c.unwatch() {
			c.link.keep(c.stream)
		}
		c.stream = nil
	}
	return reply, nil
}

// fail ends the call, and returns the reason for the error of its stream.
func (c *call) fail(err error) error {
	c.abandon()
	switch {
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	case errors.Is(err, io.EOF):
		return pgerr.New(pgerr.ProtocolViolation, "a worker ended its stream within a fragment")
	case rpc.IsLost(err):
		c.link.closeIdle()
	}
	return err
}

// abandon cancels the fragment, unless the call has ended.
func (c *call) abandon() {
	if c.stream != nil {
		c.unwatch()
		c.stream.cancel()
		c.stream = nil
	}
}
