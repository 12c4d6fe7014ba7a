package pgwire

import (
	"crypto/tls"
	"io"
	"net"
)

const (
	// protocolName is the protocol's name in TLS's negotiation of one (ALPN).
	protocolName = "postgresql"
	// handshakeRecord begins TLS. As the first byte of a length it would be far too much.
	handshakeRecord = 0x16
)

// encrypt answers a request for encryption, and starts TLS if it is accepted.
func (c *conn) encrypt(accept bool) error {
	if !accept {
		_, err := c.socket.Write([]byte{'N'})
		return err
	}
	if c.in.buffer.Buffered() > 0 {
		return violation("received unencrypted data after SSL request")
	}
	if _, err := c.socket.Write([]byte{'S'}); err != nil {
		return err
	}
	c.attach(tls.Server(c.socket, c.server.config.TLS))
	return nil
}

// encryptAtOnce starts TLS for a client that does not ask first, as with sslnegotiation=direct.
// It must name the protocol, so that a handshake meant for another service leads nowhere.
func (c *conn) encryptAtOnce() (bool, error) {
	first, err := c.in.buffer.Peek(1)
	if err != nil || first[0] != handshakeRecord {
		return false, err
	}
	if c.server.config.TLS == nil {
		return false, io.EOF
	}
	encrypted := tls.Server(readAhead{c.socket, c.in.buffer}, c.server.config.TLS)
	c.attach(encrypted)
	if err := encrypted.Handshake(); err != nil {
		return false, err
	}
	if encrypted.ConnectionState().NegotiatedProtocol != protocolName {
		return false, violation("received direct SSL connection request without ALPN protocol negotiation extension")
	}
	return true, nil
}

// readAhead is a connection whose first bytes are in a buffer.
type readAhead struct {
	net.Conn
	buffer io.Reader
}

func (r readAhead) Read(p []byte) (int, error) { return r.buffer.Read(p) }
