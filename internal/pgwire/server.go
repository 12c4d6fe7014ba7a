// Package pgwire serves PostgreSQL's wire protocol, versions 3.0 and 3.2. It
// owns framing, login and the encoding of rows. Statements, portals and
// transactions belong to package session, to which it only translates.
package pgwire

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/tenant/login"
)

const (
	// DefaultMaxConnections is the default of Config.MaxConnections.
	DefaultMaxConnections = 1000
	defaultLoginTimeout   = 30 * time.Second
	// acceptPause is the wait after a failed accept, as when descriptors run out.
	acceptPause = 100 * time.Millisecond
	// loginRoom is the number of sockets allowed beyond MaxConnections, so that a
	// full server still takes cancel requests and can say that it is full.
	loginRoom = 1000
)

// Config holds a server's settings. Each has a default.
type Config struct {
	// TLS is offered to clients if it is set.
	TLS *tls.Config
	// RequireTLS refuses a login on a connection that is not encrypted.
	RequireTLS bool
	// MaxConnections limits the connections that have logged in.
	MaxConnections int
	// LoginTimeout limits the time from connecting to having logged in.
	LoginTimeout time.Duration
	// Guard slows guessing. All doors of an engine should share one.
	Guard  *login.Guard
	Logger *slog.Logger
}

// Server answers the connections to one engine.
type Server struct {
	engine *session.Engine
	config Config
	// ctx ends when the server closes, with the error that clients get as its cause.
	ctx     context.Context
	stop    context.CancelCauseFunc
	running sync.WaitGroup

	mu       sync.Mutex
	sockets  int
	loggedIn map[*conn]bool
}

// NewServer returns a server that has no listener yet.
func NewServer(engine *session.Engine, config Config) *Server {
	config.MaxConnections = cmp.Or(config.MaxConnections, DefaultMaxConnections)
	config.LoginTimeout = cmp.Or(config.LoginTimeout, defaultLoginTimeout)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.Guard = cmp.Or(config.Guard, login.NewGuard(config.Logger))
	if config.TLS != nil {
		config.TLS = config.TLS.Clone()
		config.TLS.NextProtos = []string{protocolName}
	}
	s := &Server{engine: engine, config: config, loggedIn: map[*conn]bool{}}
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	return s
}

// Serve accepts connections until the server or the listener is closed.
func (s *Server) Serve(listener net.Listener) {
	defer context.AfterFunc(s.ctx, func() { listener.Close() })()
	for {
		socket, err := listener.Accept()
		switch {
		case err == nil:
			s.start(socket, false)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			s.config.Logger.Warn("cannot accept a connection", "error", err)
			time.Sleep(acceptPause)
		}
	}
}

// Pipe returns the client's end of a connection inside this process, on which
// any role logs in without a password.
func (s *Server) Pipe() net.Conn {
	client, server := net.Pipe()
	s.start(server, true)
	return client
}

// Close cancels running statements, tells each client why, and waits until all
// connections have ended. It leaves the engine open.
func (s *Server) Close() {
	s.mu.Lock()
	s.stop(pgerr.New(pgerr.AdminShutdown, "terminating connection due to administrator command"))
	s.mu.Unlock()
	s.running.Wait()
}

func (s *Server) start(socket net.Conn, trusted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil || s.sockets >= s.config.MaxConnections+loginRoom {
		socket.Close()
		return
	}
	s.sockets++
	s.running.Go(func() {
		c := newConn(s, socket, trusted)
		c.serve()
		s.mu.Lock()
		s.sockets--
		delete(s.loggedIn, c)
		s.mu.Unlock()
		c.socket.Close()
	})
}

// admit counts a connection that has a session.
func (s *Server) admit(c *conn) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.loggedIn) >= s.config.MaxConnections {
		return pgerr.New(pgerr.TooManyConnections, "sorry, too many clients already")
	}
	s.loggedIn[c] = true
	return nil
}
