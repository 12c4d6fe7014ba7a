package metrics

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func scrape(r *Registry, all bool, databases ...string) string {
	answer := httptest.NewRecorder()
	r.Handler(all, databases, nil).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/", nil))
	return answer.Body.String()
}

func TestEachReaderSeesItsOwn(t *testing.T) {
	r := New()
	r.Gauge("memory_used_bytes", "Help.", func() float64 { return 7 })
	r.Database("shop").Refused()
	r.Database("shop").Ran(3*time.Millisecond, true)
	r.Database(`a"b`).Wrote(5)
	r.Database("dropped").Admitted()
	r.Forget("dropped")

	all, own := scrape(r, true), scrape(r, false, "shop")
	for line, isOwn := range map[string]bool{
		`terrace_queries_refused_total{database="shop"} 1`:                         true,
		`terrace_statements_failed_total{database="shop"} 1`:                       true,
		`terrace_statement_duration_seconds_bucket{database="shop",le="0.0025"} 0`: true,
		`terrace_statement_duration_seconds_bucket{database="shop",le="0.005"} 1`:  true,
		`terrace_rows_written_total{database="a\"b"} 5`:                            false,
		"terrace_memory_used_bytes 7":                                              false,
		"go_goroutines":                                                            false,
	} {
		if !strings.Contains(all, line) || strings.Contains(own, line) != isOwn {
			t.Errorf("%s is shown wrongly in\n%s\nor in\n%s", line, all, own)
		}
	}
	if none := scrape(r, false); none != "" || strings.Contains(all, "dropped") {
		t.Errorf("got %q and\n%s", none, all)
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	r, name := New(), strings.Clone("shop")
	allocations := testing.AllocsPerRun(100, func() {
		d := r.Database(name)
		d.Admitted()
		d.Ran(time.Millisecond, false)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
