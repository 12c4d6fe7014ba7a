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
		file, err := parquet.Open(strings.NewReader(got.body), int64(len(got.body)))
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
