package httpapi

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/tenant/login"
)

func TestEveryRouteIsGuardedAndDescribed(t *testing.T) {
	f := newFixture(t, Config{})
	f.do("GET /healthz", "", "as: nobody").is("200")
	f.do("GET /", "", "as: nobody").is("200")
	f.do("GET /debug/pprof/", "").is("404")
	f.do("GET /query/sql", "").is("405")
	for route := range handlers {
		if got := f.do(route, "", "as: nobody").is("401 28000 180"); got.header.Get("WWW-Authenticate") == "" {
			t.Errorf("%s: got %v", route, got.header)
		}
		if strings.HasPrefix(route, "POST") {
			f.do(route, "", "Sec-Fetch-Site: same-site").is("403 42501 180")
			f.do(route, "", "Origin: http://other.example").is("403 42501 180")
		} else if got := f.do(route, "").header; got.Get("Cross-Origin-Resource-Policy") != "same-origin" {
			t.Errorf("%s: got %v", route, got)
		}
	}
	f.sql("SELECT 1", "Origin: http://"+f.address).is("200 [[1]]")

	var api struct {
		Paths map[string]map[string]json.RawMessage
	}
	check(t, json.Unmarshal([]byte(f.do("GET /openapi.json", "").body), &api))
	var described []string
	for path, methods := range api.Paths {
		delete(methods, "parameters")
		for method := range methods {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	served := append(slices.Collect(maps.Keys(handlers)), "GET /healthz", "GET /")
	slices.Sort(described)
	if slices.Sort(served); !slices.Equal(described, served) {
		t.Errorf("described %v, served %v", described, served)
	}
}

func TestPasswords(t *testing.T) {
	f := newFixture(t, Config{})
	f.sql("SELECT 1", "as: admin:wrong").is("401 28P01 180")
	f.sql("SELECT 1", "as: \xffnobody:secret").is("401 28P01 180")
	f.sql("ALTER ROLE admin PASSWORD 'new:é'").is("200")
	f.sql("SELECT 1").is("401 28P01 180")
	f.sql("ALTER ROLE admin PASSWORD NULL", "as: admin:new:é").is("200")
	f.sql("SELECT 1", "as: admin:new:é").is("401 28P01 180")
	f.sql("SELECT 1", "as: admin:").is("401 28P01 180")
	if got := judge(login.ErrSlowed); got.status != http.StatusTooManyRequests {
		t.Errorf("got %v", got)
	}
}

func TestLongBody(t *testing.T) {
	f := newFixture(t, Config{})
	r := f.request(queryRoute, strings.Repeat(" ", maxBody+1), "Expect: 100-continue")
	f.client.Transport.(*http.Transport).ExpectContinueTimeout = time.Minute
	f.send(r).is("413 54000 100")
	r = f.request(queryRoute, strings.Repeat(" ", maxBody+1))
	r.ContentLength = -1
	f.send(r).is("413 54000 100")
}

// start sends a query, less some last bytes, on a connection of its own.
func (f *fixture) start(sql string, withheld int) net.Conn {
	socket, err := net.Dial("tcp", f.address)
	check(f.t, err)
	f.t.Cleanup(func() { socket.Close() })
	var text bytes.Buffer
	check(f.t, f.request(queryRoute, bodyOf(sql)).Write(&text))
	_, err = socket.Write(text.Bytes()[:text.Len()-withheld])
	check(f.t, err)
	return socket
}

// holdLock starts a query that locks the table t, and returns once it has.
func (f *fixture) holdLock(sql string) net.Conn {
	f.sql("CREATE TABLE IF NOT EXISTS t (a int)").is("200")
	socket := f.start("INSERT INTO t VALUES (1);"+sql, 0)
	for start := time.Now(); f.sql("SET lock_timeout = 1; INSERT INTO t VALUES (2)").status == http.StatusOK; {
		if time.Since(start) > 10*time.Second {
			f.t.Skip("the machine is so busy that the query ended unseen")
		}
		time.Sleep(time.Millisecond)
	}
	return socket
}

// awaitRollback waits for the lock of holdLock's query.
func (f *fixture) awaitRollback() {
	f.t.Helper()
	f.sql("SET lock_timeout = '20s'; DELETE FROM t WHERE a = 1").has("DELETE 0")
}

func statusOn(t *testing.T, socket net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(socket), nil)
	check(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestDisconnectCancels(t *testing.T) {
	f := newFixture(t, Config{})
	f.holdLock(endless).Close()
	f.awaitRollback()
}

func TestSlowClients(t *testing.T) {
	const rows = "SELECT * FROM generate_series(1, 1000000000000)"
	f := newFixture(t, Config{Patience: 500 * time.Millisecond})
	body, header := f.start("SELECT 1", 1), f.start("SELECT 1", 40)
	f.holdLock(rows)
	f.awaitRollback()
	if got := statusOn(t, body); got != http.StatusRequestTimeout {
		t.Errorf("got %d", got)
	}
	_, err := io.ReadAll(header)
	check(t, err)
	// A query may take longer than a client may.
	f.sql("SET statement_timeout = 600;" + endless).is("504 57014 250")

	f = newFixture(t, Config{Patience: time.Hour})
	f.holdLock("SET statement_timeout = 500;" + rows)
	f.awaitRollback()
}

func TestCloseTellsWhy(t *testing.T) {
	f := newFixture(t, Config{})
	socket := f.holdLock(endless)
	f.Close()
	if got := statusOn(t, socket); got != http.StatusServiceUnavailable {
		t.Errorf("got %d", got)
	}
}

func TestConnectionLimit(t *testing.T) {
	f := newFixture(t, Config{MaxConnections: 1})
	f.sql("SELECT 1").is("200 [[1]]")
	socket, err := net.Dial("tcp", f.address)
	check(t, err)
	defer socket.Close()
	_, err = io.ReadAll(socket)
	check(t, err)
	f.sql("SELECT 1").is("200 [[1]]")
}

func BenchmarkQuery(b *testing.B) {
	f := newFixture(b, Config{})
	var request bytes.Buffer
	check(b, f.request(queryRoute, bodyOf("SELECT 1"), "tenant: 42").Write(&request))
	socket, err := net.Dial("tcp", f.address)
	check(b, err)
	defer socket.Close()
	response := make([]byte, 4096)
	b.ReportAllocs()
	for b.Loop() {
		_, err := socket.Write(request.Bytes())
		check(b, err)
		if n, err := socket.Read(response); err != nil || !bytes.Contains(response[:n], []byte("[[1]]")) {
			b.Fatalf("got %s, %v", response[:n], err)
		}
	}
}
