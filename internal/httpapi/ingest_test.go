package httpapi

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/ingest/parquet"
	"github.com/terrace/terrace/internal/ingest/survey"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/session/nodetest"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestIngest(t *testing.T) {
	f := newFixture(t, Config{})
	const route, all = "POST /ingest/orders", "SELECT * FROM orders ORDER BY id"
	f.do(route+"?key=ID", "id,zip,total\n1,01234,1.50\n2,99999,2.25\n", "Content-Type: text/csv; charset=utf-8").is("200").
		has(`"table":"orders","created":true,"rows":2`, `{"name":"zip","type":"text"}`, `PRIMARY KEY (id)\n) WITH (upsert = true)"`, `"exceptions":[]`)
	f.do(route+"?key=id", `{"Total": 3.75, "id": 2}`, "Content-Type: application/x-ndjson").is("200").has(`"created":false,"rows":1`)
	f.do(route, gzipped("TOTAL;id\r\n4,50;3\r\n"), "Content-Encoding: gzip").is("200")
	f.do(route+"?ignore-unknown=true", "id,zip,x\n4,\xe9,1\n", "Content-Type: text/csv; charset=ISO-8859-1").is("200").has(`no column for: \"x\""`)
	const rows = `200 [[1,"01234","1.50"],[2,null,"3.75"],[3,null,"4.50"],[4,"é",null]]`
	f.sql(all).is(rows)

	file := f.sql(all, "Accept: "+parquet.MediaType).body
	f.do("POST /ingest/plain", file, "Content-Type: "+parquet.MediaType).is("200")
	f.do("POST /ingest/packed", gzipped(file), "Content-Encoding: gzip").is("200")
	f.sql("TABLE plain INTERSECT TABLE packed ORDER BY 1").is(rows)

	f.do(route+"?name=late.csv", "id,total\n7,1\n8,much\n").is("400 22P02 200").has("late.csv, line 3, column total")
	f.do(route+"?key=zip", "id\n7\n").is("400 42P10 700")
	f.do(route+"?key=id&key=id", "id\n7\n").is("400 08P01 100")
	f.do(route+"?colour=red", "id\n7\n").is("400 22023 200")
	f.do(route, "id\n7\n", "Content-Type: multipart/form-data; boundary=x").is("415 0A000 100")
	f.do(route, "id\n7\n", "Content-Encoding: br").is("415 0A000 100")
	f.do(route, gzipped("id\n7\n")[:20]).is("400 22P04 200")
	f.do(route, "id\n7\n", "database: missing").is("404 3D000 190")
	f.sql(all).is(rows)

	const days = "day\n01/02/2026\n03/04/2026\n"
	f.do("POST /ingest/days", days).has("date-order")
	f.do("POST /ingest/days?key=missing&date-order=dmy", days).is("400 42703 710")
	f.do("POST /ingest/days?key=a", "a,b\n1,2\n,3\n").is("400 23502 200").has("request body, line 3, column a")
	f.sql("TABLE days").is("404 42P01 190")
	f.do("POST /ingest/days?date-order=dmy", days).is("200")
	f.sql("SELECT max(day) FROM days").is(`200 [["2026-04-03"]]`)
}

func TestIngestOfMissingKeys(t *testing.T) {
	f := newFixture(t, Config{})
	f.sql(`CREATE TABLE t (id serial PRIMARY KEY, state text DEFAULT 'new', n numeric DEFAULT 1.5, note text) WITH (upsert = true)`).is("200")
	body := `{"id": -1, "state": null, "n": 2, "note": "x"}` + strings.Repeat("\n{}\n"+`{"state": "old"}`, 20_000)
	f.do("POST /ingest/t", body).is("200")
	f.sql("SELECT state, count(*), min(id), max(id), sum(n), count(note) FROM t GROUP BY 1 ORDER BY 1").
		is(`200 [["new",20000,1,39999,"30000.0",0],["old",20000,2,40000,"30000.0",0],[null,1,-1,-1,"2",1]]`)
	f.do("POST /ingest/t", "id,n\n-1,3\n").is("200").has("now have the default or NULL in state, note")
}

func TestIngestOptionsAreDescribed(t *testing.T) {
	for _, setting := range survey.Settings {
		if !strings.Contains(description, fmt.Sprintf(`{"name": %q, "in": "query"`, setting.Name)) {
			t.Errorf("openapi.json lacks %s", setting.Name)
		}
	}
}

func TestIngestKeepsNamesText(t *testing.T) {
	f := newFixture(t, Config{})
	const table, column = `x'"; drop table kept; --\`, `a"); drop table kept; --'\`
	f.sql("CREATE TABLE kept ()").is("200")
	for _, body := range []string{`"a""); drop table kept; --'\",b` + "\n1,2\n", fmt.Sprintf(`{"b": 3, %q: 4}`, column)} {
		f.do("POST /ingest/"+url.PathEscape(table)+"?"+url.Values{"name": {table}, "key": {column}}.Encode(), body).is("200")
	}
	f.sql(`SELECT sum("a"");_drop_table_kept;_--'\")::int, (SELECT count(*) FROM kept) FROM "x'""; drop table kept; --\"`).is("200 [[5,0]]")
	f.do("POST /ingest/a%00b", "a\n1\n").is("400 22021 200")
}

