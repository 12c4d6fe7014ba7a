package httpapi

import (
	"net/http"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/ingest/parquet"
)

func TestParquetAnswer(t *testing.T) {
	const accept = "Accept: " + parquet.MediaType
	const long = "SELECT g, md5(g::text) FROM generate_series(1, 200000) g"
	f := newFixture(t, Config{})
	for sql, rows := range map[string]int64{"SELECT 1 AS g WHERE false": 0, "SELECT 1 AS g": 1, long: 200_000} {
		got := f.sql(sql, accept)
		file, err := parquet.Open(strings.NewReader(got.body), int64(len(got.body)), nil)
		if err != nil || file.Rows() != rows || file.Names()[0] != "g" || got.header.Get("Content-Type") != parquet.MediaType {
			t.Errorf("%s: got %v and %v", sql, got.header, err)
		}
	}
	f.sql("CHECKPOINT", accept).is("204")
	f.sql("SELECT", accept).is("400 0A000 700")
	if got := f.sql(long+" WHERE 1 / (g - 200000) < 1", accept); got.status != http.StatusOK || got.err == nil {
		t.Errorf("got %d and %v", got.status, got.err)
	}
}

func TestParquetKeepsWithinARolesMemory(t *testing.T) {
	const accept, app = "Accept: " + parquet.MediaType, "as: app:p"
	f := newFixture(t, Config{})
	f.sql("CREATE ROLE app LOGIN PASSWORD 'p'").is("200")
	f.sql("ALTER ROLE app SET max_memory = '8MB'").is("200")
	f.sql("GRANT CONNECT ON DATABASE main TO app").is("200")
	f.sql("CREATE SCHEMA own; GRANT USAGE, CREATE ON SCHEMA own TO app").is("200")
	file := f.sql("SELECT g, md5(g::text) FROM generate_series(1, 300000) g", accept, app).body
	f.do("POST /ingest/t", file).has(`"rows":300000`)
	const long = "SELECT repeat('x', 2000000)"
	f.sql(long, app).has(`"exceptions":[]`)
	f.sql(long, accept, app).has("53200")

	// The footer of this file is all that the survey reads.
	wide := f.sql("SELECT "+strings.Repeat("1, ", 1500)+"1", accept).body
	f.sql("ALTER ROLE app SET max_memory = '1MB'").is("200")
	f.do("POST /ingest/own.wide", wide, app).has("53200", "request body: ")
}
