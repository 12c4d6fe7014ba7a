package rpc

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/terrace/terrace/internal/pgerr"
)

const secret = "known to the nodes of a test"

// checker is a service whose calls end as answer says.
type checker struct {
	grpc_health_v1.UnimplementedHealthServer
	answer func(context.Context) error
}

func (c checker) Check(ctx context.Context, _ *grpc_health_v1.HealthCheckRequest) (*grpc_health_v1.HealthCheckResponse, error) {
	return &grpc_health_v1.HealthCheckResponse{}, c.answer(ctx)
}

func (c checker) Watch(_ *grpc_health_v1.HealthCheckRequest, stream grpc_health_v1.Health_WatchServer) error {
	return c.answer(stream.Context())
}

func newEndpoint(t *testing.T, config Config) *Endpoint {
	t.Helper()
	e, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func serve(t *testing.T, config Config, answer func(context.Context) error) (*Endpoint, string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	e := newEndpoint(t, config)
	grpc_health_v1.RegisterHealthServer(e, checker{answer: answer})
	go func() { _ = e.Serve(listener) }()
	return e, listener.Addr().String()
}

func call(ctx context.Context, conn grpc.ClientConnInterface) error {
	_, err := grpc_health_v1.NewHealthClient(conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
	return err
}

func watch(ctx context.Context, conn grpc.ClientConnInterface) error {
	stream, err := grpc_health_v1.NewHealthClient(conn).Watch(ctx, &grpc_health_v1.HealthCheckRequest{})
	if err == nil {
		_, err = stream.Recv()
	}
	return err
}

func selfSigned(t *testing.T) *tls.Config {
	t.Helper()
	public, private, _ := ed25519.GenerateKey(nil)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	if err != nil {
		t.Fatal(err)
	}
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
}

func TestWhoMayCall(t *testing.T) {
	plain, secure := Config{Secret: secret}, Config{Secret: secret, TLS: selfSigned(t)}
	for name, test := range map[string]struct {
		server, client Config
		refusal        string
	}{
		"plain":               {plain, plain, ""},
		"another certificate": {secure, Config{Secret: secret, TLS: selfSigned(t)}, ""},
		"another secret":      {plain, Config{Secret: secret + "!"}, "another secret"},
		"another under TLS":   {secure, Config{Secret: secret + "!", TLS: secure.TLS}, "another secret"},
		"another cluster":     {plain, Config{Secret: secret, Cluster: "b"}, "another cluster"},
		"only the server":     {secure, plain, "greet"},
		"only the client":     {plain, secure, "tls"},
	} {
		t.Run(name, func(t *testing.T) {
			served := false
			server, address := serve(t, test.server, func(context.Context) error { served = true; return nil })
			client := newEndpoint(t, test.client)
			err := call(t.Context(), client.Dial(address))
			server.Close()
			if test.refusal != "" && (served || !IsLost(err) || !strings.Contains(err.Error(), test.refusal)) {
				t.Errorf("got %v, want a refusal that says %q", err, test.refusal)
			}
			if traffic := client.Traffic(); test.refusal == "" && (err != nil || traffic.Calls == 0 || traffic.Received == 0 || server.Traffic().Sent == 0) {
				t.Errorf("got %v and %+v", err, traffic)
			}
		})
	}
	if _, err := New(Config{Secret: secret[:MinSecret-1]}); err == nil {
		t.Error("a short secret was taken")
	}
}

// pair returns the two ends of a loopback connection.
func pair(t *testing.T) (client, server net.Conn) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if client, err = net.Dial("tcp", listener.Addr().String()); err == nil {
		server, err = listener.Accept()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close(); server.Close() })
	return client, server
}

// shake runs both ends of a handshake.
func shake(t *testing.T, e *Endpoint, client, server net.Conn) (clientErr, serverErr error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		if _, _, clientErr = (handshake{e}).ClientHandshake(t.Context(), "", client); clientErr != nil {
			client.Close()
		}
	}()
	if _, _, serverErr = (handshake{e}).ServerHandshake(server); serverErr != nil {
		server.Close()
	}
	<-done
	return clientErr, serverErr
}

type recorder struct {
	net.Conn
	sent bytes.Buffer
}

func (r *recorder) Write(p []byte) (int, error) { return io.MultiWriter(&r.sent, r.Conn).Write(p) }

