package rpc

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"

	"google.golang.org/grpc/credentials"
)

// Each end sends a greeting with a random challenge. The client then proves that
// it knows the secret, and only then the server, so a stranger who connects learns
// nothing to guess against. A proof covers both challenges, so it cannot be
// replayed, and the keys of the TLS session, so it cannot be relayed through another.
const (
	greeting       = "terrace rpc 1\n"
	challengeBytes = 32
	bindingLabel   = "EXPORTER-terrace-rpc"
)

var errSecret = errors.New("the peer has another secret, or is of another cluster")

// handshake is the credentials of both ends.
type handshake struct{ *Endpoint }

func (h handshake) ClientHandshake(ctx context.Context, _ string, raw net.Conn) (net.Conn, credentials.AuthInfo, error) {
	defer context.AfterFunc(ctx, func() { raw.Close() })()
	// The proof, and not the certificate, says who the server is.
	config := &tls.Config{InsecureSkipVerify: true, MinVersion: tls.VersionTLS13}
	conn, subject, err := h.greet(watchedConn{raw}, true, func(c net.Conn) *tls.Conn { return tls.Client(c, config) })
	if err == nil {
		_, err = conn.Write(h.Sign("client", subject))
	}
	if err == nil {
		err = expect(conn, h.Sign("server", subject))
	}
	return conn, proven{}, err
}

func (h handshake) ServerHandshake(raw net.Conn) (net.Conn, credentials.AuthInfo, error) {
	conn, subject, err := h.greet(raw, false, func(c net.Conn) *tls.Conn { return tls.Server(c, h.config.TLS) })
	if err == nil {
		err = expect(conn, h.Sign("client", subject))
	}
	if err == nil {
		_, err = conn.Write(h.Sign("server", subject))
	}
	return conn, proven{}, err
}

// greet starts TLS, if the cluster has it, and returns what both ends must sign.
func (h handshake) greet(conn net.Conn, isClient bool, secure func(net.Conn) *tls.Conn) (_ net.Conn, subject []byte, err error) {
	conn = countedConn{conn, &h.traffic}
	if h.config.TLS != nil {
		secured := secure(conn)
		if subject, err = binding(secured); err != nil {
			return nil, nil, err
		}
		conn = secured
	} else if !h.config.AllowPlaintext && !isLoopback(conn.RemoteAddr()) {
		return nil, nil, fmt.Errorf("%s is beyond loopback, and this node has no TLS", conn.RemoteAddr())
	}
	mine, theirs := make([]byte, len(greeting)+challengeBytes), make([]byte, len(greeting)+challengeBytes)
	rand.Read(mine[copy(mine, greeting):])
	if _, err := conn.Write(mine); err != nil {
		return nil, nil, err
	}
	if _, err := io.ReadFull(conn, theirs); err != nil {
		return nil, nil, fmt.Errorf("the peer did not greet: %w", err)
	}
	if string(theirs[:len(greeting)]) != greeting {
		return nil, nil, errors.New("the peer is not a node, or only one of the two has TLS")
	}
	if !isClient {
		mine, theirs = theirs, mine
	}
	return conn, slices.Concat(mine, theirs, subject), nil
}

func binding(conn *tls.Conn) ([]byte, error) {
	if err := conn.Handshake(); err != nil {
		return nil, err
	}
	state := conn.ConnectionState()
	return state.ExportKeyingMaterial(bindingLabel, nil, sha256.Size)
}

func isLoopback(address net.Addr) bool {
	parsed, err := netip.ParseAddrPort(address.String())
	return err == nil && parsed.Addr().IsLoopback()
}

// Sign returns a mark that only a node of this cluster can make for a subject.
// Marks for different purposes are unrelated.
func (e *Endpoint) Sign(purpose string, subject []byte) []byte {
	mac := hmac.New(sha256.New, []byte(e.config.Secret))
	fmt.Fprintf(mac, "%q%q%s", e.config.Cluster, purpose, subject)
	return mac.Sum(nil)
}

// expect reads a proof. A server that rejects one says nothing, and hangs up.
func expect(conn net.Conn, want []byte) error {
	proof := make([]byte, len(want))
	if _, err := io.ReadFull(conn, proof); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !hmac.Equal(proof, want) {
		return errSecret
	}
	return nil
}

func (handshake) Info() credentials.ProtocolInfo {
	return credentials.ProtocolInfo{SecurityProtocol: proven{}.AuthType()}
}

func (h handshake) Clone() credentials.TransportCredentials { return h }

func (handshake) OverrideServerName(string) error { return nil }

// proven is what gRPC is told of a peer.
type proven struct{}

func (proven) AuthType() string { return "terrace" }
