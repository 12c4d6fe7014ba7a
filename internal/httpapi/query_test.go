package httpapi

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

const csv = "Accept: text/csv"

func TestShapeOfAnAnswer(t *testing.T) {
	f := newFixture(t, Config{})
	f.sql(`SELECT true AS "a""", 1::int2, 2, 3::int8, 1.5::real, 1e100::float8, 'NaN'::float8, '-inf'::real, 1.50, E'x\n"é',
		'ab'::char(3), date '2026-01-02', timestamptz '2026-01-02 03:04', interval '1 day', NULL::int`).
		is(`200 [[true,1,2,3,1.5,1e+100,"NaN","-Infinity","1.50","x\n\"é","ab ","2026-01-02","2026-01-02 03:04:00+00","1 day",null]]`).
		has(`"columnNames":["a\"","int2",`, `"exceptions":[]`, `"numRowsResultSet":1,`,
			`"columnDataTypes":["BOOLEAN","INT","INT","LONG","FLOAT","DOUBLE","DOUBLE","FLOAT","BIG_DECIMAL","STRING","STRING","STRING","TIMESTAMP","STRING","INT"]`)
	f.sql("SELECT 1 WHERE false").is("200 []")
	f.sql("SELECT FROM generate_series(1, 2)").is("200 [[],[]]")
	f.sql("CREATE TABLE t (a int); INSERT INTO t VALUES (1), (2)").is("200").has(`"command":"INSERT 0 2"`)
	f.sql("DROP TABLE IF EXISTS u").is("200").has(`"notices":[{"message":"table \"u\" does not exist, skipping"`)
	f.sql(";").is("200")
}

func TestAccept(t *testing.T) {
	f := newFixture(t, Config{})
	const query = `SELECT 'a,"b' AS x, '' AS y, NULL AS z`
	if got := f.sql(query, csv).body; got != "x,y,z\n\"a,\"\"b\",\"\",\n" {
		t.Errorf("got %q", got)
	}
	for accept, want := range map[string]string{
		"*/*": "application/json", "Text/CSV; charset=utf-8": "text/csv", "application/json;q=0.5, " + arrowMedia: arrowMedia,
		"text/html, *; q=.2": "application/json", "text/csv;q=0, application/*;q=0.1": "application/json",
	} {
		if got := f.sql(query, "Accept: "+accept); got.status != http.StatusOK || !strings.HasPrefix(got.header.Get("Content-Type"), want) {
			t.Errorf("%s: got %d, %v", accept, got.status, got.header)
		}
	}
	f.sql(query, "Accept: text/html").is("406 0A000 100")
	f.sql("CHECKPOINT", csv).is("204")
	f.sql("CHECKPOINT", "Accept: "+arrowMedia).is("204")
	f.sql("SELECT 1/0", csv).is("400 22012 200")
}

func TestStatuses(t *testing.T) {
	f := newFixture(t, Config{})
	f.sql("CREATE TABLE t (a int PRIMARY KEY)").is("200")
	for sql, want := range map[string]string{
		"SELEC":                         "400 42601 150",
		"SELECT * FROM missing":         "404 42P01 190",
		"SELECT b FROM t":               "400 42703 710",
		"SELECT $1":                     "400 42P02 700",
		"SELECT '\x00'":                 "400 22021 200",
		"INSERT INTO t VALUES (1), (1)": "409 23505 200",
		"COPY t FROM STDIN":             "400 0A000 700",
		"COPY t TO STDOUT":              "400 0A000 700",
		"INSERT INTO t VALUES (1); SELECT 1; SELECT 2": "400 0A000 700",
		"BEGIN; INSERT INTO t VALUES (1)":              "400 25001 200",
	} {
		f.sql(sql).is(want)
	}
	f.sql("SELECT count(*) FROM t").is("200 [[0]]")
	f.sql("SELECT 1", "database: missing").is("404 3D000 190")
	f.sql("SELECT 1", "database: ").is("404 3D000 190")
	f.sql("SELECT 1", "tenant: \xff").is("400 22021 200")
	f.sql("SELECT 1", "tenant: 1", "tenant: 2").is("400 08P01 100")
}

const endless = "SELECT count(*) FROM generate_series(1, 1000000000000)"

