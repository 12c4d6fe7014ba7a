//go:build integration

package integration

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// web is an HTTP client of a server, with its login and other headers.
type web struct {
	t      *testing.T
	client *http.Client
	url    string
	header http.Header
}

// web logs in as a role whose password is the usual one. Headers are names and values in turn.
func (s *server) web(role string, headers ...string) web {
	w := web{s.t, &http.Client{Transport: new(http.Transport)}, "http://" + role + ":" + password + "@" + s.http, http.Header{}}
	s.t.Cleanup(w.client.CloseIdleConnections)
	for i := 0; i < len(headers); i += 2 {
		w.header.Set(headers[i], headers[i+1])
	}
	return w
}

// expect checks the status of a route, written "METHOD /path", and that the body holds some texts.
func (w web) expect(route, body string, status int, texts ...string) (string, http.Header) {
	w.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(w.t.Context(), method, w.url+path, strings.NewReader(body))
	if err != nil {
		w.t.Fatal(err)
	}
	request.Header = w.header
	response, err := w.client.Do(request)
	if err != nil {
		w.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	good := err == nil && response.StatusCode == status
	for _, text := range texts {
		good = good && strings.Contains(string(answer), text)
	}
	if !good {
		w.t.Fatalf("%s %s: got %d, %.2000s, %v; want %d and %q", route, body, response.StatusCode, answer, err, status, texts)
	}
	return string(answer), response.Header
}

func (w web) query(sql string, status int, texts ...string) (string, http.Header) {
	w.t.Helper()
	body, _ := json.Marshal(map[string]string{"sql": sql})
	return w.expect("POST /query/sql", string(body), status, texts...)
}

func TestHTTPS(t *testing.T) {
	certificate, key := selfSigned(t)
	s := serve(t, t.TempDir(), "--tls-cert", certificate, "--tls-key", key)
	w := s.web("admin")
	w.query("SELECT 1", http.StatusBadRequest)

	roots := x509.NewCertPool()
	if text, err := os.ReadFile(certificate); err != nil || !roots.AppendCertsFromPEM(text) {
		t.Fatal("cannot read the certificate: ", err)
	}
	w = s.web("admin")
	w.client.Transport.(*http.Transport).TLSClientConfig, w.url = &tls.Config{RootCAs: roots}, "https"+w.url[len("http"):]
	w.query("SELECT 6 * 7", http.StatusOK, "[[42]]")
}

// readArrow has Arrow's own library read a stream, and returns each column's type and values.
func readArrow(t *testing.T, stream string) (fields []arrow.Field, values [][]string) {
	t.Helper()
	reader, err := ipc.NewReader(strings.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Release()
	fields = reader.Schema().Fields()
	values = make([][]string, len(fields))
	for reader.Next() {
		for i, column := range reader.RecordBatch().Columns() {
			for row := range column.Len() {
				values[i] = append(values[i], strings.Clone(column.ValueStr(row)))
			}
		}
	}
	if err := reader.Err(); err != nil {
		t.Fatal(err)
	}
	return fields, values
}

func TestArrow(t *testing.T) {
	w := serve(t, t.TempDir()).web("admin", "Accept", "application/vnd.apache.arrow.stream")
	for _, c := range []struct{ sqlType, text, arrowType, want string }{
		{"bool", "t", "bool", "true"},
		{"bool", "f", "bool", "false"},
		{"int2", "-2", "int16", "-2"},
		{"int4", "-70000", "int32", "-70000"},
		{"int8", "9223372036854775807", "int64", "9223372036854775807"},
		{"real", "1.5", "float32", "1.5"},
		{"float8", "NaN", "float64", "NaN"},
		{"numeric(12,2)", "-1.5", "decimal(12, 2)", "-1.5"},
		{"numeric(38,0)", "-123456789012345678901234567890", "decimal(38, 0)", "-123456789012345678901234567890"},
		{"numeric(50,1)", "1", "utf8", "1.0"},
		{"numeric", "1.50", "utf8", "1.50"},
		{"text", "more than twelve bytes: é", "utf8", "more than twelve bytes: é"},
		{"char(3)", "é", "utf8", "é  "},
		{"date", "1969-12-31", "date32", "1969-12-31"},
		{"timestamp", "2026-01-02 03:04:05.000006", "timestamp[us]", "2026-01-02T03:04:05.000006"},
		{"timestamptz", "2026-01-02 03:04:05+01", "timestamp[us, tz=UTC]", "2026-01-02T02:04:05Z"},
		{"interval", "1 mon -2 days 3 sec", "month_day_nano_interval", `{"months":1,"days":-2,"nanoseconds":3000000000}`},
	} {
		const rows = 5003
		stream, _ := w.query(fmt.Sprintf("SELECT (CASE WHEN g %% 3 > 0 THEN '%s' END)::%s AS v, g FROM generate_series(0, %d) g ORDER BY g",
			c.text, c.sqlType, rows-1), http.StatusOK)
		fields, values := readArrow(t, stream)
		if fields[0].Name != "v" || fields[0].Type.String() != c.arrowType || len(values[0]) != rows {
			t.Fatalf("%s: got %v with %d rows", c.sqlType, fields, len(values[0]))
		}
		for row, got := range values[0] {
			if want := []string{"(null)", c.want, c.want}[row%3]; got != want || values[1][row] != fmt.Sprint(row) {
				t.Fatalf("%s: row %d is %q, %s; want %q", c.sqlType, row, got, values[1][row], want)
			}
		}
	}

	stream, _ := w.query("SELECT repeat('x', g * 100000) FROM generate_series(1, 9) g", http.StatusOK)
	if _, values := readArrow(t, stream); len(values[0]) != 9 || values[0][8] != strings.Repeat("x", 900_000) {
		t.Errorf("got %d long texts", len(values[0]))
	}
	stream, _ = w.query("SELECT 1 WHERE false", http.StatusOK)
	if fields, values := readArrow(t, stream); len(fields) != 1 || values[0] != nil {
		t.Errorf("got %v, %v", fields, values)
	}
	for _, value := range []string{
		"'infinity'::date", "'-infinity'::timestamp", "'294276-01-01'::timestamptz", "'infinity'::interval", "'NaN'::numeric(5,2)",
	} {
		w.query("SELECT "+value, http.StatusBadRequest, "22003")
	}
}