func TestIngestHasTheRightsOfCopy(t *testing.T) {
	f := newFixture(t, Config{})
	f.sql("CREATE ROLE app LOGIN PASSWORD 'p'").is("200")
	f.sql(`GRANT CONNECT ON DATABASE main TO app`).is("200")
	f.sql(`CREATE TABLE t (id int PRIMARY KEY, owner text, n int) WITH (upsert = true); INSERT INTO t VALUES (1, 'a', 0), (2, 'b', 0);
		CREATE VIEW v AS TABLE t; CREATE SCHEMA own; GRANT USAGE, CREATE ON SCHEMA own TO app;
		ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (owner = current_setting('terrace.tenant'))`).is("200")
	put := func(row string) reply { return f.do("POST /ingest/t", "id,owner,n\n"+row, "as: app:p", "tenant: a") }
	const denied = "403 42501 180"
	for table, want := range map[string]int{"t": http.StatusForbidden, "missing": http.StatusForbidden, "v": http.StatusBadRequest} {
		if got := f.statusBeforeBody(table); got != want {
			t.Errorf("%s: status %d before the body, want %d", table, got, want)
		}
	}
	f.sql("GRANT INSERT ON t TO app").is("200")
	put("3,a,1").is("200")
	put("4,b,1").is(denied)
	put("1,a,1").is(denied)
	f.sql("GRANT SELECT, UPDATE ON t TO app").is("200")
	put("1,a,1").is("200")
	put("2,a,1").is(denied)
	f.sql("TABLE t ORDER BY id").is(`200 [[1,"a",1],[2,"b",0],[3,"a",1]]`)
	f.do("POST /ingest/own.t", "a\n1\n", "as: app:p").is("200").has(`"table":"own.t","created":true`)
}

// startUpload sends the head of a request with a body of 100 bytes.
func (f *fixture) startUpload(table, login, header string) net.Conn {
	socket, err := net.Dial("tcp", f.address)
	check(f.t, err)
	f.t.Cleanup(func() { socket.Close() })
	authorization := f.request("POST /", "", login).Header.Get("Authorization")
	fmt.Fprintf(socket, "POST /ingest/%s HTTP/1.1\r\nHost: here\r\nAuthorization: %s\r\nContent-Length: 100\r\n%s\r\n", table, authorization, header)
	return socket
}

func (f *fixture) statusOn(socket net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(socket), nil)
	check(f.t, err)
	defer response.Body.Close()
	return response.StatusCode
}

// statusBeforeBody would be 100 if the server began to read the body.
func (f *fixture) statusBeforeBody(table string) int {
	return f.statusOn(f.startUpload(table, "as: app:p", "Expect: 100-continue\r\n"))
}

func TestIngestOfAnUnfinishedBody(t *testing.T) {
	f := newFixture(t, Config{Patience: 500 * time.Millisecond})
	cut, stalled := f.startUpload("t", "as: admin:secret", ""), f.startUpload("t", "as: admin:secret", "")
	fmt.Fprint(io.MultiWriter(cut, stalled), "a\n1\n")
	check(t, cut.(*net.TCPConn).CloseWrite())
	if a, b := f.statusOn(cut), f.statusOn(stalled); a == http.StatusOK || b == http.StatusOK {
		t.Errorf("statuses %d and %d", a, b)
	}
	f.sql("TABLE t").is("404 42P01 190")
}

func TestIngestsRaceToCreate(t *testing.T) {
	f := newFixture(t, Config{})
	var loads sync.WaitGroup
	for i := range 6 {
		loads.Go(func() { f.do("POST /ingest/t", "a\n"+strings.Repeat(fmt.Sprintln(i), 1000)).is("200") })
	}
	loads.Wait()
	f.sql("SELECT count(*), sum(a)::int FROM t").is("200 [[6000,15000]]")
}

func TestIngestAwayFromTheWriter(t *testing.T) {
	nodes := nodetest.New(t)
	post := func(node *nodetest.Node, table string) {
		t.Helper()
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		f := &fixture{NewServer(node.Engine, Config{}), t, listener.Addr().String(), &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
		go func() { _ = f.Serve(listener) }()
		defer f.Close()
		f.do("POST /ingest/"+table, "n\n1\n").is("200").has(`"created":true`)
		f.do("POST /ingest/keyed_"+table+"?key=n", "n\n1\n2\n1\n").is("200").has("keeps 2 of 3")
		f.do("POST /ingest/"+table, f.sql("TABLE "+table, "Accept: "+parquet.MediaType).body).is("200")
		f.do("POST /ingest/"+table, "n\n1\nbad\n").is("400 22P02 200").has("line 3")
		f.sql("SELECT count(*) FROM " + table).is("200 [[2]]")
	}
	writer := nodes.Start(session.Config{})
	check(t, writer.InitPassword(func() (string, error) { return "secret", nil }))
	post(writer, "first")
	post(nodes.Start(session.Config{}), "second")
}