func TestAProofIsGoodOnce(t *testing.T) {
	e := newEndpoint(t, Config{Secret: secret})
	client, server := pair(t)
	fromClient, fromServer := &recorder{Conn: client}, &recorder{Conn: server}
	if err := errors.Join(shake(t, e, fromClient, fromServer)); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(fromClient.sent.String()+fromServer.sent.String(), secret) {
		t.Error("the secret was sent")
	}
	client, server = pair(t)
	_, _ = client.Write(fromClient.sent.Bytes())
	if _, _, err := (handshake{e}).ServerHandshake(server); !errors.Is(err, errSecret) {
		t.Errorf("an old client's words: got %v", err)
	}
	client, server = pair(t)
	_, _ = server.Write(fromServer.sent.Bytes())
	if _, _, err := (handshake{e}).ClientHandshake(t.Context(), "", client); !errors.Is(err, errSecret) {
		t.Errorf("an old server's words: got %v", err)
	}
}

func TestAProxyThatEndsTLSIsRefused(t *testing.T) {
	e := newEndpoint(t, Config{Secret: secret, TLS: selfSigned(t)})
	client, front := pair(t)
	back, server := pair(t)
	in, out := tls.Server(front, selfSigned(t)), tls.Client(back, &tls.Config{InsecureSkipVerify: true})
	go func() { _, _ = io.Copy(out, in) }()
	go func() { _, _ = io.Copy(in, out); in.Close() }()
	if clientErr, serverErr := shake(t, e, client, server); clientErr == nil || !errors.Is(serverErr, errSecret) {
		t.Errorf("got %v and %v", clientErr, serverErr)
	}
}

// remote only claims to be beyond loopback.
type remote struct{ net.Conn }

func (remote) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 1} }

func TestPlaintextStaysOnLoopback(t *testing.T) {
	for _, config := range []Config{{Secret: secret}, {Secret: secret, AllowPlaintext: true}, {Secret: secret, TLS: selfSigned(t)}} {
		client, server := pair(t)
		clientErr, serverErr := shake(t, newEndpoint(t, config), remote{client}, remote{server})
		for _, err := range []error{clientErr, serverErr} {
			if refused := err != nil && strings.Contains(err.Error(), "beyond loopback"); refused != (config.TLS == nil && !config.AllowPlaintext) {
				t.Errorf("%+v: got %v", config, err)
			}
		}
	}
}

func TestErrorsCrossWhole(t *testing.T) {
	want := &pgerr.Error{
		Code: pgerr.ConnectionFailure, Message: "not UTF-8: \xff", Detail: "d", Hint: "h", Where: "w",
		Position: 7, Table: "t", Column: "c", Constraint: "k",
	}
	for _, answer := range []func(context.Context) error{func(context.Context) error { return want }, func(context.Context) error { panic(want) }} {
		_, address := serve(t, Config{Secret: secret}, answer)
		conn := newEndpoint(t, Config{Secret: secret}).Dial(address)
		for _, got := range []error{call(t.Context(), conn), watch(t.Context(), conn)} {
			if !reflect.DeepEqual(got, want) || IsLost(got) {
				t.Errorf("got %#v", got)
			}
		}
	}
}

func TestWhyACallEnds(t *testing.T) {
	entered := make(chan struct{})
	server, address := serve(t, Config{Secret: secret}, func(ctx context.Context) error {
		entered <- struct{}{}
		<-ctx.Done()
		return nil
	})
	client := newEndpoint(t, Config{Secret: secret})
	ctx, cancel := context.WithCancelCause(t.Context())
	go func() { <-entered; cancel(pgerr.New(pgerr.QueryCanceled, "enough")) }()
	if err := watch(ctx, client.Dial(address)); !pgerr.Is(err, pgerr.QueryCanceled) || IsLost(err) {
		t.Errorf("cancelled: got %v", err)
	}
	go func() { <-entered; server.Close() }()
	if err := watch(t.Context(), client.Dial(address)); !IsLost(err) {
		t.Errorf("the server closed: got %v", err)
	}
	client.Close()
	if err := call(t.Context(), client.Dial(address)); !IsLost(err) {
		t.Errorf("the client closed: got %v", err)
	}
}

func TestSilenceEndsAConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		go func() {
			for range 10 {
				time.Sleep(beat)
				_, _ = server.Write([]byte{0})
			}
		}()
		began := time.Now()
		if n, err := io.Copy(io.Discard, watchedConn{client}); n != 10 || err == nil || time.Since(began) != 10*beat+silence {
			t.Errorf("got %d bytes and %v after %v", n, err, time.Since(began))
		}
	})
}
