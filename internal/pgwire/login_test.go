package pgwire

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/session"
)

func codeOf(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func TestLogin(t *testing.T) {
	f := newFixture(t, Config{})
	for _, c := range []struct{ user, path, want string }{
		{"admin:secret", "main", ""},
		{"admin:secret", "", ""},
		{"admin:secret", "main?min_protocol_version=3.2&max_protocol_version=3.2", ""},
		{"admin:wrong", "main", "28P01"},
		{"nobody:secret", "main", "28P01"},
		{"admin:wrong", "missing", "28P01"},
		{"admin:secret", "missing", "3D000"},
		{"admin:secret", "main?no_such_setting=1", "42704"},
		{"admin:secret", "main?options=-x", "42601"},
		{"admin:secret", "main?replication=database", "0A000"},
	} {
		if _, err := f.dial(c.user, c.path); codeOf(err) != c.want {
			t.Errorf("%s at %s: got %v, want %q", c.user, c.path, err, c.want)
		}
	}
	conn, err := f.dial("admin:secret", "main?options=-c%20TimeZone%3DAsia/Tokyo")
	check(t, err)
	if zone := conn.PgConn().ParameterStatus("TimeZone"); zone != "Asia/Tokyo" {
		t.Errorf("TimeZone is %q", zone)
	}
}

func TestParseOptions(t *testing.T) {
	got, err := parseOptions(` -c a=1  -cb=x\ y\\ --statement-timeout=5s`)
	want := []session.Setting{{Name: "a", Value: "1"}, {Name: "b", Value: `x y\`}, {Name: "statement_timeout", Value: "5s"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	f := newFixture(t, Config{TLS: &tls.Config{Certificates: lender.TLS.Certificates}, RequireTLS: true})
	for _, negotiation := range []string{"postgres", "direct"} {
		conn, err := f.dial("admin:secret", "main?sslmode=require&sslnegotiation="+negotiation)
		check(t, err)
		check(t, conn.Ping(t.Context()))
	}
	if _, err := f.dial("admin:secret", "main?sslmode=disable"); codeOf(err) != "28000" {
		t.Errorf("without TLS: %v", err)
	}
}

func TestConnectionLimit(t *testing.T) {
	f := newFixture(t, Config{MaxConnections: 1})
	first := f.raw()
	if _, err := f.dial("admin:secret", "main"); codeOf(err) != "53300" {
		t.Errorf("past the limit: %v", err)
	}
	first.exchange("closed", &pgproto3.Terminate{})
	f.connect()
}

// fresh returns a connection on which nothing has been sent.
func (f *fixture) fresh() raw {
	socket, err := net.Dial("tcp", f.address)
	check(f.t, err)
	f.t.Cleanup(func() { socket.Close() })
	return raw{&pgconn.HijackedConn{Conn: socket, Frontend: pgproto3.NewFrontend(socket, socket)}, f.t}
}

func startupMessage(version uint32, more ...string) *pgproto3.StartupMessage {
	m := &pgproto3.StartupMessage{ProtocolVersion: version, Parameters: map[string]string{"user": "admin"}}
	for _, name := range more {
		m.Parameters[name] = "on"
	}
	return m
}

func TestStartup(t *testing.T) {
	f := newFixture(t, Config{})
	f.fresh().exchange("30002 [_pq_.x]; AuthenticationSASL", startupMessage(3<<16|9, "_pq_.x"))
	f.fresh().exchange("FATAL 0A000; closed", startupMessage(2<<16))
	f.fresh().exchange("AuthenticationSASL; FATAL 08P01; closed", startupMessage(3<<16), query("SELECT 1"))

	r := f.fresh()
	r.exchange("AuthenticationSASL", startupMessage(3<<16))
	r.write("p\x00\x10\x00\x00")
	r.exchange("FATAL 54000; closed")

	r = f.fresh()
	r.exchange("AuthenticationSASL", startupMessage(3<<16))
	r.exchange("AuthenticationSASLContinue", &pgproto3.SASLInitialResponse{AuthMechanism: mechanism})
	r.exchange("AuthenticationSASLContinue", &pgproto3.SASLResponse{Data: []byte("n,,n=,r=nonce")})

	r = f.fresh()
	r.write("GET / HTTP/1.1\r\n\r\n")
	r.exchange("FATAL 08P01; closed")
}

func (r raw) write(data string) {
	_, err := io.WriteString(r.Conn, data)
	check(r.t, err)
}

func TestLoginTimeout(t *testing.T) {
	newFixture(t, Config{LoginTimeout: time.Millisecond}).fresh().exchange("closed")
}
