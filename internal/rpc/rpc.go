// Package rpc owns the connections between nodes: one gRPC server, a client for
// each peer, and the proof that both ends know the cluster's secret. It knows
// nothing of the services. Whoever knows the secret is trusted with everything.
package rpc

import (
	"context"
	"crypto/tls"
	"fmt"
	"math"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/keepalive"
)

const (
	// MinSecret is the fewest bytes of a secret.
	MinSecret = 16
	// MaxMessage is the most bytes of a message, which is all that protobuf allows.
	MaxMessage = math.MaxInt32
)

const (
	// beat is how often each end hears from the other, and silence the time
	// without a word after which it gives the connection up.
	beat    = time.Second
	silence = 4 * time.Second

	// Fixed windows spare each message the ping with which gRPC would size them.
	streamWindow     = 1 << 20
	connectionWindow = 16 << 20
)

// Config configures an Endpoint. All nodes have the same Cluster and Secret, and
// either all have TLS or none.
type Config struct {
	// Cluster keeps apart clusters that share a secret.
	Cluster string
	Secret  string
	// TLS holds the node's certificate. Peers do not check who signed it.
	TLS *tls.Config
	// AllowPlaintext allows connections without TLS beyond loopback.
	AllowPlaintext bool
	// Dial replaces TCP, for tests that keep their own time.
	Dial func(ctx context.Context, address string) (net.Conn, error)
}

// Endpoint is a node's end of all its connections. It is safe for concurrent use.
type Endpoint struct {
	config  Config
	server  *grpc.Server
	traffic traffic

	mu     sync.Mutex
	peers  map[string]*grpc.ClientConn
	closed bool
	pulses sync.WaitGroup
}

// New returns an endpoint that does not serve yet.
func New(config Config) (*Endpoint, error) {
	if len(config.Secret) < MinSecret {
		return nil, fmt.Errorf("the cluster's secret must have at least %d bytes", MinSecret)
	}
	e := &Endpoint{config: config, peers: map[string]*grpc.ClientConn{}}
	e.server = grpc.NewServer(append(ServerOptions(),
		grpc.Creds(handshake{e}),
		grpc.ConnectionTimeout(silence),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 2 * beat, Timeout: silence - 2*beat}),
		grpc.WaitForHandlers(true))...)
	RegisterPulseServer(e.server, pulse{})
	return e, nil
}

// ServerOptions are those of a server whose errors reach a client with DialOptions
// whole. An Endpoint has them.
func ServerOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.ChainUnaryInterceptor(serveCall), grpc.ChainStreamInterceptor(serveStream),
		grpc.MaxRecvMsgSize(MaxMessage),
		grpc.StaticStreamWindowSize(streamWindow), grpc.StaticConnWindowSize(connectionWindow),
	}
}

// DialOptions are those of a client whose errors are all *pgerr.Error, but for
// the io.EOF of a stream.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithChainUnaryInterceptor(makeCall), grpc.WithChainStreamInterceptor(openStream),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxMessage)),
		grpc.WithStaticStreamWindowSize(streamWindow), grpc.WithStaticConnWindowSize(connectionWindow),
		grpc.WithNoProxy(), grpc.WithIdleTimeout(0),
	}
}

// RegisterService adds a service. It must come before Serve.
func (e *Endpoint) RegisterService(desc *grpc.ServiceDesc, impl any) {
	e.server.RegisterService(desc, impl)
}

// Serve answers peers until Close, and closes the listener.
func (e *Endpoint) Serve(listener net.Listener) error { return e.server.Serve(listener) }

// Dial returns the connection to an address, which all callers share. It mends
// itself, and while it is broken calls fail at once.
func (e *Endpoint) Dial(address string) grpc.ClientConnInterface {
	e.mu.Lock()
	defer e.mu.Unlock()
	if conn := e.peers[address]; conn != nil {
		return conn
	}
	if e.closed {
		return broken{net.ErrClosed}
	}
	conn, err := grpc.NewClient("passthrough:///"+address, append(DialOptions(),
		grpc.WithTransportCredentials(handshake{e}), grpc.WithContextDialer(e.config.Dial),
		grpc.WithChainUnaryInterceptor(e.traffic.countCall), grpc.WithChainStreamInterceptor(e.traffic.countStream),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: beat / 20, Multiplier: 1.6, Jitter: 0.2, MaxDelay: beat},
			MinConnectTimeout: silence,
		}))...)
	if err != nil {
		return broken{err}
	}
	e.peers[address] = conn
	e.pulses.Go(func() { feel(conn) })
	return conn
}

// Retain closes the connections to all addresses but those that keep accepts.
func (e *Endpoint) Retain(keep func(address string) bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for address, conn := range e.peers {
		if !keep(address) {
			delete(e.peers, address)
			e.pulses.Go(func() { conn.Close() })
		}
	}
}

// Close cuts all connections, and waits until the handlers have returned.
func (e *Endpoint) Close() {
	e.mu.Lock()
	e.closed = true
	e.mu.Unlock()
	e.Retain(func(string) bool { return false })
	e.server.Stop()
	e.pulses.Wait()
}