var bodies = map[string]string{
	``:                                       "400 08P01 100",
	`{}`:                                     "400 08P01 100",
	`[]`:                                     "400 08P01 100",
	`{"sql": "SELECT 1", "sql": "SELECT 2"}`: "400 08P01 100",
	`{"sql": "SELECT '\ud800'"}`:             "400 08P01 100",
	`{"sql": 1}`:                             "400 08P01 100",
	`{"sql": "SELECT 1"} {}`:                 "400 08P01 100",
	`{"sql": "SELECT 1", "limit": 1}`:        "400 08P01 100",
	"{\"sql\": \"SELECT '\xff'\"}":           "400 08P01 100",
	`{"sql": "SELECT 1", "trace": true}`:     "200 [[1]]",

	`{"sql": "SELECT $1 + 1, $2, NOT $3, $4::int, $5::numeric", "parameters": [41, "it's", true, null, 0.10000000000000000001]}`: `200 [[42,"it's",false,null,"0.10000000000000000001"]]`,

	`{"sql": "SELECT $1 + 1", "parameters": ["x"]}`:      "400 22P02 200",
	`{"sql": "SELECT $1", "parameters": ["\u0000"]}`:     "400 22021 200",
	`{"sql": "SELECT $1", "parameters": [1, 2]}`:         "400 08P01 100",
	`{"sql": "SELECT $1", "parameters": [[1]]}`:          "400 08P01 100",
	`{"sql": "SELECT $1; SELECT 2", "parameters": [1]}`:  "400 42601 150",
	`{"sql": "SELECT 1", "queryOptions": "timeoutMs=0"}`: "400 22023 200",

	`{"sql": "` + endless + `", "queryOptions": "timeoutMs=1"}`:                                         "504 57014 250",
	`{"sql": "SELECT 1", "queryOptions": "enableNullHandling=false"}`:                                   "400 0A000 700",
	`{"sql": "SHOW application_name", "queryOptions": "useMultistageEngine=true; applicationName=x;"}`:  `200 [["x"]]`,
	`{"sql": "SELECT 1", "queryOptions": "groupByMode=sql;responseFormat=sql;enableNullHandling=True"}`: "200 [[1]]",
}

func TestBodies(t *testing.T) {
	f := newFixture(t, Config{})
	for body, want := range bodies {
		f.do(queryRoute, body).is(want)
	}
	f.sql("CREATE TABLE t (a int)")
	f.do(queryRoute, `{"sql": "INSERT INTO t VALUES ($1)", "parameters": [7]}`).has(`"command":"INSERT 0 1"`)
	f.sql("SELECT * FROM t").is("200 [[7]]")
}

func FuzzRequest(f *testing.F) {
	for body := range bodies {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		var request queryRequest
		err := decodeJSON([]byte(body), &request)
		if err == nil {
			_, err = request.login(nil, "admin")
		}
		if err != nil && judge(err).status != http.StatusBadRequest {
			t.Errorf("got %v", err)
		}
	})
}

func TestNothingOutlivesARequest(t *testing.T) {
	f := newFixture(t, Config{})
	const state = "SELECT current_database(), current_setting('terrace.tenant'), current_setting('TimeZone'), current_setting('my.own', true)"
	f.sql("CREATE DATABASE shop").is("200")
	f.sql("SET TimeZone = 'Asia/Tokyo'; SET my.own = 'x'; CREATE TEMP TABLE t (a int);"+state, "database: shop", "tenant: 42").
		is(`200 [["shop","42","Asia/Tokyo","x"]]`)
	f.sql(state).is(`200 [["main","","UTC",null]]`)
	f.sql("SELECT * FROM t", "database: shop").is("404 42P01 190")
	f.sql("DROP DATABASE shop").is("200")
}

func TestStreaming(t *testing.T) {
	f := newFixture(t, Config{})
	const rows = 100_000
	whole := f.sql(fmt.Sprintf("SELECT * FROM generate_series(1, %d)", rows)).has(",[99999],[100000]]}", `"exceptions":[]`)
	if whole.header.Get("Content-Length") != "" || strings.Count(whole.body, "],[") != rows-1 {
		t.Errorf("got %v", whole.header)
	}
	failing := fmt.Sprintf("SELECT g, 1 / (g - %d) FROM generate_series(1, %[1]d) g", rows)
	f.sql(failing).is("200 22012 200")
	for _, accept := range []string{csv, "Accept: " + arrowMedia} {
		if got := f.sql(failing, accept); got.status != http.StatusOK || got.err == nil {
			t.Errorf("%s: got %d and %v", accept, got.status, got.err)
		}
	}
}

func TestReadOnly(t *testing.T) {
	f := newFixture(t, Config{})
	f.sql("CREATE TABLE t (a serial); INSERT INTO t VALUES (1)").is("200")
	const refused = "400 25006 200"
	for sql, want := range map[string]string{
		"TABLE t;":                                  "200 [[1]]",
		"DELETE FROM t RETURNING a":                 refused,
		"EXPLAIN ANALYZE DELETE FROM t":             refused,
		"SELECT nextval('t_a_seq')":                 refused,
		"DROP TABLE t":                              refused,
		"ALTER ROLE admin PASSWORD 'x'":             refused,
		"BACKUP TO '" + t.TempDir() + "'":           refused,
		"SET TRANSACTION READ WRITE; DELETE FROM t": "400 42601 150",
	} {
		t.Log(sql)
		f.do(queryRoute, `{"readOnly":true,`+bodyOf(sql)[1:]).is(want)
	}
}
