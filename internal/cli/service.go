package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/httpapi"
	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/tenant/login"
)

const profilerHeaderTimeout = 10 * time.Second

// serviceFlags are the flags of each command that listens.
type serviceFlags struct {
	pg, http, pprof string
	cert, key       string
	allowPlaintext  bool
	maxConnections  uint16
	memory          memoryFlag
	log             logFormat
	slowQuery       time.Duration
}

func (f *serviceFlags) register(command *cobra.Command, slowQuery time.Duration) {
	flags := command.Flags()
	flags.StringVar(&f.pg, "pg", "127.0.0.1:5433", "`address` for PostgreSQL clients; port 0 picks a free one")
	flags.StringVar(&f.http, "http", "127.0.0.1:8099", "`address` for HTTP")
	flags.StringVar(&f.pprof, "pprof", "", "loopback `address` for Go's profiler, which asks for no password")
	flags.StringVar(&f.cert, "tls-cert", "", "PEM `file` of the certificate chain")
	flags.StringVar(&f.key, "tls-key", "", "PEM `file` of the private key")
	flags.BoolVar(&f.allowPlaintext, "allow-plaintext", false, "allow connections without TLS beyond loopback")
	flags.Uint16Var(&f.maxConnections, "max-connections", pgwire.DefaultMaxConnections, "the most `clients` at once, on each of the two ports")
	f.log = textLog
	flags.Var(&f.log, "log-format", "text or json")
	flags.DurationVar(&f.slowQuery, "slow-query", slowQuery, "log each statement that takes this `time` or more; 0 logs none")
	f.memory.register(command)
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
}

// door is an address on which a service listens.
type door struct {
	name     string
	address  *net.TCPAddr
	listener net.Listener
}

// service is an open engine with its doors.
type service struct {
	engine          *session.Engine
	wire            *pgwire.Server
	tls             *tls.Config
	pg, http, pprof door
	web             *httpapi.Server
	profiler        *http.Server
	failed          chan error
	// cancel ends the background work of the service itself.
	cancel context.CancelFunc
}

// start opens a store and serves it. If the store has no password yet, it gets
// the one from password.
func (f *serviceFlags) start(dir string, logger *slog.Logger, password func() (string, error)) (*service, error) {
	s, err := f.check()
	if err != nil {
		return nil, err
	}
	if s.engine, err = openEngine(session.Config{Dir: dir, Logger: logger, SlowQuery: f.slowQuery}, f.memory); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.cancel = cancel
	go releaseAtRest(ctx, allocatedBytes, debug.FreeOSMemory)
	guard := login.NewGuard(logger)
	s.web = httpapi.NewServer(s.engine, httpapi.Config{TLS: s.tls, MaxConnections: int(f.maxConnections), Guard: guard, Logger: logger})
	s.wire = pgwire.NewServer(s.engine, pgwire.Config{
		TLS: s.tls, RequireTLS: !s.pg.address.IP.IsLoopback() && !f.allowPlaintext,
		MaxConnections: int(f.maxConnections), Guard: guard, Logger: logger,
	})
	if err = s.listen(); err == nil {
		err = s.engine.InitPassword(password)
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	go s.wire.Serve(s.pg.listener)
	go func() { s.failed <- s.web.Serve(s.http.listener) }()
	if s.pprof.listener != nil {
		s.profiler = newProfiler()
		go func() { s.failed <- s.profiler.Serve(s.pprof.listener) }()
	}
	return s, nil
}

// check returns the service that the flags describe, before anything is created.
func (f *serviceFlags) check() (*service, error) {
	s := &service{pg: door{name: "postgres"}, http: door{name: "http"}, pprof: door{name: "pprof"}, failed: make(chan error, 2)}
	if f.maxConnections == 0 {
		return nil, errors.New("--max-connections must be at least 1")
	}
	if f.slowQuery < 0 {
		return nil, errors.New("--slow-query must not be negative")
	}
	if f.cert != "" {
		certificate, err := tls.LoadX509KeyPair(f.cert, f.key)
		if err != nil {
			return nil, fmt.Errorf("cannot load --tls-cert and --tls-key: %w", err)
		}
		s.tls = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	const remedy = "give --tls-cert and --tls-key, or --allow-plaintext"
	open := s.tls != nil || f.allowPlaintext
	var err error
	if s.pg.address, err = resolve("--pg", f.pg, open, remedy); err != nil {
		return nil, err
	}
	if s.http.address, err = resolve("--http", f.http, open, remedy); err != nil {
		return nil, err
	}
	if f.pprof != "" {
		s.pprof.address, err = resolve("--pprof", f.pprof, false, "the profiler asks for no password")
	}
	return s, err
}

// resolve returns a flag's address, which must be on loopback unless it may be open.
func resolve(flag, text string, open bool, remedy string) (*net.TCPAddr, error) {
	if _, _, err := net.SplitHostPort(text); err != nil {
		return nil, fmt.Errorf("%s needs HOST:PORT, not %q", flag, text)
	}
	address, err := net.ResolveTCPAddr("tcp", text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	if !open && !address.IP.IsLoopback() {
		return nil, fmt.Errorf("%s %s is beyond loopback: %s", flag, text, remedy)
	}
	return address, nil
}

func (s *service) doors() []*door {
	if s.pprof.address == nil {
		return []*door{&s.pg, &s.http}
	}
	return []*door{&s.pg, &s.http, &s.pprof}
}

func (s *service) listen() error {
	for _, d := range s.doors() {
		listener, err := net.ListenTCP("tcp", d.address)
		if err != nil {
			return fmt.Errorf("%w (--pg and --http choose other addresses)", err)
		}
		d.listener = listener
	}
	return nil
}

func newProfiler() *http.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return &http.Server{Handler: mux, ReadHeaderTimeout: profilerHeaderTimeout}
}

func (s *service) printAddresses(out io.Writer) {
	for _, d := range s.doors() {
		fmt.Fprintf(out, "%s: %s\n", d.name, d.listener.Addr())
	}
}

// wait returns when ctx ends, or with the error of a door that has failed.
func (s *service) wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.failed:
		return err
	}
}

func (s *service) close() error {
	s.cancel()
	if s.profiler != nil {
		s.profiler.Close()
	}
	s.web.Close()
	for _, d := range s.doors() {
		if d.listener != nil {
			d.listener.Close()
		}
	}
	s.wire.Close()
	return s.engine.Close()
}
