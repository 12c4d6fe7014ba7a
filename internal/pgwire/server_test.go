package pgwire

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/session"
)

// fixture is a server on a loopback port, with a new store.
type fixture struct {
	*Server
	t       testing.TB
	address string
}

func newFixture(t testing.TB, config Config) *fixture {
	t.Helper()
	config.Logger = slog.New(slog.DiscardHandler)
	engine, err := session.Open(session.Config{Dir: t.TempDir(), Logger: config.Logger})
	check(t, err)
	check(t, engine.InitPassword(func() (string, error) { return "secret", nil }))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	f := &fixture{Server: NewServer(engine, config), t: t, address: listener.Addr().String()}
	go f.Serve(listener)
	t.Cleanup(func() {
		f.Close()
		check(t, engine.Close())
	})
	return f
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) dial(user, path string) (*pgx.Conn, error) {
	conn, err := pgx.Connect(f.t.Context(), "postgres://"+user+"@"+f.address+"/"+path)
	if err == nil {
		f.t.Cleanup(func() { conn.Close(context.Background()) })
	}
	return conn, err
}

func (f *fixture) connect() *pgx.Conn {
	f.t.Helper()
	conn, err := f.dial("admin:secret", "main")
	check(f.t, err)
	return conn
}

// raw is a connection that has logged in, on which a test speaks the protocol itself.
type raw struct {
	*pgconn.HijackedConn
	t testing.TB
}

func (f *fixture) raw() raw {
	f.t.Helper()
	hijacked, err := f.connect().PgConn().Hijack()
	check(f.t, err)
	f.t.Cleanup(func() { hijacked.Conn.Close() })
	return raw{hijacked, f.t}
}

// exchange sends messages, and compares a summary of as many answers as want has.
func (r raw) exchange(want string, messages ...pgproto3.FrontendMessage) {
	r.t.Helper()
	for _, message := range messages {
		r.Frontend.Send(message)
	}
	check(r.t, r.Frontend.Flush())
	var got []string
	for range strings.Split(want, "; ") {
		message, err := r.Frontend.Receive()
		if err != nil {
			got = append(got, "closed")
			break
		}
		if got = append(got, summary(message)); !strings.HasPrefix(want, strings.Join(got, "; ")) {
			break
		}
	}
	if strings.Join(got, "; ") != want {
		r.t.Fatalf("\n got %s\nwant %s", strings.Join(got, "; "), want)
	}
}

func summary(message pgproto3.BackendMessage) string {
	switch m := message.(type) {
	case *pgproto3.ErrorResponse:
		return m.Severity + " " + m.Code
	case *pgproto3.DataRow:
		return fmt.Sprintf("%q", m.Values)
	case *pgproto3.CopyData:
		return fmt.Sprintf("%q", m.Data)
	case *pgproto3.CommandComplete:
		return string(m.CommandTag)
	case *pgproto3.ReadyForQuery:
		return "Ready " + string(m.TxStatus)
	case *pgproto3.ParameterStatus:
		return m.Name + "=" + m.Value
	case *pgproto3.ParameterDescription:
		return fmt.Sprint(m.ParameterOIDs)
	case *pgproto3.NegotiateProtocolVersion:
		return fmt.Sprintf("%x %s", m.NewestMinorProtocol, m.UnrecognizedOptions)
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", message), "*pgproto3.")
}

func query(text string) *pgproto3.Query { return &pgproto3.Query{String: text} }

// endless counts for longer than any test lasts.
const endless = "SELECT count(*) FROM generate_series(1, 1000000000000000) g WHERE g % 7 = 3"

func TestCloseTellsClients(t *testing.T) {
	f := newFixture(t, Config{})
	idle, busy, copying, stalled := f.raw(), f.raw(), f.raw(), f.raw()
	busy.Frontend.Send(&pgproto3.Parse{Query: endless})
	busy.exchange("ParseComplete; BindComplete", &pgproto3.Bind{}, &pgproto3.Flush{}, &pgproto3.Execute{})
	idle.exchange("CREATE TABLE; Ready I", query("CREATE TABLE t (a int)"))
	copying.exchange("CopyInResponse", query("COPY t FROM STDIN"))
	stalled.exchange("RowDescription", query("SELECT * FROM generate_series(1, 1000000000000)"))
	f.Close()
	for _, r := range []raw{idle, busy, copying} {
		r.exchange("FATAL 57P01; closed")
	}
}
