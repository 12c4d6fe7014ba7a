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
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/httpapi"
	"github.com/terrace/terrace/internal/pgwire"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/socket"
	"github.com/terrace/terrace/internal/tenant/login"
)

const (
	profilerHeaderTimeout = 10 * time.Second
	maxChunkRows          = 1 << 20
	plaintextRemedy       = "give --tls-cert and --tls-key, or --allow-plaintext"
)

// serviceFlags are the flags of each command that listens.
type serviceFlags struct {
	pg, http, pprof string
	cert, key       string
	allowPlaintext  bool
	maxConnections  uint16
	workers         uint8
	memory          memoryFlag
	maxSpill        sizeFlag
	log             logFormat
	slowQuery       time.Duration
	chunkRows       uint32
	// node is nil on a single machine.
	node *nodeFlags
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
	flags.Uint8Var(&f.workers, "workers", 0, "run scans in this `number` of subprocesses, which share --memory with the server")
	f.log = textLog
	flags.Var(&f.log, "log-format", "text or json")
	completeFlag(command, "log-format", string(textLog), string(jsonLog))
	flags.DurationVar(&f.slowQuery, "slow-query", slowQuery, "log each statement that takes this `time` or more; 0 logs none")
	flags.Uint32Var(&f.chunkRows, "chunk-rows", 0, "the most `rows` of a chunk in memory (default 65536, or fewer with little memory)")
	f.memory.register(command)
	flags.Var(&f.maxSpill, "max-spill", "most disk space for rows that do not fit in memory (default half of what is free)")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
}

// door is an address on which a service listens. One that is not in use has none.
type door struct {
	name, flag string
	address    *net.TCPAddr
	listener   net.Listener
}

// service is an open engine with its doors.
type service struct {
	engine          *session.Engine
	wire            *pgwire.Server
	tls             *tls.Config
	pg, http, pprof door
	rpc             door
	shared          shared
	web             *httpapi.Server
	profiler        *http.Server
	failed          chan error
	// cancel ends the background work of the service itself.
	cancel context.CancelFunc
}

// start opens a store and serves it. It calls password before any client can
// log in.
func (f *serviceFlags) start(ctx context.Context, dir string, logger *slog.Logger, password func(*session.Engine) error) (*service, error) {
	s, err := f.check()
	if err != nil {
		return nil, err
	}
	if err := s.open(ctx, f, session.Config{Dir: dir, Logger: logger, SlowQuery: f.slowQuery, ChunkRows: int(f.chunkRows)}); err != nil {
		return nil, errors.Join(err, s.release())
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
	if err := listen(&s.pg, &s.http, &s.pprof); err != nil {
		return nil, errors.Join(err, s.close())
	}
	if err := password(s.engine); err != nil {
		return nil, errors.Join(err, s.close())
	}
	clients := new(socket.Group)
	go s.wire.Serve(clients.Join(s.pg.listener, cores))
	go func() { s.failed <- s.web.Serve(clients.Join(s.http.listener, cores)) }()
	if s.pprof.listener != nil {
		s.profiler = newProfiler()
		go func() { s.failed <- s.profiler.Serve(s.pprof.listener) }()
	}
	return s, nil
}

// open opens the engine. A node must listen before it joins.
func (s *service) open(ctx context.Context, f *serviceFlags, config session.Config) (err error) {
	if err := listen(&s.rpc); err != nil {
		return err
	}
	if f.node != nil {
		if config.Cluster, err = s.prepareNode(ctx, f); err != nil {
			return err
		}
		config.Workers.StoreURL = f.node.store
	}
	config.Workers.Processes, config.MaxSpill = int(f.workers), int64(f.maxSpill)
	if s.engine, err = openEngine(config, f.memory); err == nil && f.node != nil {
		s.shared.report(s.engine.Figures())
	}
	return err
}

// check returns the service that the flags describe, before anything is created.
func (f *serviceFlags) check() (*service, error) {
	s := &service{
		pg: door{name: "postgres", flag: "--pg"}, http: door{name: "http", flag: "--http"},
		pprof: door{name: "pprof", flag: "--pprof"}, rpc: door{name: "rpc", flag: "--rpc"}, failed: make(chan error, 2),
	}
	if f.maxConnections == 0 {
		return nil, errors.New("--max-connections must be at least 1")
	}
	if f.slowQuery < 0 {
		return nil, errors.New("--slow-query must not be negative")
	}
	if f.chunkRows > maxChunkRows {
		return nil, fmt.Errorf("--chunk-rows must be at most %d", maxChunkRows)
	}
	if f.cert != "" {
		certificate, err := tls.LoadX509KeyPair(f.cert, f.key)
		if err != nil {
			return nil, fmt.Errorf("cannot load --tls-cert and --tls-key: %w", err)
		}
		s.tls = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	open := s.tls != nil || f.allowPlaintext
	var err error
	if s.pg.address, err = resolve("--pg", f.pg, open, plaintextRemedy); err != nil {
		return nil, err
	}
	if s.http.address, err = resolve("--http", f.http, open, plaintextRemedy); err != nil {
		return nil, err
	}
	if f.node != nil {
		if s.rpc.address, err = f.node.check(open); err != nil {
			return nil, err
		}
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

// doors returns those that listen.
func (s *service) doors() []*door {
	return slices.DeleteFunc([]*door{&s.rpc, &s.pg, &s.http, &s.pprof}, func(d *door) bool { return d.listener == nil })
}

func listen(doors ...*door) error {
	for _, d := range doors {
		if d.address == nil {
			continue
		}
		listener, err := net.ListenTCP("tcp", d.address)
		if err != nil {
			return fmt.Errorf("%w (%s chooses another address)", err, d.flag)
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
	s.drain()
	s.cancel()
	if s.profiler != nil {
		s.profiler.Close()
	}
	s.web.Close()
	s.wire.Close()
	return errors.Join(s.engine.Close(), s.release())
}

// release closes what must outlast the engine.
func (s *service) release() error {
	for _, d := range s.doors() {
		d.listener.Close()
	}
	if s.shared.meta == nil {
		return nil
	}
	return s.shared.meta.Close()
}
