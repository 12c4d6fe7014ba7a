package session

import (
	"net/http"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/metrics"
	"github.com/terrace/terrace/internal/pgerr"
)

// loggedBytes is the most of a statement that is logged.
const loggedBytes = 2000

func (e *Engine) newMetrics() *metrics.Registry {
	m := metrics.New()
	m.Gauge("memory_used_bytes", "Memory that statements and merges hold outside Go's heap.", func() float64 { return float64(e.pool.Used()) })
	m.Gauge("memory_limit_bytes", "The most that statements and merges may hold.", func() float64 { return float64(e.pool.Limit()) })
	m.Counter("merges_total", "Flushes and compactions.", func() float64 { return float64(e.store.Activity().Merges) })
	m.Counter("documents_parsed_total", "JSON documents that scans have parsed for their fields.", func() float64 { return float64(scan.Parsed()) })
	m.Counter("merged_rows_total", "Rows that merges have read.", func() float64 { return float64(e.store.Activity().MergedRows) })
	m.Counter("merge_seconds_total", "Time that merges have taken.", func() float64 { return e.store.Activity().MergeTime.Seconds() })
	return m
}

// Metrics serves all figures to a superuser, and to another role those of the
// databases that it owns. A mere user of a database may share it with other tenants.
func (e *Engine) Metrics(role string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		all, databases := e.administers(role)
		e.metrics.Handler(all, databases, e.feedReports(r.Context(), all, databases)).ServeHTTP(w, r)
	})
}

// observe counts a statement that has ended, and logs it if it was slow.
func (s *Session) observe(st *Statement, elapsed time.Duration, tag Tag, err error) {
	if err != nil && pgerr.Is(err, pgerr.QuotaExceeded) {
		s.metrics.Refused()
		return
	}
	s.metrics.Ran(elapsed, err != nil)
	if slow := s.engine.slowQuery; slow == 0 || elapsed < slow {
		return
	}
	// A password that lacks its quotes would not be taken for a literal.
	if st.peek() == nil {
		return
	}
	state := pgerr.SuccessfulCompletion
	if err != nil {
		state = pgerr.From(err).Code
	}
	s.engine.logger.Warn("slow statement", "duration", elapsed, "database", s.database.Name, "role", s.role().Name,
		"tenant", s.settings.Tenant(), "rows", tag.Rows, "sqlstate", state, "statement", st.shape())
}

// logFault logs an error that is Terrace's own, with the statement that has met it.
func (s *Session) logFault(err *pgerr.Error) {
	if err.Code != pgerr.InternalError {
		return
	}
	var shape string
	if st := s.running; st != nil && st.peek() != nil {
		shape = st.shape()
	}
	s.engine.logger.Error("statement failed", "error", err, "database", s.database.Name, "role", s.role().Name, "statement", shape)
}

// shape returns the statement's tokens with "?" for each literal, since any of
// those may be a secret.
func (st *Statement) shape() string {
	var shape strings.Builder
	for _, c := range st.fingerprint[:min(len(st.fingerprint), loggedBytes)] {
		if c < ' ' {
			shape.WriteString("? ")
		} else {
			shape.WriteByte(c)
		}
	}
	return strings.TrimSpace(usualSpacing.Replace(shape.String()))
}

// usualSpacing mends a fingerprint, which has a space after each word and none
// after punctuation.
var usualSpacing = strings.NewReplacer(" ),", "), ", " )", ") ", " ,", ", ", " .", ".")
