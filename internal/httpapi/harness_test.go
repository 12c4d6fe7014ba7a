package httpapi

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/session"
)

// fixture is a server on a loopback port, with a new store.
type fixture struct {
	*Server
	t       testing.TB
	address string
	// client keeps one connection, so that requests follow each other on it.
	client *http.Client
}

func newFixture(t testing.TB, config Config) *fixture {
	t.Helper()
	config.Logger = slog.New(slog.DiscardHandler)
	engine, err := session.Open(session.Config{Dir: t.TempDir(), Logger: config.Logger})
	check(t, err)
	check(t, engine.InitPassword(func() (string, error) { return "secret", nil }))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	f := &fixture{NewServer(engine, config), t, listener.Addr().String(), &http.Client{Transport: new(http.Transport)}}
	go func() { _ = f.Serve(listener) }()
	t.Cleanup(func() {
		f.client.CloseIdleConnections()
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

// request takes a route as "METHOD /path", and headers as "name: value". The
// header "as: role:password" stands for a login other than admin's.
func (f *fixture) request(route, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequestWithContext(f.t.Context(), method, "http://"+f.address+path, strings.NewReader(body))
	check(f.t, err)
	r.SetBasicAuth("admin", "secret")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if role, password, ok := strings.Cut(value, ":"); name != "as" {
			r.Header.Add(name, value)
		} else if r.SetBasicAuth(role, password); !ok {
			r.Header.Del("Authorization")
		}
	}
	return r
}

// reply is a response that has been read, as far as it could be.
type reply struct {
	t      testing.TB
	status int
	header http.Header
	body   string
	err    error

	ResultTable struct{ Rows json.RawMessage }
	Exceptions  []report
}

func (f *fixture) send(r *http.Request) reply {
	f.t.Helper()
	response, err := f.client.Do(r)
	check(f.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	got := reply{t: f.t, status: response.StatusCode, header: response.Header, body: string(body), err: err}
	if response.Header.Get("Content-Type") == jsonType[0] {
		check(f.t, json.Unmarshal(body, &got))
	}
	return got
}

func (f *fixture) do(route, body string, headers ...string) reply {
	f.t.Helper()
	return f.send(f.request(route, body, headers...))
}

const queryRoute = "POST /query/sql"

func bodyOf(sql string) string {
	text, _ := json.Marshal(sql)
	return `{"sql":` + string(text) + "}"
}

func (f *fixture) sql(sql string, headers ...string) reply {
	f.t.Helper()
	return f.do(queryRoute, bodyOf(sql), headers...)
}

// is checks the status, followed by the rows or by an exception's SQLSTATE and code.
func (r reply) is(want string) reply {
	r.t.Helper()
	got := strings.TrimSpace(fmt.Sprintf("%d %s", r.status, r.ResultTable.Rows))
	for _, e := range r.Exceptions {
		got = fmt.Sprint(r.status, " ", e.SQLState, " ", e.ErrorCode)
	}
	if got != want {
		r.t.Errorf("got %.200s, want %s: %.500s", got, want, r.body)
	}
	return r
}

func (r reply) has(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Errorf("no %s in %.2000s", text, r.body)
		}
	}
	return r
}
