// Package httpapi is the HTTP door. It owns routes, their formats and the limits
// on clients. Each query has a session of its own, so nothing that one request
// sets can reach another.
package httpapi

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/tenant/login"
)

const (
	defaultMaxConnections = 1000
	defaultPatience       = 30 * time.Second
	idleTimeout           = 2 * time.Minute
	maxHeaderBytes        = 16 << 10
	// farewellTime is how long the last answers may take when the server closes.
	farewellTime = time.Second
)

// Config holds a server's settings. Each has a default.
type Config struct {
	// TLS, if it is set, is the only way in.
	TLS *tls.Config
	// MaxConnections limits sockets. One more is closed at once.
	MaxConnections int
	// Patience limits the time to send a request, and to take each piece of an answer.
	Patience time.Duration
	// Guard slows guessing. All doors of an engine should share one.
	Guard  *login.Guard
	Logger *slog.Logger
}

// Server answers the requests to one engine.
type Server struct {
	engine  *session.Engine
	config  Config
	http    http.Server
	stop    context.CancelCauseFunc
	sockets atomic.Int64
}

// NewServer returns a server that has no listener yet.
func NewServer(engine *session.Engine, config Config) *Server {
	config.MaxConnections = cmp.Or(config.MaxConnections, defaultMaxConnections)
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.Guard = cmp.Or(config.Guard, login.NewGuard(config.Logger))
	ctx, stop := context.WithCancelCause(context.Background())
	s := &Server{engine: engine, config: config, stop: stop}
	s.http = http.Server{
		Handler:     s.routes(),
		ReadTimeout: config.Patience, WriteTimeout: config.Patience, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ConnContext: withProof,
		ConnState:   s.count,
		ErrorLog:    slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
	}
	return s
}

// Serve accepts connections until it fails, or the server is closed.
func (s *Server) Serve(listener net.Listener) error {
	if s.config.TLS != nil {
		listener = tls.NewListener(listener, s.config.TLS)
	}
	return s.http.Serve(listener)
}

// Close cancels running statements, and tells their clients why. It leaves the
// engine open.
func (s *Server) Close() {
	s.stop(pgerr.New(pgerr.AdminShutdown, "terminating connection due to administrator command"))
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		s.http.Close()
	}
}

func (s *Server) count(socket net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		s.sockets.Add(-1)
	} else if state == http.StateNew && s.sockets.Add(1) > int64(s.config.MaxConnections) {
		socket.Close()
	}
}
