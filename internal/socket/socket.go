// Package socket notices a client that has hung up, and shortens the round trips of
// one that has the server to itself.
//
// Such a client finds the server asleep each time, and waking its threads takes
// longer than a short query. So after an answer its connection polls briefly for
// the next request. No other connection polls, and an idle server uses no time.
package socket

import (
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// pollTime covers a client on the same machine that asks again at once.
	pollTime = 100 * time.Microsecond
	// A client is alone if it has loneRequests requests for each that others put between them.
	loneRequests = 16
	// maxPause is the most requests that are not polled for after polls in vain.
	maxPause = 256
)

// Group is the connections of one process. The zero value is ready.
type Group struct {
	// latest has had the latest request.
	latest atomic.Pointer[conn]
}

// Join returns a listener whose connections are of the group. Polling needs a core
// that the client can do without, so with a single one it returns inner.
func (g *Group) Join(inner net.Listener, cores int) net.Listener {
	if !canPoll || cores < 2 {
		return inner
	}
	return listener{inner, g}
}

type listener struct {
	net.Listener
	group *Group
}

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	tcp, ok := accepted.(*net.TCPConn)
	if !ok {
		return accepted, err
	}
	c := &conn{stream: tcp, group: l.group}
	c.raw, _ = tcp.SyscallConn() // It fails only for a nil connection.
	c.poller = c.poll
	return c, nil
}

// stream leaves out the methods of a TCP connection that would read past conn.
type stream interface {
	net.Conn
	syscall.Conn
	CloseWrite() error
}

type conn struct {
	stream
	raw   syscall.RawConn
	group *Group
	// answered says that something was written since the last read began.
	answered atomic.Bool

	reading sync.Mutex
	habit   habit
	// muted says that arriving bytes do not wake Go's poller.
	muted bool
	// poller is poll, bound once. It reads got bytes into room.
	poller func(fd uintptr) bool
	room   []byte
	got    int
}

func (c *conn) Write(p []byte) (int, error) {
	c.answered.Store(true)
	return c.stream.Write(p)
}

func (c *conn) Read(p []byte) (int, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	if c.answered.Swap(false) && c.habit.expects(c.group.latest.Swap(c) == c) {
		c.room, c.got = p, 0
		// An error, or the end of the stream, is left for the usual read to find.
		_ = c.raw.Read(c.poller)
		c.room = nil
		if c.habit.learn(c.got > 0); c.got > 0 {
			return c.got, nil
		}
	}
	if c.muted {
		if err := c.raw.Control(func(fd uintptr) { c.muted = !unmute(fd) }); err != nil || c.muted {
			return 0, net.ErrClosed
		}
	}
	return c.stream.Read(p)
}

// poll ends early if another connection turns out to be busy.
func (c *conn) poll(fd uintptr) (done bool) {
	c.muted = c.muted || mute(fd)
	for began := time.Now(); time.Since(began) < pollTime && c.group.latest.Load() == c; {
		if n, err := syscall.Read(int(fd), c.room); err != syscall.EAGAIN {
			c.got = n
			break
		}
	}
	return true
}

// habit tells from a client's past whether its next request is worth polling for.
type habit struct {
	// credit rises with each of its requests, and falls with other clients'.
	credit int
	// pause is how many requests to let pass after a poll in vain, and left how many of those are to come.
	pause, left int
}

// expects is called after each answer. Alone says that no other client has had one since the last.
func (h *habit) expects(alone bool) bool {
	if h.credit = min(h.credit+1, 2*loneRequests); !alone {
		h.credit = max(h.credit-loneRequests, 0)
	}
	if h.left > 0 {
		h.left--
		return false
	}
	return h.credit >= loneRequests
}

// learn takes the outcome of a poll. A rare miss costs no pause.
func (h *habit) learn(arrived bool) {
	if arrived {
		h.pause /= 2
	} else {
		h.left, h.pause = h.pause, min(2*h.pause+1, maxPause)
	}
}
